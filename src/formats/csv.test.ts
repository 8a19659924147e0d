import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { finish } from "#ir/task.ts";
import { floatsOf } from "#ir/tensor.ts";
import { readCsvTensor } from "./csv.ts";
import { FormatError } from "./format-error.ts";

function read(text: string, columns?: string[]) {
  const tensor = finish(readCsvTensor(new TextEncoder().encode(text), columns));
  const [rows, width] = tensor.shape;
  return Array.from({ length: rows }, (_, row) => [
    ...floatsOf(tensor).subarray(row * width, (row + 1) * width),
  ]);
}

describe("gives the clean file's result", () => {
  test.each([
    ["clean", "age,pay\n31,1200.5\n45,-0.25\n"],
    ["no header", "31,1200.5\n45,-0.25"],
    ["a byte order mark and CRLF", "\ufeff31,1200.5\r\n45,-0.25\r\n"],
    ["old Macintosh line ends", "age,pay\r31,1200.5\r45,-0.25\r"],
    ["semicolons and decimal commas", "age;pay\n31;1200,5\n45;-0,25\n"],
    ["those with no header", "31;1.200,5\n45;-0,25\n"],
    ["tabs", "age\tpay, net\n31\t1200.5\n45\t-0.25\n"],
    ["quotes and thousands", '"age","pay"\n"31","1,200.5"\n"45","-0.25"\n'],
    ["spaces", " age , pay \n 31 , 1 200.5\n 45 , −0.25 \n"],
    ["a title", "Payroll, March 2024\n\nage,pay\n31,1200.5\n45,-0.25\n"],
    ["a title with a year", "Payroll,2024\nage,pay\n31,1200.5\n45,-0.25\n"],
    ["a padded title", "Payroll,\n,\nage,pay\n31,1200.5\n45,-0.25\n"],
    ["a title and no header", "Payroll\n31,1200.5\n45,-0.25\n"],
    ["a separator line", "sep=;\nage;pay\n31;1200,5\n45;-0,25\n"],
    ["a line of units", "age,pay\nyears,euros\n31,1200.5\n45,-0.25\n"],
    ["empty rows", "\nage,pay\n\n31,1200.5\n,\n45,-0.25\n\n\n"],
    ["empty columns at the edges", ",age,pay,\n,31,1200.5,\n,45,-0.25,\n"],
    ["comments", "# made in 2024\nage,pay\n31,1200.5\n# checked\n45,-2.5e-1\n"],
    ["a line break in a name", '"age\nin years",pay\n31,1200.5\n45,-0.25\n'],
  ])("%s", (_, text) => {
    expect(read(text)).toEqual([
      [31, 1200.5],
      [45, -0.25],
    ]);
  });
});

test("a blank, or a word for one, is NaN", () => {
  expect(read("a,b,c\n1,,NA\n,inf,nan\n")).toEqual([
    [1, NaN, NaN],
    [NaN, Infinity, NaN],
  ]);
});

test("columns are chosen by name, in the order asked for, past text and titles", () => {
  const text = 'Staff\nname,2023,2024\n"Lee, A",1,2\nBo,3,4\n';
  expect(read(text, ["2024", "2023"])).toEqual([
    [2, 1],
    [4, 3],
  ]);
  expect(read("#,x,y\n,m,s\n1,2,3\n", ["y"])).toEqual([[3]]);
  expect(read("Age,x,X\n1,2,3\n", ["age", "X"])).toEqual([[1, 3]]);
  expect(read("# x,y\n1,2\n", ["x"])).toEqual([[1]]);
});

test("another cell settles what 1.234 and 1,234 mean", () => {
  expect(read("1.234;0,5\n")).toEqual([[1234, 0.5]]);
  expect(read("1,234;0,5\n")).toEqual([[1.234, 0.5]]);
  expect(read('"1,234",0.5\n')).toEqual([[1234, 0.5]]);
  expect(read("1.234,5\n")).toEqual([[1.234, 5]]);
});

describe("names the place and the cause", () => {
  test.each([
    ["name,pay\nAnn,1\n", undefined, 'column "name" has text on line 2 ("Ann")'],
    ["name,pay\nAnn,1\n", ["name"], 'column "name" has text on line 2 ("Ann")'],
    ['a,b\n1,2\n3,4\n\n"x\ny",5\n', undefined, 'column "a" has text on line 5'],
    ["a,b\n1,2\n", ["c"], 'no column "c": the header on line 1 has "a", "b"'],
    ["1,2\n", ["a"], "no header"],
    ["a,a\n1,2\n", ["a"], 'two columns called "a"'],
    ["a,b\n1,2\n3,4\n5\n", undefined, "line 4 has 1 cell, but the other rows have 2"],
    ["a,b\n1,2,9\n3,4\n5,6\n", undefined, "line 2 has 3 cells"],
    ["1,x,3\n4,5,6\n7,8,9\n", undefined, "line 1 mixes numbers with text"],
    ["a,b\n1,x\n4,5\n7,8\n", undefined, 'column "b" has text on line 2'],
    ["name,pay\nAnn,?\nBo,2\nCy,3\n", ["pay"], 'column "pay" has text on line 2'],
    ["pay\nunknown\n2\n3\n", undefined, "could be a header under a title"],
    ["a,b\n1,2\n# 3,4\n5,6\n", undefined, 'column "a" has text on line 3'],
    ["name,pay\nAnn,1\nBo,2\nTotal,3\n", ["pay"], 'line 4 ("Total") could be data or a summary'],
    ["a,b\nx,y\n", undefined, 'column "a" has text on line 2'],
    ["a;b\n1.234;5\n", undefined, '"1.234" could be 1.234 or 1234'],
    ["a;b\n1.5;2,5\n", undefined, "line 2 has a decimal point"],
    ["price\n1,5\n2,25\n", undefined, "two columns or one number with a decimal comma"],
    ["price\n1\n\n2\n", undefined, "line 3 is empty"],
    [",0,1\n0,5,6\n", undefined, "a header that numbers the columns"],
    ['a,b\n1,2\n"3,4\n', undefined, "line 3 has a quotation mark"],
    ["a,b\n", undefined, "no rows of numbers"],
    ["\n\n", undefined, "empty"],
    ["1\0,\x002\0", undefined, "not UTF-8"],
  ])("%j", (text, columns, message) => {
    expect(() => read(text, columns)).toThrow(FormatError);
    expect(() => read(text, columns)).toThrow(message);
  });
});

test("any matrix survives being written in any dialect", () => {
  const matrices = fc
    .integer({ min: 2, max: 5 })
    .chain((width) =>
      fc.array(
        fc.array(fc.double({ noNaN: true, noDefaultInfinity: true }), { minLength: width, maxLength: width }),
        { minLength: 1 },
      ),
    );
  const dialects = fc.constantFrom([",", "."], [";", ","], ["\t", ","], ["\t", "."], [";", "."]);
  fc.assert(
    fc.property(matrices, dialects, fc.boolean(), (rows, [delimiter, mark], hasHeader) => {
      const lines = rows.map((row) =>
        row.map((value) => value.toExponential(17).replace(".", mark)).join(delimiter),
      );
      const header = hasHeader ? [rows[0].map((_, column) => `x${column}`).join(delimiter)] : [];
      expect(read([...header, ...lines].join("\r\n"))).toEqual(
        rows.map((row) => row.map((value) => value + 0)),
      );
    }),
    { seed: 1 },
  );
});

test("a long file is read in pieces, whose edges may fall inside quotes", () => {
  const text = `note,n\n${Array.from({ length: 20_000 }, (_, n) => `"line\n""${n}"", end",${n}\n`).join("")}`;
  expect(read(text, ["n"]).flat()).toEqual(Array.from({ length: 20_000 }, (_, n) => n));
  expect([...readCsvTensor(new TextEncoder().encode(text), ["n"])].length).toBeGreaterThan(5);
});
