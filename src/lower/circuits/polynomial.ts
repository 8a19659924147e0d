/**
 * A polynomial over GF(2) in the bits that the evaluators know and the bits that the dealer knows. A monomial
 * is a string of its factors, so that a set can hold it: one character for each, from the highest code down.
 */
export type Polynomial = ReadonlySet<string>;

/** The evaluators' plane i has the code i, and the dealer's this much more. */
const FIRST_MASK = 0x4000;

export const FALSE: Polynomial = new Set();
export const TRUE: Polynomial = new Set([""]);

export function commonBit(plane: number): Polynomial {
  return new Set([String.fromCharCode(plane)]);
}

export function maskBit(plane: number): Polynomial {
  return new Set([String.fromCharCode(FIRST_MASK + plane)]);
}

/** The secret bit on a wire: its masked value xor its mask. */
export function wire(plane: number): Polynomial {
  return plus(commonBit(plane), maskBit(plane));
}

/** Adds to a vector over GF(2) that is kept as the set of its ones. */
export function toggle<Member>(ones: Set<Member>, member: Member): void {
  if (!ones.delete(member)) ones.add(member);
}

export function plus(...addends: readonly Polynomial[]): Polynomial {
  const sum = new Set(addends[0]);
  for (const addend of addends.slice(1)) for (const monomial of addend) toggle(sum, monomial);
  return sum;
}

/** A bit times itself is itself. */
function multiplied(left: string, right: string): string {
  if (left === "" || right === "") return left + right;
  if (left[0] === right[0]) return multiplied(left, right.slice(1));
  return left > right
    ? left[0] + multiplied(left.slice(1), right)
    : right[0] + multiplied(left, right.slice(1));
}

export function times(...factors: readonly Polynomial[]): Polynomial {
  return factors.reduce((left, right) => {
    if (left === TRUE) return right;
    const product = new Set<string>();
    for (const x of left) for (const y of right) toggle(product, multiplied(x, y));
    return product;
  }, TRUE);
}

export function not(polynomial: Polynomial): Polynomial {
  return plus(TRUE, polynomial);
}

export function isConstant(polynomial: Polynomial): boolean {
  return polynomial.size === (polynomial.has("") ? 1 : 0);
}

/** A monomial as the product of one in the evaluators' bits and one in the dealer's. */
export function separate(monomial: string): { common: string; masks: string } {
  let cut = 0;
  while (cut < monomial.length && monomial.charCodeAt(cut) >= FIRST_MASK) cut++;
  return { common: monomial.slice(cut), masks: monomial.slice(0, cut) };
}

/** The planes that a monomial multiplies, if they are all the evaluators' or all the dealer's. */
export function planesOf(monomial: string): number[] {
  return monomial.split("").map((factor) => factor.charCodeAt(0) % FIRST_MASK);
}
