import { readdirSync, readFileSync, statSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { openFile } from "../../src/read/io/content.ts";

const FIXTURES = fileURLToPath(new URL("../fixtures/", import.meta.url));

export const file = (name: string, text: string) => ({ name, bytes: new TextEncoder().encode(text) });
export const textOf = (input) => openFile(input).text;

/** Every file below a fixture folder, named by its path from test/fixtures. */
export function fixtureFiles(folder: string) {
  return readdirSync(FIXTURES + folder, { recursive: true })
    .map((path) => `${folder}/${String(path).replaceAll("\\", "/")}`)
    .filter((name) => statSync(FIXTURES + name).isFile())
    .sort()
    .map((name) => ({ name, bytes: readFileSync(FIXTURES + name) }));
}

/** A syslog with one entry a second from midnight. Each entry is `Logger: message`. */
export function syslog(...entries: string[]) {
  const clock = (i: number) => new Date(MIDNIGHT + i * 1000).toISOString().replace("T", " ").replace(".000Z", ",000");
  return entries.map((entry, i) => `${clock(i)} INFO [main] org.apache.hadoop.mapred.${entry}\n`).join("");
}

export const MIDNIGHT = Date.UTC(2024, 0, 1);

export const xml = (properties: Record<string, string>) =>
  `<configuration>${Object.entries(properties)
    .map(([name, value]) => `<property><name>${name}</name><value>${value}</value></property>`)
    .join("\n")}</configuration>`;

/** An Avro-Json history of the given `[type, fields]` events. */
export function jhist(...events: [string, object][]) {
  const lines = events.map(([type, fields]) => JSON.stringify({ type, event: { "jobhistory.Event": fields } }));
  return `Avro-Json\n{"type":"record"}\n${lines.join("\n")}\n`;
}

export function errorOf(action: () => unknown) {
  try {
    action();
  } catch (error) {
    return error;
  }
  throw new Error("expected an error");
}
