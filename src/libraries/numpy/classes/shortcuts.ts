/** What loops over elements do most, spared the lookup and call of a special method. */
import type { Shortcuts, Value } from "#python/values.ts";
import { checkWriteable, toElement } from "../core/casts.ts";
import { elementOffset } from "../core/indexing.ts";
import type { NDArray } from "../core/ndarray.ts";
import { areMarksAbout, dataFileOf, markFrom } from "../core/provenance.ts";
import { box, type Scalar } from "../core/scalars.ts";
import { applyToScalars } from "../ufuncs/scalars.ts";
import { OPERATOR_UFUNCS } from "./operators.ts";

function derived(result: Value, first: Value, second: Value): Value {
  return areMarksAbout ? markFrom(dataFileOf(first) ?? dataFileOf(second), result) : result;
}

export const scalarShortcuts: Shortcuts = {
  operate(operator, left, right) {
    const ufunc = OPERATOR_UFUNCS.get(operator);
    const result = ufunc && applyToScalars(ufunc, left, right, true);
    return result && derived(result, left, right);
  },
  truth: (scalar: Scalar) => scalar.value !== 0,
};

export const arrayShortcuts: Shortcuts = {
  getItem(array: NDArray, key) {
    const offset = elementOffset(array, key);
    return offset === undefined
      ? undefined
      : derived(box(array.dtype, array.storage.get(offset)), array, key);
  },
  setItem(array: NDArray, key, value) {
    const offset = elementOffset(array, key);
    if (offset === undefined) return false;
    checkWriteable(array);
    array.storage.set(offset, toElement(value, array.dtype));
    derived(array, key, value);
    return true;
  },
};
