import type { Dim } from "#ir/dim.ts";
import { indexAxis, type Range, slice } from "#ir/ops/indexing.ts";
import { expandDims } from "#ir/ops/rearrange.ts";
import { asIndex, asPosition, isIndex } from "#python/convert.ts";
import { type PyException, pyError, typeError } from "#python/errors.ts";
import { Ellipsis, PySlice, PyTuple, typeName, type Value } from "#python/values.ts";
import { decodeIndex } from "./constants.ts";
import { Expression, record } from "./expression.ts";
import { type MoosePlacement, placementFor } from "./placements.ts";
import { UNKNOWN_SHAPE } from "./session.ts";

const WHOLE: Range = [null, null, 1];

export function unknownShape(what: string): PyException {
  return typeError(`${what} is not known while tracing`, {
    code: UNKNOWN_SHAPE,
    hint: "Declare it, as in pm.Argument(alice, dtype=pm.float64, shape=(100, 3)), or call the computation.",
  });
}

export function knownLength(dim: Dim | undefined): number {
  if (typeof dim === "number") return dim;
  throw unknownShape("this length");
}

export function rangeOf(value: Value): Range {
  if (!(value instanceof PySlice)) throw typeError(`expected a slice, not ${typeName(value)}`);
  const [start, stop, step] = [value.start, value.stop, value.step].map((bound) =>
    bound === null ? null : asIndex(bound),
  );
  return [start, stop, step ?? 1];
}

function withoutEllipsis(x: Expression, items: readonly Value[]): Value[] {
  const position = items.indexOf(Ellipsis);
  if (position < 0 || position === items.length - 1) return items.slice(0, position < 0 ? undefined : -1);
  if (items.lastIndexOf(Ellipsis) !== position)
    throw pyError("IndexError", "an index can only have a single ellipsis ('...')");
  const shape = x.valueType.kind === "tensor" ? x.valueType.shape : null;
  // Where the rank is unknown it stands for one axis, as it always does in Moose.
  const axes = shape ? Math.max(shape.length - items.filter((item) => item !== null).length + 1, 0) : 1;
  return items.toSpliced(position, 1, ...Array(axes).fill(new PySlice(null, null, null)));
}

function indexTensor(x: Expression, items: readonly Value[], placement: MoosePlacement): Expression {
  const odd = items.find(
    (item) => item !== null && !(item instanceof PySlice) && (typeof item === "boolean" || !isIndex(item)),
  );
  if (odd !== undefined) {
    const hint =
      odd instanceof Expression ? "Use pm.select(x, axis, mask) to filter, or pm.mux to choose." : undefined;
    throw pyError(
      "IndexError",
      `a traced value takes integers, slices, None and ... as indices, not ${typeName(odd)}`,
      { hint },
    );
  }
  const indices = items.filter((item) => item !== null);
  const ranges = indices.map((item) => (item instanceof PySlice ? rangeOf(item) : WHOLE));
  // A bare `:` beside other indices needs no op of its own, once it is known to have an axis.
  const rank = x.valueType.kind === "tensor" ? (x.valueType.shape?.length ?? 0) : 0;
  const isCut = ranges.some((range) => range.some((part, i) => part !== WHOLE[i])) || ranges.length > rank;
  let result =
    isCut || items.every((item) => item instanceof PySlice) ? record(slice, { ranges }, [x], placement) : x;
  for (let axis = indices.length - 1; axis >= 0; axis--) {
    if (!(indices[axis] instanceof PySlice))
      result = record(indexAxis, { axis, index: asIndex(indices[axis]) }, [result], placement);
  }
  const kept = items.filter((item) => item === null || item instanceof PySlice);
  const axes = [...kept.keys()].filter((axis) => kept[axis] === null);
  return axes.length > 0 ? record(expandDims, { axes }, [result], placement) : result;
}

/** NumPy's basic indexing. One length of a shape is a plain int. */
export function index(x: Expression, key: Value): Value {
  if (x.valueType.kind !== "shape") {
    const parts = (key instanceof PyTuple ? key.items : [key]).map(decodeIndex);
    return indexTensor(x, withoutEllipsis(x, parts), placementFor());
  }
  if (key instanceof PySlice) return record(slice, { ranges: [rangeOf(key)] }, [x], placementFor());
  const { dims } = x.valueType;
  return knownLength(dims?.[asPosition(key, dims.length, "shape index")]);
}
