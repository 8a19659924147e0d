// `@linalg_structured_op`, which runs a function once to learn the op that it defines.
import type { Span } from "#ir/diagnostic.ts";
import type { Task } from "#ir/task.ts";
import { findAttribute } from "#python/attributes.ts";
import { call } from "#python/calls.ts";
import { itemsOf, stringOf } from "#python/convert.ts";
import type { PyDict } from "#python/dict.ts";
import { typeError, valueError } from "#python/errors.ts";
import { PyFunction } from "#python/functions.ts";
import { defineClass } from "#python/native.ts";
import { currentSpan } from "#python/run.ts";
import { spanOf } from "#python/syntax/parse.ts";
import { PyObject, type PyTuple, type PyType, typeName, type Value } from "#python/values.ts";
import { callDefinition } from "./calls.ts";
import type { Definition, Operand, Settings } from "./definition.ts";
import { LANGUAGE, ScalarFunction } from "./language.ts";
import { type Draft, drafts, FunctionAttribute, IndexAttribute, OperandDef } from "./parameters.ts";

type Attribute = IndexAttribute | FunctionAttribute;

class DefinedOp extends PyObject {
  type = definedOpType;

  constructor(
    readonly definition: Definition,
    readonly keywords: ReadonlyMap<string, Attribute>,
    /** Missing for a library's op. */
    readonly at?: Span,
  ) {
    super();
  }

  settings(given: ReadonlyMap<string, Value>): Settings {
    const { keywords, definition } = this;
    const stray = [...given.keys()].find((name) => !keywords.has(name));
    if (stray !== undefined) {
      const misspelt = { name: stray, candidates: () => [...keywords.keys(), "outs"] };
      throw typeError(`${definition.name}() got an unexpected keyword argument '${stray}'`, { misspelt });
    }
    const [symbols, functions] = [new Map<string, number>(), new Map<string, string>()];
    for (const [name, attribute] of keywords) {
      const chosen = given.has(name) ? attribute.read(given.get(name) as Value, name) : attribute.preset;
      if (typeof chosen === "string") functions.set(name, chosen);
      else for (const entry of chosen) symbols.set(...entry);
    }
    return { symbols, functions };
  }
}

const definedOpType: PyType = defineClass<DefinedOp>(`${LANGUAGE}.DefinedOpCallable`, {
  properties: { __name__: ({ definition }) => definition.name, op_name: ({ definition }) => definition.name },
  methods: {
    "__call__(*ins, outs=None, emit_generic=False, **attributes)"(
      self,
      ins: PyTuple,
      outs,
      _generic,
      attributes: PyDict,
    ) {
      const { name, operands, assignments } = self.definition;
      const outputs = outs === null ? [] : (itemsOf(outs) ?? [outs]);
      const names = operands.map((operand) => operand.name);
      const expect = (what: string, wanted: readonly string[], count: number, hint?: string): void => {
        if (count !== wanted.length)
          throw typeError(`${name}() takes the ${what} (${wanted.join(", ")}), but got ${count}`, { hint });
      };
      const hint =
        ins.items.length === names.length ? "Pass the outputs by keyword, as in outs=[c]." : undefined;
      expect("inputs", names.slice(0, -assignments.length), ins.items.length, hint);
      if (outs !== null) expect("outs", names.slice(-assignments.length), outputs.length);
      const settings = self.settings(attributes.asKeywords() ?? new Map());
      return callDefinition(self.definition, settings, [...ins.items, ...outputs], self.at ?? currentSpan());
    },
    __repr__: ({ definition }) => `<linalg_structured_op ${definition.name}>`,
  },
});

export function* define(func: Value, opName: string | null): Task<Value> {
  if (!(func instanceof PyFunction))
    throw typeError(`linalg_structured_op decorates a Python function, not ${typeName(func)}`);
  const name = opName ?? func.name;
  if (!/^[\p{ID_Continue}.<>]+$/u.test(name))
    throw valueError("an op's name is made of letters, digits, dots and underscores");
  const operands: Operand[] = [];
  const keywords = new Map<string, Attribute>();
  const given = new Map<string, Value>();
  for (const { name: parameter, default: preset, at } of yield* func.parameters()) {
    if (preset instanceof OperandDef) {
      operands.push({ ...preset.operand, name: parameter });
      given.set(parameter, new OperandDef(preset.type, operands[operands.length - 1]));
    } else if (preset instanceof IndexAttribute || preset instanceof FunctionAttribute) {
      keywords.set(parameter, preset);
      if (preset instanceof FunctionAttribute)
        given.set(parameter, new ScalarFunction(preset.family, { attribute: parameter }));
    } else {
      throw typeError(`parameter '${parameter}' does not say what it is`, {
        at,
        hint: `Give it a default, as in ${parameter}=TensorDef(T, S.N).`,
      });
    }
  }

  const draft: Draft = { assignments: new Map(), domain: [] };
  drafts().push(draft);
  try {
    yield* call(func, [], given);
  } finally {
    drafts().pop();
  }
  const outputs = operands.filter(({ role }) => role === "output");
  if (outputs.length === 0)
    throw valueError(`${name} has no output`, {
      hint: "Declare one, as in C=TensorDef(U, S.N, output=True).",
    });
  const assignments = outputs.map((output) => {
    const assignment = draft.assignments.get(output.name);
    if (!assignment) throw valueError(`${name} never assigns to its output ${output.name}`);
    return assignment;
  });
  const doc =
    stringOf((yield* findAttribute(func, "__doc__")) ?? null)
      ?.trim()
      .replace(/\s+/g, " ") ?? "An op that this program defines.";
  const ordered = [...operands.filter(({ role }) => role !== "output"), ...outputs];
  return new DefinedOp(
    { name, doc, operands: ordered, assignments, domain: draft.domain },
    keywords,
    func.code.isLibrary ? undefined : spanOf(func.code.node),
  );
}
