import { describe, expect, test } from "vitest";
import { fitGrowth } from "../../src/fit/growth.ts";
import { fitKeyCurve, localExponent } from "../../src/fit/key-curve.ts";
import { fitProfile } from "../../src/fit/runs.ts";
import { estimate } from "../../src/index.ts";
import { sortRun } from "../fixtures/made-up.ts";
import { MB, pilotParallel } from "../fixtures/samples.ts";

const near = (actual, expected, share) => expect(Math.abs(actual / expected - 1)).toBeLessThan(share);

describe("fitGrowth", () => {
  const law = (exponent, sizesMB) => sizesMB.map((sizeMB) => ({ bytes: sizeMB * MB, value: 7 * sizeMB ** exponent }));

  test.each([0, 0.5, 0.8, 1, 1.5])("recovers an exponent of %d from several sizes", (exponent) => {
    const growth = fitGrowth(law(exponent, [16, 32, 128]), 0.3);
    expect(growth).toMatchObject({ basis: "fitted", atBytes: 128 * MB, exponent: expect.closeTo(exponent) });
    near(growth.value, 7 * 128 ** exponent, 1e-6);
  });

  test("keeps the prior for one size, and for sizes that differ by little", () => {
    expect(fitGrowth(law(0.5, [64]), 0.9)).toMatchObject({ basis: "prior", exponent: 0.9, value: 56 });
    expect(fitGrowth(law(0.5, [64, 66]), 0.9)).toMatchObject({ basis: "prior", exponent: 0.9 });
  });

  test("is not bent by a file's tiny last split", () => {
    expect(fitGrowth([...law(1, [128, 128]), { bytes: 1000, value: 50 }], 1)).toMatchObject({
      exponent: 1,
      value: 896,
    });
  });

  test("gives nothing for nothing", () => {
    for (const observations of [[], [{ bytes: MB, value: 0 }], [{ bytes: 0, value: 5 }]])
      expect(fitGrowth(observations, 1).value).toBe(0);
  });
});

describe("a job's output", () => {
  const runs = [16, 64].map((splitMB) =>
    sortRun({ id: `job_1_${splitMB}`, splitMB, records: 1000 * Math.sqrt(splitMB) }),
  );
  const at256 = (profile) => estimate(profile, { input: "1GB", splitMB: 256 });

  test("is linear from one run, which the estimate admits", () => {
    const result = at256(fitProfile(runs.slice(1)));
    expect(result.map.dataflow.outputRecords).toBe(32_000);
    expect(result.assumptions.join()).toContain("one split size");
  });

  test("follows its law from two, in either order, with the larger as the base", () => {
    for (const profile of [fitProfile(runs), fitProfile(runs.toReversed())]) {
      expect(profile.runs[profile.fits.baseRun].id).toBe("job_1_64");
      expect(profile.fits.mapOutputBytes).toMatchObject({ basis: "fitted", exponent: expect.closeTo(0.5) });
      expect(at256(profile).map.dataflow.outputRecords).toBe(16_000);
      expect(at256(profile).assumptions.join()).not.toContain("one split size");
    }
  });
});

describe("the key curve", () => {
  const curve = (...pairs) =>
    fitKeyCurve(pairs.map(([records, keys]) => ({ batches: [{ records, count: 1 }], keys }))).knots;

  test("of keys that never repeat stays linear", () => {
    near(curve([2 ** 20, 2 ** 20])[26][1], 2 ** 26, 0.05);
  });

  test("of a small set stops at the set", () => {
    near(curve([2 ** 20, 200])[40][1], 200, 0.05);
  });

  test("of a Zipf vocabulary predicts its keys at 16 times the records", () => {
    const weights = Array.from({ length: 500_000 }, (_, rank) => (rank + 1) ** -1.2);
    const total = weights.reduce((a, b) => a + b);
    const keysIn = (records) => weights.reduce((keys, weight) => keys + 1 - (1 - weight / total) ** records, 0);
    const knots = curve(...[2 ** 14, 2 ** 17, 2 ** 20].map((records) => [records, keysIn(records)]));
    near(knots[24][1], keysIn(2 ** 24), 0.25);
    expect(localExponent(knots, 2 ** 24)).toBeLessThan(localExponent(knots, 2 ** 14));
  });

  test.each([[[]], [[[1, 1]]], [[[1e9, 1]]], [[[1e6, 3e4]]], [[[100, 5000]]]])(
    "from %j rises, and never above its records",
    (pairs) => {
      const knots = curve(...pairs);
      expect(knots.filter(([records, keys], at) => !(keys <= records && keys >= (knots[at - 1]?.[1] ?? 1)))).toEqual(
        [],
      );
    },
  );

  test("of a real combiner gives back the sample's counters", async () => {
    const profile = await pilotParallel();
    const { counters } = profile.runs[0];
    const { totals, reduce } = estimate(profile);
    near(totals.shuffleRecords, counters.REDUCE_INPUT_RECORDS, 0.03);
    near(2 * reduce.dataflow.inputGroups, counters.REDUCE_INPUT_GROUPS, 0.03);
  });
});
