// The parts of a configuration file, as text.

export const XML_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>';
const REFERENCES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&apos;" };

/** Text that is safe in an element and in an attribute. */
export const escapeXml = (text: string): string => text.replace(/[&<>"']/g, (character) => REFERENCES[character]!);

/** The lines of a `<property>`, from a name and a value that are escaped. */
export function propertyLines(name: string, value: string, indent: string): string[] {
  const inner = indent + (indent || "  ");
  return [
    `${indent}<property>`,
    `${inner}<name>${name}</name>`,
    `${inner}<value>${value}</value>`,
    `${indent}</property>`,
  ];
}
