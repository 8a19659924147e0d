import { elementBytes } from "#ir/dtype.ts";
import { pyError, unsupported } from "#python/errors.ts";
import { currentRun } from "#python/run.ts";
import { type Operand, shapeOf } from "../arrays/elementwise.ts";
import { isList } from "../arrays/sequences.ts";
import { stored } from "../arrays/storage.ts";
import type { Compilation } from "../compilation.ts";
import { integer, settled } from "../numbers/types.ts";
import { product, times } from "../sizes.ts";
import { isArray, phrase, type Staged, tuple } from "../staged.ts";
import { callLibrary, isInLibrary, prefixOf } from "./table.ts";

const itemsize = ({ format }: Pick<Operand, "format">): number => elementBytes(format.scalar);

const PROPERTIES = new Map<string, (c: Compilation, value: Operand) => Staged>([
  ["shape", (c, value) => tuple(shapeOf(value).map((size) => integer(c, size)))],
  ["ndim", (c, value) => integer(c, shapeOf(value).length)],
  ["size", (c, value) => integer(c, product(shapeOf(value)))],
  ["dtype", (c, value) => ({ kind: "format", format: isArray(value) ? value.format : settled(c, value) })],
  ["itemsize", (c, value) => integer(c, itemsize(value))],
  [
    "strides",
    (c, value) =>
      tuple(
        isArray(value)
          ? stored(c, value).strides.map((stride) => integer(c, times(stride, itemsize(value))))
          : [],
      ),
  ],
  ["T", (c, value) => callLibrary(c, "np.transpose", [value])],
  ["real", (_, value) => value],
]);

function memberOf(c: Compilation, module: string, name: string): Staged {
  const qualified = `${prefixOf(module)}.${name}`;
  if (isInLibrary(qualified)) return { kind: "builtin", name: qualified };
  if (qualified === "np.linalg") return { kind: "module", name: "numpy.linalg" };
  const loaded = currentRun().modules.get(module);
  if (loaded === undefined || qualified === "np.random") throw unsupported(`In a kernel, ${qualified}`);
  return c.outside.attribute(c, loaded, name);
}

export function attributeOf(c: Compilation, owner: Staged, name: string): Staged {
  if (name === "append" && isList(owner))
    throw pyError("NotImplementedError", "a list in a kernel cannot grow", {
      hint: "Use a comprehension, which may have an if, or fill an array.",
    });
  if (owner.kind === "module") return memberOf(c, owner.name, name);
  if (owner.kind === "constant") return c.outside.attribute(c, owner.value, name);
  if (owner.kind === "number" || isArray(owner)) {
    const property = PROPERTIES.get(name);
    if (property) return property(c, owner);
    if (isInLibrary(`.${name}`)) return { kind: "builtin", name: `.${name}`, receiver: owner };
  }
  if (owner.kind === "sequence" && isInLibrary(`range.${name}`))
    return { kind: "builtin", name: `range.${name}`, receiver: owner };
  if (owner.kind === "tuple" && owner.fields?.includes(name)) return owner.items[owner.fields.indexOf(name)];
  if (owner.kind === "slice" && ["start", "stop", "step"].includes(name))
    return owner.parts[["start", "stop", "step"].indexOf(name)];
  if (owner.kind === "format" && name === "type") return owner;
  if (owner.kind === "format" && name === "itemsize") return integer(c, itemsize(owner));
  if (owner.kind === "builtin" && isInLibrary(`ufunc.${name}`))
    return { kind: "builtin", name: `ufunc.${name}`, receiver: owner };
  throw unsupported(`In a kernel, .${name} of ${phrase(owner)}`);
}
