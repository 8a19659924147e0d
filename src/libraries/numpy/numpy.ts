/** The `numpy` module, and the small submodules that load with it. */
import { missingAttribute } from "#python/attributes.ts";
import { pyError } from "#python/errors.ts";
import type { Functions, ModuleDefinition } from "#python/native.ts";
import { currentRun } from "#python/run.ts";
import { PyFloat, PyTuple, type Value } from "#python/values.ts";
import "./classes/array.ts";
import "./classes/dtype.ts";
import "./classes/scalars.ts";
import { subscriptables } from "./classes/subscripts.ts";
import "./classes/ufunc.ts";
import { defineRoutines } from "./core/define.ts";
import { ABSTRACT_TYPES, DTYPE_ALIASES, dataTypeType, NUMERIC_DTYPES } from "./core/dtypes.ts";
import { arrayType } from "./core/ndarray.ts";
import { BOOLS } from "./core/scalars.ts";
import { axisErrorType } from "./core/views.ts";
import { deferredFunctions } from "./deferred.ts";
import { bitRoutines } from "./routines/bits.ts";
import { creationRoutines } from "./routines/creation.ts";
import { einsumRoutines } from "./routines/einsum.ts";
import { functionalRoutines } from "./routines/functional.ts";
import { histogramRoutines } from "./routines/histograms.ts";
import { joiningRoutines } from "./routines/joining.ts";
import { finfoType, iinfoType, limitRoutines } from "./routines/limits.ts";
import { numericRoutines } from "./routines/numerics.ts";
import { paddingRoutines } from "./routines/padding.ts";
import { productRoutines } from "./routines/products.ts";
import { reductionRoutines } from "./routines/reductions.ts";
import { selectionRoutines } from "./routines/selection.ts";
import { sequenceRoutines } from "./routines/sequences.ts";
import { setRoutines } from "./routines/sets.ts";
import { shapeRoutines, strideRoutines } from "./routines/shapes.ts";
import { sortingRoutines } from "./routines/sorting.ts";
import { statisticRoutines } from "./routines/statistics.ts";
import { textRoutines } from "./text/routines.ts";
import { UFUNCS } from "./ufuncs/table.ts";
import { ufuncType } from "./ufuncs/ufunc.ts";
import { upstreamNames } from "./upstream.ts";

const CONSTANTS = { pi: Math.PI, e: Math.E, euler_gamma: 0.5772156649015329, inf: Infinity, nan: NaN };
const CLASSES = [arrayType, dataTypeType, ufuncType, finfoType, iinfoType, ...ABSTRACT_TYPES];

/** Names that older programs use, with what NumPy 2 has in their place. */
const REMOVED = new Map(
  Object.entries({
    float: "float64",
    float_: "float64",
    int: "int64",
    object: "object_",
    str: "str_",
    bool8: "bool",
    NaN: "nan",
    NAN: "nan",
    Inf: "inf",
    infty: "inf",
    product: "prod",
    cumproduct: "cumprod",
    alltrue: "all",
    sometrue: "any",
    round_: "round",
    in1d: "isin",
    trapz: "trapezoid",
    row_stack: "vstack",
  }),
);

function missing(name: string): never {
  const successor = REMOVED.get(name);
  if (!successor) throw missingAttribute(currentRun().modules.get("numpy") ?? null, name);
  throw pyError("AttributeError", `module 'numpy' has no attribute '${name}'`, {
    hint: `NumPy 2 has np.${successor} in its place.`,
  });
}

const functions: Functions = {
  "__getattr__(name: str)": missing,
  ...deferredFunctions,
  ...defineRoutines({
    ...bitRoutines,
    ...creationRoutines,
    ...einsumRoutines,
    ...functionalRoutines,
    ...histogramRoutines,
    ...joiningRoutines,
    ...limitRoutines,
    ...numericRoutines,
    ...paddingRoutines,
    ...productRoutines,
    ...reductionRoutines,
    ...selectionRoutines,
    ...sequenceRoutines,
    ...setRoutines,
    ...shapeRoutines,
    ...sortingRoutines,
    ...statisticRoutines,
    ...textRoutines,
  }),
};

const values: Record<string, Value> = Object.fromEntries([
  ...UFUNCS,
  ...Object.entries({
    ...subscriptables,
    __version__: "2.5.4",
    newaxis: null,
    False_: BOOLS[0],
    True_: BOOLS[1],
  }),
  ...Object.entries(CONSTANTS).map(([name, value]) => [name, new PyFloat(value)]),
  ...Object.entries(DTYPE_ALIASES).map(([name, dtype]) => [name, dtype.scalarType]),
  ...[...CLASSES, ...NUMERIC_DTYPES.map((dtype) => dtype.scalarType)].map((type) => [type.name, type]),
]);

const names = [
  ...Object.keys({ ...functions, ...values }).map((key) => key.split("(")[0]),
  "linalg",
  "random",
];

export const numpy: ModuleDefinition = {
  doc: "Arrays of numbers, and routines on them.",
  upstreamNames: upstreamNames("numpy"),
  functions,
  values: { ...values, __all__: new PyTuple(names.filter((name) => !name.startsWith("_"))) },
};

export const exceptions: ModuleDefinition = {
  upstreamNames: upstreamNames("numpy.exceptions"),
  values: { AxisError: axisErrorType },
};

export const lib: ModuleDefinition = { upstreamNames: upstreamNames("numpy.lib") };

export const strideTricks: ModuleDefinition = {
  upstreamNames: upstreamNames("numpy.lib.stride_tricks"),
  functions: defineRoutines(strideRoutines),
};

export const typing: ModuleDefinition = {
  upstreamNames: upstreamNames("numpy.typing"),
  values: { NDArray: arrayType, ArrayLike: arrayType, DTypeLike: dataTypeType },
};
