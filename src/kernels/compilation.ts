import { type Diagnostic, LimitError, type Span } from "#ir/diagnostic.ts";
import { float64 } from "#ir/dtype.ts";
import type { Site } from "#ir/loops/compiled.ts";
import * as e from "#ir/loops/expressions.ts";
import type { Format } from "#ir/loops/formats.ts";
import type { Expression, Inlined, Memory, Origin, Statement, Variable } from "#ir/loops/kernel.ts";
import type { Pragma } from "#ir/loops/pragmas.ts";
import type { ExceptionName, PyException } from "#python/errors.ts";
import { Memories } from "./arrays/memories.ts";
import type { Dialect } from "./dialects.ts";
import type { Binding, Slot } from "./flow/joins.ts";
import type { Outside } from "./outside.ts";
import { type Size, Sizes } from "./sizes.ts";
import type { Frame } from "./syntax/frame.ts";

/** Statements that are still being written. Inner blocks can grow after later statements have been added. */
export type Block = (Statement | Block | (() => Statement))[];

export function flatten(block: Block, statements: Statement[] = []): Statement[] {
  for (const part of block) {
    if (Array.isArray(part)) flatten(part, statements);
    else statements.push(typeof part === "function" ? part() : part);
  }
  return statements;
}

/** A point in the code, with all that is known there. */
export interface Place {
  block: Block;
  variables: Map<Slot, Binding>;
  /** Sizes that are at least zero. */
  facts: readonly Size[];
  /** Whether no path gets here. */
  isDead: boolean;
  /** Stands for the innermost loop. */
  loop: object | undefined;
  /** The pragmas of the innermost loop or function. */
  pragmas: Pragma[];
  dialect: Dialect;
  frame: Frame | undefined;
  /** The expression being compiled, and its statement. */
  at: Span;
  statement: Span;
  within: Inlined | undefined;
}

export interface Fault extends Pick<Site, "hint" | "format"> {
  /** `{0}` stands for the first of the values. */
  readonly message: string;
  readonly values?: readonly Expression[];
}

const MAX_STATEMENTS = 500_000;

/** The state of compiling one kernel. Functions that take it, always as `c`, emit code at `here`. */
export class Compilation {
  readonly sizes = new Sizes();
  readonly memories = new Memories();
  readonly faults: string[] = [];
  readonly sites: Site[] = [];
  readonly diagnostics = new Map<string, Diagnostic>();
  /** Counts the stores that could change an array that exists already. */
  stores = 0;
  /** Whoever wants to know which elements are read. */
  onLoad: ((memory: Memory, offset: Size) => void) | undefined;
  /** The format of Python's own floats. */
  real!: Format;
  /** What the latest `raise` would raise. */
  raised: PyException | undefined;
  here: Place;
  private statements = 0;

  constructor(
    readonly outside: Outside,
    dialect: Dialect,
    at: Span,
  ) {
    const empty = { block: [], variables: new Map(), facts: [], pragmas: [], isDead: false };
    this.here = {
      ...empty,
      loop: undefined,
      within: undefined,
      frame: undefined,
      dialect,
      at,
      statement: at,
    };
  }

  get dialect(): Dialect {
    return this.here.dialect;
  }

  get origin(): Origin {
    return { at: this.here.statement, within: this.here.within };
  }

  emit(statement: Statement): void {
    if (++this.statements > MAX_STATEMENTS)
      throw new LimitError(
        `With its calls inlined, this kernel passes the limit of ${MAX_STATEMENTS.toLocaleString("en")} statements.`,
      );
    this.here.block.push({ ...this.origin, ...statement });
  }

  let(name: string, value: Expression, format?: Format): Variable {
    const variable = { ...e.variable(name, value.type), format };
    this.emit({ kind: "let", variable, value });
    return variable;
  }

  /** Code that can be used many times, and is computed once. */
  share(value: Expression, name = "t", format?: Format): Expression {
    return value.kind === "literal" || value.kind === "variable" ? value : this.let(name, value, format);
  }

  /** A place like this one, with an empty block that is not yet part of the code. */
  fork(changes: Partial<Place> = {}): Place {
    return { ...this.here, block: [], variables: new Map(this.here.variables), ...changes };
  }

  /** This place, to come back to. */
  mark(): Place {
    const place = this.fork();
    this.here.block.push(place.block);
    return place;
  }

  /** An error leaves `here` where it arose, which is how it gets its span. */
  visit<Result>(place: Place, write: () => Result): Result {
    const outer = this.here;
    this.here = place;
    const result = write();
    this.here = outer;
    return result;
  }

  /** Changes what is being compiled, but not where its code goes. */
  with<Result>(
    changes: Partial<Pick<Place, "at" | "statement" | "within" | "frame" | "dialect" | "pragmas">>,
    write: () => Result,
  ): Result {
    const { at, statement, within, frame, dialect, pragmas } = this.here;
    Object.assign(this.here, changes);
    const result = write();
    Object.assign(this.here, { at, statement, within, frame, dialect, pragmas });
    return result;
  }

  /** An `if` that changes no variable of the source. */
  when(condition: Expression, write: () => void, isCheck = false): void {
    if (condition.kind === "literal" && !condition.value) return;
    const [place, origin] = [{ ...this.here, block: [] }, this.origin];
    this.visit(place, write);
    this.here.block.push(() => ({
      kind: "if",
      ...origin,
      condition,
      body: flatten(place.block),
      otherwise: [],
      isCheck,
    }));
  }

  failIf(condition: Expression, exception: ExceptionName, fault: Fault): void {
    this.when(condition, () => this.report("fail", exception, fault), true);
  }

  report(kind: "fail" | "warn", code: string, { message, values = [], hint, format }: Fault): void {
    this.sites.push({ at: this.here.at, calls: this.calls(), code, hint, format });
    this.emit({
      kind,
      code: this.faults.push(message) - 1,
      values: values.map((value) => e.cast(float64, value)),
    });
  }

  /** The inlined calls that lead here, innermost first. */
  calls(): Inlined[] {
    const calls: Inlined[] = [];
    for (let call = this.here.within; call; call = call.caller) calls.push(call);
    return calls;
  }

  /** Says so once, however often the line is compiled. */
  warn(code: string, message: string, hint?: string): void {
    const { at } = this.here;
    this.diagnostics.set(`${code} ${at.source} ${at.start}`, {
      severity: "warning",
      code,
      message,
      at,
      hint,
    });
  }

  atMost(x: Size, y: Size): boolean {
    return this.sizes.atMost(x, y, this.here.facts);
  }

  equal(x: Size, y: Size): boolean {
    return this.sizes.equal(x, y, this.here.facts);
  }

  index(size: Size): Expression {
    return this.sizes.code(size);
  }
}
