/** `numpy.testing`. */
import { formatShape } from "#ir/shape.ts";
import type { Task } from "#ir/task.ts";
import { call } from "#python/calls.ts";
import { itemsOf } from "#python/convert.ts";
import { PyDict } from "#python/dict.ts";
import { PyException, pyError } from "#python/errors.ts";
import { formatFloat } from "#python/format-spec.ts";
import { defineClass, type ModuleDefinition } from "#python/native.ts";
import { belongsTo, holds } from "#python/operators.ts";
import { settle } from "#python/outcome.ts";
import { nested } from "#python/run.ts";
import { repr, str } from "#python/text.ts";
import { PyFloat, PyObject, type PyTuple, PyType, type Value } from "#python/values.ts";
import { cast, elementsOf, floatsOf } from "./core/casts.ts";
import { asArray } from "./core/coerce.ts";
import { float64 } from "./core/dtypes.ts";
import { fromElements, NDArray } from "./core/ndarray.ts";
import { box } from "./core/scalars.ts";
import { broadcastAll, sameLengths } from "./core/views.ts";
import { equalOrBothNan, isClose } from "./routines/numerics.ts";
import { flatNonzero, unravel } from "./routines/selection.ts";
import { arrayRepr, arrayText } from "./text/arrays.ts";
import { printState } from "./text/options.ts";
import { apply } from "./ufuncs/apply.ts";
import { less, logicalNot } from "./ufuncs/table.ts";
import { upstreamNames } from "./upstream.ts";

const LISTED_MISMATCHES = 5;

interface Comparison {
  readonly header: string;
  readonly test: (actual: NDArray, desired: NDArray) => Task<NDArray>;
  readonly remark: Value;
  readonly isStrict?: boolean;
  readonly precision?: number;
  readonly names?: readonly string[];
}

function* failure(
  { header, remark, precision = 6, names = ["ACTUAL", "DESIRED"] }: Omit<Comparison, "test">,
  details: string,
  values: readonly Value[],
): Task<PyException> {
  const note = (yield* str(remark)) + details;
  const isShort = !note.includes("\n") && note.length < 79 - header.length;
  const lines = ["", header + (note && (isShort ? " " : "\n") + note)];
  for (const [index, value] of values.entries()) {
    const text =
      value instanceof NDArray
        ? yield* arrayRepr(value, { ...printState().options, precision })
        : yield* repr(value);
    const rows = text.split("\n");
    lines.push(` ${names[index]}: ${rows.length > 4 ? `${rows.slice(0, 3).join("\n")}...` : text}`);
  }
  return pyError("AssertionError", lines.join("\n"));
}

/** How many elements differ, where the first few are, and by how much. */
function* describe(wrong: NDArray, pair: readonly NDArray[], names: readonly string[]): Task<string> {
  const { shape, size } = pair[0];
  const places = elementsOf<number>(wrong);
  const lines = [
    `Mismatched elements: ${wrong.size} / ${size} (${formatFloat((100 * wrong.size) / size, ".3g")}%)`,
  ];
  if (shape.length > 0) {
    lines.push(
      wrong.size === 1
        ? "Mismatch at index:"
        : wrong.size > LISTED_MISMATCHES
          ? `First ${LISTED_MISMATCHES} mismatches are at indices:`
          : "Mismatch at indices:",
    );
    const indices = unravel(wrong, shape).map((each) => elementsOf(each));
    for (const [at, place] of Array.from(places.slice(0, LISTED_MISMATCHES)).entries()) {
      const sides: string[] = [];
      for (const [side, array] of pair.entries())
        sides.push(`${yield* str(box(array.dtype, elementsOf(array)[place]))} (${names[side]})`);
      lines.push(` [${indices.map((each) => each[at]).join(", ")}]: ${sides.join(", ")}`);
    }
  }
  if (pair.every(({ dtype }) => dtype.isNumeric && dtype.kind !== "b")) {
    const [actual, desired] = pair.map(floatsOf);
    const errors = Array.from(places, (place) => Math.abs(actual[place] - desired[place]));
    const ratios = errors
      .map((error, at) => error / Math.abs(desired[places[at]]))
      .filter((_, at) => desired[places[at]] !== 0);
    const errorType = pair.every(({ dtype }) => dtype.isInteger) ? pair[0].dtype : float64;
    for (const [kind, values, dtype] of [
      ["absolute", errors, errorType],
      ["relative", ratios.length > 0 ? ratios : [Infinity], float64],
    ] as const) {
      const largest = fromElements(dtype, [values.reduce((a, b) => Math.max(a, b))], []);
      lines.push(
        `Max ${kind} difference among violations: ${yield* arrayText(largest, printState().options)}`,
      );
    }
  }
  return `\n${lines.join("\n")}`;
}

function* compare(actual: Value, desired: Value, comparison: Comparison): Task<void> {
  const { test, isStrict, names = ["ACTUAL", "DESIRED"] } = comparison;
  const [x, y] = [asArray(actual), asArray(desired)];
  if (!sameLengths(x.shape, y.shape) && (isStrict || (x.ndim > 0 && y.ndim > 0))) {
    throw yield* failure(comparison, `\n(shapes ${formatShape(x.shape)}, ${formatShape(y.shape)} mismatch)`, [
      x,
      y,
    ]);
  }
  if (isStrict && x.dtype !== y.dtype)
    throw yield* failure(comparison, `\n(dtypes ${x.dtype.name}, ${y.dtype.name} mismatch)`, [x, y]);
  const wrong = flatNonzero(yield* apply(logicalNot, [yield* test(x, y)]));
  if (wrong.size === 0) return;
  const pair = broadcastAll([x, y]);
  const [left, right] = pair.map((array) => Array.from(elementsOf(array), Number.isNaN));
  const isMisplaced = left.some((isNan, at) => isNan !== right[at]);
  throw yield* failure(
    comparison,
    isMisplaced ? "\nnan location mismatch:" : yield* describe(wrong, pair, names),
    [x, y],
  );
}

function assertArraysEqual(
  actual: Value,
  desired: Value,
  remark: Value,
  _verbose: Value,
  isStrict: boolean,
): Task<void> {
  return compare(actual, desired, { header: "Arrays are not equal", test: equalOrBothNan, remark, isStrict });
}

function* assertEqual(
  actual: Value,
  desired: Value,
  remark: Value,
  verbose: Value,
  isStrict: boolean,
): Task<void> {
  const pairs: [Value, Value | undefined, place?: string][] = [];
  const [items, wanted] = [itemsOf(actual), itemsOf(desired)];
  if (actual instanceof PyDict && desired instanceof PyDict) {
    pairs.push([actual.size, desired.size]);
    for (const [key, value] of actual.entries)
      pairs.push([value, desired.get(key), `key=${yield* repr(key)}\n`]);
  } else if (items && wanted) {
    pairs.push([items.length, wanted.length]);
    for (const [index, value] of items.entries()) pairs.push([value, wanted[index], `item=${index}\n`]);
  } else if (actual instanceof NDArray || desired instanceof NDArray)
    yield* assertArraysEqual(actual, desired, remark, verbose, isStrict);
  else if (
    !(yield* settle(holds("==", actual, desired))) &&
    !([actual, desired] as Value[]).every((value) => Number.isNaN(asArray(value).first))
  ) {
    throw yield* failure({ header: "Items are not equal:", remark }, "", [actual, desired]);
  }
  for (const [value, other, place = ""] of pairs) {
    if (other === undefined)
      throw yield* failure({ header: "Items are not equal:", remark }, "", [actual, desired]);
    yield* nested(assertEqual(value, other, place + (yield* str(remark)), verbose, isStrict));
  }
}

function almostEqual(wholeArrays: boolean) {
  return function* (actual: Value, desired: Value, precision: number, remark: Value): Task<void> {
    // NumPy's bound is strict, and `isClose`'s is not.
    const bound = 1.5 * Number(`1e${-precision}`) * (1 - Number.EPSILON / 2);
    const test = (x: NDArray, y: NDArray): Task<NDArray> => isClose(cast(x, float64), y, 0, bound, true);
    const comparison = {
      header: `Arrays are not almost equal to ${precision} decimals`,
      test,
      remark,
      precision,
    };
    if (wholeArrays || [actual, desired].some((value) => value instanceof NDArray || itemsOf(value)))
      yield* compare(actual, desired, comparison);
    else if (!(yield* test(asArray(actual), asArray(desired))).first)
      throw yield* failure(comparison, "", [actual, desired]);
  };
}

class Raises extends PyObject {
  type = raisesType;
  override readonly attributes = new Map<string, Value>();
  constructor(readonly expected: Value) {
    super();
  }

  /** Whether what was raised is expected. */
  *accepts(error: Value): Task<boolean> {
    const name = this.expected instanceof PyType ? this.expected.name : yield* str(this.expected);
    if (error === null) throw pyError("AssertionError", `${name} not raised`);
    this.attributes.set("exception", error);
    return yield* settle(belongsTo("instance", error, this.expected));
  }
}

const raisesType: PyType = defineClass<Raises>("numpy.testing.Raises", {
  methods: {
    __enter__: (raises) => raises,
    "__exit__(type, error, traceback)": (raises, _, error) => raises.accepts(error),
  },
});

const PAIR = "actual, desired";
const REPORT = "err_msg='', verbose=True";

export const assertions: ModuleDefinition = {
  upstreamNames: upstreamNames("numpy.testing"),
  functions: {
    [`assert_equal(${PAIR}, ${REPORT}, *, strict: bool=False)`]: assertEqual,
    [`assert_array_equal(${PAIR}, ${REPORT}, *, strict: bool=False)`]: assertArraysEqual,
    [`assert_almost_equal(${PAIR}, decimal: int=7, ${REPORT})`]: almostEqual(false),
    [`assert_array_almost_equal(${PAIR}, decimal: int=6, ${REPORT})`]: almostEqual(true),
    [`assert_allclose(${PAIR}, rtol: float=1e-07, atol: float=0, equal_nan: bool=True, ${REPORT}, *, strict: bool=False)`]:
      (
        actual,
        desired,
        relative: number,
        absolute: number,
        matchesNan: boolean,
        remark,
        _,
        isStrict: boolean,
      ) =>
        compare(actual, desired, {
          header: `Not equal to tolerance rtol=${formatFloat(relative, "g")}, atol=${formatFloat(absolute, "g")}`,
          test: (x, y) => isClose(x, y, relative, absolute, matchesNan),
          remark,
          isStrict,
        }),
    [`assert_array_less(x, y, ${REPORT}, *, strict: bool=False)`]: (x, y, remark, _, isStrict: boolean) =>
      compare(x, y, {
        header: "Arrays are not strictly ordered `x < y`",
        test: (...pair) => apply(less, pair),
        remark,
        isStrict,
        names: ["x", "y"],
      }),
    *[`assert_approx_equal(actual: float, desired: float, significant: int=7, ${REPORT})`](
      actual: number,
      desired: number,
      digits: number,
      remark,
    ) {
      const scale = 10 ** Math.floor(Math.log10((Math.abs(actual) + Math.abs(desired)) / 2));
      if (
        actual === desired ||
        Object.is(actual, desired) ||
        Math.abs(desired / scale - actual / scale) < 10 ** (1 - digits)
      )
        return;
      throw yield* failure({ header: `Items are not equal to ${digits} significant digits:`, remark }, "", [
        new PyFloat(actual),
        new PyFloat(desired),
      ]);
    },
    "assert_(val: bool, msg='')"(passes, message) {
      if (!passes) throw pyError("AssertionError", message);
    },
    *"assert_raises(exception_class, /, *args, **keywords)"(
      expected,
      { items: [callee, ...args] }: PyTuple,
      keywords: PyDict,
    ) {
      const raises = new Raises(expected);
      if (callee === undefined) return raises;
      try {
        yield* call(callee, args, keywords.asKeywords());
      } catch (error) {
        if (error instanceof PyException && (yield* raises.accepts(error))) return null;
        throw error;
      }
      return yield* raises.accepts(null);
    },
  },
};
