import { type Callee, type Code, I32, i32, Local, unsignedLeb, type ValueType } from "./instructions.ts";

const [BLOCK, LOOP, IF, ELSE, END, BRANCH, BRANCH_IF, SET] = [0x02, 0x03, 0x04, 0x05, 0x0b, 0x0c, 0x0d, 0x21];
const NO_RESULT = 0x40;

/** An enclosing block or loop, by its depth. A branch goes to the end of a block or the start of a loop. */
export type Label = number;

/** A WebAssembly function, written statement by statement. */
export class Routine implements Callee {
  readonly parameters: readonly Local[];
  private readonly localTypes: ValueType[] = [];
  private readonly body: Code[] = [];
  private depth = 0;

  constructor(
    readonly parameterTypes: readonly ValueType[] = [],
    readonly resultTypes: readonly ValueType[] = [],
  ) {
    this.parameters = parameterTypes.map((type, index) => new Local(unsignedLeb(index), type));
  }

  /** The function as the code section holds it. */
  get code(): Code {
    return [unsignedLeb(this.localTypes.length), this.localTypes.map((type) => [1, type]), this.body, END];
  }

  emit(code: Code): void {
    this.body.push(code);
  }

  /** A new local with this value. */
  let(type: ValueType, value: Code): Local {
    const local = new Local(unsignedLeb(this.parameters.length + this.localTypes.push(type) - 1), type);
    this.set(local, value);
    return local;
  }

  /** Code that gives the value any number of times, having computed it once. */
  share(type: ValueType, value: Code): Code {
    return value instanceof Local ? value : this.let(type, value);
  }

  set(local: Local, value: Code): void {
    this.body.push(value, SET, local.index);
  }

  /** Computes all the values before it sets any local. */
  setAll(locals: readonly Local[], values: Code): void {
    this.emit(values);
    for (const local of locals.toReversed()) this.set(local, []);
  }

  /** Adds to an i32. */
  advance(local: Local, step: Code): void {
    this.set(local, i32.add(local, step));
  }

  block(write: (end: Label) => void): void {
    this.nested(BLOCK, write);
  }

  loop(write: (start: Label) => void): void {
    this.nested(LOOP, write);
  }

  if(condition: Code, write: () => void, writeOtherwise?: () => void): void {
    this.nested([condition, IF], () => {
      write();
      if (!writeOtherwise) return;
      this.emit(ELSE);
      writeOtherwise();
    });
  }

  branch(label: Label, condition?: Code): void {
    this.emit([condition === undefined ? BRANCH : [condition, BRANCH_IF], unsignedLeb(this.depth - label)]);
  }

  /** Runs the body `count` times, which must be at least once. */
  repeat(count: Code, write: () => void): void {
    const left = this.let(I32, count);
    this.loop((start) => {
      write();
      this.advance(left, i32.const(-1));
      this.branch(start, left);
    });
  }

  /** Steps a counter from where it stands to just before `end`. */
  count(counter: Local, end: Code, step: number, write: (exit: Label) => void): void {
    const goesOn = (step > 0 ? i32.lt_s : i32.gt_s)(counter, end);
    this.nested([goesOn, IF], (exit) =>
      this.loop((start) => {
        write(exit);
        this.advance(counter, i32.const(step));
        this.branch(start, goesOn);
      }),
    );
  }

  private nested(opening: Code, write: (label: Label) => void): void {
    this.body.push(opening, NO_RESULT);
    write(++this.depth);
    this.depth--;
    this.emit(END);
  }
}
