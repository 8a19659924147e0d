import { expect, it } from "vitest";
import { asOnTerminal, clip } from "./clip.ts";

it("shows what a terminal would be left showing", () => {
  expect(asOnTerminal("10%\r20%\r\n\x1b[1;31mred\x1b[0m [1m")).toBe("20%\nred [1m");
});

it("keeps the ends of a text only when there is a middle to leave out", () => {
  expect(clip("1\n2\n3\n4", 2)).toBeUndefined();
  expect(clip("1\n2\n3\n4\n5", 2)).toEqual({ head: "1\n2", tail: "4\n5" });
  expect(clip("x".repeat(1e6), 1)).toEqual({ head: "x".repeat(200), tail: "x".repeat(200) });
});
