// Writes the compiled kernel as a TypeScript module, so that bundles carry it and nothing is fetched.
// Hexadecimal keeps the bytes apart, so it gzips to a fifth less than base64 does.
import { readFileSync, writeFileSync } from "node:fs";

const hex = readFileSync("build/kernel.wasm").toString("hex");
writeFileSync(
  "build/kernel-bytes.ts",
  `// Generated from assembly/.\nexport const KERNEL_HEX: string = "${hex}";\n`,
);
