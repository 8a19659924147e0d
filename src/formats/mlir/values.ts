// What the variables and memories of a kernel stand for at the line being written.
import * as e from "#ir/loops/expressions.ts";
import type { Element, Expression, Memory, Variable } from "#ir/loops/kernel.ts";
import { denseLayout } from "#ir/loops/layout.ts";
import { elementCount, isConcrete } from "#ir/shape.ts";
import { writeOperation } from "./scalars.ts";
import { type Shaped, scalarType, shapedType } from "./syntax.ts";
import type { FunctionWriter, Typed } from "./writer.ts";

export type Named = Variable | Memory;

export interface Buffer extends Shaped {
  readonly value: string;
}

export function typed(buffer: Buffer): Typed {
  return { value: buffer.value, type: shapedType(buffer) };
}

/** The same elements along one axis. */
export function flattened(f: FunctionWriter, buffer: Buffer): Buffer {
  const { kind, shape, value } = buffer;
  if (shape.length === 1) return buffer;
  const flat = { ...buffer, shape: [isConcrete(shape) ? elementCount(shape) : null] };
  const operation =
    shape.length === 0
      ? `expand_shape ${value} [] output_shape [1]`
      : `collapse_shape ${value} [[${[...shape.keys()].join(", ")}]]`;
  return { ...flat, value: f.pure(`${kind}.${operation} : ${shapedType(buffer)} into ${shapedType(flat)}`) };
}

export function readElement(
  f: FunctionWriter,
  buffer: Buffer,
  indices: readonly string[],
  hint?: string,
): string {
  const operation = buffer.kind === "tensor" ? "tensor.extract" : "memref.load";
  return f.value(`${operation} ${buffer.value}[${indices.join(", ")}] : ${shapedType(buffer)}`, hint);
}

export function clear(f: FunctionWriter, buffer: Buffer): void {
  const zero = `${f.number(buffer.scalar, 0)} : ${scalarType(buffer.scalar)}`;
  f.line(`linalg.fill ins(${zero}) outs(${buffer.value} : ${shapedType(buffer)})`);
}

export function constantIndex(x: Expression): number | undefined {
  return x.kind === "literal" ? Number(x.value) : undefined;
}

const ON_INDICES = new Set(["add", "sub", "mul"]);

export class Values {
  /** The loads that are arguments of a `linalg.generic`'s body. */
  readonly hoisted = new Map<Expression, string>();
  /** Loop counters, which have the type `index`. Each is written when it is first needed. */
  readonly counters = new Map<Variable, () => string>();
  private readonly current = new Map<Named, string>();
  private readonly shapes = new Map<Memory, Shaped>();

  constructor(readonly f: FunctionWriter) {}

  set(named: Named, value: string): void {
    this.current.set(named, value);
  }

  place(memory: Memory, buffer: Buffer): void {
    this.shapes.set(memory, buffer);
    this.set(memory, buffer.value);
  }

  buffer(memory: Memory): Buffer {
    return { ...(this.shapes.get(memory) as Shaped), value: this.current.get(memory) as string };
  }

  typed(named: Named): Typed {
    if (named.kind === "memory") return typed(this.buffer(named));
    return { value: this.expression(named), type: scalarType(named.type) };
  }

  expression(x: Expression, hint?: string): string {
    const { f } = this;
    if (x.kind === "literal") return f.number(x.type, x.value);
    if (x.kind === "load") return this.hoisted.get(x) ?? readElement(f, ...this.element(x), hint);
    if (x.kind === "variable") {
      const counter = this.counters.get(x);
      return counter
        ? f.pure(`arith.index_cast ${counter()} : index to i32`)
        : (this.current.get(x) as string);
    }
    const isConstantShift = x.kind === "shift" && x.operands[1].kind === "literal";
    const operands = x.operands
      .slice(0, isConstantShift ? 1 : undefined)
      .map((each) => this.expression(each));
    return writeOperation(f, x, operands, hint);
  }

  /** An int32 expression, as an `index`. */
  index(x: Expression): string {
    if (x.kind === "literal") return this.f.index(x.value);
    const counter = x.kind === "variable" && this.counters.get(x);
    if (counter) return counter();
    if (x.kind !== "binary" || !ON_INDICES.has(x.operator))
      return this.f.pure(`arith.index_cast ${this.expression(x)} : i32 to index`);
    const [left, right] = x.operands.map((each) => this.index(each));
    return this.f.pure(`arith.${x.operator}i ${left}, ${right} : index`);
  }

  /** An element keeps its axes if its view is the whole array. */
  element(element: Element): [Buffer, string[]] {
    const { view, indices } = element;
    const buffer = this.buffer(view.memory);
    const { shape } = buffer;
    if (shape.length === 0) return [buffer, []];
    const isWhole =
      isConcrete(shape) &&
      constantIndex(view.offset) === 0 &&
      shape.length === indices.length &&
      denseLayout(shape).strides.every((stride, axis) => stride === constantIndex(view.strides[axis])) &&
      !shape.includes(1);
    if (isWhole) return [buffer, indices.map((index) => this.index(index))];
    return [flattened(this.f, buffer), [this.index(e.position(element))]];
  }
}
