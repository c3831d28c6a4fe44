import fc from "fast-check";
import { gzipSync } from "fflate";
import { expect, test } from "vitest";
import { editSiteFile } from "../../src/index.ts";
import { errorOf } from "../read/files.ts";

const MEMORY = "mapreduce.map.memory.mb";
const OPTIONS = "mapreduce.map.java.opts";
const ADDED = "mapreduce.task.io.sort.mb";
const edit = (bytes, settings) => Buffer.from(editSiteFile({ name: "site.xml", bytes }, settings));
const utf16 = (text) => Buffer.from(text, "utf16le");

/** Each with letters that it can hold. Latin-1 also stands for any other bytes: these are Shift JIS, then damage. */
const ENCODINGS = [
  [(text) => Buffer.from(text), "à€м😀"],
  [(text) => Buffer.from(`\ufeff${text}`), "à€м😀"],
  [(text) => utf16(`\ufeff${text}`), "à€м😀"],
  [(text) => utf16(`\ufeff${text}`).swap16(), "à€м😀"],
  [(text) => Buffer.from(text, "latin1"), "é\u00a0\u0093\u00fa\u0081\u00ff"],
];
const PROLOGS = [
  "",
  '<?xml version="1.0"?>\n',
  "\n<?xml version='1.0'?><?xml-stylesheet href='a.xsl'?>\n",
  '<!DOCTYPE configuration [<!ENTITY site "a">]>\n',
];
/** Ways to write a property. */
const LAYOUTS = [
  (name, value) => `<property><name>${name}</name><value>${value}</value></property>`,
  (name, value) =>
    `<property >\n\t<value >${value}</value >\n\t<name> ${name}\n</name><final>true</final>\n</property\n>`,
  (name, value) =>
    `<property><name><![CDATA[${name}]]></name><value><!-- <value>é</value> -->${value}</value></property>`,
  (name, value) => `<property note="a > b" value = '${value}' name="${name}"/>`,
  (name, value) => `<property name="${name}" value="${value}"><description>value="1"</description></property>`,
  (name, value) => `<configuration><property name="${name}"><value>${value}</value></property></configuration>`,
];
const FILLERS = [
  "\n",
  "\n\t",
  `<!-- café ${LAYOUTS[0](MEMORY, 1)} </configuration> -->`,
  "<!------ rule ------->",
  `<property><name>other</name><value><![CDATA[<!-- ${LAYOUTS[0](MEMORY, 1)}]]> é &#1; &amp; &site;</value></property>`,
  "<property><name/></property>",
  '<xi:include href="more.xml"/>',
];

test("whatever the encoding, line ends and layout, only the values change, and a new property comes last", () => {
  const filler = fc.array(fc.constantFrom(...FILLERS), { maxLength: 3 }).map((parts) => parts.join(""));
  const layout = fc.constantFrom(...LAYOUTS);
  const site = fc.record({
    encoding: fc.constantFrom(...ENCODINGS),
    newline: fc.constantFrom("\n", "\r\n", "\r"),
    prolog: fc.constantFrom(...PROLOGS),
    layouts: fc.tuple(layout, layout, layout),
    gaps: fc.tuple(filler, filler, filler),
    tail: fc.constantFrom("", "\n", "\n<!-- </configuration> é -->\n"),
  });
  const property = fc.property(site, ({ encoding: [encode, letters], newline, prolog, layouts, gaps, tail }) => {
    const write = (memoryMB, xmx, added) => {
      const options = layouts[1](OPTIONS, `-Xmx${xmx} -Dsite=a&amp;${letters}b`);
      const entries = [layouts[0](MEMORY, memoryMB), options, layouts[2](MEMORY, memoryMB)];
      const body = entries.map((entry, at) => entry + gaps[at]).join("");
      const text = `${prolog}<configuration>\n  <property name="a" value="1"/>${body}\n${added}</configuration>${tail}`;
      return encode(text.replaceAll("\n", newline));
    };
    const added = `  <property>\n    <name>${ADDED}</name>\n    <value>200</value>\n  </property>\n`;
    const edited = edit(write(1024, "1g", ""), { [MEMORY]: "2048", [OPTIONS]: "-Xmx1600m", [ADDED]: "200" });
    expect(edited.toString("latin1")).toBe(write(2048, "1600m", added).toString("latin1"));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

const SITE = `<configuration>${LAYOUTS[0](OPTIONS, "-Xmx1g -Da=é")}</configuration>`;

test("in a file with a byte order mark, a letter among the options stays that letter", () => {
  const edited = edit(utf16(`\ufeff${SITE}`), { [OPTIONS]: "-Xmx2g" });
  expect(edited).toEqual(utf16(`\ufeff${SITE.replace("1g", "2048m")}`));
});

test.each([
  ["is gzipped", gzipSync(Buffer.from(SITE)), "-Xmx2g", /compressed/],
  ["is UTF-16 with no mark", utf16(SITE), "-Xmx2g", /no byte order mark/],
  ["has a prompt before it", Buffer.from(`$ cat site.xml\n${SITE}`), "-Xmx2g", /more than its XML/],
  ["belies its mark", Buffer.from(`\u00ef\u00bb\u00bf${SITE}`, "latin1"), "-Xmx2g", /not in the encoding/],
  ["takes options from elsewhere", Buffer.from(SITE.replace("é", "&more;")), "-Xmx2g", /entity from another file/],
  ["would get a control character", Buffer.from(SITE), "-Da=\u0001", /XML cannot hold/],
])("a file that %s is refused", (_, bytes, options, why) => {
  const { message } = errorOf(() => edit(bytes, { [OPTIONS]: options }));
  expect(message).toMatch(/^site\.xml: cannot be edited safely.*by hand/);
  expect(message).toMatch(why);
});
