/** The sources of random bits, and how seeds become their states. */
import { MersenneTwister } from "#python/modules/mersenne-twister.ts";

const joined = new BigUint64Array(1);
const halves = new Uint32Array(joined.buffer);

export abstract class Stream {
  /** The upper half of what `nextLow` last drew. */
  abstract readonly high: number;

  abstract nextUint32(): number;
  /** Draws 64 bits, and gives their lower half. */
  abstract nextLow(): number;
  /** 53 random bits as a float in [0, 1). */
  abstract nextDouble(): number;

  nextUint64(): bigint {
    halves[0] = this.nextLow();
    halves[1] = this.high;
    return joined[0];
  }

  /** 24 random bits as a float in [0, 1). */
  nextSingle(): number {
    return (this.nextUint32() >>> 8) / 2 ** 24;
  }
}

export class TwisterStream extends Stream {
  readonly twister = new MersenneTwister();
  high = 0;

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
