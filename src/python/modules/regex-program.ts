/** Compiles a parsed regular expression to the instructions of a backtracking machine. */
import { pyError } from "../errors.ts";
import {
  type Anchor,
  type CharacterSet,
  type Greed,
  PatternError,
  type Syntax,
  type Term,
} from "./regex-syntax.ts";

export const Op = {
  /** Takes from `least` to `most` characters of `set`. */
  Take: 0,
  Check: 1,
  /** Goes on, and if that fails tries `target`. */
  Fork: 2,
  Jump: 3,
  /** Puts the offset in `register`. */
  Save: 4,
  /** The same, at the end of a group. */
  Close: 5,
  /** Zeroes a loop's count, in `register`. The next register has the offset at which its latest turn began. */
  Enter: 6,
  /** Chooses between another turn and `target`. */
  Loop: 7,
  /** Begins a turn that was not required. */
  Turn: 8,
  /** Puts the number of untried choices in `register`, and the offset in the next. */
  Mark: 9,
  /** Forgets the choices made since a mark. */
  Cut: 10,
  /** Goes back to a mark's offset. */
  Rewind: 11,
  /** Goes back by `least` characters. */
  Back: 12,
  /** Takes the text of the group whose start is in `register`. */
  Copy: 13,
  Fail: 14,
  Accept: 15,
} as const;

/** One shape for all, which keeps the machine's loop monomorphic. */
export class Instruction {
  target = 0;
  register = 0;
  least = 1;
  most = 1;
  greed: Greed = "greedy";
  ignoresCase = false;
  set: CharacterSet | undefined = undefined;
  holds: Anchor | undefined = undefined;

  constructor(readonly op: (typeof Op)[keyof typeof Op]) {}
}

/** Group `n` has its start and end in registers `2n` and `2n + 1`. After the groups' comes that of the last to close. */
export interface Program {
  readonly instructions: readonly Instruction[];
  readonly lastGroupRegister: number;
  readonly registerCount: number;
  /** The characters with which a match must begin, where that is plain. */
  readonly opening: CharacterSet | undefined;
}

/** In characters, or NaN if it varies. */
function widthOf(term: Term): number {
  switch (term.kind) {
    case "character":
      return 1;
    case "anchor":
    case "look":
      return 0;
    case "choice": {
      const widths = term.options.map((terms) => terms.reduce((sum, each) => sum + widthOf(each), 0));
      return widths.every((width) => width === widths[0]) ? widths[0] : NaN;
    }
    case "repeat":
      return term.least === term.most ? term.least * widthOf(term.body) : NaN;
    case "reference":
      return NaN;
    default:
      return widthOf(term.body);
  }
}

class Compiler {
  readonly instructions: Instruction[] = [];
  registerCount: number;

  constructor(readonly lastGroupRegister: number) {
    this.registerCount = lastGroupRegister + 1;
  }

  emit(op: Instruction["op"], fields: Partial<Instruction> = {}): Instruction {
    const instruction = Object.assign(new Instruction(op), fields);
    this.instructions.push(instruction);
    return instruction;
  }

  add(term: Term): void {
    if (term.kind === "character") this.emit(Op.Take, { set: term.set });
    else if (term.kind === "anchor") this.emit(Op.Check, { holds: term.holds });
    else if (term.kind === "choice") this.choice(term.options);
    else if (term.kind === "repeat") this.repeat(term);
    else if (term.kind === "atomic") this.atomically(() => this.add(term.body));
    else if (term.kind === "look") this.look(term);
    else if (term.kind === "reference")
      this.emit(Op.Copy, { register: 2 * term.number, ignoresCase: term.ignoresCase });
    else {
      this.emit(Op.Save, { register: 2 * term.number });
      this.add(term.body);
      this.emit(Op.Close, { register: 2 * term.number + 1 });
    }
  }

  private pairOfRegisters(): number {
    this.registerCount += 2;
    return this.registerCount - 2;
  }

  private land(jump: Instruction | undefined): void {
    if (jump) jump.target = this.instructions.length;
  }

  private choice(options: readonly (readonly Term[])[]): void {
    const exits = options.map((terms, position) => {
      const fork = position < options.length - 1 ? this.emit(Op.Fork) : undefined;
      for (const term of terms) this.add(term);
      const exit = fork && this.emit(Op.Jump);
      this.land(fork);
      return exit;
    });
    for (const exit of exits) this.land(exit);
  }

  private repeat(term: Term & { kind: "repeat" }): void {
    const { least, most, greed, body } = term;
    if (body.kind === "character") {
      this.emit(Op.Take, { set: body.set, least, most, greed });
    } else if (greed === "possessive") {
      this.atomically(() => this.repeat({ ...term, greed: "greedy", body: { kind: "atomic", body } }));
    } else {
      const register = this.pairOfRegisters();
      this.emit(Op.Enter, { register });
      const target = this.instructions.length;
      const head = this.emit(Op.Loop, { register, least, most, greed });
      this.emit(Op.Turn, { register });
      this.add(body);
      this.emit(Op.Jump, { target });
      this.land(head);
    }
  }

  /** Returns the mark's register. */
  private atomically(addBody: () => void): number {
    const register = this.pairOfRegisters();
    this.emit(Op.Mark, { register });
    addBody();
    this.emit(Op.Cut, { register });
    return register;
  }

  private look({ isBehind, isNegated, body }: Term & { kind: "look" }): void {
    const least = isBehind ? widthOf(body) : 0;
    if (Number.isNaN(least)) throw pyError(PatternError, "look-behind requires fixed-width pattern");
    let otherwise: Instruction | undefined;
    const register = this.atomically(() => {
      if (isNegated) otherwise = this.emit(Op.Fork);
      if (isBehind) this.emit(Op.Back, { least });
      this.add(body);
    });
    this.emit(isNegated ? Op.Fail : Op.Rewind, { register });
    this.land(otherwise);
  }
}

export function compilePattern({ root, groupCount }: Syntax): Program {
  const compiler = new Compiler(2 * (groupCount + 1));
  compiler.add(root);
  compiler.emit(Op.Accept);
  const { instructions, lastGroupRegister, registerCount } = compiler;
  const first = instructions.find(({ op }) => op !== Op.Save && op !== Op.Check) as Instruction;
  return { instructions, lastGroupRegister, registerCount, opening: first.least > 0 ? first.set : undefined };
}
