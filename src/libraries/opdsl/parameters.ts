// `TensorDef` and its kin, which declare an op's parameters, and the assignments that its body makes.
import { asIndex, itemsOf } from "#python/convert.ts";
import { pyError, typeError, valueError } from "#python/errors.ts";
import { defineClass } from "#python/native.ts";
import { perRun } from "#python/run.ts";
import { PyObject, type PyTuple, type PyType, typeName, type Value } from "#python/values.ts";
import {
  type Assignment,
  dimensionsIn,
  type Family,
  type Operand,
  type Step,
  type Use,
} from "./definition.ts";
import {
  ARITHMETIC,
  asElementType,
  asName,
  asSubscript,
  asTerm,
  LANGUAGE,
  Parameter,
  Reduction,
  ScalarFunction,
  Term,
} from "./language.ts";
import { formatSubscript } from "./subscripts.ts";

/** What the body that is running has said so far. */
export interface Draft {
  readonly assignments: Map<string, Assignment>;
  readonly domain: string[];
}

export const drafts = perRun((): Draft[] => []);

export function currentDraft(what: string): Draft {
  const draft = drafts().at(-1);
  if (draft) return draft;
  throw pyError("RuntimeError", `${what} belongs in the body of a @linalg_structured_op`);
}

export class OperandDef extends Parameter {
  /** A default has no name. The body gets a copy that has its parameter's. */
  constructor(
    public type: PyType,
    readonly operand: Operand,
  ) {
    super();
  }

  term(key: Value = null): Term {
    const { name, role, sizes } = this.operand;
    const subscripts =
      role === "scalar" ? [] : key === null ? null : (itemsOf(key) ?? [key]).map(asSubscript);
    if (sizes.length > 0 && subscripts?.length !== sizes.length) {
      const hint = subscripts ? undefined : `Subscript it, as in ${name}[D.i].`;
      throw pyError(
        "IndexError",
        `${name} has ${sizes.length} sizes, but ${subscripts?.length ?? "no"} subscripts here`,
        { hint },
      );
    }
    return new Term({ kind: "element", operand: name, subscripts }, role === "output");
  }
}

/** The terms that a value is made of, with each in its place once. */
function stepsOf(value: Term): Step[] {
  const found = new Set([value]);
  for (const { step } of found)
    for (const operand of step.kind === "call" ? step.operands : []) found.add(operand);
  const terms = [...found].sort((x, y) => x.serial - y.serial);
  const positions = new Map(terms.map((term, at) => [term, at]));
  return terms.map(({ step }) =>
    step.kind === "call"
      ? { ...step, operands: step.operands.map((operand) => positions.get(operand) as number) }
      : step,
  );
}

function assign(tensor: OperandDef, key: Value, value: Value): void {
  const { assignments } = currentDraft("an assignment to a tensor");
  const { name, role } = tensor.operand;
  if (role !== "output")
    throw valueError(`${name} is an input, so it cannot be assigned to`, {
      hint: "Declare it with output=True.",
    });
  if (assignments.has(name))
    throw valueError(`${name} is assigned to twice`, { hint: "An op gives each output one formula." });
  const target = tensor.term(key).step as Use;
  const mixed = target.subscripts?.find(({ kind }) => kind !== "dimension");
  if (mixed) throw valueError(`an output is subscripted by plain dimensions, not ${formatSubscript(mixed)}`);

  const steps = stepsOf(value instanceof Reduction ? value.value : asTerm(value));
  const kept = dimensionsIn([target]);
  const rightOnly = dimensionsIn(steps).filter((dimension) => !kept.includes(dimension));
  const reduction =
    value instanceof Reduction ? { callee: value.callee, over: value.over ?? rightOnly } : undefined;
  const loose = rightOnly.find((dimension) => !reduction?.over.includes(dimension));
  if (loose !== undefined) {
    throw valueError(`D.${loose} is only on the right, and nothing reduces over it`, {
      hint: `Sum over it with +=, or use a reduction such as ReduceFn.max_signed[D.${loose}](...).`,
    });
  }
  const both = reduction?.over.find((dimension) => kept.includes(dimension));
  if (both !== undefined) throw valueError(`D.${both} is reduced over, so it cannot subscript ${name}`);
  assignments.set(name, { target, steps, reduction });
}

const tensorDefType: PyType = defineClass<OperandDef>(`${LANGUAGE}.TensorDef`, {
  doc: "A tensor operand, with its element type and its sizes. With index_dims it only gives those dimensions their extents.",
  new: [
    "type_var, *shape, index_dims=None, output: bool=False",
    (type, { items }: PyTuple, dimensions, isOutput: boolean) => {
      const names =
        dimensions === null
          ? undefined
          : (itemsOf(dimensions) ?? [dimensions]).map((each) => asName(each, "dimension"));
      if (names && names.length !== items.length)
        throw valueError(
          `index_dims has ${names.length} dimensions, but the tensor has ${items.length} sizes`,
        );
      return new OperandDef(tensorDefType, {
        name: "",
        role: isOutput ? "output" : "input",
        type: asElementType(type),
        sizes: items.map(asSubscript),
        indexDimensions: names?.map((name) => ({ kind: "dimension", name })),
      });
    },
  ],
  methods: { __getitem__: (self, key) => self.term(key), __setitem__: assign },
});

const scalarDefType: PyType = defineClass<OperandDef>(`${LANGUAGE}.ScalarDef`, {
  doc: "A scalar operand.",
  new: [
    "type_var",
    (type) =>
      new OperandDef(scalarDefType, { name: "", role: "scalar", type: asElementType(type), sizes: [] }),
  ],
  methods: ARITHMETIC,
});

export class IndexAttribute extends PyObject {
  type = indexAttributeType;
  readonly preset: ReadonlyMap<string, number>;

  constructor(
    private readonly symbols: readonly string[],
    preset: Value,
  ) {
    super();
    this.preset = this.read(preset, "default");
  }

  read(value: Value, name: string): Map<string, number> {
    const values = (itemsOf(value) ?? [value]).map(asIndex);
    if (values.length !== this.symbols.length)
      throw valueError(
        `${name} needs a value for each of ${this.symbols.map((each) => `S.${each}`).join(", ")}, but has ${values.length}`,
      );
    return new Map(this.symbols.map((symbol, at) => [symbol, values[at]]));
  }
}

const indexAttributeType: PyType = defineClass<IndexAttribute>(`${LANGUAGE}.IndexAttrDef`, {
  doc: "Integers that the caller gives by keyword, such as strides. Subscripts use them by their symbols.",
  new: [
    "*sizes, default",
    ({ items }: PyTuple, preset) =>
      new IndexAttribute(
        items.map((each) => asName(each, "symbol")),
        preset,
      ),
  ],
});

export class FunctionAttribute extends PyObject {
  readonly preset: string;

  constructor(
    public type: PyType,
    readonly family: Family,
    preset: Value,
  ) {
    super();
    this.preset = this.read(preset, "default");
  }

  read(value: Value, name: string): string {
    if (value instanceof ScalarFunction && value.family === this.family && "name" in value.callee)
      return value.callee.name;
    throw typeError(
      `${name} must be a member of ${this.family}, not ${value instanceof ScalarFunction ? `of ${value.family}` : typeName(value)}`,
    );
  }
}

function functionAttributeType(family: Family): PyType {
  const type: PyType = defineClass<FunctionAttribute>(`${LANGUAGE}.${family}AttrDef`, {
    doc: `A member of ${family} that the caller picks by keyword.`,
    new: ["default", (preset) => new FunctionAttribute(type, family, preset)],
  });
  return type;
}

export const PARAMETER_TYPES: readonly PyType[] = [
  tensorDefType,
  scalarDefType,
  indexAttributeType,
  ...(["UnaryFn", "BinaryFn", "TernaryFn", "TypeFn"] as const).map(functionAttributeType),
];
