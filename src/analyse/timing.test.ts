import { expect, it } from "vitest";
import { uint8 } from "#ir/dtype.ts";
import { Graph } from "#ir/graph.ts";
import { add } from "#ir/ops/arithmetic.ts";
import { receive, send } from "#ir/ops/messages.ts";
import { input } from "#ir/ops/storage.ts";
import { scheduleRounds } from "#ir/rounds.ts";
import { finish } from "#ir/task.ts";
import { alice, bob, carole } from "#pipeline/testing/sketch.ts";
import { mixedRun } from "#simulate/testing/runs.ts";
import { predictTime } from "./timing.ts";

/** alice sends bob 1,000 bytes twice and carole 1,500 once. bob adds the two and sends the sum to carole. */
function relay() {
  const graph = new Graph();
  const given = (length) =>
    graph.add(input, { name: "x", dtype: uint8, shape: [length] }, [], { placement: alice });
  const sends = [];
  const move = (value, to) => {
    sends.push(
      graph.add(send, { bits: 8, purpose: "clear", to: to.name }, [value], {
        placement: graph.placement(value),
      }),
    );
    return graph.add(receive, { bits: 8, dtype: uint8, shape: graph.type(value).shape }, [sends.at(-1)], {
      placement: to,
    });
  };
  const operands = [move(given(1000), bob), move(given(1000), bob)];
  move(given(1500), carole);
  const sum = graph.add(add, {}, operands, { placement: bob });
  move(sum, carole);
  return { priced: { physical: graph, rounds: finish(scheduleRounds(graph)) }, sends, sum };
}

it("queues messages on one link, and not on different ones", () => {
  const { priced, sends } = relay();
  // At 8 Mbit/s, 1,000 bytes take a millisecond.
  expect(finish(predictTime(priced, { latency: 10, bandwidth: 8 }))).toMatchObject({
    ms: 23,
    latencyMs: 20,
    transferMs: 3,
    criticalPath: [sends[0], sends[1], sends[3]],
  });
});

it("adds the time that the ops on the critical path take to compute", () => {
  const { priced, sum } = relay();
  const timing = finish(predictTime(priced, { latency: 10, bandwidth: 8 }, (node) => (node === sum ? 5 : 0)));
  expect(timing).toMatchObject({ ms: 28, computeMs: 5 });
});

it("takes one latency for each round where bandwidth is no object", () => {
  const { compiled } = mixedRun();
  const { ms, criticalPath } = finish(predictTime(compiled, { latency: 3, bandwidth: Infinity }));
  expect([ms, criticalPath.length]).toEqual([3 * compiled.rounds.total, compiled.rounds.total]);
});

it("takes at least as long as its busiest link", () => {
  const { compiled, cost } = mixedRun(1000);
  const { ms } = finish(predictTime(compiled, { latency: 0, bandwidth: 8 }));
  expect(ms).toBeGreaterThanOrEqual(Math.max(...cost.links.map(({ bytes }) => bytes / 1000)));
  expect(ms).toBeLessThan(cost.bytes / 1000);
});
