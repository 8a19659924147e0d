import { describe, expect, test } from "vitest";
import { runMoose } from "./testing/run.ts";

const inside = (placement: string, statement: string, argument = "Fixed") => `
@pm.computation
def f(x: ${argument}(alice), y: ${argument}(bob)):
    with ${placement}:
        ${statement}
    return pm.identity(z, placement=carole)
print(f(np.ones((2, 3)), np.ones(4)))
`;

test("a shape mismatch names both shapes and where each came from", async () => {
  const { error, evaluations } = await runMoose(inside("rep", "z = pm.dot(x + 1, y)"));
  expect(error).toMatchObject({
    message: "dot cannot multiply shapes (2, 3) and (4,): the inner lengths 3 and 4 differ.",
    text: "pm.dot(x + 1, y)",
    noted: ["x + 1", expect.stringMatching(/^y/), "f(np.ones((2, 3)), np.ones(4))"],
  });
  expect(error.notes[0].message).toBe("Its x is fixed(24, 40)[2, 3], from here.");
  expect(evaluations).toEqual([]);
});

test.each([
  ["rep", "z = x + y", "x + y", "cannot broadcast shapes (2, 3) and (4,)"],
  [
    "rep",
    "z = pm.concatenate([x, x.T])",
    "pm.concatenate([x, x.T])",
    "cannot join shapes (2, 3) and (3, 2) along axis 0",
  ],
  [
    "rep",
    "z = pm.reshape(x, [4, -1])",
    "pm.reshape(x, [4, -1])",
    "cannot arrange the 6 elements of shape (2, 3) in shape (4, -1)",
  ],
  ["rep", "z = pm.sum(x, axis=2)", "pm.sum(x, axis=2)", "has no axis 2"],
  ["rep", "z = x[2]", "x[2]", "cannot take index 2 of axis 0, whose length is 2"],
  ["rep", "z = x[x > 0]", "x[x > 0]", "takes integers, slices, None and ... as indices"],
  ["rep", "z = pm.cast(x, pm.float64)", "pm.cast(x, pm.float64)", 'A secret on "rep" cannot become float64'],
  ["rep", "z = pm.inverse(x @ x.T)", "pm.inverse(x @ x.T)", "no protocol for inverse"],
  ["rep", "z = pm.select(y, 0, y > 0)", "pm.select(y, 0, y > 0)", "needs a public mask"],
  ["rep", "return x * 2", "x * 2", 'still secret-shared on "rep"'],
  [
    "rep",
    "z = pm.exp(pm.cast(x, pm.fixed(8, 50)))",
    "pm.exp(pm.cast(x, pm.fixed(8, 50)))",
    "at most 44 fractional bits",
  ],
  ["rep", "z = pm.cast(x, pm.fixed(40, 60))", "pm.fixed(40, 60)", "does not fit the 128-bit ring"],
  ["rep", "z = x + pm.random(3, fx)", "pm.random(3, fx)", "belongs on one host"],
  ["mirror", "z = pm.load('k', dtype=fx)", "pm.load('k', dtype=fx)", "mirror"],
  ["alice", "z = pm.inverse(x @ x.T)", "pm.inverse(x @ x.T)", "ingular"],
  [
    "alice",
    "z = pm.load('missing', dtype=fx)",
    "pm.load('missing', dtype=fx)",
    'alice has stored nothing under "missing"',
  ],
  ["alice", "z = pm.ones((10**6, 10**6), fx)", "pm.ones((10**6, 10**6), fx)", "GB"],
  ["alice", "z = x + 'a'", "x + 'a'", "unsupported operand"],
  [
    "alice",
    "return pm.output('a', x), pm.output('a', x * 2)",
    "pm.output('a', x * 2)",
    'two outputs have the tag "a"',
  ],
  ["pm.host_placement('erin')", "z = -x", "f(np.ones((2, 3)), np.ones(4))", 'uses the host "erin"'],
  ["pm.host_placement('rep')", "z = pm.add(x, x, rep) + 1", "pm.add(x, x, rep) + 1", 'both named "rep"'],
  [
    "pm.replicated_placement('r', [alice, bob, bob])",
    "z = x",
    "pm.replicated_placement('r', [alice, bob, bob])",
    "3 different hosts",
  ],
])("on %s, %s is refused at its place", async (placement, statement, text, words) => {
  const { error, stdout } = await runMoose(inside(placement, statement));
  expect({ ...error, stdout }).toMatchObject({ text, message: expect.stringContaining(words), stdout: "" });
});

test.each(["z = x if x[0, 0] > y[0] else -x", "z = max(x[0, 0], y[0])", "z = (x > 0) and (x < 1)"])(
  "%s suggests mux",
  async (statement) => {
    const { error } = await runMoose(inside("rep", statement));
    expect(error).toMatchObject({
      message: 'This condition is secret-shared on "rep", so no host can tell which branch to take.',
      hint: expect.stringContaining("pm.mux(condition, a, b)"),
    });
  },
);

describe("a missing cast has a fix that works", () => {
  test.each([
    ["z = pm.sum(y, 0)", "Floats", "pm.sum(pm.cast(y, dtype=pm.fixed(24, 40)), 0)"],
    ["z = x * 2", "Floats", "pm.cast(x, dtype=pm.fixed(24, 40)) * 2"],
    ["z = pm.cast(x, fx) - x", "Floats", "pm.cast(x, fx) - pm.cast(x, dtype=pm.fixed(24, 40))"],
    [
      "z = pm.add_n([x, pm.cast(x, pm.int64)])",
      "Fixed",
      "pm.add_n([x, pm.cast(pm.cast(x, pm.int64), dtype=pm.fixed(24, 40))])",
    ],
  ])("%s", async (statement, argument, replacement) => {
    const program = inside("rep", statement, argument);
    const { error } = await runMoose(program);
    expect(error.fix.replacement).toBe(replacement);
    expect((await runMoose(program.replace(error.text, replacement))).status).toBe(0);
  });
});

test.each([
  ["f(1, 2, 3)", "takes 2 arguments, but 3 were given"],
  ["f(1, x=2)", "got argument 'x' twice"],
  ["f(1)", "is missing argument 'y'"],
  ["f(1, yy=2)", "has no parameter 'yy'"],
  ["f('a', [1])", "argument 'x' must be an array or a number, not str"],
  ["f([[1, 2]], [1])", "argument 'y' has shape (1,), but is declared as (n,), with n = 2"],
  ["f([[1]], np.array([0.5]))", "argument 'y' is float64, but the computation expects int64"],
  ["runtime.evaluate_computation(f, {'x': [[1]]})", "argument 'y' is missing"],
  ["runtime.evaluate_computation(f, {'x': [[1]], 'y': [1]}, ['lowring'])", 'there is no pass "lowring"'],
  ["runtime.read_value_from_storage('alice', 'k')", 'alice has stored nothing under "k"'],
  ["pm.LocalMooseRuntime(['a'], {'b': {}})", 'this runtime has no host "b"'],
  ["pm.set_current_runtime(None); f([[1]], [1])", "no default runtime"],
  ["pm.constant(1.0)", "This op has no placement"],
  ["pm.computation(lambda x: x)(1)", "parameter 'x' does not say which host supplies it"],
  ["pm.computation(lambda: None)()", "must return traced values, not NoneType"],
])("%s says what is wrong", async (call, words) => {
  const { error } = await runMoose(`
@pm.computation
def f(x: Floats(alice, shape=(1, "n")), y: pm.Argument(alice, dtype=pm.int64, shape=("n",))):
    with alice:
        return x * pm.cast(y, pm.float64)
${call}
`);
  expect(error.message).toContain(words);
});

test("a constant that comes from a data file gets a warning", async () => {
  const program = `
@pm.computation
def f():
    with alice:
        return pm.constant(np.loadtxt("pay.csv") * 2) + np.ones(2)
f()
`;
  const { warnings } = await runMoose(program, { files: { "pay.csv": "1\n2\n" } });
  expect(warnings).toMatchObject([
    { code: "data-in-constant", text: 'pm.constant(np.loadtxt("pay.csv") * 2)' },
  ]);
});

test("a secret op on one host's operands gets a hint, and stays secret", async () => {
  const { hints, evaluations } = await runMoose(inside("rep", "z = pm.sigmoid(x)"));
  expect(hints).toMatchObject([{ code: "free-on-host", text: "pm.sigmoid(x)" }]);
  expect(evaluations[0].cost.rounds).toBeGreaterThan(3);
});

test("a line in a loop warns once", async () => {
  const { warnings } = await runMoose(
    `${inside("bob", "z = pm.identity(x, placement=bob)")}for i in range(3): f([i], 0)\n`,
  );
  expect(warnings.map(({ text }) => text)).toEqual([
    "pm.identity(x, placement=bob)",
    "pm.identity(z, placement=carole)",
  ]);
});

test.each([
  ["fx", []],
  ["pm.ring64", []],
  ["pm.float64", ["plaintext-moves"]],
])("a sharing by hand in %s gives the right sum, and is judged", async (dtype, codes) => {
  const { stdout, warnings } = await runMoose(`
@pm.computation
def f(x: pm.Argument(alice, dtype=${dtype}), y: pm.Argument(bob, dtype=${dtype})):
    with alice:
        mask = pm.random(pm.shape(x), ${dtype})
        share = x - mask
    with bob:
        partial = share + y
    with carole:
        return pm.cast(pm.identity(mask) + partial, pm.float64)
print(f([1, 2], [30, 40])["output_0"].round(9))
`);
  expect(stdout).toBe("[31. 42.]\n");
  expect([...new Set(warnings.map(({ code }) => code))]).toEqual(codes);
});
