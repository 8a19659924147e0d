// The shared words through which threads divide a kernel's tiles among themselves, without locks.

/** A compiled kernel. It takes the address of its arguments, and that of the memory that is its own while it runs. */
export type Entry = (frame: number, workspace: number) => void;

/** One kernel, to be run once on each of a row of frames. */
export interface Job {
  /** The number by which the helpers know it. */
  readonly kernel: number;
  readonly tiles: number;
  readonly firstFrame: number;
  readonly frameBytes: number;
  /** Each tile has its own workspace. */
  readonly firstWorkspace: number;
  readonly workspaceBytes: number;
}

export const MAX_TILES = 255;

// The words. The first has a cache line to itself, as idle helpers keep reading it.
const UNCLAIMED = 0;
const UNFINISHED = 16;
const HAS_FAILED = 17;
const MESSAGES = 18;
const KERNEL = 19;
const FIRST_FRAME = 20;
const FRAME_BYTES = 21;
const FIRST_WORKSPACE = 22;
const WORKSPACE_BYTES = 23;
const WORDS = 32;

// `UNCLAIMED` holds a range of tiles, and counts the jobs so that a claim on one never succeeds on the next.
const NEXT_FIRST = 1;
const NEXT_END = 1 << 8;
const NEXT_JOB = 1 << 16;

/** Waking a thread takes longer than most gaps between kernels, so it looks this often before it sleeps. */
const LOOKS = 30_000;

const firstOf = (unclaimed: number): number => unclaimed & MAX_TILES;
const endOf = (unclaimed: number): number => (unclaimed >> 8) & MAX_TILES;

/**
 * The owner takes tiles from the front and helpers from the back, so each tends to meet the same data again.
 * The owner waits only for tiles that have been claimed: a helper that is late, or never starts, delays nothing.
 */
export class Board {
  private readonly words: Int32Array;

  constructor(readonly buffer = new SharedArrayBuffer(4 * WORDS)) {
    this.words = new Int32Array(buffer);
  }

  /** The owner calls it for each message, which a helper must have read before it takes another tile. */
  countMessage(): void {
    Atomics.add(this.words, MESSAGES, 1);
  }

  /** Returns once every tile has run, here or on a helper. */
  run(job: Job, entry: Entry): void {
    const { words } = this;
    words[KERNEL] = job.kernel;
    words[FIRST_FRAME] = job.firstFrame;
    words[FRAME_BYTES] = job.frameBytes;
    words[FIRST_WORKSPACE] = job.firstWorkspace;
    words[WORKSPACE_BYTES] = job.workspaceBytes;
    words[UNFINISHED] = job.tiles;
    words[HAS_FAILED] = 0;
    Atomics.store(words, UNCLAIMED, (words[UNCLAIMED] & -NEXT_JOB) + NEXT_JOB + job.tiles * NEXT_END);
    Atomics.notify(words, UNCLAIMED);
    for (;;) {
      const unclaimed = Atomics.load(words, UNCLAIMED);
      if (firstOf(unclaimed) === endOf(unclaimed)) break;
      if (this.claim(unclaimed, NEXT_FIRST)) this.runTile(firstOf(unclaimed), entry);
    }
    for (let left = Atomics.load(words, UNFINISHED); left > 0; left = Atomics.load(words, UNFINISHED))
      this.awaitChange(UNFINISHED, left);
    if (words[HAS_FAILED]) throw new Error("A kernel that threads shared has trapped.");
  }

  /** Runs tiles, and sleeps when there are none, until the owner has sent more messages than were `read`. */
  help(read: number, entries: readonly Entry[]): void {
    const { words } = this;
    for (;;) {
      const unclaimed = Atomics.load(words, UNCLAIMED);
      if (Atomics.load(words, MESSAGES) !== read) return;
      if (firstOf(unclaimed) === endOf(unclaimed)) this.awaitChange(UNCLAIMED, unclaimed);
      else if (this.claim(unclaimed, -NEXT_END)) this.runTile(endOf(unclaimed) - 1, entries[words[KERNEL]]);
    }
  }

  private claim(unclaimed: number, step: number): boolean {
    return Atomics.compareExchange(this.words, UNCLAIMED, unclaimed, unclaimed + step) === unclaimed;
  }

  private runTile(tile: number, entry: Entry): void {
    const { words } = this;
    try {
      entry(
        words[FIRST_FRAME] + tile * words[FRAME_BYTES],
        words[FIRST_WORKSPACE] + tile * words[WORKSPACE_BYTES],
      );
    } catch {
      words[HAS_FAILED] = 1;
    }
    if (Atomics.sub(words, UNFINISHED, 1) === 1) Atomics.notify(words, UNFINISHED);
  }

  private awaitChange(word: number, value: number): void {
    for (let look = 0; look < LOOKS; look++) if (Atomics.load(this.words, word) !== value) return;
    Atomics.wait(this.words, word, value);
  }
}
