import fc from "fast-check";
import { expect, test } from "vitest";
import {
  forestModel,
  fullTree,
  model,
  node,
  type Tree,
  treeAttributes,
  valueInfo,
} from "#formats/onnx/testing/models.ts";
import { predict } from "../testing/predict.ts";

const TESTS = {
  BRANCH_LEQ: (x, t) => x <= t,
  BRANCH_LT: (x, t) => x < t,
  BRANCH_GTE: (x, t) => x >= t,
  BRANCH_GT: (x, t) => x > t,
  BRANCH_EQ: (x, t) => x === t,
  BRANCH_NEQ: (x, t) => x !== t,
};

function walk(tree: Tree, row: number[]): number {
  if (Array.isArray(tree)) return tree[0];
  return walk(
    TESTS[tree.mode](Math.fround(row[tree.feature]), Math.fround(tree.threshold)) ? tree.yes : tree.no,
    row,
  );
}

const totals = (trees: Tree[], rows: number[][]) =>
  rows.map((row) => trees.reduce((sum, tree) => sum + walk(tree, row), 0));

const NUMBERS = [-2.7, -0.1, 0, 0.1, 0.3, 1, 1234.56];
const { tree: anyTree } = fc.letrec((tie) => ({
  tree: fc.oneof(
    { maxDepth: 6, depthSize: "xlarge" },
    fc.integer({ min: -99, max: 99 }).map((vote) => [vote / 4]),
    {
      weight: 3,
      arbitrary: fc.record({
        feature: fc.nat(2),
        mode: fc.constantFrom(...Object.keys(TESTS)),
        threshold: fc.constantFrom(...NUMBERS, Infinity, -Infinity),
        yes: tie("tree"),
        no: tie("tree"),
      }),
    },
  ),
}));

test.each([
  ["None", "pm.fixed(24, 40)"],
  ["bob", "pm.fixed(24, 40)"],
  ["dave", "pm.fixed(14, 23)"],
])("random forests give exactly what a walk does, with owner=%s in %s", async (owner, dtype) => {
  const anyRows = fc.array(fc.array(fc.constantFrom(...NUMBERS), { minLength: 3, maxLength: 3 }), {
    minLength: 20,
    maxLength: 20,
  });
  const property = fc.asyncProperty(
    fc.array(anyTree, { minLength: 1, maxLength: 4 }),
    anyRows,
    async (trees: Tree[], rows) => {
      const { y, diagnostics } = await predict(forestModel(3, trees), rows, { owner, dtype });
      expect(diagnostics).toEqual([]);
      expect(y).toEqual(totals(trees, rows));
    },
  );
  await fc.assert(property, { seed: 3, numRuns: 6 });
});

test("a tree that is one long chain takes rounds by the logarithm of its depth", async () => {
  let chain: Tree = [0];
  for (let depth = 1; depth <= 300; depth++)
    chain = { feature: 0, mode: "BRANCH_GTE", threshold: depth, yes: [depth], no: chain };
  const rows = [0, 1, 44.5, 128, 256, 299, 1000].map((x) => [x]);
  const { y, evaluations } = await predict(forestModel(1, [chain]), rows);
  expect(y).toEqual([0, 1, 44, 128, 256, 299, 300]);
  expect(evaluations[0].cost.rounds).toBeLessThanOrEqual(16);
});

test("more trees add no ops and no rounds", async () => {
  const rows = [[0.3, -0.2, 0.9, -0.7]];
  const measure = async (count: number) => {
    const trees = Array.from({ length: count }, (_, seed) => fullTree(6, 4, 1000 + seed));
    const { y, evaluations } = await predict(forestModel(4, trees), rows);
    expect(y[0]).toBeCloseTo(totals(trees, rows)[0], 8);
    return evaluations[0];
  };
  const [few, many] = [await measure(2), await measure(100)];
  expect([many.logicalOps, many.physicalOps, many.cost.rounds]).toEqual([
    few.logicalOps,
    few.physicalOps,
    few.cost.rounds,
  ]);
  expect(many.cost.rounds).toBeLessThanOrEqual(10);
});

const stump = (yes: number[], no: number[]): Tree => ({
  feature: 0,
  mode: "BRANCH_LEQ",
  threshold: 0,
  yes,
  no,
});
const logistic = (score: number) => 1 / (1 + Math.exp(-score));

test.each([
  ["probabilities", stump([0.25], [0.5]), "NONE", [], 2, [0.75, 0.25]],
  ["margins", stump([0.25], [-0.5]), "NONE", [1], 2, [-1.25, 1.25]],
  ["log odds", stump([0.25], [0.5]), "LOGISTIC", [1], 2, [logistic(-1.25), logistic(1.25)]],
  ["a base for each class", stump([1, 2, 3], [0, 0, 0]), "NONE", [10, 20, 30], 3, [11, 22, 33]],
  ["softmax", stump([0, Math.log(3), 0], [0, 0, 0]), "SOFTMAX", [], 3, [0.2, 0.6, 0.2]],
])("a classifier of %s", async (_, tree, transform, base, classes, wanted) => {
  const attributes = {
    ...treeAttributes([tree], "class"),
    classlabels_int64s: { ints: [...Array(classes).keys()] },
    post_transform: { s: transform },
    base_values: { floats: base },
  };
  const outputs = [valueInfo("label", [], "INT64"), valueInfo("y")];
  const { y } = await predict(
    model(1, [node("TreeEnsembleClassifier", "x", "label y", attributes)], { outputs }),
    [[0]],
  );
  expect(y).toEqual([wanted.map((value) => expect.closeTo(value, 6))]);
});

test("trees may be averaged, and may share a subtree", async () => {
  const more = { aggregate_function: { s: "AVERAGE" }, nodes_falsenodeids: { ints: [1, 0, 0, 2, 0, 0] } };
  const { y } = await predict(forestModel(1, [stump([1], [100]), stump([3], [5])], more), [[-1], [1]]);
  expect(y).toEqual([2, 3]);
});

test.each([
  [{ nodes_truenodeids: { ints: [0, 0, 0] } }, /leads back into itself/],
  [{ nodes_truenodeids: { ints: [9, 0, 0] } }, /tree 0 refers to node 9/],
  [{ nodes_featureids: { ints: [5, 0, 0] } }, /tests feature 5, but the input has 1 features/],
  [{ nodes_values: { floats: [0] } }, /nodes_\* attributes differ in length/],
  [{ target_ids: { ints: [0, 1] } }, /votes for target 1/],
  [{ n_targets: { i: 2 ** 40 } }, /over the limit/],
  [
    { nodes_modes: { strings: ["BRANCH_MEMBER", "LEAF", "LEAF"] } },
    /the mode "BRANCH_MEMBER" is not supported/,
  ],
  [{ aggregate_function: { s: "MAX" } }, /aggregate_function = "MAX" is not supported/],
  [{ post_transform: { s: "PROBIT" } }, /post_transform = "PROBIT" is not supported/],
])("%j is refused", async (more, message) => {
  expect((await predict(forestModel(1, [stump([1], [2])], more), [[0]])).error.message).toMatch(message);
});
