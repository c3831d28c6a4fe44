import { unitBytes } from "../../util/units.ts";

/** A number with a decimal point or, as the JVM prints it in many locales, a decimal comma. */
export const decimal = (text: string): number => Number(text.replace(",", "."));

/** Bytes in a size such as `512K`, `17,2M` or `1.5 G`. Units are powers of 1024. */
export function sizeBytes(text: string): number {
  const unit = unitBytes(text.slice(-1));
  return Math.round(Number.isNaN(unit) ? decimal(text) : decimal(text.slice(0, -1)) * unit);
}
