/** Enough for any real configuration, and a bound on one whose references multiply. */
const MAX_SUBSTITUTIONS = 200;
const REFERENCE = /\$\{([^${}\s]{1,200})\}/g;

/**
 * Replaces each `${name}` by what `lookUp` gives for it. A reference stays as written if it has no value or leads
 * back to itself. The task's environment is unknown, so `${env.NAME:-fallback}` gives its fallback.
 */
export function expandVariables(text: string, lookUp: (name: string) => string | undefined): string {
  let budget = MAX_SUBSTITUTIONS;
  const expand = (current: string, path: readonly string[]): string => {
    const expanded = current.replace(REFERENCE, (reference, name: string) => {
      const value = /^env\.\w+:?-(.*)/.exec(name)?.[1] ?? lookUp(name);
      if (value === undefined || path.includes(name) || budget <= 0) return reference;
      budget--;
      return expand(value, [...path, name]);
    });
    // In `${a.${b}}` the outer name is known only now.
    return expanded !== current && /\$\{[^${}]*\$\{/.test(current) ? expand(expanded, path) : expanded;
  };
  return expand(text, []);
}

export const firstReference = (text: string): string | undefined => text.match(REFERENCE)?.[0];
