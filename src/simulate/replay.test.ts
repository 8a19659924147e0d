import fc from "fast-check";
import { expect, it, vi } from "vitest";
import { has } from "#ir/op.ts";
import { finish } from "#ir/task.ts";
import { elementsOf, runtime } from "#pipeline/testing/sketch.ts";
import { Replay } from "./replay.ts";
import { mixedRun } from "./testing/runs.ts";

const run = mixedRun(600);
const { physical } = run.compiled;
const TIGHT = { maxBytes: 2 ** 21, spacing: 2 ** 19 };
const valued = Array.from({ length: physical.size }, (_, node) => node).filter(
  (node) => !has(physical.op(node), "effect"),
);

/** From one run straight through: each node's elements, and what had been sent before it. */
const straight = new Map();
{
  const simulation = finish(run.replay());
  let sent = 0;
  finish(
    simulation.run(undefined, (node) => {
      straight.set(node, { sent, value: simulation.holds(node) ? simulation.read(node) : undefined });
      sent = simulation.sentBytes;
    }),
  );
  simulation.dispose();
}

function expectValue(replay: Replay, node: number) {
  expect(elementsOf(finish(replay.read(node))).join()).toBe(elementsOf(straight.get(node).value).join());
}

it("gives the straight run's values in any order, within its bound, and frees all that it took", () => {
  const liveBefore = runtime.arena.liveBytes;
  const replay = new Replay(finish(run.replay()), TIGHT);
  let most = 0;
  fc.assert(
    fc.property(fc.constantFrom(...valued), fc.constantFrom(...valued), (position, node) => {
      finish(replay.seek(position));
      expect([replay.simulation.position, replay.simulation.sentBytes]).toEqual([
        position,
        straight.get(position).sent,
      ]);
      expectValue(replay, node);
      most = Math.max(most, replay.checkpointBytes);
    }),
    { seed: 1, numRuns: 40 },
  );
  expect(most).toBeGreaterThan(TIGHT.maxBytes / 2);
  expect(most).toBeLessThanOrEqual(TIGHT.maxBytes);
  replay.dispose();
  expect(runtime.arena.liveBytes).toBe(liveBefore);
});

it("steps back from a checkpoint nearby, and not from the start", () => {
  const replay = new Replay(finish(run.replay()), TIGHT);
  const restore = vi.spyOn(replay.simulation, "restore");
  finish(replay.seek(physical.size));
  finish(replay.seek(physical.size - 1));
  expect(restore.mock.lastCall?.[0].position).toBeGreaterThan(physical.size * 0.7);
  replay.dispose();
});

it("recovers from a task that was abandoned at any of its pauses", () => {
  const replay = new Replay(finish(run.replay()), TIGHT);
  for (let pauses = 1; pauses < 8; pauses++) {
    finish(replay.seek(0));
    const task = replay.seek(physical.size);
    for (let pause = 0; pause < pauses; pause++) task.next();
    task.return();
    expectValue(replay, valued[50 * pauses]);
  }
  replay.dispose();
});
