import { formatDim } from "./dim.ts";
import type { DType } from "./dtype.ts";
import { formatShape, type Shape } from "./shape.ts";

/** What a node of a graph gives. */
export type Type =
  | TensorType
  /** The shape of a tensor. It is known from types alone, so it is never computed or sent. */
  | { readonly kind: "shape"; readonly dims: Shape | null }
  /** A storage key. Its text is part of the type once the computation is specialised to a call. */
  | { readonly kind: "string"; readonly text: string | null }
  /** The value of a dimension's variable that depends on data, held as an int64. */
  | { readonly kind: "size"; readonly variable: string }
  /** A 128-bit key of the random generator. */
  | { readonly kind: "key" }
  | { readonly kind: "unit" };

export interface TensorType {
  readonly kind: "tensor";
  readonly dtype: DType;
  /** `null` when even the rank is unknown. */
  readonly shape: Shape | null;
}

export const keyType: Type = { kind: "key" };
export const unitType: Type = { kind: "unit" };

export function tensorType(dtype: DType, shape: Shape | null): TensorType {
  return { kind: "tensor", dtype, shape };
}

/** Two types are equal exactly when this is. */
export function formatType(type: Type): string {
  switch (type.kind) {
    case "tensor":
      return `${type.dtype.name}[${type.shape?.map(formatDim).join(", ") ?? "..."}]`;
    case "shape":
      return `shape ${formatShape(type.dims)}`;
    case "string":
      return type.text === null ? "string" : `string ${JSON.stringify(type.text)}`;
    case "size":
      return `size ${type.variable}`;
    default:
      return type.kind;
  }
}
