// An op as work for engines. An engine runs one row of a nest, the points along its last axis, at a time.
import { ring128, WORD_BITS } from "#ir/dtype.ts";
import * as e from "#ir/loops/expressions.ts";
import { bitsOf } from "#ir/loops/kernel.ts";
import { drawBlocks, piecesOf } from "#ir/loops/library/chacha.ts";
import {
  coalesced,
  type Formula,
  mapsOf,
  type Nest,
  type Stored,
  scalarOf,
  scratch,
} from "#ir/loops/nest.ts";
import { type Loops, map } from "#ir/loops/structured.ts";
import { type Attributes, type Op, ownOperandCount } from "#ir/op.ts";
import { type Gates, gates } from "#ir/ops/planes.ts";
import { draw } from "#ir/ops/random.ts";
import { storageBytes } from "#runtime/arena.ts";
import { type Call, stored } from "#runtime/runtime.ts";
import { programmedGates } from "./gates.ts";

/** One generator serves every draw: it makes the plain stream, which an elementwise unit then cuts up. */
function drawFromStream(key: Stored, result: Stored, bits: number): Nest[] {
  const { count, mask } = piecesOf(result, bits);
  const shape = [Math.ceil((count * bitsOf(mask.type)) / WORD_BITS)];
  if (result.dtype.kind === "planes" || (result.dtype === ring128 && bits === WORD_BITS))
    return [drawBlocks(key, { ...result, dtype: ring128, shape }, WORD_BITS)];
  const stream = scratch(ring128, shape);
  const pieces = { ...stream, dtype: mask.type, shape: result.shape };
  const cut: Formula = ([piece, kept]) => e.cast(scalarOf(result.dtype), e.and(piece, kept));
  return [drawBlocks(key, stream, WORD_BITS), map("cut", [pieces], result, cut, { parameters: [mask] })];
}

/** By op. Their own loops would need an engine for each layer and each dtype. */
const VARIANTS = new Map<Op, Loops<Attributes>>([
  [gates, (wires, result, { layer }) => programmedGates(layer as Gates, wires, result)],
  [draw, ([key], result, { bits }) => drawFromStream(key, result, bits as number)],
]);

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
    accesses: nest.accesses.map((each) => ({ ...each, strides: moved(each.strides) })),
    counters: nest.counters?.map((each) => ({ ...each, strides: moved(each.strides) })),
  };
}

/** The op's own nests, for concrete types. There are none if it only names a run of its operand's buffer. */
export function nestsOf({ op, attributes, operandTypes, type }: Call): Nest[] {
  if (!op.loops || storageBytes(type) === 0) return [];
  const ownTypes = operandTypes.slice(0, ownOperandCount(op, operandTypes));
  const [operands, result] = [ownTypes.map((each, place) => stored(place, each)), stored("result", type)];
  const written = (VARIANTS.get(op) ?? op.loops)(operands, result, attributes);
  const nests = written.filter(({ extents }) => !extents.includes(0)).map(coalesced);
  const isRun = nests.length === 1 && mapsOf(nests[0]).every(({ strides }) => `${strides}` === "1");
  return op.view && isRun ? [] : nests.map(withLongRows);
}
