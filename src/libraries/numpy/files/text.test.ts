import fc from "fast-check";
import { expect, test } from "vitest";
import { filesOf } from "#python/testing/run.ts";
import { runNumPy } from "../testing/run.ts";

const read = (content: string, call: string) =>
  runNumPy(`print(np.${call}.tolist())`, { files: filesOf({ "t.csv": content }) });
const READERS = [
  "loadtxt('t.csv', delimiter=',', skiprows=1)",
  "genfromtxt('t.csv', delimiter=',', skip_header=1)",
];

test.each(["a,b\r\n1.5,2\r\n3,4\r\n", "a,b\r1.5,2\r3,4", "\ufeffa,b\n\n1.5, 2\n\n3,4\n\n"])(
  "%j reads as the clean file does",
  async (content) => {
    for (const call of READERS) expect((await read(content, call)).stdout).toBe("[[1.5, 2.0], [3.0, 4.0]]\n");
  },
);

test("a byte order mark does not spoil the first number", async () => {
  expect((await read("\ufeff1,2", "genfromtxt('t.csv', delimiter=',')")).stdout).toBe("[1.0, 2.0]\n");
});

test.each([
  ["a;b\n1,5;2\n3,5;4\n", "pass delimiter=';'"],
  ["a\tb\n1\t2\n3\t4\n", "pass delimiter='\\t'"],
  ['a,b\n"1",2\n"3",4\n', "quotechar"],
])("%j is refused with its cause, rather than read as NaN", async (content, cause) => {
  for (const call of READERS) expect((await read(content, call)).diagnostic?.hint).toContain(cause);
});

test("decimal commas, a header and a title are named too", async () => {
  expect((await read("1,5;2\n", "genfromtxt('t.csv', delimiter=';')")).diagnostic?.hint).toContain(
    "decimal comma",
  );
  expect((await read("a,b\n1,2\n", "loadtxt('t.csv', delimiter=',')")).diagnostic?.hint).toContain(
    "skiprows=1",
  );
  expect((await read("Pay\na,b\n1,2\n", "genfromtxt('t.csv', delimiter=',')")).diagnostic?.hint).toContain(
    "title",
  );
  expect((await read("a\0,\0b\0", READERS[0])).diagnostic?.message).toContain("t.csv: this is not UTF-8");
});

test("a rerun gets its own copy of a file that was parsed before, and the same warnings", async () => {
  const bytes = new TextEncoder().encode("a,b\n1,2\n");
  const program = `a = np.${READERS[0]}; print(a); a[:] = 0; np.genfromtxt('t.csv', delimiter=',')`;
  for (let run = 0; run < 3; run++) {
    const { stdout, warnings } = await runNumPy(program, { files: filesOf({ "t.csv": bytes }) });
    expect(stdout).toBe("[1. 2.]\n");
    expect(warnings.map(({ message }) => message)).toEqual([
      expect.stringContaining("'a' on line 1 of t.csv"),
    ]);
  }
});

test("the quick way through plain numbers agrees with the general one, which a list of comment marks takes", async () => {
  const cell = fc.oneof(
    { arbitrary: fc.double({ noNaN: true, noDefaultInfinity: true }).map(String), weight: 6 },
    { arbitrary: fc.stringMatching(/^ ?[+-]?\d{1,9}(\.\d{0,9})? ?$/), weight: 20 },
    fc.constantFrom("", " ", ".", "-", "1e", "1.2.3", "0x1e", "nan", "a b", "1#2", "\u00a01", "1e5 ", "-0"),
  );
  const table = fc.array(fc.array(cell, { minLength: 2, maxLength: 3, size: "xsmall" }), {
    minLength: 1,
    maxLength: 3,
  });
  const reader = fc.constantFrom("loadtxt", "genfromtxt");
  const options = fc.constantFrom("", "dtype=int", "dtype='f4'", "usecols=(1, 0)", "usecols=1");
  const property = fc.asyncProperty(
    table,
    fc.constantFrom(",", "\t", " ", null),
    reader,
    options,
    async (rows, divider, name, more) => {
      const content = rows.map((cells) => cells.join(divider ?? "  ")).join("\n");
      const outcome = async (comments: string) => {
        const delimiter = divider ? JSON.stringify(divider) : "None";
        const { stdout, diagnostic } = await read(
          content,
          `${name}('t.csv', delimiter=${delimiter}, comments=${comments}, ${more})`,
        );
        return [stdout, diagnostic?.message];
      };
      expect(await outcome("'#'")).toEqual(await outcome("['#']"));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 200 });
});
