/** What defines an element-by-element function, and how it picks the dtype that it computes in. */
import type { Op } from "#ir/op.ts";
import { type PyException, typeError } from "#python/errors.ts";
import { type Int, PyObject, type Value } from "#python/values.ts";
import { bool, type DataType, float16, int8, numpyType, promote } from "../core/dtypes.ts";
import { Fault, flag } from "../core/faults.ts";
import type { Element } from "../core/storage.ts";

/** What a ufunc does to one element or two. Its result is then wrapped or rounded to the dtype. */
export type Kernel<Each = Element> = { run(x: Each, y: Each, dtype: DataType): Element }["run"];

export interface UfuncDefinition {
  readonly bool?: Kernel<number>;
  readonly int?: Kernel<Int>;
  readonly float?: Kernel<number>;
  readonly text?: Kernel<string>;
  readonly object?: Kernel<Value>;
  /** The ops with the same meaning, through which large arrays run as WebAssembly. */
  readonly ops?: { readonly bool?: Op; readonly int?: Op; readonly float?: Op };
  /** If given, the ops apply only where the second operand is one element that passes this test. */
  readonly opsNeed?: (y: Int, dtype: DataType) => boolean;
  /** The result's dtype, where it is not that of the operands. */
  readonly gives?: DataType;
  /** The dtype that bools and integers are computed in, where it is not their own or the smallest float. */
  readonly integersAs?: DataType;
  /** The dtype that every operand is converted to, if it has only one. */
  readonly computesIn?: DataType;
  /** Whether an infinite result of these finite operands is a division by zero, not an overflow. */
  readonly isPole?: (x: number, y: number) => boolean;
  readonly identity?: number;
  /** Why it takes no bools, if it takes none. */
  readonly refusesBools?: string;
}

export const ufuncType = numpyType("ufunc");

export class Ufunc extends PyObject {
  type = ufuncType;
  // Definitions differ in shape, which makes them slow to read, so what every call needs is copied out.
  readonly gives: DataType | undefined;
  private readonly integersAs: DataType | undefined;
  private readonly computesIn: DataType | undefined;
  private readonly kernels: readonly (Kernel | undefined)[];

  constructor(
    readonly name: string,
    readonly arity: 1 | 2,
    readonly definition: UfuncDefinition,
  ) {
    super();
    this.gives = definition.gives;
    this.integersAs = definition.integersAs;
    this.computesIn = definition.computesIn;
    this.kernels = [
      definition.bool,
      definition.int,
      definition.int,
      definition.float,
      definition.text,
      definition.object,
    ];
  }

  /** The dtype that operands whose common dtype is `common` are computed in. */
  loopType(common: DataType): DataType {
    if (this.computesIn) return this.computesIn;
    if (this.integersAs && (common === bool || common.isInteger)) return this.integersAs;
    if (this.kernels[common.kindRank]) return common.native;
    const { int, float, refusesBools } = this.definition;
    if (common === bool && refusesBools) throw typeError(refusesBools);
    if (common === bool && int) return int8;
    if (common.isNumeric && float) return promote(common, float16);
    throw this.mismatch(
      common.kind === "O" ? "Convert an array of objects first, as with .astype(float)." : undefined,
    );
  }

  mismatch(hint?: string): PyException {
    return typeError(
      `ufunc '${this.name}' not supported for the input types, and the inputs could not be safely coerced to any supported types according to the casting rule ''safe''`,
      { hint },
    );
  }

  /** The kernel for a loop type. */
  kernel(dtype: DataType): Kernel {
    return this.kernels[dtype.kindRank] as Kernel;
  }

  /** Integers compare exactly, whatever their dtypes, so they are never converted for it. */
  comparesIntegers(first: DataType, second: DataType): boolean {
    return this.gives === bool && !this.integersAs && !this.computesIn && first.isInteger && second.isInteger;
  }

  /** Flags the fault, if any, that made a float result infinite or NaN. */
  diagnose(result: number, x: number, y: number): void {
    if (Number.isNaN(x) || Number.isNaN(y)) return;
    if (Number.isNaN(result)) flag(Fault.invalid, result);
    else if (Number.isFinite(x) && Number.isFinite(y)) {
      flag(this.definition.isPole?.(x, y) ? Fault.divide : Fault.over, result);
    }
  }
}
