import { afterEach, expect, test, vi } from "vitest";
import { runKernels } from "./testing/run.ts";

afterEach(() => vi.restoreAllMocks());

/** Runs the body as a kernel of the vectors `x` (4 int32) and `y` (3 float64), and the 2 x 3 matrix `m`. */
async function diagnose(decorator: string, body: string): Promise<string[]> {
  const source = `@${decorator}\ndef f(x, y, m):\n${body.replace(/^/gm, "    ")}\n\nf(np.arange(4, dtype=np.int32), np.ones(3), np.ones((2, 3)))`;
  const { diagnostics } = await runKernels(source);
  return diagnostics.map(
    ({ severity, text, message }) => `${severity} at ${text.split("\n")[0]}: ${message}`,
  );
}

const EITHER: [body: string, at: string, message: string][] = [
  [
    "for i in range(4):\n    x[i] = x[i + 1]",
    "x[i + 1]",
    "IndexError: index 4 is out of bounds for axis 0 with size 4",
  ],
  ["m[1, x[3]] = 0", "m[1, x[3]]", "IndexError: index 3 is out of bounds for axis 1 with size 3"],
  ["return y[x[1] - 5]", "y[x[1] - 5]", "IndexError: index -4 is out of bounds for axis 0 with size 3"],
  [
    "return y[np.int64(x[1]) << 32]",
    "y[np.int64(x[1]) << 32]",
    "IndexError: index 4294967296 is out of bounds for axis 0 with size 3",
  ],
  ["return y[x]", "y[x]", "IndexError: index 3 is out of bounds for axis 0 with size 3"],
  ["return (1, 2)[2]", "(1, 2)[2]", "IndexError: index 2 is out of bounds for axis 0 with size 2"],
  [
    "return x[0, 1]",
    "x[0, 1]",
    "IndexError: too many indices for array: array is 1-dimensional, but 2 were indexed",
  ],
  ["return x[0][1]", "x[0][1]", "TypeError: a number of type int32 is not subscriptable"],
  ["return x[y[0]]", "x[y[0]]", "TypeError: an index must be an integer, not a number of type float64"],
  ["return x + y", "x + y", "ValueError: operands could not be broadcast together with shapes (4,) (3,)"],
  ["x[:] = y", "x[:]", "ValueError: could not broadcast input array from shape (3,) into shape (4,)"],
  ["return m @ x", "m @ x", "ValueError: shapes (2, 3) and (4,) are not aligned"],
  [
    "return x.reshape(3, -1)",
    "x.reshape(3, -1)",
    "ValueError: cannot reshape array of shape (4,) into shape (3, 1)",
  ],
  ["return x[1] // x[0]", "x[1] // x[0]", "ZeroDivisionError: division by zero"],
  [
    "return np.zeros(x[0] - 1)",
    "np.zeros(x[0] - 1)",
    "ValueError: the length of an axis must not be negative, but is -1",
  ],
  ["return x[:0].max()", "x[:0].max()", "ValueError: an empty array has no maximum"],
  ["return math.sqrt(-y[0])", "math.sqrt(-y[0])", "ValueError: math domain error"],
  ["a, b = x", "a, b", "values"],
  ["if x[0]:\n    z = 1\nreturn z", "z", "UnboundLocalError: cannot access local variable 'z'"],
  ["return lenn(x)", "lenn", "NameError: name 'lenn' is not defined"],
  [
    "z = x if x[0] else m\nreturn z",
    "x if x[0] else m",
    "is a 1-dimensional array of int32 on one path and a 2-dimensional array of float64 on another",
  ],
  ["if x[0]:\n    return 1", "def f(x, y, m):", "TypeError: f() reached its end without returning a value"],
  ["if x > 1:\n    pass", "x > 1", "ValueError: The truth value of an array is ambiguous"],
  ["return f(x, y, m)", "f(x, y, m)", "RecursionError: a kernel cannot be recursive, but f() calls itself"],
  ["return {1: x}", "{1: x}", "In a kernel, a dict is not supported"],
  ["return np.linalg.inv(m)", "np.linalg.inv", "In a kernel, np.linalg.inv is not supported"],
  ["return np.einsum('i', x)", "np.einsum", "In a kernel, einsum() is not supported"],
  ["try:\n    pass\nexcept Exception:\n    pass", "try:", "In a kernel, 'try' is not supported"],
  ["z = []\nz.append(1)", "z.append", "a list in a kernel cannot grow"],
  ["print(x)", "print(x)", "a kernel cannot print"],
  ["global z\nz = 1", "global z", "a kernel cannot assign to a global variable"],
  [
    "assert x[1] > 1, f'{x[1]} is small'",
    "assert x[1] > 1, f'{x[1]} is small'",
    "AssertionError: 1 is small",
  ],
  ["if y[0] > 0:\n    raise ValueError('no')", "raise ValueError('no')", "ValueError: no"],
  [
    "return [x[:i] for i in range(3)]",
    "[x[:i] for i in range(3)]",
    "the items of an array must have one shape",
  ],
  ["return np.zeros((1 << 20, 1 << 20))", "np.zeros((1 << 20, 1 << 20))", "past a kernel's limit"],
];

const PYLOG: typeof EITHER = [
  [
    "return plmap(lambda p: p[-1], x)",
    "p[-1]",
    "IndexError: index -1 is out of bounds for axis 0 with size 4",
  ],
  [
    "return plmap(lambda p: dot(p[0:3], y), x)",
    "p[0:3]",
    "IndexError: index 4 is out of bounds for axis 0 with size 4",
  ],
  ["z = plmap(lambda p: p[1], x)", "p[1]", "IndexError: index 4"],
  ["return plmap(lambda p: p[0, 0, 0], m)", "p[0, 0, 0]", "one offset for each of the array's 2 axes, not 3"],
  [
    "return plmap(lambda p, q: p, x, y)",
    "plmap(lambda p, q: p, x, y)",
    "plmap() needs operands of one shape, not (4,) and (3,)",
  ],
  [
    "return plmap(abs, x, schedule=[('tile', 1, 2)])",
    "plmap(abs, x, schedule=[('tile', 1, 2)])",
    "names loop 1",
  ],
  ["return dot(m, y)", "dot(m, y)", "dot() needs operands of one shape, not (2, 3) and (3,)"],
  ["np.matmul(m, m, m)", "np.matmul(m, m, m)", "(m, k), (k, n) and (m, n), not (2, 3), (2, 3) and (2, 3)"],
  ["np.conv1d(y, y, y)", "np.conv1d(y, y, y)", "conv1d of 3 and 3 elements gives 5, but its output has 3"],
  ["np.sort_merge(y, x)", "np.sort_merge(y, x)", "one element type, not float64 and int32"],
  [
    "np.sort_insertion_it(m)",
    "np.sort_insertion_it(m)",
    "a sort takes a vector, not an array of shape (2, 3)",
  ],
  ["np.spmv(x[:2], x, y, y, y)", "np.spmv(x[:2], x, y, y, y)", "spmv needs 4 row pointers for 3 rows"],
  ["z = pl_fixed(8, 3)\nreturn z[0:7]", "z[0:7]", "bits [0:7] are not a range within a number of 8 bits"],
  ["z = pl_fixed(300, 3)", "pl_fixed(300, 3)", "from 1 to 256 bits, not 300"],
  ["z = pl_fixed(8, 3, 'AP_UP')", "pl_fixed(8, 3, 'AP_UP')", "rounding must be one of"],
];

const PARAKEET: typeof EITHER = [
  ["x += y[0]", "x += y[0]", "Cannot cast ufunc output from dtype('float64') to dtype('int32')"],
  [
    "return parakeet.map(max, x, y)",
    "parakeet.map(max, x, y)",
    "a map cannot pair the items of shapes (4,) and (3,)",
  ],
  [
    "return parakeet.reduce(max, x[:0])",
    "parakeet.reduce(max, x[:0])",
    "there are no items to reduce, and no init",
  ],
  [
    "return parakeet.map(abs, x, axis=1)",
    "parakeet.map(abs, x, axis=1)",
    "axis 1 is out of bounds for array of dimension 1",
  ],
  [
    "return parakeet.map(lambda a, b: a, x)",
    "parakeet.map(lambda a, b: a, x)",
    "missing 1 required positional argument: 'b'",
  ],
];

test.each([
  ...[...EITHER, ...PYLOG].map((row) => ["pylog", ...row]),
  ...[...EITHER, ...PARAKEET].map((row) => ["jit", ...row]),
])("@%s refuses %j", async (decorator, body, at, message) => {
  const [found, ...others] = await diagnose(decorator, body);
  expect(found).toContain(`error at ${at}: `);
  expect(found).toContain(message);
  expect(others).toEqual([]);
});

test.each([
  ["z = 0\nz += y[0] / 2", "z: z began as an integer and keeps that type, so this drops a fraction."],
  ["z = 1\nfor i in range(13):\n    z *= i + 1", "z *= i + 1: This integer wrapped at 32 bits once."],
  ["return y[x[0] - 1]", "y[x[0] - 1]: This index was negative once."],
  [
    "z = pl_fixed(8, 3)\nfor i in range(4):\n    z = x[i] * 3",
    "z: This store to pl_fixed(8, 3) wrapped 2 times. Values from 6 to 9 need 5 integer bits, sign included.",
  ],
  [
    "z = pl_ufixed(8, 3)\nz = 8.5",
    "z: This store to pl_ufixed(8, 3) wrapped once. The value 8.5 needs 4 integer bits.",
  ],
  ...[
    ["HLS pipelin", 'there is no directive "pipelin" (did you mean pipeline?)'],
    ["HLS pipeline II=0", "ii must be a whole number of at least 1, not 0"],
    ["HLS unroll", "unroll belongs inside a loop"],
    ["HLS array_partition variable=q", "there is no variable q here"],
    ["HLS array_partition variable=x cyclic", "a cyclic partition needs a factor"],
    ["HLS array_partition variable=m dim=3", "m has 2 axes, so dim cannot be 3"],
    ["HLS array_partition variable=m factr=2", 'it has no option "factr" (did you mean factor?)'],
    ["HLS latency */ int x;", "it may hold only words, numbers and '='"],
  ].map(([text, cause]) => [`pragma('${text}')`, `pragma('${text}'): This pragma is ignored: ${cause}.`]),
])("@pylog warns of %j", async (body, warning) => {
  expect(await diagnose("pylog", body)).toEqual([`warning at ${warning}`]);
});

test("a store that saturates, or that fits, is not warned of", async () => {
  expect(
    await diagnose("pylog", "z = pl_fixed(8, 3, AP_TRN, AP_SAT)\nz = x[3] * 9\nw = pl_fixed(8, 3)\nw = x[3]"),
  ).toEqual([]);
});

test("a conversion that wraps outside a kernel is warned of too", async () => {
  const { stdout, diagnostics } = await runKernels("print(np.array([4.5, 1]).astype(pl_fixed(8, 3)))");
  expect(stdout).toBe("[-3.5  1. ]\n");
  expect(diagnostics).toMatchObject([
    { message: "RuntimeWarning: a value is out of range for pl_fixed(8, 3), and wraps" },
  ]);
});

test("wraps are counted over every call", async () => {
  const { diagnostics } = await runKernels(
    "@pylog\ndef f(a, k):\n    a[:] = k\n\nfor k in (4, 0, -40):\n    f(np.zeros(500, pl_fixed(8, 3)), k)",
  );
  expect(diagnostics).toMatchObject([
    { line: 3, message: expect.stringContaining("1,000 times. Values from -40 to 4 need 7") },
  ]);
});

test("an error can be caught, notes the calls, and leaves earlier stores in place", async () => {
  const kernel =
    "def g(a, i):\n    a[i] = 1\n\n@jit\ndef f(a):\n    for i in range(9):\n        g(a, i)\n\na = np.zeros(2)\n";
  const { stdout, diagnostics } = await runKernels(
    `${kernel}try:\n    f(a)\nexcept IndexError:\n    print(a)\nf(a)`,
  );
  expect(stdout).toBe("[1. 1.]\n");
  expect(diagnostics).toMatchObject([{ line: 2, notes: [{ message: "g() was called here." }] }]);
});

test("a loop that never ends is stopped", async () => {
  let now = 0;
  vi.spyOn(performance, "now").mockImplementation(() => now++ * 10);
  const [found] = await diagnose("jit", "while x[0] < 0:\n    pass\nwhile x[1] > 0:\n    x[0] += 1");
  expect(found).toBe("error at while x[1] > 0:: f() is still in this loop after the limit of 30 seconds.");
});

test.each([
  ["pylog(board='pynq')(abs)", "there is no board 'pynq'"],
  ["pylog(mode='fast')", "there is no mode 'fast'"],
  ["pylog(freq=0)", "freq is in MHz"],
  ["jit(3)", "@jit takes a function, not a 'int' object"],
  ["plmap(abs, np.ones(2))", "plmap() can be used only inside a kernel"],
  ["jit(lambda x: x)(np.ones(2, np.float16))", "a kernel cannot take values of dtype float16"],
  ["jit(lambda x: x.fill(0))(np.broadcast_to(1.0, 3))", "read-only"],
])("%s is refused", async (source, message) => {
  expect((await runKernels(source)).diagnostics).toMatchObject([
    { line: 1, message: expect.stringContaining(message) },
  ]);
});
