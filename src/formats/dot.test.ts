import { expect, test } from "vitest";
import { totalCost } from "#analyse/cost.ts";
import { finish } from "#ir/task.ts";
import { dotProduct } from "#layout/testing/subjects.ts";
import { toDot } from "./dot.ts";

test("a logical graph has a cluster for each placement, and marks what is secret", () => {
  const dot = finish(toDot(dotProduct(), "logical"));
  expect([...dot.matchAll(/^ {4}label="(.*?)"/gm)].map(([, label]) => label)).toEqual([
    "alice",
    "bob",
    "rep: replicated on alice, bob, carole",
    "carole",
  ]);
  expect(dot).toContain('n4 [label="dot\\nfixed(14,23) 1×1"];');
  expect(dot.match(/n\d+ -> .*/g)).toEqual([
    "n0 -> n1;",
    "n2 -> n3;",
    "n1 -> n4;",
    "n3 -> n4;",
    'n4 -> n5 [color="black:invis:black"];',
    "n5 -> n6;",
  ]);
});

test("a physical graph has every host op, and its messages add up to the cost", () => {
  const subject = dotProduct();
  const dot = finish(toDot(subject, "physical"));
  expect(dot.match(/^ {4}n\d+ /gm)).toHaveLength(subject.priced.physical.size);
  const sizes = [...dot.matchAll(/label="(\d+) B\\nround \d"/g)].map(([, bytes]) => Number(bytes));
  expect(sizes.reduce((a, b) => a + b)).toBe(finish(totalCost(subject.priced, subject.hosts)).bytes);
});

test("names stay text", () => {
  const dot = finish(toDot(dotProduct(['"]; evil [x="', "back\\", "\\N&lt;\n"]), "physical"));
  for (const label of ['"\\"]; evil [x=\\""', '"back\\\\"', '"\\\\N&amp;lt;\uFFFD"'])
    expect(dot).toContain(`label=${label};`);
});
