import { describe, expect, test } from "vitest";
import { runPython } from "./testing/run.ts";

describe("a limit ends the run at its line, whatever the program catches", () => {
  test.each([
    ["[0] * 10**12", "items"],
    ["list(range(10**12))", "items"],
    ["10**10**10", "bits"],
    ["1 << 10**10", "bits"],
    ["math.factorial(10**9)", "bits"],
    ["'a' * 10**12", "characters"],
    ["'a'.center(10**12)", "characters"],
    ["bytes(10**12)", "characters"],
    ["print('a' * 2000)", "characters"],
    ["while True: pass", "steps"],
    ["sum(itertools.count())", "steps"],
    ["-1 in itertools.count()", "steps"],
  ])("%s", async (line, unit) => {
    const text = `import itertools, math\ntry:\n    ${line}\nexcept BaseException: print('caught')\nfinally: print('finally')`;
    const { diagnostic, underlined, stdout } = await runPython(text, { maxSteps: 50_000, maxOutput: 1000 });
    expect(diagnostic).toMatchObject({
      code: "limit",
      message: expect.stringMatching(`limit of [\\d,]+ ${unit}.$`),
    });
    expect([underlined, stdout]).toEqual([line, ""]);
  });
});

const NESTED = `
import copy, json
def nest(wrap, core):
    for _ in range(20_000): core = wrap(core)
    return core
deep = lambda: nest(lambda x: [x], [])
def by_key(x): return sorted([x], key=by_key)
class Endless:
    def __getattr__(self, name): return self.other
    def __hash__(self): return hash(self)
    def __repr__(self): return repr([Endless()])
    def __add__(self, other): return self + other
`;

describe("endless depth is a RecursionError, which the program can catch", () => {
  test.each([
    "repr(deep())",
    "deep() == deep()",
    "json.dumps(deep())",
    "json.loads('[' * 20_000)",
    "copy.deepcopy(deep())",
    "hash(nest(lambda x: (x,), ()))",
    "next(nest(lambda source: map(abs, source), [1]))",
    "next(nest(lambda source: (x for x in source), [1]))",
    "by_key(1)",
    "Endless().name",
    "hash(Endless())",
    "repr(Endless())",
    "Endless() + 1",
  ])("%s", async (line) => {
    const { stdout } = await runPython(`${NESTED}try: ${line}\nexcept RecursionError: print('caught')`);
    expect(stdout).toBe("caught\n");
  });
});

test("a raised recursion limit goes far beyond the JavaScript stack, also through built-ins", async () => {
  const text = `
import sys
sys.setrecursionlimit(100_000)
def plain(n): return n and 1 + plain(n - 1)
def through_sum(n): return n and 1 + sum(through_sum(n - 1) for _ in [0])
print(plain(90_000), through_sum(20_000))`;
  expect((await runPython(text)).stdout).toBe("90000 20000\n");
});
