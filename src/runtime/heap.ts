// The memory that a kernel takes as it runs.
import { LimitError } from "#ir/diagnostic.ts";
import type { Kernel } from "#ir/loops/kernel.ts";
import { contains, type Part } from "#ir/loops/walk.ts";
import type { Address, Arena } from "./arena.ts";
import { compileKernel, type Executable } from "./executable.ts";
import { plainServices, type Services } from "./wasm/services.ts";

/** Blocks of the arena, for one run. */
export class Heap {
  private readonly blocks = new Map<Address, number>();
  private readonly pools: Address[][] = [];

  constructor(readonly arena: Arena) {}

  reserve(bytes: number): Address {
    const address = this.arena.allocate(bytes);
    this.blocks.set(address, bytes);
    return address;
  }

  reserveZeros(bytes: number): Address {
    const address = this.reserve(bytes);
    this.arena.view(address, bytes).fill(0);
    return address;
  }

  /** Each `allocate` statement reuses its own blocks, other than those in `keeps`. */
  allocate(site: number, bytes: number, keeps: readonly number[]): Address {
    this.pools[site] ??= [];
    const pool = this.pools[site];
    const free = pool.findIndex((address) => !keeps.includes(address | 0));
    const position = free < 0 ? pool.length : free;
    const room = this.blocks.get(pool[position]) ?? -1;
    if (room < bytes) {
      if (this.blocks.delete(pool[position])) this.arena.free(pool[position], room);
      pool[position] = this.reserveZeros(bytes);
    }
    return pool[position];
  }

  release(): void {
    for (const [address, bytes] of this.blocks) this.arena.free(address, bytes);
  }
}

export type Runnable = Pick<Executable, "run">;

/** How long a kernel with a `while` loop may run before it is taken never to end. */
export const MAX_SECONDS = 30;

/** For the kernel of an op. One that a user wrote may allocate or never end, so it gets a heap and a deadline. */
export function compileWithHeap(kernel: Kernel): Runnable {
  const isUsersLoop = (part: Part): boolean => part.kind === "while" && part.at !== undefined;
  if (!kernel.pointers?.length && !kernel.body.some((s) => contains(s, isUsersLoop)))
    return compileKernel(kernel);
  let heap: Heap;
  let deadline = 0;
  const services: Services = {
    ...plainServices(kernel.faults),
    allocate: (site, bytes, keeps) => heap.allocate(site, bytes, keeps),
    poll() {
      if (performance.now() > deadline)
        throw new LimitError(
          `This kernel is still in a while loop after the limit of ${MAX_SECONDS} seconds.`,
        );
    },
  };
  const executable = compileKernel(kernel, () => services);
  return {
    run(arena) {
      heap = new Heap(arena);
      deadline = performance.now() + 1000 * MAX_SECONDS;
      try {
        executable.run(arena);
      } finally {
        heap.release();
      }
    },
  };
}
