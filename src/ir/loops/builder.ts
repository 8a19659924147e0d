import { bool } from "../dtype.ts";
import * as e from "./expressions.ts";
import {
  type Expression,
  indexType,
  type Kernel,
  type LocalArray,
  type LoopHints,
  type Memory,
  type Scalar,
  type Statement,
  type Variable,
  type View,
} from "./kernel.ts";
import { mapBlocks } from "./rewrite.ts";

/** As the arguments of Python's `range`. */
type Range = e.Operand | readonly [start: e.Operand, end: e.Operand, step?: number];

/** Collects statements in the order of the calls. Callbacks fill the blocks of loops and branches. */
export class Builder {
  private statements: Statement[] = [];
  private readonly arrays: LocalArray[] = [];
  private readonly pointers: Memory[] = [];
  private readonly faults: string[] = [];

  static kernel(name: string, parameters: Kernel["parameters"], write: (b: Builder) => void): Kernel {
    const b = new Builder();
    write(b);
    return { name, parameters, arrays: b.arrays, pointers: b.pointers, faults: b.faults, body: b.statements };
  }

  let(name: string, value: Expression): Variable {
    const variable = e.variable(name, value.type);
    this.statements.push({ kind: "let", variable, value });
    return variable;
  }

  assign(variable: Variable, value: e.Operand): void {
    this.statements.push({ kind: "assign", variable, value: e.typed(variable.type, value) });
  }

  store(view: View, indices: readonly e.Operand[], value: e.Operand): void {
    const element = e.element(view, indices);
    this.statements.push({ kind: "store", ...element, value: e.typed(view.memory.type, value) });
  }

  for(name: string, range: Range, write: (i: Variable) => void, hints: LoopHints = {}): void {
    const [start, end, step = 1] = typeof range === "object" && "length" in range ? range : [0, range];
    const variable = e.variable(name, indexType);
    const bounds = { start: e.typed(indexType, start), end: e.typed(indexType, end), step };
    const body = this.block(() => write(variable));
    this.statements.push({ kind: "for", variable, ...bounds, hints, body });
  }

  while(condition: e.Operand, write: () => void, hints: LoopHints = {}): void {
    const body = this.block(write);
    this.statements.push({ kind: "while", condition: e.typed(bool, condition), hints, body });
  }

  if(condition: Expression, write: () => void, writeOtherwise?: () => void): void {
    const [body, otherwise] = [this.block(write), writeOtherwise ? this.block(writeOtherwise) : []];
    this.statements.push({ kind: "if", condition: e.typed(bool, condition), body, otherwise });
  }

  break(): void {
    this.statements.push({ kind: "break" });
  }

  fail(message: string): void {
    this.statements.push({ kind: "fail", code: this.faults.push(message) - 1 });
  }

  /** Another kernel's statements and memories. Its parameters must be in scope. */
  include({ arrays, pointers = [], faults, body }: Kernel): void {
    const recoded = (block: readonly Statement[]): Statement[] =>
      block.map((s) => ("code" in s ? { ...s, code: s.code + this.faults.length } : mapBlocks(s, recoded)));
    for (const statement of recoded(body)) this.statements.push(statement);
    this.arrays.push(...arrays);
    this.pointers.push(...pointers);
    this.faults.push(...faults);
  }

  array(name: string, type: Scalar, length: number): View {
    return this.declare({ memory: e.memory(name, type), length });
  }

  table(name: string, type: Scalar, values: readonly (number | bigint)[]): View {
    const contents = values.map((value) => e.literal(type, value));
    return this.declare({ memory: e.memory(name, type), length: values.length, contents });
  }

  private declare(array: LocalArray): View {
    this.arrays.push(array);
    return e.view(array.memory);
  }

  private block(write: () => void): Statement[] {
    const outer = this.statements;
    const inner: Statement[] = [];
    this.statements = inner;
    write();
    this.statements = outer;
    return inner;
  }
}
