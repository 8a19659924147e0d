// Other orders for the loops of a `plmap`. Its points are independent, so every order is legal.
import { valueError } from "#python/errors.ts";
import { unpack } from "../arrays/sequences.ts";
import type { Compilation } from "../compilation.ts";
import { branch } from "../flow/branches.ts";
import { nest } from "../flow/loops.ts";
import { compare } from "../numbers/compare.ts";
import { asConstant } from "../numbers/ranges.ts";
import { integer } from "../numbers/types.ts";
import { plus, type Size, times } from "../sizes.ts";
import { type Staged, textOf } from "../staged.ts";

/** A loop over `extent` steps of `stride` along an axis. */
interface Level {
  readonly axis: number;
  readonly extent: number;
  readonly stride: number;
}

function apply(c: Compilation, levels: readonly Level[], step: Staged): Level[] {
  const [kind, ...rest] = unpack(c, step, 3);
  const [position, other] = rest.map((number) => asConstant(c, number, "each number in a schedule"));
  const levelAt = (index: number): Level => {
    if (levels[index]) return levels[index];
    throw valueError(
      `the schedule names loop ${index}, but at that step there are ${levels.length}, counted from 0`,
    );
  };
  const [name, level] = [textOf(kind, "the first item of a schedule's step"), levelAt(position)];
  if (name === "interchange") return levels.with(position, levelAt(other)).with(other, level);
  if (name !== "tile")
    throw valueError(`a schedule's steps are ('interchange', i, j) and ('tile', i, size), not '${name}'`);
  if (other < 1) throw valueError(`a tile must have a size of at least 1, not ${other}`);
  const isInner = levels.some(({ axis, stride }) => axis === level.axis && stride > level.stride);
  if (isInner && level.extent % other !== 0)
    throw valueError(`a tile of ${level.extent} cannot be cut into tiles of ${other}`);
  const outer = { ...level, extent: Math.ceil(level.extent / other), stride: level.stride * other };
  return levels.toSpliced(position, 1, outer, { ...level, extent: other });
}

/** Loops over the shape in the order that the steps give. A last tile that does not fit is cut short. */
export function scheduled(c: Compilation, shape: readonly Size[], steps: Staged): typeof nest {
  const plain = shape.map((size, axis) => ({
    axis,
    extent: asConstant(c, integer(c, size), "the shape under a schedule"),
    stride: 1,
  }));
  const levels = unpack(c, steps).reduce((current: readonly Level[], step) => apply(c, current, step), plain);
  return (_, __, body) =>
    nest(
      c,
      levels.map(({ extent }) => extent),
      (counters) => {
        const indices = shape.map((_size, axis) =>
          levels.reduce(
            (sum: Size, level, depth) =>
              level.axis === axis ? plus(sum, times(counters[depth], level.stride)) : sum,
            0,
          ),
        );
        const inside = (axis: number): void => {
          if (axis === shape.length) body(indices);
          else if (c.atMost(plus(indices[axis], 1), shape[axis])) inside(axis + 1);
          else
            branch(
              c,
              compare(c, "lt", integer(c, indices[axis]), integer(c, shape[axis])),
              () => inside(axis + 1),
              () => {},
            );
        };
        inside(0);
      },
    );
}
