// Runs the Verilog that we write, from its text alone, so that tests need no outside simulator. It has two states,
// and registers start as noise. It knows only the forms that we use, and refuses widths that do not agree.
import { noise } from "#fpga/hosts/trials.ts";

interface Term {
  readonly width: number;
  readonly get: () => bigint;
  /** Resolves the place now, and gives what will change it. */
  readonly prepare?: (value: bigint) => () => void;
}

type Step = (changes: (() => void)[]) => void;

const TOKEN = /\d+'[bdh][\da-f]+|[$\w]+|<=|==|!=|>>>|>>|<<|\S/g;
const NOISE = /\/\/.*|`.*|\(\* .*? \*\)/g;

/** From the loosest to the tightest. */
const LEVELS: Record<string, (x: bigint, y: bigint) => bigint | boolean>[] = [
  { "|": (x, y) => x | y },
  { "^": (x, y) => x ^ y },
  { "&": (x, y) => x & y },
  { "==": (x, y) => x === y, "!=": (x, y) => x !== y },
  { "<": (x, y) => x < y, "<=": (x, y) => x <= y },
  { "<<": (x, y) => (y > 4096n ? 0n : x << y), ">>": (x, y) => x >> y, ">>>": (x, y) => x >> y },
  { "+": (x, y) => x + y, "-": (x, y) => x - y },
  { "*": (x, y) => x * y },
];

function agree(width: number, term: Term, isProduct = false): void {
  if (isProduct ? term.width > width : term.width !== width)
    throw new Error(`${term.width} bits stand where ${width} belong.`);
}

export class Machine {
  private readonly tokens: string[];
  private position = 0;
  private readonly widths = new Map<string, number>();
  private readonly stored = new Map<string, bigint>();
  private readonly wires = new Map<string, Term>();
  private readonly settled = new Map<string, bigint>();
  private readonly memories = new Set<string>();
  private readonly functions = new Map<string, (argument: bigint) => bigint>();
  private readonly processes: Step[] = [];
  private readonly next = noise();

  constructor(text: string) {
    this.tokens = text.replace(NOISE, "").match(TOKEN) ?? [];
    this.expect("module");
    this.take();
    this.expect("(");
    do {
      this.position += 2;
      this.declare();
    } while (this.accept(","));
    this.expect(")", ";");
    while (!this.accept("endmodule")) this.item();
  }

  get(name: string): bigint {
    const wire = this.wires.get(name);
    const values = wire ? this.settled : this.stored;
    if (!values.has(name)) {
      const width = this.widths.get(name.split(" ")[0]) as number;
      values.set(name, BigInt.asUintN(width, wire ? wire.get() : BigInt(this.next()) ** 9n));
    }
    return values.get(name) as bigint;
  }

  set(name: string, value: bigint): void {
    this.stored.set(name, BigInt.asUintN(this.widths.get(name.split(" ")[0]) as number, value));
    this.settled.clear();
  }

  /** A rising edge of the clock. */
  tick(): void {
    const changes: (() => void)[] = [];
    for (const process of this.processes) process(changes);
    for (const change of changes) change();
  }

  private take(): string {
    if (this.position >= this.tokens.length) throw new Error("The module does not end.");
    return this.tokens[this.position++];
  }

  private accept(token: string): boolean {
    return this.tokens[this.position] === token && this.take() === token;
  }

  private expect(...tokens: string[]): void {
    for (const token of tokens)
      if (!this.accept(token))
        throw new Error(
          `Expected ${token} at ${this.tokens.slice(this.position, this.position + 9).join(" ")}`,
        );
  }

  private declare(mayShadow = false): string {
    const width = this.accept("[") ? Number(this.take()) + 1 : 1;
    if (this.accept(":")) this.expect("0", "]");
    const name = this.take();
    if (this.widths.has(name) && !mayShadow) throw new Error(`${name} is declared twice.`);
    this.widths.set(name, width);
    return name;
  }

  private item(): void {
    const word = this.take();
    if (word === "always") {
      this.expect("@", "(", "posedge", "clk", ")");
      this.processes.push(this.statement());
    } else if (word === "initial") this.statement()([]);
    else if (word === "function") this.function();
    else {
      const name = word === "assign" ? this.take() : this.declare();
      if (this.accept("[")) {
        this.position += 4;
        this.memories.add(name);
      } else if (this.accept("=")) {
        const isProduct = this.tokens
          .slice(this.position, this.tokens.indexOf(";", this.position))
          .includes("*");
        const value = this.expression();
        agree(this.widths.get(name) as number, value, isProduct);
        if (word === "reg") this.set(name, value.get());
        else this.wires.set(name, value);
      }
      this.expect(";");
    }
  }

  private function(): void {
    const name = this.declare();
    this.expect("(", "input");
    const parameter = this.declare(true);
    this.expect(")", ";", "reg");
    const locals = [parameter, this.declare(true)].map(
      (local) => [local, this.widths.get(local) as number] as const,
    );
    this.expect(";");
    const body = this.statement();
    this.expect("endfunction");
    this.functions.set(name, (argument) => {
      for (const [local, width] of locals) this.widths.set(local, width);
      this.set(parameter, argument);
      body([]);
      return this.get(name);
    });
  }

  private statement(): Step {
    if (this.accept("begin")) {
      const steps: Step[] = [];
      while (!this.accept("end")) steps.push(this.statement());
      return (changes) => {
        for (const step of steps) step(changes);
      };
    }
    if (this.accept("if")) {
      const [condition, body] = [this.primary(), this.statement()];
      const otherwise = this.accept("else") ? this.statement() : undefined;
      agree(1, condition);
      return (changes) => (condition.get() ? body : otherwise)?.(changes);
    }
    const { width, prepare } = this.primary() as Required<Term>;
    const [isBlocking, value] = [this.take() === "=", this.expression()];
    agree(width, value);
    this.expect(";");
    return (changes) => (isBlocking ? prepare(value.get())() : changes.push(prepare(value.get())));
  }

  private expression(): Term {
    const condition = this.binary(0);
    if (!this.accept("?")) return condition;
    const whenTrue = this.expression();
    this.expect(":");
    const whenFalse = this.expression();
    agree(1, condition);
    agree(whenTrue.width, whenFalse);
    return { width: whenTrue.width, get: () => (condition.get() ? whenTrue : whenFalse).get() };
  }

  private binary(level: number): Term {
    if (level === LEVELS.length) return this.primary();
    let term = this.binary(level + 1);
    while (Object.hasOwn(LEVELS[level], this.tokens[this.position])) {
      const [left, operator, right] = [term, this.take(), this.binary(level + 1)];
      if (!/^(\*|<<|>>+)$/.test(operator)) agree(left.width, right);
      const apply = LEVELS[level][operator];
      const width = /^(.?=|<)$/.test(operator) ? 1 : left.width;
      term = { width, get: () => BigInt(apply(left.get(), right.get())) };
    }
    return term;
  }

  private primary(): Term {
    const token = this.take();
    if (token === "{") return this.concatenation();
    if (token === "(") {
      const inner = this.expression();
      this.expect(")");
      return inner;
    }
    if (/^[-~|&]$|^\$signed$/.test(token) || this.functions.has(token)) {
      const { width, get } = this.primary();
      const apply = this.functions.get(token);
      if (apply) return { width, get: () => apply(get()) };
      if (token === "$signed") return { width, get: () => BigInt.asIntN(width, get()) };
      if (token === "|") return { width: 1, get: () => BigInt(get() !== 0n) };
      if (token === "&") return { width: 1, get: () => BigInt(BigInt.asIntN(width, get()) === -1n) };
      return { width, get: () => BigInt.asUintN(width, token === "~" ? ~get() : -get()) };
    }
    const [, size, base, digits] = /^(?:(\d+)'(.))?(\d.*|(?<='h).*)$/.exec(token) ?? [];
    if (digits === undefined) return this.reference(token);
    const value = BigInt({ b: "0b", h: "0x" }[base]?.concat(digits) ?? digits);
    return { width: Number(size ?? 32), get: () => value };
  }

  private concatenation(): Term {
    const parts = [this.expression()];
    if (this.accept("{")) parts.push(...Array(Number(parts.pop()?.get())).fill(this.concatenation()));
    while (this.accept(",")) parts.push(this.expression());
    this.expect("}");
    return {
      width: parts.reduce((sum, { width }) => sum + width, 0),
      get: () =>
        parts.reduce((high, { width, get }) => (high << BigInt(width)) | BigInt.asUintN(width, get()), 0n),
    };
  }

  private reference(name: string): Term {
    const whole = this.widths.get(name);
    if (whole === undefined) throw new Error(`${name} is not declared.`);
    let [key, high, low] = [(): string => name, whole - 1, 0];
    if (this.accept("[")) {
      const index = this.expression();
      if (this.memories.has(name)) key = () => `${name} ${index.get()}`;
      else [high, low] = [Number(index.get()), Number(this.accept(":") ? this.take() : index.get())];
      if (high >= whole || low > high) throw new Error(`${name} has no bits ${high}:${low}.`);
      this.expect("]");
    }
    const [width, from] = [high - low + 1, BigInt(low)];
    const mask = ((1n << BigInt(width)) - 1n) << from;
    return {
      width,
      get: () => (this.get(key()) & mask) >> from,
      prepare: (value) => {
        const place = key();
        return () => this.set(place, (this.get(place) & ~mask) | ((value << from) & mask));
      },
    };
  }
}
