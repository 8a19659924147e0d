/** Ufuncs on single numbers, which Python loops make the hottest path of all. */
import { PyFloat, type Value } from "#python/values.ts";
import { toElement } from "../core/casts.ts";
import { promoteWeak, weakType } from "../core/coerce.ts";
import { bool, type DataType, float64, promote } from "../core/dtypes.ts";
import { Fault, flag, reportFaults, takeFaults } from "../core/faults.ts";
import { BOOLS, box, Float64, isScalar } from "../core/scalars.ts";
import type { Element } from "../core/storage.ts";
import type { Ufunc } from "./ufunc.ts";

/** The operators that warn when an integer scalar wraps. Arrays wrap silently. */
const WARN_OF_WRAPPING = new Set(["add", "subtract", "multiply", "negative", "absolute"]);

function elementIn(dtype: DataType, value: Value): Element {
  if (dtype === float64 && value instanceof PyFloat) return value.value;
  if (isScalar(value)) return dtype === value.dtype ? value.value : dtype.convert(value.value);
  return dtype.convert(toElement(value, dtype));
}

/** Gives `undefined` unless both operands are NumPy scalars or Python numbers. */
export function applyToScalars(
  ufunc: Ufunc,
  left: Value,
  right: Value,
  isOperator: boolean,
): Value | undefined {
  const isLeftStrong = isScalar(left);
  const isRightStrong = isScalar(right);
  const first = isLeftStrong ? left.dtype : weakType(left);
  const second = isRightStrong ? right.dtype : weakType(right);
  if (!first || !second) return undefined;
  if (ufunc.comparesIntegers(first, second)) {
    return box(
      bool,
      ufunc.kernel(first)(isLeftStrong ? left.value : left, isRightStrong ? right.value : right, first),
    );
  }
  let common = first;
  if (isLeftStrong === isRightStrong) common = promote(first, second);
  else common = isLeftStrong ? promoteWeak(first, second) : promoteWeak(second, first);
  const dtype = ufunc.loopType(common);
  const x = elementIn(dtype, left);
  const y = elementIn(dtype, right);
  const exact = ufunc.kernel(dtype)(x, y, dtype);
  const resultType = ufunc.gives ?? dtype;
  if (resultType === bool) return BOOLS[exact ? 1 : 0];
  if (resultType === float64 && Number.isFinite(exact)) return new Float64(exact as number);
  const result = resultType.convert(exact);
  if (resultType.kind === "f") {
    if (!Number.isFinite(result)) ufunc.diagnose(result as number, x as number, y as number);
  } else if (result !== exact && isOperator && WARN_OF_WRAPPING.has(ufunc.name)) flag(Fault.over, 0);
  const faults = takeFaults();
  if (faults) reportFaults(faults, isOperator ? `scalar ${ufunc.name}` : ufunc.name);
  return box(resultType, result);
}
