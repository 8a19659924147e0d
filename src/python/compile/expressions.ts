import type { ExprNode, Keyword } from "py-ast";
import type { Span } from "#ir/diagnostic.ts";
import { PyDict } from "../dict.ts";
import { iterate } from "../iteration.ts";
import {
  addKeyword,
  buildDict,
  buildSet,
  callSpread,
  delegate,
  delegateResult,
  extendList,
  formatField,
  joinStrings,
  negate,
  spreadKeywords,
  spreadMapping,
} from "../machine/helpers.ts";
import { type BinaryOperator, contains, operateUnary } from "../operators.ts";
import { andThen } from "../outcome.ts";
import { literalOf, spanOf } from "../syntax/parse.ts";
import type { NodeOf } from "../syntax/scopes.ts";
import { syntaxError, unsupportedSyntax } from "../syntax/syntax-errors.ts";
import { PyList, PySlice, PyTuple } from "../values.ts";
import { type Label, NO_REGISTER, Op, type Register } from "./bytecode.ts";
import { compileComprehension, compileFunction } from "./definitions.ts";
import type { Emitter } from "./emitter.ts";

const BINARY = {
  Add: ["+", Op.Add],
  Sub: ["-", Op.Subtract],
  Mult: ["*", Op.Multiply],
  Div: ["/", Op.Divide],
  FloorDiv: ["//", Op.FloorDivide],
  Mod: ["%", Op.Modulo],
  Pow: ["**", Op.Operate],
  MatMult: ["@", Op.Operate],
  LShift: ["<<", Op.Operate],
  RShift: [">>", Op.Operate],
  BitAnd: ["&", Op.Operate],
  BitOr: ["|", Op.Operate],
  BitXor: ["^", Op.Operate],
} as const satisfies Record<string, [BinaryOperator, number]>;

const COMPARISONS = {
  Lt: ["<", Op.Less],
  Gt: [">", Op.Greater],
  Eq: ["==", Op.Equal],
  LtE: ["<=", Op.Compare],
  GtE: [">=", Op.Compare],
  NotEq: ["!=", Op.Compare],
  Is: ["is", Op.Is],
  IsNot: ["is not", Op.Is],
} as const;

const UNARY = { USub: "-", UAdd: "+", Invert: "~" } as const;

export function emitBinary(
  out: Emitter,
  node: NodeOf<"BinOp" | "AugAssign">,
  a: Register,
  b: Register,
  c: Register,
): void {
  const [name, op] = BINARY[node.op.nodeType];
  out.emit(op, spanOf(node), { a, b, c, name, inPlace: node.nodeType === "AugAssign" });
}

/** Emits an expression and says where its value is. `into`, if given, is written only once the value is known. */
export function expression(out: Emitter, node: ExprNode, into?: Register): Register {
  const at = spanOf(node);
  if (node.nodeType === "Constant") return out.move(at, out.constant(literalOf(node)), into);
  if (node.nodeType === "Name") return out.load(node.id, at, into);
  if (node.nodeType === "UnaryOp" && node.op.nodeType === "USub" && node.operand.nodeType === "Constant") {
    const literal = literalOf(node.operand);
    if (typeof literal === "number") return out.move(at, out.constant(0 - literal), into);
  }
  const result = into ?? out.temporary();
  const { depth } = out;
  compound(out, node, result, at);
  out.depth = depth;
  return result;
}

export function expressions(out: Emitter, nodes: readonly ExprNode[]): Register[] {
  return nodes.map((node) => expression(out, node));
}

function compound(out: Emitter, node: ExprNode, a: Register, at: Span): void {
  switch (node.nodeType) {
    case "BinOp":
      emitBinary(out, node, a, expression(out, node.left), expression(out, node.right));
      break;
    case "UnaryOp": {
      const kind = node.op.nodeType;
      const operands = [expression(out, node.operand)];
      out.compute(at, kind === "Not" ? negate : (operand) => operateUnary(UNARY[kind], operand), operands, a);
      break;
    }
    case "BoolOp": {
      const end = out.label();
      const b = out.temporary();
      for (const value of node.values.slice(0, -1)) {
        expression(out, value, b);
        out.emit(node.op.nodeType === "And" ? Op.JumpIfFalse : Op.JumpIfTrue, spanOf(value), {
          b,
          target: end,
        });
      }
      expression(out, node.values.at(-1) as ExprNode, b);
      out.place(end);
      out.move(at, b, a);
      break;
    }
    case "Compare":
      comparison(out, node, a);
      break;
    case "IfExp": {
      const [otherwise, end] = [out.label(), out.label()];
      jumpIf(out, node.test, false, otherwise);
      expression(out, node.body, a);
      out.jump(at, end);
      out.place(otherwise);
      expression(out, node.orelse, a);
      out.place(end);
      break;
    }
    case "NamedExpr":
      out.store((node.target as NodeOf<"Name">).id, at, expression(out, node.value, a));
      break;
    case "Attribute":
      out.emit(Op.GetAttribute, at, { a, b: expression(out, node.value), name: out.scope.mangle(node.attr) });
      break;
    case "Subscript":
      out.emit(Op.GetItem, at, { a, b: expression(out, node.value), c: expression(out, node.slice) });
      break;
    case "Slice": {
      const parts = [node.lower, node.upper, node.step].map((part) =>
        part ? expression(out, part) : out.constant(null),
      );
      out.compute(at, (start, stop, step) => new PySlice(start, stop, step), parts, a);
      break;
    }
    case "Call":
      compileCall(out, node, a);
      break;
    case "Tuple":
      if (node.elts.some(isStarred)) {
        out.compute(at, (items: PyList) => new PyTuple(items.items), [list(out, node.elts, at)], a);
      } else out.emit(Op.Tuple, at, { a, operands: expressions(out, node.elts) });
      break;
    case "List":
      out.move(at, list(out, node.elts, at), a);
      break;
    case "Set": {
      const isConstant = node.elts.length > 2 && node.elts.every(isLiteral);
      out.compute(at, (items: PyList) => buildSet(items, isConstant), [list(out, node.elts, at)], a);
      break;
    }
    case "Dict":
      dictionary(out, node, a);
      break;
    case "JoinedStr":
      out.compute(at, joinStrings, expressions(out, node.values), a);
      break;
    case "FormattedValue": {
      const value = expression(out, node.value);
      const specification = node.format_spec ? expression(out, node.format_spec) : out.constant("");
      out.compute(at, formatField, [value, out.constant(node.conversion), specification], a);
      break;
    }
    case "Lambda":
      out.move(at, compileFunction(out, node), a);
      break;
    case "ListComp":
    case "SetComp":
    case "DictComp":
    case "GeneratorExp":
      compileComprehension(out, node, a);
      break;
    case "Yield":
      out.emit(Op.Yield, at, { a, b: node.value ? expression(out, node.value) : out.constant(null) });
      break;
    case "YieldFrom":
      yieldFrom(out, node, a);
      break;
    case "Starred":
      throw syntaxError("can't use starred expression here", at);
    default:
      throw unsupportedSyntax(node.nodeType, at);
  }
}

export function isStarred(node: ExprNode): node is NodeOf<"Starred"> {
  return node.nodeType === "Starred";
}

/** What CPython folds to a constant. */
function isLiteral(node: ExprNode): boolean {
  if (node.nodeType === "Tuple") return node.elts.every(isLiteral);
  return node.nodeType === "Constant" || (node.nodeType === "UnaryOp" && isLiteral(node.operand));
}

/** Jumps when the truth of `test` is `sense`, testing each operand of `and`, `or` and `not` only once. */
export function jumpIf(out: Emitter, test: ExprNode, sense: boolean, target: Label): void {
  if (test.nodeType === "UnaryOp" && test.op.nodeType === "Not") jumpIf(out, test.operand, !sense, target);
  else if (test.nodeType === "BoolOp") {
    const decisive = test.op.nodeType === "Or";
    const end = out.label();
    for (const value of test.values.slice(0, -1))
      jumpIf(out, value, decisive, decisive === sense ? target : end);
    jumpIf(out, test.values.at(-1) as ExprNode, sense, target);
    out.place(end);
  } else {
    const { depth } = out;
    out.emit(sense ? Op.JumpIfTrue : Op.JumpIfFalse, spanOf(test), { b: expression(out, test), target });
    out.depth = depth;
  }
}

function comparison(out: Emitter, node: NodeOf<"Compare">, into: Register): void {
  const at = spanOf(node);
  const end = out.label();
  const a = node.ops.length > 1 ? out.temporary() : into;
  let b = expression(out, node.left);
  for (const [index, { nodeType }] of node.ops.entries()) {
    if (index > 0) out.emit(Op.JumpIfFalse, at, { b: a, target: end });
    const c = expression(out, node.comparators[index]);
    if (nodeType === "In") out.compute(at, contains, [c, b], a);
    else if (nodeType === "NotIn")
      out.compute(at, (among, item) => andThen(contains(among, item), negate), [c, b], a);
    else out.emit(COMPARISONS[nodeType][1], at, { a, b, c, name: COMPARISONS[nodeType][0] });
    b = c;
  }
  out.place(end);
  out.move(at, a, into);
}

/** Short displays are built in one step; long or starred ones item by item. */
const MOST_OPERANDS = 64;

export function list(out: Emitter, elements: readonly ExprNode[], at: Span): Register {
  const result = out.temporary();
  const { depth } = out;
  const isSimple = elements.length <= MOST_OPERANDS && !elements.some(isStarred);
  out.compute(at, (...items) => new PyList(items), isSimple ? expressions(out, elements) : [], result);
  for (const element of isSimple ? [] : elements) {
    if (isStarred(element))
      out.perform(spanOf(element), extendList, [result, expression(out, element.value)]);
    else out.emit(Op.Append, at, { b: result, c: expression(out, element) });
    out.depth = depth;
  }
  return result;
}

function dictionary(out: Emitter, { keys, values, ...node }: NodeOf<"Dict">, into: Register): void {
  const at = spanOf(node);
  if (keys.length <= MOST_OPERANDS && keys.every((key) => key !== null)) {
    out.compute(
      at,
      buildDict,
      expressions(
        out,
        keys.flatMap((key, index) => [key, values[index]]),
      ),
      into,
    );
    return;
  }
  const b = out.compute(at, buildDict, []);
  const { depth } = out;
  for (const [index, key] of keys.entries()) {
    if (key)
      out.emit(Op.SetItem, spanOf(key), { b, c: expression(out, key), a: expression(out, values[index]) });
    else out.perform(spanOf(values[index]), spreadMapping, [b, expression(out, values[index])]);
    out.depth = depth;
  }
  out.move(at, b, into);
}

export function keywordDictionary(out: Emitter, keywords: readonly Keyword[], at: Span): Register {
  const result = out.compute(at, () => new PyDict(), []);
  for (const { arg, value } of keywords) {
    if (arg) out.perform(at, addKeyword, [result, out.constant(arg), expression(out, value)]);
    else out.perform(spanOf(value), spreadKeywords, [result, expression(out, value)]);
  }
  return result;
}

function compileCall(out: Emitter, node: NodeOf<"Call">, a: Register): void {
  const { func, args, keywords } = node;
  const at = spanOf(node);
  if (args.some(isStarred) || keywords.some(({ arg }) => !arg)) {
    out.compute(
      at,
      callSpread,
      [expression(out, func), list(out, args, at), keywordDictionary(out, keywords, at)],
      a,
    );
    return;
  }
  const names = keywords.map(({ arg }) => arg as string);
  const repeated = keywords.find(({ arg }, index) => names.indexOf(arg as string) < index);
  if (repeated) throw syntaxError(`keyword argument repeated: ${repeated.arg}`, spanOf(repeated));

  let b: Register;
  let c = NO_REGISTER;
  if (func.nodeType === "Attribute") {
    [b, c] = [out.temporary(), out.temporary()];
    out.emit(Op.GetMethod, spanOf(func), {
      a: b,
      b: expression(out, func.value),
      c,
      name: out.scope.mangle(func.attr),
    });
  } else b = expression(out, func);
  const operands = expressions(out, [...args, ...keywords.map(({ value }) => value)]);
  const [receiver] = out.parameters;
  if (
    func.nodeType === "Name" &&
    func.id === "super" &&
    operands.length === 0 &&
    out.scope.free.has("__class__")
  ) {
    if (receiver) operands.push(out.load("__class__", at), out.load(receiver.name, at));
  }
  out.emit(Op.Call, at, { a, b, c, operands, keywords: names.length > 0 ? names : undefined });
}

/** A loop that passes each item out, and whatever is sent or thrown back in. */
function yieldFrom(out: Emitter, node: NodeOf<"YieldFrom">, into: Register): void {
  const at = spanOf(node);
  const iterator = out.compute(at, iterate, [expression(out, node.value)]);
  const none = out.constant(null);
  const sent = out.move(at, none, out.temporary());
  const thrown = out.move(at, none, out.temporary());
  const [start, end] = [out.label(), out.label()];
  out.place(start);
  const item = out.compute(at, delegate, [iterator, sent, thrown]);
  out.emit(Op.JumpIfUnbound, at, { b: item, target: end });
  out.move(at, none, thrown);
  out.within({ handler: { label: start, register: thrown } }, undefined, () => {
    out.emit(Op.Yield, at, { a: sent, b: item });
  });
  out.jump(at, start);
  out.place(end);
  out.compute(at, delegateResult, [iterator], into);
}
