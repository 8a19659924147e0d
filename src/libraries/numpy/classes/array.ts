/** The members of `np.ndarray`. */
import { reshapeLayout } from "#ir/loops/layout.ts";
import type { Task } from "#ir/task.ts";
import { invoke } from "#python/calls.ts";
import { asString } from "#python/convert.ts";
import { pyError, typeError, valueError } from "#python/errors.ts";
import { NativeIterator } from "#python/iteration.ts";
import { defineClass } from "#python/native.ts";
import { truth } from "#python/operators.ts";
import { immediately } from "#python/run.ts";
import { formatted } from "#python/text.ts";
import {
  floatType,
  intType,
  NotImplemented,
  PyBytes,
  PyObject,
  PyTuple,
  type PyType,
  type Value,
} from "#python/values.ts";
import { assign, bytesOf, checkCast, completeShape, copy, ravel, toElement } from "../core/casts.ts";
import { alongAxis, asArray, asIntegers, scalarArray } from "../core/coerce.ts";
import { implementClass } from "../core/define.ts";
import { asDataType } from "../core/dtypes.ts";
import { getItem, setItem, subarray } from "../core/indexing.ts";
import { allocate, arrayType, NDArray } from "../core/ndarray.ts";
import { dataFileOf, markFrom } from "../core/provenance.ts";
import { box, unwrap } from "../core/scalars.ts";
import { pickAxis, transpose } from "../core/views.ts";
import { filled, range } from "../routines/creation.ts";
import { take } from "../routines/joining.ts";
import { equality } from "../routines/numerics.ts";
import { matmul } from "../routines/products.ts";
import { deliver } from "../routines/reductions.ts";
import { flatNonzero, putFlat } from "../routines/selection.ts";
import { swapAxes } from "../routines/shapes.ts";
import { partitioner, sort } from "../routines/sorting.ts";
import { arrayRepr, arrayStr } from "../text/arrays.ts";
import { anyTrue } from "../ufuncs/arithmetic.ts";
import { equal } from "../ufuncs/table.ts";
import { upstreamNames } from "../upstream.ts";
import { item, sharedMethods } from "./methods.ts";
import { inPlaceMethods, isOperand, operatorMethods } from "./operators.ts";
import { arrayShortcuts } from "./shortcuts.ts";

/** An object that shows one side of an array: its `flat` or its `flags`. */
class Aspect extends PyObject {
  constructor(
    public type: PyType,
    readonly array: NDArray,
  ) {
    super();
  }
}

function iterate(array: NDArray): NativeIterator {
  if (array.ndim === 0) throw typeError("iteration over a 0-d array");
  const { dtype, storage, offset, shape, strides } = array;
  const file = dataFileOf(array);
  let index = 0;
  return new NativeIterator(() => {
    if (index >= shape[0]) return undefined;
    return shape.length > 1
      ? pickAxis(array, 0, index++)
      : markFrom(file, box(dtype, storage.get(offset + index++ * strides[0])));
  });
}

const flatType = defineClass<Aspect>("numpy.flatiter", {
  methods: {
    __iter__: ({ array }) => iterate(markFrom(dataFileOf(array), ravel(array))),
    __len__: ({ array }) => array.size,
    __array__: ({ array }) => ravel(array),
    __getitem__({ array }, key) {
      const picked = getItem(ravel(array), key);
      return markFrom(dataFileOf(array), picked instanceof NDArray ? copy(picked) : picked);
    },
    __setitem__({ array }, key, value) {
      putFlat(markFrom(dataFileOf(value), array), subarray(range(array.size), key), value);
    },
  },
  upstreamNames: upstreamNames("numpy.flatiter"),
});

function setWriteable(array: NDArray, value: Value): void {
  const writeable = immediately(truth(value));
  if (writeable && array.base?.writeable === false)
    throw valueError("cannot set WRITEABLE flag to True of this array");
  array.writeable = writeable;
}

const FLAGS: Readonly<Record<string, (aspect: Aspect) => boolean>> = {
  c_contiguous: ({ array }) => array.isContiguous,
  contiguous: ({ array }) => array.isContiguous,
  f_contiguous: ({ array }) => transpose(array).isContiguous,
  owndata: ({ array }) => array.base === null,
  writeable: ({ array }) => array.writeable,
};

const flagsType = defineClass<Aspect>("numpy.flagsobj", {
  properties: {
    ...FLAGS,
    writeable: { get: FLAGS.writeable, set: ({ array }, value) => setWriteable(array, value) },
  },
  methods: {
    __getitem__(flags, key) {
      const name = asString(key)
        .toLowerCase()
        .replace(/^[cf]$/, "$&_contiguous");
      if (!Object.hasOwn(FLAGS, name)) throw pyError("KeyError", "Unknown flag");
      return FLAGS[name](flags);
    },
    __repr__: (flags) =>
      [
        ...Object.entries(FLAGS)
          .filter(([name]) => name !== "contiguous")
          .map(([name, read]) => [name, read(flags)]),
        ["aligned", true],
        ["writebackifcopy", false],
      ]
        .map(([name, holds]) => `  ${String(name).toUpperCase()} : ${holds ? "True" : "False"}\n`)
        .join(""),
  },
});

function onlyElement(array: NDArray): Value {
  if (array.ndim > 0) throw typeError("only 0-dimensional arrays can be converted to Python scalars");
  return item(array);
}

function* product(left: Value, right: Value): Task<Value> {
  return unwrap(yield* matmul(asArray(left), asArray(right)));
}

export const sharedProperties = {
  dtype: (array: NDArray) => array.dtype,
  ndim: (array: NDArray) => array.ndim,
  size: (array: NDArray) => array.size,
  itemsize: (array: NDArray) => array.dtype.itemsize,
  nbytes: (array: NDArray) => array.size * array.dtype.itemsize,
  shape: (array: NDArray) => new PyTuple(array.shape),
  strides: ({ strides, dtype }: NDArray) => new PyTuple(strides.map((stride) => stride * dtype.itemsize + 0)),
  T: (array: NDArray) => transpose(array),
  real: (array: NDArray) => array,
  imag: (array: NDArray) => allocate(array.dtype, array.shape),
};

implementClass<NDArray>(arrayType, {
  doc: "An array of elements of one dtype.",
  new: ["shape, dtype=None", (shape, dtype) => allocate(asDataType(dtype), asIntegers(shape))],
  upstreamNames: upstreamNames("numpy.ndarray"),
  values: { __hash__: null },
  shortcuts: arrayShortcuts,
  classMethods: { "__class_getitem__(cls, item)": (cls) => cls },
  properties: {
    ...sharedProperties,
    shape: {
      get: sharedProperties.shape,
      set(array, value) {
        const layout = reshapeLayout(array, completeShape(array.size, asIntegers(value)));
        if (!layout)
          throw pyError(
            "AttributeError",
            "Incompatible shape for in-place modification. Use `.reshape()` to make a copy with the desired shape.",
          );
        [array.shape, array.strides] = [layout.shape, layout.strides];
      },
    },
    mT: (array) => swapAxes(array, -1, -2),
    base: (array) => array.base,
    flags: (array) => new Aspect(flagsType, array),
    flat: {
      get: (array) => new Aspect(flatType, array),
      set: (array, value) => putFlat(markFrom(dataFileOf(value), array), range(array.size), value),
    },
  },
  methods: {
    ...operatorMethods,
    ...inPlaceMethods,
    ...sharedMethods,
    __getitem__: getItem,
    __setitem__: setItem,
    __delitem__(_array, _key) {
      throw valueError("cannot delete array elements");
    },
    __iter__: iterate,
    __len__(array) {
      if (array.ndim === 0) throw typeError("len() of unsized object");
      return array.shape[0];
    },
    *__contains__(array, value) {
      return yield* anyTrue(yield* equality(equal, array, value));
    },
    __bool__(array) {
      if (array.size === 1) return truth(item(array));
      throw valueError(
        array.size === 0
          ? "The truth value of an empty array is ambiguous. Use `array.size > 0` to check that an array is not empty."
          : "The truth value of an array with more than one element is ambiguous. Use a.any() or a.all()",
      );
    },
    __int__: (array) => invoke(intType, [onlyElement(array)]),
    __float__: (array) => invoke(floatType, [onlyElement(array)]),
    __index__(array) {
      if (array.ndim === 0 && array.dtype.isInteger) return array.first;
      throw typeError("only integer scalar arrays can be converted to a scalar index");
    },
    __matmul__: (array, other) => (isOperand(array, other) ? product(array, other) : NotImplemented),
    __rmatmul__: (array, other) => (isOperand(array, other) ? product(other, array) : NotImplemented),
    *__imatmul__(array, other) {
      if (!isOperand(array, other)) return NotImplemented;
      const result = yield* matmul(array, asArray(other));
      checkCast(result.dtype, array.dtype, "same_kind", "ufunc 'matmul' output");
      return deliver(result, array);
    },
    __str__: (array) => arrayStr(array),
    __repr__: (array) => arrayRepr(array),
    "__format__(spec: str)"(array, specification: string) {
      if (array.ndim === 0) return formatted(item(array), specification);
      if (specification !== "")
        throw typeError("unsupported format string passed to numpy.ndarray.__format__");
      return arrayStr(array);
    },
    __bytes__: (array) => new PyBytes(bytesOf(array).slice()),
    *"partition(kth, axis: int=-1)"(array, pivots, axis: number) {
      assign(array, yield* partitioner(sort)(array, pivots, axis));
    },
    "__deepcopy__(memo)": (array) => copy(array),
    "compress(condition: array, axis: int=None)": (array, condition: NDArray, axis: number | null) =>
      take(...alongAxis(array, axis), flatNonzero(condition)),
    "fill(value)": (array, value) =>
      void filled(array, scalarArray(array.dtype, toElement(value, array.dtype))),
    "setflags(write=None)": (array, value) => (value === null ? null : setWriteable(array, value)),
    *"sort(axis: int=-1, kind=None, order=!, *, stable=None)"(array, axis: number) {
      assign(array, yield* sort(array, axis));
    },
  },
});
