import type { TaskParams, TuningValues } from "../../src/kernel/job.ts";
import type { Jvm } from "./jvm.ts";

/** After this many collections in one stretch of allocation the sizes have settled, and the rest is taken at once. */
export const STEPS = 10;

export const wholeTimes = (room: number, piece: number): number => Math.floor(room / piece + 0.001);

/** What the collectors' models share: the spaces in use, and their peaks. */
export abstract class Heap {
  edenUsedMB = 0;
  survivorUsedMB = 0;
  oldUsedMB = 0;
  liveMB = 0;
  oldPeakMB = 0;
  youngPeakMB = 0;
  heapPeakMB = 0;

  /** `timing` is -1, 0 or 1: a run whose collector grows the heap late, as usual, or early. */
  constructor(
    readonly jvm: Jvm,
    readonly task: TaskParams,
    readonly tuning: TuningValues,
    readonly timing: number,
  ) {}

  protected notePeaks(): void {
    const oldMB = Math.min(this.oldUsedMB, this.jvm.oldMaxMB);
    const youngMB = Math.min(this.edenUsedMB + this.survivorUsedMB, this.jvm.youngMaxMB);
    this.oldPeakMB = Math.max(this.oldPeakMB, oldMB);
    this.youngPeakMB = Math.max(this.youngPeakMB, youngMB);
    this.heapPeakMB = Math.max(this.heapPeakMB, Math.min(oldMB + youngMB, this.jvm.heapMB));
  }

  /** Small objects, of which `keptMB` stay live. */
  abstract allocate(amountMB: number, keptMB: number): void;
  /** Arrays of one size, of which at most `peakMB` are live at a time. */
  abstract allocateArrays(amountMB: number, arrayMB: number, peakMB: number, sortBuffer: boolean): void;
  abstract endStartup(): void;
  abstract exit(): void;
  /** All but `liveMB` becomes garbage. */
  abstract release(liveMB: number): void;
  abstract residentMB(): number;
}
