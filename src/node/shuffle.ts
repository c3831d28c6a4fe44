import { uniformInt } from "pure-rand/distribution/uniformInt";
import { mersenne } from "pure-rand/generator/mersenne";

/** The numbers below `count` in a seeded random order. It is a Fisher-Yates shuffle that stores only what it moved. */
export function* shuffled(count: number, seed: number): Generator<number> {
  const random = mersenne(seed);
  const moved = new Map<number, number>();
  for (let next = 0; next < count; next++) {
    const pick = uniformInt(random, next, count - 1);
    yield moved.get(pick) ?? pick;
    moved.set(pick, moved.get(next) ?? next);
    moved.delete(next);
  }
}
