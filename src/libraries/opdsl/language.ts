// The objects that a definition is written with. Using them while its body runs writes it down.
import { type DType, float32, float64, int, int64 } from "#ir/dtype.ts";
import { toDType } from "#libraries/numpy/interop.ts";
import { asIndex, intOf, itemsOf } from "#python/convert.ts";
import { pyError, typeError, valueError } from "#python/errors.ts";
import { defineClass, type Methods } from "#python/native.ts";
import { perRun } from "#python/run.ts";
import {
  NotImplemented,
  PyFloat,
  PyObject,
  type PyTuple,
  type PyType,
  typeName,
  type Value,
} from "#python/values.ts";
import type { Callee, ElementType, Family, Step } from "./definition.ts";
import { FAMILIES, REDUCTIONS } from "./functions.ts";
import { formatSubscript, namesIn, type Operator, type Subscript } from "./subscripts.ts";

export const LANGUAGE = "mlir.dialects.linalg.opdsl.lang";

/** Past this many characters, a subscript is some loop's mistake. */
const MAX_SUBSCRIPT_LENGTH = 1000;

class AffineExpression extends PyObject {
  type = affineType;
  constructor(readonly subscript: Subscript) {
    super();
  }
}

function findSubscript(value: Value): Subscript | undefined {
  if (value instanceof AffineExpression) return value.subscript;
  return intOf(value) === undefined ? undefined : { kind: "integer", value: asIndex(value) };
}

export function asSubscript(value: Value): Subscript {
  const subscript = findSubscript(value);
  if (subscript) return subscript;
  throw typeError(
    `a subscript is made of dimensions, symbols and integers, as in D.i * 2 + 1, not ${typeName(value)}`,
  );
}

export function asName(value: Value, kind: "dimension" | "symbol"): string {
  const subscript = findSubscript(value);
  if (subscript?.kind === kind) return subscript.name;
  const found = subscript ? formatSubscript(subscript) : typeName(value);
  throw typeError(`expected a ${kind} such as ${kind === "dimension" ? "D.i" : "S.N"}, not ${found}`);
}

function combined(kind: Operator, x: Value, y: Value): Value {
  const [left, right] = [x, y].map(findSubscript);
  if (!(left && right)) return NotImplemented;
  const subscript = { kind, left, right };
  const [leftMoves, rightMoves] = [left, right].map((side) => namesIn(side, "dimension").length > 0);
  if (rightMoves && (kind === "mul" ? leftMoves : kind === "floorDiv" || kind === "mod"))
    throw valueError(
      `${formatSubscript(subscript)} is not affine: a dimension can be scaled only by a symbol or an integer`,
    );
  if (formatSubscript(subscript).length > MAX_SUBSCRIPT_LENGTH)
    throw valueError("this subscript is too long");
  return new AffineExpression(subscript);
}

function bothWays<Self extends Value, Meaning>(
  operators: Record<string, Meaning>,
  apply: (meaning: Meaning, x: Value, y: Value) => Value,
): Methods<Self> {
  return Object.fromEntries(
    Object.entries(operators).flatMap(([stem, meaning]) => [
      [`__${stem}__`, (self: Self, other: Value) => apply(meaning, self, other)],
      [`__r${stem}__`, (self: Self, other: Value) => apply(meaning, other, self)],
    ]),
  );
}

const affineType: PyType = defineClass<AffineExpression>(`${LANGUAGE}.AffineExprDef`, {
  methods: {
    ...bothWays<AffineExpression, Operator>(
      { add: "add", sub: "sub", mul: "mul", floordiv: "floorDiv", mod: "mod" },
      combined,
    ),
    __neg__: (self) => combined("sub", 0, self),
    __repr__: (self) => formatSubscript(self.subscript),
  },
});

class TypeName extends PyObject {
  type = typeNameType;
  constructor(readonly element: ElementType) {
    super();
  }
}

const typeNameType: PyType = defineClass<TypeName>(`${LANGUAGE}.TypeVar`, {
  new: ["name: str", (name: string) => new TypeName(name)],
  methods: { __repr__: ({ element }) => (typeof element === "string" ? `TV.${element}` : element.name) },
});

export function asElementType(value: Value): ElementType {
  const type = value instanceof TypeName ? value.element : value === null ? undefined : toDType(value);
  if (type) return type;
  throw typeError(`expected a type such as T or F32, not ${typeName(value)}`);
}

const counter = perRun(() => ({ next: 0 }));

/** A scalar in the body of an op. */
export class Term extends PyObject {
  type = termType;
  readonly serial = counter().next++;
  constructor(
    readonly step: Step<Term>,
    readonly isOutput = false,
  ) {
    super();
  }
}

/** What stands on the right of a reducing assignment. Without `over`, it reduces all that the left lacks. */
export class Reduction extends PyObject {
  type = reductionType;
  constructor(
    readonly callee: Callee,
    readonly value: Term,
    readonly over?: readonly string[],
  ) {
    super();
  }
}

const reductionType: PyType = defineClass<Reduction>(`${LANGUAGE}.TensorReduceFn`, {});

/** A parameter of a definition, which may stand for a scalar. */
export abstract class Parameter extends PyObject {
  abstract term(): Term;
}

export function constantTerm(value: Value, isWeak: boolean): Term | undefined {
  const whole = intOf(value);
  const number = value instanceof PyFloat ? value.value : whole === undefined ? undefined : BigInt(whole);
  return number === undefined ? undefined : new Term({ kind: "constant", value: number, isWeak });
}

export function asTerm(value: Value): Term {
  const term =
    value instanceof Term ? value : value instanceof Parameter ? value.term() : constantTerm(value, true);
  if (term) return term;
  const hint = value instanceof AffineExpression ? "A dimension's value is index(D.i)." : undefined;
  const found =
    value instanceof Reduction ? "a reduction, which must be the whole right-hand side" : typeName(value);
  throw typeError(`expected an element of a tensor or an expression of such, not ${found}`, { hint });
}

function callOf(callee: Callee, ...operands: Value[]): Term {
  return new Term({ kind: "call", callee, operands: operands.map(asTerm) });
}

export const ARITHMETIC: Methods<Term | Parameter> = {
  ...bothWays({ add: "add", sub: "sub", mul: "mul", truediv: "div" }, (name, x, y) => callOf({ name }, x, y)),
  __neg__: (self) => callOf({ name: "sub" }, 0, self),
  __bool__: () => {
    throw typeError("an element has no value while its op is being defined", {
      hint: "Choose with TernaryFn.select.",
    });
  },
};

const termType: PyType = defineClass<Term>(`${LANGUAGE}.TensorExpression`, {
  methods: {
    ...ARITHMETIC,
    __iadd__: (self, other) =>
      self.isOutput ? new Reduction({ name: "add" }, asTerm(other)) : NotImplemented,
  },
});

const ARITIES = { UnaryFn: 1, BinaryFn: 2, TernaryFn: 3, TypeFn: 2 };

export class ScalarFunction extends PyObject {
  type = scalarFunctionType;
  constructor(
    readonly family: Family,
    readonly callee: Callee,
    /** Present if it reduces. Empty until it is given dimensions. */
    readonly over?: readonly string[],
  ) {
    super();
  }
}

const scalarFunctionType: PyType = defineClass<ScalarFunction>(`${LANGUAGE}.Function`, {
  methods: {
    "__call__(*operands)": ({ family, callee, over }, { items }: PyTuple) => {
      const arity = over ? 1 : ARITIES[family];
      if (items.length !== arity)
        throw typeError(
          `${over ? "a ReduceFn" : `a ${family}`} takes ${arity} argument${arity === 1 ? "" : "s"}, not ${items.length}`,
        );
      if (over) return new Reduction(callee, asTerm(items[0]), over.length > 0 ? over : undefined);
      if (family !== "TypeFn") return callOf(callee, ...items);
      return new Term({ kind: "call", callee, operands: [asTerm(items[1])], type: asElementType(items[0]) });
    },
    __getitem__: ({ family, callee }, key) => {
      if (family !== "BinaryFn") throw typeError(`a ${family} cannot reduce`);
      return new ScalarFunction(
        family,
        callee,
        (itemsOf(key) ?? [key]).map((each) => asName(each, "dimension")),
      );
    },
    __repr__: ({ family, callee }) => ("name" in callee ? `${family}.${callee.name}` : callee.attribute),
  },
});

/** `S`, `D` and `TV`, which have an attribute of every name. */
class Namer extends PyObject {
  type = namerType;
  constructor(readonly make: (name: string) => Value) {
    super();
  }
}

const namerType: PyType = defineClass<Namer>(`${LANGUAGE}.Names`, {
  methods: {
    "__getattr__(name: str)": (self, name: string) => {
      if (name.startsWith("__")) throw pyError("AttributeError", name);
      return self.make(name);
    },
  },
});

function familyClass(name: string, family: Family, members: readonly string[], over?: []): PyType {
  const values = members.map((member) => [member, new ScalarFunction(family, { name: member }, over)]);
  return defineClass(`${LANGUAGE}.${name}`, { values: Object.fromEntries(values) });
}

const FIXED_TYPES: Record<string, DType> = { I32: int(32), I64: int64, F32: float32, F64: float64 };

export const VOCABULARY: Readonly<Record<string, Value>> = {
  S: new Namer((name) => new AffineExpression({ kind: "symbol", name })),
  D: new Namer((name) => new AffineExpression({ kind: "dimension", name })),
  TV: new Namer((name) => new TypeName(name)),
  TypeVar: typeNameType,
  ReduceFn: familyClass("ReduceFn", "BinaryFn", REDUCTIONS, []),
  ...Object.fromEntries([
    ...["T", "U", "V"].map((name) => [name, new TypeName(name)]),
    ...Object.entries(FIXED_TYPES).map(([name, dtype]) => [name, new TypeName(dtype)]),
    ...Object.entries(FAMILIES).map(([family, members]) => [
      family,
      familyClass(family, family as Family, members),
    ]),
  ]),
};
