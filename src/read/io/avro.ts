// Avro's binary encoding, decoded by the writer's schema. A union yields its branch's value, with no wrapper.

import { joined } from "./stream.ts";

type Decode = (input: AvroInput) => unknown;

interface ComplexSchema {
  type: Schema;
  name?: string;
  fields?: { name: string; type: Schema }[];
  symbols?: string[];
  items?: Schema;
  values?: Schema;
  size?: number;
}
type Schema = string | Schema[] | ComplexSchema;

const utf8 = new TextDecoder();
/** No event is near this size, so one that does not end within it is damaged. */
const LARGEST_VALUE_BYTES = 32 * 2 ** 20;

/** Throws RangeError where the data ends early or cannot be what the schema says. */
class AvroInput {
  private position = 0;
  private readonly data: Uint8Array;

  constructor(data: Uint8Array) {
    this.data = data;
  }

  get remaining(): number {
    return this.data.length - this.position;
  }

  /** A zigzag varint. Arithmetic, since bit operators would cut it to 32 bits. */
  long(): number {
    let value = 0;
    for (let scale = 1; scale < 2 ** 70; scale *= 128) {
      const byte = this.data[this.position++];
      if (byte === undefined) break;
      value += (byte & 0x7f) * scale;
      if (byte < 0x80) return value % 2 === 0 ? value / 2 : -(value + 1) / 2;
    }
    throw new RangeError("unfinished number");
  }

  bytes(length = this.long()): Uint8Array {
    if (!(length >= 0 && length <= this.remaining)) throw new RangeError("length beyond the data");
    this.position += length;
    return this.data.subarray(this.position - length, this.position);
  }

  view(length: number): DataView {
    const bytes = this.bytes(length);
    return new DataView(bytes.buffer, bytes.byteOffset, length);
  }

  string(): string {
    return utf8.decode(this.bytes());
  }

  pick<T>(choices: readonly T[]): T {
    const choice = choices[this.long()];
    if (choice === undefined) throw new RangeError("no such branch or symbol");
    return choice;
  }

  /** Arrays and maps come in counted blocks; a negative count is followed by the block's size. */
  blocks<T>(item: () => T): T[] {
    const items: T[] = [];
    for (let count = this.long(); count !== 0; count = this.long()) {
      if (count < 0) this.long();
      if (Math.abs(count) > this.remaining) throw new RangeError("count beyond the data");
      for (let left = Math.abs(count); left > 0; left--) items.push(item());
    }
    return items;
  }
}

const PRIMITIVES: [string, Decode][] = [
  ["null", () => null],
  ["boolean", (input) => input.bytes(1)[0] !== 0],
  ["int", (input) => input.long()],
  ["long", (input) => input.long()],
  ["float", (input) => input.view(4).getFloat32(0, true)],
  ["double", (input) => input.view(8).getFloat64(0, true)],
  ["bytes", (input) => input.bytes()],
  ["string", (input) => input.string()],
];

const shortName = (name: string): string => name.slice(name.lastIndexOf(".") + 1);

function compile(schema: Schema | undefined, named: Map<string, Decode>): Decode {
  if (schema === undefined) throw new RangeError("incomplete schema");
  if (typeof schema === "string") {
    const decode = named.get(shortName(schema));
    if (!decode) throw new RangeError("unknown type");
    return decode;
  }
  if (Array.isArray(schema)) {
    const branches = schema.map((branch) => compile(branch, named));
    return (input) => input.pick(branches)(input);
  }
  const decode = compileComplex(schema, named);
  if (schema.name) named.set(shortName(schema.name), decode);
  return decode;
}

function compileComplex(schema: ComplexSchema, named: Map<string, Decode>): Decode {
  switch (schema.type) {
    case "record": {
      const fields = (schema.fields ?? []).map(({ name, type }) => ({
        name,
        // Half of a history is its counters' labels, which nothing reads.
        decode:
          name === "displayName" && type === "string" ? (input: AvroInput) => void input.bytes() : compile(type, named),
      }));
      return (input) => {
        const record: Record<string, unknown> = {};
        for (const { name, decode } of fields) record[name] = decode(input);
        return record;
      };
    }
    case "enum":
      return (input) => input.pick(schema.symbols ?? []);
    case "fixed":
      return (input) => input.bytes(schema.size ?? 0);
    case "array": {
      const item = compile(schema.items, named);
      return (input) => input.blocks(() => item(input));
    }
    case "map": {
      const value = compile(schema.values, named);
      return (input) => Object.fromEntries(input.blocks(() => [input.string(), value(input)] as const));
    }
    default:
      return compile(schema.type, named);
  }
}

/** The values that follow one another in `first` and the chunks after it. Throws at one that is damaged, or if the schema is. */
export function* decodeAvro(schemaJson: string, first: Uint8Array, rest: Iterator<Uint8Array>): Generator<unknown> {
  const decode = compile(JSON.parse(schemaJson) as Schema, new Map(PRIMITIVES));
  for (let data = first; ;) {
    const input = new AvroInput(data);
    let left = data.length;
    try {
      while (left > 0) {
        const value = decode(input);
        if (input.remaining === left) break;
        left = input.remaining;
        yield value;
      }
    } catch {
      // The value may go on in the next chunk.
    }
    const chunks = [data.subarray(data.length - left)];
    for (let added = 0, next; added <= left && !(next = rest.next()).done; added += next.value.length)
      chunks.push(next.value);
    if (left === 0 && chunks.length === 1) return;
    if (chunks.length === 1 || left > LARGEST_VALUE_BYTES) throw new RangeError("unfinished value");
    data = joined(chunks);
  }
}
