/** Variates that count, by the algorithms whose draws NumPy's streams depend on. */
import type { Sampler } from "./sampler.ts";

/** The logarithm of `count!`, by Stirling's series past the small cases. */
function logFactorial(count: number): number {
  if (count < 16) return count < 2 ? 0 : Math.log(count) + logFactorial(count - 1);
  return (count + 0.5) * Math.log(count) - count + 0.5 * Math.log(2 * Math.PI) + stirlingCorrection(count);
}

function stirlingCorrection(x: number): number {
  const square = x * x;
  return (1 / 12 - (1 / 360 - (1 / 1260 - 1 / 1680 / square) / square) / square) / x;
}

/** By multiplying uniforms for small means, and otherwise by Hörmann's transformed rejection (PTRS). */
export function poisson(sampler: Sampler, mean: number): number {
  if (mean < 10) {
    let count = 0;
    if (mean > 0)
      for (let product = sampler.uniform(); product > Math.exp(-mean); product *= sampler.uniform()) count++;
    return count;
  }
  const b = 0.931 + 2.53 * Math.sqrt(mean);
  const a = -0.059 + 0.02483 * b;
  const [scale, squeeze] = [1.1239 + 1.1328 / (b - 3.4), 0.9277 - 3.6224 / (b - 2)];
  for (;;) {
    const [u, v] = [sampler.uniform() - 0.5, sampler.uniform()];
    const margin = 0.5 - Math.abs(u);
    const count = Math.floor(((2 * a) / margin + b) * u + mean + 0.43);
    if (margin >= 0.07 && v <= squeeze) return count;
    if (count < 0 || (margin < 0.013 && v > margin)) continue;
    if (
      Math.log((v * scale) / (a / (margin * margin) + b)) <=
      count * Math.log(mean) - mean - logFactorial(count)
    )
      return count;
  }
}

function binomialByInversion(sampler: Sampler, trials: number, p: number): number {
  const q = 1 - p;
  const bound = Math.min(trials, trials * p + 10 * Math.sqrt(trials * p * q + 1));
  for (;;) {
    let [rest, mass] = [sampler.uniform(), Math.exp(trials * Math.log1p(-p))];
    for (let count = 0; count <= bound; count++) {
      if (rest <= mass) return count;
      rest -= mass;
      mass = ((trials - count) * p * mass) / ((count + 1) * q);
    }
  }
}

/** Kachitvichyanukul and Schmeiser's BTPE: rejection from a triangle, two parallelograms and exponential tails. */
function binomialByRejection(sampler: Sampler, trials: number, p: number): number {
  const q = 1 - p;
  const peak = trials * p + p;
  const mode = Math.floor(peak);
  const triangle = Math.floor(2.195 * Math.sqrt(trials * p * q) - 4.6 * q) + 0.5;
  const centre = mode + 0.5;
  const [left, right] = [centre - triangle, centre + triangle];
  const height = 0.134 + 20.5 / (15.3 + mode);
  const [leftRate, rightRate] = [(peak - left) / (peak - left * p), (right - peak) / (right * q)].map(
    (rate) => rate * (1 + rate / 2),
  );
  const body = triangle * (1 + 2 * height);
  const withLeftTail = body + height / leftRate;
  const whole = withLeftTail + height / rightRate;
  for (;;) {
    const u = sampler.uniform() * whole;
    let v = sampler.uniform();
    if (u <= triangle) return Math.floor(centre - triangle * v + u);
    let x: number;
    if (u <= body) {
      x = left + (u - triangle) / height;
      v = v * height + 1 - Math.abs(centre - x) / triangle;
    } else if (u <= withLeftTail) [x, v] = [left + Math.log(v) / leftRate, v * (u - body) * leftRate];
    else [x, v] = [right - Math.log(v) / rightRate, v * (u - withLeftTail) * rightRate];
    const count = Math.floor(x);
    if (v > 1 || count < 0 || count > trials) continue;
    const ways =
      logFactorial(mode) - logFactorial(count) + (logFactorial(trials - mode) - logFactorial(trials - count));
    if (Math.log(v) <= ways + (count - mode) * Math.log(p / q)) return count;
  }
}

export function binomial(
  sampler: Sampler,
  trials: number,
  p: number,
  drawsWhenCertain = sampler.isLegacy,
): number {
  if (!drawsWhenCertain && (trials === 0 || p === 0)) return 0;
  const rarer = Math.min(p, 1 - p);
  const count = (rarer * trials <= 30 ? binomialByInversion : binomialByRejection)(sampler, trials, rarer);
  return p <= 0.5 ? count : trials - count;
}

export function geometric(sampler: Sampler, p: number): number {
  if (p < 1 / 3) return Math.ceil(-sampler.exponential() / Math.log1p(-p));
  let count = 1;
  for (let [uniform, mass, total] = [sampler.uniform(), p, p]; uniform > total && mass > 0; total += mass) {
    mass *= 1 - p;
    count++;
  }
  return count;
}

/** By Devroye's rejection method. A `Generator` keeps its uniforms where the result fits 64 bits. */
export function zipf(sampler: Sampler, exponent: number): number {
  if (exponent >= 1025) return 1;
  const excess = exponent - 1;
  const [base, least] = [2 ** excess, sampler.isLegacy ? 0 : 2 ** (-63 * excess)];
  for (;;) {
    const [u, v] = [sampler.uniform(), sampler.uniform()];
    const count = Math.floor((u * least + (1 - u)) ** (-1 / excess));
    const ratio = (1 + 1 / count) ** excess;
    if (count >= 1 && count <= 2 ** 63 && (v * count * (ratio - 1)) / (base - 1) <= ratio / base)
      return count;
  }
}
