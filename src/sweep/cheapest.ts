import { Column, Verdict } from "../../assembly/layout.ts";
import { pickResults, placedColumn } from "../kernel/results.ts";
import { indexOf, type SweepPart } from "./part.ts";

interface Candidate {
  cost: number;
  index: number;
  part: SweepPart;
  row: number;
}

/** Ties are in the sweep's own order, so that the result does not depend on how it was divided. */
function cheapestOf(candidates: Candidate[], top: number): { part: SweepPart; candidates: Candidate[] } {
  const chosen = candidates.sort((a, b) => a.cost - b.cost || a.index - b.index).slice(0, top);
  const part: SweepPart = {
    start: 0,
    length: chosen.length,
    indexes: Float64Array.from(chosen, ({ index }) => index),
    map: pickResults(chosen.map(({ part, row }) => [part.map, row])),
    reduce: pickResults(chosen.map(({ part, row }) => [part.reduce, row])),
  };
  return { part, candidates: chosen.map(({ cost, index }, row) => ({ cost, index, part, row })) };
}

/** Keeps the `top` cheapest rows that fit, among parts that come in the sweep's order. */
export class Cheapest {
  readonly #top: number;
  #candidates: Candidate[] = [];
  #costBound: number;

  /** `costBound` is what earlier rows, which it is not given, have brought that cost down to. */
  constructor(top: number, costBound = Infinity) {
    this.#top = top;
    this.#costBound = costBound;
  }

  /** A row that costs this much can no longer be among them. */
  get costBound(): number {
    return this.#costBound;
  }

  /** Copies what it keeps, so the part may be a batch in the kernel's memory. */
  add(part: SweepPart): void {
    const found = this.#under(part);
    if (found.length === 0) return;
    for (const candidate of cheapestOf(found, this.#top).candidates) this.#candidates.push(candidate);
    if (this.#candidates.length >= 1.25 * this.#top) this.part();
  }

  part(): SweepPart {
    const { part, candidates } = cheapestOf(this.#candidates, this.#top);
    this.#candidates = candidates;
    this.#costBound = candidates[this.#top - 1]?.cost ?? this.#costBound;
    return part;
  }

  #under(part: SweepPart): Candidate[] {
    const [{ map, reduce, length }, costBound] = [part, this.#costBound];
    const [mapCost, reduceCost] = [placedColumn(map, Column.costGBHours), placedColumn(reduce, Column.costGBHours)];
    const [mapVerdict, reduceVerdict] = [placedColumn(map, Column.verdict), placedColumn(reduce, Column.verdict)];
    const found: Candidate[] = [];
    for (let row = 0; row < length; row++) {
      const ofReduce = reduce.places[row]!;
      if (reduceVerdict[ofReduce] !== Verdict.fits) continue;
      const ofMap = map.places[row]!;
      const cost = Math.fround(mapCost[ofMap]! + reduceCost[ofReduce]!);
      if (cost >= costBound || mapVerdict[ofMap] !== Verdict.fits) continue;
      found.push({ cost, index: indexOf(part, row), part, row });
    }
    return found;
  }
}
