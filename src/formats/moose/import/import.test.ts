import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { writeNpy } from "../../npy.ts";
import { isMooseText } from "../detect.ts";
import { CIPHERTEXT, KEY } from "../testing/programs.ts";
import { expectClose, resultsOf, runText } from "../testing/runs.ts";
import { flattened, moose, SAMPLES } from "../testing/samples.ts";
import { OPERATORS } from "./import.ts";

const STORAGE = moose(`
  x:T = Input{arg_name = "x"}
  key:Z = Input{arg_name = "where"} @b
  query:Z = Constant{value = "{\\"select_columns\\": [\\"age\\"]}"} @b
  y:T = Load key query @b
  z:T = Mul x y @b
  name:Z = Constant{value = HostString("z")} @b
  saved:U = Save name z @b
  done:U = Output{tag = "done"} saved @b
`);

const DECRYPT = `k = Input{arg_name = "k"}: () -> AesKey () @Host(a)
c = Input{arg_name = "c"}: () -> AesTensor () @Host(b)
x = Decrypt: (AesKey, AesTensor) -> Tensor<Fixed128(24, 40)> (k, c) @Replicated(a, b, c)
y = Cast: (Tensor<Fixed128(24, 40)>) -> Tensor<Float64> (x) @Host(c)
z = Output{tag = "z"}: (Tensor<Float64>) -> Tensor<Float64> (y) @Host(c)`;

const PAIR = moose(`
  x:F = Constant{value = HostFloat64Tensor([1.0, 2.0])}
  !y:F = Sum{} x
`);

test.each(SAMPLES)("$name", async ({ text, results }) => {
  const { error, evaluation } = await runText(text);
  expect(error).toBeUndefined();
  expectClose(resultsOf(evaluation), flattened(results), 1e-4);
  expect(isMooseText(text)).toBe(true);
});

test("the tests use all 81 operators", () => {
  const texts = [...SAMPLES.map(({ text }) => text), STORAGE, DECRYPT].join("\n");
  expect(OPERATORS).toHaveLength(81);
  expect(OPERATORS.filter((operator) => !new RegExp(`= ${operator}[{:]`).test(texts))).toEqual([]);
});

describe("inputs", () => {
  const files = { "x.csv": "2\n3", "b/people.csv": "pay,age\n1,30\n2,40" };

  test("come from files, a host's own folder first, and strings from arguments", async () => {
    const { stdout } = await runText(STORAGE, {
      files: { ...files, "people.csv": "age\n0" },
      argv: ["where=people"],
    });
    expect(stdout).toBe("b/z = [[60.0], [120.0]]\n");
  });

  test("that are missing leave the graph to look at", async () => {
    const { diagnostics, evaluation, stdout } = await runText(STORAGE, { files });
    expect(diagnostics).toMatchObject([
      { severity: "warning", message: 'b needs "where", but there is no file where.txt.' },
    ]);
    expect([evaluation.traced.graph.size, stdout]).toEqual([8, ""]);
  });

  test("that cannot be read are an error at their op", async () => {
    const { error } = await runText(STORAGE, { files: { "x.npy": "nonsense" } });
    expect(error).toMatchObject({
      code: "bad-input",
      message: expect.stringContaining("x.npy"),
      at: { start: 4 },
    });
  });

  test("may be an AES key and ciphertext", async () => {
    const bits = (bytes) => {
      const all = Uint8Array.from(
        [...bytes].flatMap((byte) => [...byte.toString(2).padStart(8, "0")]),
        Number,
      );
      return writeNpy({ code: "b1", shape: [all.length], bytes: all });
    };
    expect(
      (await runText(DECRYPT, { files: { "k.npy": bits(KEY), "c.npy": bits(CIPHERTEXT) } })).stdout,
    ).toBe("z = 2.5\n");
  });
});

describe("a lowered file", () => {
  const { text } = SAMPLES.find(({ name }) => name.startsWith("masks"));

  test("is priced as it is written, shapes included", async () => {
    // A key, a shape of one length, and two words.
    expect((await runText(text)).evaluation.cost).toMatchObject({
      messages: 3,
      rounds: 1,
      bytes: 16 + 8 + 32,
    });
  });

  test("is proved private if its receiver could work the message out from its output", async () => {
    expect((await runText(text)).evaluation.compiled.privacy.proved).toBe(true);
  });

  test("is otherwise not proved, which is no error", async () => {
    const { evaluation, diagnostics, stdout } = await runText(text.replace("clear = Sub", "clear = Mul"));
    expect(evaluation.compiled.privacy.proved).toBe(false);
    expect(diagnostics).toMatchObject([{ severity: "hint", message: expect.stringContaining("not proved") }]);
    expect(stdout).toContain("none = [0, 0]");
  });
});

test.each([
  ["ops in any order", PAIR.split("\n").reverse().join("\n")],
  [
    "comments, blank lines and Windows line ends",
    `// one\r\n// two\r\n\r\n${PAIR.replaceAll("\n", " // op\r\n")}// end`,
  ],
  ["no braces, as Moose prints", PAIR.replace("Sum{}", "Sum")],
  ["spaces in a list, and an op on several lines", PAIR.replace("[1.0, 2.0]", "[ 1.0,\n 2e0 ]")],
  ["no operand list", PAIR.replace("() @", "@")],
  ["roles that only the printer writes", PAIR.replaceAll("(a)", "(my host:1)")],
  ["an old name", PAIR.replace("Sum{}", "HostMean{}").replace("1.0, 2.0", "2, 4")],
  [
    "an output of release 0.2.2",
    PAIR.replace('out_y = Output{tag = "y"}', "y2 = Output").replace(/\by\b/g, "t").replace("y2", "y"),
  ],
])("reads %s", async (_, text) => {
  expect((await runText(text)).stdout).toBe("y = 3.0\n");
});

test.each([
  ["Sum{}", "Summ{}", 'Moose has no operator "Summ".', "Summ"],
  ["Sum{}", "Sum{axes = 0}", 'Sum has no attribute "axes".', "Sum{"],
  ["Sum{}", "Sum{axis = 3}", "sum has no axis 3 to work on: there is only 1.", "Sum{"],
  ["Sum{}", "Add", "Add takes 2 operands, not 1.", "Add"],
  ["(x) @", "(q) @", 'No op is named "q".', "Sum"],
  ["(x) @", "(y) @", "y depends on its own result.", "Sum"],
  ["y = Sum", "x = Sum", "Two ops are named x.", "Sum"],
  ["2.0]", "[2.0]]", "The value of Constant must be made of numbers.", "Constant"],
  [
    "-> HostFloat64Tensor (x)",
    "-> HostBitTensor (x)",
    "This op gives float64[], but is declared as HostBitTensor.",
    "Sum",
  ],
  ["-> HostFloat64Tensor (x)", "-> Floats (x)", 'Moose has no type "Floats".', "Sum"],
  ["(x) @Host(a)", "(x)", "Expected a placement, such as @Host(alice), but the line ends.", "\nout_y"],
  ["@Host(a)", "@Replicated(a, a, b)", "@Replicated needs 3 different roles.", "@Replicated"],
  ['"y"', '"y', "Expected a closing quote, or a valid escape, but the line ends.", "\n"],
])("%s as %s is refused at its place", async (from, to, message, place) => {
  const text = PAIR.replace(from, to);
  const { error } = await runText(text);
  expect(error.message).toBe(message);
  expect(text.slice(error.at.start, error.at.start + place.length)).toBe(place);
});

test("a file with seeded damage runs, or is refused with a diagnostic", { timeout: 300_000 }, async () => {
  const texts = [...SAMPLES.map(({ text }) => text), STORAGE];
  const tokens = texts.map((text) => text.match(/\w+|\W/g));
  const words = [...new Set(tokens.flat()), ...OPERATORS, "4294967296", "-1", "1e999", "__proto__", "\\"];
  const edit = fc.tuple(
    fc.nat(),
    fc.constantFrom("swap", "swap", "drop", "insert"),
    fc.constantFrom(...words),
  );
  const property = fc.asyncProperty(
    fc.nat(texts.length - 1),
    fc.array(edit, { minLength: 1, maxLength: 2 }),
    async (which, edits) => {
      const pieces = [...tokens[which]];
      for (const [seed, kind, word] of edits) {
        // Swapping like for like gets past the parser, to the rules and the pipeline.
        const sort = (token) =>
          OPERATORS.includes(token)
            ? "op"
            : token
                .replace(/^(.).*/s, "$1")
                .replace(/[a-z]/, "a")
                .replace(/[A-Z]/, "A")
                .replace(/\d/, "0");
        const places = [...pieces.keys()].filter((at) => kind !== "swap" || sort(pieces[at]) === sort(word));
        pieces.splice(
          places[seed % places.length] ?? 0,
          Number(kind !== "insert"),
          ...(kind === "drop" ? [] : [word]),
        );
      }
      const text = pieces.join("");
      for (const { code, message, at } of (await runText(text)).diagnostics) {
        expect(code, message).not.toBe("internal-error");
        expect(at.start <= at.end && at.end <= text.length).toBe(true);
      }
    },
  );
  await fc.assert(property, { seed: 9, numRuns: 1000 });
});
