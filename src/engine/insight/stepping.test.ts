import { expect, it } from "vitest";
import { finish } from "#ir/task.ts";
import { ALL, END, EXAMPLES, inspect } from "./testing/inspect.ts";
import { PRODUCT, SELECTING } from "./testing/scripts.ts";

const at = (step: number) => ({ ...END, step });

it("shows a multiplication's operands and result as shares that make NumPy's values", async () => {
  const { id, insight, pick } = await inspect(PRODUCT);
  const { operands, result } = await insight.shares(id, END, pick("z = x * y"), 0);
  const equations = [...operands, result];
  expect(equations.map(({ name, value }) => [name, value.content.text])).toEqual([
    ["x", "-1.5"],
    ["y", "4"],
    ["z", "-6"],
  ]);
  for (const { parts, value, working } of equations) {
    const [m, a, b] = parts.map(({ content }) => BigInt(content?.text ?? 0));
    expect(Number(BigInt.asIntN(working.width, m - a - b)) / 2 ** 23).toBe(Number(value.content.text));
    expect(parts.map(({ holders }) => holders.length).every((count) => count < 3)).toBe(true);
  }
  expect(equations.map(({ value }) => value.holders.map(({ host }) => host))).toEqual([[0], [1], []]);
});

it("shows a value only from the step that makes it, and says who is told a secret", async () => {
  const { id, insight, pick } = await inspect(PRODUCT);
  const valueAt = async (moment) => (await insight.shares(id, moment, pick("z * z"), 1)).result.value;
  const { readyAt, holders } = await valueAt(END);
  expect(holders).toEqual([{ host: 2, has: true }]);
  expect(await valueAt(at(readyAt - 1))).toMatchObject({
    absence: "not yet",
    holders: [{ host: 2, has: false }],
  });
  expect((await valueAt(at(readyAt))).content.text).toBe("2.25");
});

it.each(["op", "message", "round", "line"] as const)(
  "steps back by %s through the places where it stepped forward",
  async (unit) => {
    const { id, insight, evaluation } = await inspect(PRODUCT);
    const { size } = evaluation.compiled.physical;
    const walk = async (from, to, direction) => {
      const stops = [from];
      while (stops.at(-1) !== to)
        stops.push((await insight.move(id, at(stops.at(-1)), { unit, direction, breakpoints: [] })).position);
      return stops;
    };
    const forwards = await walk(0, size, 1);
    expect((await walk(size, 0, -1)).reverse()).toEqual(forwards);
    const { messages, rounds } = evaluation.cost;
    if (unit !== "line")
      expect(forwards.length - 1).toBe({ op: size, message: messages + 1, round: rounds + 1 }[unit]);
  },
);

it("stops at a breakpoint from either side", async () => {
  const { id, cell, insight } = await inspect(PRODUCT);
  for (const [moment, direction] of [
    [at(0), 1],
    [END, -1],
  ]) {
    const stop = await insight.move(id, moment, { direction, breakpoints: [{ source: cell, number: 15 }] });
    expect(stop.isBreakpoint).toBe(true);
    expect((await insight.standing(id, at(stop.position), null)).line.text).toBe("w = z * z");
  }
});

it("has a saved value in storage only once it is saved, and nothing in memory at the end", async () => {
  const { id, insight } = await inspect(PRODUCT);
  const stored = async (moment) =>
    (await insight.hosts(id, moment, 10)).map(({ storage }) =>
      storage.items.map(({ name, preview }) => `${name}: ${preview}`),
    );
  expect(await stored(at(0))).toEqual([[], ["y: 4, 0.5"], []]);
  expect(await stored(END)).toEqual([[], ["y: 4, 0.5"], ["w: 36, 2.25"]]);
  expect((await insight.hosts(id, END, 10)).map(({ memory }) => memory.count)).toEqual([0, 0, 0]);
});

it("says who is stuck, and on what, when a message is dropped", async () => {
  const { id, insight } = await inspect(PRODUCT);
  const rows = await insight.timeline(id, END, null, null, ALL);
  const { node, from, to, index } = rows.find(({ role }) => role === "mul › open");
  const moment = { step: null, faults: { dropped: [node], stopped: [] } };
  const { hosts, damage } = await insight.standing(id, moment, null);
  expect(damage).toBe("No result arrives.");
  expect(hosts[to]).toMatchObject({
    text: `stuck on ${hosts[from].name}`,
    cause: { node, text: expect.stringMatching(/but it was dropped/) },
  });
  expect((await insight.timeline(id, moment, null, null, ALL))[index].state).toBe("dropped");
  expect((await insight.hosts(id, moment, 50))[to].memory.items.every(({ preview }) => preview)).toBe(true);
});

it("steps without values through a computation that was only priced", async () => {
  const { id, insight } = await inspect(PRODUCT, false);
  expect(await insight.shares(id, END, null, 0)).toBeUndefined();
  const { items } = (await insight.hosts(id, at(40), 10))[0].memory;
  expect(new Set(items.map(({ preview }) => preview))).toEqual(new Set([undefined]));
});

it("gives the simulation's memory back when the values leave the screen", async () => {
  const { id, insight, evaluation } = await inspect(PRODUCT);
  const { arena } = finish(evaluation.replay()).runtime;
  const before = arena.liveBytes;
  await insight.hosts(id, at(60), 10);
  expect(arena.liveBytes).toBeGreaterThan(before);
  const abandoned = expect(insight.hosts(id, at(90), 10)).rejects.toMatchObject({ name: "AbortError" });
  await insight.leave("values");
  await abandoned;
  expect(arena.liveBytes).toBe(before);
});

it.each([...EXAMPLES, ["sizes that depend on data", SELECTING]])(
  "puts every op on the timeline, and every secret's parts make its value: %s",
  async (_, script) => {
    const { id, insight, evaluation } = await inspect(script);
    const { traced, compiled, cost } = evaluation;
    const rows = await insight.timeline(id, END, null, null, ALL);
    expect(rows.filter(({ state }) => state === "delivered")).toHaveLength(cost.messages);
    expect(rows.flatMap(({ work = [] }) => work).reduce((all, { done }) => all + done, 0)).toBe(
      compiled.physical.size,
    );

    for (let first = 0; first < Math.min(traced.graph.size, 60); first++) {
      const { operands, result } = await insight.shares(id, END, { kind: "ops", first, end: first + 1 }, 1);
      for (const { working, value } of [...operands, result].filter((equation) => equation?.working)) {
        const shown = { True: 1, False: 0 }[value.content.text] ?? Number(value.content.text);
        expect(Math.abs(Number(working.integer) / 2 ** working.fractional - shown)).toBeLessThanOrEqual(
          1e-7 * Math.abs(shown),
        );
      }
    }
    for (let node = 0; node < compiled.physical.size; node += Math.ceil(compiled.physical.size / 40)) {
      const { hostOp } = await insight.shares(id, at(node + 1), { kind: "node", node }, 0);
      const { reference, text } = hostOp.at(-1).content;
      const part = await insight.sheetPart(id, reference, { from: 0, to: 1 }, { from: 0, to: 1 });
      expect(part.rows[0].cells[0].text).toBe(text);
    }
    await insight.leave("values");
  },
);
