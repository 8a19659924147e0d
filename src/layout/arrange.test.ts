import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { totalCost } from "#analyse/cost.ts";
import { float64 } from "#ir/dtype.ts";
import { add, mul, neg } from "#ir/ops/arithmetic.ts";
import { send } from "#ir/ops/messages.ts";
import { input } from "#ir/ops/storage.ts";
import { finish } from "#ir/task.ts";
import { extentOf, ownerOf } from "./scene.ts";
import { SECRECIES } from "./secrecy.ts";
import { dotProduct, loop, regression, sceneOf, Tracing } from "./testing/subjects.ts";
import { groupLabel, partLabel } from "./words.ts";

/** Sums and products on any of four hosts, on two placements that are not side by side, and in between. */
const programs = fc.array(fc.tuple(fc.nat(), fc.nat(), fc.nat(6), fc.boolean()), { maxLength: 25 });

function build(ops) {
  const t = new Tracing(["alice", "bob", "carole", "dave"]);
  const other = { kind: "replicated", name: "other", hosts: ["dave", "alice", "carole"] };
  const values = [t.input(0, 0, "x", [2]), t.input(2, 3, "y", [2]), t.public(4, 0.5)];
  for (const [index, [x, y, where, isSum]] of ops.entries()) {
    const operands = [x, y].map((choice) => values[choice % values.length]);
    values.push(t.add(10 + index, [...t.on, t.rep, t.rep, other][where], isSum ? add : mul, operands));
  }
  for (const [index, value] of values.slice(-3).entries())
    t.output(50 + 2 * index, index, value, `out${index}`);
  return t.lowered("random");
}

function problemsOf(scene) {
  const { chart, rows, boxes, wires } = scene;
  const problems = [];
  const [left, right] = [(box) => box.x - box.width / 2, (box) => box.x + box.width / 2];
  for (const [index, row] of rows.entries()) {
    if (index > 0 && row.top <= rows[index - 1].bottom) problems.push("rows overlap");
    const sorted = row.boxes.toSorted((a, b) => a.x - b.x);
    if (sorted.some((box, at) => at > 0 && left(box) < right(sorted[at - 1]))) problems.push("boxes overlap");
  }
  for (const box of boxes) {
    const lanes = extentOf(scene.lanes, box.firstLane, box.lastLane);
    if (left(box) < lanes.left || right(box) > lanes.right) problems.push("a box leaves its lanes");
    for (let frame = box.frame; frame; frame = frame.parent) {
      const isInside = box.top > frame.top && box.top + box.height < frame.bottom;
      if (!isInside || left(box) < frame.left || right(box) > frame.right)
        problems.push("a box leaves its frame");
    }
  }
  for (const { source, target, track } of wires) {
    const passed = rows.slice(source.row + 1, target.row).flatMap((row) => row.boxes);
    if (passed.some((box) => left(box) < track && track < right(box))) problems.push("a wire crosses a box");
    if (chart.priced && source.firstLane !== target.firstLane) problems.push("a wire leaves its host");
  }
  for (let node = 0; node < chart.graph.size; node++) {
    const box = ownerOf(scene, node);
    if (chart.lane[node] < box.firstLane || chart.lane[node] > box.lastLane)
      problems.push("a node is misplaced");
    for (const operand of chart.graph.operands(node)) {
      const from = ownerOf(scene, operand);
      const isExempt =
        from === box || chart.graph.op(operand) === send || chart.graph.type(operand).kind === "key";
      if (!isExempt && !box.inputs.some(({ source }) => source === from)) problems.push("an edge is lost");
    }
  }
  return [...new Set(problems)];
}

function crossings({ wires }) {
  const crosses = (a, b) =>
    a.source.row === b.source.row && a.source.x < b.source.x && a.target.x > b.target.x;
  return wires.flatMap((a) => wires.filter((b) => crosses(a, b))).length;
}

describe("any program, at any depth and width", () => {
  const views = fc.tuple(programs, fc.constantFrom("ops", "steps", "all"), fc.constantFrom(360, 760, 1600));

  test("keeps boxes apart, in their lanes and frames, and wires clear of them", () => {
    const property = fc.property(views, ([ops, depth, width]) => {
      const subject = build(ops);
      const logical = sceneOf(subject, "logical", depth, {}, width);
      expect(problemsOf(logical)).toEqual([]);
      expect(logical.wires.filter(({ source, target }) => source.row >= target.row)).toEqual([]);
      expect(problemsOf(sceneOf(subject, "physical", depth, {}, width))).toEqual([]);
    });
    fc.assert(property, { seed: 1, numRuns: 60 });
  });

  test("draws every message once, from its sender to its receiver", () => {
    const property = fc.property(views, ([ops, depth]) => {
      const subject = build(ops);
      const { arrows } = sceneOf(subject, "physical", depth);
      const cost = finish(totalCost(subject.priced, subject.hosts));
      expect(arrows.flatMap(({ sends }) => sends)).toHaveLength(cost.messages);
      for (const link of cost.links) {
        const isOnLink = ({ from, to }) =>
          subject.hosts[from.firstLane] === link.from && subject.hosts[to.firstLane] === link.to;
        expect(arrows.filter(isOnLink).reduce((sum, { bytes }) => sum + bytes, 0)).toBe(link.bytes);
      }
      expect(Math.max(0, ...arrows.map(({ lastRound }) => lastRound))).toBe(cost.rounds);
    });
    fc.assert(property, { seed: 2, numRuns: 40 });
  });

  test("has a wire for every edge between two boxes, but for messages and keys", () => {
    const property = fc.property(views, ([ops, depth]) => {
      const scene = sceneOf(build(ops), "physical", depth);
      const { graph, secrecy } = scene.chart;
      for (let node = 0; node < graph.size; node++) {
        const target = ownerOf(scene, node);
        const hidden = graph.operands(node).filter((operand) => {
          const source = ownerOf(scene, operand);
          return source !== target && !target.inputs.some((wire) => wire.source === source);
        });
        expect(
          hidden.filter((each) => graph.op(each) !== send && SECRECIES[secrecy[each]] !== "key"),
        ).toEqual([]);
      }
    });
    fc.assert(property, { seed: 3, numRuns: 20 });
  });
});

test("a replicated or mirrored placement spans its hosts' lanes and no others", () => {
  const { bands, lanes } = sceneOf(regression(), "logical");
  const spanned = extentOf(lanes, 0, 2);
  expect(bands).toMatchObject([
    { placement: { name: "mir" }, ...spanned },
    { placement: { name: "rep" }, ...spanned },
  ]);
});

test("wires say what is clear, public and secret", () => {
  const scene = sceneOf(regression(), "logical");
  const leaving = scene.wires.map(
    (wire) => `${partLabel(scene.chart, wire.source.part).title}: ${SECRECIES[wire.secrecy]}`,
  );
  expect(new Set(leaving)).toEqual(
    new Set([
      "input x: clear",
      "input w: clear",
      "cast: clear",
      "constant: public",
      "dot: secret",
      "add: secret",
      "sigmoid: secret",
    ]),
  );
});

test("on the hosts, masks are secret, and a result is clear once it is revealed", () => {
  const { graph, secrecy } = sceneOf(dotProduct(), "physical").chart;
  const kinds = (name) =>
    new Set(
      [...secrecy.keys()]
        .filter((node) => graph.op(node).name === name)
        .map((node) => SECRECIES[secrecy[node]]),
    );
  expect(["key", "draw", "dot", "encode", "reconstruct"].map((name) => [...kinds(name)])).toEqual([
    ["key"],
    ["secret"],
    ["secret"],
    ["clear"],
    ["clear"],
  ]);
});

test("the physical graph opens folded by logical op, and unfolds by step", () => {
  const titles = (scene) => scene.frames.map(({ group }) => groupLabel(scene.chart, group).title);
  const folded = sceneOf(dotProduct(), "physical");
  expect(titles(folded)).toEqual(["dot", "cast"]);
  const unfolded = sceneOf(dotProduct(), "physical", "ops", { [folded.frames[0].group.key]: true });
  expect(titles(unfolded).slice(0, 4)).toEqual(["dot", "keys", "share", "share"]);
  expect(titles(unfolded).slice(-2)).toEqual(["open", "cast"]);
});

test("a loop shows one iteration and counts the rest, which unfold by tens", () => {
  const subject = loop(250);
  const labels = (scene) =>
    scene.frames.filter(({ group }) => group.iterations).map(({ group }) => groupLabel(scene.chart, group));
  const scene = sceneOf(subject, "physical");
  expect(labels(scene)).toEqual([
    { title: "iteration 1 of 250", detail: "mul, add" },
    { title: "iterations 2–250", detail: "249 × mul, add" },
  ]);
  const { key } = scene.frames.find(({ group }) => group.iterations?.count === 249).group;
  const titles = labels(sceneOf(subject, "physical", "ops", { [key]: true })).map(({ title }) => title);
  expect(titles.slice(2)).toEqual(["iterations 2–100", "iterations 101–200", "iterations 201–250"]);
  expect(sceneOf(subject, "logical", "all").boxes).toHaveLength(subject.graph.size);
});

test("copies of a stretch fold too, though each has lines of its own", () => {
  const t = new Tracing();
  let x = t.input(0, 0, "x", [2]);
  for (let line = 2; line < 42; line += 2) x = t.add(line + 1, t.rep, neg, [t.add(line, t.rep, add, [x, x])]);
  const scene = sceneOf({ ...t, name: "copies" }, "logical");
  expect(scene.boxes.map(({ part }) => partLabel(scene.chart, part).title)).toEqual([
    "input x",
    "cast",
    "add",
    "neg",
    "repeats 2–20",
  ]);
});

test("groups that use each other are laid out, with one wire running upwards", () => {
  const t = new Tracing();
  const [alice] = t.on;
  t.add(1, alice, neg, [t.add(0, alice, input, [], { name: "x", dtype: float64, shape: [] })]);
  const physical = t.graph.derive();
  let value = physical.add(input, { name: "x", dtype: float64, shape: [] }, [], {
    placement: alice,
    origin: 0,
  });
  for (const origin of [1, 0, 1]) value = physical.add(neg, {}, [value], { placement: alice, origin });
  const rounds = { total: 0, after: new Int32Array(4), isSetup: new Uint8Array(4) };
  const scene = sceneOf({ ...t, name: "knot", priced: { physical, rounds } }, "physical");
  expect(problemsOf(scene)).toEqual([]);
  expect(scene.wires.map(({ source, target }) => [source.row, target.row])).toEqual([
    [0, 1],
    [1, 0],
  ]);
});

test("wires that need not cross do not", () => {
  const t = new Tracing();
  const sources = [0, 1, 2, 3].map((index) =>
    t.add(index, t.rep, input, [], { name: `x${index}`, dtype: float64, shape: [] }),
  );
  for (const index of [2, 0, 3, 1]) t.add(4 + index, t.rep, neg, [sources[index]]);
  const scene = sceneOf({ ...t, name: "shuffle" }, "logical");
  expect(scene.rows).toHaveLength(2);
  expect(crossings(scene)).toBe(0);
});

test("a chain of 100,000 ops unrolls", () => {
  const t = new Tracing();
  let x = t.input(0, 0, "x", [2]);
  while (t.graph.size < 100_000) x = t.add(2, t.rep, neg, [x]);
  expect(sceneOf({ ...t, name: "chain" }, "logical").boxes).toHaveLength(4);
  expect(sceneOf({ ...t, name: "chain" }, "logical", "all").rows).toHaveLength(100_000);
});

test("a long computation that never repeats folds what lies past its first 20,000 ops", () => {
  const t = new Tracing();
  let x = t.input(0, 0, "x", [2]);
  // The Thue–Morse sequence has no stretch three times in a row.
  const isEvil = (n) => n.toString(2).replaceAll("0", "").length % 2 === 0;
  for (let n = 2; n < 25_000; n++) x = isEvil(n) ? t.add(n, t.rep, neg, [x]) : t.add(n, t.rep, add, [x, x]);
  const { chart, boxes } = sceneOf({ ...t, name: "aperiodic" }, "logical");
  expect(boxes).toHaveLength(20_001);
  expect(partLabel(chart, boxes.at(-1).part)).toEqual({ title: "ops 20001–25000", detail: "5,000 ops" });
});

test("a computation with no ops is an empty scene", () => {
  const scene = sceneOf(new Tracing([]).lowered("nothing"), "physical");
  expect([scene.boxes, scene.height > 0, scene.width > 0]).toEqual([[], true, true]);
});

test("chains that must share a narrow lane stand one after the other", () => {
  const t = new Tracing();
  const casts = ["x", "y"].map((name, line) => t.input(2 * line, 0, name, [2]));
  for (const value of casts) t.add(4, t.on[0], neg, [value]);
  const { wires } = sceneOf({ ...t, name: "chains" }, "logical", "ops", {}, 360);
  expect(wires.map(({ source, target }) => target.row - source.row)).toEqual([1, 1, 1, 1]);
});

test("a graph that came as host ops has a logical level too, with its messages as wires", () => {
  const { priced, hosts } = dotProduct();
  const graph = priced.physical;
  const spans = Array.from({ length: graph.size }, (_, start) => ({ source: "file", start, end: start + 1 }));
  const scene = sceneOf({ name: "imported", graph, spans, hosts }, "logical", "all");
  expect(problemsOf(scene)).toEqual([]);
  const crossing = scene.wires.filter(({ source, target }) => source.firstLane !== target.firstLane);
  expect(crossing).toHaveLength(finish(totalCost(priced, hosts)).messages);
});
