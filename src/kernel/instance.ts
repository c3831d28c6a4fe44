import { KERNEL_BASE64 } from "../../build/kernel-bytes.ts";
import { HeapcastError } from "../util/errors.ts";

type Formula = (...numbers: number[]) => number;

/** The exports of assembly/index.ts, which documents them. Pointers are byte offsets into `memory`. */
interface Kernel {
  memory: WebAssembly.Memory;
  reserve(vertices: number, bytes: number): number;
  sweep(
    graphs: number,
    axes: number,
    axisCount: number,
    paired: boolean,
    start: number,
    count: number,
    needs: number,
    under: number,
  ): void;
  output(vertex: number): number;
  jvmRecord(vertex: number): number;
  loadRecord(vertex: number): number;
  describe(vertex: number): number;
  sizeJvm(graph: number): number;
  geometry(): number;
  recordsPerSpill: Formula;
  defaultHeapMB: Formula;
  grantedMB: Formula;
  grantedWithinMB: Formula;
}

let instance: Kernel | undefined;

/** The kernel, instantiated on first use. */
export function kernel(): Kernel {
  if (!instance) {
    const text = atob(KERNEL_BASE64);
    const bytes = new Uint8Array(text.length);
    for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
    const math = { pow: Math.pow, exp: Math.exp, log: Math.log };
    instance = new WebAssembly.Instance(new WebAssembly.Module(bytes), { math }).exports as unknown as Kernel;
  }
  return instance;
}

/** Copies arrays into the kernel's memory, over what was there, for graphs of so many vertices. Returns their pointers. */
export function upload(
  vertices: number,
  arrays: readonly Float64Array[],
  spareBytes = 0,
): { pointers: number[]; spare: number } {
  const bytes = arrays.reduce((sum, values) => sum + values.byteLength, spareBytes);
  let next = kernel().reserve(vertices, bytes) >>> 0;
  if (next === 0)
    throw new HeapcastError("too-large", "The sweep's samples and lists do not fit in memory. Give fewer.");
  const { buffer } = kernel().memory;
  const pointers = arrays.map((values) => {
    new Float64Array(buffer, next, values.length).set(values);
    next += values.byteLength;
    return next - values.byteLength;
  });
  return { pointers, spare: next };
}
