import type { ExprNode, StmtNode } from "py-ast";
import type { Span } from "#ir/diagnostic.ts";
import { writeAttribute } from "../attributes.ts";
import { iterate } from "../iteration.ts";
import { PyGenerator } from "../machine/generator.ts";
import {
  annotate,
  enterContext,
  exitContext,
  failAssertion,
  handledException,
  matchesException,
  raise,
  unpackAround,
} from "../machine/helpers.ts";
import { callTyping, importAll, importFrom, importModule, importRelative } from "../machine/imports.ts";
import { deleteItem } from "../operators.ts";
import type { Outcome } from "../outcome.ts";
import { spanOf } from "../syntax/parse.ts";
import type { NodeOf } from "../syntax/scopes.ts";
import { syntaxError, unsupportedSyntax } from "../syntax/syntax-errors.ts";
import type { Value } from "../values.ts";
import { type Label, Op, type Register } from "./bytecode.ts";
import { definition, headerOf, typeParameters } from "./definitions.ts";
import type { Emitter } from "./emitter.ts";
import { emitBinary, expression, isStarred, jumpIf } from "./expressions.ts";
import { matchStatement } from "./patterns.ts";

export function statements(out: Emitter, nodes: readonly StmtNode[]): void {
  const { depth } = out;
  for (const node of nodes) {
    statement(out, node, spanOf(node));
    out.depth = depth;
  }
}

function statement(out: Emitter, node: StmtNode, at: Span): void {
  switch (node.nodeType) {
    case "Expr":
      expression(out, node.value);
      break;
    case "Assign":
      assignment(out, node.targets, node.value);
      break;
    case "AugAssign":
      augmentedAssignment(out, node);
      break;
    case "AnnAssign":
      if (node.value) assignment(out, [node.target], node.value);
      if (node.target.nodeType === "Name" && out.scope.kind !== "function") {
        const { annotation } = node;
        const isText = out.unit.scopes.postponesAnnotations;
        const value = isText ? out.constant(out.textOf(annotation)) : expression(out, annotation);
        out.perform(at, annotate, [out.constant(out.scope.mangle(node.target.id)), value]);
      }
      break;
    case "Delete":
      for (const target of node.targets) remove(out, target);
      break;
    case "If":
      conditional(out, node);
      break;
    case "While":
      whileStatement(out, node);
      break;
    case "For":
      forStatement(out, node);
      break;
    case "Break":
    case "Continue": {
      const enclosing = out.leaveBlocks(true);
      if (!enclosing) throw syntaxError(`'${node.nodeType.toLowerCase()}' outside loop`, at);
      out.jump(at, node.nodeType === "Break" ? enclosing.end : enclosing.start);
      break;
    }
    case "Return": {
      if (out.scope.kind !== "function") throw syntaxError("'return' outside function", at);
      const b = node.value
        ? expression(out, node.value, out.context.block && out.temporary())
        : out.constant(null);
      out.leaveBlocks(false);
      out.emit(Op.Return, at, { b });
      break;
    }
    case "Raise":
      if (!node.exc) out.emit(Op.Reraise, at, { b: out.compute(at, handledException, []) });
      else
        out.perform(
          at,
          raise,
          [node.exc, node.cause].flatMap((part) => (part ? [expression(out, part)] : [])),
        );
      break;
    case "Assert": {
      const end = out.label();
      jumpIf(out, node.test, true, end);
      out.perform(at, failAssertion, node.msg ? [expression(out, node.msg)] : []);
      out.place(end);
      break;
    }
    case "Try":
      tryStatement(out, node);
      break;
    case "With":
      withStatement(out, node, 0);
      break;
    case "Match":
      matchStatement(out, node);
      break;
    case "FunctionDef":
    case "ClassDef":
      definition(out, node);
      break;
    case "TypeAlias": {
      typeParameters(out, node.type_params);
      const operands = [
        out.constant(out.textOf(node.name)),
        expression(out, out.unit.scopes.thunk(node.value)),
      ];
      assign(
        out,
        node.name,
        out.compute(at, (...args) => callTyping("TypeAliasType", args), operands),
      );
      break;
    }
    case "Import":
      for (const alias of node.names) {
        const [top] = alias.name.split(".");
        const module = out.compute(spanOf(alias), importModule, [out.constant(alias.name)]);
        if (!alias.asname && top !== alias.name) out.compute(at, importModule, [out.constant(top)], module);
        out.store(alias.asname ?? top, at, module);
      }
      break;
    case "ImportFrom": {
      const module = out.compute(at, importRelative, [
        out.constant(node.module ?? ""),
        out.constant(node.level ?? 0),
      ]);
      for (const alias of node.names) {
        if (alias.name !== "*") {
          out.store(
            alias.asname ?? alias.name,
            at,
            out.compute(spanOf(alias), importFrom, [module, out.constant(alias.name)]),
          );
        } else if (out.scope.kind === "module") out.perform(at, importAll, [module]);
        else throw syntaxError("import * only allowed at module level", at);
      }
      break;
    }
    case "Global":
    case "Nonlocal":
    case "Pass":
      break;
    default:
      throw unsupportedSyntax(node.nodeType, at);
  }
}

function isSequence(node: ExprNode): node is NodeOf<"Tuple" | "List"> {
  return node.nodeType === "Tuple" || node.nodeType === "List";
}

/** Where to put a value that is bound for `target`: the variable itself if possible. */
function landing(out: Emitter, target: ExprNode): Register {
  return (target.nodeType === "Name" ? out.direct(target.id) : undefined) ?? out.temporary();
}

function assignment(out: Emitter, targets: readonly ExprNode[], value: ExprNode): void {
  const [target] = targets;
  if (targets.length > 1) {
    const result = expression(out, value, out.temporary());
    for (const each of targets) assign(out, each, result);
  } else if (
    isSequence(target) &&
    isSequence(value) &&
    target.elts.length === value.elts.length &&
    ![...target.elts, ...value.elts].some(isStarred)
  ) {
    const results = value.elts.map((element) => expression(out, element, out.temporary()));
    for (const [index, element] of target.elts.entries()) assign(out, element, results[index]);
  } else {
    assign(
      out,
      target,
      expression(out, value, target.nodeType === "Name" ? out.direct(target.id) : undefined),
    );
  }
}

function assign(out: Emitter, target: ExprNode, value: Register): void {
  const at = spanOf(target);
  if (target.nodeType === "Name") out.store(target.id, at, value);
  else if (target.nodeType === "Attribute") {
    out.emit(Op.SetAttribute, at, {
      b: expression(out, target.value),
      c: value,
      name: out.scope.mangle(target.attr),
    });
  } else if (target.nodeType === "Subscript") {
    out.emit(Op.SetItem, at, {
      a: value,
      b: expression(out, target.value),
      c: expression(out, target.slice),
    });
  } else if (isSequence(target)) {
    const star = target.elts.findIndex(isStarred);
    if (star !== target.elts.findLastIndex(isStarred))
      throw syntaxError("multiple starred expressions in assignment", at);
    const elements = target.elts.map((element) => (isStarred(element) ? element.value : element));
    const areNames = elements.every(({ nodeType }) => nodeType === "Name");
    const operands = elements.map((element) => (areNames ? landing(out, element) : out.temporary()));
    const b =
      star < 0
        ? value
        : out.compute(at, unpackAround, [value, out.constant(star), out.constant(elements.length)]);
    out.emit(Op.Unpack, at, { b, operands });
    for (const [index, element] of elements.entries()) assign(out, element, operands[index]);
  } else throw syntaxError("cannot assign to this expression", at);
}

function augmentedAssignment(out: Emitter, node: NodeOf<"AugAssign">): void {
  const { target } = node;
  const at = spanOf(target);
  const a = landing(out, target);
  if (target.nodeType === "Name") {
    emitBinary(out, node, a, out.load(target.id, at), expression(out, node.value));
    out.store(target.id, at, a);
  } else if (target.nodeType === "Attribute") {
    const place = { b: expression(out, target.value), name: out.scope.mangle(target.attr) };
    out.emit(Op.GetAttribute, at, { ...place, a });
    emitBinary(out, node, a, a, expression(out, node.value));
    out.emit(Op.SetAttribute, at, { ...place, c: a });
  } else if (target.nodeType === "Subscript") {
    const place = { a, b: expression(out, target.value), c: expression(out, target.slice) };
    out.emit(Op.GetItem, at, place);
    emitBinary(out, node, a, a, expression(out, node.value));
    out.emit(Op.SetItem, spanOf(node), place);
  } else throw syntaxError("illegal expression for augmented assignment", at);
}

function remove(out: Emitter, target: ExprNode): void {
  const at = spanOf(target);
  if (target.nodeType === "Name") out.delete(target.id, at);
  else if (isSequence(target)) for (const element of target.elts) remove(out, element);
  else if (target.nodeType === "Subscript") {
    out.perform(at, deleteItem, [expression(out, target.value), expression(out, target.slice)]);
  } else if (target.nodeType === "Attribute") {
    const name = out.scope.mangle(target.attr);
    out.perform(at, (owner) => writeAttribute(owner, name, undefined), [expression(out, target.value)]);
  } else throw syntaxError("cannot delete this expression", at);
}

function conditional(out: Emitter, node: NodeOf<"If">): void {
  const [otherwise, end] = [out.label(), out.label()];
  jumpIf(out, node.test, false, otherwise);
  out.branch(() => statements(out, node.body));
  if (node.orelse.length > 0) out.jump(spanOf(node.test), end);
  out.place(otherwise);
  out.branch(() => statements(out, node.orelse));
  out.place(end);
}

/** Emits a `for` loop. `break` goes to `end`, which the caller places. */
export function loop(
  out: Emitter,
  iterator: Register,
  target: ExprNode,
  at: Span,
  end: Label,
  body: () => void,
): void {
  const [start, exhausted] = [out.label(), out.label()];
  const item = landing(out, target);
  out.place(start);
  out.emit(Op.ForNext, at, { a: item, b: iterator, target: exhausted });
  out.within({}, { loop: { start, end } }, () => {
    assign(out, target, item);
    body();
  });
  out.jump(at, start);
  out.place(exhausted);
}

function forStatement(out: Emitter, node: NodeOf<"For">): void {
  const at = spanOf(node.iter);
  const iterator = out.compute(at, iterate, [expression(out, node.iter)]);
  const whole = (): void => {
    const end = out.label();
    loop(out, iterator, node.target, at, end, () => statements(out, node.body));
    out.branch(() => statements(out, node.orelse));
    out.place(end);
  };
  // Nothing else can hold a generator made for this loop, so CPython closes it as soon as the loop is left.
  const release = (source: Value): Outcome =>
    source instanceof PyGenerator && source.state === "suspended" && source.madeAt === at
      ? source.close()
      : null;
  if (node.iter.nodeType === "Call") guard(out, at, whole, () => out.perform(at, release, [iterator]));
  else whole();
}

function whileStatement(out: Emitter, node: NodeOf<"While">): void {
  const [start, exhausted, end] = [out.label(), out.label(), out.label()];
  out.place(start);
  jumpIf(out, node.test, false, exhausted);
  out.within({}, { loop: { start, end } }, () => statements(out, node.body));
  out.jump(headerOf(out, node), start);
  out.place(exhausted);
  out.branch(() => statements(out, node.orelse));
  out.place(end);
}

/** Runs `leave` on every way out of `body`. After an exception, `recover` may take over from it by jumping to `end`. */
function guard(
  out: Emitter,
  at: Span,
  body: () => void,
  leave: () => void,
  recover: (exception: Register, end: Label) => void = leave,
): void {
  const handler = { label: out.label(), register: out.temporary() };
  const end = out.label();
  out.within({ handler }, { leave }, body);
  out.branch(leave);
  out.jump(at, end);
  out.place(handler.label);
  out.within({ handling: handler.register }, undefined, () => recover(handler.register, end));
  out.emit(Op.Reraise, at, { b: handler.register });
  out.place(end);
}

function tryStatement(out: Emitter, node: NodeOf<"Try">): void {
  const at = headerOf(out, node);
  if (node.finalbody.length > 0) {
    const body = (): void =>
      node.handlers.length > 0 ? tryExcept(out, node, at) : statements(out, node.body);
    guard(out, at, body, () => statements(out, node.finalbody));
  } else if (node.handlers.length > 0) tryExcept(out, node, at);
  else throw syntaxError("expected 'except' or 'finally' block", at);
}

function tryExcept(out: Emitter, node: NodeOf<"Try">, at: Span): void {
  const handler = { label: out.label(), register: out.temporary() };
  const end = out.label();
  out.within({ handler }, {}, () => statements(out, node.body));
  out.branch(() => statements(out, node.orelse));
  out.jump(at, end);
  out.place(handler.label);
  for (const { type, name, body } of node.handlers) {
    const next = out.label();
    out.within({ handling: handler.register }, {}, () => {
      if (type) {
        const matches = out.compute(spanOf(type), matchesException, [
          handler.register,
          expression(out, type),
        ]);
        out.emit(Op.JumpIfFalse, at, { b: matches, target: next });
      }
      if (!name) return statements(out, body);
      out.store(name, at, handler.register);
      const forget = (): void => {
        out.store(name, at, out.constant(null));
        out.delete(name, at);
      };
      guard(out, at, () => statements(out, body), forget);
    });
    out.jump(at, end);
    out.place(next);
  }
  out.emit(Op.Reraise, at, { b: handler.register });
  out.place(end);
}

function withStatement(out: Emitter, node: NodeOf<"With">, index: number): void {
  const { context_expr: context, optional_vars: target } = node.items[index];
  const at = spanOf(context);
  const manager = expression(out, context, out.temporary());
  const entered = out.compute(at, enterContext, [manager]);
  const body = (): void => {
    if (target) assign(out, target, entered);
    if (index + 1 < node.items.length) withStatement(out, node, index + 1);
    else statements(out, node.body);
  };
  const recover = (exception: Register, end: Label): void => {
    out.emit(Op.JumpIfTrue, at, { b: out.compute(at, exitContext, [manager, exception]), target: end });
  };
  guard(out, at, body, () => out.perform(at, exitContext, [manager, out.constant(null)]), recover);
}
