import { type Callee, type Code, Local, unsignedLeb, type ValueType } from "./instructions.ts";
import { Routine } from "./routine.ts";

const HEADER = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
const [TYPES, IMPORTS, FUNCTIONS, EXPORTS, CODE] = [1, 2, 3, 7, 10];
const [FUNCTION_KIND, MEMORY_KIND, FUNCTION_TYPE, GET] = [0x00, 0x02, 0x60, 0x20];

interface Import extends Callee {
  readonly name: string;
  readonly value: CallableFunction;
}

/** Bytes that follow their own length. */
class Sized {
  constructor(readonly contents: Part) {}
}

type Part = Code | Sized | readonly Part[];

function list(items: readonly Part[]): Part {
  return [unsignedLeb(items.length), items];
}

function text(ascii: string): Part {
  return list(Array.from(ascii, (letter) => letter.charCodeAt(0)));
}

function section(id: number, items: readonly Part[]): Part {
  return [id, new Sized(list(items))];
}

const [ENVIRONMENT, MAIN] = [text("env"), text("main")];
const MEMORY_IMPORT = [ENVIRONMENT, text("memory"), MEMORY_KIND, 0, 0];

/** A module that imports its memory and exports one function, which takes and gives nothing. */
export class ModuleWriter {
  readonly main = new Routine();
  private readonly routines = [this.main];
  private readonly imports: Import[] = [];

  private readonly shared = new Map<string, Callee>();
  private readonly sites = { allocate: 0, while: 0 };

  /** A user's kernel is compiled once and may run long, so it is worth more code than an op's. */
  constructor(readonly isUsers = false) {}

  /** Numbers the statements of one kind. */
  newSite(kind: "allocate" | "while"): number {
    return this.sites[kind]++;
  }

  routine(parameterTypes: readonly ValueType[], resultTypes: readonly ValueType[] = []): Routine {
    const routine = new Routine(parameterTypes, resultTypes);
    this.routines.push(routine);
    return routine;
  }

  /** Writes a function the first time that its name is asked for. */
  once(name: string, write: () => Callee): Callee {
    if (!this.shared.has(name)) this.shared.set(name, write());
    return this.shared.get(name) as Callee;
  }

  /** The first import of a name stands for all later ones. */
  import(wanted: Import): Callee {
    const known = this.imports.find(({ name }) => name === wanted.name);
    if (!known) this.imports.push(wanted);
    return known ?? wanted;
  }

  /** Compiles the module, and gives a way to make its function for a memory. */
  compile(): (memory: WebAssembly.Memory) => () => void {
    const module = new WebAssembly.Module(this.encode());
    const functions = Object.fromEntries(this.imports.map(({ name, value }) => [name, value]));
    return (memory) =>
      new WebAssembly.Instance(module, { env: { ...functions, memory } }).exports.main as () => void;
  }

  private encode(): Uint8Array<ArrayBuffer> {
    const callees: Callee[] = [...this.imports, ...this.routines];
    // Each function has a type of its own, with the same index.
    const types = callees.map((callee) => [
      FUNCTION_TYPE,
      list(callee.parameterTypes),
      list(callee.resultTypes),
    ]);
    const imports = this.imports.map((callee) => [ENVIRONMENT, text(callee.name), FUNCTION_KIND, callee]);
    const bodies = this.routines.map((routine) => new Sized(routine.code));
    const bytes: number[] = [];
    const sections = [
      section(TYPES, types),
      section(IMPORTS, [MEMORY_IMPORT, ...imports]),
      section(FUNCTIONS, this.routines),
      section(EXPORTS, [[MAIN, FUNCTION_KIND, this.main]]),
      section(CODE, bodies),
    ];
    flatten([HEADER, sections], callees, bytes);
    return new Uint8Array(bytes);
  }
}

function flatten(parts: readonly Part[], callees: readonly Callee[], bytes: number[]): void {
  for (let position = 0; position < parts.length; position++) {
    const part = parts[position];
    if (typeof part === "number") bytes.push(part);
    else if (Array.isArray(part)) flatten(part, callees, bytes);
    else if (part instanceof Local) bytes.push(GET, ...part.index);
    else if (part instanceof Sized) {
      // The length is not known yet, so it gets the longest form of a LEB128 number.
      const start = bytes.push(0x80, 0x80, 0x80, 0x80, 0);
      flatten([part.contents], callees, bytes);
      for (let digit = 0; digit < 5; digit++)
        bytes[start - 5 + digit] |= ((bytes.length - start) >> (7 * digit)) & 0x7f;
    } else flatten([unsignedLeb(callees.indexOf(part as Callee))], callees, bytes);
  }
}
