import { expect, it } from "vitest";
import { ALL, EXAMPLES, inspect } from "./testing/inspect.ts";
import { HEADER, PRODUCT } from "./testing/scripts.ts";

it("tells only the receiver of a result that it learns anything", async () => {
  const { id, insight } = await inspect(PRODUCT);
  const { hosts } = await insight.knowledge(id, null);
  expect(hosts.map(({ inputs }) => inputs.map(({ name }) => name))).toEqual([["x"], ["load y"], []]);
  expect(hosts.map(({ learns }) => learns)).toMatchObject([
    [],
    [],
    [{ name: "w", how: "reveal", dependsOn: ["alice", "bob"] }],
  ]);
});

it("does not call a constant by the name of the secret that it helps to make", async () => {
  const { id, insight } = await inspect(PRODUCT.replace("z * z", "z * 2"));
  expect((await insight.knowledge(id, null)).constants.map(({ name }) => name)).toEqual(["constant"]);
});

it("sees the masks and the reveal of a protocol that is written in host ops", async () => {
  const { id, insight } = await inspect(EXAMPLES[1][1]);
  expect((await insight.inbox(id, "alice", null, ALL)).map(({ protection }) => protection)).toEqual([
    "masked",
    "masked",
    "masked",
    "reveal",
  ]);
});

it("lists a value that the program moves in the clear", async () => {
  const { id, insight } = await inspect(`${HEADER}@pm.computation
def careless(x: pm.Argument(alice, dtype=pm.float64, shape=(2,))):
    with bob:
        return x + x
`);
  expect((await insight.knowledge(id, null)).hosts[1].learns).toMatchObject([{ name: "x", how: "clear" }]);
  expect(await insight.inbox(id, "bob", null, ALL)).toMatchObject([
    { from: "alice", protection: "clear", mask: undefined },
  ]);
});

it.each(EXAMPLES)(
  "gives each masked message a mask of its own that its receiver does not know: %s",
  async (_, script) => {
    const { id, insight, evaluation } = await inspect(script);
    let messages = 0;
    for (const host of evaluation.traced.hosts) {
      const inbox = await insight.inbox(id, host, null, ALL);
      const masked = inbox.filter(({ protection }) => protection === "masked");
      expect(new Set(masked.map(({ mask }) => mask)).size).toBe(masked.length);
      for (const { explanation } of masked)
        expect(explanation).toMatch(new RegExp(`^known only to (?!.*\\b${host}\\b).`));
      messages += inbox.length;
    }
    expect(messages).toBe(evaluation.cost.messages);
  },
);
