// Records batches as ops on whole tensors. Each is one row, in which every term has a column.
import type { Span } from "#ir/diagnostic.ts";
import { type DType, elementBytes } from "#ir/dtype.ts";
import type { Attributes, Op } from "#ir/op.ts";
import { add, addN, maximum, mul } from "#ir/ops/arithmetic.ts";
import { columnList, takeColumns } from "#ir/ops/columns.ts";
import { cast } from "#ir/ops/conversions.ts";
import { concatenate, slice } from "#ir/ops/indexing.ts";
import { dot } from "#ir/ops/matrices.ts";
import { reshape } from "#ir/ops/rearrange.ts";
import { max, min, sum } from "#ir/ops/reductions.ts";
import { constant } from "#ir/ops/sources.ts";
import { sameShape } from "#ir/shape.ts";
import { constantOf, floatTensor, type Tensor } from "#ir/tensor.ts";
import { type Expression, record } from "#libraries/pymoose/expression.ts";
import type { MoosePlacement } from "#libraries/pymoose/placements.ts";
import { constantFiles } from "#libraries/pymoose/session.ts";
import type { Batch } from "./batches.ts";
import { type Known, known } from "./numbers.ts";
import { knownShape } from "./operands.ts";
import type { Term, Terms } from "./terms.ts";

/** Copying this many columns in vain costs less than an op that would leave them out. */
const SPARE_COLUMNS = 256;

function tensorOf(dtype: DType, values: readonly Known[]): Tensor {
  const shape = [1, values.length];
  if (dtype.kind === "fixed") return floatTensor(shape, values as number[]);
  const words = new Uint8Array(BigInt64Array.from(values, BigInt).buffer);
  return { dtype, shape, bytes: words.filter((_, at) => at % 8 < elementBytes(dtype)) };
}

/** The rows without repeats, and which of those each is. */
function distinct(rows: readonly Term[][]): { rows: Term[][]; places: number[] } {
  const seen = new Map<string, number>();
  const kept: Term[][] = [];
  const places = rows.map((row) => {
    const key = row.join();
    if (!seen.has(key)) seen.set(key, kept.push(row) - 1);
    return seen.get(key) as number;
  });
  return { rows: kept, places };
}

function padded(rows: readonly Term[][], filler: (row: Term[]) => Term): Term[][] {
  const width = rows.reduce((widest, row) => Math.max(widest, row.length), 0);
  return rows.map((row) =>
    row.length === width ? row : [...row, ...Array(width - row.length).fill(filler(row))],
  );
}

export class Rows {
  private readonly tensors: (Expression | undefined)[];
  private readonly columns: number[];
  private at: Span;

  constructor(
    private readonly terms: Terms,
    private readonly placement: MoosePlacement,
    /** A data file that the kernel's constants may derive from. */
    private readonly dataFile?: string,
  ) {
    this.at = terms.at;
    this.tensors = Array(terms.size);
    this.columns = Array(terms.size);
  }

  addInput(first: Term, count: number, tensor: Expression): void {
    const row = this.reshaped(tensor, [1, count]);
    for (let column = 0; column < count; column++) this.settle(first + column, row, column);
  }

  addBatch(batch: Batch): void {
    const { kind, form, members } = batch;
    this.at = kind.at;
    const [row, columns] =
      form === "contraction" ? this.contract(batch) : [form === "map" ? this.map(batch) : this.reduce(batch)];
    const isBroadcast = knownShape(row)[1] === 1;
    for (const [at, member] of members.entries())
      this.settle(member, row, isBroadcast ? 0 : (columns?.[at] ?? at));
  }

  result(terms: readonly Term[], dtype: DType, shape: readonly number[]): Expression {
    this.at = this.terms.at;
    return this.matrix(terms, dtype, shape);
  }

  private settle(term: Term, row: Expression, column: number): void {
    this.tensors[term] = row;
    this.columns[term] = column;
  }

  private record<A extends Attributes>(op: Op<A>, attributes: A, ...operands: Expression[]): Expression {
    return record(op, attributes, operands, this.placement, this.at);
  }

  private reshaped(tensor: Expression, shape: readonly number[]): Expression {
    const source = tensor.op === reshape && tensor.placement === this.placement ? tensor.operands[0] : tensor;
    if (sameShape(knownShape(tensor), shape)) return tensor;
    const isBack = source.placement === this.placement && sameShape(knownShape(source), shape);
    return isBack ? source : this.record(reshape, { shape }, source);
  }

  private matrix(terms: readonly Term[], dtype: DType, shape: readonly number[]): Expression {
    return this.reshaped(this.gather(terms, dtype), shape);
  }

  private constants(terms: readonly Term[], dtype: DType): Expression {
    const value = constantOf(
      tensorOf(
        dtype,
        terms.map((term) => this.terms.value(term) as Known),
      ),
    );
    if (this.dataFile !== undefined) constantFiles.set(value, this.dataFile);
    return this.record(constant, { value, dtype: dtype.kind === "fixed" ? dtype : undefined });
  }

  private pick(row: Expression, columns: readonly number[]): Expression {
    const [[first, second = first + 1], width] = [columns, knownShape(row)[1]];
    const step = second - first;
    if (step === 0 || columns.some((column, at) => column !== first + at * step))
      return this.record(takeColumns, { columns: columnList(columns), width }, row);
    if (step === 1 && columns.length === width) return row;
    const stop = first + columns.length * step;
    return this.record(
      slice,
      {
        ranges: [
          [null, null, 1],
          [first, stop < 0 ? null : stop, step],
        ],
      },
      row,
    );
  }

  /** Joins the tensors that the terms are in, and picks them out. A wide one is cut down before it is joined. */
  private gather(terms: readonly Term[], dtype: DType): Expression {
    const sources = new Map<Expression | undefined, number[]>();
    for (const [at, term] of terms.entries()) {
      const source = this.tensors[term];
      if (!sources.get(source)?.push(at)) sources.set(source, [at]);
    }
    const order: number[] = Array(terms.length);
    let width = 0;
    const parts = [...sources].map(([source, places]) => {
      const columns = places.map((at) => this.columns[terms[at]]);
      const isWhole = source && knownShape(source)[1] <= places.length + SPARE_COLUMNS;
      for (const [rank, at] of places.entries()) order[at] = width + (isWhole ? columns[rank] : rank);
      const part = source
        ? isWhole
          ? source
          : this.pick(source, columns)
        : this.constants(
            places.map((at) => terms[at]),
            dtype,
          );
      width += knownShape(part)[1];
      return part;
    });
    if (parts.length === 0) return this.constants([], dtype);
    return this.pick(
      parts.length === 1 ? parts[0] : record(concatenate, { axis: 1 }, parts, this.placement, this.at),
      order,
    );
  }

  private map({ kind: { op, dtype }, operands }: Batch): Expression {
    const rows = operands[0].map((first, position) => {
      const column = operands.map((each) => each[position]);
      const own = this.terms.kind(first).dtype;
      return this.gather(column.every((term) => term === first) ? [first] : column, own);
    });
    return this.record(op === add && rows.length > 2 ? addN : op, op === cast ? { dtype } : {}, ...rows);
  }

  private zero(dtype: DType): Term {
    return this.terms.constant(dtype, dtype.kind === "fixed" ? 0 : known(dtype, 0));
  }

  private reduce({ kind: { op, dtype }, operands }: Batch): Expression {
    const rows = padded(operands, ([first]) => (op === add ? this.zero(dtype) : first));
    const stack = this.matrix(rows.flat(), dtype, [1, rows.length, rows[0].length]);
    return this.record(op === add ? sum : op === maximum ? max : min, { axes: [2] }, stack);
  }

  /** A matrix product, if it pairs every row of left factors with every row of right ones. */
  private contract({ kind: { dtype }, operands }: Batch): [row: Expression, columns?: number[]] {
    const side = (parity: number): Term[][] =>
      operands.map((factors) => factors.filter((_, at) => at % 2 === parity));
    const sides = [padded(side(0), ([first]) => first), padded(side(1), () => this.zero(dtype))];
    const [count, length] = [operands.length, sides[0][0].length];
    const [left, right] = sides.map(distinct);
    const [height, width] = [left.rows.length, right.rows.length];
    if (height * width > count) {
      const stacks = sides.map((rows) => this.matrix(rows.flat(), dtype, [1, count, length]));
      return [this.record(sum, { axes: [2] }, this.record(mul, {}, ...stacks))];
    }
    const transposed = right.rows[0].flatMap((_, term) => right.rows.map((row) => row[term]));
    const factors = [
      this.matrix(left.rows.flat(), dtype, [height, length]),
      this.matrix(transposed, dtype, [length, width]),
    ];
    const product = this.reshaped(this.record(dot, {}, ...factors), [1, height * width]);
    return [product, left.places.map((row, at) => row * width + right.places[at])];
  }
}
