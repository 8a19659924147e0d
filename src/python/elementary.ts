/**
 * `pow`, `exp` and `log`, computed in twice a float's precision and then rounded. JavaScript's own are often one
 * unit off in the last place, where the C library under CPython almost never is, and programs print that digit.
 */

/** The unevaluated sum of two floats. */
type Wide = readonly [high: number, low: number];

const LN2: Wide = [Math.LN2, 2.3190468138462996e-17];
const LN10: Wide = [Math.LN10, -2.1707562233822494e-16];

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

function divide(a: Wide, b: Wide): number {
  const rough = a[0] / b[0];
  return rough + add(a, multiply(b, [-rough, 0]))[0] / b[0];
}

/** `exp(x) = (1 + growth) * 2 ** doublings`. */
function exponential(x: Wide): { growth: Wide; doublings: number } {
  const doublings = Math.round(x[0] / Math.LN2);
  const rest = add(x, multiply(LN2, [-doublings, 0]));
  const r = rest[0] / 64;
  const small: Wide = [r, rest[1] / 64];
  const tail =
    r * r * r * (1 / 6 + r * (1 / 24 + r * (1 / 120 + r * (1 / 720 + r * (1 / 5040 + r / 40320)))));
  let growth = add(add(small, multiply(small, [r / 2, small[1] / 2])), [tail, 0]);
  for (let halvings = 0; halvings < 6; halvings++) growth = multiply(growth, add(growth, [2, 0]));
  return { growth, doublings };
}

function roundedExponential(x: Wide): number {
  const { growth, doublings } = exponential(x);
  return add(growth, [1, 0])[0] * 2 ** doublings;
}

/** One Newton step from JavaScript's logarithm. */
function logarithm(x: number): Wide {
  const rough = Math.log(x);
  const { growth, doublings } = exponential([-rough, 0]);
  const scaled = x * 2 ** doublings;
  return sum(rough, add(sum(scaled, -1), multiply(growth, [scaled, 0]))[0]);
}

/** Whether the arithmetic above is safe from overflow and underflow. */
function isModerate(value: number): boolean {
  return value > 1e-290 && value < 1e290;
}

export function exp(x: number): number {
  return Math.abs(x) < 660 ? roundedExponential([x, 0]) : Math.exp(x);
}

export function log(x: number): number {
  return isModerate(x) ? logarithm(x)[0] : Math.log(x);
}

export function log2(x: number): number {
  return isModerate(x) ? divide(logarithm(x), LN2) : Math.log2(x);
}

export function log10(x: number): number {
  return isModerate(x) ? divide(logarithm(x), LN10) : Math.log10(x);
}

/** C's `pow`. */
export function power(base: number, exponent: number): number {
  if (exponent === 2) return base * base;
  if (exponent === 0.5 && base > 0) return Math.sqrt(base);
  if (base === 1 || (base === -1 && Math.abs(exponent) === Infinity)) return 1;
  if (base === 10 && Number.isSafeInteger(exponent)) return Number(`1e${exponent}`);
  const rough = base ** exponent;
  if (!isModerate(Math.abs(rough)) || !isModerate(Math.abs(base)) || !isModerate(Math.abs(exponent)))
    return rough;
  return Math.sign(rough) * roundedExponential(multiply(logarithm(Math.abs(base)), [exponent, 0]));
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
