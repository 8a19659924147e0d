/** `np.finfo`, `np.iinfo`, `np.errstate`, and questions about dtypes. */
import { asString, stringOf } from "#python/convert.ts";
import { PyDict } from "#python/dict.ts";
import { unsupported, valueError } from "#python/errors.ts";
import { isIterable } from "#python/iteration.ts";
import { defineClass } from "#python/native.ts";
import { PyBytes, PyComplex, PyObject, type PyTuple, PyType, type Value } from "#python/values.ts";
import { asOperand, commonType, oneOf, weakType } from "../core/coerce.ts";
import type { Routines } from "../core/define.ts";
import {
  asDataType,
  canCast,
  type DataType,
  dtypeOf,
  genericType,
  NUMERIC_DTYPES,
  promote,
} from "../core/dtypes.ts";
import { errorModes } from "../core/faults.ts";
import { allocate, NDArray } from "../core/ndarray.ts";
import { box, isScalar } from "../core/scalars.ts";
import { Setting } from "../core/setting.ts";
import { DECIMAL_DIGITS, floatText } from "../text/floats.ts";

/** The bits of the fraction, by the float's bytes. */
const FRACTION_BITS: Readonly<Record<number, number>> = { 2: 10, 4: 23, 8: 52 };

export function floatLimits({
  itemsize,
}: DataType): Record<
  "eps" | "epsneg" | "max" | "min" | "tiny" | "smallest_normal" | "smallest_subnormal" | "resolution",
  number
> {
  const eps = 2 ** -FRACTION_BITS[itemsize];
  const highest = 2 ** (8 * itemsize - FRACTION_BITS[itemsize] - 2) - 1;
  const [max, tiny] = [(2 - eps) * 2 ** highest, 2 / 2 ** highest];
  return {
    eps,
    epsneg: eps / 2,
    max,
    min: -max,
    tiny,
    smallest_normal: tiny,
    smallest_subnormal: tiny * eps,
    resolution: Number(`1e-${DECIMAL_DIGITS[itemsize]}`),
  };
}

class Limits extends PyObject {
  override readonly attributes: Map<string, Value>;
  constructor(
    public type: PyType,
    dtype: DataType,
    facts: Readonly<Record<string, Value>>,
    readonly summary: string,
  ) {
    super();
    this.attributes = new Map(Object.entries({ ...facts, dtype, bits: 8 * dtype.itemsize }));
    this.summary = `${type.name}(${summary}, dtype=${dtype.name})`;
  }
}

function describedType(value: Value): DataType {
  return isScalar(value) ? value.dtype : (weakType(value) ?? asDataType(value));
}

const methods = { __repr__: (limits: Limits) => limits.summary };

export const finfoType: PyType = defineClass<Limits>("numpy.finfo", {
  methods,
  new: [
    "dtype",
    (value) => {
      const dtype = describedType(value);
      if (dtype.kind !== "f") throw valueError(`data type dtype('${dtype.name}') not compatible with finfo`);
      const limits = floatLimits(dtype);
      const floats = Object.entries(limits).map(([name, each]) => [name, box(dtype, dtype.convert(each))]);
      const nmant = FRACTION_BITS[dtype.itemsize];
      const nexp = 8 * dtype.itemsize - nmant - 1;
      const counts = {
        nmant,
        nexp,
        iexp: nexp,
        maxexp: 2 ** (nexp - 1),
        minexp: 2 - 2 ** (nexp - 1),
        precision: DECIMAL_DIGITS[dtype.itemsize],
      };
      const [resolution, max] = [limits.resolution, limits.max].map((each) =>
        floatText(dtype.convert(each) as number, dtype),
      );
      return new Limits(
        finfoType,
        dtype,
        { ...Object.fromEntries(floats), ...counts },
        `resolution=${resolution}, min=-${max}, max=${max}`,
      );
    },
  ],
});

export const iinfoType: PyType = defineClass<Limits>("numpy.iinfo", {
  methods,
  new: [
    "int_type",
    (value) => {
      const dtype = describedType(value);
      const { min, max, kind } = dtype;
      if (!dtype.isInteger) throw valueError(`Invalid integer data type '${kind}'.`);
      return new Limits(iinfoType, dtype, { min, max, kind }, `min=${min}, max=${max}`);
    },
  ],
});

/** Changes the modes given, and returns what they all were. */
function setModes(all: Value, ...given: Value[]): [string, string][] {
  const modes = errorModes();
  const previous = [...modes];
  for (const [index, [kind]] of previous.entries()) {
    const mode = given[index] ?? all;
    if (mode === "call" || mode === "log" || (kind === "under" && given[index] === "raise"))
      throw unsupported(`The error mode ${kind}='${mode}'`);
    if (mode !== null) modes.set(kind, oneOf(kind, asString(mode), ["ignore", "warn", "raise", "print"]));
  }
  return previous;
}

function scalarTypeOf(value: Value): PyType {
  return value instanceof PyType && value.extends(genericType) ? value : asDataType(value).scalarType;
}

const MODES = "all=None, divide=None, over=None, under=None, invalid=None";

export const limitRoutines: Routines = {
  [`seterr(${MODES})`]: (all, ...given) => PyDict.of(setModes(all, ...given)),
  "geterr()": () => PyDict.of(errorModes()),
  [`errstate(*, ${MODES})`]: (all, ...given) =>
    new Setting(() => {
      const previous = setModes(all, ...given);
      return () => setModes(null, ...previous.map(([, mode]) => mode));
    }),
  "result_type(*arrays_and_dtypes)"({ items }: PyTuple) {
    const operand = (item: Value): Value => {
      const dtype = dtypeOf(item);
      return dtype ? allocate(dtype, []) : asOperand(item);
    };
    return commonType(items.map(operand));
  },
  "min_scalar_type(a: array, /)"({ ndim, dtype, first }: NDArray) {
    const value = first as number;
    const fits = (each: DataType): boolean =>
      dtype.kind === "f"
        ? each.kind === "f" && !(Number.isFinite(value) && Math.abs(value) > floatLimits(each).max)
        : each.isInteger && each.holdsInteger(value);
    return ndim === 0 && dtype.isNumeric && dtype.kind !== "b" ? NUMERIC_DTYPES.find(fits) : dtype;
  },
  "promote_types(type1: dtype, type2: dtype, /)": promote,
  "can_cast(from_, to: dtype, casting: str='safe')": (from, to: DataType, casting: string) =>
    canCast(from instanceof NDArray || isScalar(from) ? from.dtype : asDataType(from), to, casting),
  "issubdtype(arg1, arg2)": (first, second) => scalarTypeOf(first).extends(scalarTypeOf(second)),
  "isscalar(element)": (value) =>
    isScalar(value) ||
    weakType(value) !== undefined ||
    stringOf(value) !== undefined ||
    value instanceof PyComplex ||
    value instanceof PyBytes,
  "iterable(y)": (value) =>
    value instanceof NDArray ? value.ndim > 0 : !isScalar(value) && isIterable(value),
};
