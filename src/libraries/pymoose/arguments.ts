import type { Span } from "#ir/diagnostic.ts";
import { type Dim, variable } from "#ir/dim.ts";
import { bool, type DType, float64, int64 } from "#ir/dtype.ts";
import { xor } from "#ir/ops/logic.ts";
import { input } from "#ir/ops/storage.ts";
import { formatShape, type Shape } from "#ir/shape.ts";
import { asIndex, itemsOf, stringOf } from "#python/convert.ts";
import { unsupported, valueError } from "#python/errors.ts";
import { defineClass } from "#python/native.ts";
import { PyObject, type PyType, type Value } from "#python/values.ts";
import { MooseDType } from "./dtypes.ts";
import { castTo, type Expression, record } from "./expression.ts";
import { asPlacement, host, type MoosePlacement } from "./placements.ts";
import { shapeOfValue, textArgument, tracing } from "./supply.ts";
import { declaredType, type VType } from "./vtypes.ts";

export class Argument extends PyObject {
  type = argumentType;

  constructor(
    readonly placement: MoosePlacement,
    readonly vtype: VType | undefined,
    readonly shape: Shape | null,
  ) {
    super();
  }
}

function dimOf(value: Value): Dim {
  const name = stringOf(value);
  if (name === undefined) {
    if (value !== null && asIndex(value) < 0) throw valueError("negative dimensions are not allowed");
    return value === null ? null : asIndex(value);
  }
  if (!/^\p{ID_Start}\p{ID_Continue}*$/u.test(name))
    throw valueError(`a length is a number, None or a name such as "n", not "${name}"`);
  return variable(name);
}

export const argumentType: PyType = defineClass<Argument>("pymoose.Argument", {
  doc: 'Annotates a parameter with the host that supplies it, its type and, if you like, its shape, as in (100, "n").',
  new: [
    "placement, dtype=None, vtype=None, shape=None",
    (placement, dtype, vtype, shape) =>
      new Argument(
        asPlacement(placement),
        declaredType(dtype, vtype),
        shape === null ? null : (itemsOf(shape) ?? [shape]).map(dimOf),
      ),
  ],
  properties: {
    placement: (self) => self.placement,
    vtype: (self) => self.vtype ?? null,
    dtype: (self) => (self.vtype?.dtype ? MooseDType.of(self.vtype.dtype) : null),
  },
});

/** Checks a call's shape against the declared one. `lengths` holds what its variables have stood for so far. */
export function checkShape(
  name: string,
  declared: Shape | null,
  actual: readonly number[],
  lengths: Map<string, number>,
  at: Span,
): void {
  const fits = (dim: Dim, axis: number): boolean => {
    if (dim === null || typeof dim === "number") return (dim ?? actual[axis]) === actual[axis];
    if (!lengths.has(dim.text)) lengths.set(dim.text, actual[axis]);
    return lengths.get(dim.text) === actual[axis];
  };
  if (declared === null || (declared.length === actual.length && declared.every(fits))) return;
  const bound = [...lengths].map(([variable, length]) => `${variable} = ${length}`).join(", ");
  throw valueError(
    `argument '${name}' has shape ${formatShape(actual)}, but is declared as ${formatShape(declared)}${bound && `, with ${bound}`}`,
    {
      notes: [{ message: "It is declared here.", at }],
    },
  );
}

/** The dtype in which a call supplies a value of this type. */
function suppliedDType({ name, dtype }: VType): DType {
  if (name === "AesKeyType" || name === "AesTensorType") return bool;
  if (name === "FloatType" || dtype?.kind === "fixed") return float64;
  if (name === "IntType") return int64;
  if (dtype) return dtype;
  throw unsupported(`An argument of ${name}`);
}

/** The expression for a parameter, specialised to the call that is being traced if there is one. */
export function parameterExpression(
  name: string,
  { placement, vtype, shape }: Argument,
  at: Span,
  lengths: Map<string, number>,
): Expression {
  const given = (key: string): Value | undefined => tracing().supply?.arguments.get(key);
  if (!vtype) throw valueError(`parameter '${name}' needs a dtype or a vtype`, { at });
  if (vtype.name === "StringType") {
    const value = given(name);
    return record(
      input,
      { name, value: value === undefined ? undefined : textArgument(value, name) },
      [],
      placement,
      at,
    );
  }

  const tensor = (key: string, owner: MoosePlacement): Expression => {
    const value = given(key);
    const actual = value === undefined ? undefined : shapeOfValue(value, `argument '${key}'`);
    if (actual) checkShape(key, shape, actual, lengths, at);
    return record(input, { name: key, dtype: suppliedDType(vtype), shape: actual ?? shape }, [], owner, at);
  };
  if (vtype.name === "TensorType")
    return castTo(tensor(name, placement), vtype.dtype as DType, placement, at);
  // A replicated key arrives as three XOR shares. Moose gives each to two hosts; one copy is enough.
  const isShared = vtype.name === "AesKeyType" && placement.placement.kind === "replicated";
  const parts = isShared
    ? placement.placement.hosts.map((owner, share) => tensor(`${name}/${owner}/share${share}`, host(owner)))
    : [tensor(name, placement)];
  return Object.assign(
    parts.reduce((x, y) => record(xor, {}, [x, y], placement, at)),
    { declared: vtype },
  );
}
