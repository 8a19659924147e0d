import { expect, test } from "vitest";
import { formatBytes as onPage } from "#ui/inspector/format.ts";
import { formatBytes, shorten } from "./words.ts";

test.each([
  [0, "0 B"],
  [999, "999 B"],
  [1410, "1.41 kB"],
  [999_600, "1 MB"],
  [25_000_000_000, "25 GB"],
  [Number.NaN, "? B"],
])("%d bytes are %s, in the worker and on the page", (bytes, text) => {
  expect([formatBytes(bytes), onPage(bytes)]).toEqual([text, text]);
});

test("shortening keeps characters whole", () => {
  expect([shorten("alice", 5), shorten("carole", 5), shorten("a😀😀😀😀", 3)]).toEqual([
    "alice",
    "caro…",
    "a😀…",
  ]);
});
