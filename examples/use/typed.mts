// tsc --strict --module node16 typed.mts && node typed.mjs ../wordcount
import type { Settings, SweepRow } from "heapcast";
import { loadProfile } from "heapcast/node";
import { createPool } from "heapcast/workers";

declare const process: { argv: string[] };

const settings: Settings = { input: "36GB", splitMB: 128 };
const pool = createPool();
const result = await pool.sweep(await loadProfile(process.argv[2]), { ...settings, sortMB: [100, 200] });
const { map }: SweepRow = result.row(0);
console.log(`${map.tasks} maps of ${map.rssMB} MB`);
await pool.close();
