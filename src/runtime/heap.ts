// The memory that a kernel takes as it runs.
import type { Kernel } from "#ir/loops/kernel.ts";
import type { Address, Arena } from "./arena.ts";
import { compileKernel, type Executable } from "./executable.ts";
import { plainServices } from "./wasm/services.ts";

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

/** For the kernel of an op. If it allocates, each run has a heap of its own. */
export function compileWithHeap(kernel: Kernel): Runnable {
  if (!kernel.pointers?.length) return compileKernel(kernel);
  let heap: Heap;
  const services = {
    ...plainServices(kernel.faults),
    allocate: ((...all) => heap.allocate(...all)) as Heap["allocate"],
  };
  const executable = compileKernel(kernel, () => services);
  return {
    run(arena) {
      heap = new Heap(arena);
      try {
        executable.run(arena);
      } finally {
        heap.release();
      }
    },
  };
}
