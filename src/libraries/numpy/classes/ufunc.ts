import { itemsOf } from "#python/convert.ts";
import { typeError, valueError } from "#python/errors.ts";
import { andThen, type Outcome } from "#python/outcome.ts";
import type { PyTuple, Value } from "#python/values.ts";
import { checkWriteable, elementsOf, reshape } from "../core/casts.ts";
import { asArray, asIntegers, asOperand, commonType, operandAs } from "../core/coerce.ts";
import { implementClass } from "../core/define.ts";
import { bool, type DataType } from "../core/dtypes.ts";
import { reportFaults, takeFaults } from "../core/faults.ts";
import { checkedIndex, selectedOffsets } from "../core/indexing.ts";
import { NDArray } from "../core/ndarray.ts";
import { dataFileOf, markFrom } from "../core/provenance.ts";
import { unwrap } from "../core/scalars.ts";
import { broadcastTo, normaliseAxis, sliceAxis } from "../core/views.ts";
import { stack } from "../routines/joining.ts";
import { deliver, fold, reduced } from "../routines/reductions.ts";
import { applied, type UfuncOptions } from "../ufuncs/apply.ts";
import { accumulate, reduce } from "../ufuncs/fold.ts";
import { applyToScalars } from "../ufuncs/scalars.ts";
import { type Ufunc, ufuncType } from "../ufuncs/ufunc.ts";
import { upstreamNames } from "../upstream.ts";

function binary(ufunc: Ufunc, method: string): Ufunc {
  if (ufunc.arity !== 2) throw valueError(`${method} only supported for binary functions`);
  return ufunc;
}

function delivered(ufunc: Ufunc, inputs: readonly Value[], options?: UfuncOptions): Outcome {
  return andThen(applied(ufunc, inputs, options), (result) => options?.out ?? unwrap(result));
}

/** `np.add.at`: unlike `a[key] += values`, it acts once for each time that an element is named. */
function applyAt(ufunc: Ufunc, array: NDArray, key: Value, given: Value = array): void {
  checkWriteable(array, "output array");
  const places = selectedOffsets(array, key);
  const operand = asOperand(given);
  const dtype = ufunc.loopType(commonType([array, operand]));
  if (!dtype.isNumeric && dtype !== array.dtype) throw ufunc.mismatch();
  const values =
    ufunc.arity === 2 ? elementsOf(broadcastTo(operandAs(operand, dtype), places.shape)).slice() : [];
  const kernel = ufunc.kernel(dtype);
  let index = 0;
  for (const place of elementsOf<number>(places))
    array.storage.set(place, kernel(array.storage.get(place), values[index++], dtype));
  reportFaults(takeFaults(), ufunc.name);
}

implementClass<Ufunc>(ufuncType, {
  upstreamNames: upstreamNames("numpy.ufunc"),
  properties: {
    __name__: (ufunc) => ufunc.name,
    nin: (ufunc) => ufunc.arity,
    nout: () => 1,
    identity: (ufunc) => ufunc.definition.identity ?? null,
  },
  methods: {
    __repr__: (ufunc) => `<ufunc '${ufunc.name}'>`,
    "__call__(*args, out=None, where: array=None, dtype: dtype=None, casting: str='same_kind', order=!, subok=!, signature=!)"(
      ufunc,
      { items }: PyTuple,
      given,
      where: NDArray | null,
      dtype: DataType | null,
      casting: string,
    ) {
      const { name, arity } = ufunc;
      if (items.length < arity || items.length > arity + 1) {
        throw typeError(
          `${name}() takes from ${arity} to ${arity + 1} positional arguments but ${items.length} ${items.length === 1 ? "was" : "were"} given`,
        );
      }
      const out = items[arity] ?? itemsOf(given)?.[0] ?? given;
      if (out !== null && !(out instanceof NDArray)) throw typeError("return arrays must be of ArrayType");
      const quick =
        out || where || dtype ? undefined : applyToScalars(ufunc, items[0], items[arity - 1], false);
      return (
        quick ??
        delivered(ufunc, items.slice(0, arity), { out, where: where && asArray(where, bool), dtype, casting })
      );
    },
    "reduce(array: array, axis=0, dtype: dtype=None, out=None, keepdims: bool=False, initial=?, where: array=None)":
      (
        ufunc,
        array: NDArray,
        axis,
        dtype: DataType | null,
        out,
        keeps: boolean,
        initial: Value | undefined,
        where: NDArray | null,
      ) =>
        reduced(array, axis, keeps, out, (axes) =>
          fold(binary(ufunc, "reduce"), array, axes, dtype, initial, where),
        ),
    *"accumulate(array: array, axis: int=0, dtype: dtype=None, out=None)"(
      ufunc,
      array: NDArray,
      axis: number,
      dtype: DataType | null,
      out,
    ) {
      return deliver(
        yield* accumulate(binary(ufunc, "accumulate"), array, normaliseAxis(axis, array.ndim), dtype),
        out,
      );
    },
    *"reduceat(array: array, indices, axis: int=0, dtype: dtype=None)"(
      ufunc,
      array: NDArray,
      indices,
      along: number,
      dtype: DataType | null,
    ) {
      const axis = normaliseAxis(along, array.ndim);
      const starts = asIntegers(indices).map((index) => checkedIndex(index, array.shape[axis], axis));
      const parts: NDArray[] = [];
      for (const [at, start] of starts.entries()) {
        const count = Math.max(1, (starts[at + 1] ?? array.shape[axis]) - start);
        parts.push(
          yield* reduce(binary(ufunc, "reduceat"), sliceAxis(array, axis, start, count), [axis], dtype),
        );
      }
      return yield* stack(parts, axis);
    },
    "outer(A: array, B: array, /)": (ufunc, first: NDArray, second: NDArray) =>
      delivered(
        binary(ufunc, "outer product"),
        [reshape(first, [...first.shape, ...second.shape.map(() => 1)]), second],
        {},
      ),
    "at(a: array, indices, b=?, /)"(ufunc, array: NDArray, key, values?: Value) {
      if (ufunc.arity === 2 && values === undefined) throw valueError("second operand needed for ufunc");
      applyAt(ufunc, markFrom(dataFileOf(values) ?? dataFileOf(key), array), key, values);
    },
  },
});
