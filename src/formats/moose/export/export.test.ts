import { describe, expect, test } from "vitest";
import { totalCost } from "#analyse/cost.ts";
import { DiagnosticError } from "#ir/diagnostic.ts";
import { send } from "#ir/ops/messages.ts";
import { drive } from "#ir/task.ts";
import { exportBundle } from "#pipeline/moose-export.ts";
import { PHYSICAL_PROGRAMS, PROGRAMS, withOwnOp } from "../testing/programs.ts";
import {
  engine,
  evaluationOf,
  evaluationsOf,
  expectClose,
  exported,
  FORMS,
  GALLERY,
  resultsOf,
  runText,
  toleranceOf,
} from "../testing/runs.ts";

const PRODUCT = `
@pm.computation
def product(x: Fixed(alice), y: Fixed(bob)):
    with rep:
        z = pm.relu(x * y)
    return pm.cast(z, pm.float64, placement=carole)
product(np.array([1234.5, -3]), np.array([2.0, 5]))
`;

async function expectRoundTrip(evaluation, form) {
  const back = await runText((await exported(evaluation, form)).text);
  expect(back.error).toBeUndefined();
  expectClose(resultsOf(back.evaluation), resultsOf(evaluation), toleranceOf(evaluation, form));
  expect(back.evaluation.compiled.privacy.proved).toBe(true);
  if (form === "moose") return;
  const { rounds, bytes, messages } = await drive(
    totalCost(await drive(evaluation.exported()), evaluation.traced.hosts),
  );
  expect(back.evaluation.cost).toMatchObject({ rounds, bytes, messages });
}

async function refusalOf(program: string, form, options = {}, supply = "arguments") {
  const evaluation = await evaluationOf(program, options);
  const error = await exported(evaluation, form, supply).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(DiagnosticError);
  const { at, message } = error.diagnostic;
  return { message, text: evaluation.sources.get(at.source).slice(at.start, at.end) };
}

describe.each(FORMS)("--to %s", { timeout: 120_000 }, (form) => {
  test.each(GALLERY)("$name gives the same results when it is read back", async ({ source }) => {
    await expectRoundTrip((await evaluationsOf(source)).at(-1), form);
  });

  const programs = form === "moose" ? PROGRAMS : [...PROGRAMS, ...PHYSICAL_PROGRAMS];
  test.each(programs)("$name: the same results when it is read back", async ({ source }) => {
    await expectRoundTrip(await evaluationOf(source), form);
  });

  test("of a file of host ops is that file", async () => {
    const { text } = await exported(await evaluationOf(PRODUCT), "moose-physical");
    expect((await exported((await runText(text)).evaluation, form)).text).toBe(text);
  });

  test("holds nothing of the call's data or of the seed", async () => {
    const { text } = await exported(await evaluationOf(PRODUCT), form, "arguments");
    const other = await evaluationOf(PRODUCT.replace("1234.5", "4e9"), { seed: 7 });
    expect((await exported(other, form, "arguments")).text).toBe(text);
    expect(text).toContain('Input{arg_name = "x"}');
    expect(text).not.toMatch(/1234|HostSeed\(|HostPrfKey\(/);
  });

  test("refuses a constant from a data file, unless data is asked for", async () => {
    const program = `
@pm.computation
def f():
    return pm.constant(np.loadtxt("pay.csv"), placement=alice)
f()`;
    const files = { "pay.csv": "31.5\n44" };
    expect((await refusalOf(program, form, { files })).message).toContain("comes from pay.csv");
    expect((await exported(await evaluationOf(program, { files }), form)).text).toContain("31.5");
  });

  test("refuses the user's own op on a host, at its line", async () => {
    expect((await refusalOf(withOwnOp("alice"), form)).text).toBe("squares(y)");
  });

  test("refuses an integer that a float would change", async () => {
    const program = `
@pm.computation
def f(n: pm.Argument(alice, dtype=pm.uint64)):
    return n
f(2**60 + 1)`;
    expect((await refusalOf(program, form)).message).toContain("past 2^53");
  });

  test("the cluster's file reads the data files of the bundle, and saves what the job must not see", async () => {
    const evaluation = await evaluationOf(PRODUCT);
    const bundle = (withData) => drive(exportBundle(evaluation, engine.runtime, { form, withData }));
    const companions = [
      "product.moose",
      "product.cluster.moose",
      "product.session",
      "roles.json",
      "README.md",
    ];
    expect([...(await bundle(false)).keys()]).toEqual(companions);
    const files = await bundle(true);
    const { stdout } = await runText(files.get("product.cluster.moose"), {
      files: Object.fromEntries(files),
    });
    expect(stdout).toBe("carole/result_output_0.npy = [2469.0, 0.0]\n");
    expect(files.get("README.md")).toMatch(/\| carole \| the result of relu on line \d+: revealed to it \|/);
  });

  test("names stay text in every companion", async () => {
    const evaluation = await evaluationOf(PROGRAMS.find(({ name }) => name.includes("awkward")).source);
    const files = await drive(exportBundle(evaluation, engine.runtime, { form, withData: true }));
    for (const path of files.keys()) expect(path).toMatch(/^(?:[A-Za-z0-9]+\/)?\w[\w.-]*$/);
    expect(JSON.parse(files.get("roles.json"))).toMatchObject({ 'a b"\n-': "ab", ab: "ab2" });
  });
});

describe("the logical export", () => {
  test("of a computation that is never called needs no shapes", async () => {
    const { text } = await exported(
      await evaluationOf(PRODUCT.replace(/^product\(.*/m, "")),
      "moose",
      "arguments",
    );
    const { stdout } = await runText(text, { files: { "x.csv": "3", "y.csv": "4" } });
    expect(stdout).toBe("output_0 = [[12.0]]\n");
  });

  test("warns where Moose's own protocol is imprecise", async () => {
    const warningsAt = async (dtype) =>
      (
        await exported(
          await evaluationOf(`fx = ${dtype}${PRODUCT.replace("pm.relu", "pm.sigmoid")}`),
          "moose",
        )
      ).warnings;
    expect(await warningsAt("pm.fixed(24, 40)")).toMatchObject([{ code: "imprecise-on-moose" }]);
    expect(await warningsAt("pm.fixed(14, 23)")).toEqual([]);
  });

  test.each([
    ["pm.cast(x, pm.fixed(14, 8))", "fractional bits of a secret"],
    ["pm.cast(x, pm.int64)", "round a number"],
    ["x[:, 1:]", "needs the shape"],
  ])("names the line of %s", async (expression, reason) => {
    const program = `
@pm.computation
def f(a: Fixed(alice)):
    with rep:
        x = a * a
        y = ${expression}
    return pm.identity(y, placement=bob)`;
    expect(await refusalOf(program, "moose")).toEqual({
      message: expect.stringContaining(reason),
      text: expression,
    });
  });
});

describe("the privacy check of the physical export", () => {
  async function unproved(change: (text: string) => string) {
    const { text } = await exported(await evaluationOf(PRODUCT), "moose-physical");
    const changed = change(text);
    expect(changed).not.toBe(text);
    const { evaluation, diagnostics } = await runText(changed);
    return !evaluation.compiled.privacy.proved && diagnostics.map(({ code }) => code).join() === "not-proved";
  }

  test("leaves unmasked only what our own lowering reveals", async () => {
    const evaluation = await evaluationOf(PRODUCT);
    const back = (await runText((await exported(evaluation, "moose-physical")).text)).evaluation;
    const reveals = ({ compiled: { physical } }) =>
      Array.from({ length: physical.size }, (_, node) => physical.match(node, send))
        .filter((message) => message?.purpose === "reveal")
        .map(({ to }) => to);
    expect(reveals(back)).toEqual(["carole"]);
    expect(reveals(evaluation)).toEqual(["carole"]);
  });

  test("catches a draw that is used twice", async () => {
    expect(await unproved((text) => text.replace(/sync_key = \w+/g, "sync_key = 01"))).toBe(true);
  });

  test("catches a key that is written in the file", async () => {
    const literal = `Constant{value = HostPrfKey(${"ab".repeat(16)})}:`;
    expect(await unproved((text) => text.replaceAll("PrfKeyGen:", literal))).toBe(true);
  });

  test("catches each message that is not cut to its width", async () => {
    const { text } = await exported(await evaluationOf(PRODUCT), "moose-physical");
    const cuts = [...text.matchAll(/^(and_\d+) = And.*\(((?:add|sub)_\d+), \w+\) @.*\n.*Send.*\(\1\)/gm)];
    expect(cuts.length).toBeGreaterThan(2);
    for (const [lines, cut, whole] of cuts)
      expect(await unproved((all) => all.replace(lines, lines.replace(`(${cut})`, `(${whole})`))), cut).toBe(
        true,
      );
  });
});
