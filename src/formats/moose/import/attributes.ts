// Reads the attributes of one statement, and says which is wrong.
import { type DType, elementBytes, float32, float64, valueBits } from "#ir/dtype.ts";
import { elementCount } from "#ir/shape.ts";
import type { Tensor } from "#ir/tensor.ts";
import { excerpt, type Literal, refuse, type Statement } from "../statement.ts";
import { mooseType } from "./types.ts";

/** The value of a Constant or a Fill. A fixed-point one holds floats. */
export type Written =
  | { readonly tensor: Tensor }
  | { readonly shape: readonly number[] }
  | { readonly text: string }
  | { readonly key: string };

const KEY_DIGITS = 32;
const FLOAT = /^[+-]?(?:(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?|inf(?:inity)?|nan)$/i;

function listOf(literal: Literal | undefined): readonly Literal[] | undefined {
  return typeof literal === "object" && "list" in literal ? literal.list : undefined;
}

export class Attributes {
  private readonly read = new Set<string>();

  constructor(
    private readonly statement: Statement,
    private readonly fields = statement.attributes,
  ) {}

  has(name: string): boolean {
    return this.fields.has(name);
  }

  /** A whole number, not negative unless `least` allows it. */
  whole(name: string, least = 0, most = 2 ** 32): number {
    return this.wholeOf(name, this.get(name), least, most);
  }

  optional(name: string, least?: number): number | undefined {
    return this.has(name) ? this.whole(name, least) : undefined;
  }

  wholes(name: string, literal = this.get(name)): number[] {
    const list = listOf(literal) ?? this.reject(name, "a list of whole numbers");
    return list.map((item) => this.wholeOf(name, item, 0, 2 ** 32));
  }

  scale(): number {
    const scale = this.whole("scaling_base", 1) ** this.whole("scaling_exp");
    return scale < 2 ** 128
      ? scale
      : this.reject("scaling_exp", "small enough for the scale to fit the ring");
  }

  flag(name: string): boolean {
    const literal = this.get(name);
    return literal === "true" || (literal !== "false" && this.reject(name, "true or false"));
  }

  text(name: string, literal = this.get(name)): string {
    return typeof literal === "object" && "quoted" in literal
      ? literal.quoted
      : this.reject(name, "a string");
  }

  /** 32 hex digits. Older files list the bytes in decimal. */
  key(name: string, literal = this.get(name)): string {
    const hex = listOf(literal)
      ?.map((byte) => this.wholeOf(name, byte, 0, 255).toString(16).padStart(2, "0"))
      .join("");
    const digits = hex ?? literal;
    if (typeof digits !== "string" || !/^(?:[\da-f]{2}){0,16}$/i.test(digits))
      this.reject(name, "at most 16 bytes in hex");
    return digits.toLowerCase().padEnd(KEY_DIGITS, "0");
  }

  /** Each of a record, or of a list of them. */
  records<Result>(name: string, read: (record: Attributes) => Result): Result[] {
    const literal = this.get(name);
    return (listOf(literal) ?? [literal]).map((item) => {
      if (typeof item !== "object" || !("fields" in item)) this.reject(name, "like {start = 0, end = 2}");
      const record = new Attributes(this.statement, item.fields);
      const result = read(record);
      record.checkAllRead();
      return result;
    });
  }

  value(): Written {
    const literal = this.get("value");
    if (typeof literal === "object" && "quoted" in literal) return { text: literal.quoted };
    if (typeof literal !== "object" || !("call" in literal) || literal.values.length === 0)
      this.reject("value", "like HostFloat64Tensor([1.0, 2.0])");
    const { kind, dtype } = mooseType(literal.call, this.statement.at);
    const [content] = literal.values;
    if (kind === "string") return { text: this.text("value", content) };
    if (kind === "shape") return { shape: this.wholes("value", content) };
    if (kind === "key") return { key: this.key("value", content) };
    if (!dtype) this.reject("value", "a tensor, a number, a shape, a string or a key");
    return { tensor: this.tensor(content, dtype.kind === "fixed" ? float64 : dtype) };
  }

  /** A misspelt optional attribute would otherwise change the result in silence. */
  checkAllRead(): void {
    for (const name of this.fields.keys()) {
      if (!this.read.has(name)) this.fail(`${this.statement.operator} has no attribute ${excerpt(name)}.`);
    }
  }

  private tensor(content: Literal, dtype: DType): Tensor {
    const shape: number[] = [];
    let items = [content];
    for (let first = listOf(content); first; first = listOf(items[0])) {
      const { length } = first;
      shape.push(length);
      items = items.flatMap((item) => {
        const row = listOf(item);
        return row?.length === length ? row : this.reject("value", "a tensor whose rows have one length");
      });
    }
    const size = elementBytes(dtype);
    const bytes = new Uint8Array(elementCount(shape) * size);
    const view = new DataView(bytes.buffer);
    for (const [index, item] of items.entries()) {
      if (dtype.kind === "float") {
        if (dtype === float32) view.setFloat32(index * size, this.float(item), true);
        else view.setFloat64(index * size, this.float(item), true);
      } else if (item !== "0") {
        let rest = BigInt.asUintN(8 * size, this.integer(item, dtype));
        for (let byte = index * size; rest > 0n; rest >>= 8n) bytes[byte++] = Number(rest & 255n);
      }
    }
    return { dtype, shape, bytes };
  }

  private float(item: Literal): number {
    if (typeof item !== "string" || !FLOAT.test(item)) this.reject("value", "made of numbers");
    return Number(item.replace(/inf.*/i, "Infinity"));
  }

  private integer(item: Literal, dtype: DType): bigint {
    const value = typeof item === "string" && /^[+-]?\d{1,40}$/.test(item) ? BigInt(item) : undefined;
    const wrap = dtype.kind === "int" && dtype.signed ? BigInt.asIntN : BigInt.asUintN;
    if (value === undefined || wrap(valueBits(dtype), value) !== value)
      this.reject("value", `made of whole numbers that fit ${dtype.name}`);
    return value;
  }

  private wholeOf(name: string, literal: Literal, least: number, most: number): number {
    const value = typeof literal === "string" && /^[+-]?\d+$/.test(literal) ? Number(literal) : Number.NaN;
    return value >= least && value <= most
      ? value
      : this.reject(name, `a whole number from ${least} to ${most}`);
  }

  private get(name: string): Literal {
    this.read.add(name);
    return this.fields.get(name) ?? this.fail(`${this.statement.operator} needs the attribute "${name}".`);
  }

  private reject(name: string, expected: string): never {
    return this.fail(`The ${name} of ${this.statement.operator} must be ${expected}.`);
  }

  private fail(message: string): never {
    return refuse(this.statement.at, "moose-attribute", message);
  }
}
