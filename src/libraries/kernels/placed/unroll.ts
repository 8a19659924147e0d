// Runs a kernel while tracing. What is known is computed, and what is secret is only written down.
import { LimitError, type Span } from "#ir/diagnostic.ts";
import type { Site } from "#ir/loops/compiled.ts";
import type {
  Element,
  Expression,
  ForLoop,
  Kernel,
  Memory,
  Statement,
  Variable,
  WhileLoop,
} from "#ir/loops/kernel.ts";
import { changedBy, contains } from "#ir/loops/walk.ts";
import type { Task } from "#ir/task.ts";
import { type ExceptionName, type PyException, pyError, typeError } from "#python/errors.ts";
import { fillIn } from "#runtime/wasm/services.ts";
import { compute, type Known, known } from "./numbers.ts";
import { type Item, NoProtocol, Secret, type Secrets } from "./secrets.ts";
import { MAX_TERMS, type Terms } from "./terms.ts";

/** The elements of a memory. Those that have not been written are made as they are read. */
export class Cells {
  private readonly written: Item[] = [];

  constructor(private readonly initial: (position: number) => Item) {}

  static zeros({ type }: Memory): Cells {
    const zero = known(type, 0);
    return new Cells(() => zero);
  }

  get(position: number): Item {
    return this.written[position] ?? this.initial(position);
  }

  set(position: number, item: Item): void {
    this.written[position] = item;
  }
}

export interface Callee {
  readonly kernel: Kernel;
  /** Where its faults arise. */
  readonly sites?: readonly Site[];
}

type Branch = Extract<Statement, { kind: "if" }>;

const TURNS_PER_PAUSE = 1024;
const MAX_TURNS = 10 * MAX_TERMS;

const DEPENDENCES = {
  condition: [
    "This condition depends on a secret, so no host can tell which way to go.",
    "Compute both values and choose with a conditional expression, as in `a if c else b`.",
  ],
  loop: [
    "How often this loop turns depends on a secret, so no host can tell when to stop.",
    "Loop a fixed number of times, and leave values as they are once they are done.",
  ],
  index: [
    "An index here depends on a secret, so no host can tell which element is meant.",
    "Visit every element and pick one out, as in `total += a[k] if k == i else 0`.",
  ],
  length: [
    "The length of this array depends on a secret.",
    "Give it a fixed length, and mask what is unused.",
  ],
} as const;

export class Unrolling {
  readonly memories = new Map<Memory, Cells>();
  readonly variables = new Map<Variable, Item>();
  private turns = 0;
  private readonly call: Span;

  constructor(
    private readonly callee: Callee,
    private readonly terms: Terms,
    private readonly secrets: Secrets,
    private readonly placement: string,
  ) {
    this.call = terms.at;
  }

  /** Its parameters must have their values. */
  *run(): Task<void> {
    const { arrays, body } = this.callee.kernel;
    for (const { memory, contents } of arrays)
      this.memories.set(
        memory,
        contents ? new Cells((at) => known(memory.type, contents[at].value)) : Cells.zeros(memory),
      );
    try {
      yield* this.block(body);
    } catch (error) {
      if (!(error instanceof NoProtocol)) throw error;
      const hint =
        "Secrets are bools, integers of 8 to 64 bits and pm.fixed, which a kernel sees as floats. On a host placement it can do anything.";
      throw this.refusal("no-protocol", `There is no protocol for ${error.message} of a secret.`, hint);
    }
    this.terms.at = this.call;
  }

  private refusal(code: string, message: string, hint: string): PyException {
    const note = {
      message: `${this.callee.kernel.name} is called on "${this.placement}" here.`,
      at: this.call,
    };
    return typeError(message, {
      code,
      message,
      hint,
      at: this.terms.at,
      notes: this.terms.at === this.call ? [] : [note],
    });
  }

  private public(x: Expression, role: keyof typeof DEPENDENCES): number {
    const item = this.evaluate(x);
    if (!(item instanceof Secret)) return Number(item);
    const [message, hint] = DEPENDENCES[role];
    throw this.refusal("depends-on-secret", message, hint);
  }

  private position({ view, indices }: Element): number {
    let position = this.public(view.offset, "index");
    for (let axis = 0; axis < indices.length; axis++)
      position += this.public(indices[axis], "index") * this.public(view.strides[axis], "index");
    return position | 0;
  }

  private cells(memory: Memory): Cells {
    return this.memories.get(memory) as Cells;
  }

  private evaluate(x: Expression): Item {
    if (x.kind === "variable") return this.variables.get(x) as Item;
    if (x.kind === "literal") return x.type.kind === "int" && x.type.bits > 32 ? x.value : Number(x.value);
    if (x.kind === "load") return this.cells(x.view.memory).get(this.position(x));
    const items = x.operands.map((operand) => this.evaluate(operand));
    if (x.kind === "select" || items.some((item) => item instanceof Secret))
      return this.secrets.operate(x, items);
    return compute(x, items[0] as Known, items[1] as Known);
  }

  /** Gives whether it met a `break`. */
  private *block(block: readonly Statement[]): Task<boolean> {
    for (const s of block) {
      this.terms.at = s.at ?? this.call;
      if (s.kind === "break") return true;
      if (s.kind === "for" || s.kind === "while") yield* this.loop(s);
      else if (s.kind !== "if") this.perform(s);
      else if (this.isSecretChoice(s)) yield* this.choose(s);
      else if (yield* this.block(this.armOf(s))) return true;
    }
    return false;
  }

  private isSecretChoice(s: Branch): boolean {
    if (!s.isChoice || !(this.evaluate(s.condition) instanceof Secret)) return false;
    return !contains(s, ({ kind }) => kind === "store" || kind === "point");
  }

  /** Takes both arms, and then chooses between what they leave. */
  private *choose(s: Branch): Task<void> {
    const { variables, terms } = this;
    const [condition, changed] = [this.evaluate(s.condition), changedBy(s) as Variable[]];
    const current = (): Item[] => changed.map((variable) => variables.get(variable) as Item);
    const before = current();
    yield* this.block(s.body);
    const first = current();
    for (const [at, variable] of changed.entries()) variables.set(variable, before[at]);
    yield* this.block(s.otherwise);
    terms.at = s.at ?? this.call;
    for (const [at, second] of current().entries())
      variables.set(changed[at], this.secrets.choose(changed[at].type, [condition, first[at], second]));
  }

  /** A check on a secret is left out: the clear computation finds a zero divisor, and an index is refused. */
  private armOf(s: Branch): readonly Statement[] {
    if (s.isCheck && this.evaluate(s.condition) instanceof Secret) return [];
    const [first, second] = s.body;
    const wrapsIndex =
      first?.kind === "assign" && second?.kind === "if" && second.isCheck && second.at === s.at;
    return this.public(s.condition, wrapsIndex ? "index" : "condition") ? s.body : s.otherwise;
  }

  private *loop(s: ForLoop | WhileLoop): Task<void> {
    const [start, end] = s.kind === "for" ? [s.start, s.end].map((bound) => this.public(bound, "loop")) : [];
    for (let turn = 0; ; turn++) {
      if (s.kind === "for") {
        const counter = start + turn * s.step;
        if (s.step > 0 ? counter >= end : counter <= end) return;
        this.variables.set(s.variable, counter);
      } else if (!this.public(s.condition, "loop")) return;
      if (++this.turns % TURNS_PER_PAUSE === 0) yield;
      if (this.turns > MAX_TURNS)
        throw new LimitError(
          `On secrets, a kernel's loops may turn at most ${MAX_TURNS.toLocaleString("en")} times.`,
        );
      if (yield* this.block(s.body)) return;
    }
  }

  private perform(s: Statement): void {
    if (s.kind === "let" || s.kind === "assign") this.variables.set(s.variable, this.evaluate(s.value));
    else if (s.kind === "store") this.cells(s.view.memory).set(this.position(s), this.evaluate(s.value));
    else if (s.kind === "point") this.memories.set(s.memory, this.cells(s.target));
    else if (s.kind === "allocate") {
      this.public(s.length, "length");
      this.memories.set(s.memory, Cells.zeros(s.memory));
    } else if (s.kind === "fail") {
      const { kernel, sites } = this.callee;
      const values = s.values?.map((value) => Number(this.evaluate(value))) ?? [];
      const { code = "ValueError", at, hint } = sites?.[s.code] ?? {};
      throw pyError(code as ExceptionName, fillIn(kernel.faults[s.code], values), { at, hint });
    }
  }
}
