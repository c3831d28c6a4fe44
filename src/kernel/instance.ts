import { KERNEL_HEX } from "../../build/kernel-bytes.ts";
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

/** The bytes of lower-case hexadecimal text. A digit's code ends in its value, and a letter's in 9 less. */
function decodeHex(text: string): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(text.length / 2);
  for (let at = 0; at < bytes.length; at++) {
    const codes = (text.charCodeAt(2 * at) << 8) | text.charCodeAt(2 * at + 1);
    const digits = (codes & 0x0f0f) + 9 * ((codes >> 6) & 0x0101);
    bytes[at] = (digits >> 4) | (digits & 0x0f);
  }
  return bytes;
}

let instance: Kernel | undefined;

/** The kernel, instantiated on first use. */
export function kernel(): Kernel {
  if (!instance) {
    const module = new WebAssembly.Module(decodeHex(KERNEL_HEX));
    instance = new WebAssembly.Instance(module, { math: { pow: Math.pow, exp: Math.exp, log: Math.log } })
      .exports as unknown as Kernel;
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
