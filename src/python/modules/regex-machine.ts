/** Matches by backtracking, as CPython does. Unlike JavaScript's engine it can pause, and counts against the step limit. */
import type { Task } from "#ir/task.ts";
import { limitExceeded } from "../limits.ts";
import type { Outcome } from "../outcome.ts";
import { currentRun } from "../run.ts";
import { type Instruction, Op, type Program } from "./regex-program.ts";
import { type Anchor, type CharacterSet, stepBack } from "./regex-syntax.ts";

/** "advance" is a search that passes over an empty match at its very start, as after another empty match. */
export type Anchoring = "search" | "advance" | "match" | "fullmatch";

/** A move is an instruction, or a character that one takes. */
const MOVES_PER_SLICE = 1 << 15;
const MOVES_PER_STEP = 2;
const MAX_CHOICES = 8_000_000;
/** A choice is the instruction to go on from, the offset, the length of the trail, and a bound for a `Take`. */
const CHOICE = 4;
const NO_BOUND = -1;

/** One attempt to find a pattern. Offsets are in UTF-16 units. */
class Attempt {
  readonly registers: number[];
  private readonly choices: number[] = [];
  /** Each register that has been overwritten, with its old value. */
  private readonly trail: number[] = [];
  private next = 0;
  private offset: number;
  private moves = 0;

  constructor(
    private readonly program: Program,
    private readonly subject: string,
    private readonly from: number,
    private readonly anchoring: Anchoring,
  ) {
    this.registers = new Array<number>(program.registerCount).fill(-1);
    this.registers[0] = from;
    this.offset = from;
  }

  /** Whether it has matched, or `undefined` if that takes another slice. */
  advance(): boolean | undefined {
    const { instructions } = this.program;
    let verdict: boolean | undefined;
    for (this.moves = 0; verdict === undefined && this.moves < MOVES_PER_SLICE; this.moves++) {
      const instruction = instructions[this.next++];
      if (!this.perform(instruction)) verdict = this.backtrack() || this.startLater() ? undefined : false;
      else if (instruction.op === Op.Accept) verdict = true;
    }
    currentRun().machine.tick(Math.floor(this.moves / MOVES_PER_STEP));
    if (Math.max(this.choices.length, this.trail.length) > CHOICE * MAX_CHOICES)
      throw limitExceeded("This regular expression would pass", MAX_CHOICES, "places to go back to");
    return verdict;
  }

  /** False if the instruction fails. */
  private perform(instruction: Instruction): boolean {
    const { registers, offset } = this;
    const { register } = instruction;
    switch (instruction.op) {
      case Op.Take:
        return this.take(instruction);
      case Op.Check:
        return (instruction.holds as Anchor)(this.subject, offset);
      case Op.Fork:
        this.choose(instruction.target, NO_BOUND);
        return true;
      case Op.Jump:
        this.next = instruction.target;
        return true;
      case Op.Close:
        this.write(this.program.lastGroupRegister, register >> 1);
        return this.write(register, offset);
      case Op.Save:
        return this.write(register, offset);
      case Op.Enter:
        return this.write(register, 0) && this.write(register + 1, -1);
      case Op.Loop:
        return this.loop(instruction);
      case Op.Turn:
        return this.write(register, registers[register] + 1) && this.write(register + 1, offset);
      case Op.Mark:
        return this.write(register, this.choices.length) && this.write(register + 1, offset);
      case Op.Cut:
        this.choices.length = registers[register];
        return true;
      case Op.Rewind:
        this.offset = registers[register + 1];
        return true;
      case Op.Back:
        for (let left = instruction.least; left > 0 && this.offset >= 0; left--, this.moves++)
          this.offset = stepBack(this.subject, this.offset);
        return this.offset >= 0;
      case Op.Copy:
        return this.copy(instruction);
      case Op.Fail:
        return false;
      case Op.Accept:
        registers[1] = offset;
        if (this.anchoring === "fullmatch") return offset === this.subject.length;
        return this.anchoring !== "advance" || offset > this.from;
    }
  }

  /** Takes as many as it can of `most` characters, and says how many that was. */
  private scan(set: CharacterSet, most: number): number {
    const { subject } = this;
    let { offset } = this;
    let count = 0;
    for (; count < most && offset < subject.length; count++) {
      const code = subject.codePointAt(offset) as number;
      if (!set.has(code)) break;
      offset += code > 0xffff ? 2 : 1;
    }
    this.offset = offset;
    this.moves += count;
    return count;
  }

  /** One choice stands for all the other counts. Its bound is the earliest offset, or if lazy how many more may be taken. */
  private take({ set, least, most, greed }: Instruction): boolean {
    if (this.scan(set as CharacterSet, least) < least) return false;
    if (most === least) return true;
    const earliest = this.offset;
    if (greed === "lazy") this.choose(this.next, Math.min(most - least, this.subject.length));
    else if (this.scan(set as CharacterSet, most - least) > 0 && greed === "greedy")
      this.choose(this.next, earliest);
    return true;
  }

  private retake({ set, greed }: Instruction, bound: number): boolean {
    if (greed === "lazy") {
      if (this.scan(set as CharacterSet, 1) === 0) return false;
      if (bound > 1) this.choose(this.next, bound - 1);
    } else {
      this.offset = stepBack(this.subject, this.offset);
      if (this.offset > bound) this.choose(this.next, bound);
    }
    return true;
  }

  private loop({ register, least, most, greed, target }: Instruction): boolean {
    const count = this.registers[register];
    if (count < least) {
      this.next++;
      return this.write(register, count + 1);
    }
    // A turn that took nothing is the last.
    const mayTurn = count < most && this.offset !== this.registers[register + 1];
    if (mayTurn) this.choose(greed === "lazy" ? this.next : target, NO_BOUND);
    if (!mayTurn || greed === "lazy") this.next = target;
    return true;
  }

  private copy({ register, ignoresCase }: Instruction): boolean {
    const [start, end] = [this.registers[register], this.registers[register + 1]];
    if (end < 0) return false;
    const original = this.subject.slice(start, end);
    const copy = this.subject.slice(this.offset, this.offset + original.length);
    this.offset += original.length;
    this.moves += original.length;
    return ignoresCase ? copy.toLowerCase() === original.toLowerCase() : copy === original;
  }

  private write(register: number, value: number): true {
    this.trail.push(register, this.registers[register]);
    this.registers[register] = value;
    return true;
  }

  private choose(next: number, bound: number): void {
    this.choices.push(next, this.offset, this.trail.length, bound);
  }

  private undoTo(length: number): void {
    const { trail, registers } = this;
    while (trail.length > length) {
      const value = trail.pop() as number;
      registers[trail.pop() as number] = value;
    }
  }

  /** Takes up the latest untried choice, if there is one. */
  private backtrack(): boolean {
    const { choices } = this;
    while (choices.length > 0) {
      const bound = choices.pop() as number;
      this.undoTo(choices.pop() as number);
      this.offset = choices.pop() as number;
      this.next = choices.pop() as number;
      if (bound === NO_BOUND || this.retake(this.program.instructions[this.next - 1], bound)) return true;
    }
    return false;
  }

  private startLater(): boolean {
    const { registers, subject, anchoring } = this;
    if (anchoring === "match" || anchoring === "fullmatch" || registers[0] >= subject.length) return false;
    this.undoTo(0);
    const { opening } = this.program;
    let start = registers[0];
    do start += (subject.codePointAt(start) as number) > 0xffff ? 2 : 1;
    while (opening && start < subject.length && !opening.has(subject.codePointAt(start) as number));
    this.moves += start - registers[0];
    registers[0] = start;
    this.offset = start;
    this.next = 0;
    return true;
  }
}

function* carryOn(attempt: Attempt): Task<number[] | null> {
  for (;;) {
    yield;
    const verdict = attempt.advance();
    if (verdict !== undefined) return verdict ? attempt.registers : null;
  }
}

/** The registers of the first match from an offset. Most attempts end within a slice, and need no task. */
export function find(
  program: Program,
  subject: string,
  from: number,
  anchoring: Anchoring,
): Outcome<readonly number[] | null> {
  const attempt = new Attempt(program, subject, from, anchoring);
  const verdict = attempt.advance();
  if (verdict === undefined) return carryOn(attempt);
  return verdict ? attempt.registers : null;
}
