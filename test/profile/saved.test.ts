import { describe, expect, test } from "vitest";
import { estimate, evaluate, readProfile, sweep, readProperties } from "../../src/index.ts";
import { example, pilotG1, pilotParallel, taskSample } from "../fixtures/samples.ts";
import { errorOf, file, fixtureFiles, textOf, xml } from "../read/files.ts";

const original = await example();
const saved = (profile, name = "saved.json") => file(name, JSON.stringify(profile));

function edited(edit) {
  const profile = structuredClone(original);
  edit(profile);
  return readProfile([saved(profile)]);
}

describe("a saved profile", () => {
  test.each([example, pilotG1, () => taskSample("table")])("opens as it was saved (%#)", async (load) => {
    const profile = await load();
    const opened = await readProfile([saved(profile)]);
    expect(opened).toEqual(profile);
    expect(estimate(opened, { input: "36GB" })).toEqual(estimate(profile, { input: "36GB" }));
  });

  test("is fitted afresh, whatever its fits say", async () => {
    for (const fits of [undefined, null, { baseRun: 99 }])
      expect((await edited((profile) => (profile.fits = fits))).fits).toEqual(original.fits);
  });

  test("may have fields that a later release added", async () => {
    const opened = await edited(
      (profile) => (profile.added = profile.runs[0].added = profile.runs[0].tasks[0].added = 1),
    );
    expect(estimate(opened)).toEqual(estimate(original));
  });

  test("merges with another, and with the files of a run", async () => {
    const [parallel, g1] = [saved(await pilotParallel(), "a.json"), saved(await pilotG1(), "b.json")];
    const ofSaved = await readProfile([parallel, g1]);
    const mixed = await readProfile([parallel, ...fixtureFiles("pilot/words-jdk17-g1")]);
    expect(ofSaved.runs.map((run) => run.platform.jdk)).toEqual([8, 17]);
    expect(mixed.fits).toEqual(ofSaved.fits);
  });

  test("of a newer version is refused, with the cure", async () => {
    await expect(edited((profile) => (profile.formatVersion = 3))).rejects.toMatchObject({
      code: "unsupported-version",
      message: expect.stringMatching(/saved\.json.*version 3.*Upgrade/),
    });
  });

  test.each([
    ["formatVersion", (profile) => (profile.formatVersion = "1")],
    ["runs", (profile) => delete profile.runs],
    ["runs[0].maps", ({ runs }) => (runs[0].maps = -1)],
    ["runs[0].counters", ({ runs }) => (runs[0].counters.MAP_OUTPUT_BYTES = "many")],
    ["runs[0].properties[0].value", ({ runs }) => (runs[0].properties[0].value = 5)],
    ["runs[0].tasks[1].kind", ({ runs }) => (runs[0].tasks[1].kind = "setup")],
    ["runs[0].tasks[0].heap.allocatedMB", ({ runs }) => (runs[0].tasks[0].heap.allocatedMB = null)],
  ])("with a damaged %s is refused by that name", async (place, edit) => {
    await expect(edited(edit)).rejects.toMatchObject({
      code: "malformed-input",
      message: expect.stringContaining(`saved.json is a damaged profile: ${place} is`),
    });
  });

  test("that is cut short is refused", async () => {
    const { name, bytes } = saved(original);
    await expect(readProfile([{ name, bytes: bytes.subarray(0, 5000) }])).rejects.toMatchObject({
      code: "malformed-input",
    });
  });
});

describe("secrets", () => {
  const SECRET = "hunter2";
  const SECRETS = {
    "fs.s3a.secret.key": SECRET,
    "javax.jdo.option.ConnectionURL": `jdbc:mysql://db/hive?password=${SECRET}`,
    "mapreduce.map.java.opts": `-Ddb.password=${SECRET} -Xmx700m -Dtoken=\${fs.s3a.secret.key}`,
    "mapreduce.job.partitioner.class": "${fs.s3a.secret.key}",
  };
  const pilot = fixtureFiles("pilot/words-jdk8-parallel");
  const withSecrets = pilot.map((input) => {
    const text = textOf(input)
      .replace("</configuration>", () => xml(SECRETS).replace("<configuration>", ""))
      .replace("CommandLine flags: ", `CommandLine flags: -XX:OnError=notify-${SECRET} `);
    return file(input.name, text);
  });
  const shown = (profile, settings) =>
    JSON.stringify([
      profile,
      estimate(profile, settings),
      sweep(profile, settings).assumptions,
      [...sweep(profile, settings).rows()],
    ]);

  test("in a run's files reach no profile, estimate, row or evaluation", async () => {
    const profile = await readProfile([
      ...withSecrets,
      file("core-site.xml", xml({ "ssl.keystore.password": SECRET })),
    ]);
    expect(estimate(profile).map.xmxMB).toBe(700);
    expect(shown(profile, {})).not.toContain(SECRET);
    expect(JSON.stringify(evaluate({ samples: [profile], measured: [profile] }))).not.toContain(SECRET);
  });

  test.each([{ properties: SECRETS }, { conf: [readProperties(file("job.xml", xml(SECRETS)))] }])(
    "in settings reach no estimate or row (%#)",
    (settings) => {
      const [row] = sweep(original, settings).rows();
      expect([row.map.xmxMB, row.conf]).toEqual([700, undefined]);
      expect(shown(original, settings)).not.toContain(SECRET);
    },
  );

  test("that were edited into a saved profile are dropped on opening", async () => {
    const added = Object.entries(SECRETS).map(([name, value]) => ({ name, value, origin: "an editor" }));
    expect(JSON.stringify(await edited(({ runs }) => runs[0].properties.push(...added)))).not.toContain(SECRET);
  });

  test.each([
    { properties: { "mapreduce.map.java.opts": `-Dpassword=${SECRET} -Xmx2gb` } },
    { properties: { "db.password": SECRET, "io.sort.mb": "${db.password}" } },
    { properties: { "db.password": [SECRET] } },
    { properties: `db.password=${SECRET}` },
    { conf: [file("job.xml", xml(SECRETS).slice(0, -30))] },
  ])("reach no message (%#)", (settings) => {
    const error = errorOf(() => estimate(original, settings));
    expect(error.name).toBe("HeapcastError");
    expect(error.message).not.toContain(SECRET);
  });
});
