/** Compiles what has code of its own: modules, functions, classes and comprehensions. */

import type { ExprNode, FunctionDef } from "py-ast";
import { DiagnosticError, type Span } from "#ir/diagnostic.ts";
import { PyDict } from "../dict.ts";
import { type Cell, PyFunction } from "../functions.ts";
import { iterate } from "../iteration.ts";
import { isStackOverflow } from "../limits.ts";
import { buildClass } from "../machine/classes.ts";
import { callTyping } from "../machine/imports.ts";
import { runningFrame } from "../machine/variables.ts";
import { PySet } from "../set.ts";
import { intern } from "../strings.ts";
import { parseSource, type Source, spanOf } from "../syntax/parse.ts";
import { type ComprehensionNode, type NodeOf, parametersOf, Scopes } from "../syntax/scopes.ts";
import { PyList, type Value } from "../values.ts";
import { type Code, Op, type Register } from "./bytecode.ts";
import { Emitter } from "./emitter.ts";
import { expression, expressions, jumpIf, keywordDictionary, list } from "./expressions.ts";
import { loop, statements } from "./statements.ts";

export interface CompileOptions {
  readonly isLibrary?: boolean;
  readonly hasNamespace?: boolean;
  /** Whether an earlier cell imported `annotations` from `__future__`. */
  readonly postponesAnnotations?: boolean;
}

const CACHE_SIZE = 1000;
/** The latest code of each source, least recently used first. */
const cache = new Map<string, Code>();

/** Code that runs a source and returns the value of its last statement, if that is an expression. */
export function compileSource(source: Source, options: CompileOptions = {}): Code {
  const key = JSON.stringify([source.id, options]);
  let code = cache.get(key);
  cache.delete(key);
  try {
    if (code?.source.text !== source.text) code = compileModule(source, options);
  } catch (error) {
    if (!isStackOverflow(error)) throw error;
    const at = { source: source.id, start: 0, end: 0 };
    throw new DiagnosticError({
      severity: "error",
      code: "limit",
      message: "This code is nested too deeply.",
      at,
    });
  }
  cache.set(key, code);
  if (cache.size > CACHE_SIZE) cache.delete(cache.keys().next().value as string);
  return code;
}

function compileModule(source: Source, options: CompileOptions): Code {
  const tree = parseSource(source);
  const { isLibrary = false, hasNamespace = false, postponesAnnotations = false } = options;
  const asksToPostpone = tree.body.some(
    (node) =>
      node.nodeType === "ImportFrom" &&
      node.module === "__future__" &&
      node.names.some(({ name }) => name === "annotations"),
  );
  const scopes = new Scopes(tree, postponesAnnotations || asksToPostpone);
  const out = new Emitter(
    { source: { id: source.id, text: source.text }, scopes, isLibrary, hasNamespace },
    tree,
    "<module>",
  );
  const last = tree.body.at(-1);
  const shown = last?.nodeType === "Expr" ? last.value : undefined;
  statements(out, shown ? tree.body.slice(0, -1) : tree.body);
  out.emit(Op.Return, spanOf(shown ?? tree), { b: shown ? expression(out, shown) : out.constant(null) });
  return out.finish("<module>");
}

/** Emits the making of a function object, given its defaults and annotations by name. */
function closure(
  out: Emitter,
  code: Code,
  defaults: ReadonlyMap<string, Register> = new Map(),
  annotations: ReadonlyMap<string, Register> = new Map(),
): Register {
  const cells = code.freeNames.map((name) => out.variable(name));
  return out.compute(spanOf(code.node), () => {
    const { registers, globals } = runningFrame();
    const read = (places: ReadonlyMap<string, Register>): Map<string, Value> => {
      const values = new Map<string, Value>();
      for (const [name, register] of places) values.set(name, registers[register] as Value);
      return values;
    };
    const shared = cells.map((register) => registers[register] as Cell);
    const made = new PyFunction(code, globals, shared, defaults.size > 0 ? read(defaults) : NO_DEFAULTS);
    if (annotations.size > 0) made.annotations = read(annotations);
    return made;
  }, []);
}

const NO_DEFAULTS: ReadonlyMap<string, Value> = new Map();

export function compileFunction(outer: Emitter, node: NodeOf<"FunctionDef" | "Lambda">): Register {
  const name = node.nodeType === "Lambda" ? "<lambda>" : node.name;
  const parameters = parametersOf(node.args).map((each) => ({
    ...each,
    name: intern(outer.scope.mangle(each.node.arg)),
    at: spanOf(each.node),
  }));
  const defaults = new Map<string, Register>();
  for (const each of parameters) if (each.initial) defaults.set(each.name, expression(outer, each.initial));

  const { scopes } = outer.unit;
  const annotations = new Map<string, Register>();
  const annotate = (key: string, annotation: ExprNode | undefined): void => {
    if (annotation)
      annotations.set(
        key,
        expression(outer, scopes.postponesAnnotations ? scopes.thunk(annotation) : annotation),
      );
  };
  for (const each of parameters) annotate(each.name, each.node.annotation);
  if (node.nodeType === "FunctionDef") annotate("return", node.returns);

  const out = new Emitter(outer.unit, node, outer.qualify(name), parameters);
  if (node.nodeType === "FunctionDef") statements(out, node.body);
  out.emit(Op.Return, spanOf(node), {
    b: node.nodeType === "Lambda" ? expression(out, node.body) : out.constant(null),
  });
  return closure(outer, out.finish(name), defaults, annotations);
}

/** Binds `[T, U]` in the enclosing scope, and returns the type variables. */
export function typeParameters(out: Emitter, nodes: FunctionDef["type_params"]): Register[] {
  return nodes.map((node) => {
    const variable = out.compute(spanOf(node), () => callTyping(node.nodeType, [node.name]), []);
    out.store(node.name, spanOf(node), variable);
    return variable;
  });
}

function compileClass(outer: Emitter, node: NodeOf<"ClassDef">, generics: readonly Register[]): Register {
  const at = headerOf(outer, node);
  const out = new Emitter(outer.unit, node, outer.qualify(node.name));
  statements(out, node.body);
  if (out.scope.cells.has("__class__")) out.store("__classcell__", at, out.variable("__class__"));
  out.emit(Op.Return, at, { b: out.constant(null) });

  const body = closure(outer, out.finish(node.name));
  const bases = list(outer, node.bases, at);
  if (generics.length > 0) {
    outer.emit(Op.Append, at, {
      b: bases,
      c: outer.compute(at, (...variables) => callTyping("_generic_base", variables), generics),
    });
  }
  return outer.compute(at, buildClass, [body, bases, keywordDictionary(outer, node.keywords, at)]);
}

/** The first line of a compound statement, to underline instead of its whole body. */
export function headerOf(out: Emitter, node: NodeOf<"ClassDef" | "While" | "Try">): Span {
  const at = spanOf(node);
  return { ...at, end: at.start + out.textOf(node).search(/\s*[\r\n]|$/) };
}

export function definition(out: Emitter, node: NodeOf<"FunctionDef" | "ClassDef">): void {
  const decorators = expressions(out, node.decorator_list);
  const generics = typeParameters(out, node.type_params);
  const made = node.nodeType === "ClassDef" ? compileClass(out, node, generics) : compileFunction(out, node);
  for (let index = decorators.length - 1; index >= 0; index--) {
    out.emit(Op.Call, spanOf(node.decorator_list[index]), {
      a: made,
      b: decorators[index],
      operands: [made],
    });
  }
  out.store(node.name, spanOf(node), made);
}

const COMPREHENSIONS = {
  ListComp: ["<listcomp>", () => new PyList([])],
  SetComp: ["<setcomp>", () => new PySet()],
  DictComp: ["<dictcomp>", () => new PyDict()],
  GeneratorExp: ["<genexpr>", () => null],
} as const;

/** A comprehension is a function of its first iterator, called at once. */
export function compileComprehension(outer: Emitter, node: ComprehensionNode, into: Register): void {
  const at = spanOf(node);
  const [name, create] = COMPREHENSIONS[node.nodeType];
  const out = new Emitter(outer.unit, node, outer.qualify(name), [
    { name: ".0", kind: "positional-only", at },
  ]);
  const result = out.compute(at, create, []);
  const emitClause = (index: number): void => {
    const clause = node.generators[index];
    if (!clause) {
      emitElement(out, node, result);
      return;
    }
    const place = spanOf(clause.iter);
    const iterator =
      index === 0 ? out.variable(".0") : out.compute(place, iterate, [expression(out, clause.iter)]);
    loop(out, iterator, clause.target, place, out.label(), () => {
      const skip = out.label();
      for (const test of clause.ifs) jumpIf(out, test, false, skip);
      emitClause(index + 1);
      out.place(skip);
    });
  };
  emitClause(0);
  out.emit(Op.Return, at, { b: result });

  const { iter } = node.generators[0];
  const iterator = outer.compute(spanOf(iter), iterate, [expression(outer, iter)]);
  outer.emit(Op.Call, at, { a: into, b: closure(outer, out.finish(name)), operands: [iterator] });
}

function emitElement(out: Emitter, node: ComprehensionNode, b: Register): void {
  if (node.nodeType === "DictComp") {
    out.emit(Op.SetItem, spanOf(node.key), {
      b,
      c: expression(out, node.key),
      a: expression(out, node.value),
    });
    return;
  }
  const at = spanOf(node.elt);
  const element = expression(out, node.elt);
  if (node.nodeType === "ListComp") out.emit(Op.Append, at, { b, c: element });
  else if (node.nodeType === "GeneratorExp") out.emit(Op.Yield, at, { b: element });
  else out.perform(at, (set: PySet, item) => void set.add(item), [b, element]);
}
