// Moose's value types. None of them carries a shape.
import type { DType } from "#ir/dtype.ts";
import type { Type } from "#ir/type.ts";
import { typeError, valueError } from "#python/errors.ts";
import { hashString, hashToInt } from "#python/hash.ts";
import { type ClassDefinition, defineClass } from "#python/native.ts";
import { repr } from "#python/text.ts";
import { NotImplemented, PyObject, type PyType, typeName, type Value } from "#python/values.ts";
import { asDType, MooseDType } from "./dtypes.ts";

const WITH_DTYPE = ["TensorType", "AesTensorType"] as const;
const PLAIN = [
  "AesKeyType",
  "StringType",
  "ShapeType",
  "UnitType",
  "FloatType",
  "IntType",
  "BytesType",
] as const;

type Name = (typeof WITH_DTYPE)[number] | (typeof PLAIN)[number];

export class VType extends PyObject {
  type: PyType;

  constructor(
    readonly name: Name,
    readonly dtype?: DType,
  ) {
    super();
    this.type = VTYPES[name];
  }
}

const COMMON: ClassDefinition<VType> = {
  methods: {
    __eq__: (self, other) =>
      other instanceof VType ? self.name === other.name && self.dtype === other.dtype : NotImplemented,
    __hash__: (self) => hashToInt(hashString(self.name)),
    *__repr__(self) {
      return `${self.name}(${self.dtype ? `dtype=${yield* repr(MooseDType.of(self.dtype))}` : ""})`;
    },
  },
};

function withDType(name: Name): ClassDefinition<VType> {
  const construct = (given: Value): VType => {
    const dtype = asDType(given);
    if (name === "AesTensorType" && dtype.kind !== "fixed")
      throw valueError(`AesTensorType needs a fixed-point dtype, not ${dtype.name}`);
    return new VType(name, dtype);
  };
  return { new: ["dtype", construct], properties: { dtype: (self) => MooseDType.of(self.dtype as DType) } };
}

function defineVType(name: Name, definition: ClassDefinition<VType>): [Name, PyType] {
  return [name, defineClass(`pymoose.computation.types.${name}`, { ...COMMON, ...definition })];
}

export const VTYPES = Object.fromEntries([
  ...WITH_DTYPE.map((name) => defineVType(name, withDType(name))),
  ...PLAIN.map((name) => defineVType(name, { new: ["", () => new VType(name)] })),
]) as Record<Name, PyType>;

export function vtypeOf(type: Type): VType {
  if (type.kind === "tensor") return new VType("TensorType", type.dtype);
  return new VType(type.kind === "shape" ? "ShapeType" : type.kind === "string" ? "StringType" : "UnitType");
}

/** The type that a pair of `dtype=` and `vtype=` arguments asks for, if either is given. */
export function declaredType(dtype: Value, vtype: Value): VType | undefined {
  if (dtype instanceof VType && vtype === null) return dtype;
  if (vtype !== null && !(vtype instanceof VType))
    throw typeError(`vtype must be a type such as pm.TensorType(pm.float64), not ${typeName(vtype)}`);
  if (dtype === null) return vtype ?? undefined;
  const declared = new VType("TensorType", asDType(dtype));
  if (vtype && (vtype.name !== "TensorType" || vtype.dtype !== declared.dtype))
    throw valueError("dtype and vtype contradict each other");
  return declared;
}
