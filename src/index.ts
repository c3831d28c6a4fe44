export { HeapcastError, type ErrorCode } from "./errors.ts";
export { estimate } from "./estimate/estimate.ts";
export { CAUSES, SYMPTOMS, VERDICTS } from "./estimate/summary.ts";
export { sweep } from "./estimate/sweep.ts";
export type * from "./estimate/types.ts";
export { readProfile, type ReadOptions } from "./profile/index.ts";
export type * from "./profile/types.ts";
export { readListing } from "./read/index.ts";
export type { InputFile, ListedFile } from "./read/types.ts";
