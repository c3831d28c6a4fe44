import { nodeRuntime } from "./node-runtime.ts";
import { createPoolOn } from "./pool.ts";
import type { Pool, PoolOptions } from "./types.ts";

export type * from "./types.ts";

/** Makes a pool of workers. They start when first needed, and an idle pool does not keep Node running. */
export function createPool(options?: PoolOptions): Pool {
  return createPoolOn(nodeRuntime, options);
}
