/** `numpy.random`, and `RandomState`, whose methods are its functions. */
import { asFloat, asIndex, itemsOf } from "#python/convert.ts";
import { valueError } from "#python/errors.ts";
import type { NativeBody } from "#python/functions.ts";
import type { ModuleDefinition } from "#python/native.ts";
import { perRun } from "#python/run.ts";
import { objectType, PyFloat, PyTuple, PyType, type Value } from "#python/values.ts";
import { checkCast, elementsOf } from "../core/casts.ts";
import { asArray } from "../core/coerce.ts";
import { defineRoutines, implementClass, type Routines } from "../core/define.ts";
import { float64, int64, uint32 } from "../core/dtypes.ts";
import { fromElements } from "../core/ndarray.ts";
import { upstreamNames } from "../upstream.ts";
import { choiceMethods } from "./choices.ts";
import { distributionMethods, integers, sample } from "./distributions.ts";
import {
  bitGeneratorType,
  defaultGenerator,
  freshEntropy,
  generatorType,
  seedSequenceType,
} from "./generator.ts";
import { Sampler } from "./sampler.ts";
import { TwisterStream } from "./streams.ts";

type RandomState = Sampler<TwisterStream>;

const randomStateType = new PyType("RandomState", [objectType], "numpy.random");

function reseed(state: RandomState, seed: Value): RandomState {
  const { twister } = state.stream;
  const given = seed === null ? fromElements(uint32, freshEntropy()) : asArray(seed);
  if (given.size === 0) throw valueError("Seed must be non-empty");
  if (given.dtype.kind !== "O") checkCast(given.dtype, int64, "same_kind", "scalar");
  const words = Array.from(elementsOf(given), asIndex);
  if (words.some((word) => word < 0 || word >= 2 ** 32))
    throw valueError("Seed must be between 0 and 2**32 - 1");
  if (given.ndim === 0) twister.seed(words[0]);
  else twister.seedByArray(words);
  state.spareNormal = undefined;
  return state;
}

function createState(seed: Value): RandomState {
  return reseed(new Sampler(randomStateType, new TwisterStream(), true), seed);
}

const uniforms = (state: RandomState, size: Value): ReturnType<NativeBody> =>
  sample(float64, size, [], () => state.uniform());
const normals = (state: RandomState, size: Value): ReturnType<NativeBody> =>
  sample(float64, size, [], () => state.normal());
const spread = (lengths: PyTuple): Value =>
  lengths.items.length > 0 ? new PyTuple(lengths.items.map(asIndex)) : null;

const methods: Routines = {
  ...distributionMethods,
  ...choiceMethods(true),
  "seed(seed=None)": (state: RandomState, seed) => void reseed(state, seed),
  "random(size=None)": uniforms,
  "random_sample(size=None)": uniforms,
  "rand(*args)": (state: RandomState, lengths: PyTuple) => uniforms(state, spread(lengths)),
  "standard_normal(size=None)": normals,
  "randn(*args)": (state: RandomState, lengths: PyTuple) => normals(state, spread(lengths)),
  "randint(low, high=None, size=None, dtype: dtype=None)": integers,
  "get_state(legacy=!)": ({ stream: { twister }, spareNormal }: RandomState) =>
    new PyTuple([
      "MT19937",
      fromElements(uint32, twister.state),
      twister.index,
      Number(spareNormal !== undefined),
      new PyFloat(spareNormal ?? 0),
    ]),
  "set_state(state)"(state: RandomState, saved) {
    const [name, key = null, index = 0, hasSpare, spare = 0] = itemsOf(saved) ?? [];
    const { twister } = state.stream;
    const words = name === "MT19937" ? elementsOf<number>(asArray(key, uint32)) : [];
    if (words.length !== twister.state.length || asIndex(index) < 0)
      throw valueError("set_state takes what get_state gave");
    twister.state.set(words);
    twister.index = asIndex(index);
    state.spareNormal = hasSpare ? asFloat(spare) : undefined;
  },
};

implementClass(randomStateType, {
  upstreamNames: upstreamNames("numpy.random.RandomState"),
  new: ["seed=None", createState],
  methods: { ...methods, "__repr__()": () => "RandomState(MT19937)" },
});

const globalState = perRun(() => createState(null));

const functions = Object.entries({
  ...methods,
  "sample(size=None)": uniforms,
  "ranf(size=None)": uniforms,
}).map(([signature, body]: [string, NativeBody]) => [
  signature,
  (...args: Value[]) => body(globalState(), ...args),
]);

export const random: ModuleDefinition = {
  upstreamNames: upstreamNames("numpy.random"),
  functions: defineRoutines({ ...Object.fromEntries(functions), "default_rng(seed=None)": defaultGenerator }),
  values: {
    Generator: generatorType,
    PCG64: bitGeneratorType,
    RandomState: randomStateType,
    SeedSequence: seedSequenceType,
  },
};
