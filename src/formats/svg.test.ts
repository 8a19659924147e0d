import { expect, test } from "vitest";
import { finish } from "#ir/task.ts";
import { dotProduct, regression } from "#layout/testing/subjects.ts";
import { toSvg } from "./svg.ts";

function textsOf(svg) {
  return [...svg.matchAll(/<text[^>]*>([^<]*)</g)].map(([, text]) => text);
}

test("shows the hosts, the ops with their types, and the messages with their sizes and rounds", () => {
  const subject = dotProduct();
  expect(textsOf(finish(toSvg(subject, "logical")))).toEqual(
    expect.arrayContaining([
      "alice",
      "bob",
      "carole",
      "rep",
      "input x",
      "float64 1×3",
      "dot",
      "fixed(14,23) 1×1",
    ]),
  );
  expect(textsOf(finish(toSvg(subject, "physical")))).toEqual(
    expect.arrayContaining(["keys", "16 B", "round 1", "reveal"]),
  );
});

test.each(["logical", "physical"])(
  "the %s graph stands alone, with every colour and number filled in",
  (level) => {
    expect(finish(toSvg(regression(), level))).not.toMatch(/var\(|undefined|NaN|Infinity|class=/);
  },
);

test("names stay text", () => {
  const subject = dotProduct(
    ['<img src=x onerror="a()">', "]]>&amp;\u0000\ud800", "var(--text)"],
    "</text><script>",
  );
  const svg = finish(toSvg({ ...subject, name: "</title><a>" }, "physical"));
  const tags = new Set([...svg.matchAll(/<(\w+)/g)].map(([, tag]) => tag));
  expect(tags).toEqual(new Set(["svg", "title", "rect", "text", "g", "path"]));
  expect(textsOf(svg)).toEqual(expect.arrayContaining(["]]&#62;&#38;amp;\uFFFD\uFFFD", "var(--text)"]));
});
