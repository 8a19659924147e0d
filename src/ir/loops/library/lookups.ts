// Rows of public tables, chosen by the low bits of ring elements.
import { elementBytes, uint8 } from "../../dtype.ts";
import { elementCount } from "../../shape.ts";
import * as e from "../expressions.ts";
import { indexType } from "../kernel.ts";
import { access, accessAs, type Nest, type Stored } from "../nest.ts";
import { bitAt } from "./planes.ts";

export function lookUp(rows: Stored, index: Stored, result: Stored): Nest {
  const [[rowCount, lanes], length] = [rows.shape, elementCount(index.shape)];
  return {
    name: "table",
    extents: [lanes, length],
    accesses: [access(rows, [1, 0]), access(index, [0, 1]), access(result, [length, 1])],
    parameters: [e.index(rowCount - 1), e.index(lanes)],
    parallel: true,
    body: (b, [column, chosen, output], [lastRow, stride]) => {
      const row = e.and(e.cast(indexType, e.load(chosen, 0)), lastRow);
      b.store(output, [0], e.load(e.strided(column, stride), row));
    },
  };
}

export function sumFlaggedRows(
  [rows, flags, index]: readonly Stored[],
  result: Stored,
  combine: "sub" | "xor",
): Nest {
  const [[rowCount, lanes], length] = [rows.shape, elementCount(index.shape)];
  const flagBytes = elementBytes(flags.dtype);
  return {
    name: `scan ${combine}`,
    extents: [lanes, length],
    accesses: [
      access(rows, [1, 0]),
      accessAs(uint8, flags, [0, flagBytes]),
      access(index, [0, 1]),
      access(result, [length, 1]),
    ],
    parameters: [e.index(rowCount), e.index(lanes), e.index(length * flagBytes)],
    cost: 2 * rowCount,
    parallel: true,
    body: (b, [column, bytes, chosen, output], [count, stride, wordStride]) => {
      const origin = b.let("origin", e.cast(indexType, e.load(chosen, 0)));
      const total = b.let("total", e.literal(output.memory.type, 0));
      b.for("j", count, (j) => {
        const word = e.view(bytes.memory, e.add(bytes.offset, e.mul(e.shr(j, 6), wordStride)));
        const row = e.and(e.binary(combine, origin, j), e.sub(count, 1));
        const isSet = e.compare(bitAt(word, e.and(j, 63)), "ne", 0);
        b.assign(total, e.add(total, e.select(isSet, e.load(e.strided(column, stride), row), 0)));
      });
      b.store(output, [0], total);
    },
  };
}
