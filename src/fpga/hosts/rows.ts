// An op as work for engines. An engine runs one row of a nest, the points along its last axis, at a time.
import { coalesced, mapsOf, type Nest } from "#ir/loops/nest.ts";
import { ownOperandCount } from "#ir/op.ts";
import { type Gates, gates } from "#ir/ops/planes.ts";
import { storageBytes } from "#runtime/arena.ts";
import { type Call, stored } from "#runtime/runtime.ts";
import { programmedGates } from "./gates.ts";

/** For each axis, whether its points can run in any order, and so on different lanes. */
export function independentAxes(nest: Nest): boolean[] {
  const moves = nest.accesses[nest.accesses.length - 1].strides.map((stride) => stride !== 0);
  if (!("body" in nest)) return moves.map((isMoving) => isMoving || !nest.accumulates);
  return moves.map(() => nest.parallel || !moves.includes(false));
}

/** Each row fills a pipeline anew, so the longest axis that can go last does. */
function withLongRows(nest: Nest): Nest {
  const { extents } = nest;
  const independent = independentAxes(nest);
  const lastOrdered = independent.lastIndexOf(false);
  let row = extents.length - 1;
  for (const [axis, extent] of extents.entries())
    if ((independent[axis] || axis === lastOrdered) && extent > extents[row]) row = axis;
  const moved = (values: readonly number[]): number[] => [...values.toSpliced(row, 1), values[row]];
  return {
    ...nest,
    extents: moved(extents),
    accesses: nest.accesses.map((map) => ({ ...map, strides: moved(map.strides) })),
    counters: nest.counters?.map((map) => ({ ...map, strides: moved(map.strides) })),
  };
}

/** The op's own nests, for concrete types. There are none if it only names a run of its operand's buffer. */
export function nestsOf({ op, attributes, operandTypes, type }: Call): Nest[] {
  if (!op.loops || storageBytes(type) === 0) return [];
  const ownTypes = operandTypes.slice(0, ownOperandCount(op, operandTypes));
  const [operands, result] = [ownTypes.map((each, place) => stored(place, each)), stored("result", type)];
  const written =
    op.name === gates.name
      ? programmedGates(attributes.layer as Gates, operands, result)
      : op.loops(operands, result, attributes);
  const nests = written.filter(({ extents }) => !extents.includes(0)).map(coalesced);
  const isRun = nests.length === 1 && mapsOf(nests[0]).every(({ strides }) => `${strides}` === "1");
  return op.view && isRun ? [] : nests.map(withLongRows);
}
