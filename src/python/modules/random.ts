/** The generator under `random.Random`. */
import { asIndex, asInt } from "../convert.ts";
import { valueError } from "../errors.ts";
import { mapItems } from "../iteration.ts";
import { checkIntBits } from "../limits.ts";
import { defineClass, type ModuleDefinition } from "../native.ts";
import { bitLength, normaliseInt } from "../numbers.ts";
import { currentRun, perRun } from "../run.ts";
import { type Int, PyFloat, PyObject, PyTuple, type PyType } from "../values.ts";
import { MersenneTwister } from "./mersenne-twister.ts";

class Generator extends PyObject {
  type = generatorType;
  readonly twister = new MersenneTwister();
}

/** How many generators have been seeded from the run's seed, so that each gets its own stream. */
const unseeded = perRun(() => ({ count: 0 }));

function seedWords(seed: Int | null): number[] {
  if (seed === null) {
    const { seed: runSeed } = currentRun();
    return [runSeed >>> 0, Math.floor(runSeed / 2 ** 32) >>> 0, ++unseeded().count];
  }
  const digits = (seed < 0 ? -seed : seed).toString(16);
  const words = digits.padStart(Math.ceil(digits.length / 8) * 8, "0").match(/.{8}/g) as string[];
  return words.reverse().map((word) => Number.parseInt(word, 16));
}

/** Words fill the result from its low end, and the last gives only its high bits. */
function randomBits({ twister }: Generator, count: number): Int {
  if (count < 0) throw valueError("number of bits must be non-negative");
  if (count <= 32) return count === 0 ? 0 : twister.nextUint32() >>> (32 - count);
  checkIntBits(count);
  const words: string[] = [];
  for (let left = count; left > 0; left -= 32)
    words.push((twister.nextUint32() >>> Math.max(0, 32 - left)).toString(16).padStart(8, "0"));
  return normaliseInt(BigInt(`0x${words.reverse().join("")}`));
}

const generatorType: PyType = defineClass<Generator>("_random.Random", {
  subclassable: true,
  new: ["*args, **keywords", () => new Generator()],
  methods: {
    "seed(n: Int=None, /)": (self, seed: Int | null) => self.twister.seedByArray(seedWords(seed)),
    random: (self) => new PyFloat(self.twister.nextDouble()),
    "getrandbits(k: int, /)": randomBits,
    _below(self, given) {
      const bound = asInt(given);
      if (bound <= 0) throw valueError("Upper bound must be positive.");
      const count = bound < 2 ** 32 ? 32 - Math.clz32(Number(bound)) : bitLength(bound);
      for (;;) {
        const candidate = randomBits(self, count);
        if (candidate < bound) return candidate;
      }
    },
    getstate: ({ twister }) => new PyTuple([...twister.state, twister.index]),
    *setstate({ twister }, state) {
      const words = yield* mapItems(state, asIndex);
      if (words.length !== twister.state.length + 1) throw valueError("state vector is the wrong size");
      twister.index = Math.max(0, words.pop() as number);
      twister.state.set(words);
    },
  },
});

export const random: ModuleDefinition = { values: { Random: generatorType } };
