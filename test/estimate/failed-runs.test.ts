// A run that failed is evidence: its settings are never said to fit the same work.
import { describe, expect, test } from "vitest";
import { fitProfile } from "../../src/fit/runs.ts";
import { estimate, recommend } from "../../src/index.ts";
import { PROGRAM_RUNS, profileOf, programSample } from "../fixtures/programs.ts";
import { example } from "../fixtures/samples.ts";

const KILLED = PROGRAM_RUNS.filter(
  (run) => run.set === "big" && run.hasFiles && run.outcome !== "ok" && run.inputs.length === 1,
);

test("the corpus has runs that failed with their files", () => expect(KILLED.length).toBeGreaterThan(1));

test.each(KILLED)("$id is not said to fit, and is named", async (run) => {
  const profile = await profileOf(
    PROGRAM_RUNS.find(({ id }) => id === run.sample),
    run,
  );
  const settings = {
    input: `${run.inputs[0].bytes}b`,
    splitMB: run.splitMB,
    reducers: run.reducers,
    properties: run.properties,
  };
  const { verdict, assumptions } = estimate(profile, settings);
  expect(verdict).not.toBe("fits");
  expect(assumptions.join()).toContain(run.stages[0].jobId);
});

/** The sample, and a repeat of it in which the first task of a kind failed. */
function withFailure({ runs: [run] }, kind, failure, status = "FAILED", change = {}) {
  const task = run.tasks.find((each) => each.kind === kind);
  const failed = { ...task, id: `${task.id}9`, status: "FAILED", failure, heap: null, ...change };
  const others = run.tasks.filter((each) => each.kind === "map" && (kind === "reduce" || status === "SUCCEEDED"));
  return fitProfile([run, { ...run, id: "job_1798000000000_0099", status, tasks: [failed, ...others] }]);
}

const SAMPLES = {
  "a word count": await example(),
  "Pig's bags": await profileOf(programSample("pig-group-bags")),
  Streaming: await profileOf(programSample("streaming-stateless")),
};
const FAILURES = ["heap-error", "gc-overhead", "physical-kill", "virtual-kill"];

describe.each(Object.entries(SAMPLES))("where the model sees no cause in %s", (_, sample) => {
  test.each(["map", "reduce"].flatMap((kind) => FAILURES.map((failure) => [kind, failure])))(
    "a %s's %s is heeded",
    (kind, failure) => {
      expect(estimate(sample)[kind].verdict).toBe("fits");
      for (const status of ["FAILED", "SUCCEEDED"]) {
        expect(estimate(withFailure(sample, kind, { kind: failure, phase: kind }, status))[kind].verdict).not.toBe(
          "fits",
        );
      }
    },
  );

  test("a failure of another kind changes nothing", () => {
    expect(estimate(withFailure(sample, "map", { kind: "other", phase: null })).verdict).toBe("fits");
  });
});

describe("after a map ran out of heap", () => {
  const sample = SAMPLES["a word count"];
  const error = { kind: "heap-error", phase: "map" };
  const { xmxMB } = estimate(sample).map;

  test("its heap fails, a far larger one fits, and the advice is larger", () => {
    const profile = withFailure(sample, "map", error);
    expect(estimate(profile).map.verdict).toBe("fails");
    expect(estimate(profile, { xmxMB: 2 * xmxMB, containerMB: 8192 }).map.verdict).toBe("fits");
    const { estimate: advised } = recommend(profile, { splitMB: estimate(sample).effective.splitMB.value });
    expect(advised.map.xmxMB).toBeGreaterThan(xmxMB);
  });

  test("an attempt that passed on a second try is a risk, and no more", () => {
    expect(estimate(withFailure(sample, "map", error, "SUCCEEDED")).map.verdict).toBe("at-risk");
  });

  test("a split of unknown size may have been the sample's, and the answer says so", () => {
    const { map, assumptions } = estimate(
      withFailure(sample, "map", error, "FAILED", { inputBytes: null, counters: {} }),
    );
    expect(map.verdict).toBe("at-risk");
    expect(assumptions.join()).toContain("do not show how much data it had");
  });
});
