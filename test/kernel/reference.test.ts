import fc from "fast-check";
import { expect, test } from "vitest";
import { Collector } from "../../assembly/abi/graph.ts";
import { Verdict } from "../../assembly/abi/results.ts";
import { COLLECTORS } from "../../src/model/setting-checks.ts";
import { agreement, readTask } from "./agreement.ts";
import { chain, graphs, pack, PILOT_JOB, SEED } from "./graphs.ts";
import { runAlone, withFields } from "./run.ts";

const MAX_ON_THRESHOLDS = 0.01;
const platforms = COLLECTORS.flatMap((collector) => [1, 2, 3].map((hadoop) => [collector, hadoop]));

test.each(platforms)("the vector code gives the reference's figures under %s on Hadoop %i", (collector, hadoop) => {
  const counts = { same: 0, threshold: 0 };
  const verdicts = new Set();
  const property = fc.property(graphs({ hadoops: [hadoop], fixed: { collector: Collector[collector] } }), (graph) => {
    for (const [vertex, result] of runAlone(graph).entries()) {
      const { kind, differences } = agreement(readTask(graph, vertex), result);
      if (differences) expect.fail(`Vertex ${vertex} of ${graph.vertices}: ${differences.join("; ")}`);
      counts[kind]++;
      verdicts.add(result.verdict);
    }
  });
  fc.assert(property, { seed: SEED + hadoop, numRuns: 250, endOnFailure: true });
  expect(counts.threshold).toBeLessThan(MAX_ON_THRESHOLDS * counts.same);
  expect([...verdicts].sort()).toEqual([Verdict.fits, Verdict.atRisk, Verdict.fails]);
});

test("with no partitions, a producer does not spill and its consumer reads 0 in every column", () => {
  const [map, reduce] = runAlone(withFields(pack(chain(PILOT_JOB, 2)), [{ partitions: 0 }]));
  expect(map.tasks).toBeGreaterThan(0);
  expect(new Set([map.spills, ...Object.values(reduce)])).toEqual(new Set([0]));
});

test("a result is not accepted when a figure is off by half a percent, or the verdict is another", () => {
  const graph = pack(chain(PILOT_JOB, 2));
  const [map] = runAlone(graph);
  const task = readTask(graph, 0);
  expect(agreement(task, map).kind).toBe("same");
  expect(agreement(task, { ...map, rssMB: 1.005 * map.rssMB }).kind).toBe("different");
  expect(agreement(task, { ...map, oldMB: NaN }).kind).toBe("different");
  expect(agreement(task, { ...map, verdict: (map.verdict + 1) % 3 }).kind).toBe("different");
});
