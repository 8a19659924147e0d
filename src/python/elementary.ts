/**
 * `pow`, `exp` and `log`, computed in twice a float's precision and then rounded. JavaScript's own are often one
 * unit off in the last place, where the C library under CPython almost never is, and programs print that digit.
 */

/** The unevaluated sum of two floats. */
type Wide = readonly [high: number, low: number];

const LN2: Wide = [Math.LN2, 2.3190468138462996e-17];
const LOG10_OF_2: Wide = [0.30102999566361177, 3.694239077158931e-13];

function sum(a: number, b: number): Wide {
  const high = a + b;
  const part = high - a;
  return [high, a - (high - part) + (b - part)];
}

/** The upper 26 bits of a float (Veltkamp's split). */
function upperHalf(value: number): number {
  const spread = value * 134217729;
  return spread - (spread - value);
}

/** What rounding takes from `a * b` (Dekker's product). */
function productError(a: number, b: number): number {
  const aHigh = upperHalf(a);
  const bHigh = upperHalf(b);
  return aHigh * bHigh - a * b + aHigh * (b - bHigh) + (a - aHigh) * bHigh + (a - aHigh) * (b - bHigh);
}

function add(a: Wide, b: Wide): Wide {
  const rough = sum(a[0], b[0]);
  return sum(rough[0], rough[1] + a[1] + b[1]);
}

function multiply(a: Wide, b: Wide): Wide {
  return sum(a[0] * b[0], productError(a[0], b[0]) + a[0] * b[1] + a[1] * b[0]);
}

function divide(a: Wide, b: Wide): Wide {
  const rough = a[0] / b[0];
  return sum(rough, add(a, multiply(b, [-rough, 0]))[0] / b[0]);
}

const TABLE_SIZE = 256;
const rootsOfTwo = new Array<Wide | undefined>(TABLE_SIZE).fill(undefined);
/** ln 2 / TABLE_SIZE, in a first part short enough to multiply by exactly, and the rest. */
const STRIDE_HIGH = upperHalf(Math.LN2) / TABLE_SIZE;
const STRIDE_LOW = (Math.LN2 - upperHalf(Math.LN2) + LN2[1]) / TABLE_SIZE;

/** `2 ** (index / TABLE_SIZE)`, by Taylor's series. */
function rootOfTwo(index: number): Wide {
  const x = multiply(LN2, [index / TABLE_SIZE, 0]);
  let series: Wide = [1, 0];
  for (let n = 26; n >= 1; n--) series = add([1, 0], divide(multiply(series, x), [n, 0]));
  return series;
}

/** The exponential of `high + low`. */
function exponential(high: number, low: number): Wide {
  const strides = Math.round(high * (TABLE_SIZE / Math.LN2));
  const index = strides & (TABLE_SIZE - 1);
  rootsOfTwo[index] ??= rootOfTwo(index);
  const root = rootsOfTwo[index];
  const coarse = high - strides * STRIDE_HIGH;
  const fine = low - strides * STRIDE_LOW;
  const r = coarse + fine;
  const tail = coarse - r + fine + r * r * (1 / 2 + r * (1 / 6 + r * (1 / 24 + r * (1 / 120 + r / 720))));
  const rise = root[0] * r;
  const head = root[0] + rise;
  const rest = root[0] - head + rise + (productError(root[0], r) + root[0] * tail + root[1] * (1 + r));
  const scale = 2 ** ((strides - index) / TABLE_SIZE);
  return [(head + rest) * scale, (head - (head + rest) + rest) * scale];
}

/** One Newton step from JavaScript's logarithm. */
function logarithm(x: number): Wide {
  const rough = Math.log(x);
  const inverse = exponential(-rough, 0);
  return sum(rough, x * inverse[0] - 1 + productError(x, inverse[0]) + x * inverse[1]);
}

function smallPower(base: number, exponent: number): number {
  let product = base;
  let error = 0;
  for (let count = 1; count < exponent; count++) {
    error = error * base + productError(product, base);
    product *= base;
  }
  return product + error;
}

/** Whether the arithmetic above is safe from overflow and underflow. */
function isModerate(value: number): boolean {
  return value > 1e-290 && value < 1e290;
}

export function exp(x: number): number {
  return Math.abs(x) < 660 ? exponential(x, 0)[0] : Math.exp(x);
}

export function log(x: number): number {
  return isModerate(x) ? logarithm(x)[0] : Math.log(x);
}

export function log2(x: number): number {
  return isModerate(x) ? divide(logarithm(x), LN2)[0] : Math.log2(x);
}

/** The C library's own is less exact, so this follows its steps: the exponent's share, then the mantissa's. */
export function log10(x: number): number {
  if (!isModerate(x)) return Math.log10(x);
  let exponent = Math.floor(Math.log2(x));
  if (2 ** exponent > x) exponent--;
  if (exponent < 0) exponent++;
  return exponent * LOG10_OF_2[1] + Math.LOG10E * log(x / 2 ** exponent) + exponent * LOG10_OF_2[0];
}

/** C's `pow`. */
export function power(base: number, exponent: number): number {
  if (exponent === 2) return base * base;
  if (exponent === 0.5 && base > 0) return Math.sqrt(base);
  if (base === 1 || (base === -1 && Math.abs(exponent) === Infinity)) return 1;
  if (base === 10 && Number.isSafeInteger(exponent)) return Number(`1e${exponent}`);
  if (Number.isInteger(exponent) && exponent > 0 && exponent <= 16) {
    const result = smallPower(base, exponent);
    if (isModerate(Math.abs(result))) return result;
  }
  const rough = base ** exponent;
  if (!isModerate(Math.abs(rough)) || !isModerate(Math.abs(base)) || !isModerate(Math.abs(exponent)))
    return rough;
  const scaled = multiply(logarithm(Math.abs(base)), [exponent, 0]);
  return Math.sign(rough) * exponential(scaled[0], scaled[1])[0];
}

/** The length of a vector. */
export function hypotenuse(coordinates: readonly number[]): number {
  const squares = coordinates.reduce<Wide>((total, x) => add(total, multiply([x, 0], [x, 0])), [0, 0]);
  if (!isModerate(squares[0])) return Math.hypot(...coordinates);
  const rough = Math.sqrt(squares[0]);
  return rough + add(squares, multiply([rough, 0], [-rough, 0]))[0] / (2 * rough);
}

/** The dot product of two vectors, rounded once. */
export function dotProduct(left: readonly number[], right: readonly number[]): number {
  const [precise] = left.reduce<Wide>(
    (total, x, index) => add(total, multiply([x, 0], [right[index], 0])),
    [0, 0],
  );
  return Number.isNaN(precise) ? left.reduce((total, x, index) => total + x * right[index], 0) : precise;
}
