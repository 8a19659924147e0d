// The expressions in a subscript or a size: sums and products of dimensions, symbols and integers.
import * as e from "#ir/loops/expressions.ts";
import type { Expression } from "#ir/loops/kernel.ts";
import { TypeFault } from "#ir/op.ts";

export type Operator = "add" | "sub" | "mul" | "floorDiv" | "mod";

export type Subscript =
  | { readonly kind: "dimension" | "symbol"; readonly name: string }
  | { readonly kind: "integer"; readonly value: number }
  | { readonly kind: Operator; readonly left: Subscript; readonly right: Subscript };

export type Lengths = ReadonlyMap<string, number>;

const SIGNS = { add: "+", sub: "-", mul: "*", floorDiv: "//", mod: "%" };

export function formatSubscript(x: Subscript, isNested = false): string {
  if ("name" in x) return `${x.kind === "dimension" ? "D" : "S"}.${x.name}`;
  if ("value" in x) return String(x.value);
  const text = `${formatSubscript(x.left, x.kind !== "add")} ${SIGNS[x.kind]} ${formatSubscript(x.right, x.kind !== "add")}`;
  return isNested ? `(${text})` : text;
}

export function namesIn(x: Subscript, kind: "dimension" | "symbol"): string[] {
  if ("left" in x) return [...namesIn(x.left, kind), ...namesIn(x.right, kind)];
  return x.kind === kind ? [x.name] : [];
}

export function isLinear(x: Subscript): boolean {
  if (!("left" in x) || namesIn(x, "dimension").length === 0) return true;
  return x.kind !== "floorDiv" && x.kind !== "mod" && isLinear(x.left) && isLinear(x.right);
}

function symbolValue(name: string, symbols: Lengths): number {
  const value = symbols.get(name);
  if (value === undefined)
    throw new TypeFault(`has no value for S.${name}: no operand's size and no attribute gives it`);
  return value;
}

/** The least and the greatest value over a box of dimensions. Exact unless a dimension appears twice. */
export function rangeOf(
  x: Subscript,
  symbols: Lengths,
  box: (dimension: string) => [number, number],
): [number, number] {
  if ("value" in x) return [x.value, x.value];
  if (x.kind === "dimension") return box(x.name);
  if ("name" in x) return [symbolValue(x.name, symbols), symbolValue(x.name, symbols)];
  const [[a, b], [c, d]] = [x.left, x.right].map((side) => rangeOf(side, symbols, box));
  if (x.kind === "add") return [a + c, b + d];
  if (x.kind === "sub") return [a - d, b - c];
  if (x.kind === "mul") return [Math.min(a * c, a * d, b * c, b * d), Math.max(a * c, a * d, b * c, b * d)];
  if (c <= 0) throw new TypeFault(`divides by ${c} in the subscript ${formatSubscript(x)}`);
  const [low, high] = [Math.floor(a / c), Math.floor(b / c)];
  return x.kind === "floorDiv" ? [low, high] : low === high ? [a - low * c, b - low * c] : [0, c - 1];
}

/** Its value where one dimension is 1 and the others are 0. */
export function valueAt(x: Subscript, symbols: Lengths, raised?: string): number {
  return rangeOf(x, symbols, (dimension) => (dimension === raised ? [1, 1] : [0, 0]))[0];
}

export function codeOf(
  x: Subscript,
  symbols: Lengths,
  counter: (dimension: string) => Expression,
): Expression {
  if (x.kind === "dimension") return counter(x.name);
  if (!("left" in x) || namesIn(x, "dimension").length === 0) return e.index(valueAt(x, symbols));
  return e.binary(x.kind, codeOf(x.left, symbols, counter), codeOf(x.right, symbols, counter));
}
