/** Marsaglia and Tsang's ziggurat of 256 layers, for the normal and exponential variates of a `Generator`. */
import { exp, log } from "#python/elementary.ts";
import { divideToFloat } from "#python/numbers.ts";
import type { Stream } from "./streams.ts";

const LAYERS = 256;

interface Ziggurat {
  /** Layer 0 is the base, with the tail folded into it; the others widen from the top. */
  readonly widths: readonly number[];
  readonly heights: readonly number[];
  /** The share of each layer that lies wholly under the curve. */
  readonly cores: readonly number[];
}

function zigguratOf(widths: readonly number[], density: (x: number) => number): Ziggurat {
  return {
    widths,
    heights: widths.map((width, layer) => (layer === 0 ? 1 : density(width))),
    cores: widths.map((width, layer) => (layer === 1 ? 0 : (widths.at(layer - 1) as number) / width)),
  };
}

const NORMAL_EDGE = 3.654152885361009;
const NORMAL_AREA = 0.004928673233974652;
/** NumPy's table was computed in doubles, with an `exp` that rounded this layer's height the wrong way. */
const MISROUNDED_LAYER = 38;

function normalZiggurat(): Ziggurat {
  const density = (x: number): number => exp(-0.5 * x * x);
  const widths = new Array<number>(LAYERS).fill(NORMAL_EDGE);
  widths[0] = NORMAL_AREA / density(NORMAL_EDGE);
  for (let layer = LAYERS - 1; layer > 1; layer--) {
    const height = density(widths[layer]) + (layer === MISROUNDED_LAYER ? Number.EPSILON / 2 : 0);
    widths[layer - 1] = Math.sqrt(-2 * log(NORMAL_AREA / widths[layer] + height));
  }
  return zigguratOf(widths, density);
}

/** NumPy's exponential table is correctly rounded, so it is computed in fixed point with this unit. */
const ONE = 10n ** 40n;
const EXPONENTIAL_EDGE = 76971174701310497140446280481n * 10n ** 12n;

function fixedExp(x: bigint): bigint {
  let sum = 0n;
  for (let [term, index] = [ONE, 1n]; term !== 0n; index++)
    [sum, term] = [sum + term, (term * x) / (index * ONE)];
  return sum;
}

function exponentialZiggurat(): Ziggurat {
  let [width, height] = [EXPONENTIAL_EDGE, fixedExp(-EXPONENTIAL_EDGE)];
  const area = (width + ONE) * height;
  const widths = [width];
  while (widths.length < LAYERS - 1) {
    height += area / width;
    // One of Newton's steps doubles the digits of the logarithm.
    const rough = BigInt(Math.round(-Math.log(divideToFloat(height, ONE)) * 1e15)) * (ONE / 10n ** 15n);
    width = rough + ONE - (height * fixedExp(rough)) / ONE;
    widths.unshift(width);
  }
  return zigguratOf(
    [EXPONENTIAL_EDGE + ONE, ...widths].map((each) => divideToFloat(each, ONE)),
    (x) => Math.exp(-x),
  );
}

let normalTable: Ziggurat | undefined;
let exponentialTable: Ziggurat | undefined;

/** Whether a point at `x`, at a uniform height within its layer, is under the curve. */
function isUnder({ heights }: Ziggurat, layer: number, uniform: number, density: number): boolean {
  return (heights[layer - 1] - heights[layer]) * uniform + heights[layer] < density;
}

function uniformOf(stream: Stream, isSingle: boolean): number {
  return isSingle ? stream.nextSingle() : stream.nextDouble();
}

/** `isSingle` draws as NumPy does for float32. */
export function zigguratNormal(stream: Stream, isSingle = false): number {
  normalTable ??= normalZiggurat();
  const { widths, cores } = normalTable;
  for (;;) {
    const bits = isSingle ? stream.nextUint32() : stream.nextLow();
    const layer = bits & 255;
    const fraction = isSingle
      ? (bits >>> 9) / 2 ** 23
      : ((stream.high & 0x1fffffff) * 2 ** 23 + (bits >>> 9)) / 2 ** 52;
    const x = (bits & 256 ? -fraction : fraction) * (isSingle ? Math.fround(widths[layer]) : widths[layer]);
    if (fraction < cores[layer]) return x;
    if (layer > 0 && isUnder(normalTable, layer, uniformOf(stream, isSingle), Math.exp(-0.5 * x * x)))
      return x;
    while (layer === 0) {
      const beyond = -log(1 - uniformOf(stream, isSingle)) * (1 / NORMAL_EDGE);
      if (-2 * log(1 - uniformOf(stream, isSingle)) > beyond * beyond)
        return (bits & (2 ** 17) ? -1 : 1) * (NORMAL_EDGE + beyond);
    }
  }
}

export function zigguratExponential(stream: Stream): number {
  exponentialTable ??= exponentialZiggurat();
  const { widths, cores } = exponentialTable;
  for (;;) {
    const bits = stream.nextLow();
    const layer = (bits >>> 3) & 255;
    const fraction = (stream.high * 2 ** 21 + (bits >>> 11)) / 2 ** 53;
    const x = fraction * widths[layer];
    if (fraction < cores[layer]) return x;
    if (layer === 0) return widths[LAYERS - 1] - log(1 - stream.nextDouble());
    if (isUnder(exponentialTable, layer, stream.nextDouble(), Math.exp(-x))) return x;
  }
}
