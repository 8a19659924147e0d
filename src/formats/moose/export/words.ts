// Host arithmetic in Moose's kernels. All that is not a float is a 128-bit word: an integer extends its sign,
// a bool is 0 or 1, and a bit plane is right in its lowest bit only.
import { formatDim, type Symbolic } from "#ir/dim.ts";
import { type DType, float32, float64, valueBits, WORD_BITS } from "#ir/dtype.ts";
import { isConcrete, type Shape } from "#ir/shape.ts";
import type { Tensor } from "#ir/tensor.ts";
import { NEEDS_SHAPES } from "#lower/passes/for-export.ts";
import { Expander, joinedShape } from "./expander.ts";
import { elementsOf, floatLiteral, tensorLiteral } from "./ports.ts";
import { Inexpressible, type Ref } from "./script.ts";

export const WORD = "HostRing128Tensor";
export const BIT = "HostBitTensor";
const FLOAT = "HostFloat64Tensor";

export function hostType(dtype: DType): string {
  return dtype === float32 ? "HostFloat32Tensor" : dtype === float64 ? FLOAT : WORD;
}

export function lowMask(bits: number): bigint {
  return (1n << BigInt(bits)) - 1n;
}

function wordLiteral(value: bigint): string {
  return `${BigInt.asUintN(WORD_BITS, value)}`;
}

export class Words extends Expander {
  /** Moose has no sizes, so one that depends on data is a vector of that many zeros. By placement and variable. */
  readonly templates = new Map<string, Ref>();

  shapeValue(shape: Shape): Ref {
    const known = shape.map((dim) => (typeof dim === "number" ? dim : 1));
    const result = { type: "HostShape", shape: null };
    const written = this.op("Constant", [], {
      ...result,
      attributes: `value = HostShape([${known.join(", ")}])`,
    });
    if (isConcrete(shape)) return written;
    const stretched = shape.reduce(
      (all: Ref, dim, axis) => {
        if (typeof dim === "number") return all;
        const others = [...shape.keys()].filter((other) => other !== axis);
        return this.binary("Add", all, this.expand(this.template(dim), others));
      },
      this.filled(0n, known, written),
    );
    return this.op("Shape", [stretched], result);
  }

  filled(value: bigint, shape: Shape = [], shapeValue = this.shapeValue(shape)): Ref {
    const attributes = `value = Ring128(${wordLiteral(value)})`;
    return this.op("Fill", [shapeValue], { attributes, type: WORD, shape, isDense: true });
  }

  zeros({ type }: Pick<Ref, "type">, shape: Shape): Ref {
    return type === WORD
      ? this.filled(0n, shape)
      : this.op("Zeros", [this.shapeValue(shape)], { type, shape, isDense: true });
  }

  number({ type }: Pick<Ref, "type">, value: number): Ref {
    return type === WORD ? this.filled(BigInt(value)) : this.literal(type, [], [floatLiteral(value)]);
  }

  constant(tensor: Tensor): Ref {
    const texts = elementsOf(tensor).map((x) => (typeof x === "number" ? floatLiteral(x) : wordLiteral(x)));
    return this.literal(hostType(tensor.dtype), tensor.shape, texts);
  }

  table(shape: readonly number[], values: readonly bigint[]): Ref {
    return this.literal(WORD, shape, values.map(wordLiteral));
  }

  /** One number for each position of axis 0, shaped to broadcast against `rank` more axes. */
  column(values: readonly bigint[], rank: number): Ref {
    return this.table([values.length, ...Array(rank).fill(1)], values);
  }

  add(x: Ref, y: Ref | bigint): Ref {
    return this.binary("Add", x, this.word(y));
  }

  sub(x: Ref | bigint, y: Ref | bigint): Ref {
    return this.binary("Sub", this.word(x), this.word(y));
  }

  mul(x: Ref, y: Ref | bigint): Ref {
    return this.binary("Mul", x, this.word(y));
  }

  and(x: Ref, y: Ref | bigint): Ref {
    return this.binary("And", x, this.word(y));
  }

  /** The importer knows this form, so the privacy check sees it as one op. */
  xor(x: Ref, y: Ref): Ref {
    return this.sub(this.add(x, y), this.shift("Shl", this.and(x, y), 1));
  }

  shift(operator: "Shl" | "Shr", x: Ref, amount: number): Ref {
    if (amount >= WORD_BITS) return this.mul(x, 0n);
    return amount === 0 ? x : this.op(operator, [x], { attributes: `amount = ${amount}` });
  }

  /** The lowest bits, read as signed or not. */
  low(x: Ref, bits: number, signed = false): Ref {
    if (bits >= WORD_BITS) return x;
    if (!signed) return this.and(x, lowMask(bits));
    const sign = 1n << BigInt(bits - 1);
    return this.sub(this.low(this.add(x, sign), bits), sign);
  }

  field(x: Ref, offset: number, bits: number, signed = false): Ref {
    return this.low(this.shift("Shr", x, offset), bits, signed);
  }

  /** Brings a result back into its dtype. */
  wrap(x: Ref, dtype: DType): Ref {
    if (dtype.kind === "float" || dtype.kind === "planes") return x;
    return this.low(x, valueBits(dtype), dtype.kind === "int" && dtype.signed);
  }

  isNegative(x: Ref): Ref {
    return this.shift("Shr", x, WORD_BITS - 1);
  }

  /** For a word below 2^127. */
  isSmallZero(x: Ref): Ref {
    return this.isNegative(this.sub(x, 1n));
  }

  /** Only zero gains its top bit by losing one. */
  isZero(x: Ref): Ref {
    return this.isNegative(this.and(this.sub(x, 1n), this.sub(-1n, x)));
  }

  toBit(x: Ref): Ref {
    return this.op("BitExtract", [x], { attributes: "bit_idx = 0", type: BIT, isDense: true });
  }

  fromBit(x: Ref): Ref {
    return this.op("RingInject", [x], { attributes: "bit_idx = 0", type: WORD, isDense: true });
  }

  asFloat(x: Ref, type: string): Ref {
    return x.type === type ? x : this.op("Cast", [x], { type, isDense: true });
  }

  /** It cuts towards zero. */
  encode(x: Ref, fractional: number): Ref {
    const attributes = `scaling_base = 2, scaling_exp = ${fractional}`;
    return this.op("RingFixedpointEncode", [this.asFloat(x, FLOAT)], { attributes, type: WORD });
  }

  decode(x: Ref, fractional: number, type = FLOAT): Ref {
    const attributes = `scaling_base = 2, scaling_exp = ${fractional}`;
    return this.asFloat(this.op("RingFixedpointDecode", [x], { attributes, type: FLOAT }), type);
  }

  less(x: Ref, y: Ref): Ref {
    if (x.type === WORD) return this.isNegative(this.sub(x, y));
    return this.fromBit(this.op("Less", [this.broadcast(x, joinedShape([x, y])), y], { type: BIT }));
  }

  choose(selector: Ref, x: Ref, y: Ref): Ref {
    if (x.type === WORD) return this.add(this.mul(selector, this.sub(x, y)), y);
    // y + s(x - y) would round.
    const [taken, left] = [selector, this.sub(1n, selector)].map((weight) => this.decode(weight, 0, x.type));
    return this.add(this.mul(taken, x), this.mul(left, y));
  }

  /** Moose's Maximum reads words as unsigned. */
  override largest(candidates: readonly Ref[]): Ref {
    if (candidates[0].type !== WORD) return super.largest(candidates);
    return this.negated(this.smallest(candidates.map((candidate) => this.negated(candidate))));
  }

  private word(value: Ref | bigint): Ref {
    return typeof value === "bigint" ? this.filled(value) : value;
  }

  private literal(type: string, shape: readonly number[], elements: readonly string[]): Ref {
    return this.reshape(
      this.op("Constant", [], { ...tensorLiteral(type, shape, elements), type, isDense: true }),
      shape,
    );
  }

  /** A vector of this many zeros, for a sum of multiples of sizes that this host knows. */
  private template(length: Symbolic | null): Ref {
    const parts = (length?.terms ?? [undefined]).flatMap((term) => {
      if (term && term.coefficient > 0 && term.factors.length === 0)
        return [this.filled(0n, [term.coefficient])];
      const size = term?.factors.length === 1 && this.templates.get(`${this.here} ${term.factors[0].text}`);
      if (size && term.coefficient > 0) return Array<Ref>(term.coefficient).fill(size);
      throw new Inexpressible(
        `Moose cannot make a tensor of length ${formatDim(length)} here.`,
        NEEDS_SHAPES,
      );
    });
    return this.concatenate(parts, 0);
  }
}
