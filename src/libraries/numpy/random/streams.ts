/** The sources of random bits, and how seeds become their states. */
import { MersenneTwister } from "#python/modules/mersenne-twister.ts";

export abstract class Stream {
  /** The upper half of what `nextLow` last drew. */
  high = 0;

  abstract nextUint32(): number;
  /** Draws 64 bits, and gives their lower half. */
  abstract nextLow(): number;
  /** 53 random bits as a float in [0, 1). */
  abstract nextDouble(): number;

  nextUint64(): bigint {
    const low = this.nextLow();
    return (BigInt(this.high) << 32n) | BigInt(low);
  }

  /** 24 random bits as a float in [0, 1). */
  nextSingle(): number {
    return (this.nextUint32() >>> 8) / 2 ** 24;
  }
}

export class TwisterStream extends Stream {
  readonly twister = new MersenneTwister();

  nextUint32(): number {
    return this.twister.nextUint32();
  }

  nextLow(): number {
    this.high = this.nextUint32();
    return this.nextUint32();
  }

  nextDouble(): number {
    return this.twister.nextDouble();
  }
}

const WORD = 2 ** 32;
const MULTIPLIER = 0x2360ed051fc65da44385df649fccf645n;

/** 128 bits as words, the lowest first. */
function limbsOf(value: bigint): Uint32Array {
  return new Uint32Array(4).map((_, index) => Number(BigInt.asUintN(32, value >> BigInt(32 * index))));
}

function joined(limbs: Uint32Array): bigint {
  return limbs.reduceRight((value, limb) => (value << 32n) | BigInt(limb), 0n);
}

const [M0, M1, M2, M3] = limbsOf(MULTIPLIER);

const lowWord = (x: number, y: number): number => Math.imul(x, y) >>> 0;
/** The product's rounding error is far below one word, so rounding again removes it. */
const highWord = (x: number, y: number): number => Math.floor((x * y - lowWord(x, y)) / WORD + 0.5);

/** O'Neill's PCG64 (XSL RR 128/64). */
export class PcgStream extends Stream {
  private limbs = limbsOf(0n);
  private incrementLimbs = limbsOf(1n);
  /** The unused half of a draw of 32 bits. */
  leftOver: number | undefined = undefined;

  constructor(words: Uint32Array) {
    super();
    const [state, stream] = [0, 4].map((at) =>
      [1, 0, 3, 2].reduce((value, place) => (value << 32n) | BigInt(words[at + place]), 0n),
    );
    const increment = 2n * stream + 1n;
    this.state = { state: (increment + state) * MULTIPLIER + increment, increment };
  }

  get state(): { state: bigint; increment: bigint } {
    return { state: joined(this.limbs), increment: joined(this.incrementLimbs) };
  }

  set state({ state, increment }: { state: bigint; increment: bigint }) {
    [this.limbs, this.incrementLimbs] = [limbsOf(state), limbsOf(increment)];
  }

  nextLow(): number {
    const { limbs, incrementLimbs: increment } = this;
    const s0 = limbs[0];
    const s1 = limbs[1];
    const s2 = limbs[2];
    // Each column of the long multiplication sums exactly in a double. Storing it keeps its low word.
    const first = increment[0] + lowWord(s0, M0);
    const second =
      Math.floor(first / WORD) + increment[1] + highWord(s0, M0) + lowWord(s0, M1) + lowWord(s1, M0);
    const third =
      Math.floor(second / WORD) +
      increment[2] +
      highWord(s0, M1) +
      highWord(s1, M0) +
      lowWord(s0, M2) +
      lowWord(s1, M1) +
      lowWord(s2, M0);
    const carried =
      Math.floor(third / WORD) + increment[3] + highWord(s0, M2) + highWord(s1, M1) + highWord(s2, M0);
    limbs[3] = carried + lowWord(s0, M3) + lowWord(s1, M2) + lowWord(s2, M1) + lowWord(limbs[3], M0);
    limbs[2] = third;
    limbs[1] = second;
    limbs[0] = first;
    const lower = limbs[0] ^ limbs[2];
    const upper = limbs[1] ^ limbs[3];
    const turn = limbs[3] >>> 26;
    const low = turn < 32 ? lower : upper;
    const high = turn < 32 ? upper : lower;
    // Shifts count modulo 32, so a shift by 32 - turn is made in two steps.
    this.high = ((high >>> turn) | ((low << 1) << (31 - turn))) >>> 0;
    return ((low >>> turn) | ((high << 1) << (31 - turn))) >>> 0;
  }

  nextUint32(): number {
    const word = this.leftOver ?? this.nextLow();
    this.leftOver = this.leftOver === undefined ? this.high : undefined;
    return word;
  }

  nextDouble(): number {
    const low = this.nextLow();
    return (this.high * 2 ** 21 + (low >>> 11)) / 2 ** 53;
  }
}

const POOL_SIZE = 4;

/** A hash whose multiplier changes with every word. */
function hasher(initial: number, growth: number): (word: number) => number {
  let multiplier = initial;
  return (word) => {
    const masked = word ^ multiplier;
    multiplier = Math.imul(multiplier, growth);
    const product = Math.imul(masked, multiplier);
    return product ^ (product >>> 16);
  };
}

/** NumPy's `SeedSequence`: spreads entropy, then the key of a spawned child, over `count` words. */
export function seedWords(
  entropy: readonly number[],
  spawnKey: readonly number[],
  count: number,
): Uint32Array {
  const words = [
    ...entropy,
    ...new Array<number>(Math.max(0, POOL_SIZE - entropy.length)).fill(0),
    ...spawnKey,
  ];
  const hash = hasher(0x43b0d7e5, 0x931e8875);
  const pool = words.slice(0, POOL_SIZE).map(hash);
  for (let source = 0; source < words.length; source++) {
    for (let target = 0; target < POOL_SIZE; target++) {
      if (target === source) continue;
      const mixed =
        Math.imul(0xca01f9dd, pool[target]) - Math.imul(0x4973f715, hash(pool[source] ?? words[source]));
      pool[target] = mixed ^ (mixed >>> 16);
    }
  }
  const output = hasher(0x8b51f9dd, 0x58f38ded);
  return new Uint32Array(count).map((_, index) => output(pool[index % POOL_SIZE]));
}
