/** The members of `np.float64`, `np.int32` and the other classes of scalars. */
import { callMethod } from "#python/calls.ts";
import type { NativeBody } from "#python/functions.ts";
import { hashOf, hashToInt } from "#python/hash.ts";
import { implement } from "#python/native.ts";
import { floatToInt, intToFloat } from "#python/numbers.ts";
import { andThen } from "#python/outcome.ts";
import { quote } from "#python/strings.ts";
import { formatted, textOf } from "#python/text.ts";
import { type Boxed, type Int, PyFloat, type Value } from "#python/values.ts";
import { asArray } from "../core/coerce.ts";
import { defineRoutine, implementClass } from "../core/define.ts";
import {
  bool,
  floatingType,
  genericType,
  integerType,
  NUMERIC_DTYPES,
  numberType,
  stringScalarType,
  stringType,
} from "../core/dtypes.ts";
import { allocate, NDArray } from "../core/ndarray.ts";
import { dataFileOf, markFrom } from "../core/provenance.ts";
import { box, type Scalar, toPython, unwrap } from "../core/scalars.ts";
import { roundHalfEven } from "../core/storage.ts";
import { rounder } from "../routines/numerics.ts";
import { floatText } from "../text/floats.ts";
import { upstreamNames } from "../upstream.ts";
import { sharedProperties } from "./array.ts";
import { sharedMethods } from "./methods.ts";
import { operatorMethods } from "./operators.ts";
import { scalarShortcuts } from "./shortcuts.ts";

/** A member of arrays, applied to a scalar as an array with no axes. */
function lifted(body: NativeBody): NativeBody {
  return (scalar, ...args) =>
    andThen<unknown, Value>(body(markFrom(dataFileOf(scalar), asArray(scalar)), ...args), (result) =>
      result instanceof NDArray ? unwrap(result) : (result as Value),
    );
}

function liftAll(members: Readonly<Record<string, NativeBody>>): Record<string, NativeBody> {
  return Object.fromEntries(Object.entries(members).map(([signature, body]) => [signature, lifted(body)]));
}

function text({ dtype, value }: Scalar): string {
  if (dtype === bool) return value ? "True" : "False";
  return dtype.kind === "f" ? floatText(value as number, dtype) : String(value);
}

const plain = ({ dtype, value }: Scalar): Value => toPython(dtype, value);
const whole = ({ dtype, value }: Scalar): Int => (dtype.kind === "f" ? floatToInt(value as number) : value);

implementClass<Scalar>(genericType, {
  upstreamNames: upstreamNames("numpy.generic"),
  properties: liftAll(sharedProperties),
  methods: {
    ...liftAll(sharedMethods),
    ...operatorMethods,
    __hash__: (scalar) => hashToInt(hashOf(plain(scalar))),
    __bool__: ({ value }) => value !== 0,
    __int__: whole,
    __float__: ({ value }) => new PyFloat(intToFloat(value)),
    __str__: text,
    __repr__: (scalar) =>
      scalar.dtype === bool ? `np.${text(scalar)}_` : `np.${scalar.dtype.name}(${text(scalar)})`,
    "__format__(spec: str)": (scalar, specification: string) =>
      specification === "" && scalar.dtype.kind !== "f"
        ? text(scalar)
        : formatted(plain(scalar), specification),
    "__deepcopy__(memo)": (scalar) => scalar,
  },
});

implementClass<Scalar>(numberType, {
  methods: {
    "__round__(ndigits: int=None)"({ dtype, value }, decimals: number | null) {
      if (decimals !== null) return box(dtype, dtype.convert(rounder(dtype, decimals)(value)));
      return dtype.kind === "f" ? floatToInt(roundHalfEven(value as number)) : value;
    },
  },
});

implementClass<Scalar>(integerType, {
  properties: { numerator: (scalar) => scalar, denominator: () => 1 },
  methods: {
    __index__: whole,
    "is_integer()": () => true,
    "bit_count()": ({ value }) => value.toString(2).replace(/[-0]/g, "").length,
  },
});

implementClass<Scalar>(floatingType, {
  methods: {
    "is_integer()": ({ value }) => Number.isInteger(value),
    "as_integer_ratio()": (scalar) => callMethod(plain(scalar), "as_integer_ratio"),
  },
});

for (const dtype of NUMERIC_DTYPES) {
  const [, construct] = defineRoutine("new(value)", (value?: Value) =>
    unwrap(value === undefined ? allocate(dtype, []) : asArray(value, dtype)),
  );
  implement(dtype.scalarType, { new: ["value=?, /", construct], shortcuts: scalarShortcuts });
}

implement<Boxed>(stringScalarType, {
  new: ["value='', /", (value) => andThen(textOf("__str__", value), (made) => box(stringType(0), made))],
  methods: {
    __repr__: ({ primitive }) => `np.str_(${quote(primitive as string)})`,
    "item()": ({ primitive }) => primitive,
    "tolist()": ({ primitive }) => primitive,
  },
});
