import { Heap, STEPS } from "./heap.ts";

/** What an array takes in whole regions if it is humongous, or its own size if it is not. */
export function footprintMB(arrayMB: number, regionMB: number): number {
  return arrayMB >= regionMB / 2 ? (Math.floor(arrayMB / regionMB) + 1) * regionMB : arrayMB;
}

export class G1 extends Heap {
  private readonly fixedYoung = this.task.youngMB > 0 || this.task.newRatio > 0;
  private committedMB = this.jvm.initialMB;
  private edenMB = this.fixedYoung ? this.jvm.youngMaxMB : Math.max(this.jvm.regionMB, 0.05 * this.committedMB);
  private freshMB = 0;
  /** Humongous arrays that are garbage, which the next young collection frees. */
  private deadArraysMB = 0;
  private arraysMB = 0;
  private costlyPauses = 0;
  private wasCostly = true;
  private touchedMB = 0;

  protected override notePeaks(): void {
    super.notePeaks();
    const usedMB = this.oldUsedMB + this.edenUsedMB + this.survivorUsedMB;
    this.committedMB = Math.min(this.jvm.heapMB, Math.max(this.committedMB, usedMB));
    this.touchedMB = Math.max(this.touchedMB, Math.min(this.committedMB, this.oldPeakMB + this.youngPeakMB));
  }

  private collect(): void {
    const { jvm, tuning } = this;
    const survival = this.freshMB / Math.max(1, this.edenUsedMB);
    const costly = survival > 0.03;
    const stayingMB = Math.min(this.freshMB, Math.max(jvm.regionMB, this.edenMB / 8));
    this.oldUsedMB += this.freshMB + this.survivorUsedMB - stayingMB - this.deadArraysMB;
    this.survivorUsedMB = stayingMB;
    this.edenUsedMB = this.freshMB = this.deadArraysMB = 0;
    this.notePeaks();

    if (costly) this.costlyPauses++;
    if (this.costlyPauses >= 5 - this.timing) {
      const stepMB = Math.min(this.committedMB, tuning.g1Expansion * (jvm.heapMB - this.committedMB));
      this.committedMB += stepMB;
      this.costlyPauses = 1;
    }
    if (this.oldUsedMB > 0.45 * this.committedMB) {
      this.oldUsedMB = Math.min(this.oldUsedMB, this.liveMB * (1 + tuning.g1DeadSegments));
      this.committedMB = Math.min(jvm.heapMB, Math.max(this.committedMB, this.oldUsedMB / 0.6));
    }
    const freeMB = this.committedMB * (1 - tuning.g1Reserve) - this.oldUsedMB;
    const largestMB = Math.min(freeMB, this.fixedYoung ? jvm.youngMaxMB : 0.6 * this.committedMB);
    const jump = this.wasCostly ? Math.min(1, tuning.g1FirstJump * 2 ** this.timing) : 1;
    const wantedMB = costly ? (tuning.g1CopyBudgetMB * 2 ** this.timing) / survival : largestMB * jump;
    const youngMB = Math.max(0.05 * this.committedMB, this.fixedYoung ? largestMB : Math.min(largestMB, wantedMB));
    this.edenMB = Math.max(jvm.regionMB, youngMB - stayingMB);
    this.wasCostly = costly;
  }

  private fill(amountMB: number, keptMB: number, liveLimitMB: number): void {
    if (amountMB <= 0) return;
    const rate = Math.min(1, keptMB / amountMB);
    for (let step = 0; step < STEPS; step++) {
      // What stays live is spread over the steps that are left, so that the heap grows with it.
      const takenMB = Math.min(amountMB, Math.max(0, this.edenMB - this.edenUsedMB));
      const skippedMB = step < STEPS / 2 ? 0 : Math.max(0, amountMB / (STEPS - step) - takenMB);
      this.edenUsedMB += takenMB;
      this.freshMB += takenMB * rate;
      this.oldUsedMB += skippedMB * rate;
      this.liveMB = Math.min(liveLimitMB, this.liveMB + (takenMB + skippedMB) * rate);
      this.oldUsedMB = Math.min(
        this.oldUsedMB,
        Math.max(0.45 * this.committedMB, liveLimitMB * (1 + this.tuning.g1DeadSegments)),
      );
      amountMB -= takenMB + skippedMB;
      this.notePeaks();
      if (amountMB < 0.01) return;
      this.collect();
    }
  }

  allocate(amountMB: number, keptMB: number): void {
    this.fill(amountMB, keptMB, Infinity);
  }

  allocateArrays(amountMB: number, arrayMB: number, peakMB: number): void {
    if (amountMB <= 0) return;
    if (arrayMB < this.jvm.regionMB / 2) return this.fill(amountMB, amountMB, this.liveMB + peakMB);
    const waste = footprintMB(arrayMB, this.jvm.regionMB) / arrayMB;
    this.arraysMB = peakMB * waste;
    this.deadArraysMB = Math.min(amountMB - peakMB, peakMB * this.tuning.g1DeadSegments) * waste;
    this.liveMB += this.arraysMB;
    this.oldUsedMB += this.arraysMB + this.deadArraysMB;
    const marks = this.oldUsedMB > 0.45 * this.committedMB;
    this.notePeaks();
    if (marks) this.collect();
  }

  collectForMetaspace(): void {
    this.committedMB = Math.min(this.committedMB, Math.max(this.jvm.floorMB, (this.liveMB + this.edenUsedMB) / 0.3));
    this.collect();
  }

  release(liveMB: number): void {
    const freedMB = Math.min(this.arraysMB, this.liveMB - liveMB);
    this.deadArraysMB += freedMB;
    this.arraysMB -= freedMB;
    this.liveMB = liveMB;
    this.freshMB = 0;
  }

  residentMB(): number {
    return this.touchedMB + this.committedMB * this.tuning.g1Touched;
  }
}
