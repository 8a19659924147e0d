import fc from "fast-check";
import { expect, it } from "vitest";
import { receive, send } from "#ir/ops/messages.ts";
import { finish } from "#ir/task.ts";
import { HOSTS } from "#pipeline/testing/sketch.ts";
import { type Faults, Schedule } from "./schedule.ts";
import { mixedRun } from "./testing/runs.ts";

const run = mixedRun();
const { physical, rounds } = run.compiled;
const nodes = Array.from({ length: physical.size }, (_, node) => node);
const hostOf = (node) => HOSTS.indexOf(physical.placement(node).name);
const sound = finish(Schedule.of(physical, rounds, HOSTS));

it("knows at every step what the simulator holds and what is on its way", () => {
  const simulation = finish(run.replay());
  for (let position = 0; position <= physical.size; position += 7) {
    finish(simulation.run(position));
    const held = nodes.filter((node) => simulation.holds(node));
    const isMessage = (node) => physical.op(node) === send;
    expect(sound.inFlight(position)).toEqual(held.filter(isMessage));
    for (const host of HOSTS.keys()) {
      expect(sound.heldBy(host, position).reverse()).toEqual(
        held.filter((node) => hostOf(node) === host && !isMessage(node)),
      );
    }
  }
  simulation.dispose();
});

it("has the evaluators waiting between two rounds, the dealer going on alone, and the fourth host done", () => {
  const position = sound.roundStart(2);
  const activities = HOSTS.map((_, host) => sound.activity(host, position));
  expect(activities.map(({ kind }) => kind)).toEqual(["working", "waiting", "waiting", "done"]);
  expect(activities.filter(({ on }) => sound.inFlight(position).includes(on)).length).toBeGreaterThan(0);
});

/** Hosts that each run whatever has its operands, last node first, until none can. */
function runUntilStuck({ dropped, stopped }: Faults) {
  const done = new Set<number>();
  const canRun = (node) =>
    !done.has(node) &&
    !stopped.some(({ host, at }) => host === hostOf(node) && node >= at) &&
    physical.operands(node).every((operand) => done.has(operand) && !dropped.includes(operand));
  for (let ready = nodes.filter(canRun); ready.length > 0; ready = nodes.filter(canRun))
    for (const node of ready) done.add(node);
  return done;
}

it("blocks exactly what a dropped message or a stopped host holds up, and names the message that each lacks", () => {
  const stop = fc.record({ host: fc.nat(HOSTS.length - 1), at: fc.nat(physical.size) });
  const faults = fc.record({
    dropped: fc.array(fc.constantFrom(...sound.sends), { maxLength: 2 }),
    stopped: fc.array(stop, { maxLength: 1 }),
  });
  fc.assert(
    fc.property(faults, (given) => {
      const schedule = finish(Schedule.of(physical, rounds, HOSTS, given));
      const done = runUntilStuck(given);
      expect(nodes.filter((node) => !schedule.isBlocked[node])).toEqual(
        nodes.filter((node) => done.has(node)),
      );
      for (const host of HOSTS.keys()) {
        const { kind, on } = schedule.activity(host, physical.size);
        const left = nodes.find((node) => hostOf(node) === host && !done.has(node));
        expect(kind).toBe(
          given.stopped[0]?.host === host ? "stopped" : left === undefined ? "done" : "stuck",
        );
        if (kind === "stuck") expect([physical.op(left), physical.operand(left, 0)]).toEqual([receive, on]);
      }
    }),
    { seed: 2, numRuns: 25 },
  );
});
