import { type Dim, formatDim, maxDim, mayEqual, multiplyDims, sameDim } from "./dim.ts";

export type Shape = readonly Dim[];

/** As Python prints a tuple. `null` is a shape whose rank is unknown. */
export function formatShape(shape: Shape | null): string {
  if (shape === null) return "(...)";
  return `(${shape.map(formatDim).join(", ")}${shape.length === 1 ? "," : ""})`;
}

export function isConcrete(shape: Shape | null): shape is readonly number[] {
  return shape?.every((dim) => typeof dim === "number") ?? false;
}

export function sameShape(left: Shape, right: Shape): boolean {
  return left.length === right.length && left.every((dim, axis) => sameDim(dim, right[axis]));
}

export function elementCount(shape: readonly number[]): number;
export function elementCount(shape: Shape): Dim;
export function elementCount(shape: Shape): Dim {
  return shape.reduce(multiplyDims, 1);
}

/** NumPy's rule; `undefined` where the shapes cannot broadcast. */
export function broadcastShapes(left: Shape, right: Shape): Shape | undefined {
  const rank = Math.max(left.length, right.length);
  const shape: Dim[] = [];
  for (let fromEnd = rank; fromEnd > 0; fromEnd--) {
    const x = fromEnd > left.length ? 1 : left[left.length - fromEnd];
    const y = fromEnd > right.length ? 1 : right[right.length - fromEnd];
    if (x === 1 || y === 1) shape.push(x === 1 ? y : x);
    else if (!mayEqual(x, y)) return undefined;
    else shape.push(typeof x === "number" ? x : typeof y === "number" ? y : maxDim(x, y));
  }
  return shape;
}
