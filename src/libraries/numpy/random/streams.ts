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

const LIMBS = 8;
const MULTIPLIER = 0x2360ed051fc65da44385df649fccf645n;

function limbsOf(value: bigint): Uint16Array {
  return new Uint16Array(LIMBS).map((_, index) => Number((value >> BigInt(16 * index)) & 0xffffn));
}

function joined(limbs: Uint16Array): bigint {
  return limbs.reduceRight((value, limb) => (value << 16n) | BigInt(limb), 0n);
}

const MULTIPLIER_LIMBS = limbsOf(MULTIPLIER);

/** O'Neill's PCG64 (XSL RR 128/64), on limbs of 16 bits, whose sums of products a double holds exactly. */
export class PcgStream extends Stream {
  private limbs = limbsOf(0n);
  private spare = limbsOf(0n);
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
    const { limbs: old, spare: next, incrementLimbs } = this;
    let carry = 0;
    for (let place = 0; place < LIMBS; place++) {
      let sum = carry + incrementLimbs[place];
      for (let index = 0; index <= place; index++) sum += old[index] * MULTIPLIER_LIMBS[place - index];
      next[place] = sum;
      carry = Math.floor(sum / 2 ** 16);
    }
    this.limbs = next;
    this.spare = old;
    const lower = (next[0] ^ next[4]) | ((next[1] ^ next[5]) << 16);
    const upper = (next[2] ^ next[6]) | ((next[3] ^ next[7]) << 16);
    const turn = next[7] >>> 10;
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
