// Compiled kernels, and how they get their arguments: as 32-bit words in the arena's frame, so that one
// call without arguments launches them all.
import { elementBytes } from "#ir/dtype.ts";
import type { Kernel, Literal, Scalar } from "#ir/loops/kernel.ts";
import { type Arena, paddedBytes } from "./arena.ts";
import { type Code, I32, i32 } from "./wasm/instructions.ts";
import { ModuleWriter } from "./wasm/module.ts";
import { Scalars } from "./wasm/scalars.ts";
import { plainServices, type Services } from "./wasm/services.ts";
import { Statements } from "./wasm/statements.ts";

// The words of the frame.
export const SERIAL_WORD = 0;
const WORKSPACE_WORD = 1;
export const FIRST_ARGUMENT_WORD = 2;

/** The address of the memory that is a kernel's own while it runs. */
export const WORKSPACE: Code = i32.load(i32.const(4 * WORKSPACE_WORD));

export function wordCount(type: Scalar): number {
  return Math.ceil(elementBytes(type) / 4);
}

/** A value as memory holds it, padded to whole words. */
export function wordsOf({ type, value }: Literal): number[] {
  if (typeof value === "number") {
    return [...new Int32Array((wordCount(type) === 1 ? Float32Array : Float64Array).of(value).buffer)];
  }
  const words: number[] = [];
  for (let rest = value, left = wordCount(type); left > 0; left--, rest >>= 32n) {
    words.push(Number(BigInt.asIntN(32, rest)));
  }
  return words;
}

export class Executable {
  private readonly link: (memory: WebAssembly.Memory) => () => void;
  private readonly entries = new WeakMap<WebAssembly.Memory, () => void>();

  /** The workspace starts with `tables`, and holds anything after them. */
  constructor(
    module: ModuleWriter,
    private readonly workspaceBytes = 0,
    private readonly tables?: Uint8Array,
  ) {
    this.link = module.compile();
  }

  /** Runs to the end, on the arguments that are in the frame. Local arrays start as zeros if it `clears`. */
  run(arena: Arena, clears = false): void {
    let entry = this.entries.get(arena.memory);
    if (!entry) {
      entry = this.link(arena.memory);
      this.entries.set(arena.memory, entry);
    }
    if (this.workspaceBytes === 0) {
      entry();
      return;
    }
    const workspace = arena.allocate(this.workspaceBytes);
    try {
      if (clears) arena.view(workspace, this.workspaceBytes).fill(0);
      if (this.tables) arena.overwrite(workspace, this.tables);
      arena.frame[WORKSPACE_WORD] = workspace;
      entry();
    } finally {
      arena.free(workspace, this.workspaceBytes);
    }
  }
}

/**
 * The arguments follow one another in the frame: an address for a memory, and `wordsOf` a value. `services`
 * is asked for those of the run that is under way.
 */
export function compileKernel(
  kernel: Kernel,
  services = (): Services => plainServices(kernel.faults),
): Executable {
  const module = new ModuleWriter(kernel.body.some(({ at }) => at !== undefined));
  const scalars = new Scalars(module, module.main);

  let word = FIRST_ARGUMENT_WORD;
  for (const parameter of kernel.parameters) {
    const address = [i32.const(0), 4 * word] as const;
    if (parameter.kind === "memory")
      scalars.locals.set(parameter, [module.main.let(I32, i32.load(...address))]);
    else scalars.declare(parameter, scalars.load(parameter.type, address));
    word += parameter.kind === "memory" ? 1 : wordCount(parameter.type);
  }

  let workspaceBytes = 0;
  const tables: number[] = [];
  for (const { memory, length, contents } of kernel.arrays.toSorted((a, b) => +!a.contents - +!b.contents)) {
    const size = elementBytes(memory.type);
    scalars.locals.set(memory, [module.main.let(I32, i32.add(WORKSPACE, i32.const(workspaceBytes)))]);
    for (const [position, value] of contents?.entries() ?? []) {
      const bytes = new Uint8Array(Int32Array.from(wordsOf(value)).buffer);
      for (let byte = 0; byte < size; byte++) tables[workspaceBytes + position * size + byte] = bytes[byte];
    }
    workspaceBytes += paddedBytes(length * size);
  }

  for (const pointer of kernel.pointers ?? [])
    scalars.locals.set(pointer, [module.main.let(I32, i32.const(0))]);

  new Statements(scalars, services).write(kernel.body);
  return new Executable(module, workspaceBytes, tables.length ? Uint8Array.from(tables) : undefined);
}
