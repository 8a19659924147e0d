import { expect, it } from "vitest";
import { mul } from "#ir/ops/arithmetic.ts";
import { membersOf } from "./help.ts";
import { inspect } from "./testing/inspect.ts";
import { HEADER, PRODUCT } from "./testing/scripts.ts";

it("describes each expression, prices the lines that send, and colours the blocks", async () => {
  const { id, cell, insight, pick } = await inspect(PRODUCT);
  const [{ expressions, costs, blocks }] = await insight.annotations([id], cell);
  expect(expressions.find(({ op }) => op === "mul")).toMatchObject({
    at: pick("x * y").at,
    types: ["fixed(14, 23)[2]"],
    whereabouts: "secret, on rep (replicated on alice, bob and carole)",
  });
  expect(costs.map(({ line }) => line).sort()).toEqual([14, 15, 17]);
  expect(blocks).toEqual([
    { firstLine: 9, lastLine: 10, kind: "host", host: 0 },
    { firstLine: 11, lastLine: 12, kind: "host", host: 1 },
    { firstLine: 13, lastLine: 15, kind: "replicated" },
    { firstLine: 16, lastLine: 17, kind: "host", host: 2 },
  ]);
});

it("gives no one host's colour to a block that several run in turn", async () => {
  const { id, cell, insight } = await inspect(`${HEADER}@pm.computation
def each():
    results = []
    for host in [alice, bob]:
        with host:
            results.append(pm.load("y", dtype=pm.float64))
    return results
`);
  expect((await insight.annotations([id], cell))[0].blocks).toEqual([
    { firstLine: 11, lastLine: 12, kind: "host" },
  ]);
});

it("takes help from the op definitions and the libraries' tables", async () => {
  const find = async (path, name) => (await membersOf(path)).find((entry) => entry.name === name);
  expect(await find("pymoose", "mul")).toMatchObject({
    parameters: ["lhs", "rhs", "placement=None"],
    doc: mul.doc,
  });
  expect(await find("pymoose.LocalMooseRuntime", "evaluate_computation")).toMatchObject({ kind: "function" });
  expect(await find("numpy", "linalg")).toMatchObject({ kind: "module" });
  expect(await membersOf("constructor")).toEqual([]);
});
