/** `Generator`, with the `PCG64` and `SeedSequence` behind it. */
import type { Task } from "#ir/task.ts";
import { asInt, isIndex } from "#python/convert.ts";
import { PyDict } from "#python/dict.ts";
import { typeError, valueError } from "#python/errors.ts";
import { checkItems } from "#python/limits.ts";
import { defineClass } from "#python/native.ts";
import { normaliseInt } from "#python/numbers.ts";
import { getItem } from "#python/operators.ts";
import { identityOf, immediately, perRun } from "#python/run.ts";
import { objectType, PyList, PyObject, PyTuple, PyType, typeName, type Value } from "#python/values.ts";
import { elementsOf, fromBytes } from "../core/casts.ts";
import { asArray } from "../core/coerce.ts";
import { implementClass } from "../core/define.ts";
import { asDataType, type DataType, float32, float64, uint32, uint64 } from "../core/dtypes.ts";
import { checkSize } from "../core/ndarray.ts";
import { upstreamNames } from "../upstream.ts";
import { choiceMethods, permuted } from "./choices.ts";
import { distributionMethods, integers, sample } from "./distributions.ts";
import { PcgStream } from "./pcg.ts";
import { Sampler } from "./sampler.ts";
import { seedWords } from "./streams.ts";
import { zigguratNormal } from "./ziggurat.ts";

const unseeded = perRun((run) => ({ seed: run.seed, taken: 0 }));

/** What stands in for the system's entropy: it follows from the run's seed, and differs at every call. */
export function freshEntropy(): Uint32Array {
  const source = unseeded();
  return seedWords(wordsOf(Math.abs(source.seed)), [source.taken++], 4);
}

/** Each integer as 32-bit words, the lowest first. */
function wordsOf(entropy: Value): number[] {
  const array = asArray(entropy);
  if (
    array.size > 0 &&
    !Array.from(elementsOf(array)).every((each) => array.dtype.kind !== "f" && isIndex(each))
  ) {
    throw typeError(`SeedSequence expects int or sequence of ints for entropy not ${typeName(entropy)}`);
  }
  return Array.from(elementsOf(array), (each) => BigInt(asInt(each))).flatMap((value) => {
    if (value < 0n) throw valueError("expected non-negative integer");
    return Array.from({ length: Math.ceil(value.toString(16).length / 8) }, (_, place) =>
      Number(BigInt.asUintN(32, value >> BigInt(32 * place))),
    );
  });
}

class SeedSequence extends PyObject {
  type = seedSequenceType;
  readonly entropy: Value;
  private readonly words: readonly number[];
  spawned = 0;

  constructor(
    entropy: Value,
    readonly key: readonly number[] = [],
  ) {
    super();
    this.entropy =
      entropy ?? normaliseInt(freshEntropy().reduce((value, word) => (value << 32n) | BigInt(word), 0n));
    this.words = wordsOf(this.entropy);
  }

  generate(count: number): Uint32Array {
    return seedWords(this.words, this.key, count);
  }

  spawn(count: number, wrap = (child: SeedSequence): Value => child): PyList {
    checkItems(count);
    return new PyList(
      Array.from({ length: count }, () =>
        wrap(new SeedSequence(this.entropy, [...this.key, this.spawned++])),
      ),
    );
  }
}

export const seedSequenceType: PyType = defineClass<SeedSequence>("numpy.random.SeedSequence", {
  upstreamNames: upstreamNames("numpy.random.SeedSequence"),
  new: ["entropy=None, *, spawn_key=()", (entropy, key) => new SeedSequence(entropy, wordsOf(key))],
  properties: {
    entropy: ({ entropy }) => entropy,
    spawn_key: ({ key }) => new PyTuple(key),
    n_children_spawned: ({ spawned }) => spawned,
  },
  methods: {
    "spawn(n_children: int)": (sequence, count: number) => sequence.spawn(count),
    "generate_state(n_words: int, dtype='uint32')"(sequence, count: number, wanted) {
      const dtype = asDataType(wanted);
      if (dtype !== uint32 && dtype !== uint64) throw valueError("only support uint32 or uint64");
      checkSize(count, dtype.itemsize);
      return fromBytes(
        dtype,
        [count],
        new Uint8Array(sequence.generate((Math.max(0, count) * dtype.itemsize) / 4).buffer),
      );
    },
  },
});

class BitGenerator extends PyObject {
  type = bitGeneratorType;
  readonly seed: SeedSequence;
  readonly stream: PcgStream;

  constructor(seed: Value) {
    super();
    this.seed = seed instanceof SeedSequence ? seed : new SeedSequence(seed);
    this.stream = new PcgStream(this.seed.generate(8));
  }
}

export const bitGeneratorType: PyType = defineClass<BitGenerator>("numpy.random.PCG64", {
  upstreamNames: upstreamNames("numpy.random.PCG64"),
  new: ["seed=None", (seed) => new BitGenerator(seed)],
  properties: {
    seed_seq: ({ seed }) => seed,
    state: {
      get({ stream: { state, leftOver } }) {
        const inner = PyDict.of([
          ["state", normaliseInt(state.state)],
          ["inc", normaliseInt(state.increment)],
        ]);
        return PyDict.of([
          ["bit_generator", "PCG64"],
          ["state", inner],
          ["has_uint32", Number(leftOver !== undefined)],
          ["uinteger", leftOver ?? 0],
        ]);
      },
      set({ stream }, saved) {
        const read = (...path: string[]): bigint =>
          BigInt(asInt(path.reduce<Value>((within, key) => immediately(getItem(within, key)), saved)));
        stream.state = { state: read("state", "state"), increment: read("state", "inc") | 1n };
        stream.leftOver = read("has_uint32") ? Number(BigInt.asUintN(32, read("uinteger"))) : undefined;
      },
    },
  },
  methods: {
    "random_raw(size=None)": ({ stream }, size) =>
      sample(uint64, size, [], () => normaliseInt(stream.nextUint64())),
  },
});

class Generator extends Sampler {
  constructor(readonly bits: BitGenerator) {
    super(generatorType, bits.stream, false);
  }
}

export function defaultGenerator(seed: Value): Value {
  if (seed instanceof Sampler) return seed;
  return new Generator(seed instanceof BitGenerator ? seed : new BitGenerator(seed));
}

function floats(name: string, draw: (sampler: Sampler, isSingle: boolean) => number) {
  return (sampler: Sampler, size: Value, wanted: DataType | null): Task<Value> => {
    const dtype = wanted ?? float64;
    if (dtype !== float64 && dtype !== float32)
      throw typeError(`Unsupported dtype dtype('${dtype.name}') for ${name}`);
    return sample(dtype, size, [], () => draw(sampler, dtype === float32));
  };
}

export const generatorType: PyType = implementClass<Generator>(
  new PyType("Generator", [objectType], "numpy.random"),
  {
    upstreamNames: upstreamNames("numpy.random.Generator"),
    new: [
      "bit_generator",
      (bits) => {
        if (!(bits instanceof BitGenerator))
          throw typeError(`a Generator needs a PCG64, not ${typeName(bits)}`);
        return new Generator(bits);
      },
    ],
    properties: { bit_generator: ({ bits }) => bits },
    methods: {
      ...distributionMethods,
      ...choiceMethods(false),
      __repr__: (generator) => `Generator(PCG64) at 0x${identityOf(generator).toString(16).toUpperCase()}`,
      "__deepcopy__(memo)"({ bits: { seed, stream } }) {
        const twin = new BitGenerator(
          Object.assign(new SeedSequence(seed.entropy, seed.key), { spawned: seed.spawned }),
        );
        Object.assign(twin.stream, { state: stream.state, leftOver: stream.leftOver });
        return new Generator(twin);
      },
      "__str__()": () => "Generator(PCG64)",
      "random(size=None, dtype: dtype=None, out=!)": floats("random", ({ stream }, isSingle) =>
        isSingle ? stream.nextSingle() : stream.nextDouble(),
      ),
      "standard_normal(size=None, dtype: dtype=None, out=!)": floats(
        "standard_normal",
        ({ stream }, isSingle) => zigguratNormal(stream, isSingle),
      ),
      "integers(low, high=None, size=None, dtype: dtype=None, endpoint: bool=False)": integers,
      "permuted(x: array, *, axis: int=None, out=!)": permuted,
      "spawn(n_children: int)": ({ bits }, count: number) => bits.seed.spawn(count, defaultGenerator),
    },
  },
);
