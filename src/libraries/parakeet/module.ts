/** The `parakeet` module. Called from ordinary Python, an adverb is compiled as a kernel of its own. */
import { PARAKEET } from "#kernels/dialects.ts";
import { isInLibrary } from "#kernels/library/table.ts";
import type { PyDict } from "#python/dict.ts";
import { importModule } from "#python/machine/imports.ts";
import type { Functions, ModuleDefinition } from "#python/native.ts";
import { currentRun, perRun } from "#python/run.ts";
import type { PyModule, PyTuple } from "#python/values.ts";
import { KernelFunction, kernelOf } from "../kernels/kernel-function.ts";

const ADVERBS: Readonly<Record<string, string>> = {
  map: "map(f, *xs, axis=0): f of each slice across the axis, or of each element if that is None.",
  each: "The same as map.",
  imap: "imap(f, shape): f of each index.",
  reduce: "reduce(f, x, init=None, axis=None): a left fold.",
  ireduce: "ireduce(f, combine, shape, init=None): a left fold of f of each index.",
  scan: "scan(f, x, init=None, axis=0): every partial result of a left fold.",
  allpairs: "allpairs(f, x, y, axis=0): f of each slice of x with each slice of y.",
  outer_map: "outer_map(f, *xs, axis=0): f of each combination of slices.",
  parfor: "parfor(f, bounds): calls f on each index, for what it stores.",
  pmap1: "pmap1(f, x, w=3): f of the window around each element, cut short at the edges.",
  pmap2: "pmap2(f, x, width=(3, 3)): f of the patch around each element, cut short at the edges.",
  pmap2_trim: "pmap2_trim(f, x, width=(3, 3), step=(1, 1)): f of each patch that lies wholly inside.",
  filter: "filter(f, x): the items for which f holds.",
  rank: "rank(a): the number of axes.",
  alen: "alen(a): the length of the first axis.",
  xrange: "The same as range.",
};

const compiled = perRun(() => new Map<string, KernelFunction>());

function adverb(name: string, doc: string): Functions {
  const body = ({ items }: PyTuple, keywords: PyDict): ReturnType<KernelFunction["call"]> => {
    const { attributes } = currentRun().modules.get("parakeet") as PyModule;
    const kernel = compiled().get(name) ?? new KernelFunction(attributes.get(name) ?? null, name, PARAKEET);
    compiled().set(name, kernel);
    return kernel.call(items, keywords.asKeywords());
  };
  return { [`${name}(*args, **keywords)`]: [doc, body] };
}

export const parakeet: ModuleDefinition = {
  doc: "Compiles numerical Python, with adverbs such as map, reduce and scan.",
  functions: Object.assign(
    {
      "jit(f)": [
        "Makes a function a kernel, which is compiled for the dtypes and ranks of its arguments.",
        (f) => kernelOf("jit", f, PARAKEET),
      ],
    } satisfies Functions,
    ...Object.entries(ADVERBS).map(([name, doc]) => adverb(name, doc)),
  ),
  /** It also has each of NumPy's functions that a kernel can call. */
  *setUp({ attributes }) {
    const numpy = (yield* importModule("numpy")) as PyModule;
    for (const [name, value] of numpy.attributes)
      if (isInLibrary(`np.${name}`) && !attributes.has(name)) attributes.set(name, value);
  },
};

export const testingHelpers: ModuleDefinition = {
  doc: "Compares a function, compiled, with what is expected of it.",
  source: `
import sys
import numpy as np
from parakeet import jit

def eq(x, y):
    if isinstance(x, tuple) or isinstance(y, tuple):
        return len(x) == len(y) and all(eq(a, b) for a, b in zip(x, y))
    if x is None or y is None:
        return x is y
    return np.shape(x) == np.shape(y) and bool(np.allclose(x, y, rtol=1e-4, atol=1e-6, equal_nan=True))

def expect_eq(actual, expected, test_name=None):
    assert eq(actual, expected), f"{test_name + ': ' if test_name else ''}expected {expected!r} but got {actual!r}"

def expect(fn, args, expected, msg=None):
    expect_eq(jit(fn)(*[x.copy() if isinstance(x, np.ndarray) else x for x in args]), expected, msg)

def expect_each(parakeet_fn, python_fn, inputs):
    for x in inputs:
        expect(parakeet_fn, [x], python_fn(x))

def expect_allpairs(parakeet_fn, python_fn, inputs):
    for x in inputs:
        for y in inputs:
            expect(parakeet_fn, [x, y], python_fn(x, y))

def run_local_tests(prefix="test_"):
    for name, test in list(vars(sys.modules["__main__"]).items()):
        if name.startswith(prefix) and callable(test):
            test()
`,
};
