// Records whose fields are named by one of the enums in assembly/abi.

type Layout = { COUNT: number } & Record<number, string>;

/** The names of an enum's members. */
export type Names<L> = Exclude<Extract<keyof L, string>, "COUNT">;
export type Fields<L> = Record<Names<L>, number>;

export function fieldNames<L extends Layout>(layout: L): Names<L>[] {
  return Array.from({ length: layout.COUNT }, (_, index) => layout[index] as Names<L>);
}

export function readFields<L extends Layout>(layout: L, from: ArrayLike<number>, at = 0): Fields<L> {
  return Object.fromEntries(fieldNames(layout).map((name, index) => [name, from[at + index]!])) as Fields<L>;
}
