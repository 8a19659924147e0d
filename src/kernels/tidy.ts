// From what the front end emits, a statement for each small step, to loops that read well and run fast.
import * as e from "#ir/loops/expressions.ts";
import {
  bitsOf,
  type Element,
  type Expression,
  type ForLoop,
  type Memory,
  type Statement,
  type Variable,
} from "#ir/loops/kernel.ts";
import { mapBlocks, rewrite, rewriteHead } from "#ir/loops/rewrite.ts";
import { contains, type Part, walk } from "#ir/loops/walk.ts";
import type { Memories } from "./arrays/memories.ts";

type Block = readonly Statement[];

export function eachStatement(block: Block, visit: (s: Statement) => void): void {
  for (const s of block) {
    visit(s);
    if ("body" in s) eachStatement(s.body, visit);
    if (s.kind === "if") eachStatement(s.otherwise, visit);
  }
}

/** Visits what the statement itself evaluates. */
function walkHead(s: Statement, visit: (part: Part) => void): void {
  if (s.kind === "let" || s.kind === "assign") walk(s.value, visit);
  else if (s.kind === "point") visit(s.target);
  else
    walk(
      mapBlocks(s, () => []),
      visit,
    );
}

function definedBy(s: Statement): Variable | Memory | undefined {
  return s.kind === "let" || s.kind === "assign"
    ? s.variable
    : s.kind === "point" || s.kind === "allocate"
      ? s.memory
      : undefined;
}

/** Drops whatever no store, fault or loop's exit depends on. */
function withoutDeadCode(block: Block): Statement[] {
  const definitions = new Map<Part, Statement[]>();
  const parents = new Map<Statement, Statement>();
  const live = new Set<Part>();
  eachStatement(block, (s) => {
    const defined = definedBy(s);
    if (defined) definitions.get(defined)?.push(s) ?? definitions.set(defined, [s]);
    else if (s.kind !== "if" && s.kind !== "for") live.add(s);
    if ("body" in s)
      for (const inner of s.kind === "if" ? [...s.body, ...s.otherwise] : s.body) parents.set(inner, s);
  });
  for (const part of live) {
    if (part.kind === "variable" || part.kind === "memory") {
      for (const definition of definitions.get(part) ?? []) live.add(definition);
      continue;
    }
    const parent = parents.get(part as Statement);
    if (parent) live.add(parent);
    walkHead(part as Statement, (used) => {
      if (used.kind === "variable" || used.kind === "memory") live.add(used);
    });
  }
  const keep = (statements: Block): Statement[] =>
    statements.filter((s) => live.has(s)).map((s) => mapBlocks(s, keep));
  return keep(block);
}

/** Replaces each variable that is only another name for a constant, or for a variable that never changes. */
function withoutCopies(block: Block): Statement[] {
  const assigned = new Set<Expression>();
  eachStatement(block, (s) => s.kind === "assign" && assigned.add(s.variable));
  const originals = new Map<Expression, Expression>();
  eachStatement(block, (s) => {
    if (s.kind !== "let" || assigned.has(s.variable) || assigned.has(s.value)) return;
    if (s.value.kind === "variable" || s.value.kind === "literal")
      originals.set(s.variable, originals.get(s.value) ?? s.value);
  });
  return rewrite(block, { expression: (x) => originals.get(x) ?? simplified(x) });
}

function simplified(x: Expression): Expression {
  if (!("operands" in x)) return x;
  const [first, second, third] = x.operands;
  const isConstant = (operand: Expression, value: bigint): boolean =>
    operand.kind === "literal" && operand.value === value;
  if (x.operator === "not" && first.kind === "unary" && first.operator === "not") return first.operands[0];
  if (x.type.kind === "bool" && x.operator === "select" && isConstant(third, 0n)) return e.and(first, second);
  if (x.type.kind === "bool" && x.operator === "select" && isConstant(second, 1n)) return e.or(first, third);
  if (x.operator === "or" && isConstant(first, 0n)) return second;
  if (x.operator === "or" && isConstant(second, 0n)) return first;
  const isInteger = ({ type }: Expression): boolean => type.kind === "int";
  if (
    x.operator === "cast" &&
    first.kind === "convert" &&
    first.operator === "cast" &&
    [x, first, first.operands[0]].every(isInteger)
  ) {
    const [source] = first.operands;
    if (bitsOf(first.type) >= bitsOf(x.type)) return e.cast(x.type, source);
  }
  return x;
}

/** Moves each value that is used once into its user, if that is the next statement and of the same line. */
function withTrees(block: Block): Statement[] {
  const uses = new Map<Part, number>();
  const count = (part: Part, by = 1): unknown =>
    part.kind === "variable" && uses.set(part, (uses.get(part) ?? 0) + by);
  eachStatement(block, (s) => {
    walkHead(s, count);
    if (s.kind === "assign") count(s.variable, 2);
  });
  const merge = (statements: Block): Statement[] => {
    const reversed: Statement[] = [];
    for (const s of statements.toReversed()) {
      const next = reversed.at(-1);
      const isMove = next?.kind === "assign" && s.kind === "let" && next.value === s.variable;
      let merged: Statement | undefined;
      if (
        s.kind === "let" &&
        next &&
        next.kind !== "while" &&
        uses.get(s.variable) === 1 &&
        (isMove || s.at === next.at)
      ) {
        let isUsed = false;
        walkHead(next, (part) => {
          isUsed ||= part === s.variable;
        });
        if (isUsed)
          merged = {
            ...rewriteHead(next, { expression: (x) => (x === s.variable ? s.value : simplified(x)) }),
            at: s.at,
            within: s.within,
          };
      }
      if (merged) reversed[reversed.length - 1] = merged;
      else reversed.push(withCondition(mapBlocks(s, merge)));
    }
    return reversed.reverse();
  };
  return merge(block);
}

/** Makes `while True: if not c: break` into `while c`, and gives an `if` with one arm that arm first. */
function withCondition(s: Statement): Statement {
  if (s.kind === "if" && s.body.length === 0)
    return { ...s, condition: simplified(e.unary("not", s.condition)), body: s.otherwise, otherwise: [] };
  if (s.kind !== "while") return s;
  const [first, ...rest] = s.body;
  if (first?.kind !== "if" || first.body.length !== 1 || first.body[0].kind !== "break") return s;
  return {
    ...s,
    condition: simplified(e.unary("not", first.condition)),
    body: [...first.otherwise, ...rest],
  };
}

/** Whether it only stores, each turn to elements of its own, and reads no element that another turn writes. */
function isParallel({ body, variable }: ForLoop, memories: Memories): boolean {
  if (!body.every(({ kind }) => kind === "let" || kind === "store")) return false;
  const inner = new Set<Part>(body.flatMap((s) => definedBy(s) ?? []));
  const accesses: Element[] = [];
  for (const s of body)
    walk(s, (part) => (part.kind === "load" || part.kind === "store") && accesses.push(part));
  const moves = (x: Expression): boolean => contains(x, (part) => part === variable);
  const isDistinct = (x: Expression): boolean =>
    x === variable ||
    (x.kind === "binary" &&
      (x.operator === "add" || x.operator === "sub") &&
      x.operands.filter(moves).length === 1 &&
      x.operands.some(isDistinct));
  return body.every((s) => {
    if (s.kind !== "store") return true;
    const [{ memory }, own] = [s.view, e.position(s)];
    if (!isDistinct(own) || contains(own, (part) => inner.has(part) || part.kind === "load")) return false;
    const rivals = accesses.filter(({ view }) => memories.mayAlias(view.memory, memory));
    return rivals.every((other) => other.view.memory === memory && isSameExpression(e.position(other), own));
  });
}

function isSameExpression(x: Expression, y: Expression): boolean {
  if (x.kind === "literal") return y.kind === "literal" && x.value === y.value;
  if (!("operands" in x && "operands" in y)) return x === y;
  return (
    x.operator === y.operator &&
    x.type === y.type &&
    x.operands.every((operand, index) => isSameExpression(operand, y.operands[index]))
  );
}

export function tidy(block: Block, memories: Memories): Statement[] {
  const marked = (statements: Block): Statement[] =>
    statements.map((s) =>
      s.kind === "for" && isParallel(s, memories)
        ? { ...s, hints: { parallel: true, ...s.hints } }
        : mapBlocks(s, marked),
    );
  return marked(withTrees(withoutDeadCode(withoutCopies(block))));
}
