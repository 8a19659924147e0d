// The loops of ops that only move elements.
import { elementCount } from "../../shape.ts";
import * as e from "../expressions.ts";
import { indexType } from "../kernel.ts";
import { denseLayout, type Layout, reshapeLayout } from "../layout.ts";
import { access, type Nest, type Stored, scratch } from "../nest.ts";
import { copy, fillRun, type Loops } from "../structured.ts";
import { asVectors, planeLength, throughBools } from "./planes.ts";

type ViewRule<A> = (source: Layout, shape: readonly number[], attributes: A) => Layout | undefined;

/** The layout in vectors, if it takes the operand's planes whole. */
function wholePlanes(x: Stored, result: Stored, layout: Layout): Layout | undefined {
  const length = planeLength(x);
  const rows = planeLength(result) === length && reshapeLayout(layout, [result.shape[0], length]);
  if (!rows || (length > 1 && rows.strides[1] !== 1)) return undefined;
  const { shape } = asVectors(result);
  const [first, step] = [rows.offset / length, shape[0] === 1 ? 0 : rows.strides[0] / length];
  if (!Number.isInteger(first) || !Number.isInteger(step)) return undefined;
  return { offset: first * shape[1], shape, strides: [step * shape[1], 1] };
}

/** The view rule of an op, with the loops that copy that view. */
export function moving<A>(view: ViewRule<A>): { view: ViewRule<A>; loops: Loops<A> } {
  const layoutOf = (x: Stored, result: Stored, attributes: A): Layout =>
    view(denseLayout(x.shape), result.shape, attributes) as Layout;
  const byElement = throughBools<A>(([x], result, attributes) => [
    copy(x, layoutOf(x, result, attributes), result, denseLayout(result.shape)),
  ]);
  const loops: Loops<A> = ([x], result, attributes) => {
    const vectors = x.dtype.kind === "planes" && wholePlanes(x, result, layoutOf(x, result, attributes));
    return vectors
      ? [copy(x, vectors, result, denseLayout(vectors.shape))]
      : byElement([x], result, attributes);
  };
  return { view, loops };
}

const joinElements: Loops<number> = (parts, result, axis) => {
  const { strides } = denseLayout(result.shape);
  let offset = 0;
  return parts.map((part) => {
    const nest = copy(part, denseLayout(part.shape), result, { offset, shape: part.shape, strides });
    offset += part.shape[axis] * strides[axis];
    return nest;
  });
};

export const join: Loops<number> = (parts, result, axis) =>
  result.dtype.kind === "planes" && axis === 0
    ? joinElements(parts.map(asVectors), asVectors(result), axis)
    : throughBools(joinElements)(parts, result, axis);

/** Lists the positions at which the mask holds, and then gathers them. */
export const compress: Loops<number> = throughBools(([x, mask], result, axis): Nest[] => {
  const [length, kept] = [x.shape[axis], result.shape[axis]];
  const [outer, inner] = [elementCount(x.shape.slice(0, axis)), elementCount(x.shape.slice(axis + 1))];
  const [found, positions] = [scratch(indexType, []), scratch(indexType, [length])];
  return [
    fillRun(found, e.index(0), 1),
    {
      name: "positions",
      extents: [length],
      accesses: [access(mask, [1]), access(found, [0]), access(positions, [0])],
      counters: [{ offset: 0, strides: [1] }],
      body: (b, [holds, count, list], [position]) => {
        const next = b.let("next", e.load(count, 0));
        b.store(list, [next], position);
        b.store(count, [0], e.add(next, e.cast(indexType, e.load(holds, 0))));
      },
    },
    {
      name: "gather",
      extents: [outer, kept, inner],
      accesses: [
        access(x, [length * inner, 0, 1]),
        access(positions, [0, 1, 0]),
        access(result, [kept * inner, inner, 1]),
      ],
      parameters: [e.index(inner)],
      body: (b, [source, position, output], [stride]) =>
        b.store(output, [0], e.load(e.strided(source, stride), e.load(position, 0))),
    },
  ];
});
