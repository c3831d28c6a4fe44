// Hadoop's configuration XML: a job's own, or a site file.

import { XMLParser, XMLValidator } from "fast-xml-parser";
import type { InputFile, PropertyRecord } from "../../model/files.ts";
import { HeapcastError } from "../../util/errors.ts";
import { baseName, jobIdIn } from "../names.ts";
import { openFile, type Content } from "./content.ts";
import { MOST_NESTING } from "./json.ts";

export interface Configuration {
  properties: PropertyRecord[];
  /** Whether it describes one job, as opposed to a cluster. */
  ofJob: boolean;
  jobId: string | null;
  cutShort: boolean;
  /** It pulls in other files, which are not fetched. */
  includes: boolean;
}

/** fast-xml-parser's ordered form: one key for the tag, holding the children, and `:@` for the attributes. */
type XmlNode = Record<string, unknown>;

const JOB_ID_PROPERTIES = new Set(["mapreduce.job.id", "mapred.job.id", "mapreduce.job.dir"]);
const JOB_PROPERTY =
  /^mapred(?:uce)?\.(?:job\.name|job\.map\.class|map(?:per)?\.class|input\.(?:fileinputformat\.input)?dir)$/;
const ENTITIES = new Map(Object.entries({ amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" }));

export const isConfigurationXml = (text: string): boolean => /^\s*</.test(text) && /<configuration[\s/>]/.test(text);

/** A prompt or a question may stand around a pasted file. A log that prints some XML is no paste. */
const MOST_AROUND = 50_000;

/** The XML, with its line numbers kept, and the text around it; null if there is none. */
export function splitPaste(content: Content): [xml: Content, around: Content] | null {
  const { name, text } = content;
  const root = text.slice(0, MOST_AROUND).search(/<configuration[\s>]/);
  const close = root < 0 ? -1 : text.lastIndexOf("</configuration>");
  if (close < root || root < 0) return null;
  const start = /^\s*</.test(text) ? 0 : text.search(/<\?xml|<configuration[\s>]/);
  const end = close + "</configuration>".length;
  const around = text.slice(0, start) + text.slice(end).replace(/^\s*<!--[^]*-->/, "");
  if (around.trim() === "" || around.length > MOST_AROUND || /^\s*[{<]/.test(around)) return null;
  const xml = text.slice(0, start).replace(/[^\n]/g, "") + text.slice(start, end);
  return [
    { ...content, text: xml },
    { ...content, name: `${name} (around its XML)`, text: around },
  ];
}

/** A job's whole configuration is under 1 MB, and parsing takes some 30 times its size in memory. */
const MOST_XML_MB = 32;

export function checkXmlSize(name: string, text: string): void {
  if (text.length <= MOST_XML_MB * 2 ** 20) return;
  throw new HeapcastError("too-large", `${name}: holds more than ${MOST_XML_MB} MB of XML. Leave it out.`);
}

export function readConfiguration({ name, text }: Content): Configuration {
  checkXmlSize(name, text);
  const { body, entities } = withoutDoctype(text);
  const { nodes, cutShort } = parse(name, body);
  const origin = baseName(name);
  const properties: PropertyRecord[] = [];
  let includes = false;

  const visit = (children: XmlNode[]): void => {
    for (const node of children) {
      if ("configuration" in node) visit(childrenOf(node, "configuration"));
      else if ("xi:include" in node) includes = true;
      else if ("property" in node) {
        const property = readProperty(node, origin, entities);
        if (property.name !== "") properties.push(property);
      }
    }
  };
  visit(nodes);

  const ownId = properties.find((property) => JOB_ID_PROPERTIES.has(property.name) && jobIdIn(property.value));
  const namedId = jobIdIn(origin) ?? jobIdIn(ownId?.value ?? "");
  const describesJob = /^(?:job|conf)\.xml/.test(origin) || properties.some((each) => JOB_PROPERTY.test(each.name));
  const ofJob = namedId !== null || (describesJob && !/-(?:site|default)\.xml/.test(origin));
  return { properties, ofJob, jobId: ofJob ? (namedId ?? jobIdIn(name)) : null, cutShort, includes };
}

/** Takes the entities that a DOCTYPE spells out. External ones are never fetched, and none is expanded twice. */
function withoutDoctype(text: string): { body: string; entities: Map<string, string> } {
  const entities = new Map(ENTITIES);
  const start = text.indexOf("<!DOCTYPE");
  const root = text.indexOf("<configuration");
  const doctype = start >= 0 && start < root && /^<!DOCTYPE[^[>]*(?:\[[^\]]*\]\s*)?>/.exec(text.slice(start))?.[0];
  if (!doctype) return { body: text, entities };
  for (const [, name = "", , value = ""] of doctype.matchAll(/<!ENTITY\s+([\w.-]+)\s+(["'])([^<]{0,256}?)\2/g)) {
    entities.set(name, value);
  }
  return { body: text.slice(0, start) + doctype.replace(/[^\n]/g, "") + text.slice(start + doctype.length), entities };
}

function parse(name: string, text: string): { nodes: XmlNode[]; cutShort: boolean } {
  const cutShort = !/<\/configuration\s*>|<configuration[^<>]*\/>/.test(text);
  const xml = (cutShort ? closeAfterLastProperty(text) : text).trimStart();
  const malformed = (where: string): HeapcastError =>
    new HeapcastError("malformed-input", `${name}: the XML is not well formed${where}. Correct it, or copy it again.`);

  // The parser's own messages quote the text, which can be a secret.
  const validity = XMLValidator.validate(xml);
  if (validity !== true) {
    const skippedLines = text.slice(0, text.indexOf("<")).split("\n").length - 1;
    throw malformed(` at line ${validity.err.line + skippedLines}`);
  }
  const parser = new XMLParser({
    preserveOrder: true,
    ignoreAttributes: false,
    attributeNamePrefix: "",
    cdataPropName: "#cdata",
    parseTagValue: false,
    processEntities: false,
    trimValues: false,
    maxNestedTags: MOST_NESTING,
  });
  try {
    return { nodes: parser.parse(xml) as XmlNode[], cutShort };
  } catch {
    throw malformed(`, or is nested more than ${MOST_NESTING} deep`);
  }
}

function closeAfterLastProperty(text: string): string {
  const openComment = text.lastIndexOf("<!--");
  const whole = openComment > text.lastIndexOf("-->") ? text.slice(0, openComment) : text;
  const start = whole.lastIndexOf("<property");
  if (start < 0) return "<configuration/>";
  const lastProperty = /^<property(?:[^<>]*\/>|[^]*<\/property>)/.exec(whole.slice(start))?.[0] ?? "";
  return `${whole.slice(0, start)}${lastProperty}</configuration>`;
}

function readProperty(node: XmlNode, origin: string, entities: Map<string, string>): PropertyRecord {
  const attributes = (node[":@"] ?? {}) as Record<string, string | undefined>;
  const children = childrenOf(node, "property");
  const field = (tag: string): string => {
    const element = children.find((child) => tag in child);
    return element ? textOf(childrenOf(element, tag), entities) : unescapeXml(attributes[tag] ?? "", entities);
  };
  const source = baseName(field("source").trim());
  return {
    name: field("name").trim(),
    value: field("value"),
    origin,
    ...(field("final").trim() === "true" && { final: true }),
    ...(source !== "" && { source }),
  };
}

const childrenOf = (node: XmlNode, tag: string): XmlNode[] => (node[tag] ?? []) as XmlNode[];

function textOf(nodes: XmlNode[], entities: Map<string, string>): string {
  const plain = (node: XmlNode | undefined): string => String(node?.["#text"] ?? "");
  return nodes
    .map((node) => ("#cdata" in node ? plain(childrenOf(node, "#cdata")[0]) : unescapeXml(plain(node), entities)))
    .join("");
}

export function unescapeXml(text: string, entities = ENTITIES): string {
  return text.replace(/&(#x[\da-f]{1,6}|#\d{1,7}|[\w.-]{1,64});/gi, (whole, name: string) => {
    if (!name.startsWith("#")) return entities.get(name) ?? whole;
    const code = Number(`0${name.slice(1)}`);
    return code <= 0x10ffff ? String.fromCodePoint(code) : whole;
  });
}

/** The properties of one XML file. Since no warning can be given, a file that is cut short is refused. */
export function readProperties(file: InputFile): PropertyRecord[] {
  const whole = openFile(file);
  const content = splitPaste(whole)?.[0] ?? whole;
  const cure = "Give a Hadoop XML file, such as mapred-site.xml or a job's _conf.xml.";
  if (content.text.trim() === "") throw new HeapcastError("empty-input", `${file.name}: empty. ${cure}`);
  if (!isConfigurationXml(content.text)) {
    throw new HeapcastError("unknown-format", `${file.name}: has no <configuration> element. ${cure}`);
  }
  const { properties, cutShort } = readConfiguration(content);
  if (cutShort)
    throw new HeapcastError("malformed-input", `${file.name}: ends before </configuration>. Copy it again.`);
  return properties;
}
