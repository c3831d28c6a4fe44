// Writes the compiled kernel as a TypeScript module, so that bundles carry it and nothing is fetched.
import { readFileSync, writeFileSync } from "node:fs";

const base64 = readFileSync("build/kernel.wasm").toString("base64");
writeFileSync(
  "build/kernel-bytes.ts",
  `// Generated from assembly/.\nexport const KERNEL_BASE64: string = "${base64}";\n`,
);
