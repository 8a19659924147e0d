// What inference knows of a value, as text. A length that only a run can tell is `?`.
import { formatDim } from "#ir/dim.ts";
import { formatShape } from "#ir/shape.ts";
import { typeName } from "#python/values.ts";
import type { Sizes } from "./sizes.ts";
import { isArray, type Staged } from "./staged.ts";

/** As in `(x0 - 1, 3)`. A number's is `()`, and a tuple's the tuple of its items'. */
export function shapeText(sizes: Sizes, value: Staged): string {
  if (isArray(value)) return formatShape(value.shape.map((size) => (sizes.predates(size) ? size : null)));
  if (value.kind !== "tuple") return value.kind === "number" ? "()" : "None";
  return `(${value.items.map((item) => shapeText(sizes, item)).join(", ")}${value.items.length === 1 ? "," : ""})`;
}

/** An array is its shape, and an integer its value if that follows from the arguments. */
export function abstractText(sizes: Sizes, value: Staged): string {
  const listed = (items: readonly Staged[]): string =>
    items.map((item) => abstractText(sizes, item)).join(", ");
  switch (value.kind) {
    case "number":
      return value.size !== undefined && sizes.predates(value.size) ? formatDim(value.size) : "scalar";
    case "tuple":
      return `tuple[${listed(value.items)}]`;
    case "slice":
      return `slice[${listed(value.parts)}]`;
    case "closure":
    case "builtin":
    case "module":
      return value.name;
    case "format":
      return value.format.name;
    case "constant":
      return value.value === null ? "None" : typeName(value.value);
    default:
      return shapeText(sizes, value);
  }
}
