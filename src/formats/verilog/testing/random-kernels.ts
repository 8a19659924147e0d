// Seeded integer kernels that use all of the loop IR that can be hardware, with what the simulator makes of them.
import { noise } from "#fpga/hosts/trials.ts";
import type { Subject } from "#fpga/subject.ts";
import { resolveTarget } from "#fpga/target.ts";
import { elementBytes, int, uint } from "#ir/dtype.ts";
import { Builder } from "#ir/loops/builder.ts";
import * as e from "#ir/loops/expressions.ts";
import {
  bitsOf,
  type Expression,
  indexType,
  type Memory,
  type Scalar,
  type Variable,
  type View,
} from "#ir/loops/kernel.ts";
import type { Pragma } from "#ir/loops/pragmas.ts";
import { elementAt } from "#ir/tensor.ts";
import { Arena } from "#runtime/arena.ts";
import { compileKernel, FIRST_ARGUMENT_WORD, wordsOf } from "#runtime/executable.ts";
import type { Values } from "../../kernel-trial.ts";
import { bytesOf } from "../trials.ts";

const LENGTH = 8;
const WIDTHS = [1, 3, 8, 8, 13, 16, 16, 32, 32, 32, 37, 64, 64, 100, 128];
const OPERATORS = ["add", "add", "add", "sub", "sub", "mul", "mul", "and", "or", "xor", "xor"] as const;
const DIVISIONS = ["div", "rem", "floorDiv", "mod"] as const;
const RELATIONS = ["eq", "ne", "lt", "le", "gt", "ge"] as const;

class Author {
  readonly views: View[] = [];
  readonly tables: View[] = [];
  readonly readable: Variable[] = [];
  private readonly assignable: Variable[] = [];
  private readonly counters: Variable[] = [];
  private readonly next: () => number;

  /** With `isStatic`, no input changes the number of cycles. */
  constructor(
    seed: number,
    private readonly isStatic: boolean,
  ) {
    this.next = noise(Math.imul(seed + 1, 0x9e3779b1) || 1);
  }

  below(limit: number): number {
    return (this.next() >>> 8) % limit;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)];
  }

  type(): Scalar {
    const width = this.pick(WIDTHS);
    return width > 1 && this.below(2) ? int(width) : uint(width);
  }

  value(type: Scalar): bigint {
    const top = 1n << BigInt(bitsOf(type) - 1);
    const any = BigInt(this.next()) ** 5n + BigInt(this.next());
    return e.literal(
      type,
      this.pick([any, any, any, any, BigInt(this.below(9) - 3), top, top - 1n, any << 5n]),
    ).value as bigint;
  }

  index(): Expression {
    const isAffine = this.counters.length > 0 && this.below(4) > 0;
    if (isAffine) return e.add(this.pick(this.counters), this.below(3));
    return this.below(2) ? e.index(this.below(LENGTH)) : e.and(this.expression(indexType, 1), LENGTH - 1);
  }

  condition(depth: number): Expression {
    const type = this.type();
    return e.compare(this.expression(type, depth), this.pick(RELATIONS), this.expression(type, depth));
  }

  expression(type: Scalar, depth: number): Expression {
    const operand = (): Expression => this.expression(type, depth - 1);
    const kind = depth <= 0 ? this.below(5) : 3 + this.below(13);
    if (kind < 1) return e.literal(type, this.value(type));
    if (kind < 4) return e.cast(type, this.pick([...this.readable, ...this.counters]));
    if (kind < 5)
      return e.cast(type, e.load(this.pick([...this.views, ...this.tables]), depth < 0 ? 1 : this.index()));
    if (kind < 6) return e.cast(type, this.expression(this.type(), depth - 1));
    if (kind < 7) return e.select(this.condition(depth - 1), operand(), operand());
    if (kind < 8) return e.unary(this.pick(["neg", "not"]), operand());
    if (kind < 10) {
      const mask = 2 ** Math.floor(Math.log2(bitsOf(type))) - 1;
      const amount = kind < 9 ? this.below(bitsOf(type)) : e.and(this.expression(indexType, 0), mask);
      return this.pick([e.shl, e.shr])(operand(), amount);
    }
    const divides = kind < 11 && bitsOf(type) <= 37;
    return e.binary(this.pick(divides ? DIVISIONS : OPERATORS), operand(), operand());
  }

  statements(b: Builder, count: number, depth: number): void {
    const scopes = [this.readable, this.assignable].map((list) => [list, list.length] as const);
    for (let left = count; left > 0; left--) this.statement(b, depth);
    const view = this.pick(this.views);
    const mixed = this.assignable.reduce(
      (all: Expression, each) => e.xor(all, e.cast(all.type, each)),
      this.expression(view.memory.type, 1),
    );
    b.store(view, [this.index()], mixed);
    for (const [list, length] of scopes) list.length = length;
  }

  private statement(b: Builder, depth: number): void {
    const kind = this.below(depth > 0 ? 10 : 6);
    const inner = (): void => this.statements(b, 1 + this.below(3), depth - 1);
    if (kind < 1 || this.assignable.length === 0) {
      const variable = b.let("v", this.expression(this.type(), 2));
      this.readable.push(variable);
      this.assignable.push(variable);
    } else if (kind < 3) {
      const variable = this.pick(this.assignable);
      b.assign(variable, e.binary(this.pick(OPERATORS), variable, this.expression(variable.type, 2)));
    } else if (kind < 5) {
      const view = this.pick(this.views);
      b.store(view, [this.index()], this.expression(view.memory.type, 2));
    } else if (kind < 7) {
      const side = (): void => this.statements(b, this.below(2), this.isStatic ? 0 : depth - 1);
      if (depth >= 0) b.if(this.condition(0), side, this.below(2) ? side : undefined);
    } else this.loop(b, inner, depth);
  }

  private loop(b: Builder, inner: () => void, depth: number): void {
    const hints =
      depth > 1 ? {} : this.pick([{}, { pipeline: 1 }, { pipeline: 1 }, { pipeline: 3 }, { unroll: 2 }]);
    const varies = (): boolean => !this.isStatic && this.below(3) === 0;
    if (varies()) {
      const fuel = b.let("fuel", e.and(this.expression(indexType, 0), 7));
      b.while(
        e.compare(fuel, "gt", 0),
        () => {
          inner();
          b.assign(fuel, e.sub(fuel, 1));
        },
        hints,
      );
      return;
    }
    const end = varies() ? e.and(this.expression(indexType, 0), 3) : this.below(LENGTH - 1);
    b.for(
      "i",
      this.pick([end, end, [LENGTH - 3, 0, -2] as const]),
      (i) => {
        this.counters.push(i);
        if (varies()) b.if(this.condition(0), () => b.break());
        inner();
        this.counters.pop();
      },
      hints,
    );
  }
}

export function randomKernel(seed: number) {
  const author = new Author(seed, seed % 2 === 0);
  const memories = ["a", "b", "c"].map((name) => e.memory(name, author.type()));
  const scalars = ["m", "n"].map((name) => e.variable(name, author.type()));
  const valuesFor = ({ kind, type }: Memory | Variable): bigint[] =>
    Array.from({ length: kind === "memory" ? LENGTH : 1 }, () => author.value(type));
  const kernel = Builder.kernel(`random${seed}`, [...memories, ...scalars], (b) => {
    const [local, last] = [b.array("local", author.type(), LENGTH), e.view(memories[2])];
    author.readable.push(...scalars);
    author.views.push(...memories.map((memory) => e.view(memory)), local);
    author.tables.push(b.table("table", memories[0].type, valuesFor(memories[0])));
    b.for("i", LENGTH, (i) => b.store(local, [i], e.cast(local.memory.type, e.load(last, i))));
    author.statements(b, 5, 2);
    b.for(
      "i",
      LENGTH,
      (i) => b.store(last, [i], e.add(e.load(last, i), e.cast(last.memory.type, e.load(local, i)))),
      { pipeline: 1 },
    );
  });
  const pragmas = author.views
    .filter(() => author.below(4) === 0)
    .map(({ memory }): Pragma => {
      const type = author.pick(["complete", "cyclic", "block"] as const);
      const factor = type === "complete" ? undefined : 2 + author.below(3);
      return { kind: "array_partition", memory, type, factor, dim: 1, at: { source: "", start: 0, end: 0 } };
    });
  const arrays = new Map(memories.map((memory) => [memory, { shape: [LENGTH] }]));
  const subject: Subject = { kernel, arrays, pragmas, ownPragmas: pragmas };

  const inputs = new Map<Memory | Variable, Values>(kernel.parameters.map((each) => [each, valuesFor(each)]));
  const arena = new Arena();
  const addresses = memories.map((memory) => arena.write(bytesOf(memory.type, inputs.get(memory) as Values)));
  const words = scalars.flatMap((scalar) =>
    wordsOf(e.literal(scalar.type, (inputs.get(scalar) as Values)[0])),
  );
  arena.frame.set([...addresses, ...words], FIRST_ARGUMENT_WORD);
  compileKernel(kernel).run(arena);
  const outputs = new Map(
    memories.map((memory, position) => {
      const tensor = {
        dtype: memory.type,
        shape: [LENGTH],
        bytes: arena.view(addresses[position], LENGTH * elementBytes(memory.type)),
      };
      return [
        memory,
        Array.from({ length: LENGTH }, (_, at) => e.literal(memory.type, elementAt(tensor, at)).value),
      ];
    }),
  );
  return {
    subject,
    trial: { inputs, outputs },
    target: resolveTarget({ freq: author.pick([50, 100, 100, 250]), tool: "yosys" }),
  };
}
