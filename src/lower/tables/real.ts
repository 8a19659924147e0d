// Real numbers with 128 fractional bits, for building tables. Doubles are too coarse for fixed(24, 40).
export type Real = bigint;

const FRACTION = 128n;
export const ONE: Real = 1n << FRACTION;

/** numerator · 2^exponent. */
export function real(numerator: number, exponent = 0): Real {
  return (BigInt(numerator) << FRACTION) << BigInt(exponent);
}

/** The nearest double. */
export function toDouble(x: Real): number {
  return Number(x) / 2 ** Number(FRACTION);
}

export function fromDouble(x: number): Real {
  return BigInt(Math.round(x * 2 ** Number(FRACTION)));
}

/** The nearest multiple of 2^-bits, as an integer. */
export function quantise(x: Real, bits: number): bigint {
  return ((x << BigInt(bits + 1)) + ONE) >> (FRACTION + 1n);
}

export function magnitude(x: Real): Real {
  return x < 0n ? -x : x;
}

export function multiply(x: Real, y: Real): Real {
  return (x * y) >> FRACTION;
}

export function divide(x: Real, y: Real): Real {
  return (x << FRACTION) / y;
}

export function exponential(x: Real): Real {
  if (x < 0n) return divide(ONE, exponential(-x));
  if (x > ONE >> 4n) {
    const root = exponential(x >> 1n);
    return multiply(root, root);
  }
  let sum = ONE;
  for (let n = 1n, term = x; term > 0n; term = multiply(term, x) / ++n) sum += term;
  return sum;
}

export function squareRoot(x: Real): Real {
  const square = x << FRACTION;
  // Each of Newton's steps doubles the 50 or so bits that the double gets right.
  let root = BigInt(Math.ceil(Math.sqrt(Number(square))));
  for (let step = 0; step < 2; step++) root = (root + square / root) >> 1n;
  return root;
}

export function logarithm(x: Real): Real {
  const guess = fromDouble(Math.log(toDouble(x)));
  const error = divide(x, exponential(guess)) - ONE;
  return guess + error - (multiply(error, error) >> 1n);
}

export const LN2: Real = logarithm(2n * ONE);
