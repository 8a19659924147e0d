// The modules that OpDSL is imported from.
import { typeError } from "#python/errors.ts";
import { defineClass, defineFunction, type ModuleDefinition } from "#python/native.ts";
import { type PyTuple, typeName } from "#python/values.ts";
import { define } from "./decorator.ts";
import { asName, constantTerm, LANGUAGE, Term, VOCABULARY } from "./language.ts";
import NAMED_OPS from "./named_ops.py?raw";
import { currentDraft, PARAMETER_TYPES } from "./parameters.ts";

/** They tell MLIR's passes about an op, and change no value. */
const MARKERS = ["ContractionOpInterface", "ConvolutionOpInterface", "FillOpInterface", "Canonicalizer"];

export const language: ModuleDefinition = {
  doc: "Defines new ops by their indexing maps and a scalar formula.",
  values: {
    ...VOCABULARY,
    ...Object.fromEntries(PARAMETER_TYPES.map((type) => [type.name, type])),
    ...Object.fromEntries(MARKERS.map((name) => [name, defineClass(`${LANGUAGE}.${name}`, {})])),
  },
  functions: {
    "linalg_structured_op(dsl_func=None, *, op_name: str=None, op_class_name: str=None)": [
      "Makes a function into an op. Its body runs once, to say what each element of the output is.",
      (func, name: string | null) =>
        func === null
          ? defineFunction("linalg_structured_op(dsl_func)", (given) => define(given, name))
          : define(func, name),
    ],
    "const(value)": [
      "An int64 or a float64 constant.",
      (value) => {
        const term = constantTerm(value, false);
        if (!term) throw typeError(`const() takes an int or a float, not ${typeName(value)}`);
        return term;
      },
    ],
    "index(dim)": [
      "The value of a dimension, as an int64.",
      (dimension) => new Term({ kind: "index", dimension: asName(dimension, "dimension") }),
    ],
    "domain(*dimensions)": [
      "The order of the loops, from the outermost inwards.",
      ({ items }: PyTuple) => {
        currentDraft("domain()").domain.push(...items.map((each) => asName(each, "dimension")));
      },
    ],
    "implements(*interfaces)": [
      "Names the interfaces that the op has in MLIR.",
      () => void currentDraft("implements()"),
    ],
    "defines(*definitions)": [
      "Names the hooks that the op has in MLIR.",
      () => void currentDraft("defines()"),
    ],
  },
};

export const namedOps: ModuleDefinition = {
  doc: "OpDSL, and the usual ops defined in it.",
  source: NAMED_OPS,
};
