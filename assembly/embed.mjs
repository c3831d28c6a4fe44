// Writes the compiled kernel as a TypeScript module, so that bundles carry it and nothing is fetched.
import { readFileSync, writeFileSync } from "node:fs";

// A byte is one printable digit. One that is too large for that has a mark before it, whose distance below the digits is
// its quotient. Bytes keep their bounds and most are small, so this gzips to a quarter less than base64 does.
const ZERO = 40;
const RADIX = 86;

function encode(byte) {
  const quotient = Math.floor(byte / RADIX);
  return (quotient > 0 ? String.fromCharCode(ZERO - quotient) : "") + String.fromCharCode(ZERO + (byte % RADIX));
}

const text = Array.from(readFileSync("build/kernel.wasm"), encode).join("");
writeFileSync(
  "build/kernel-bytes.ts",
  `// Generated from assembly/.
export const ZERO = ${ZERO};
export const RADIX = ${RADIX};
export const KERNEL_TEXT: string = ${JSON.stringify(text)};
`,
);
