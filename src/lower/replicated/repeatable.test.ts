import { expect, test, vi } from "vitest";
import { ring128 } from "#ir/dtype.ts";
import { sigmoid } from "#ir/ops/functions.ts";
import { draw } from "#ir/ops/random.ts";
import { input as argument } from "#ir/ops/storage.ts";
import { formatNode } from "#ir/print.ts";
import { alice, Sketch } from "#pipeline/testing/sketch.ts";
import { Program } from "../symbolic/program.ts";
import { areBelow } from "./compare.ts";
import { input } from "./moves.ts";
import { repeatable } from "./repeatable.ts";
import { Trio } from "./trio.ts";

const isBelow = (x, limit: number) => areBelow(x, [BigInt(limit)])[0];

/** Each call is an owner, a shape, a width and a limit. Gives all that was recorded, and each result. */
function record(protocol, calls) {
  const program = new Program(calls.length);
  const trio = new Trio(program, "carole", "alice", "bob");
  const results = calls.map(([owner, shape, width, limit], origin) =>
    program.within(program.scopeOf(origin), () => {
      const clear = program.applyOn([owner], argument, { name: "x", dtype: ring128, shape }, []);
      const x = input(trio, clear, owner, width);
      const twice = [x.mask && protocol(x, limit), protocol(x, limit)];
      return twice.map(({ m, a, b, width }) => [m.nodes, a.nodes, b.nodes, m.round, width]);
    }),
  );
  const { graph } = program;
  const nodes = Array.from({ length: graph.size }, (_, node) => [
    formatNode(graph, node),
    graph.origin(node),
    graph
      .step(node)
      .chain()
      .map(({ name, ordinal }) => name + ordinal),
  ]);
  return { nodes, results };
}

test("copies exactly what running the protocol again would record, and runs it once for each kind of call", () => {
  const kinds = [
    ["alice", [3], 20, 5],
    ["bob", [3], 20, 5],
    ["carole", [3], 20, 5],
    ["alice", [4], 20, 5],
    ["alice", [3], 21, 5],
    ["alice", [3], 20, 6],
  ];
  const calls = [...kinds, ...kinds, ...kinds.toReversed()];
  const counted = vi.fn(isBelow);
  expect(record(repeatable(counted), calls)).toEqual(record(isBelow, calls));
  expect(counted).toHaveBeenCalledTimes(2 * kinds.length);
});

test("refuses to copy a protocol that reads what an earlier step made of its operand", () => {
  const square = repeatable((x) => x.trio.multiply(x, x, 30, 0));
  const call = ["alice", [3], 20, 0];
  expect(() => record(square, [call, call])).toThrow("is not its input");
});

test("no two uses of a step share a mask", () => {
  const s = new Sketch();
  let x = s.input(alice, [0.5, -1]);
  for (let uses = 0; uses < 5; uses++) x = s.op(sigmoid, [x]);
  s.output(x, alice);
  const { physical, privacy } = s.run().compiled;
  const origins = new Map<number, Set<number>>();
  for (let node = 0; node < physical.size; node++) {
    if (physical.op(node) !== draw) continue;
    const serial = physical.serial(node);
    origins.set(serial, (origins.get(serial) ?? new Set()).add(physical.origin(node)));
  }
  expect(new Set([...origins.values()].flatMap((users) => [...users])).size).toBe(5);
  expect([...origins.values()].filter((users) => users.size > 1)).toEqual([]);
  expect(privacy.proved).toBe(true);
});
