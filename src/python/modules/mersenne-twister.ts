const LENGTH = 624;
const SHIFT = 397;

/** MT19937 (Matsumoto and Nishimura, 1998): the generator behind `random` and NumPy's legacy `RandomState`. */
export class MersenneTwister {
  readonly state = new Uint32Array(LENGTH);
  index = LENGTH;

  /** The reference's `init_genrand`, which `np.random.seed` uses for one integer. */
  seed(value: number): void {
    const { state } = this;
    state[0] = value;
    for (let index = 1; index < LENGTH; index++) state[index] = this.stir(index, 1812433253) + index;
    this.index = LENGTH;
  }

  /** The reference's `init_by_array`, which `random.seed` always uses. */
  seedByArray(words: ArrayLike<number>): void {
    const { state } = this;
    this.seed(19650218);
    let index = 1;
    const advance = (): void => {
      if (++index < LENGTH) return;
      state[0] = state[LENGTH - 1];
      index = 1;
    };
    for (let turn = 0; turn < Math.max(LENGTH, words.length); turn++, advance()) {
      const position = turn % words.length;
      state[index] = (state[index] ^ this.stir(index, 1664525)) + words[position] + position;
    }
    for (let turn = 1; turn < LENGTH; turn++, advance()) {
      state[index] = (state[index] ^ this.stir(index, 1566083941)) - index;
    }
    state[0] = 0x80000000;
  }

  nextUint32(): number {
    if (this.index >= LENGTH) this.twist();
    let word = this.state[this.index++];
    word ^= word >>> 11;
    word ^= (word << 7) & 0x9d2c5680;
    word ^= (word << 15) & 0xefc60000;
    return (word ^ (word >>> 18)) >>> 0;
  }

  /** 53 random bits as a float in [0, 1). */
  nextDouble(): number {
    return ((this.nextUint32() >>> 5) * 2 ** 26 + (this.nextUint32() >>> 6)) / 2 ** 53;
  }

  private stir(index: number, multiplier: number): number {
    const previous = this.state[index - 1];
    return Math.imul(previous ^ (previous >>> 30), multiplier);
  }

  private twist(): void {
    const { state } = this;
    for (let index = 0; index < LENGTH; index++) {
      const joined = (state[index] & 0x80000000) | (state[(index + 1) % LENGTH] & 0x7fffffff);
      state[index] = state[(index + SHIFT) % LENGTH] ^ (joined >>> 1) ^ (joined & 1 ? 0x9908b0df : 0);
    }
    this.index = 0;
  }
}
