// Moose's logical tensors. On a host every number is a float, since Moose has no integers there and its
// fixed-point products are wrong below zero. On a replicated placement every number is fixed point.
import { type DType, float32 } from "#ir/dtype.ts";
import { isConcrete, type Shape } from "#ir/shape.ts";
import { NEEDS_SHAPES } from "#lower/passes/for-export.ts";
import { Expander, joinedShape } from "./expander.ts";
import { floatLiteral, tensorLiteral } from "./ports.ts";
import { Inexpressible, type Ref } from "./script.ts";

export const BOOLS = "Tensor<Bool>";
export const FLOATS = "Tensor<Float64>";
export const SHAPE = "Shape<Host>";
export const TRY_PHYSICAL = "The physical export can do it.";

export function logicalType(dtype: DType): string {
  if (dtype.kind === "fixed") return `Tensor<Fixed128(${dtype.integral}, ${dtype.fractional})>`;
  return dtype === float32 ? "Tensor<Float32>" : FLOATS;
}

export function isFixed(type: string): boolean {
  return type.includes("Fixed");
}

function isShared(placement: string): boolean {
  return placement.startsWith("@Replicated");
}

export class Tensors extends Expander {
  get isShared(): boolean {
    return isShared(this.here);
  }

  /** This placement, or the first of its hosts. */
  get firstHost(): string {
    return this.here.replace(/^@\w+\((\w+).*/, "@Host($1)");
  }

  on<Result>(placement: string, write: () => Result): Result {
    const outer = this.here;
    this.here = placement;
    const result = write();
    this.here = outer;
    return result;
  }

  shapeValue(shape: Shape): Ref {
    if (!isConcrete(shape))
      throw new Inexpressible("Moose lacks this op, and rewriting it needs fixed lengths.", NEEDS_SHAPES);
    const attributes = `value = HostShape([${shape.join(", ")}])`;
    return this.op("Constant", [], { attributes, type: SHAPE, placement: this.firstHost });
  }

  zeros({ type }: Ref, shape: Shape): Ref {
    return this.filled("Zeros", this.shapeValue(shape), type, shape);
  }

  filled(operator: "Zeros" | "Ones", shapeValue: Ref, type: string, shape: Shape | null): Ref {
    const floats = { type: isFixed(type) ? FLOATS : type, shape, isDense: true, placement: this.firstHost };
    return this.as(this.op(operator, [shapeValue], floats), type);
  }

  /** Where the shape is not known, Moose is asked for it. */
  override dense(x: Ref): Ref {
    if (x.isDense || isConcrete(x.shape)) return super.dense(x);
    const shape = this.op("Shape", [x], { type: this.isShared ? "Shape<Replicated>" : SHAPE });
    return this.binary("Add", this.filled("Zeros", shape, x.type, x.shape), x);
  }

  number({ type }: Pick<Ref, "type">, value: number): Ref {
    return this.constant([], [value], type);
  }

  /** Public numbers. Those that a secret op uses are mirrored, if Moose can write their shape there. */
  constant(shape: readonly number[], values: readonly number[], type: string): Ref {
    const floats = isFixed(type) ? FLOATS : type;
    const literal = tensorLiteral(
      floats.replace(/Tensor<(.*)>/, "Host$1Tensor"),
      shape,
      values.map(floatLiteral),
    );
    const isMirrored = this.isShared && literal.shape.length === shape.length;
    const made = this.on(isMirrored ? this.here.replace("Replicated", "Mirrored3") : this.firstHost, () =>
      this.reshape(this.op("Constant", [], { ...literal, type: floats, isDense: true }), shape),
    );
    return this.as(made, type);
  }

  /** The value in a numeric type that this placement can take. A secret that a host needs is revealed to it. */
  as(x: Ref, type: string): Ref {
    if (x.type === type) return x;
    const cast = (value: Ref, to: string, placement: string): Ref =>
      value.type === to ? value : this.op("Cast", [value], { type: to, placement });
    if (isShared(x.placement) && this.isShared) {
      if (x.type === BOOLS) return this.choose(x, this.number({ type }, 1), this.number({ type }, 0));
      // Moose's kernels compare only the fractional bits.
      if (x.type.split(",")[1] === type.split(",")[1]) return x;
      throw new Inexpressible("Moose cannot change the fractional bits of a secret.", TRY_PHYSICAL);
    }
    const owner = this.isShared ? x.placement : this.here;
    const local = x.type === BOOLS && isShared(x.placement) ? this.op("Identity", [x]) : x;
    return cast(isFixed(x.type) || isFixed(type) ? cast(local, FLOATS, owner) : local, type, owner);
  }

  /** Whether a number is not zero. */
  asBool(x: Ref): Ref {
    if (x.type === BOOLS) return x;
    if (!(isShared(x.placement) && this.isShared)) {
      const placement = this.isShared ? x.placement : this.here;
      return this.on(placement, () =>
        this.op("Cast", [isFixed(x.type) ? this.as(x, FLOATS) : x], { type: BOOLS }),
      );
    }
    return this.less(this.number(x, 0), this.op("Abs", [x]));
  }

  /** On a host, the result takes the shape of the left operand. */
  less(x: Ref, y: Ref): Ref {
    const shape = joinedShape([x, y]);
    return this.op("Less", [this.isShared ? x : this.broadcast(x, shape), y], {
      type: BOOLS,
      shape,
      isDense: true,
    });
  }

  choose(selector: Ref, x: Ref, y: Ref): Ref {
    const shape = joinedShape([selector, x, y]);
    if (this.isShared) return this.op("Mux", [selector, x, y], { type: x.type, shape, isDense: false });
    // Moose's own Mux would round.
    const taken = this.as(selector, x.type);
    const left = this.binary("Sub", this.number(x, 1), taken);
    return this.binary("Add", this.binary("Mul", taken, x), this.binary("Mul", left, y));
  }
}
