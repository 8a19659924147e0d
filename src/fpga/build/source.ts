// Questions about the loop IR that planning and building share.
import type { Expression, Memory, Statement, Variable } from "#ir/loops/kernel.ts";
import { contains, type Part, walk } from "#ir/loops/walk.ts";
import type { SourceLoop } from "../design.ts";

export function isLoop(part: Part): part is SourceLoop {
  return part.kind === "for" || part.kind === "while";
}

/** The loops in a block that are inside no other loop of it. */
export function loopsIn(block: readonly Statement[]): SourceLoop[] {
  return block.flatMap((s) =>
    s.kind === "if" ? loopsIn([...s.body, ...s.otherwise]) : isLoop(s) ? [s] : [],
  );
}

const knownChanges = new WeakMap<readonly Statement[], Set<Variable | Memory>>();

/** The variables that it assigns to and the memories that it stores to. */
export function changesOf(block: readonly Statement[]): ReadonlySet<Variable | Memory> {
  let changes = knownChanges.get(block);
  if (changes) return changes;
  changes = new Set();
  for (const s of block) {
    if (s.kind === "assign") changes.add(s.variable);
    if (s.kind === "store") changes.add(s.view.memory);
    if ("body" in s) for (const owner of changesOf(s.body)) changes.add(owner);
    if (s.kind === "if") for (const owner of changesOf(s.otherwise)) changes.add(owner);
  }
  knownChanges.set(block, changes);
  return changes;
}

/** Those, and whatever it declares. */
export function varyingIn(loop: SourceLoop): Set<Part> {
  const varying = new Set<Part>(changesOf(loop.body));
  walk(loop, (part) => {
    if (part.kind === "let" || part.kind === "for") varying.add(part.variable);
  });
  return varying;
}

export function mentions(part: Part, others: ReadonlySet<Part>): boolean {
  return contains(part, (inner) => others.has(inner));
}

/** NaN unless it follows from literals and these variables. */
export function numberOf(x: Expression, known?: ReadonlyMap<Variable, number | bigint>): number {
  if (x.kind === "variable") return Number(known?.get(x));
  if (x.kind === "literal") return Number(x.value);
  if (x.kind === "convert") return numberOf(x.operands[0], known);
  if (x.kind !== "binary" && x.kind !== "compare" && x.kind !== "select") return Number.NaN;
  const [a, b, c] = x.operands.map((operand) => numberOf(operand, known));
  if (Number.isNaN(a + b)) return Number.NaN;
  if (x.kind === "select") return a ? b : c;
  const results: Record<string, number> = {
    add: a + b,
    sub: a - b,
    mul: a * b,
    floorDiv: Math.floor(a / b),
    lt: Number(a < b),
    gt: Number(a > b),
    le: Number(a <= b),
    ge: Number(a >= b),
  };
  return results[x.operator] ?? Number.NaN;
}

export function tripsBetween(start: number, end: number, step: number): number {
  return Math.max(0, Math.ceil((end - start) / step));
}

/** NaN unless its bounds are constants. */
export function staticTrips(loop: SourceLoop): number {
  return loop.kind === "for" ? tripsBetween(numberOf(loop.start), numberOf(loop.end), loop.step) : Number.NaN;
}

export function labelOf(loop: SourceLoop): string {
  return loop.kind === "for" ? `for ${loop.variable.name}` : "while";
}
