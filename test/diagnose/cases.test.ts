// Failures from public reports, and those that the lab provoked on real YARN.
import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { faultId, FAULTS } from "../../bench/lab/faults.ts";
import { filesOf, readRecords } from "../../bench/lab/records.ts";
import { diagnose } from "../../src/index.ts";
import { fixtureFiles } from "../read/files.ts";
import { expectStarts } from "./diagnosis.ts";

/** Their files cannot prove the label, so the right answer asks for more. */
const THIN = ["cluster-default-6g-8g", "streaming-r-child"];
const NAMES = readdirSync(new URL("../fixtures/cases", import.meta.url)).filter((name) => !name.includes("."));

describe("public reports", () => {
  test("there are 18", () => expect(NAMES).toHaveLength(18));

  test.each(NAMES)("%s", async (name) => {
    const [label, ...files] = fixtureFiles(`cases/${name}`);
    const expected = JSON.parse(String(label.bytes));
    const { findings, effective } = await diagnose(files);
    const [finding] = findings;
    if (THIN.includes(name)) {
      expect(finding).toMatchObject({ cause: "unknown", fetch: expect.arrayContaining([expect.any(String)]) });
    } else {
      expect(finding).toMatchObject({ cause: expected.cause, task: expected.task });
      expect(expected.fix.filter((property) => property in finding.settings)).not.toEqual([]);
    }
    for (const property of expected.wrongFix.filter((each) => each in finding.settings)) {
      // Only a heap that is lowered with its container may be among them.
      expect(Number(/-Xmx(\d+)m/.exec(finding.settings[property])[1])).toBeLessThan(
        effective[`${finding.task}XmxMB`].value,
      );
    }
    await expectStarts(
      files.filter((each) => each.name.endsWith(".xml")),
      finding,
    );
  });
});

describe.each(FAULTS.map((fault) => [faultId(fault), fault]))("%s", (id, { cause, task }) => {
  test("gets its cause, and the settings that cured it in the lab", async () => {
    const { rounds, cured } = readRecords("faults").find((record) => record.id === id);
    expect(cured).toBe(true);
    const [finding] = (await diagnose(filesOf(id))).findings;
    expect(finding).toMatchObject({ task, settings: rounds[0].settings });
    // Where the JVM wrote no stack trace, another cause may come first, but only as a guess.
    if (finding.cause !== cause)
      expect(finding).toMatchObject({ certainty: "possible", evidence: expect.stringContaining("no stack trace") });
  });

  test("gets no other cause from the console alone", async () => {
    const { findings } = await diagnose(filesOf(id).filter(({ name }) => name === "console.txt"));
    expect([cause, "unknown"]).toContain(findings[0]?.cause);
  });
});
