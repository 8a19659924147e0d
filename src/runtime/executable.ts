// Compiled kernels, and how they get their arguments: as 32-bit words in the arena's frame, so that one
// signature serves them all.
import { elementBytes } from "#ir/dtype.ts";
import type { Kernel, Literal, Scalar } from "#ir/loops/kernel.ts";
import { type Address, type Arena, paddedBytes } from "./arena.ts";
import type { Pool } from "./threads/pool.ts";
import { I32, i32 } from "./wasm/instructions.ts";
import { type Binary, ModuleWriter, WORKSPACE } from "./wasm/module.ts";
import { Scalars } from "./wasm/scalars.ts";
import { plainServices, type Services } from "./wasm/services.ts";
import { Statements } from "./wasm/statements.ts";

// The words of the frame.
export const SERIAL_WORD = 0;
export const FIRST_ARGUMENT_WORD = 1;

/** Threads that wrote within one line would keep taking it from each other. */
const CACHE_LINE_BYTES = 64;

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
  /** The workspace starts with `tables`, and holds anything after them. */
  constructor(
    readonly binary: Binary,
    private readonly workspaceBytes = 0,
    private readonly tables?: Uint8Array,
  ) {}

  /** Runs to the end, on the arguments that are in the frame. Local arrays start as zeros if it `clears`. */
  run(arena: Arena, clears = false): void {
    const entry = this.binary.entryFor(arena.memory);
    if (this.workspaceBytes === 0) entry(4 * FIRST_ARGUMENT_WORD, 0);
    else this.withWorkspaces(arena, 1, clears, (workspace) => entry(4 * FIRST_ARGUMENT_WORD, workspace));
  }

  /** Runs on each of several lists of arguments at the same time. They follow one another in the frame. */
  share(arena: Arena, pool: Pool, tiles: number, wordsPerTile: number): void {
    this.withWorkspaces(arena, tiles, false, (firstWorkspace, workspaceBytes) =>
      pool.run(this.binary, arena.memory, {
        tiles,
        firstFrame: 4 * FIRST_ARGUMENT_WORD,
        frameBytes: 4 * wordsPerTile,
        firstWorkspace,
        workspaceBytes,
      }),
    );
  }

  private withWorkspaces(
    arena: Arena,
    count: number,
    clears: boolean,
    use: (first: Address, spacing: number) => void,
  ): void {
    const spacing = paddedBytes(this.workspaceBytes) + CACHE_LINE_BYTES;
    const first = arena.allocate(count * spacing);
    try {
      if (clears) arena.view(first, count * spacing).fill(0);
      for (let tile = 0; this.tables && tile < count; tile++)
        arena.overwrite(first + tile * spacing, this.tables);
      use(first, spacing);
    } finally {
      arena.free(first, count * spacing);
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

  let word = 0;
  for (const parameter of kernel.parameters) {
    const address = [module.frame, 4 * word] as const;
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
  return new Executable(module.finish(), workspaceBytes, tables.length ? Uint8Array.from(tables) : undefined);
}
