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
    ["re.match('(a*)*b', 'a' * 50)", "steps"],
  ])("%s", async (line, unit) => {
    const text = `import itertools, math, re\ntry:\n    ${line}\nexcept BaseException: print('caught')\nfinally: print('finally')`;
    const { diagnostic, underlined, stdout } = await runPython(text, { maxSteps: 50_000, maxOutput: 1000 });
    expect(diagnostic).toMatchObject({
      code: "limit",
      message: expect.stringMatching(`limit of [\\d,]+ ${unit}.$`),
    });
    expect([underlined, stdout]).toEqual([line, ""]);
  });
});

describe("memory is metered", () => {
  const options = { maxObjectBytes: 20_000_000 };

  test.each([
    "while True: kept.append([0] * 100_000)",
    "while True: kept = [kept, 1.5]",
    "while True: kept.append('ab' * 100_000)",
    "while True: kept.append(text + str(len(kept)))",
    "while True: kept.append(text.upper())",
    "while True: kept.append(1 << 100_000)",
    "while True: kept.append(set(range(1000)))",
    "while True: kept = lambda kept=kept: kept",
    "while True: Node.last = Node(Node.last)",
  ])("%s", async (line) => {
    const setUp =
      "kept, text = [], 'a' * 100_000\nclass Node:\n  last = None\n  def __init__(self, last): self.last = last";
    const text = `${setUp}\ntry:\n  ${line}\nexcept BaseException: pass`;
    const { diagnostic } = await runPython(text, options);
    expect(diagnostic.message).toBe("The program's objects passed the limit of 0.02 GB.");
    expect([line, "  def __init__(self, last): self.last = last"].map((each) => each.trim())).toContain(
      text.split("\n")[text.slice(0, diagnostic.at.start).split("\n").length - 1].trim(),
    );
  });

  test("garbage does not count, and what is shared counts once", async () => {
    const text = `
row, text = [0.5] * 200_000, 'a' * 1_000_000
table = [{'row': row, 'text': text} for _ in range(1000)]
table.append(table)
for _ in range(100): copy = row[:]
print('done')`;
    expect(await runPython(text, options)).toMatchObject({ stdout: "done\n", diagnostic: undefined });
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
