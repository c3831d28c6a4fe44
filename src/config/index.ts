export { readJvmOptions } from "./jvm-options.ts";
export { keepModelProperties } from "./keep.ts";
export { isModelProperty } from "./properties.ts";
export { resolveConfig } from "./resolve.ts";
export { isSecret } from "./secrets.ts";
export type * from "./types.ts";
export { parseInputSize, parseSizeMB, type InputSize } from "./units.ts";
export { guessHadoopVersion } from "./version.ts";
