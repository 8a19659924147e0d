// The loop IR's statements, in the `scf` and `memref` dialects. Variables become SSA values.
import { bool, elementBytes } from "#ir/dtype.ts";
import * as e from "#ir/loops/expressions.ts";
import type {
  Expression,
  ForLoop,
  Kernel,
  LocalArray,
  Memory,
  Statement,
  WhileLoop,
} from "#ir/loops/kernel.ts";
import { changedBy, contains } from "#ir/loops/walk.ts";
import { elementCount, isConcrete } from "#ir/shape.ts";
import { structured } from "./breaks.ts";
import { writeLinalg } from "./linalg.ts";
import { findPerfectNest } from "./nests.ts";
import { denseList, quoted, type Shaped, shapedOf, shapedType } from "./syntax.ts";
import { clear, flattened, type Named, type Values } from "./values.ts";
import { type FunctionWriter, operandList, type Typed, typeList } from "./writer.ts";

type Branch = Extract<Statement, { kind: "if" }>;

/** A larger local array goes on the heap. */
const STACK_BYTES = 1024;

function pointerTo(memory: Memory): Shaped {
  return { kind: "memref", scalar: memory.type, shape: [null] };
}

class Statements {
  private readonly f: FunctionWriter;

  constructor(
    private readonly values: Values,
    private readonly faults: readonly string[],
    /** Memories that may share elements with another, which `linalg` cannot be told. */
    private readonly aliased: ReadonlySet<unknown>,
  ) {
    this.f = values.f;
  }

  block(block: readonly Statement[]): void {
    for (const statement of block) this.statement(statement);
  }

  private statement(s: Statement): void {
    const { values, f } = this;
    if (s.kind === "let" || s.kind === "assign")
      values.set(s.variable, values.expression(s.value, s.variable.name));
    else if (s.kind === "for") this.counted(s);
    else if (s.kind === "while") this.conditional(s);
    else if (s.kind === "if") this.branch(s);
    else if (s.kind === "fail") this.assert(e.literal(bool, 0), s.code);
    else if (s.kind === "store") {
      const value = values.expression(s.value);
      const [buffer, indices] = values.element(s);
      f.line(`memref.store ${value}, ${buffer.value}[${indices.join(", ")}] : ${shapedType(buffer)}`);
    } else if (s.kind === "allocate") {
      const type = shapedType(pointerTo(s.memory));
      values.set(s.memory, f.value(`memref.alloc(${values.index(s.length)}) : ${type}`, s.memory.name));
    } else if (s.kind === "point") {
      const target = flattened(f, values.buffer(s.target));
      const cast = `memref.cast ${target.value} : ${shapedType(target)} to ${shapedType(pointerTo(s.memory))}`;
      values.set(s.memory, f.pure(cast, s.memory.name));
    }
  }

  private assert(condition: Expression, code: number): void {
    const message = quoted(this.faults[code].replace(/\{\d\}/g, "?"));
    this.f.line(`cf.assert ${this.values.expression(condition)}, ${message}`);
  }

  private current(carried: readonly Named[]): Typed[] {
    return carried.map((named) => this.values.typed(named));
  }

  private renamed(carried: readonly Named[]): Typed[] {
    return carried.map((named) => ({ type: this.values.typed(named).type, value: this.f.fresh(named.name) }));
  }

  private bind(carried: readonly Named[], to: readonly Typed[]): void {
    for (const [at, named] of carried.entries()) this.values.set(named, to[at].value);
  }

  /** An operation with regions, whose results are the new values of what it changes. */
  private carrying(s: Statement, write: (carried: readonly Named[], binds: string) => void): void {
    const carried = changedBy(s);
    const results = this.renamed(carried);
    write(carried, carried.length > 0 ? `${results.map(({ value }) => value).join(", ")} = ` : "");
    this.f.line("}");
    this.bind(carried, results);
  }

  private yielding(
    block: readonly Statement[],
    carried: readonly Named[],
    from: readonly Typed[],
    always = false,
  ): void {
    this.bind(carried, from);
    this.f.region(() => {
      this.block(block);
      if (always || carried.length > 0) this.f.line(`scf.yield ${operandList(this.current(carried))}`);
    });
  }

  private initialisers(carried: readonly Named[], inside: readonly Typed[]): string {
    return this.current(carried)
      .map(({ value }, at) => `${inside[at].value} = ${value}`)
      .join(", ");
  }

  private counted(loop: ForLoop): void {
    const { values, f } = this;
    const nest = findPerfectNest(loop);
    if (nest && (loop.hints.parallel || !contains(loop, (part) => this.aliased.has(part)))) {
      writeLinalg(values, nest, (block) => this.block(block));
      return;
    }
    // `scf.for` counts only upwards, so a loop that counts down counts its counter's negative.
    const oriented = (value: string): string =>
      loop.step > 0 ? value : f.pure(`arith.subi ${f.index(0)}, ${value} : index`);
    const [start, end] = [loop.start, loop.end].map((bound) => oriented(values.index(bound)));
    const counter = f.fresh(loop.variable.name);
    values.counters.set(loop.variable, () => oriented(counter));
    this.carrying(loop, (carried, binds) => {
      const inside = this.renamed(carried);
      const state = binds && ` iter_args(${this.initialisers(carried, inside)}) -> (${typeList(inside)})`;
      f.line(
        `${binds}scf.for ${counter} = ${start} to ${end} step ${f.index(Math.abs(loop.step))}${state} {`,
      );
      this.yielding(loop.body, carried, inside);
    });
  }

  private conditional(loop: WhileLoop): void {
    const { values, f } = this;
    this.carrying(loop, (carried, binds) => {
      const [tested, inside] = [this.renamed(carried), this.renamed(carried)];
      const types = `(${typeList(inside)})`;
      f.line(
        `${binds}scf.while${binds && ` (${this.initialisers(carried, tested)})`} : ${types} -> ${types} {`,
      );
      this.bind(carried, tested);
      f.region(() => f.line(`scf.condition(${values.expression(loop.condition)}) ${operandList(tested)}`));
      f.line("} do {");
      if (binds) f.line(`^bb0(${inside.map(({ value, type }) => `${value}: ${type}`).join(", ")}):`);
      this.yielding(loop.body, carried, inside, true);
    });
  }

  private branch(s: Branch): void {
    const [first] = s.body;
    if (first?.kind === "fail" && s.otherwise.length === 0) {
      this.assert(e.unary("not", s.condition), first.code);
      return;
    }
    const condition = this.values.expression(s.condition);
    this.carrying(s, (carried, binds) => {
      const before = this.current(carried);
      this.f.line(`${binds}scf.if ${condition}${binds && ` -> (${typeList(before)})`} {`);
      this.yielding(s.body, carried, before);
      if (!binds && s.otherwise.length === 0) return;
      this.f.line("} else {");
      this.yielding(s.otherwise, carried, before);
    });
  }
}

/** Gives whether it is on the heap. */
function declare(values: Values, { memory, length, contents }: LocalArray): boolean {
  const { f } = values;
  const own = shapedOf(memory).shape;
  const shape = isConcrete(own) && elementCount(own) === length ? own : [length];
  const shaped: Shaped = { kind: "memref", scalar: memory.type, shape };
  const isOnHeap = !contents && length * elementBytes(memory.type) > STACK_BYTES;
  const operation = contents
    ? f.module.global(
        memory.name,
        shaped,
        denseList(memory.type, shape, (at) => contents[at].value),
        true,
      )
    : `memref.${isOnHeap ? "alloc" : "alloca"}() : ${shapedType(shaped)}`;
  values.place(memory, { ...shaped, value: f.value(operation, memory.name) });
  if (!contents) clear(f, values.buffer(memory));
  return isOnHeap;
}

/** Its parameters must have their values. */
export function writeKernel(values: Values, kernel: Kernel): void {
  const { f } = values;
  const { arrays, pointers = [], faults, body } = kernel;
  const onHeap = arrays.filter((array) => declare(values, array));
  for (const pointer of pointers) {
    const shaped = pointerTo(pointer);
    values.place(pointer, {
      ...shaped,
      value: f.value(`memref.alloca(${f.index(0)}) : ${shapedType(shaped)}`),
    });
  }
  new Statements(values, faults, new Set(pointers)).block(structured(body));
  // A pointer that is returned may be any of them.
  if (pointers.length === 0)
    for (const { memory } of onHeap) f.line(`memref.dealloc ${operandList([values.typed(memory)])}`);
}
