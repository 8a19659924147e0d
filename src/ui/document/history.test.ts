import { expect, it } from "vitest";
import type { Cell } from "#formats/notebook.ts";
import { applyChange, inverseOf } from "./history.ts";

const cell = (id: string, source = id): Cell => ({ id, kind: "code", source });

it("undoes a move without undoing what was typed after it", () => {
  const move = { at: 1, before: [cell("b"), cell("c")], after: [cell("c"), cell("b")] };
  const typed = [cell("a"), cell("c", "typed"), cell("b")];
  expect(applyChange(typed, inverseOf(typed, move))).toEqual([cell("a"), cell("b"), cell("c", "typed")]);
});

it("brings back on redo what was typed into a cell whose making was undone", () => {
  const split = { at: 0, before: [cell("a", "1\n2")], after: [cell("a", "1"), cell("b", "2")] };
  const typed = [cell("a", "1"), cell("b", "2 + 2")];
  const undo = inverseOf(typed, split);
  const undone = applyChange(typed, undo);
  expect(undone).toEqual(split.before);
  expect(applyChange(undone, inverseOf(undone, undo))).toEqual(typed);
});
