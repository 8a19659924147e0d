import { elementBytes } from "#ir/dtype.ts";
import { checkInterrupt } from "#ir/interrupt.ts";
import * as e from "#ir/loops/expressions.ts";
import {
  type Expression,
  type ForLoop,
  indexType,
  type Memory,
  type Statement,
  type Variable,
  type WhileLoop,
} from "#ir/loops/kernel.ts";
import { rewriteExpression } from "#ir/loops/rewrite.ts";
import { walk } from "#ir/loops/walk.ts";
import { type Code, call, F64, I32, i32, select, type ValueType } from "./instructions.ts";
import type { Label } from "./routine.ts";
import { Scalars } from "./scalars.ts";
import type { Services } from "./services.ts";
import { hasLoop, isCheap, isLongAndShallow, isTight, shortRangeOf } from "./shapes.ts";
import { VectorLoop } from "./vectors.ts";

/** A `while` loop calls out this often, so that one that never ends can be stopped. */
const TURNS_PER_POLL = 1 << 12;

/** The turns in a strip of a loop that has no loop inside it, and of one that has. */
const [STRIP, STRIP_OF_NESTS] = [1 << 14, 16];
/** The turns of a tight loop that are written out in a row. */
const UNROLL = 4;

type Operand = readonly [ValueType, Code];

/** Writes the statements of the loop IR into one function. */
export class Statements {
  /** Where a `break` goes, for each enclosing loop. */
  private readonly exits: Label[] = [];

  constructor(
    private readonly scalars: Scalars,
    /** Those of the run that is under way. */
    private readonly services: () => Services,
    private readonly isMain = true,
  ) {}

  write(statements: readonly Statement[]): void {
    for (const statement of statements) this.writeOne(statement);
  }

  private writeOne(s: Statement): void {
    const { scalars, services } = this;
    const { routine } = scalars;
    switch (s.kind) {
      case "let":
        scalars.declare(s.variable, scalars.evaluate(s.value));
        break;
      case "assign":
        routine.setAll(scalars.localsOf(s.variable), scalars.evaluate(s.value));
        break;
      case "store":
        scalars.store(s.value.type, scalars.address(s), scalars.evaluate(s.value));
        break;
      case "if": {
        if (scalars.module.isUsers && isCheap([...s.body, ...s.otherwise])) {
          this.writeBothArms(s);
          break;
        }
        const otherwise = s.otherwise.length ? (): void => this.write(s.otherwise) : undefined;
        routine.if(scalars.word(s.condition), () => this.write(s.body), otherwise);
        break;
      }
      case "break":
        routine.branch(this.exits[this.exits.length - 1]);
        break;
      case "fail":
      case "warn": {
        const values = s.values?.map((value): Operand => [F64, scalars.word(value)]) ?? [];
        const serve = (code: number, ...numbers: number[]): void => services()[s.kind](code, numbers);
        routine.emit(this.request(s.kind, serve, [[I32, i32.const(s.code)], ...values]));
        break;
      }
      case "allocate": {
        const site = scalars.module.newSite(s.kind);
        const numbers = [i32.const(site), scalars.word(s.length), i32.const(elementBytes(s.memory.type))];
        const operands = [...numbers, ...s.keeps.map((kept) => scalars.localsOf(kept))];
        const serve = (at: number, length: number, size: number, ...keeps: number[]): number =>
          services().allocate(at, (length >>> 0) * size, keeps);
        const address = this.request(
          s.kind,
          serve,
          operands.map((code) => [I32, code]),
          [I32],
        );
        routine.setAll(scalars.localsOf(s.memory), address);
        break;
      }
      case "point":
        routine.setAll(scalars.localsOf(s.memory), scalars.localsOf(s.target));
        break;
      default:
        if (this.isMain && this.exits.length > 0 && hasLoop(s.body)) this.outline(s);
        else if (
          s.kind === "for" &&
          this.isMain &&
          this.exits.length === 0 &&
          scalars.module.isUsers &&
          isLongAndShallow(s)
        )
          this.writeInStrips(s);
        else if (s.kind === "for") this.writeFor(s);
        else this.writeWhile(s);
    }
  }

  private request(
    name: string,
    value: CallableFunction,
    operands: Operand[],
    resultTypes: ValueType[] = [],
  ): Code {
    const parameterTypes = operands.map(([type]) => type);
    const callee = this.scalars.module.import({
      name: name + operands.length,
      value,
      parameterTypes,
      resultTypes,
    });
    return call(callee, ...operands.map(([, code]) => code));
  }

  /** Each arm computes into variables of its own, and a `select` chooses between them. */
  private writeBothArms({ condition, body, otherwise }: Statement & { kind: "if" }): void {
    const { scalars } = this;
    const holds = e.variable("holds", condition.type);
    scalars.declare(holds, scalars.evaluate(condition));
    const [first, second] = [body, otherwise].map((arm) => {
      const latest = new Map<Expression, Variable>();
      for (const { kind, variable, value } of arm as (Statement & { kind: "let" | "assign" })[]) {
        const own = kind === "let" ? variable : { ...variable };
        scalars.declare(
          own,
          scalars.evaluate(rewriteExpression(value, { expression: (x) => latest.get(x) ?? x })),
        );
        if (kind === "assign") latest.set(variable, own);
      }
      return latest;
    });
    for (const variable of new Set([...first.keys(), ...second.keys()]) as Set<Variable>) {
      const value = e.select(holds, first.get(variable) ?? variable, second.get(variable) ?? variable);
      this.writeOne({ kind: "assign", variable, value });
    }
  }

  private writeBody({ body }: ForLoop | WhileLoop, exit: Label): void {
    this.exits.push(exit);
    this.write(body);
    this.exits.pop();
  }

  private writeFor(loop: ForLoop): void {
    const { scalars } = this;
    const { routine } = scalars;
    const vector = VectorLoop.of(loop, scalars);
    const values = scalars.module.isUsers ? shortRangeOf(loop) : undefined;
    if (values && !(vector && values.length >= vector.width)) {
      for (const value of values) {
        scalars.declare(loop.variable, [i32.const(value)]);
        this.write(loop.body);
      }
      return;
    }
    const end = routine.let(I32, scalars.word(loop.end));
    scalars.declare(loop.variable, scalars.evaluate(loop.start));
    const [counter] = scalars.localsOf(loop.variable);
    if (vector) {
      const wholeEnd = routine.let(I32, i32.sub(end, i32.const(vector.width - 1)));
      vector.write((pass) => routine.count(counter, wholeEnd, vector.width, pass));
    }
    if (!vector && scalars.module.isUsers && isTight(loop)) {
      // The end may be so low that subtracting from it would wrap.
      const wholeEnd = routine.let(
        I32,
        select(i32.lt_s(counter, end), i32.sub(end, i32.const(UNROLL - 1)), counter),
      );
      routine.count(counter, wholeEnd, UNROLL, () => {
        for (let turn = 0; turn < UNROLL; turn++) {
          scalars.declare(loop.variable, [i32.add(counter, i32.const(turn))]);
          this.write(loop.body);
        }
      });
      scalars.locals.set(loop.variable, [counter]);
    }
    if (vector?.width !== 1) routine.count(counter, end, loop.step, (exit) => this.writeBody(loop, exit));
  }

  /** An outermost loop has no caller to call it again, so it is cut into strips that are each a call. */
  private writeInStrips(loop: ForLoop): void {
    const { scalars } = this;
    const { routine } = scalars;
    const [start, end, last] = ["start", "end", "last"].map((name) => e.variable(name, indexType));
    const length = hasLoop(loop.body) ? STRIP_OF_NESTS : STRIP;
    const left = e.unsigned(e.sub(last, start));
    this.write([
      { kind: "let", variable: last, value: loop.end },
      { kind: "let", variable: start, value: loop.start },
    ]);
    routine.block((exit) =>
      routine.loop((again) => {
        routine.branch(exit, scalars.word(e.compare(start, "ge", last)));
        this.write([
          {
            kind: "let",
            variable: end,
            value: e.select(e.compare(left, "gt", length), e.add(start, length), last),
          },
        ]);
        this.outline({ ...loop, start, end });
        this.write([{ kind: "assign", variable: start, value: end }]);
        routine.branch(again);
      }),
    );
  }

  private writeWhile(loop: WhileLoop): void {
    const { routine } = this.scalars;
    const site = this.scalars.module.newSite("while");
    const poll = (position: number): void => {
      checkInterrupt();
      this.services().poll(position);
    };
    // The call stands outside the hot loop, which so keeps its values in registers.
    routine.block((exit) =>
      routine.loop((again) => {
        routine.repeat(i32.const(TURNS_PER_POLL), () => {
          routine.branch(exit, i32.eqz(this.scalars.word(loop.condition)));
          this.writeBody(loop, exit);
        });
        routine.emit(this.request("poll", poll, [[I32, i32.const(site)]]));
        routine.branch(again);
      }),
    );
  }

  /**
   * Makes an inner nest a function of its own. The engine optimises a hot function only for its later
   * calls, so a nest in the entry point would stay slow for the whole of the first.
   */
  private outline(loop: ForLoop | WhileLoop): void {
    const { scalars } = this;
    const [used, assigned] = [new Set<Variable | Memory>(), new Set<Variable | Memory>()];
    walk(loop, (part) => {
      if ((part.kind === "variable" || part.kind === "memory") && scalars.locals.has(part)) used.add(part);
      if (part.kind === "assign" && scalars.locals.has(part.variable)) assigned.add(part.variable);
      if (part.kind === "allocate" || part.kind === "point") assigned.add(part.memory);
    });
    const [inputs, outputs] = [[...used], [...assigned]].map((all) =>
      all.flatMap((named) => scalars.localsOf(named)),
    );
    const [parameterTypes, resultTypes] = [inputs, outputs].map((locals) => locals.map(({ type }) => type));
    const callee = new Scalars(scalars.module, scalars.module.routine(parameterTypes, resultTypes));
    const parameters = [...callee.routine.parameters];
    for (const named of used) callee.locals.set(named, parameters.splice(0, scalars.localsOf(named).length));
    new Statements(callee, this.services, false).write([loop]);
    callee.routine.emit([...assigned].map((variable) => callee.localsOf(variable)));
    scalars.routine.setAll(outputs, call(callee.routine, inputs));
  }
}
