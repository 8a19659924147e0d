import {
  bool,
  type DType,
  fixed,
  float32,
  float64,
  headroom,
  int,
  int64,
  ring64,
  uint,
  uint64,
} from "#ir/dtype.ts";
import { fromDType, toDType } from "#libraries/numpy/interop.ts";
import { intOf } from "#python/convert.ts";
import { typeError, valueError } from "#python/errors.ts";
import { hashString, hashToInt } from "#python/hash.ts";
import { defineClass } from "#python/native.ts";
import { NotImplemented, PyObject, type PyType, typeName, type Value } from "#python/values.ts";

export class MooseDType extends PyObject {
  type = dtypeType;
  private static readonly interned = new Map<DType, MooseDType>();

  private constructor(readonly dtype: DType) {
    super();
  }

  static of(dtype: DType): MooseDType {
    const wrapped = MooseDType.interned.get(dtype) ?? new MooseDType(dtype);
    MooseDType.interned.set(dtype, wrapped);
    return wrapped;
  }
}

function longName(dtype: DType): string {
  if (dtype.kind === "fixed") return `fixed${dtype.integral}_${dtype.fractional}`;
  return dtype === bool ? "bool_" : dtype.name;
}

function shortName(dtype: DType): string {
  if (dtype.kind === "fixed") return `q${dtype.integral}.${dtype.fractional}`;
  return dtype.kind === "float" || dtype.kind === "int" ? dtype.name.replace(/^(.)\D*/, "$1") : dtype.name;
}

function isNative({ kind }: DType): boolean {
  return kind !== "fixed" && kind !== "ring";
}

export const dtypeType: PyType = defineClass<MooseDType>("pymoose.computation.dtypes.DType", {
  properties: {
    name: ({ dtype }) => longName(dtype),
    numpy_dtype: ({ dtype }) => (isNative(dtype) ? fromDType(dtype).scalarType : null),
    is_native: ({ dtype }) => isNative(dtype),
    is_fixedpoint: ({ dtype }) => dtype.kind === "fixed",
    is_integer: ({ dtype }) => dtype.kind === "int",
    is_float: ({ dtype }) => dtype.kind === "float",
    is_signed: ({ dtype }) =>
      dtype.kind === "int" ? dtype.signed : dtype.kind === "float" || dtype.kind === "fixed",
    is_boolean: ({ dtype }) => dtype === bool,
    integral_precision: ({ dtype }) => (dtype.kind === "fixed" ? dtype.integral : null),
    fractional_precision: ({ dtype }) => (dtype.kind === "fixed" ? dtype.fractional : null),
  },
  methods: {
    __str__: (self) => longName(self.dtype),
    __repr__: (self) => shortName(self.dtype),
    __eq__: (self, other) => (other instanceof MooseDType ? self === other : NotImplemented),
    __hash__: (self) => hashToInt(hashString(self.dtype.name)),
  },
});

export const DTYPES = Object.fromEntries(
  [float32, float64, int(32), int64, uint(32), uint64, bool, ring64].map((dtype) => [
    longName(dtype),
    MooseDType.of(dtype),
  ]),
);

export function fixedDType(integ: Value, frac: Value): MooseDType {
  const [integral, fractional] = [integ, frac].map((bits) => {
    const count = intOf(bits);
    if (count === undefined) throw typeError(`fixed() counts bits in ints, not ${typeName(bits)}`);
    return Number(count);
  });
  if (integral < 0 || fractional < 0 || integral + fractional === 0) {
    throw valueError(`fixed(${integral}, ${fractional}) has no bits to hold a value`);
  }
  if (integral > headroom(fractional)) {
    const most = Math.floor((headroom(0) - integral) / 2);
    throw valueError(
      `fixed(${integral}, ${fractional}) does not fit the 128-bit ring: a product needs ${integral} + 2 * ${fractional} + 2 bits`,
      {
        hint: most >= 0 ? `pm.fixed(${integral}, ${most}) would fit.` : undefined,
      },
    );
  }
  return MooseDType.of(fixed(integral, fractional));
}

/** Takes a dtype of pymoose or of NumPy. */
export function asDType(value: Value): DType {
  const dtype = value instanceof MooseDType ? value.dtype : value === null ? undefined : toDType(value);
  if (dtype) return dtype;
  throw typeError(`expected a dtype such as pm.float64 or pm.fixed(24, 40), not ${typeName(value)}`);
}
