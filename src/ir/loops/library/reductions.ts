// Reductions that give NumPy's results to the last bit. Each result keeps the reduced axes at length 1.
import { uint64 } from "../../dtype.ts";
import { elementCount } from "../../shape.ts";
import type { Builder } from "../builder.ts";
import * as e from "../expressions.ts";
import { bitsOf, type Expression, indexType, isSigned, type View } from "../kernel.ts";
import { denseLayout } from "../layout.ts";
import { access, type Nest, type Stored, scalarOf, scratch } from "../nest.ts";
import { fillWith, map, reduce, spread } from "../structured.ts";

const PARTIAL_SUMS = 8;
const LEAF_LENGTH = 128;
/** A longer run is halved into nests of its own, so that it can be paused. */
const LONGEST_RUN = 1 << 22;

function sumLeaf(b: Builder, x: View, start: Expression, length: Expression): Expression {
  const total = b.let("total", e.literal(x.memory.type, 0));
  const whole = b.let("whole", e.add(start, e.and(length, -PARTIAL_SUMS)));
  b.if(e.compare(length, "ge", PARTIAL_SUMS), () => {
    const sums = Array.from({ length: PARTIAL_SUMS }, (_, j) => b.let("sum", e.load(x, e.add(start, j))));
    b.for("i", [e.add(start, PARTIAL_SUMS), whole, PARTIAL_SUMS], (i) => {
      for (const [j, sum] of sums.entries()) b.assign(sum, e.add(sum, e.load(x, e.add(i, j))));
    });
    const pair = (j: number): Expression => e.add(sums[j], sums[j + 1]);
    b.assign(total, e.add(e.add(pair(0), pair(2)), e.add(pair(4), pair(6))));
  });
  b.for("i", [whole, e.add(start, length)], (i) => b.assign(total, e.add(total, e.load(x, i))));
  return total;
}

/** NumPy's recursion, on a stack. A level holds the length of its right half until that starts, then zero. */
function addPairwise(b: Builder, [x, output]: readonly View[], [count]: readonly Expression[]): void {
  const [rights, lefts] = [b.array("rights", indexType, 32), b.array("lefts", x.memory.type, 32)];
  const [start, length, depth] = [
    b.let("start", e.index(0)),
    b.let("length", count),
    b.let("depth", e.index(0)),
  ];
  const sum = b.let("sum", e.literal(x.memory.type, 0));
  b.store(rights, [0], -1);
  b.while(e.compare(length, "gt", 0), () => {
    b.while(e.compare(length, "gt", LEAF_LENGTH), () => {
      const half = b.let("half", e.and(e.shr(length, 1), -PARTIAL_SUMS));
      b.assign(depth, e.add(depth, 1));
      b.store(rights, [depth], e.sub(length, half));
      b.assign(length, half);
    });
    b.assign(sum, sumLeaf(b, x, start, length));
    b.assign(start, e.add(start, length));
    b.while(e.compare(e.load(rights, depth), "eq", 0), () => {
      b.assign(sum, e.add(e.load(lefts, depth), sum));
      b.assign(depth, e.sub(depth, 1));
    });
    b.assign(length, e.load(rights, depth));
    b.store(lefts, [depth], sum);
    b.store(rights, [depth], 0);
  });
  b.store(output, [0], e.add(e.load(output, 0), sum));
}

/** Floats are summed pairwise along the last axes, if those are reduced, and in order along the others. */
export function sumInto(x: Stored, result: Stored): Nest[] {
  const outerRank = result.shape.findLastIndex((length) => length !== 1) + 1;
  const runLength = elementCount(x.shape.slice(outerRank));
  if (x.dtype.kind !== "float" || runLength <= 1) return reduce("sum", x, result, 0, e.add);
  const extents = x.shape.slice(0, outerRank);
  const strides = denseLayout(x.shape).strides.slice(0, outerRank);

  function addRuns(target: Stored, offset: number, length: number): Nest[] {
    if (length <= LONGEST_RUN) {
      const accesses = [access(x, strides, offset), spread(target, extents)];
      return [
        {
          name: "pairwise",
          extents,
          accesses,
          parameters: [e.index(length)],
          cost: length,
          body: addPairwise,
        },
      ];
    }
    const half = (length >> 1) & -PARTIAL_SUMS;
    const [left, right] = [scratch(x.dtype, extents), scratch(x.dtype, extents)];
    return [
      fillWith(left, 0),
      fillWith(right, 0),
      ...addRuns(left, offset, half),
      ...addRuns(right, offset + half, length - half),
      map("add", [left, right], left, ([first, second]) => e.add(first, second)),
      reduce("sum", left, target, 0, e.add)[1],
    ];
  }
  return [
    fillWith(result, 0),
    ...addRuns({ ...result, shape: result.shape.slice(0, outerRank) }, 0, runLength),
  ];
}

export function extremeInto(which: "max" | "min", x: Stored, result: Stored): Nest[] {
  const type = scalarOf(x.dtype);
  const lowest = isSigned(type) ? -(1n << BigInt(bitsOf(type) - 1)) : 0n;
  const [least, most] = type.kind === "float" ? [-Infinity, Infinity] : [lowest, ~lowest];
  return which === "max" ? reduce("max", x, result, least, e.max) : reduce("min", x, result, most, e.min);
}

/** The first NaN counts as the largest element. */
export function argmaxInto(x: Stored, result: Stored, axis: number): Nest {
  const extents = x.shape.toSpliced(axis, 1);
  const { strides } = denseLayout(x.shape);
  return {
    name: "argmax",
    extents,
    accesses: [access(x, strides.toSpliced(axis, 1)), access(result, denseLayout(extents).strides)],
    parameters: [e.index(x.shape[axis]), e.index(strides[axis])],
    cost: x.shape[axis],
    parallel: true,
    body: (b, [first, output], [length, stride]) => {
      const line = e.strided(first, stride);
      const [best, winner] = [b.let("best", e.load(line, 0)), b.let("winner", e.index(0))];
      b.for("j", [1, length], (j) => {
        if (best.type.kind === "float") b.if(e.isNotANumber(best), () => b.break());
        const value = b.let("value", e.load(line, j));
        b.if(e.unary("not", e.compare(value, "le", best)), () => {
          b.assign(best, value);
          b.assign(winner, j);
        });
      });
      b.store(output, [0], e.cast(uint64, winner));
    },
  };
}
