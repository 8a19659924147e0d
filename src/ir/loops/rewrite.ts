import type { Element, Expression, Memory, Statement } from "./kernel.ts";

export interface Rewriter {
  /** Gets each expression once its operands have been rewritten. Variables that are assigned to are left. */
  readonly expression?: (x: Expression) => Expression;
  readonly memory?: (memory: Memory) => Memory;
}

function rewriteElement({ view, indices }: Element, rewriter: Rewriter): Element {
  const each = (x: Expression): Expression => rewriteExpression(x, rewriter);
  const memory = rewriter.memory?.(view.memory) ?? view.memory;
  return {
    view: { memory, offset: each(view.offset), strides: view.strides.map(each) },
    indices: indices.map(each),
  };
}

export function rewriteExpression(x: Expression, rewriter: Rewriter): Expression {
  let rebuilt = x;
  if (x.kind === "load") rebuilt = { ...x, ...rewriteElement(x, rewriter) };
  else if ("operands" in x)
    rebuilt = { ...x, operands: x.operands.map((operand) => rewriteExpression(operand, rewriter)) };
  return rewriter.expression?.(rebuilt) ?? rebuilt;
}

/** Rewrites a statement's own expressions, and leaves the blocks inside it. */
export function rewriteHead(s: Statement, rewriter: Rewriter): Statement {
  const each = (x: Expression): Expression => rewriteExpression(x, rewriter);
  const moved = (memory: Memory): Memory => rewriter.memory?.(memory) ?? memory;
  switch (s.kind) {
    case "let":
    case "assign":
      return { ...s, value: each(s.value) };
    case "store":
      return { ...s, ...rewriteElement(s, rewriter), value: each(s.value) };
    case "for":
      return { ...s, start: each(s.start), end: each(s.end) };
    case "while":
    case "if":
      return { ...s, condition: each(s.condition) };
    case "fail":
    case "warn":
      return { ...s, values: s.values?.map(each) };
    case "allocate":
      return { ...s, memory: moved(s.memory), length: each(s.length), keeps: s.keeps.map(moved) };
    case "point":
      return { ...s, memory: moved(s.memory), target: moved(s.target) };
    case "break":
      return s;
  }
}

/** The statement with each block directly inside it replaced. */
export function mapBlocks(s: Statement, replace: (block: readonly Statement[]) => Statement[]): Statement {
  if (s.kind === "if") return { ...s, body: replace(s.body), otherwise: replace(s.otherwise) };
  return "body" in s ? { ...s, body: replace(s.body) } : s;
}

export function rewrite(block: readonly Statement[], rewriter: Rewriter): Statement[] {
  return block.map((s) => mapBlocks(rewriteHead(s, rewriter), (inner) => rewrite(inner, rewriter)));
}
