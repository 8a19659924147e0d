import { describe, expect, test } from "vitest";
import { writeNpy } from "#formats/npy.ts";
import { float32, int } from "#ir/dtype.ts";
import { defineClass } from "#python/native.ts";
import { filesOf } from "#python/testing/run.ts";
import { Instance } from "#python/values.ts";
import { dataFileOf, fromDType, fromTensor, toDType, toTensor } from "./interop.ts";
import { runNumPy } from "./testing/run.ts";

const foreignType = defineClass("other.Foreign", {
  methods: { __rmul__: (_own, _other) => "reflected", __gt__: (_own, _other) => "mirrored" },
});

const other = async () => ({
  values: { foreign: new Instance(foreignType) },
  functions: {
    "round_trip(value)": (value) => fromTensor(toTensor(value)),
    "as_single(value)": (value) => fromTensor(toTensor(value, float32)),
    "is_int16(value)": (value) => toDType(value) === int(16),
    "int16()": () => fromDType(int(16)),
    "origin(value)": (value) => dataFileOf(value) ?? null,
  },
});

const files = filesOf({
  "pay.csv": "1,2\n3,4\n",
  "pay.npy": writeNpy({ code: "u1", shape: [2], bytes: Uint8Array.of(5, 6) }),
});

async function printed(text: string) {
  const { stdout, diagnostic } = await runNumPy(`from other import *\n${text}`, {
    modules: { other },
    files,
  });
  return diagnostic?.message ?? stdout.trim();
}

test("a tensor is a snapshot, in row-major order", async () => {
  expect(
    await printed(
      "a = np.arange(4).reshape(2, 2); b = round_trip(a), round_trip(a.T); a[:] = 9; print(*[x.tolist() for x in b])",
    ),
  ).toBe("[[0, 1], [2, 3]] [[0, 2], [1, 3]]");
  expect(
    await printed("print([round_trip(np.uint8(7)), as_single([1, 2]), round_trip(np.array([1], '>i2'))])"),
  ).toBe("[array(7, dtype=uint8), array([1., 2.], dtype=float32), array([1], dtype=int16)]");
  expect(await printed("round_trip(['a'])")).toContain("not text");
});

test("dtypes cross in both directions", async () => {
  expect(
    await printed(
      "print(is_int16(np.int16), is_int16('i2'), is_int16(int16()), is_int16(int), is_int16(None))",
    ),
  ).toBe("True True True False False");
});

test("an operator leaves another library's value to that library", async () => {
  expect(
    await printed(
      "a = np.ones(2); b = a; b *= foreign; print(a * foreign, np.float64(2) * foreign, a < foreign, b)",
    ),
  ).toBe("reflected reflected mirrored reflected");
});

describe("a data file's mark", () => {
  const load = "data = np.loadtxt('pay.csv', delimiter=',')\nfresh = np.zeros(2)\n";

  test.each([
    "data.T[0]",
    "data[0, 1] * 2",
    "data.mean()",
    "fresh + data[0]",
    "np.sqrt(data)",
    "np.array([data[0, 0], 1])",
    "np.concatenate([fresh, data[1]])",
    "np.linalg.svd(data).S",
    "np.polyfit([0, 1], data[0], 1)",
    "np.random.default_rng(0).permutation(data)",
    "[x for x in data[0]]",
    "np.vectorize(abs)(data)",
    "float(data.mean())",
    "data[0, 0].item()",
    "np.array(data.tolist())",
    "[float(x) for x in data[0].astype(int)]",
    "np.loadtxt('pay.csv', delimiter=',')",
    "np.genfromtxt('pay.csv', delimiter=',', names=['a', 'b'])['a']",
  ])("is on %s", async (text) => {
    expect(await printed(`${load}print(origin(${text}), origin(fresh))`)).toBe("pay.csv None");
  });

  test.each([
    "fresh[0] = data[0, 0]",
    "fresh[:1] += data[0, 0]",
    "np.add(data[0], 1, out=fresh)",
    "np.add.at(fresh, [0], data[0, 0])",
    "fresh.flat[0] = data[0, 0]",
    "fresh.view('u8')[:] = data[0]",
  ])("follows the write %s", async (text) => {
    expect(await printed(`${load}${text}\nprint(origin(fresh))`)).toBe("pay.csv");
  });

  test("is on binary files too, and never on the shared bools", async () => {
    expect(await printed("a = np.load('pay.npy'); a[0] > 1; print(origin(a), origin(np.True_))")).toBe(
      "pay.npy None",
    );
  });
});
