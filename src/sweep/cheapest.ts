import { pickResults, placedColumn } from "../kernel/results.ts";
import { FITS } from "../model/causes.ts";
import { sweepIndex, type SweepPart } from "./part.ts";

interface Candidate {
  cost: number;
  index: number;
  part: SweepPart;
  row: number;
}

/** Ties are in the sweep's own order, so that the result does not depend on how it was divided. */
function chooseCheapest(
  candidates: Candidate[],
  top: number,
  vertices: number,
): { part: SweepPart; candidates: Candidate[] } {
  const chosen = candidates.sort((a, b) => a.cost - b.cost || a.index - b.index).slice(0, top);
  const part: SweepPart = {
    start: 0,
    length: chosen.length,
    indexes: Float64Array.from(chosen, ({ index }) => index),
    vertices: Array.from({ length: vertices }, (_, vertex) =>
      pickResults(chosen.map(({ part, row }) => [part.vertices[vertex]!, row])),
    ),
  };
  return { part, candidates: chosen.map(({ cost, index }, row) => ({ cost, index, part, row })) };
}

/** The first row from `row` on whose result fits, or the number of rows. Most rows are ruled out in this loop. */
function nextFitting(places: Int32Array, verdicts: Uint32Array, row: number): number {
  while (row < places.length && verdicts[places[row]!] !== FITS) row++;
  return row;
}

/** Keeps the `top` cheapest rows that fit, among parts that come in the sweep's order. */
export class Cheapest {
  readonly #top: number;
  readonly #vertices: number;
  #candidates: Candidate[] = [];
  #costBound: number;

  /** `costBound` is what earlier rows, which it is not given, have brought that cost down to. */
  constructor(top: number, vertices: number, costBound = Infinity) {
    this.#top = top;
    this.#vertices = vertices;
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
    for (const candidate of chooseCheapest(found, this.#top, this.#vertices).candidates)
      this.#candidates.push(candidate);
    if (this.#candidates.length >= 1.25 * this.#top) this.part();
  }

  part(): SweepPart {
    const { part, candidates } = chooseCheapest(this.#candidates, this.#top, this.#vertices);
    this.#candidates = candidates;
    this.#costBound = candidates[this.#top - 1]?.cost ?? this.#costBound;
    return part;
  }

  #under(part: SweepPart): Candidate[] {
    const costBound = this.#costBound;
    // The last vertex is the one that the kernel passes over, so it rules most rows out.
    const [last, ...earlier] = part.vertices.toReversed().map((results) => ({
      places: results.places,
      costs: placedColumn(results, "costGBHours"),
      verdicts: placedColumn(results, "verdict"),
    }));
    const { places, costs, verdicts } = last!;
    const found: Candidate[] = [];
    for (let row = 0; (row = nextFitting(places, verdicts, row)) < places.length; row++) {
      let cost = costs[places[row]!]!;
      for (const vertex of earlier) {
        const place = vertex.places[row]!;
        cost += vertex.verdicts[place] === FITS ? vertex.costs[place]! : Infinity;
      }
      if (Math.fround(cost) < costBound)
        found.push({ cost: Math.fround(cost), index: sweepIndex(part, row), part, row });
    }
    return found;
  }
}
