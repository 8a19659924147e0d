/** The length of an axis: a constant, an expression in variables, or unknown (`null`). */
export type Dim = number | Symbolic | null;

/** A polynomial in canonical form, so equal texts mean equal values. */
export interface Symbolic {
  readonly text: string;
  readonly terms: readonly Term[];
}

interface Term {
  readonly coefficient: number;
  readonly factors: readonly Factor[];
}

/** A variable, or an operation that polynomials cannot express. */
interface Factor {
  readonly text: string;
  readonly applies?: { readonly operation: Opaque; readonly left: Known; readonly right: Known };
}

type Known = number | Symbolic;
type Opaque = keyof typeof OPAQUE;

export type Bindings = ReadonlyMap<string, number>;

const OPAQUE = {
  min: Math.min,
  max: Math.max,
  floordiv: (left: number, right: number): number => Math.floor(left / right),
};

export function variable(name: string): Symbolic {
  return { text: name, terms: [{ coefficient: 1, factors: [{ text: name }] }] };
}

export function formatDim(dim: Dim): string {
  return dim === null ? "?" : typeof dim === "number" ? String(dim) : dim.text;
}

function termsOf(dim: Known): readonly Term[] {
  return typeof dim === "number" ? [{ coefficient: dim, factors: [] }] : dim.terms;
}

function polynomial(terms: readonly Term[]): Known {
  const byMonomial = new Map<string, Term>();
  for (const term of terms) {
    const factors = term.factors.toSorted((a, b) => (a.text < b.text ? -1 : 1));
    const monomial = factors.map((factor) => factor.text).join("*");
    const coefficient = term.coefficient + (byMonomial.get(monomial)?.coefficient ?? 0);
    byMonomial.set(monomial, { coefficient, factors });
  }
  const kept = [...byMonomial]
    .filter(([, term]) => term.coefficient !== 0)
    .sort(([a, x], [b, y]) => y.factors.length - x.factors.length || (a < b ? -1 : 1));
  if (kept.every(([monomial]) => monomial === "")) return kept[0]?.[1].coefficient ?? 0;
  const parts = kept.map(([monomial, { coefficient }], position) => {
    const size = Math.abs(coefficient);
    const sign = coefficient < 0 ? (position ? " - " : "-") : position ? " + " : "";
    return sign + (monomial === "" ? size : size === 1 ? monomial : `${size}*${monomial}`);
  });
  return { text: parts.join(""), terms: kept.map(([, term]) => term) };
}

export function addDims(left: Dim, right: Dim): Dim {
  if (left === null || right === null) return null;
  if (typeof left === "number" && typeof right === "number") return left + right;
  return polynomial([...termsOf(left), ...termsOf(right)]);
}

export function multiplyDims(left: Dim, right: Dim): Dim {
  if (left === null || right === null) return null;
  if (typeof left === "number" && typeof right === "number") return left * right;
  return polynomial(
    termsOf(left).flatMap((x) =>
      termsOf(right).map((y) => ({
        coefficient: x.coefficient * y.coefficient,
        factors: [...x.factors, ...y.factors],
      })),
    ),
  );
}

export function subtractDims(left: Dim, right: Dim): Dim {
  return addDims(left, multiplyDims(-1, right));
}

function opaque(operation: Opaque, left: Dim, right: Dim): Dim {
  if (left === null || right === null) return null;
  if (typeof left === "number" && typeof right === "number") return OPAQUE[operation](left, right);
  const text = `${operation}(${formatDim(left)}, ${formatDim(right)})`;
  return polynomial([{ coefficient: 1, factors: [{ text, applies: { operation, left, right } }] }]);
}

/** Whether left <= right for all values of the variables, which are lengths and so never negative. */
function atMost(left: Dim, right: Dim): boolean {
  const gap = subtractDims(right, left);
  return gap !== null && termsOf(gap).every((term) => term.coefficient >= 0);
}

export function minDim(left: Dim, right: Dim): Dim {
  return atMost(left, right) ? left : atMost(right, left) ? right : opaque("min", left, right);
}

export function maxDim(left: Dim, right: Dim): Dim {
  return atMost(left, right) ? right : atMost(right, left) ? left : opaque("max", left, right);
}

/** Rounds down. */
export function divideDims(left: Dim, right: Dim): Dim {
  if (left === null || right === null || typeof left === "number") return opaque("floordiv", left, right);
  const [divisor, ...others] = termsOf(right);
  const quotients = left.terms.map((term) => divideTerm(term, divisor));
  const isExact = others.length === 0 && quotients.every((quotient) => quotient !== undefined);
  return isExact ? polynomial(quotients) : opaque("floordiv", left, right);
}

function divideTerm(term: Term, divisor: Term): Term | undefined {
  const factors = [...term.factors];
  for (const { text } of divisor.factors) {
    const position = factors.findIndex((factor) => factor.text === text);
    if (position < 0) return undefined;
    factors.splice(position, 1);
  }
  const coefficient = term.coefficient / divisor.coefficient;
  return Number.isInteger(coefficient) ? { coefficient, factors } : undefined;
}

/** Rounds up. */
export function ceilDivideDim(dim: Dim, divisor: number): Dim {
  const down = divideDims(dim, divisor);
  return sameDim(multiplyDims(down, divisor), dim) ? down : divideDims(addDims(dim, divisor - 1), divisor);
}

/** Whether the two are written alike. Unknown lengths count as alike. */
export function sameDim(left: Dim, right: Dim): boolean {
  return left === right || formatDim(left) === formatDim(right);
}

/** Whether the two could be equal for some values of the variables. */
export function mayEqual(left: Dim, right: Dim): boolean {
  const gap = subtractDims(left, right);
  return typeof gap !== "number" || gap === 0;
}

export function substituteDim(dim: Dim, bindings: Bindings): Dim {
  if (dim === null || typeof dim === "number") return dim;
  const substituteFactor = ({ text, applies }: Factor): Dim =>
    applies
      ? opaque(
          applies.operation,
          substituteDim(applies.left, bindings),
          substituteDim(applies.right, bindings),
        )
      : (bindings.get(text) ?? variable(text));
  return dim.terms
    .map((term) => term.factors.map(substituteFactor).reduce(multiplyDims, term.coefficient))
    .reduce(addDims, 0);
}

export function variablesOf(dim: Dim): string[] {
  if (dim === null || typeof dim === "number") return [];
  return dim.terms
    .flatMap((term) => term.factors)
    .flatMap(({ text, applies }) =>
      applies ? [...variablesOf(applies.left), ...variablesOf(applies.right)] : [text],
    );
}
