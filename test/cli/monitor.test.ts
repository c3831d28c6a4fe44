import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { addSamplingFlags } from "../../src/cli/gc-flags.ts";
import { JDK17, JDK8, scratch } from "../node/scratch.ts";
import { editedRun, heapcast, json, refusal, xml } from "./heapcast.ts";

const MAP = "mapreduce.map.java.opts";
const REDUCE = "mapreduce.reduce.java.opts";
const UBER = "mapreduce.job.ubertask.enable";
const OLD = "-Xmn4m -Xloggc:<LOG_DIR>/gc.log -XX:+PrintGCDetails -XX:+PrintGCTimeStamps -XX:+PrintGCDateStamps";
const NEW = "-Xmn4m -Xlog:gc*:file=<LOG_DIR>/gc.log:time,uptime,level,tags";

const site = (properties, extra) => join(scratch({ "site.xml": xml(properties, extra) }), "site.xml");

test("the JDK and the present options come from the run", () => {
  expect(json(["monitor", JDK8])).toEqual({
    settings: { [MAP]: `-Xmx1000m ${OLD}`, [REDUCE]: `-Xmx1000m ${OLD}`, [UBER]: "false" },
  });
  expect(json(["monitor", JDK17]).settings[MAP]).toBe(`-Xmx1000m ${NEW}`);
  expect(json(["monitor", JDK8, "--jdk", "11"]).settings[MAP]).toBe(`-Xmx1000m ${NEW}`);
});

test("a job with a child process gets frequent progress reports, and any other is told of them", () => {
  const INTERVAL = "mapreduce.task.progress-report.interval";
  const streaming = editedRun((text) =>
    text.replace(
      "</configuration>",
      "<property><name>stream.map.streamprocessor</name><value>cat</value></property>$&",
    ),
  );
  expect(json(["monitor", streaming]).settings[INTERVAL]).toBe("200");
  const alone = site({ "stream.reduce.streamprocessor": "cat" });
  expect(json(["monitor", alone, "--jdk", "17"]).settings[INTERVAL]).toBe("200");
  expect(json(["monitor", streaming, "--hadoop", "1"]).settings).not.toHaveProperty([INTERVAL]);
  const { stdout, stderr } = heapcast(["monitor", "--jdk", "17"]);
  expect(stdout).not.toContain(INTERVAL);
  expect(stderr).toContain(`${INTERVAL}=200`);
  expect(stderr).toContain("at least about 8 MB");
});

test("an unknown JDK is asked for", () => {
  expect(refusal(["monitor"])).toContain("--jdk");
});

test("a shell reads the printed options back unchanged", () => {
  const options = `-Xmx1g -XX:OnOutOfMemoryError='kill -9 %p' -Dtitle="a  b" -Dhome=$HOME`;
  const { stdout } = heapcast(["monitor", "--jdk", "17", `-Dmapred.child.java.opts=${options}`]);
  const words = execFileSync("sh", ["-c", `printf '%s\\n' ${stdout}`], { encoding: "utf8" });
  expect(words).toBe(`-D\n${MAP}=${options} ${NEW}\n-D\n${REDUCE}=${options} ${NEW}\n-D\n${UBER}=false\n`);
});

test("task options hide mapred.child.java.opts, by either name, and -D beats a file", () => {
  const conf = site({ "mapred.child.java.opts": "-Xmx300m", "mapred.map.child.java.opts": "-Xmx400m" });
  expect(json(["monitor", "--jdk", "17", "--conf", conf]).settings).toEqual({
    [MAP]: `-Xmx400m ${NEW}`,
    [REDUCE]: `-Xmx300m ${NEW}`,
    [UBER]: "false",
  });
  expect(json(["monitor", conf, "--jdk", "17", "-D", `${MAP}=-Xmx1g`]).settings[MAP]).toBe(`-Xmx1g ${NEW}`);
});

test("Hadoop 2 keeps its default heap, and Hadoop 1 logs to stdout under its own names", () => {
  expect(json(["monitor", "--jdk", "8", "--hadoop", "2"]).settings[MAP]).toBe(`-Xmx200m ${OLD}`);
  const { settings } = json(["monitor", "--jdk", "7", "--hadoop", "1"]);
  expect(settings["mapred.map.child.java.opts"]).toMatch(/^-Xmx200m -Xmn4m -verbose:gc -XX:\+PrintGCDetails/);
});

test("notes say when the options are unknown or final, and a saved profile has them", () => {
  expect(heapcast(["monitor", "--jdk", "17"]).stderr).toContain("replace any that the cluster sets");
  const final = site({ [MAP]: "-Xmx1g" }, "<final>true</final>");
  expect(heapcast(["monitor", "--jdk", "17", "--conf", final]).stderr).toMatch(/map\.java\.opts.* is final/);

  const saved = join(scratch(), "words.json");
  heapcast(["profile", JDK8, "-o", saved]);
  const { stdout } = heapcast(["monitor", saved]);
  expect(stdout).toContain(`-Xmx1000m ${OLD}`);
});

test("secrets are masked, and a reference to one is not expanded", () => {
  const conf = site({ "db.login": "hunter2", [MAP]: "-Xmx1g -Ddb.password=hunter2 -Dlogin=${db.login}" });
  const { stdout, stderr } = heapcast(["monitor", conf, "--jdk", "17"]);
  expect(stdout).toContain("-Xmx1g -Ddb.password=******** -Dlogin=${db.login}");
  expect(stderr).toMatch(/db\.password is masked\. Put it back/);
  expect(stdout + stderr).not.toContain("hunter2");
});

test.each([
  ["-Djavax.net.ssl.trustStorePassword=hunter2", "-Djavax.net.ssl.trustStorePassword=********"],
  ['-Dfs.s3a.secret.key="hunter2 and more"', "-Dfs.s3a.secret.key=********"],
  ["'-Dapi_token=hunter2 and more'", "'-Dapi_token=********'"],
  ["-javaagent:a.jar=user=me,pass=hunter2,x", "-javaagent:a.jar=user=me,pass=********"],
  ["-Durl=jdbc:mysql://me:hunter2@db/x", "-Durl=jdbc:mysql://me:********@db/x"],
  ["-Djava.security.auth.login.config=jaas.conf", "-Djava.security.auth.login.config=jaas.conf"],
])("%s becomes %s", (option, shown) => {
  expect(addSamplingFlags(option, 17, true).options).toBe(`${shown} ${NEW}`);
});

test("GC log flags are not doubled, and those of another JDK go", () => {
  expect(addSamplingFlags(`-Xmx1g ${OLD}`, 8, true)).toEqual({
    options: `-Xmx1g ${OLD}`,
    replaced: [],
    withOwnYoung: null,
  });
  expect(
    addSamplingFlags("-verbose:gc -Xloggc:/tmp/@taskid@.gc -XX:+PrintGCDateStamps -Xmx1g", 17, true),
  ).toMatchObject({
    options: `-Xmx1g ${NEW}`,
    replaced: ["-verbose:gc", "-Xloggc", "-XX:+PrintGCDateStamps"],
  });
});

test("runs that need different options ask for --job", () => {
  expect(refusal(["monitor", JDK8, JDK17])).toContain("--job");
  expect(refusal(["monitor", JDK8, "--job", "other"])).toContain("job_1798000000000_0001");
});

test("the job's own young generation is replaced, and the note says how to give it back", () => {
  const { stdout, stderr } = heapcast(["monitor", "--jdk", "17", "--format", "pig", `-D${MAP}=-Xmx1g -Xmn200m`]);
  expect(stdout).toBe(`SET ${MAP} '-Xmx1g ${NEW}';\nSET ${REDUCE} '${NEW}';\nSET ${UBER} 'false';\n`);
  expect(stderr).toContain(`-D '${MAP}=-Xmx1g -Xmn200m'`);
  expect(stderr).toContain("for the sample only");
});
