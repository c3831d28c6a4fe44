// Holds the library's outputs over the corpus to those in outputs.json.gz. `--accept` rewrites that file, and any
// other argument chooses the outputs whose names start with it.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import { loadCases } from "../../bench/accuracy/corpus.ts";
import { filesOf, readRecords } from "../../bench/lab/records.ts";
import { diagnose, estimate, readProfile, recommend, sweep } from "../../src/index.ts";
import { fixtureFiles } from "../read/files.ts";

const FILE = new URL("outputs.json.gz", import.meta.url);
const chosen = process.argv.slice(2).filter((word) => !word.startsWith("--"));
const wanted = (name) => chosen.length === 0 || chosen.some((start) => name.startsWith(start));
const outputs = {};
async function keep(name, call) {
  if (!wanted(name)) return;
  try {
    outputs[name] = JSON.parse(JSON.stringify(await call()));
  } catch (error) {
    outputs[name] = { error: error.message };
  }
}

for (const [at, one] of (wanted("estimate") ? await loadCases() : []).entries()) {
  if (at % 5 === 0) await keep(`estimate ${one.id} ${one.source}`, () => estimate(one.profile, one.settings));
}
const samples = readRecords("jobs").filter(({ set }) => set === "sample");
for (const [at, { id }] of samples.filter((_, at) => at % 2 === 0).entries()) {
  const files = filesOf(id).filter(({ name }) => at % 3 > 0 || !name.includes("container_"));
  const profile = await readProfile(files);
  const settings = { input: ["2GB", "300GB"][at % 2], hadoop: [3, 3, 3, 2, 1][at % 5] };
  await keep(`profile ${id}`, () => profile);
  await keep(`recommend ${id}`, () => recommend(profile, settings));
  await keep(`recommend mnemonic ${id}`, () => recommend(profile, { ...settings, strategy: "mnemonic" }));
  const lists = { splitMB: [64, 400], reducers: [0, 9], xmxMB: [150, 900], xmsMB: ["unset", "xmx"] };
  await keep(`sweep ${id}`, () => [...sweep(profile, { ...settings, ...lists }).rows()]);
  await keep(`sweep top ${id}`, () => [...sweep(profile, { ...settings, ...lists, top: 3 }).rows()]);
  await keep(`diagnose ${id}`, () => diagnose(files));
}
for (const name of readdirSync(new URL("../fixtures/cases", import.meta.url)).filter((name) => !name.includes("."))) {
  const files = fixtureFiles(`cases/${name}`).slice(1);
  const configuration = files.filter((file) => file.name.endsWith(".xml"));
  await keep(`diagnose ${name}`, () => diagnose(files));
  await keep(`diagnose settings ${name}`, () => diagnose(configuration));
}
for (const { id } of readRecords("faults")) await keep(`diagnose ${id}`, () => diagnose(filesOf(id)));

/** New keys are no difference. */
function differences(frozen, now, path) {
  if (typeof frozen !== "object" || !frozen || !now) return frozen === now ? [] : [`${path}: ${frozen} -> ${now}`];
  if (Array.isArray(frozen) && frozen.length !== now.length)
    return [`${path}: ${JSON.stringify(frozen).slice(0, 400)} -> ${JSON.stringify(now).slice(0, 400)}`];
  return Object.keys(frozen).flatMap((key) => differences(frozen[key], now[key], `${path}.${key}`));
}

if (process.argv.includes("--accept")) {
  const earlier = chosen.length > 0 ? JSON.parse(gunzipSync(readFileSync(FILE))) : {};
  writeFileSync(FILE, gzipSync(JSON.stringify({ ...earlier, ...outputs })));
} else {
  const frozen = Object.entries(JSON.parse(gunzipSync(readFileSync(FILE)))).filter(([name]) => wanted(name));
  const found = frozen.flatMap(([name, value]) => differences(value, outputs[name], name));
  console.log([...found, `${found.length} differences in ${frozen.length} outputs.`].join("\n"));
  process.exitCode = found.length > 0 ? 1 : 0;
}
