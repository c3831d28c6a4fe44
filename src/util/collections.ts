export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** The first of the items with the highest score. */
export function maxBy<T>(items: Iterable<T>, scoreOf: (item: T) => number): T | undefined {
  let best: { item: T; score: number } | undefined;
  for (const item of items) {
    const score = scoreOf(item);
    if (!best || score > best.score) best = { item, score };
  }
  return best?.item;
}

/** The first item for each key. */
export function uniqueBy<T>(items: Iterable<T>, keyOf: (item: T) => unknown): T[] {
  return [...groupBy(items, keyOf).values()].flatMap((group) => group.slice(0, 1));
}

export function largest(values: (number | null | undefined)[]): number | null {
  return values.reduce<number | null>((most, value) => (value == null ? most : Math.max(most ?? value, value)), null);
}

/** Whole numbers from `first` to `last`, each about `ratio` times the one before. */
export function geometricSteps(first: number, last: number, ratio: number): number[] {
  const steps = Math.ceil(Math.log(Math.max(1, last / first)) / Math.log(ratio));
  const rungs = Array.from({ length: steps }, (_, step) => Math.round(first * ratio ** step));
  return [...new Set([...rungs, last])];
}

export function omit<T extends object, Key extends keyof T>(object: T, ...keys: Key[]): Omit<T, Key> {
  return Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key as Key))) as Omit<T, Key>;
}
