import type { Binary } from "../wasm/module.ts";
import { Board, type Job } from "./board.ts";
import type { Message } from "./helper.ts";

/** A worker whose messages go to `helper`. */
export interface Thread {
  postMessage(message: Message): void;
  terminate(): unknown;
}

/** What the page or the command hands in, where memory can be shared. */
export interface Threads {
  readonly cores: number;
  start(): Thread;
}

/** Beyond this, kernels wait for memory and not for arithmetic. */
const MAX_THREADS = 8;
/** Starting a helper costs more than sharing this much work would save, in the rough nanoseconds of a nest's cost. */
const WORK_BEFORE_STARTING = 4e6;
/** A helper keeps every kernel that it has been given, so it is replaced after this many. */
const MAX_KERNELS = 2048;

/** Helpers that were started together, on one memory. */
class Crew {
  readonly board = new Board();
  readonly kernels = new Map<Binary, number>();

  constructor(
    readonly threads: readonly Thread[],
    memory: WebAssembly.Memory,
  ) {
    this.tell({ memory, board: this.board.buffer });
  }

  tell(message: Message): void {
    this.board.countMessage();
    for (const thread of this.threads) thread.postMessage(message);
  }
}

/** Shares the tiles of large kernels with helper threads, which start once there have been enough of those. */
export class Pool {
  /** The owner and its helpers. */
  readonly size: number;
  private crew?: Crew;
  private work = 0;

  constructor(private readonly threads: Threads) {
    this.size = Math.min(threads.cores, MAX_THREADS);
  }

  /** Whether to share a kernel of this much work. */
  takes(work: number): boolean {
    this.work += work;
    return this.work >= WORK_BEFORE_STARTING;
  }

  run(binary: Binary, memory: WebAssembly.Memory, job: Omit<Job, "kernel">): void {
    if (this.crew?.kernels.size === MAX_KERNELS) this.dismiss();
    this.crew ??= new Crew(Array.from({ length: this.size - 1 }, this.threads.start), memory);
    const { board, kernels } = this.crew;
    let kernel = kernels.get(binary);
    if (kernel === undefined) {
      kernel = kernels.size;
      kernels.set(binary, kernel);
      this.crew.tell({ module: binary.moduleFor(memory) });
    }
    board.run({ ...job, kernel }, binary.entryFor(memory));
  }

  /** Ends the helpers, and with them their hold on the memory. */
  dismiss(): void {
    for (const thread of this.crew?.threads ?? []) thread.terminate();
    this.crew = undefined;
  }
}
