// ONNX compares in float32, and a host in fixed point. This finds the fixed-point test that agrees with it.
import { type FixedDType, headroom } from "#ir/dtype.ts";

const single = new Float32Array(1);
const singleBits = new Int32Array(single.buffer);

/** Halfway from a float32 to the next one up or down: where numbers stop rounding to it. */
function edgeOf(threshold: number, direction: 1 | -1): number {
  if (threshold === 0) return direction * 2 ** -150;
  single[0] = threshold;
  singleBits[0] += direction * Math.sign(threshold);
  return (threshold + single[0]) / 2;
}

function roundToEven(value: number): number {
  const rounded = Math.round(value);
  return rounded - value === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
}

function nextFloat64(value: number): number {
  // Just over half the spacing, so that the sum rounds to the neighbour.
  return value + Math.abs(value) * 2 ** -53 * (1 + 2 ** -10);
}

/**
 * The value c for which `x < c`, once both are encoded, is ONNX's `x < threshold` or, if `inclusive`,
 * `x <= threshold`. Whatever ONNX would see as equal to the threshold is encoded on the threshold's side.
 */
export function cutFor(threshold: number, inclusive: boolean, isDouble: boolean, dtype: FixedDType): number {
  const scale = 2 ** dtype.fractional;
  const seen = isDouble ? Number : Math.fround;
  const passes = (x: number): boolean => (inclusive ? seen(x) <= threshold : seen(x) < threshold);
  const edge = (isDouble ? threshold : edgeOf(Math.fround(threshold), inclusive ? 1 : -1)) * scale;
  const nearest = roundToEven(edge);
  // Numbers on both sides of the edge may be encoded as `nearest`. They go with the threshold, unless that
  // would misplace a whole number: LightGBM sets zero apart with thresholds of ±1e-35.
  const isBelow = Number.isInteger(nearest / scale) ? passes(nearest / scale) : inclusive;
  const units = isBelow ? Math.max(nearest + 1, nextFloat64(nearest)) : nearest;
  // The clear computation does not round x, so it gets the least value that is encoded as these units.
  const least =
    [units - 0.5, nextFloat64(units - 0.5)].find((value) => roundToEven(value) === units) ?? units;
  const limit = 2 ** headroom(dtype.fractional) * (1 - 2 ** -50);
  return Math.max(-limit, Math.min(least / scale, limit));
}
