import { expect, test } from "vitest";
import { fixed, ring64 } from "#ir/dtype.ts";
import { Graph } from "#ir/graph.ts";
import { add, mul, neg } from "#ir/ops/arithmetic.ts";
import { exp, log, sigmoid, sqrt } from "#ir/ops/functions.ts";
import { receive, send } from "#ir/ops/messages.ts";
import { fill } from "#ir/ops/sources.ts";
import { formatGraph } from "#ir/print.ts";
import { finish } from "#ir/task.ts";
import { alice, bob, carole, elementsOf, mirror, rep, runtime, Sketch } from "#pipeline/testing/sketch.ts";
import { Simulation } from "#simulate/simulation.ts";
import { checkWellFormed } from "./check.ts";
import { LOGICAL_PASSES, PHYSICAL_PASSES, runPasses } from "./passes.ts";
import { rewrite } from "./rewrite.ts";

const OPTIONS = { runtime, width: "declared" } as const;
const nodesOf = (graph) => Array.from({ length: graph.size }, (_, node) => node);

function smallProgram(dtype = fixed(6, 10), op = sigmoid) {
  const s = new Sketch();
  const xs = [0.3, -1.7, 2.2];
  const product = s.op(mul, [s.input(alice, xs, dtype), s.input(bob, xs, dtype)]);
  return { s, result: s.output(s.op(op, [product])) };
}

function simulate(graph, { s, result }) {
  const simulation = finish(Simulation.start(runtime, graph, { inputs: s.inputs, seed: "1" }));
  finish(simulation.run());
  simulation.dispose();
  return elementsOf(simulation.results.get(result));
}

test("public constants fold, repeats merge, and a host's ops stay where they are", () => {
  const s = new Sketch();
  const own = s.op(neg, [s.input(alice, [1], fixed(8, 8))], {}, alice);
  const factor = s.op(add, [s.constant([1.5], fixed(8, 8)), s.constant([0.5], fixed(8, 8))], {}, mirror);
  s.output(s.op(add, [s.op(mul, [own, factor]), s.op(mul, [own, factor])]));
  expect(formatGraph(finish(runPasses(s.graph, LOGICAL_PASSES, OPTIONS)))).toMatchInlineSnapshot(`
    "%0 = input{name = "x0", dtype = float64, shape = [1]}(): float64[1] @alice
    %1 = cast{dtype = fixed(8, 8)}(%0): fixed(8, 8)[1] @alice
    %2 = neg(%1): fixed(8, 8)[1] @alice
    %3 = constant{value = float64[1] 2, dtype = fixed(8, 8)}(): fixed(8, 8)[1] @mirror
    %4 = mul(%2, %3): fixed(8, 8)[1] @rep
    %5 = add(%4, %4): fixed(8, 8)[1] @rep
    %6 = cast{dtype = float64}(%5): float64[1] @carole
    %7 = output{tag = "output_9"}(%6): float64[1] @carole
    "
  `);
});

test.each(
  [sigmoid, exp, log, sqrt].flatMap((op) => [fixed(6, 10), fixed(24, 40)].map((dtype) => ({ op, dtype }))),
)("narrowing changes no bit of $op.name at $dtype.name", ({ op, dtype }) => {
  const program = smallProgram(dtype, op);
  const [narrowed, wide] = [PHYSICAL_PASSES, PHYSICAL_PASSES.filter(({ name }) => name !== "narrow")].map(
    (passes) => finish(runPasses(program.s.graph, passes, OPTIONS)),
  );
  const count = (graph, dtype) => nodesOf(graph).filter((node) => graph.type(node).dtype === dtype).length;
  expect(simulate(narrowed, program)).toEqual(simulate(wide, program));
  expect(count(narrowed, ring64)).toBeGreaterThan(2 * count(wide, ring64));
});

test("results do not depend on the order in which hosts run", () => {
  const program = smallProgram();
  const { physical } = program.s.price().compiled;
  for (const salt of [1, 2, 3]) {
    // Each node comes at a scrambled time after the last of its operands.
    const times = [];
    for (const node of nodesOf(physical))
      times.push(
        Math.max(0, ...physical.operands(node).map((operand) => times[operand])) +
          1 +
          (((node + salt) * 7919) % 97),
      );
    const order = Int32Array.from(nodesOf(physical).sort((a, b) => times[a] - times[b]));
    const shuffled = finish(
      rewrite(physical, (node, operands, into) => into.copy(physical, node, operands), order),
    );
    expect(formatGraph(shuffled)).not.toBe(formatGraph(physical));
    expect(simulate(shuffled, program)).toEqual(simulate(physical, program));
  }
});

test("ops run round by round, and set-up is not all done in the first", () => {
  const { physical, rounds } = smallProgram().s.price().compiled;
  expect([...rounds.after]).toEqual([...rounds.after].sort((a, b) => a - b));
  const dealt = nodesOf(physical).filter((node) => physical.match(node, send)?.purpose === "dealt");
  expect(dealt.every((node) => rounds.isSetup[node])).toBe(true);
  expect(new Set(dealt.map((node) => rounds.after[node])).size).toBeGreaterThan(2);
});

const word = (graph, placement) =>
  graph.add(fill, { value: 1n, dtype: ring64, shape: [] }, [], { placement });
const sent = (graph) =>
  graph.add(send, { bits: 8, purpose: "clear", to: "bob" }, [word(graph, alice)], { placement: alice });

test.each([
  [
    "crosses hosts without a message",
    (graph) => graph.add(neg, {}, [word(graph, alice)], { placement: bob }),
  ],
  ["stands on the replicated placement", (graph) => word(graph, rep)],
  ["never received", sent],
  [
    "no matching send",
    (graph) =>
      graph.add(receive, { bits: 8, dtype: ring64, shape: [] }, [sent(graph)], { placement: carole }),
  ],
])("the check refuses a graph in which something %s", (fault, build) => {
  const graph = new Graph();
  build(graph);
  expect(() => finish(checkWellFormed(graph))).toThrow(fault);
});
