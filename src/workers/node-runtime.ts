import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import nodeEndpoint from "comlink/dist/esm/node-adapter.mjs";
import source from "./node-worker.ts?worker-source";
import type { WorkerRuntime } from "./worker-pool.ts";

export const nodeRuntime: WorkerRuntime = {
  cores: availableParallelism,
  spawn(onDeath) {
    // The parent's flags are not passed on: --input-type=module would make the script an ES module.
    const worker = new Worker(source, { eval: true, execArgv: [] });
    worker.on("error", (error) => onDeath(error.message));
    worker.on("exit", (code) => onDeath(`it exited with code ${code}`));
    return {
      endpoint: nodeEndpoint(worker),
      setBusy: (busy) => (busy ? worker.ref() : worker.unref()),
      terminate: () => worker.terminate(),
    };
  },
};
