/** The error and gamma functions, which JavaScript lacks. They are good to about 14 digits. */
import { exp, log, power } from "../elementary.ts";

const ROOT_PI = Math.sqrt(Math.PI);

/** Below this the power series is best, and above it the continued fraction. */
const CROSSOVER = 1;

export function erf(x: number): number {
  if (!(Math.abs(x) < CROSSOVER)) return Math.sign(x) * (1 - erfc(Math.abs(x)));
  let series = 0;
  for (let n = 25; n >= 1; n--) series = (-(x * x) / n) * (1 / (2 * n + 1) + series);
  return x && ((x + x * series) * 2) / ROOT_PI;
}

export function erfc(x: number): number {
  if (x <= -CROSSOVER) return 2 - erfc(-x);
  if (x < CROSSOVER) return 1 - erf(x);
  if (x > 30) return 0;
  let fraction = x;
  for (let n = 300; n >= 1; n--) fraction = x + n / 2 / fraction;
  return exp(-x * x) / fraction / ROOT_PI;
}

/** Stirling's series is accurate from here up. */
const STIRLING_FROM = 12;

/** What Stirling's formula leaves out of the logarithm of gamma. */
function stirlingCorrection(x: number): number {
  const terms = [1 / 12, -1 / 360, 1 / 1260, -1 / 1680, 1 / 1188, -691 / 360360, 1 / 156];
  return terms.reduceRight((total, term) => term + total / (x * x)) / x;
}

/** NaN at the poles. */
export function gamma(x: number): number {
  if (x <= 0 && Math.floor(x) === x) return Number.NaN;
  if (x > 172) return Infinity;
  if (x < 0) return Math.PI / (Math.sin(Math.PI * (x % 2)) * gamma(1 - x));
  if (x === 1 || x === 0.5) return x === 1 ? 1 : 1.7724538509055159;
  if (Number.isInteger(2 * x) && x < 24) return (x - 1) * gamma(x - 1);
  if (x < STIRLING_FROM) return gamma(x + 1) / x;
  const half = power(x, x / 2 - 0.25);
  return Math.sqrt(2 * Math.PI) * half * exp(-x) * half * exp(stirlingCorrection(x));
}

export function logGamma(x: number): number {
  if (Math.abs(x) === Infinity) return Infinity;
  if (x < -STIRLING_FROM && !Number.isInteger(x))
    return log(Math.PI / Math.abs(Math.sin(Math.PI * (x % 2)))) - logGamma(1 - x);
  if (x < STIRLING_FROM) return log(Math.abs(gamma(x)));
  return (x - 0.5) * log(x) - x + log(2 * Math.PI) / 2 + stirlingCorrection(x);
}
