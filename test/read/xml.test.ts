import { describe, expect, it } from "vitest";
import { readProperties, readRuns } from "../../src/read/index.ts";
import { errorOf, file, xml } from "./files.ts";

const read = (body: string, prolog = "") =>
  readProperties(file("conf\\a.xml", `${prolog}<configuration>${body}</configuration>`));
const valueOf = (value: string, prolog = "") =>
  read(`<property><name>a</name><value>${value}</value></property>`, prolog)[0].value;

describe("configuration XML", () => {
  it("reads final and the first source", () => {
    const sources = "<source>file:/etc/hadoop/mapred-site.xml</source><source>job.xml</source>";
    expect(read(`<property><name> a </name><value>1</value><final>true</final>${sources}</property>`)).toEqual([
      { name: "a", value: "1", origin: "a.xml", final: true, source: "mapred-site.xml" },
    ]);
  });

  it("reads the attribute form and nested configurations, and passes over comments", () => {
    const body = `<property name="a" value="1 &lt; 2" final="true"/><!-- <property name="b" value="2"/> -->${xml({ c: "3" })}`;
    expect(read(body)).toMatchObject([
      { name: "a", value: "1 < 2", final: true },
      { name: "c", value: "3" },
    ]);
  });

  it.each([
    ["0.70", "0.70"],
    ["0x10", "0x10"],
    [" true ", " true "],
    ["a<![CDATA[ &amp; <b>]]>c", "a &amp; <b>c"],
    ["1<!-- was 5 -->0", "10"],
    ["&#1;&#0;&#55357;&#56832;&nbsp;", "\u0001\0😀&nbsp;"],
    ["1<!---- was -- 5 --->0", "10"],
    ["&#45;Xmx&#x31;g &amp;lt;", "-Xmx1g &lt;"],
  ])("reads the value %s as text", (written, value) => expect(valueOf(written)).toBe(value));

  it("expands entities that are spelled out, and fetches none", () => {
    const prolog = `<!DOCTYPE configuration [<!ENTITY heap "2g"> <!ENTITY other SYSTEM "other.xml">]>`;
    expect(valueOf("&heap; &other;", prolog)).toBe("2g &other;");
  });

  it("reads a paste with prompts around it", () => {
    const paste = file("paste.txt", `$ cat mapred-site.xml\n${xml({ a: "1" })}\n$ exit\nIs this right?`);
    expect(readProperties(paste)).toMatchObject([{ name: "a", value: "1" }]);
    expect(readRuns([paste])).toMatchObject({ siteProperties: [{ name: "a" }], warnings: [] });
  });

  it("names the line of an error without quoting it", () => {
    const error = errorOf(() => read("\n\n<property><value>hunter2</hunter2></property>"));
    expect(error).toMatchObject({ code: "malformed-input", message: expect.stringContaining("line 3") });
    expect(error.message).not.toContain("hunter2");
  });

  it("gives the whole properties of a file that is cut short", () => {
    const whole = xml({ a: "1", b: "2345" });
    const cut = file("site.xml", whole.slice(0, whole.indexOf("45")));
    expect(readRuns([cut])).toMatchObject({
      siteProperties: [{ name: "a" }],
      warnings: [expect.stringContaining("site.xml: cut short")],
    });
    expect(errorOf(() => readProperties(cut)).code).toBe("malformed-input");
  });

  it("warns that an included file was not read", () => {
    const text = xml({ a: "1" }).replace("<property>", `<xi:include href="more.xml"/><property>`);
    expect(readRuns([file("site.xml", text)]).warnings).toEqual([expect.stringContaining("includes other files")]);
  });

  it.each([
    ["", "empty-input"],
    ["<html></html>", "unknown-format"],
  ])("refuses %j", (text, code) => expect(errorOf(() => readProperties(file("a.xml", text))).code).toBe(code));
});
