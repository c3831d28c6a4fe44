// Settings as text to paste.
import type { Properties } from "../model/files.ts";
import { HeapcastError } from "../util/errors.ts";
import { escapeXml, propertyLines, XML_DECLARATION } from "./xml.ts";

const SETTINGS_FORMATS = ["flags", "xml", "hive", "emr", "pig"] as const;
export type SettingsFormat = (typeof SETTINGS_FORMATS)[number];

/** No format takes a control character, and a line break would end a Hive statement. */
const oneLine = (text: string): string => text.replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu, " ");

export function shellQuote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${oneLine(word).replaceAll("'", `'\\''`)}'`;
}

/** Grunt's SET takes what stands between the quotes as it is, once Pig has filled in each unescaped `$parameter`. */
function pigStatement([name, value]: [string, string]): string {
  if (!/^[\w.-]+$/.test(name) || /['\\]/.test(value)) {
    const problem = `Pig's SET cannot hold a single quote or a backslash, or a name that is not plain, as in ${name}.`;
    throw new HeapcastError("invalid-setting", `${problem} Use --format flags.`);
  }
  return `SET ${name} '${value.replaceAll("$", () => "\\$")}';`;
}

const WRITERS: Record<SettingsFormat, (entries: [name: string, value: string][]) => string> = {
  flags: (entries) => entries.map(([name, value]) => `-D ${shellQuote(`${name}=${value}`)}`).join(" "),
  xml: (entries) => {
    const lines = entries.flatMap(([name, value]) => propertyLines(escapeXml(name), escapeXml(value), "  "));
    const body = lines.length > 0 ? `\n${lines.join("\n")}\n` : "";
    return `${XML_DECLARATION}\n<configuration>${body}</configuration>`;
  },
  // Hive ends a statement at a semicolon, unless a backslash comes before it.
  hive: (entries) =>
    entries
      .map(([name, value]) => `SET ${`${name}=${value}`.replaceAll(";", "\\;").replace(/\\$/, "\\ ")};`)
      .join("\n"),
  pig: (entries) => entries.map(pigStatement).join("\n"),
  emr: (entries) =>
    JSON.stringify([{ Classification: "mapred-site", Properties: Object.fromEntries(entries) }], null, 2),
};

/** Hadoop properties as `-D` flags for a shell, a configuration file, Hive or Pig statements, or EMR's configuration JSON. */
export function formatSettings(settings: Readonly<Properties>, format: SettingsFormat): string {
  if (!SETTINGS_FORMATS.includes(format)) {
    throw new HeapcastError("invalid-setting", `format (--format) must be one of ${SETTINGS_FORMATS.join(", ")}.`);
  }
  const entries = Object.entries(settings).map(([name, value]): [string, string] => [oneLine(name), oneLine(value)]);
  return `${WRITERS[format](entries)}\n`;
}
