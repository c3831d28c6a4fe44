// Sets properties in a site file. A parser would rewrite the whole file, so the edits are made in its text.
import { readJvmOptions, withHeap } from "../config/jvm-options.ts";
import { JOB, propertyNamed } from "../config/properties.ts";
import type { InputFile, Properties, PropertyRecord } from "../model/files.ts";
import { readProperties } from "../read/index.ts";
import { utf16Encoding } from "../read/io/content.ts";
import { HeapcastError } from "../util/errors.ts";

const EMPTY_FILE = '<?xml version="1.0" encoding="UTF-8"?>\n<configuration>\n</configuration>\n';
const COMMENT_OR_CDATA = /<!--[^]*?-->|<!\[CDATA\[[^]*?\]\]>/g;
const PROPERTY = /<property(?=[\s/>])(?:(?:"[^"]*"|'[^']*'|[^"'>])*\/>|[^]*?<\/property\s*>)/g;

/** One character for each byte, or for each unit of UTF-16, so that what is not edited is written back as it was. */
function unitsOf(bytes: Uint8Array): { text: string; encode: (text: string) => Uint8Array } {
  const utf16 = utf16Encoding(bytes);
  const [width, little] = [utf16 ? 2 : 1, utf16 !== "utf-16be"];
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const unitAt = (_: unknown, at: number): string =>
    String.fromCharCode(utf16 ? view.getUint16(2 * at, little) : bytes[at]!);
  const encode = (text: string): Uint8Array => {
    const out = new DataView(new ArrayBuffer(text.length * width));
    for (let at = 0; at < text.length; at++) {
      if (utf16) out.setUint16(2 * at, text.charCodeAt(at), little);
      else out.setUint8(at, text.charCodeAt(at));
    }
    return new Uint8Array(out.buffer);
  };
  return { text: Array.from({ length: Math.floor(bytes.length / width) }, unitAt).join(""), encode };
}

/** Plain ASCII, which reads the same in any encoding that the file declares. */
const escaped = (text: string): string =>
  text.replace(
    /[&<>"']|[^ -~]/gu,
    (found) => ({ "&": "&amp;", "<": "&lt;", ">": "&gt;" })[found] ?? `&#${found.codePointAt(0)};`,
  );

/** The text with comments and CDATA blanked, at the same length, so that markup inside them is not found. */
const markupOf = (text: string): string => text.replace(COMMENT_OR_CDATA, (found) => " ".repeat(found.length));

function withValue(element: string, value: string): string {
  const markup = markupOf(element);
  const child = /<value(?:\s[^>]*)?\/>|<value[\s>][^]*?<\/value\s*>/.exec(markup);
  const attribute = /(?<=^<property[^>]*\s)value\s*=\s*(?:"[^"]*"|'[^']*')/.exec(markup);
  const splice = ({ index, 0: found }: RegExpExecArray, text: string): string =>
    element.slice(0, index) + text + element.slice(index + found.length);
  if (attribute && !child) return splice(attribute, `value="${escaped(value)}"`);
  const inside = child ? element.slice(child.index, child.index + child[0].length) : "";
  const comments = (inside.match(COMMENT_OR_CDATA) ?? []).filter((found) => found.startsWith("<!--"));
  const text = `<value>${comments.join("")}${escaped(value)}</value>`;
  if (child) return splice(child, text);
  const end = /<\/property\s*>$|\/>$/.exec(markup)!;
  return splice(end, `${end[0] === "/>" ? ">" : ""}${text}</property>`);
}

function withAdded(text: string, name: string, value: string): string {
  const markup = markupOf(text);
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const indent = /^([ \t]*)<property/m.exec(markup)?.[1] ?? "  ";
  const inner = indent + (indent || "  ");
  const lines = [
    `${indent}<property>`,
    `${inner}<name>${escaped(name)}</name>`,
    `${inner}<value>${escaped(value)}</value>`,
  ];
  const added = [...lines, `${indent}</property>`, ""].join(newline);
  const end = [...markup.matchAll(/<\/configuration\s*>|(?<=<configuration[^<>]*)\/>/g)].at(-1)!;
  const before = text.slice(0, end.index);
  if (end[0] === "/>") return `${before}>${newline}${added}</configuration>${text.slice(end.index + 2)}`;
  return `${before}${before.endsWith("\n") ? "" : newline}${added}${text.slice(end.index)}`;
}

/** JVM options change only in their heap. The node's other flags stay, its secrets too, and none of the job's come in. */
function valueFor(name: string, wanted: string, present: string): string {
  if (!propertyNamed(name)?.jvmOptions) return wanted;
  const heapOf = (value: string): ReturnType<typeof readJvmOptions> =>
    readJvmOptions([{ value, origin: name, explicit: true }]);
  const xmxMB = heapOf(wanted).xmxMB.value;
  if (xmxMB === null) return wanted;
  const xmsMB = present.includes("${") ? null : heapOf(present).xmsMB.value;
  return withHeap(present, { xmxMB, xmsMB: xmsMB && Math.min(xmxMB, Math.ceil(xmsMB)) });
}

function withProperty(text: string, records: PropertyRecord[], name: string, wanted: string): string | null {
  const matches = (record: PropertyRecord): boolean =>
    record.name === name || (propertyNamed(name) !== undefined && propertyNamed(record.name) === propertyNamed(name));
  const elements = [...markupOf(text).matchAll(PROPERTY)].filter(({ index, 0: found }) =>
    /<name[\s>](?!\s*<\/name)|\sname\s*=/.test(text.slice(index, index + found.length).replace(/<!--[^]*?-->/g, "")),
  );
  if (elements.length !== records.length) return null;
  // Every entry is set, under either of its names, since the last one wins.
  let edited = text;
  for (const [at, { index, 0: found }] of [...elements.entries()].reverse()) {
    if (!matches(records[at]!)) continue;
    const element = withValue(text.slice(index, index + found.length), valueFor(name, wanted, records[at]!.value));
    edited = edited.slice(0, index) + element + edited.slice(index + found.length);
  }
  if (records.some((record) => record.name === name)) return edited;
  const inherited = records.filter((record) => matches(record) || record.name === JOB.childOptions.name);
  return withAdded(edited, name, valueFor(name, wanted, (inherited.find(matches) ?? inherited.at(-1))?.value ?? ""));
}

/** A mapred-site.xml with these properties set and all else as it was, comments and encoding too. Null starts a new one. */
export function editSiteFile(file: InputFile | null, settings: Readonly<Properties>): Uint8Array {
  const { name: fileName, bytes: original } = file ?? {
    name: "mapred-site.xml",
    bytes: new TextEncoder().encode(EMPTY_FILE),
  };
  let bytes = original;
  for (const [name, wanted] of Object.entries(settings)) {
    const records = readProperties({ name: fileName, bytes });
    const { text, encode } = unitsOf(bytes);
    const edited = text.includes("<configuration") ? withProperty(text, records, name, wanted) : null;
    if (edited === null) {
      throw new HeapcastError("malformed-input", `${fileName}: cannot be edited safely. Set ${name} in it by hand.`);
    }
    bytes = encode(edited);
  }
  return bytes;
}
