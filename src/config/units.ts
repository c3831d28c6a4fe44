// Sizes as people type them on a command line. Every unit is a power of 1024.

import { invalid } from "../util/errors.ts";
import { MB, unitBytes } from "../util/units.ts";

export type InputSize = { bytes: number } | { factor: number };

const AMOUNT = /^(\d{1,20}(?:\.\d{0,20})?|\.\d{1,20}) ?([a-z×]{0,3})$/;

function split(text: string): { amount: number; unit: string } {
  const [, amount, unit = ""] = AMOUNT.exec(text.trim().toLowerCase()) ?? [];
  return { amount: Number(amount), unit };
}

/** Bytes in a unit as people spell it: `g`, `gb`, `gi` or `gib`. NaN for anything else. */
function parseUnit(unit: string): number {
  return /^(?:b|[kmgtp](?:i?b|i)?)$/.test(unit) ? unitBytes(unit.charAt(0)) : NaN;
}

/** The size of a job's input: `36GB`, `1.5t`, or `10x` for a multiple of the sample's. */
export function parseInputSize(text: string, flag: string): InputSize {
  const { amount, unit } = split(text);
  if (amount > 0 && (unit === "x" || unit === "×")) return { factor: amount };
  const bytes = Math.round(amount * parseUnit(unit));
  if (bytes > Number.MAX_SAFE_INTEGER) throw invalid(flag, `"${text}" is too large. Give less than 8PB.`);
  if (bytes > 0) return { bytes };
  if (amount > 0 && unit === "")
    throw invalid(flag, `"${text}" has no unit. Write ${amount}GB, ${amount}MB or ${amount}x.`);
  throw invalid(
    flag,
    `"${text}" is not a size above zero. Write one such as 36GB or 1.5TB, or 10x for ten times the sample.`,
  );
}

/** A heap, buffer, split or container size in MB, which is also the unit of a bare number. Can be a fraction. */
export function parseSizeMB(text: string, flag: string): number {
  const { amount, unit } = split(text);
  const sizeMB = unit === "" ? amount : (amount * parseUnit(unit)) / MB;
  if (sizeMB > 0) return sizeMB;
  throw invalid(flag, `"${text}" is not a size above zero. Write a number of MB, or a size such as 512m or 2g.`);
}
