/**
 * A polynomial over GF(2) in the bits that the evaluators know and the bits that the dealer knows. Each
 * monomial is a bit set: bit 2i stands for the evaluators' plane i, and bit 2i + 1 for the dealer's.
 */
export type Polynomial = ReadonlySet<bigint>;

export const FALSE: Polynomial = new Set();
export const TRUE: Polynomial = new Set([0n]);

export function commonBit(plane: number): Polynomial {
  return new Set([1n << BigInt(2 * plane)]);
}

export function maskBit(plane: number): Polynomial {
  return new Set([2n << BigInt(2 * plane)]);
}

/** The secret bit on a wire: its masked value xor its mask. */
export function wire(plane: number): Polynomial {
  return plus(commonBit(plane), maskBit(plane));
}

function toggle(monomials: Set<bigint>, monomial: bigint): void {
  if (!monomials.delete(monomial)) monomials.add(monomial);
}

export function plus(...addends: readonly Polynomial[]): Polynomial {
  const sum = new Set<bigint>();
  for (const addend of addends) for (const monomial of addend) toggle(sum, monomial);
  return sum;
}

export function times(...factors: readonly Polynomial[]): Polynomial {
  return factors.reduce((left, right) => {
    const product = new Set<bigint>();
    for (const x of left) for (const y of right) toggle(product, x | y);
    return product;
  }, TRUE);
}

export function not(polynomial: Polynomial): Polynomial {
  return plus(TRUE, polynomial);
}

export function isConstant(polynomial: Polynomial): boolean {
  return polynomial.size === (polynomial.has(0n) ? 1 : 0);
}

/** The planes that a monomial multiplies. */
export function factorsOf(monomial: bigint): { common: number[]; masks: number[] } {
  const digits = monomial.toString(2);
  const factors = { common: [] as number[], masks: [] as number[] };
  for (let at = digits.indexOf("1"); at >= 0; at = digits.indexOf("1", at + 1)) {
    const bit = digits.length - 1 - at;
    (bit % 2 === 0 ? factors.common : factors.masks).push(bit >> 1);
  }
  return factors;
}
