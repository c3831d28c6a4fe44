// Values of unknown shape, from JSON, Avro or XML. Whatever is not of the wanted type reads as absent.

export type Fields = Record<string, unknown>;

export const fieldsOf = (value: unknown): Fields =>
  typeof value === "object" && value !== null ? (value as Fields) : {};
/** XML, and the JSON that Jersey makes of it, give a list of one as the item itself. */
export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : value ? [value] : []);
export const textOf = (value: unknown): string | null => (typeof value === "string" ? value : null);

export function countOf(value: unknown): number | null {
  const count = typeof value === "string" && /^\d{1,19}$/.test(value) ? Number(value) : value;
  return typeof count === "number" && Number.isFinite(count) && count >= 0 ? count : null;
}

/** Hadoop writes 0 or -1 for a moment that never came. */
export const timeOf = (value: unknown): number | null => countOf(value) || null;

/**
 * Each JSON object at the top level of a text, whatever lies between them: a trace's jobs, or replies among a shell's
 * prompts. An object that does not parse or does not end is null.
 */
export function* jsonObjects(text: string): Generator<Fields | null> {
  const opening = /\{\s*"/g;
  for (let start = opening.exec(text); start; start = opening.exec(text)) {
    opening.lastIndex = endOfObject(text, start.index);
    try {
      yield JSON.parse(text.slice(start.index, opening.lastIndex)) as Fields;
    } catch {
      yield null;
    }
  }
}

function endOfObject(text: string, start: number): number {
  let [depth, quoted] = [0, false];
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (character === "\\") at++;
    else if (character === '"') quoted = !quoted;
    else if (!quoted && character === "{") depth++;
    else if (!quoted && character === "}" && --depth === 0) return at + 1;
  }
  return text.length;
}
