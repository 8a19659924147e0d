import { expect, it } from "vitest";
import { compareRows } from "./compare.ts";

const rowsOf = (...texts: string[]) =>
  texts.map((text, index) => ({ key: text, label: text, line: { source: "a", number: index + 1 } }));

it("follows lines that moved or were edited, and tells of those that came and went", () => {
  const compared = compareRows(rowsOf("x * x", "new", "kept"), rowsOf("x + x", "kept", "gone"));
  expect(compared.map(({ row, before, fate }) => [row.label, fate ?? before.label])).toEqual([
    ["x * x", "x + x"],
    ["new", "new"],
    ["kept", "kept"],
    ["gone", "gone"],
  ]);
});
