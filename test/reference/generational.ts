import { Collector } from "../../assembly/layout.ts";
import { Heap, STEPS, wholeTimes } from "./heap.ts";

const TENURING_AGE = 7;

/** Serial, Parallel and CMS. */
export class Generational extends Heap {
  private readonly parallel = this.task.collector === Collector.parallel;
  private edenMB = this.jvm.edenMB;
  private survivorMB = this.jvm.survivorMB;
  private oldMB = this.jvm.oldMB;
  private freshMB = 0;
  private survivorLiveMB = 0;
  /** The live arrays in the young generation, and the size of one. */
  private arraysMB = 0;
  private arrayMB = 0;
  private copies = 0;
  private untouchedMB = (this.edenUsedMB = this.task.startWaste * this.edenMB);
  private collections = 0;
  private survivedMB = 0;
  private promotedMB = 0;
  private edenPeakMB = 0;
  private survivorPeakMB = 0;

  protected override notePeaks(): void {
    super.notePeaks();
    this.edenPeakMB = Math.max(this.edenPeakMB, this.edenUsedMB - this.untouchedMB);
  }

  private chance(usual: number): number {
    return this.timing === 0 ? usual : +(this.timing > 0);
  }

  private promotionRoomMB(): number {
    return this.promotedMB * this.tuning.parallelPromotionPadding;
  }

  private collectFully(): void {
    const { jvm } = this;
    this.oldUsedMB = Math.min(this.liveMB, jvm.oldMaxMB);
    this.edenUsedMB = this.survivorUsedMB = this.freshMB = this.survivorLiveMB = this.arraysMB = this.untouchedMB = 0;
    const wantedMB = this.parallel
      ? this.liveMB * (1 + this.tuning.parallelOldSlack) + this.promotionRoomMB()
      : this.liveMB / 0.6;
    this.oldMB = Math.min(jvm.oldMaxMB, Math.max(this.oldMB, wantedMB));
    if (this.parallel) return;
    const youngMB = this.edenMB + 2 * this.survivorMB;
    const growth = Math.max(1, Math.min(jvm.youngMaxMB, this.oldMB / (this.task.newRatio || 2)) / youngMB);
    this.edenMB *= growth;
    this.survivorMB *= growth;
  }

  private resizeYoung(survivingMB: number, promotedMB: number): void {
    const { jvm, tuning, collections } = this;
    this.survivedMB += (survivingMB - this.survivedMB) * Math.max(0.25, 1 / collections);
    this.promotedMB += (promotedMB - this.promotedMB) * Math.max(0.25, 1 / collections);
    if (collections % 2 === 1) return;
    if (collections > 4) {
      const paddedMB = this.survivedMB * tuning.parallelSurvivorPadding;
      this.survivorMB = Math.min(jvm.youngMaxMB / 3, Math.max(0.5, paddedMB));
    }
    const first = Math.min(2, Math.max(1, tuning.parallelFirstGrowth + this.timing));
    const growth = collections === 2 ? first : collections <= 8 ? 2 : 1.6;
    const settledMB = (this.task.pressureMB + 0.1 * this.survivedMB) * tuning.parallelEquilibrium * 2 ** this.timing;
    const grownMB = Math.min(this.edenMB * growth, Math.max(this.edenMB, settledMB));
    this.edenMB = Math.min(grownMB, jvm.youngMaxMB - 2 * this.survivorMB);
  }

  private collect(): void {
    const { jvm } = this;
    this.collections++;
    const survivingMB = this.freshMB + this.survivorLiveMB;
    const aged = this.parallel ? this.collections >= TENURING_AGE : this.survivorUsedMB > this.survivorMB / 2;
    const tooLargeMB = this.arrayMB > this.survivorMB ? this.arraysMB : 0;
    const stayingMB = Math.min(this.survivorMB, Math.max(0, (aged ? this.freshMB : survivingMB) - tooLargeMB));
    const beforeMB = this.oldUsedMB;
    this.oldUsedMB += survivingMB - stayingMB;
    if (2 * this.arraysMB > this.survivorMB && jvm.oldMaxMB - this.oldUsedMB >= this.arrayMB) {
      this.oldUsedMB += Math.min(this.arrayMB, this.arraysMB) * this.copies;
    }
    this.survivorUsedMB = this.survivorLiveMB = stayingMB;
    this.survivorPeakMB = Math.max(this.survivorPeakMB, stayingMB);
    this.edenUsedMB = this.freshMB = this.arraysMB = this.untouchedMB = 0;
    this.notePeaks();
    if (this.parallel) this.resizeYoung(survivingMB, this.oldUsedMB - beforeMB);
    if (this.oldUsedMB + this.promotionRoomMB() > this.oldMB) this.collectFully();
  }

  private fill(amountMB: number, keptMB: number, arrayMB: number, liveLimitMB: number): void {
    if (amountMB <= 0) return;
    const rate = Math.min(1, keptMB / amountMB);
    const whole = (roomMB: number): number => Math.max(0, arrayMB > 0 ? wholeTimes(roomMB, arrayMB) * arrayMB : roomMB);
    for (let step = 0; step < STEPS; step++) {
      const takenMB = Math.min(amountMB, whole(this.edenMB - this.edenUsedMB));
      this.edenUsedMB += takenMB;
      this.freshMB += takenMB * rate;
      if (arrayMB > 0) this.arraysMB += takenMB;
      const skipsEden = this.parallel ? arrayMB >= this.edenMB / 2 : arrayMB > this.edenMB;
      const directMB = skipsEden ? Math.min(amountMB - takenMB, whole(this.jvm.oldMaxMB - this.oldUsedMB)) : 0;
      this.oldUsedMB += directMB;
      amountMB -= takenMB + directMB;
      this.liveMB = Math.min(liveLimitMB, this.liveMB + (takenMB + directMB) * rate);
      this.notePeaks();
      if (!this.parallel && this.oldUsedMB > this.oldMB) this.collectFully();
      if (amountMB < 0.01) return;
      this.collect();
    }
    this.liveMB = Math.min(liveLimitMB, this.liveMB + amountMB * rate);
    this.oldUsedMB = Math.min(this.oldUsedMB + amountMB * rate, Math.max(this.oldMB, this.liveMB / 0.6));
    this.edenUsedMB = Math.min(amountMB, this.edenMB);
    this.notePeaks();
  }

  allocate(amountMB: number, keptMB: number): void {
    this.fill(amountMB, keptMB, 0, Infinity);
  }

  allocateArrays(amountMB: number, arrayMB: number, peakMB: number, sortBuffer: boolean): void {
    this.arrayMB = arrayMB;
    const usual = sortBuffer ? this.tuning.parallelBufferCopies : this.tuning.parallelSegmentCopies;
    this.copies = this.parallel && this.task.gcThreads > 1 ? this.chance(usual) : 0;
    this.fill(amountMB, amountMB, arrayMB, this.liveMB + peakMB);
  }

  endStartup(): void {
    if (!this.task.startupCollects) return;
    this.collect();
    this.collectFully();
  }

  exit(): void {
    const wasteMB = Math.min(this.task.exitWaste * this.edenMB, Math.max(0, this.edenMB - this.edenUsedMB));
    this.edenUsedMB += wasteMB;
    this.untouchedMB += wasteMB;
    this.notePeaks();
  }

  release(liveMB: number): void {
    const kept = this.oldUsedMB > liveMB + 1 ? this.chance(this.tuning.keptByOldGarbage) : 0;
    this.liveMB = liveMB;
    this.freshMB *= kept;
    this.arraysMB *= kept;
    this.survivorLiveMB = Math.max(Math.min(this.survivorLiveMB, liveMB), this.survivorLiveMB * kept);
  }

  residentMB(): number {
    const youngMB = Math.min(this.jvm.youngMaxMB, this.edenPeakMB + 2 * this.survivorPeakMB);
    return (this.oldPeakMB + youngMB) * this.tuning.generationalTouched;
  }
}
