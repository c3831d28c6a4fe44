// node import.mjs ../wordcount
import { estimate, formatSettings, recommend } from "heapcast";
import { loadProfile } from "heapcast/node";

const profile = await loadProfile(process.argv[2]);
const { map } = estimate(profile, { input: "36GB", splitMB: 128 });
console.log(`${map.tasks} maps of ${map.rssMB} MB`);
console.log(formatSettings(recommend(profile, { input: "36GB" }).settings, "flags"));
