import { type Callee, type Code, Local, unsignedLeb, type ValueType } from "./instructions.ts";
import { Routine } from "./routine.ts";

const HEADER = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
const [TYPES, IMPORTS, FUNCTIONS, EXPORTS, CODE] = [1, 2, 3, 7, 10];
const [FUNCTION_KIND, MEMORY_KIND, FUNCTION_TYPE, GET] = [0x00, 0x02, 0x60, 0x20];

interface Import extends Callee {
  readonly name: string;
  readonly value: CallableFunction;
}

function list(items: readonly Code[]): Code {
  return [unsignedLeb(items.length), items];
}

function text(ascii: string): Code {
  return list(Array.from(ascii, (letter) => letter.charCodeAt(0)));
}

/** A module that imports its memory and exports one function, which takes and gives nothing. */
export class ModuleWriter {
  readonly main = new Routine();
  private readonly routines = [this.main];
  private readonly imports: Import[] = [];

  routine(parameterTypes: readonly ValueType[], resultTypes: readonly ValueType[] = []): Routine {
    const routine = new Routine(parameterTypes, resultTypes);
    this.routines.push(routine);
    return routine;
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
    const sized = (code: Code): Code => {
      const bytes = flatten(code, callees, []);
      return [unsignedLeb(bytes.length), bytes];
    };
    const section = (id: number, items: readonly Code[]): Code => [id, sized(list(items))];
    // Each function has a type of its own, with the same index.
    const types = callees.map((callee) => [
      FUNCTION_TYPE,
      list(callee.parameterTypes),
      list(callee.resultTypes),
    ]);
    const memory = [text("env"), text("memory"), MEMORY_KIND, 0, 0];
    const imports = this.imports.map((callee) => [text("env"), text(callee.name), FUNCTION_KIND, callee]);
    const bodies = this.routines.map((routine) => sized(routine.code));
    const sections = [
      section(TYPES, types),
      section(IMPORTS, [memory, ...imports]),
      section(FUNCTIONS, this.routines),
      section(EXPORTS, [[text("main"), FUNCTION_KIND, this.main]]),
      section(CODE, bodies),
    ];
    return new Uint8Array(flatten([HEADER, sections], callees, []));
  }
}

function flatten(code: Code, callees: readonly Callee[], bytes: number[]): number[] {
  if (typeof code === "number") {
    bytes.push(code);
  } else if (Array.isArray(code)) {
    for (let part = 0; part < code.length; part++) flatten(code[part], callees, bytes);
  } else if (code instanceof Local) {
    bytes.push(GET);
    flatten(unsignedLeb(code.index), callees, bytes);
  } else {
    flatten(unsignedLeb(callees.indexOf(code as Callee)), callees, bytes);
  }
  return bytes;
}
