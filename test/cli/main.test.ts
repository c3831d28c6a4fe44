import { expect, test } from "vitest";
import { version } from "../../package.json";
import { JDK8, scratch } from "../node/scratch.ts";
import { heapcast, refusal } from "./heapcast.ts";

test("--version prints the package's version", () => {
  expect(heapcast(["--version"])).toMatchObject({ status: 0, stdout: `${version}\n` });
});

test.each([[], ["profile"], ["estimate"], ["sweep"], ["monitor"], ["sample"]])(
  "%s --help has examples",
  (...command) => {
    const { status, stdout } = heapcast([...command, "--help"]);
    expect(status).toBe(0);
    expect(stdout).toMatch(/Examples:\n {2}heapcast /);
  },
);

test("no command prints the usage, and is bad input", () => {
  expect(heapcast([])).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining("Usage: heapcast") });
});

test.each([
  ["estimat", /Did you mean estimate/],
  ["estimate", /source/],
  ["estimate missing.jhist", /missing\.jhist: no such file/],
  ["estimate empty", /empty: empty/],
  ["estimate letter.txt", /letter\.txt: not a Hadoop file/],
  ["estimate -", /standard input: empty/],
  ["estimate - -", /- is given twice/],
  ["profile http://localhost/jobhistory", /not a job's page/],
  ["profile RUN -o no/such.json", /Cannot write no\/such\.json/],
  ["estimate RUN --input 36", /--input.*unit/],
  ["estimate RUN --input 1x --input-listing letter.txt", /only one/],
  ["estimate RUN --xmx lots", /--xmx.*512m/],
  ["estimate RUN --xmx 1g,2g", /--xmx.*heapcast sweep/],
  ["estimate RUN --xmx", /--xmx/],
  ["estimate RUN --reducers 1.5", /--reducers.*whole number/],
  ["estimate RUN --gc zgc", /--gc.*g1/],
  ["estimate RUN --hadoop 4", /--hadoop/],
  ["estimate RUN --conf missing.xml", /--conf: missing\.xml/],
  ["estimate RUN --job other", /other/],
  ["sweep RUN --xmx 4g..1g:1g", /--xmx.*backwards/],
  ["sweep RUN --top 0", /--top/],
  ["sweep RUN --workers 0", /--workers/],
  ["sweep RUN --csv --json", /only one/],
  ["sweep RUN --format xml", /--format.*table, csv, json/],
])("%s is refused", (line, message) => {
  const args = line.split(" ").map((word) => (word === "RUN" ? JDK8 : word));
  expect(refusal(args, { cwd: scratch({ empty: "", "letter.txt": "Dear all," }) })).toMatch(message);
});

test.each([
  ["estimate", JDK8, "-D", "hunter2"],
  ["estimate", JDK8, "-D=hunter2"],
  ["estimate", JDK8, "-ddb.password=hunter2"],
  ["estimate", JDK8, "--Ddb.password=hunter2"],
  ["estimate", JDK8, "-D", "mapreduce.map.java.opts=-Xmxlots -Dpassword=hunter2"],
  ["profile", JDK8, "-Ddb.password=hunter2"],
  ["-Ddb.password=hunter2", "estimate"],
])("a mistyped -D is not echoed: %#", (...args) => {
  expect(refusal(args)).not.toContain("hunter2");
});
