import { KERNEL_BASE64 } from "../../build/kernel-bytes.ts";

/** The exports of assembly/index.ts. Pointers are byte offsets into `memory`. */
interface Kernel {
  memory: WebAssembly.Memory;
  reserve(bytes: number): number;
  sweep(
    jobs: number,
    axes: number,
    axisCount: number,
    paired: boolean,
    start: number,
    count: number,
    under: number,
  ): void;
  output(task: number): number;
  describe(): number;
  geometry(): number;
  recordsPerSpill(
    hadoop: number,
    sortMB: number,
    spillPercent: number,
    recordPercent: number,
    recordBytes: number,
  ): number;
}

let instance: Kernel | undefined;

/** The kernel, instantiated on first use. */
export function kernel(): Kernel {
  if (!instance) {
    const text = atob(KERNEL_BASE64);
    const bytes = new Uint8Array(text.length);
    for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
    instance = new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports as unknown as Kernel;
  }
  return instance;
}
