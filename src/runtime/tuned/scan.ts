// `scan` by the method of four Russians. Moving an element's flags by its index lines them up with the rows,
// and then a table gives the sum of the rows for each pattern of 4 or 8 neighbouring flags.
import { elementBytes, uint, uint8 } from "#ir/dtype.ts";
import * as e from "#ir/loops/expressions.ts";
import { access, accessAs, type Nest, type Stored, scalarOf, scratch } from "#ir/loops/nest.ts";
import { elementCount } from "#ir/shape.ts";
import { type Code, I32, I64, i16x8, i32, i64, i64x2, type Local, V128, v128 } from "../wasm/instructions.ts";
import type { Routine } from "../wasm/routine.ts";
import type { Point, Tuned, TunedNest } from "./nest.ts";

type Combine = "sub" | "xor";

/** What the code depends on. */
interface Variant {
  readonly combine: Combine;
  readonly groupBits: number;
  readonly lanes: number;
  readonly size: number;
}

/** The lanes of one pass make a table entry of at most this many vectors, which are summed in registers. */
const MOST_VECTORS = 8;
/** From these numbers of elements, a table for groups of 4 flags, and of 8, pays for being built. */
const FEWEST_ELEMENTS = 4;
const FEWEST_FOR_BYTES = 1500;
/** Beyond this, a table for groups of 8 flags would not stay in the cache. */
const MOST_TABLE_BYTES = 512 << 10;
/** Beyond this, the sum of the top bytes no longer tells a wide lane's carry. */
const MOST_GROUPS = 256;

/**
 * Vector additions carry nothing from the low half of a wide lane to the high half. So an entry for wide
 * lanes ends with one more vector, of the top byte of each low half, whose sum tells what was lost.
 */
function vectorCount({ lanes, size }: Variant): number {
  return size === 16 ? lanes + 1 : Math.ceil(lanes / 2);
}

function topBytes(sums: Stored, lanes: number): Nest {
  const [groups, patterns, width] = sums.shape;
  return {
    name: "top bytes",
    extents: [groups * patterns, lanes],
    accesses: [
      accessAs(uint8, sums, [16 * width, 16], 7),
      accessAs(uint(16), sums, [8 * width, 1], 8 * lanes),
    ],
    formula: ([byte]) => e.cast(uint(16), byte),
  };
}

/** Fills `sums[group, pattern, lane]`. Flag t stands for row t, or when subtracting for row t from the end. */
function tabulate(
  rows: Stored,
  firstLane: number,
  sums: Stored,
  { combine, groupBits, lanes }: Variant,
): Nest[] {
  const [[rowCount, rowLength], [groups, patterns, width]] = [rows.shape, sums.shape];
  const [origin, step] = combine === "sub" ? [(rowCount - 1) * rowLength, -rowLength] : [0, rowLength];
  const strides = [patterns * width, width, 1];
  const doublings = Array.from(
    { length: groupBits },
    (_, bit): Nest => ({
      name: "add",
      extents: [groups, 2 ** bit, lanes],
      accesses: [
        access(sums, strides),
        access(rows, [groupBits * step, 0, 1], origin + bit * step + firstLane),
        access(sums, strides, 2 ** bit * width),
      ],
      formula: ([sum, row]) => e.add(sum, row),
    }),
  );
  const parameters = [e.literal(scalarOf(rows.dtype), 0)];
  return [
    {
      name: "fill",
      extents: [groups, 1, lanes],
      accesses: [access(sums, strides)],
      parameters,
      formula: ([zero]) => zero,
    },
    ...doublings,
  ];
}

/** The flags for the rows from `first`, of which there are `period` in a word. */
function alignedFlags(
  routine: Routine,
  combine: Combine,
  wordAt: (flag: Code) => Code,
  index: Local,
  first: Local,
  period: Local,
): Local {
  if (combine === "xor") {
    const word = routine.let(I64, wordAt(i32.xor(first, index)));
    for (let bits = 1; bits < 64; bits *= 2) {
      const lower = ((1n << 64n) - 1n) / ((1n << BigInt(bits)) + 1n);
      const by = routine.let(I64, i64.extend_u(i32.and(index, i32.const(bits))));
      routine.set(
        word,
        i64.or(i64.shl(i64.and(word, i64.const(lower)), by), i64.shr_u(i64.and(word, i64.const(~lower)), by)),
      );
    }
    return word;
  }
  // The window starts just above the index, so it is shifted by 1 to `period` bits, in two steps.
  const start = routine.let(I32, i32.add(first, index));
  const shift = routine.let(I64, i64.extend_u(i32.and(index, i32.const(63))));
  const unused = i64.extend_u(i32.sub(i32.const(64), period));
  const near = i64.and(wordAt(start), i64.shr_u(i64.const(-1), unused));
  const far = wordAt(i32.add(start, i32.const(64)));
  const rest = i64.sub(i64.extend_u(i32.sub(period, i32.const(1))), shift);
  return routine.let(I64, i64.or(i64.shr_u(i64.shr_u(near, i64.const(1)), shift), i64.shl(far, rest)));
}

function writeElement({ routine, addresses, values }: Point, variant: Variant): void {
  const [table, flags, chosen, result] = addresses;
  const [rowCount, period, wordBytes, laneBytes] = values;
  const { combine, groupBits, lanes, size } = variant;
  const entryBytes = 16 * vectorCount(variant);
  const sums = Array.from({ length: vectorCount(variant) }, () => routine.let(V128, v128.const(0n)));
  const modulo = (x: Code): Code => i32.and(x, i32.sub(rowCount, i32.const(1)));
  const wordAt = (flag: Code): Code =>
    i64.load(i32.add(flags, i32.mul(i32.shr_u(modulo(flag), i32.const(6)), wordBytes)));
  const [index, first, group] = [modulo(i32.load(chosen)), i32.const(0), table].map((start) =>
    routine.let(I32, start),
  );

  routine.count(first, rowCount, 64, () => {
    const word = alignedFlags(routine, combine, wordAt, index, first, period);
    routine.repeat(i32.div_u(period, i32.const(groupBits)), () => {
      const pattern = i32.and(i32.wrap(word), i32.const(2 ** groupBits - 1));
      const entry = routine.let(I32, i32.add(group, i32.mul(pattern, i32.const(entryBytes))));
      for (const [k, sum] of sums.entries()) {
        routine.set(sum, (k === lanes ? i16x8 : i64x2).add(sum, v128.load(entry, 16 * k)));
      }
      routine.set(word, i64.shr_u(word, i64.const(groupBits)));
      routine.advance(group, i32.const(entryBytes * 2 ** groupBits));
    });
  });

  const target = routine.let(I32, result);
  for (let lane = 0; lane < lanes; lane++) {
    if (size === 8) {
      routine.emit(i64.store(target, i64x2.extract_lane(sums[lane >> 1], lane % 2)));
    } else {
      const low = routine.let(I64, i64x2.extract_lane(sums[lane], 0));
      const top = routine.let(I64, i64.extend_u(i16x8.extract_lane_u(sums[lanes], lane)));
      const wrapped = i64.lt_u(low, i64.shl(top, i64.const(56)));
      const carry = i64.add(i64.shr_u(top, i64.const(8)), i64.extend_u(wrapped));
      routine.emit([
        i64.store(target, low),
        i64.store(target, i64.add(i64x2.extract_lane(sums[lane], 1), carry), 8),
      ]);
    }
    routine.advance(target, laneBytes);
  }
}

export function scanByTables(
  [rows, flags, index]: readonly Stored[],
  result: Stored,
  combine: Combine,
): Tuned {
  const [[rowCount, allLanes], length, size] = [
    rows.shape,
    elementCount(index.shape),
    elementBytes(rows.dtype),
  ];
  const fitsCache = (rowCount / 8) * 2 ** 8 * allLanes * size <= MOST_TABLE_BYTES;
  const groupBits = length >= FEWEST_FOR_BYTES && fitsCache ? 8 : 4;
  const groups = rowCount / groupBits;
  if (length < FEWEST_ELEMENTS || groups < 1 || groups > MOST_GROUPS) return undefined;
  const passes = Math.ceil(allLanes / (size === 16 ? MOST_VECTORS - 1 : 2 * MOST_VECTORS));
  const nests: (Nest | TunedNest)[] = [];
  for (let pass = 0; pass < passes; pass++) {
    const [firstLane, end] = [pass, pass + 1].map((part) => Math.floor((part * allLanes) / passes));
    const variant = { combine, groupBits, lanes: end - firstLane, size };
    const sums = scratch(rows.dtype, [groups, 2 ** groupBits, (16 * vectorCount(variant)) / size]);
    nests.push(
      ...tabulate(rows, firstLane, sums, variant),
      ...(size === 16 ? [topBytes(sums, variant.lanes)] : []),
      {
        name: `scan ${combine} of ${variant.lanes} lanes by ${groupBits} flags`,
        extents: [length],
        accesses: [
          access(sums, [0]),
          access(flags, [1]),
          access(index, [1]),
          access(result, [1], firstLane * length),
        ],
        parameters: [rowCount, Math.min(rowCount, 64), length * elementBytes(flags.dtype), length * size].map(
          e.index,
        ),
        cost: groups * vectorCount(variant),
        parallel: true,
        write: (point) => writeElement(point, variant),
      },
    );
  }
  return nests;
}
