// The pilot: another word count on other data, recorded with another harness. It is in no fit.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { loadProfile } from "../../src/node/index.ts";
import type { Outcome } from "../lab/records.ts";
import type { Spec } from "../lab/spec.ts";
import { settingsOf, UNCHECKED, type Case } from "./corpus.ts";
import { groupBy } from "../../src/util/collections.ts";

const FOLDER = fileURLToPath(new URL("../../test/fixtures/pilot/", import.meta.url));
const INPUT_MB = 2048;

export async function pilotCases(): Promise<Case[]> {
  const [header, ...lines] = readFileSync(`${FOLDER}measured.csv`, "utf8").trim().split(/\r?\n/);
  const rows = lines.map((line) =>
    Object.fromEntries(line.split(",").map((cell, at) => [header!.split(",")[at]!, cell])),
  );
  const cases: Case[] = [];
  for (const [sample, own] of groupBy(rows, (row) => row.sample!)) {
    const profile = await loadProfile(FOLDER + sample);
    const g1 = sample.endsWith("g1");
    for (const [index, row] of own.entries()) {
      const numbers = <K extends string>(...keys: K[]): Record<K, number> =>
        Object.fromEntries(keys.map((key) => [key, Number(row[key])])) as Record<K, number>;
      const spec: Spec = {
        app: "wordcount",
        platform: g1 ? "jdk17-g1" : "jdk8-parallel",
        data: "big",
        inputMB: INPUT_MB,
        xms: row.xms as Spec["xms"],
        ...numbers("splitMB", "sortMB", "reducers", "xmxMB"),
      };
      const figures = numbers("oldMB", "youngMB", "heapMB", "rssMB", "spills");
      cases.push({
        id: `${sample}-${index}`,
        app: spec.app,
        collector: g1 ? "g1" : "parallel",
        kind: "map",
        source: "pilot",
        set: "spread",
        spec,
        profile,
        settings: settingsOf(spec, UNCHECKED),
        truth: { outcome: row.outcome as Outcome, ...figures, gcSeconds: 0, counters: {} },
        tasks: [],
      });
    }
  }
  return cases;
}
