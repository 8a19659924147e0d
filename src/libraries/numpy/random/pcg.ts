/** O'Neill's PCG64 (XSL RR 128/64). Its products of 128 bits are made in WebAssembly, a batch at a time. */
import { ring128, uint, uint64 } from "#ir/dtype.ts";
import * as e from "#ir/loops/expressions.ts";
import { indexType } from "#ir/loops/kernel.ts";
import { accessAs } from "#ir/loops/nest.ts";
import { defineOp } from "#ir/op.ts";
import { finish } from "#ir/task.ts";
import { ringTensor } from "#ir/tensor.ts";
import { tensorType } from "#ir/type.ts";
import { currentRuntime } from "../loaders.ts";
import { Stream } from "./streams.ts";

const MULTIPLIER = 0x2360ed051fc65da44385df649fccf645n;
/** Batches grow from the first size to the last, so that a few draws cost little. */
const FIRST_BATCH = 128;
const LAST_BATCH = 16_384;

const outputs = defineOp<{ count: number }>({
  name: "pcg64",
  doc: "The next outputs of a generator, from its state and its increment.",
  inputs: ["generator"],
  infer: (_, { count }) => tensorType(ring128, [count / 2]),
  loops: ([generator], result, { count }) => [
    {
      name: "numpy pcg64",
      extents: [1],
      accesses: [accessAs(uint(128), generator, [0]), accessAs(uint64, result, [0])],
      parameters: [e.index(count)],
      body(b, [given, output], [total]) {
        const [state, increment] = [b.let("state", e.load(given, 0)), b.let("increment", e.load(given, 1))];
        b.for("i", total, (i) => {
          b.assign(state, e.add(e.mul(state, MULTIPLIER), increment));
          const high = b.let("high", e.cast(uint64, e.shr(state, 64)));
          const folded = b.let("folded", e.xor(high, e.cast(uint64, state)));
          const turn = b.let("turn", e.cast(indexType, e.shr(high, 58)));
          b.store(output, [i], e.or(e.shr(folded, turn), e.shl(folded, e.and(e.unary("neg", turn), 63))));
        });
      },
    },
  ],
});

interface State {
  readonly state: bigint;
  readonly increment: bigint;
}

/** Brown's jump ahead, by squaring the step. */
function advanced({ state, increment }: State, steps: number): State {
  let [reached, factor, term] = [state, MULTIPLIER, increment];
  for (let left = steps; left > 0; left >>= 1) {
    if (left & 1) reached = BigInt.asUintN(128, reached * factor + term);
    [factor, term] = [BigInt.asUintN(128, factor * factor), BigInt.asUintN(128, (factor + 1n) * term)];
  }
  return { state: reached, increment };
}

export class PcgStream extends Stream {
  /** The unused half of a draw of 32 bits. */
  leftOver: number | undefined = undefined;
  /** As it was before the batch. */
  private origin!: State;
  private batch: Uint32Array = new Uint32Array();
  private used = 0;

  constructor(words: Uint32Array) {
    super();
    const [state, stream] = [0, 4].map((at) =>
      [1, 0, 3, 2].reduce((value, place) => (value << 32n) | BigInt(words[at + place]), 0n),
    );
    const increment = 2n * stream + 1n;
    this.state = { state: (increment + state) * MULTIPLIER + increment, increment };
  }

  get state(): State {
    return advanced(this.origin, this.used / 2);
  }

  set state({ state, increment }: State) {
    this.origin = { state: BigInt.asUintN(128, state), increment: BigInt.asUintN(128, increment) };
    [this.batch, this.used] = [new Uint32Array(), 0];
  }

  nextLow(): number {
    if (this.used === this.batch.length) this.refill();
    this.used += 2;
    return this.batch[this.used - 2];
  }

  get high(): number {
    return this.batch[this.used - 1];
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

  private refill(): void {
    const { state, increment } = this.state;
    const count = Math.min(Math.max(2 * this.used, FIRST_BATCH), LAST_BATCH);
    const { bytes } = finish(
      currentRuntime().evaluate(outputs, { count }, [ringTensor([2], [state, increment])]),
    );
    [this.origin, this.batch, this.used] = [{ state, increment }, new Uint32Array(bytes.buffer), 0];
  }
}
