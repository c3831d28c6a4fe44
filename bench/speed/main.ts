// Bundles measure.ts and runs it. Run as it stands, tsx would name every closure as it is made, which slows the
// reference several times over and the WASM kernel not at all.
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const root = new URL("../../", import.meta.url);
const bundle = new URL("build/speed.js", root);

process.chdir(fileURLToPath(root));
await build({
  entryPoints: ["bench/speed/measure.ts"],
  outfile: fileURLToPath(bundle),
  bundle: true,
  packages: "external",
  platform: "node",
  format: "esm",
});
await import(bundle.href);
