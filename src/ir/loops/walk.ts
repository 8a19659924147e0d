import type { Element, Expression, Memory, Statement, Variable } from "./kernel.ts";

export type Part = Statement | Expression | Memory;

function partsOfElement({ view, indices }: Element): Part[] {
  return [view.memory, view.offset, ...view.strides, ...indices];
}

/** What a part is directly made of. A variable counts where it is read or assigned, not where declared. */
export function partsOf(part: Part): readonly Part[] {
  switch (part.kind) {
    case "let":
      return [part.value];
    case "assign":
      return [part.variable, part.value];
    case "load":
      return partsOfElement(part);
    case "store":
      return [...partsOfElement(part), part.value];
    case "for":
      return [part.start, part.end, ...part.body];
    case "while":
      return [part.condition, ...part.body];
    case "if":
      return [part.condition, ...part.body, ...part.otherwise];
    case "fail":
    case "warn":
      return part.values ?? [];
    case "allocate":
      return [part.memory, part.length, ...part.keeps];
    case "point":
      return [part.memory, part.target];
    default:
      return "operands" in part ? part.operands : [];
  }
}

/** Whether the part, or anything inside it, passes the test. */
export function contains(part: Part, test: (part: Part) => boolean): boolean {
  return test(part) || partsOf(part).some((inner) => contains(inner, test));
}

/** Visits a part and then everything inside it. */
export function walk(part: Part, visit: (part: Part) => void): void {
  visit(part);
  for (const inner of partsOf(part)) walk(inner, visit);
}

/** What a statement changes that was declared before it. */
export function changedBy(statement: Statement): (Variable | Memory)[] {
  const [changed, declared] = [new Set<Variable | Memory>(), new Set<Variable | Memory>()];
  walk(statement, (part) => {
    if (part.kind === "let") declared.add(part.variable);
    if (part.kind === "assign") changed.add(part.variable);
    if (part.kind === "allocate" || part.kind === "point") changed.add(part.memory);
  });
  return [...changed].filter((named) => !declared.has(named));
}
