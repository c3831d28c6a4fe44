import { tell } from "./output.ts";

/** The command has done its work, and the answer is no. */
export function failCheck(reason: string): void {
  tell("check failed", reason);
  process.exitCode = 1;
}
