import type { Task } from "#ir/task.ts";
import { type Code, NO_REGISTER, Op } from "../compile/bytecode.ts";
import { Cell, type PyFunction } from "../functions.ts";
import type { Namespace, Value } from "../values.ts";
import { PyGenerator } from "./generator.ts";

/** A call of Python code. Frames link up on the heap, so the JavaScript stack stays flat however deep Python goes. */
export class Frame {
  parent: Frame | NativeFrame | undefined = undefined;
  /** How many Python calls and how many native ones lie under it. */
  depth = 0;
  nesting = 0;
  /** The instruction being executed, or waited on. */
  position = 0;
  registers: (Value | undefined)[];
  /** A class body's names. */
  namespace: Namespace | undefined = undefined;
  generator: PyGenerator | undefined = undefined;
  /** For `__init__`, the new object, which the call gives instead of `None`. */
  constructing: Value | undefined = undefined;

  constructor(
    readonly code: Code,
    readonly globals: Namespace,
  ) {
    this.registers = code.template.slice();
  }

  /** A frame whose arguments are still to be filled in. */
  static of({ code, globals, closure }: PyFunction): Frame {
    const frame = new Frame(code, globals);
    for (let index = 0; index < closure.length; index++)
      frame.registers[code.freeRegisters[index]] = closure[index];
    return frame;
  }

  /** Call this once the arguments are in place. A generator's frame waits inside its generator. */
  start(): Frame | PyGenerator {
    const { code, registers } = this;
    for (let index = 0; index < code.cellRegisters.length; index++) {
      const register = code.cellRegisters[index];
      registers[register] = new Cell(registers[register]);
    }
    return code.isGenerator ? new PyGenerator(this) : this;
  }

  /** Completes the current instruction with the result that it was waiting for. */
  receive(result: unknown): void {
    const instruction = this.code.instructions[this.position++];
    switch (instruction.op) {
      case 8 satisfies typeof Op.JumpIfFalse:
      case 9 satisfies typeof Op.JumpIfTrue:
        if (result === (instruction.op === Op.JumpIfTrue)) this.position = instruction.target.position;
        break;
      case 11 satisfies typeof Op.ForNext:
        if (result === undefined) this.position = instruction.target.position;
        else this.registers[instruction.a] = result as Value;
        break;
      case 25 satisfies typeof Op.SetItem:
        break;
      default:
        if (instruction.a !== NO_REGISTER) this.registers[instruction.a] = result as Value;
    }
  }
}

/** A built-in that is part way through its work. */
export class NativeFrame {
  parent: Frame | NativeFrame | undefined = undefined;
  depth = 0;
  nesting = 0;
  /** What the task gets when it resumes. */
  received: unknown = undefined;

  constructor(readonly task: Task<unknown>) {}

  receive(result: unknown): void {
    this.received = result;
  }
}
