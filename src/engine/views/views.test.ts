import { describe, expect, test } from "vitest";
import { costBy } from "#analyse/cost.ts";
import { finish } from "#ir/task.ts";
import { dotProduct, loop, regression } from "#layout/testing/subjects.ts";
import { Views } from "./views.ts";

const PRODUCT = { kind: "ops", first: 4, end: 5 };

/** A page that shows one computation, and changes its view a little at a time. */
function open(subject, level, outcome?) {
  const evaluation = { traced: subject, compiled: subject.priced, outcome };
  const views = new Views(() => evaluation, {});
  const view = {
    evaluation: 1,
    level,
    folding: { depth: "ops", overrides: {} },
    selection: null,
    isTracing: false,
    viewer: null,
    measure: null,
    viewport: { width: 760, height: 560 },
    camera: null,
  };
  return {
    views,
    view,
    show: (changes = {}, seeks = false) => views.picture(Object.assign(view, changes), seeks),
  };
}

function labels({ figures }, isWanted = () => true) {
  return figures
    .filter((figure) => figure.pick?.label && isWanted(figure))
    .map(({ pick }) => pick.label.split(",")[0]);
}

const isSelected = ({ pick }) => pick?.isSelected;
const isLit = ({ isDimmed }) => !isDimmed;
const line = (number) => ({
  kind: "source",
  at: { source: "cell", start: 10 * number, end: 10 * number + 9 },
});

describe("the one selection", () => {
  test("a line selects its op in both graphs", async () => {
    const subject = dotProduct();
    expect(labels(await open(subject, "logical").show({ selection: line(4) }), isSelected)).toEqual([
      "dot on rep",
    ]);
    expect(labels(await open(subject, "physical").show({ selection: line(4) }), isSelected)).toEqual(["dot"]);
  });

  test("a message selects only itself, and leads back to its op and its line", async () => {
    const subject = dotProduct();
    const { views, show } = open(subject, "physical");
    const { selection } = (await show()).figures.find(({ pick }) => pick?.label?.startsWith("message")).pick;
    expect((await show({ selection })).figures.filter(isSelected)).toHaveLength(1);
    expect(labels(await open(subject, "logical").show({ selection }), isSelected)).toEqual(["dot on rep"]);
    expect(await views.details(1, selection)).toMatchObject({
      span: subject.spans[4],
      trail: [{ text: "dot" }, { text: "keys" }],
      facts: [{ text: "16 B, 128 bits an element" }, { text: "round 1, as set-up" }, { name: "From" }],
    });
  });

  test("a line in a loop selects the first iteration's op and the group that hides the others", async () => {
    const { views, show } = open(loop(50), "logical");
    expect(labels(await show({ selection: line(4) }), isSelected)).toEqual([
      "mul on rep",
      "iterations 2–50 on rep",
    ]);
    expect(await views.details(1, line(4))).toMatchObject({ title: "50 ops", explanation: "50 × mul" });
  });

  test.each([
    { kind: "node", node: 1e9 },
    { kind: "ops", first: 1e9, end: 2e9 },
    { kind: "ops", first: 5, end: 2 },
    { ...PRODUCT, steps: ["nothing#0"] },
    { ...PRODUCT, link: { from: "nobody", to: "bob" } },
    line(99),
  ])("one that fits nothing selects nothing: %j", async (selection) => {
    const { views, show } = open(dotProduct(), "physical");
    expect(labels(await show({ selection, isTracing: true }, true), isSelected)).toEqual([]);
    expect(await views.details(1, selection)).toBeUndefined();
  });
});

test("the selection stays still while all around it unfolds", async () => {
  const { show } = open(regression(), "physical");
  const heightOnScreen = (picture) =>
    picture.figures.find((figure) => isSelected(figure) && figure.pick.label).y - picture.camera.y;
  const folded = await show({ selection: line(7) }, true);
  const unfolded = await show({ camera: folded.camera, folding: { depth: "all", overrides: {} } });
  expect(unfolded.shift).toBeGreaterThan(500);
  expect(heightOnScreen(unfolded)).toBe(heightOnScreen(folded));
});

test("a picture holds only what is near the view, and from afar a sketch of bounded size", async () => {
  const { show } = open(loop(300), "physical");
  const near = await show({
    folding: { depth: "all", overrides: {} },
    camera: { x: 0, y: 200_000, zoom: 1 },
  });
  expect(near.size.height).toBeGreaterThan(300_000);
  expect(near.figures.length).toBeLessThan(200);
  for (const zoom of [0.4, 0.06, 0.01, 560 / near.size.height]) {
    const far = await show({ camera: { x: 0, y: 0, zoom } });
    expect(far.figures).toEqual([]);
    expect(far.sketch.rectangles).toBeInstanceOf(Float32Array);
    expect(far.sketch.tones.length).toBeLessThan(Math.min(20 * 560, 200 / zoom));
  }
});

test("tracing lights what a value comes from and goes into", async () => {
  const picture = await open(dotProduct(), "logical").show({ selection: line(1), isTracing: true });
  expect(labels(picture, isLit)).toEqual([
    "input x on alice",
    "cast on alice",
    "dot on rep",
    "cast on carole",
    "output result on carole",
  ]);
});

test("viewing as a host dims other hosts' values, secrets, and messages that pass it by", async () => {
  const logical = await open(regression(), "logical").show({ viewer: "bob" });
  expect(labels(logical, isLit)).toEqual(["input w on bob", "cast on bob", "constant on mir"]);
  const physical = await open(dotProduct(), "physical").show({ viewer: "alice" });
  const messages = labels(physical).filter((label) => label.startsWith("message"));
  const seen = labels(physical, isLit).filter((label) => label.startsWith("message"));
  expect(seen).toEqual(messages.filter((label) => label.includes("alice")));
  expect(seen.length).toBeLessThan(messages.length);
});

test.each(["logical", "physical"])("the %s graph is coloured by what the analyses found", async (level) => {
  const subject = dotProduct();
  const { physical } = subject.priced;
  const { bytes, rounds } = finish(costBy(subject.priced, (node) => physical.origin(node))).get(4);
  const { views, show } = open(subject, level, {
    sizes: new Map(),
    *errors() {
      yield;
      return Float64Array.of(0, 1e-8, 0, 0, 3e-7, Number.NaN, 0);
    },
  });
  await views.findErrors(1);
  expect((await show({ measure: "bytes" })).hottest).toBe(`${bytes} B`);
  expect((await show({ measure: "rounds" })).hottest).toMatch(`${rounds} round`);
  expect((await show({ measure: "error" })).hottest).toBe("3e-7");
});

test("the arrow keys reach every item", async () => {
  const { views, view, show } = open(dotProduct(), "physical");
  const all = (await show()).figures
    .filter(({ pick }) => pick?.label)
    .map(({ pick }) => JSON.stringify(pick.selection));
  const reached = new Set([JSON.stringify(await views.step(view, "down"))]);
  for (const selection of reached) {
    for (const direction of ["up", "down", "left", "right"]) {
      const next = await views.step({ ...view, selection: JSON.parse(selection) }, direction);
      if (next) reached.add(JSON.stringify(next));
    }
  }
  expect(reached).toEqual(new Set(all));
});

test("an abandoned question fails, and the next is answered", async () => {
  const { views, show } = open(loop(20), "physical");
  const abandoned = show();
  await views.abandon(1);
  await expect(abandoned).rejects.toMatchObject({ name: "AbortError" });
  expect(labels(await show())).toContain("iterations 2–20");
});

describe("search", () => {
  test("matches every word, in names, types and hosts", async () => {
    const { views } = open(dotProduct(), "logical");
    expect(await views.search(1, "logical", "CAST 3x1")).toMatchObject({
      total: 1,
      first: [{ detail: "fixed(14,23) 3×1 on bob" }],
    });
    expect((await views.search(1, "logical", "cast dave")).total).toBe(0);
  });

  test.each(["open", "draw carole", "mul rep"])(
    "the last hit for %s unfolds and comes into view",
    async (query) => {
      const { views, show } = open(loop(120), "physical");
      const { selection, title } = (await views.search(1, "physical", query)).first.at(-1);
      const keys = await views.groupsAround(1, "physical", selection);
      const overrides = Object.fromEntries(keys.map((key) => [key, true]));
      const picture = await show({ selection, folding: { depth: "ops", overrides } }, true);
      expect(picture.hasTravelled).toBe(true);
      expect(labels(picture, isSelected).map((label) => label.split(" on ")[0])).toEqual([title]);
    },
  );
});

test("a computation that was never lowered has a logical graph and details", async () => {
  const { views, show } = open({ ...dotProduct(), priced: undefined }, "logical");
  expect(labels(await show({ measure: "bytes" }))).toHaveLength(7);
  expect(await views.details(1, PRODUCT)).toMatchObject({ title: "dot", type: "fixed(14, 23)[1, 1]" });
});
