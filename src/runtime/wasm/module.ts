import type { Entry } from "../threads/board.ts";
import { instantiate } from "./imports.ts";
import { type Callee, type Code, I32, i32, Local, unsignedLeb, type ValueType } from "./instructions.ts";
import { Routine } from "./routine.ts";

const HEADER = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
const [TYPES, IMPORTS, FUNCTIONS, GLOBALS, EXPORTS, CODE] = [1, 2, 3, 6, 7, 10];
const [FUNCTION_KIND, MEMORY_KIND, FUNCTION_TYPE, MUTABLE] = [0x00, 0x02, 0x60, 0x01];
const [END, GET, GET_GLOBAL, SET_GLOBAL] = [0x0b, 0x20, 0x23, 0x24];

/** All that 32 bits address. */
export const MAX_PAGES = 1 << 16;
const [ANY_MEMORY, SHARED_MEMORY] = [
  [0, 0],
  [3, 0, unsignedLeb(MAX_PAGES)],
];

/** The address of the memory that is a kernel's own while it runs. */
export const WORKSPACE: Code = [GET_GLOBAL, 0];

interface Import extends Callee {
  readonly name: string;
  /** Without one, it is a function of `MATHEMATICS`. */
  readonly value?: CallableFunction;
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

const [ENVIRONMENT, MATH, MEMORY, MAIN] = ["env", "math", "memory", "main"].map(text);

/** A kernel's code. A module says whether its memory is shared, so it is compiled for the first that it meets. */
export class Binary {
  private module?: { readonly compiled: WebAssembly.Module; readonly isShared: boolean };
  private readonly entries = new WeakMap<WebAssembly.Memory, Entry>();

  constructor(
    private readonly encode: (isShared: boolean) => Uint8Array<ArrayBuffer>,
    private readonly services: WebAssembly.ModuleImports,
  ) {}

  /** Whether it can run on another thread, as it asks nothing of this one. */
  get isPortable(): boolean {
    return Object.keys(this.services).length === 0;
  }

  moduleFor(memory: WebAssembly.Memory): WebAssembly.Module {
    const isShared = !(memory.buffer instanceof ArrayBuffer);
    if (this.module?.isShared !== isShared)
      this.module = { compiled: new WebAssembly.Module(this.encode(isShared)), isShared };
    return this.module.compiled;
  }

  entryFor(memory: WebAssembly.Memory): Entry {
    let entry = this.entries.get(memory);
    if (!entry) {
      entry = instantiate(this.moduleFor(memory), memory, this.services);
      this.entries.set(memory, entry);
    }
    return entry;
  }
}

/** A module that imports its memory and exports one function, which is an `Entry`. */
export class ModuleWriter {
  readonly main = new Routine([I32, I32]);
  /** In `main`, the address of the arguments. */
  readonly frame = this.main.parameters[0];
  private readonly routines = [this.main];
  private readonly imports: Import[] = [];

  private readonly shared = new Map<string, Callee>();
  private readonly sites = { allocate: 0, while: 0 };

  /** A user's kernel is compiled once and may run long, so it is worth more code than an op's. */
  constructor(readonly isUsers = false) {
    this.main.emit([this.main.parameters[1], SET_GLOBAL, 0]);
  }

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

  finish(): Binary {
    const services = this.imports.flatMap(({ name, value }) => (value ? [[name, value]] : []));
    return new Binary((isShared) => this.encode(isShared), Object.fromEntries(services));
  }

  private encode(isShared: boolean): Uint8Array<ArrayBuffer> {
    const callees: Callee[] = [...this.imports, ...this.routines];
    // Each function has a type of its own, with the same index.
    const types = callees.map((callee) => [
      FUNCTION_TYPE,
      list(callee.parameterTypes),
      list(callee.resultTypes),
    ]);
    const imports = this.imports.map((callee) => [
      callee.value ? ENVIRONMENT : MATH,
      text(callee.name),
      FUNCTION_KIND,
      callee,
    ]);
    const memory = [ENVIRONMENT, MEMORY, MEMORY_KIND, isShared ? SHARED_MEMORY : ANY_MEMORY];
    const bodies = this.routines.map((routine) => new Sized(routine.code));
    const bytes: number[] = [];
    const sections = [
      section(TYPES, types),
      section(IMPORTS, [memory, ...imports]),
      section(FUNCTIONS, this.routines),
      section(GLOBALS, [[I32, MUTABLE, i32.const(0), END]]),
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
