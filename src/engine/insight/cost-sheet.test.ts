import { sum } from "d3-array";
import { expect, it } from "vitest";
import { receive, send } from "#ir/ops/messages.ts";
import { finish } from "#ir/task.ts";
import type { Evaluation } from "#pipeline/evaluation.ts";
import { EXAMPLES, inspect } from "./testing/inspect.ts";
import { PRODUCT, SELECTING, SYMBOLIC } from "./testing/scripts.ts";

/** Watches a run: the payloads in the senders' memory, and a clock that each value carries and each receive advances. */
function carriedBy({ compiled: { physical }, replay }: Evaluation) {
  const simulation = finish(replay());
  const links = {};
  const clocks = [];
  finish(
    simulation.run(undefined, (node) => {
      clocks[node] =
        Math.max(0, ...physical.operands(node).map((operand) => clocks[operand])) +
        Number(physical.op(node) === receive);
      if (physical.op(node) !== send) return;
      const link = `${physical.placement(node).name} → ${physical.match(node, send).to}`;
      links[link] ??= { messages: 0, bytes: 0 };
      links[link].messages += 1;
      links[link].bytes += simulation.view(node).bytes.length;
    }),
  );
  simulation.dispose();
  return { links, rounds: clocks.reduce((most, clock) => Math.max(most, clock), 0) };
}

it.each([...EXAMPLES, ["sizes that depend on data", SELECTING]])(
  "counts without a run what the network carries in one: %s",
  async (_, script) => {
    const { evaluation } = await inspect(script);
    const { id, insight } = await inspect(script, false);
    const { total, tables, bars } = await insight.costs(id);
    const carried = carriedBy(evaluation);
    const links = tables[3].rows.map(({ label, amounts: { messages, bytes } }) => [
      label,
      { messages, bytes },
    ]);
    expect({ links: Object.fromEntries(links), rounds: total.amounts.rounds }).toEqual(carried);
    for (const rows of [...tables.map((table) => table.rows), bars]) {
      expect(sum(rows, ({ amounts }) => amounts.onlineBytes + amounts.setupBytes)).toBe(
        sum(Object.values(carried.links), ({ bytes }) => bytes),
      );
    }
  },
);

it("adds up the rounds of a line whose uses wait for one another, and not of one whose uses do not", async () => {
  const { id, insight } = await inspect(
    PRODUCT.replace(
      "w = z * z",
      `w = z * z
        for _ in range(5):
            w = w * z
            w = pm.sigmoid(w)
        w = pm.add_n([pm.relu(w + shift) for shift in range(5)])
        w = pm.relu(w) * w`,
    ),
  );
  const { rows } = (await insight.costs(id)).tables[1];
  const roundsOf = (op, line) =>
    rows.find((row) => row.label === op && row.line.number === line).amounts.rounds;
  expect(roundsOf("mul", 17)).toBe(5);
  expect(roundsOf("relu", 19)).toBe(roundsOf("relu", 20));
});

it("names the size that a cost depends on, and still counts rounds", async () => {
  const { id, insight } = await inspect(SYMBOLIC);
  const { total, tables } = await insight.costs(id);
  expect(total.texts).toMatchObject({ bytes: "depends on n", rounds: expect.stringMatching(/^\d$/) });
  expect(
    tables.flatMap(({ rows }) => rows.flatMap(({ texts }) => Object.values(texts))).join(),
  ).not.toContain("NaN");
  expect((await insight.prediction(id, null)).time).toMatch(/^at least [\d.]+ ms$/);
});

it("marks the selection's rows, dims what the viewer cannot see, and adds errors on demand", async () => {
  const { id, insight, pick } = await inspect(PRODUCT);
  await insight.measureErrors(id);
  const { tables } = await insight.costs(id);
  const { selected, dimmed } = await insight.costMarks(id, { selection: pick("x * y"), viewer: "alice" });
  const labels = (keys, table) =>
    tables[table].rows.filter(({ key }) => keys.has(key)).map(({ label }) => label);
  expect([labels(selected, 0), labels(selected, 1)]).toEqual([["z = x * y"], ["mul"]]);
  expect(labels(dimmed, 0)).toContain("z = x * y");
  expect(labels(dimmed, 0)).not.toContain("x = pm.cast(x, dtype=fx)");
  expect(labels(dimmed, 2)).toEqual(["bob", "carole"]);
  expect(tables[1].rows.find(({ label }) => label === "mul").amounts.error).toBeLessThanOrEqual(2 ** -23);
});
