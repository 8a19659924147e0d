import type { Span } from "#ir/diagnostic.ts";
import type { Task } from "#ir/task.ts";
import { call } from "./calls.ts";
import type { Code } from "./compile/bytecode.ts";
import { asFloat, asIndex, asInt, stringOf } from "./convert.ts";
import { typeError } from "./errors.ts";
import { truth } from "./operators.ts";
import type { Outcome } from "./outcome.ts";
import { immediately } from "./run.ts";
import { type ParameterKind, Signature } from "./signature.ts";
import {
  builtinType,
  type Namespace,
  PyFloat,
  PyObject,
  PyTuple,
  type PyType,
  typeName,
  typeOf,
  type Value,
} from "./values.ts";

export const functionType = builtinType("function");
export const nativeFunctionType = builtinType("builtin_function_or_method");
export const methodType = builtinType("method");
export const propertyType = builtinType("property");
export const classMethodType = builtinType("classmethod");
export const staticMethodType = builtinType("staticmethod");
export const cellType = builtinType("cell");

/** A variable shared with an inner function. It holds `undefined` while unbound. */
export class Cell extends PyObject {
  type = cellType;
  constructor(public value: Value | undefined) {
    super();
  }
}

export interface Parameter {
  readonly name: string;
  readonly kind: ParameterKind;
  readonly at: Span;
  readonly default: Value | undefined;
  readonly annotation: Value | undefined;
}

/** A function written in Python. `code.node` is its syntax tree and `code.source` the text it came from. */
export class PyFunction extends PyObject {
  type = functionType;
  name: string;
  qualifiedName: string;
  /** By parameter name and `return`. Under `from __future__ import annotations`, functions that compute them. */
  annotations: Namespace | undefined;
  /** What the program has assigned to `__doc__` and the like. */
  overrides: Namespace | undefined;

  constructor(
    readonly code: Code,
    readonly globals: Namespace,
    /** One cell for each of `code.freeNames`. */
    readonly closure: readonly Cell[],
    readonly defaults: ReadonlyMap<string, Value>,
  ) {
    super();
    this.name = code.name;
    this.qualifiedName = code.qualifiedName;
  }

  /** What a name that is not local means in the body now: an enclosing function's variable, or a global. */
  resolve(name: string): Value | undefined {
    const index = this.code.freeNames.indexOf(name);
    return index < 0 ? this.globals.get(name) : this.closure[index].value;
  }

  /** The value of an annotation, evaluating it now if it was postponed. */
  *annotation(name: string): Task<Value | undefined> {
    const annotation = this.annotations?.get(name);
    return annotation !== undefined && this.code.postponesAnnotations ? yield* call(annotation) : annotation;
  }

  *parameters(): Task<Parameter[]> {
    const parameters: Parameter[] = [];
    for (const [index, { name, kind }] of this.code.signature.parameters.entries()) {
      const annotation = yield* this.annotation(name);
      parameters.push({
        name,
        kind,
        at: this.code.parameterSpans[index],
        default: this.defaults.get(name),
        annotation,
      });
    }
    return parameters;
  }
}

/** What a native returns. Returning nothing gives `None`. */
// biome-ignore lint/suspicious/noConfusingVoidType: a body with no `return` has the type void
export type NativeResult = Outcome<Value | void>;

/** Declared as a method so that a body may narrow a parameter to what its signature guarantees. */
export type NativeBody = { body(...args: Value[]): NativeResult }["body"];

type Converter = (value: Value, functionName: string, parameter: string) => Value;

/** What an annotation in a native's signature does to its argument. */
const CONVERTERS: Record<string, Converter> = {
  int: (value) => asIndex(value),
  Int: (value) => asInt(value),
  float: (value) => asFloat(value),
  bool: (value) => immediately(truth(value)),
  str(value, functionName, parameter) {
    const text = stringOf(value);
    if (text !== undefined) return text;
    throw typeError(`${functionName}() argument '${parameter}' must be str, not ${typeName(value)}`);
  },
};

interface Binding {
  readonly signature: Signature;
  readonly defaults: Map<string, Value | undefined>;
  readonly conversions: readonly { index: number; name: string; convert: Converter }[];
}

/** A function written in TypeScript. native.ts describes its `parameters`. */
export class NativeFunction extends PyObject {
  type = nativeFunctionType;
  /** Parsed at the first call, which keeps start-up short. */
  private binding: Binding | undefined;

  constructor(
    readonly name: string,
    readonly parameters: string | undefined,
    readonly body: NativeBody,
    readonly doc?: string,
    /** For a method, the type that its first argument must have. */
    readonly owner?: PyType,
  ) {
    super();
  }

  /** May overwrite `args`. */
  apply(args: Value[], keywords?: Namespace): NativeResult {
    this.binding ??= this.parse();
    const { signature, defaults, conversions } = this.binding;
    if (this.owner && !(args.length > 0 && typeOf(args[0]).extends(this.owner))) {
      const given = args.length > 0 ? `a '${typeName(args[0])}' object` : "nothing";
      throw typeError(`descriptor '${this.name}' for '${this.owner.name}' objects doesn't apply to ${given}`);
    }
    let slots = args;
    if (keywords || !signature.isPlain || args.length !== signature.positionalCount) {
      if (!keywords) this.checkCount(this.binding, args.length);
      slots = [];
      signature.bind(this.name, defaults, args, keywords, slots);
    }
    for (const { index, name, convert } of conversions) {
      const value = slots[index];
      const isAbsent = value === undefined || (value === null && defaults.get(name) === null);
      if (!isAbsent) slots[index] = convert(value, this.name, name);
    }
    const { body } = this;
    if (slots.length === 1) return body(slots[0]);
    return slots.length === 2 ? body(slots[0], slots[1]) : body(...slots);
  }

  /** CPython words a wrong count differently for a built-in whose arguments have no names. */
  private checkCount({ signature, defaults }: Binding, count: number): void {
    const { parameters } = signature;
    const most = parameters.length;
    if (
      (count <= most && count >= most - defaults.size) ||
      parameters.some(({ kind }) => kind !== "positional-only")
    )
      return;
    const [wanted, given] = [count > most ? most : most - defaults.size, count].map(
      (each) => each - Number(Boolean(this.owner)),
    );
    if (defaults.size === 0 && wanted <= 1) {
      const name = this.owner ? `${this.owner.name}.${this.name}` : this.name;
      throw typeError(
        `${name}() takes ${wanted === 0 ? "no arguments" : "exactly one argument"} (${given} given)`,
      );
    }
    const bound = defaults.size === 0 ? "" : count > most ? "at most " : "at least ";
    throw typeError(
      `${this.name} expected ${bound}${wanted} argument${wanted === 1 ? "" : "s"}, got ${given}`,
    );
  }

  private parse(): Binding {
    const parameters: { name: string; kind: ParameterKind }[] = [];
    const defaults = new Map<string, Value | undefined>();
    const conversions: Binding["conversions"][number][] = [];
    const implicit = this.parameters === undefined ? this.body.length : Number(this.owner !== undefined);
    for (let index = 0; index < implicit; index++) {
      parameters.push({ name: this.owner && index === 0 ? "self" : `arg${index}`, kind: "positional-only" });
    }
    let kind: ParameterKind = "positional-or-keyword";
    for (const text of this.parameters?.match(/(?:'[^']*'|[^,\s])(?:'[^']*'|[^,])*/g) ?? []) {
      if (text === "/") {
        for (const earlier of parameters) earlier.kind = "positional-only";
        continue;
      }
      const [, stars, name, annotation, initial] = /^(\**)(\w*)(?:: *(\w+))?(?: *= *(.*))?/s.exec(
        text,
      ) as string[];
      if (annotation) conversions.push({ index: parameters.length, name, convert: CONVERTERS[annotation] });
      if (initial !== undefined) defaults.set(name, parseDefault(initial));
      if (name)
        parameters.push({
          name,
          kind: stars === "" ? kind : stars === "*" ? "var-positional" : "var-keyword",
        });
      if (stars) kind = "keyword-only";
    }
    return { signature: new Signature(parameters), defaults, conversions };
  }
}

function parseDefault(text: string): Value | undefined {
  if (text === "?") return undefined;
  if (text === "None") return null;
  if (text === "()") return new PyTuple([]);
  if (text === "True" || text === "False") return text === "True";
  if (text.startsWith("'")) return text.slice(1, -1);
  if (Number.isNaN(Number(text))) throw new Error(`A native signature cannot have the default ${text}.`);
  return /^-?\d+$/.test(text) ? Number(text) : new PyFloat(Number(text));
}

export class BoundMethod extends PyObject {
  type = methodType;
  constructor(
    readonly callable: Value,
    readonly receiver: Value,
  ) {
    super();
  }
}

export class PyProperty extends PyObject {
  type = propertyType;
  doc: Value = null;
  constructor(
    public getter: Value,
    public setter: Value = null,
    public deleter: Value = null,
  ) {
    super();
  }
}

/** A `classmethod` or a `staticmethod`. */
export class MethodWrapper extends PyObject {
  constructor(
    public type: PyType,
    readonly callable: Value,
  ) {
    super();
  }
}
