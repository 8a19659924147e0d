import type { ASTNode, Call, ExprNode } from "py-ast";
import { typeError, unsupported } from "#python/errors.ts";
import { literalOf, spanOf } from "#python/syntax/parse.ts";
import { asList, asOperand, sequenceOf, unpack } from "../arrays/sequences.ts";
import { checkedIndex, partsOf, resolveSlice, selectionOf } from "../arrays/subscripts.ts";
import type { Compilation } from "../compilation.ts";
import { choose } from "../flow/branches.ts";
import { read } from "../flow/joins.ts";
import { attributeOf } from "../library/attributes.ts";
import { libraryGlobal } from "../library/table.ts";
import { not, truth } from "../numbers/compare.ts";
import { bitRangeOf, readBits } from "../numbers/growing.ts";
import { asConstant } from "../numbers/ranges.ts";
import { BOOL, constant, integer } from "../numbers/types.ts";
import {
  type Cursor,
  isArray,
  NONE,
  type Numeric,
  phrase,
  type Slice,
  type Staged,
  type Tuple,
} from "../staged.ts";
import { assign, hasBits, held } from "./assignment.ts";
import { call, closureOf } from "./calls.ts";
import { comprehend } from "./comprehensions.ts";
import type { Frame } from "./frame.ts";
import type { Node } from "./nodes.ts";
import { operate, operateOnOne, relate } from "./operators.ts";

const REFUSED: Readonly<Record<string, string>> = {
  Dict: "a dict",
  DictComp: "a dict",
  Set: "a set",
  SetComp: "a set",
  JoinedStr: "an f-string",
  Starred: "a starred expression here",
  Yield: "yield",
  YieldFrom: "yield",
};

/** Errors inside are reported at the node, unless it is the library's. */
export function located<Result>(c: Compilation, node: ASTNode, write: () => Result): Result {
  if (c.here.frame?.isLibrary ?? true) return write();
  const outer = c.here.at;
  c.here.at = spanOf(node);
  const result = write();
  c.here.at = outer;
  return result;
}

export function evaluate(c: Compilation, node: ExprNode): Staged {
  return located(c, node, () => compute(c, node));
}

/** Evaluates it as a condition, so `and` and `or` need not keep their operands' values. */
export function test(c: Compilation, node: ExprNode): Numeric {
  return located(c, node, () => {
    if (node.nodeType === "UnaryOp" && node.op.nodeType === "Not") return not(test(c, node.operand));
    return truth(c, node.nodeType === "BoolOp" ? shortCircuit(c, node, test) : compute(c, node));
  });
}

function compute(c: Compilation, node: ExprNode): Staged {
  switch (node.nodeType) {
    case "Constant":
      return c.outside.constant(c, literalOf(node));
    case "Name":
      return lookUp(c, node.id);
    case "Attribute":
      return attributeOf(c, evaluate(c, node.value), node.attr);
    case "BinOp":
      return operate(c, node.op.nodeType, evaluate(c, node.left), evaluate(c, node.right));
    case "UnaryOp":
      return operateOnOne(c, node.op.nodeType, evaluate(c, node.operand));
    case "BoolOp":
      return shortCircuit(c, node, evaluate);
    case "Compare":
      return chain(c, node, evaluate(c, node.left), 0);
    case "IfExp":
      return choose(
        c,
        test(c, node.test),
        () => evaluate(c, node.body),
        () => evaluate(c, node.orelse),
      );
    case "Tuple":
    case "List":
      return { kind: "tuple", items: itemsOf(c, node.elts), isList: node.nodeType === "List" };
    case "Slice": {
      const [start, stop, step] = [node.lower, node.upper, node.step].map((part) =>
        part ? evaluate(c, part) : NONE,
      );
      return { kind: "slice", parts: [start, stop, step] };
    }
    case "Subscript":
      return itemOf(c, evaluate(c, node.value), evaluate(c, node.slice));
    case "Call":
      return evaluateCall(c, node);
    case "Lambda":
      return closureOf(c, node);
    case "ListComp":
    case "GeneratorExp":
      return asList(comprehend(c, node));
    case "NamedExpr":
      assign(c, node.target, evaluate(c, node.value));
      return evaluate(c, node.target);
    default:
      throw unsupported(`In a kernel, ${REFUSED[node.nodeType] ?? node.nodeType}`);
  }
}

export function lookUp(c: Compilation, name: string): Staged {
  const frame = c.here.frame as Frame;
  const slot = frame.find(name);
  if (slot) return read(c, slot);
  const { program } = frame;
  return program ? c.outside.global(c, program, name, frame) : libraryGlobal(name);
}

function itemsOf(c: Compilation, nodes: readonly ExprNode[]): Staged[] {
  return nodes.flatMap((node) =>
    node.nodeType === "Starred" ? unpack(c, evaluate(c, node.value)) : [evaluate(c, node)],
  );
}

export function evaluateCall(c: Compilation, node: Call, isStatement = false): Staged {
  const callee = evaluate(c, node.func);
  const args = itemsOf(c, node.args);
  const keywords = node.keywords.map(({ arg, value }) => {
    if (!arg) throw unsupported("In a kernel, ** in a call");
    return [arg, evaluate(c, value)] as const;
  });
  return call(c, callee, args, new Map(keywords), isStatement);
}

/** The first value if it settles the matter, and else the second. */
function either(c: Compilation, isAnd: boolean, first: Staged, second: () => Staged): Staged {
  const value = first.kind === "number" ? held(c, first, "t") : first;
  const condition = truth(c, value);
  const isBool = value.kind === "number" && value.format === BOOL;
  let other: Staged | undefined;
  const goOn = (): Staged => {
    other = second();
    return other;
  };
  const stop = (): Staged => (isBool ? { ...constant(c, !isAnd), weak: value.weak } : value);
  const result = isAnd ? choose(c, condition, goOn, stop) : choose(c, condition, stop, goOn);
  if (result.kind !== "number" || other?.kind !== "number" || result.code === other.code) return result;
  const side = Number(isAnd);
  const facts = [...(condition.implies?.[side] ?? []), ...(other.implies?.[side] ?? [])];
  return { ...result, implies: isAnd ? [[], facts] : [facts, []] };
}

function shortCircuit(c: Compilation, { op, values }: Node<"BoolOp">, each: typeof evaluate): Staged {
  const from = (index: number): Staged => {
    const value = each(c, values[index]);
    return index === values.length - 1
      ? value
      : either(c, op.nodeType === "And", value, () => from(index + 1));
  };
  return from(0);
}

function chain(c: Compilation, node: Node<"Compare">, left: Staged, index: number): Staged {
  const right = evaluate(c, node.comparators[index]);
  const holds = relate(c, node.ops[index].nodeType, left, right);
  return index === node.ops.length - 1
    ? holds
    : either(c, true, holds, () => chain(c, node, right, index + 1));
}

function itemOfTuple(c: Compilation, container: Tuple, subscript: Staged): Staged {
  const { items } = container;
  if (subscript.kind === "slice") {
    const stretch = resolveSlice(c, subscript, items.length);
    const [start, count, step] = [stretch.start, stretch.count, stretch.step].map((size) =>
      asConstant(c, integer(c, size), "a slice of a tuple"),
    );
    return {
      kind: "tuple",
      isList: container.isList,
      items: Array.from({ length: count }, (_, index) => items[start + index * step]),
    };
  }
  const index = checkedIndex(c, subscript, items.length, 0);
  if (items.length === 0) throw typeError("an empty tuple has no items");
  return (typeof index === "number" && items[index]) || sequenceOf(c, container).item(index);
}

function itemOf(c: Compilation, container: Staged, subscript: Staged): Staged {
  if (isArray(container)) return selectionOf(c, container, partsOf(subscript)).read();
  if (container.kind === "tuple") return itemOfTuple(c, container, subscript);
  if (container.kind === "sequence") return itemOf(c, asOperand(c, container), subscript);
  if (container.kind === "constant" && container.value !== null)
    return c.outside.item(c, container.value, subscript);
  if ("around" in container) return (container as Cursor).around(partsOf(subscript));
  if (hasBits(c, container, subscript))
    return readBits(c, container, bitRangeOf(c, container.format, subscript as Slice | Numeric));
  throw typeError(`${phrase(container)} is not subscriptable`);
}
