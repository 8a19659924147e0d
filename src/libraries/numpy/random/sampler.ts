/** The basic variates, which `RandomState` and `Generator` draw in different ways. */
import { exp, log, power } from "#python/elementary.ts";
import { normaliseInt } from "#python/numbers.ts";
import { type Int, PyObject, type PyType } from "#python/values.ts";
import type { Stream } from "./streams.ts";
import { zigguratExponential, zigguratNormal } from "./ziggurat.ts";

export class Sampler<Source extends Stream = Stream> extends PyObject {
  /** The polar method makes normal variates in pairs. */
  spareNormal: number | undefined = undefined;

  constructor(
    public type: PyType,
    readonly stream: Source,
    /** Whether it is a `RandomState`, whose streams NumPy has frozen. */
    readonly isLegacy: boolean,
  ) {
    super();
  }

  uniform(): number {
    return this.stream.nextDouble();
  }

  /** Never zero, for logarithms. */
  positiveUniform(): number {
    return this.uniform() || this.positiveUniform();
  }

  normal(): number {
    if (!this.isLegacy) return zigguratNormal(this.stream);
    const spare = this.spareNormal;
    this.spareNormal = undefined;
    while (spare === undefined) {
      const x = 2 * this.uniform() - 1;
      const y = 2 * this.uniform() - 1;
      const square = x * x + y * y;
      if (square >= 1 || square === 0) continue;
      const scale = Math.sqrt((-2 * log(square)) / square);
      this.spareNormal = scale * x;
      return scale * y;
    }
    return spare;
  }

  exponential(): number {
    return this.isLegacy ? -log(1 - this.uniform()) : zigguratExponential(this.stream);
  }

  /** By Marsaglia and Tsang's method, or for shapes below 1 by rejection from a Weibull variate. */
  gamma(shape: number): number {
    if (shape === 1) return this.exponential();
    if (shape === 0 || !Number.isFinite(shape)) return shape;
    while (shape < 1) {
      const [uniform, exponential] = [this.uniform(), this.exponential()];
      const excess = uniform <= 1 - shape ? 0 : -log((1 - uniform) / shape);
      const x = power(uniform <= 1 - shape ? uniform : 1 - shape + shape * excess, 1 / shape);
      if (x <= exponential + excess) return x;
    }
    const base = shape - 1 / 3;
    const spread = 1 / Math.sqrt(9 * base);
    for (;;) {
      const x = this.normal();
      const root = 1 + spread * x;
      if (root <= 0) continue;
      const [cube, uniform] = [root * root * root, this.uniform()];
      if (
        uniform < 1 - 0.0331 * (x * x) * (x * x) ||
        Math.log(uniform) < 0.5 * x * x + base * (1 - cube + Math.log(cube))
      )
        return base * cube;
    }
  }

  beta(a: number, b: number): number {
    while (a <= 1 && b <= 1) {
      // Jöhnk's method.
      const [u, v] = [this.uniform(), this.uniform()];
      const [x, y] = [power(u, 1 / a), power(v, 1 / b)];
      if (x + y <= 1) return x > 0 && y > 0 ? x / (x + y) : 1 / (1 + exp(log(v) / b - log(u) / a));
    }
    const first = this.gamma(a);
    return first / (first + this.gamma(b));
  }

  /** An integer from 0 to `most`, by masking and rejection. Every shuffle draws this way. */
  masked(most: number, next = (): number => this.stream.nextUint32()): number {
    if (most === 0) return 0;
    const mask = -1 >>> Math.clz32(most);
    for (;;) {
      const value = (next() & mask) >>> 0;
      if (value <= most) return value;
    }
  }

  /** A function that draws integers from 0 to `most`. Those of a narrow dtype share a word between calls. */
  integers(bits: number): (most: Int) => Int {
    const width = Math.min(bits, 32);
    let [word, left] = [0, 0];
    const next = (): number => {
      word = left === 0 ? this.stream.nextUint32() : word >>> width;
      left = (left || 32) - width;
      return width === 32 ? word : word & ((1 << width) - 1);
    };
    let wide: { readonly most: Int; readonly draw: () => bigint } | undefined;
    return (most) => {
      if (typeof most === "bigint" || most >= 2 ** 32) {
        if (wide?.most !== most) wide = { most, draw: this.wide(BigInt(most)) };
        return normaliseInt(wide.draw());
      }
      return this.isLegacy || most === 0 ? this.masked(most, next) : lemire(most + 1, width, next);
    };
  }

  private wide(most: bigint): () => bigint {
    const count = most + 1n;
    if (count === 2n ** 64n) return () => this.stream.nextUint64();
    const [mask, biased] = [(1n << BigInt(most.toString(2).length)) - 1n, 2n ** 64n % count];
    return () => {
      for (;;) {
        const bits = this.stream.nextUint64();
        if (this.isLegacy && (bits & mask) <= most) return bits & mask;
        const product = bits * count;
        if (!this.isLegacy && BigInt.asUintN(64, product) >= biased) return product >> 64n;
      }
    };
  }
}

/** Lemire's method: the upper half of a random word times `count`, unless the lower half shows a bias. */
function lemire(count: number, width: number, next: () => number): number {
  const modulus = (-1 >>> (32 - width)) + 1;
  for (;;) {
    const word = next();
    const low = (Math.imul(word, count) & (modulus - 1)) >>> 0;
    if (low >= count || low >= modulus % count) return Math.round((word * count - low) / modulus);
  }
}
