import { fixed, float64 } from "#ir/dtype.ts";
import { Graph } from "#ir/graph.ts";
import { add, mul } from "#ir/ops/arithmetic.ts";
import { cast } from "#ir/ops/conversions.ts";
import { sigmoid } from "#ir/ops/functions.ts";
import { dot } from "#ir/ops/matrices.ts";
import { constant } from "#ir/ops/sources.ts";
import { input, output } from "#ir/ops/storage.ts";
import { hostPlacement } from "#ir/placement.ts";
import { scheduleRounds } from "#ir/rounds.ts";
import { finish } from "#ir/task.ts";
import { constantOf, floatTensor } from "#ir/tensor.ts";
import { LOGICAL_PASSES, PHYSICAL_PASSES, runPasses } from "#lower/passes/passes.ts";
import { Runtime } from "#runtime/runtime.ts";
import { arrange, lanesFor } from "../arrange.ts";
import { Chart } from "../chart.ts";
import { Outline } from "../outline.ts";

const FIXED = fixed(14, 23);

/** Builds a computation by hand. Line n of its source is the ten characters from 10n. */
export class Tracing {
  graph = new Graph();
  spans = [];

  constructor(hosts = ["alice", "bob", "carole"]) {
    this.hosts = hosts;
    this.on = hosts.map(hostPlacement);
    this.rep = { kind: "replicated", name: "rep", hosts: hosts.slice(0, 3) };
    this.mir = { kind: "mirrored", name: "mir", hosts: hosts.slice(0, 3) };
  }

  add(line, placement, op, operands, attributes = {}) {
    this.spans.push({ source: "cell", start: 10 * line, end: 10 * line + 8 });
    return this.graph.add(op, attributes, operands, { placement });
  }

  input(line, host, name, shape) {
    const value = this.add(line, this.on[host], input, [], { name, dtype: float64, shape });
    return this.add(line + 1, this.on[host], cast, [value], { dtype: FIXED });
  }

  public(line, value) {
    return this.add(line, this.mir, constant, [], {
      value: constantOf(floatTensor([], [value])),
      dtype: FIXED,
    });
  }

  output(line, host, value, tag = "result") {
    const clear = this.add(line, this.on[host], cast, [value], { dtype: float64 });
    return this.add(line + 1, this.on[host], output, [clear], { tag });
  }

  lowered(name) {
    const { graph, spans, hosts } = this;
    const options = { runtime: new Runtime(), width: "declared" };
    const physical = finish(runPasses(graph, [...LOGICAL_PASSES, ...PHYSICAL_PASSES], options));
    return { name, graph, spans, hosts, priced: { physical, rounds: finish(scheduleRounds(physical)) } };
  }
}

/** Node 4, on line 4, is the product. */
export function dotProduct(hosts?, name = "x") {
  const t = new Tracing(hosts);
  const operands = [t.input(0, 0, name, [1, 3]), t.input(2, 1, "w", [3, 1])];
  t.output(5, 2, t.add(4, t.rep, dot, operands));
  return t.lowered("dot_product");
}

/** x = x * w + w, again and again. */
export function loop(count) {
  const t = new Tracing();
  let x = t.input(0, 0, "x", [4]);
  const w = t.input(2, 1, "w", [4]);
  for (let i = 0; i < count; i++) x = t.add(5, t.rep, add, [t.add(4, t.rep, mul, [x, w]), w]);
  t.output(6, 2, x);
  return t.lowered("loop");
}

/** With a public constant, a deep protocol, and a host outside the placement. */
export function regression() {
  const t = new Tracing(["alice", "bob", "carole", "dave"]);
  const product = t.add(4, t.rep, dot, [t.input(0, 3, "x", [8, 3]), t.input(2, 1, "w", [3, 1])]);
  const shifted = t.add(6, t.rep, add, [product, t.public(5, 0.5)]);
  t.output(8, 3, t.add(7, t.rep, sigmoid, [shifted]));
  return t.lowered("regression");
}

function outlineOf(subject, level) {
  return finish(Outline.of(finish(Chart.of(subject, level))));
}

export function sceneOf(subject, level, depth = "ops", overrides = {}, width = 760) {
  return finish(
    arrange(outlineOf(subject, level), { depth, overrides }, lanesFor(subject.hosts.length, width)),
  );
}
