// Decodes messages by the schema's table. The schema has no cycle, so nesting is bounded.
import { PbfReader } from "pbf";
import type { Task } from "#ir/task.ts";
import { FormatError } from "../format-error.ts";
import { type Field, type MessageName, SCHEMA, type Scalar } from "./schema.ts";

/** A field that the file leaves out is inherited, with protobuf's default. */
export type Message = Record<string, unknown>;

const [VARINT, FIXED64, DELIMITED, FIXED32] = [0, 1, 2, 5];

const SCALARS: Record<Scalar, { wire: number; absent: unknown; read: (reader: PbfReader) => unknown }> = {
  int: { wire: VARINT, absent: 0, read: (reader) => reader.readVarint(true) },
  float: { wire: FIXED32, absent: 0, read: (reader) => reader.readFloat() },
  double: { wire: FIXED64, absent: 0, read: (reader) => reader.readDouble() },
  string: { wire: DELIMITED, absent: "", read: (reader) => reader.readString() },
  bytes: { wire: DELIMITED, absent: new Uint8Array(), read: (reader) => reader.readBytes() },
};

/** Bounds memory, since two bytes of a file can make an object. An object counts as ten numbers. */
const MAX_VALUES = 50_000_000;
const OBJECT_WEIGHT = 10;
const VALUES_PER_PAUSE = 20_000;

export function isScalar(type: Field[1]): type is Scalar {
  return type in SCALARS;
}

function emptyMessage(name: MessageName): Message {
  const absent = ([, type, repeats]: Field): unknown =>
    repeats ? [] : isScalar(type) ? SCALARS[type].absent : emptyMessage(type);
  return Object.fromEntries(Object.entries(SCHEMA[name]).map(([key, field]) => [key, absent(field)]));
}

const LAYOUTS = Object.fromEntries(
  Object.entries(SCHEMA).map(([name, fields]) => [
    name,
    {
      empty: emptyMessage(name as MessageName),
      keys: new Map(Object.entries(fields).map(([key, [number]]) => [number, key])),
    },
  ]),
);

export function newMessage(name: MessageName, fields: Message = {}): Message {
  return Object.assign(Object.create(LAYOUTS[name].empty), fields);
}

class Decoder {
  private values = 0;
  private nextPause = VALUES_PER_PAUSE;

  constructor(private readonly reader: PbfReader) {}

  *message(name: MessageName, end: number): Task<Message> {
    const { reader } = this;
    const message = newMessage(name);
    while (reader.pos < end) {
      const start = reader.pos;
      const tag = this.guarded(() => reader.readVarint());
      const wire = tag % 8;
      const key = LAYOUTS[name].keys.get((tag - wire) / 8);
      const stop = this.endOfValue(tag);
      if (stop > end)
        throw new FormatError(`it is cut short or damaged: the field at byte ${start} runs past its end`);
      if (key !== undefined) {
        const [, type, repeats] = SCHEMA[name][key];
        const expected = isScalar(type) ? SCALARS[type].wire : DELIMITED;
        const isPacked = repeats && wire === DELIMITED && expected !== DELIMITED;
        if (wire !== expected && !isPacked)
          throw new FormatError(`it is damaged: ${name}.${key} at byte ${start} has the wrong encoding`);
        if (isPacked || !isScalar(type)) reader.readVarint();
        if (repeats && !Object.hasOwn(message, key)) message[key] = [];
        while (!isPacked || reader.pos < stop) {
          const value = isScalar(type)
            ? this.guarded(() => SCALARS[type].read(reader))
            : yield* this.message(type, stop);
          if (repeats) (message[key] as unknown[]).push(value);
          else message[key] = value;
          if (this.count(expected === DELIMITED ? OBJECT_WEIGHT : 1)) yield;
          if (!isPacked) break;
        }
        if (reader.pos !== stop) throw this.damaged();
      } else if (this.count(1)) {
        yield;
      }
      reader.pos = stop;
    }
    return message;
  }

  /** Looks ahead, so that no length in the file is trusted before it is checked. */
  private endOfValue(tag: number): number {
    const { reader } = this;
    const from = reader.pos;
    if (!(tag >= 8 && tag < 2 ** 32)) throw this.damaged();
    this.guarded(() => reader.skip(tag));
    const stop = reader.pos;
    reader.pos = from;
    return stop;
  }

  /** Says whether it is time to pause. */
  private count(weight: number): boolean {
    this.values += weight;
    if (this.values < this.nextPause) return false;
    if (this.values > MAX_VALUES)
      throw new FormatError(`it lists more than the limit of ${MAX_VALUES.toLocaleString("en")} values`);
    this.nextPause += VALUES_PER_PAUSE;
    return true;
  }

  private guarded<Result>(read: () => Result): Result {
    try {
      return read();
    } catch {
      throw this.damaged();
    }
  }

  private damaged(): FormatError {
    const { pos, length } = this.reader;
    return new FormatError(
      `it is damaged, or is not an ONNX model: byte ${Math.min(pos, length)} makes no sense`,
    );
  }
}

export function decodeMessage(name: MessageName, bytes: Uint8Array): Task<Message> {
  return new Decoder(new PbfReader(bytes)).message(name, bytes.length);
}
