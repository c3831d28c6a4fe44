import { memoryFlags } from "./jvm-options.ts";
import { isModelProperty, propertyNamed } from "./properties.ts";
import type { PropertyRecord } from "./types.ts";
import { expandVariables } from "./variables.ts";

const SECRET_NAME = /passw|pwd|secret|token|credential|[._-]key$|(?:access|account|api|private)[._-]?key/i;
export const isSecret = (record: PropertyRecord): boolean => SECRET_NAME.test(record.name);
/** Numbers, sizes, class names and references. A URL or a command line is none of these. */
const PLAIN_VALUE = /^[\w.$+{}%, -]{0,300}$/;
const PLAIN_SOURCE = /^[\w. -]{1,100}$/;

/**
 * The records that the model reads, safe to store and to share. References to the properties that are dropped are
 * expanded first; references to those that are kept stay, so that they follow a later override.
 */
export function keepModelProperties(records: readonly PropertyRecord[]): PropertyRecord[] {
  const dropped = new Map<string, PropertyRecord>();
  for (const record of records) {
    if (isModelProperty(record.name) || isSecret(record) || record.value === "") continue;
    if (!dropped.get(record.name)?.final) dropped.set(record.name, record);
  }

  return records.flatMap(({ name, value, origin, final, source }) => {
    const property = propertyNamed(name);
    if (!property) return [];
    const expanded = expandVariables(value, (reference) => dropped.get(reference)?.value);
    return {
      name,
      value: property.jvmOptions ? keepFlags(expanded) : keepPlain(expanded.trim()),
      origin,
      ...(final && { final }),
      ...(source !== undefined && PLAIN_SOURCE.test(source) && { source }),
    };
  });
}

const keepPlain = (value: string): string => (PLAIN_VALUE.test(value) ? value : "?");

/** Options with no memory flag become one space: still set, so that they still hide mapred.child.java.opts. */
function keepFlags(options: string): string {
  const refersToOptions = (word: string): boolean =>
    propertyNamed(/^\$\{(.*)\}$/.exec(word)?.[1] ?? "")?.jvmOptions === true;
  return options === "" ? "" : memoryFlags(options, refersToOptions).join(" ") || " ";
}
