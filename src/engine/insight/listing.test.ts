import { expect, it } from "vitest";
import { formatGraph } from "#ir/print.ts";
import { finish } from "#ir/task.ts";
import { ALL, EXAMPLES, inspect, NO_ATTENTION } from "./testing/inspect.ts";
import { HEADER, PRODUCT } from "./testing/scripts.ts";

const textOf = ({ name, op, call, type, placement }) => `${name} = ${op}${call}: ${type} @${placement}\n`;
const against = (pass: string) => ({ pass, showsDiff: true });

it.each([EXAMPLES[0], EXAMPLES[5]])(
  "lists each pass's graph, with every line of the one before either kept or removed: %s",
  async (_, script) => {
    const { id, insight, evaluation } = await inspect(script);
    let before = 0;
    for (const stage of evaluation.stages) {
      const graph = finish(stage.graph());
      const rows = await insight.listingRows(id, against(stage.name), NO_ATTENTION, ALL);
      const kept = rows.filter(({ change }) => change !== "removed");
      expect(kept).toHaveLength(graph.size);
      for (const [node, line] of formatGraph(graph)
        .split(/(?<=\n)/)
        .entries()) {
        if (!kept[node].call.endsWith("…")) expect(textOf(kept[node])).toBe(line);
      }
      if (before > 0) expect(rows.filter(({ change }) => change !== "added")).toHaveLength(before);
      before = graph.size;
    }
  },
);

it.each(EXAMPLES.slice(8, 12))("counts no renumbered line as changed: %s", async (_, script) => {
  const { id, insight, evaluation } = await inspect(script);
  const countsOf = async (pass) => (await insight.listingOutline(id, against(pass), null)).counts;
  const { messages } = evaluation.cost;
  expect(await countsOf("prune")).toMatchObject({ added: 0, moved: 0 });
  expect(await countsOf("network")).toMatchObject({ added: 2 * messages, removed: messages, moved: 0 });
  expect(await countsOf("order")).toMatchObject({ added: 0, removed: 0 });
  expect((await countsOf("order")).moved).toBeGreaterThan(0);
  expect(await countsOf("check")).toMatchObject({ added: 0, removed: 0, moved: 0 });
});

it("shows a merge as the line that went and the line that used it", async () => {
  const { id, insight } = await inspect(`${HEADER}@pm.computation
def twice(x: pm.Argument(alice, dtype=pm.float64, shape=(2,))):
    with alice:
        return pm.neg(pm.exp(x) + pm.exp(x))
`);
  const rows = await insight.listingRows(id, against("merge"), NO_ATTENTION, ALL);
  expect(rows.map((row) => `${row.change} ${row.name} = ${row.op}${row.call}`).slice(1, -1)).toEqual([
    "same %1 = exp(%0)",
    "removed %2′ = exp(%0)",
    "removed %2 = add(%1, %2′)",
    "added %2 = add(%1, %1)",
    "same %3 = neg(%2)",
  ]);
  expect(await insight.findChange(id, against("merge"), -1, 1)).toBe(2);
  expect(await insight.findChange(id, against("merge"), 2, 1)).toBeUndefined();
});

it("finds a line of source in every pass, and dims what a host does not see", async () => {
  const { id, insight, evaluation, pick } = await inspect(PRODUCT);
  for (const { name } of evaluation.stages) {
    const attention = { selection: pick("z * z"), viewer: "alice" };
    const rows = await insight.listingRows(id, { pass: name, showsDiff: false }, attention, ALL);
    expect(rows.filter(({ isSelected }) => isSelected)).toEqual(
      rows.filter(({ line }) => line.number === 15),
    );
    expect(
      rows
        .filter(({ isDimmed, op }) => !isDimmed && op !== "send" && op !== "string")
        .every(({ placement }) => placement === "alice"),
    ).toBe(true);
  }
});
