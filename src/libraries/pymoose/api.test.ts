import { describe, expect, test } from "vitest";
import { formatType } from "#ir/type.ts";
import { engine, runMoose } from "./testing/run.ts";

async function printed(program: string, options = {}) {
  const { stdout, error } = await runMoose(program, options);
  expect(error?.message).toBeUndefined();
  return stdout.trimEnd().split("\n");
}

const PRODUCT = `
@pm.computation
def product(x: Fixed(alice), y: Fixed(bob), unused: Floats(dave)):
    with rep:
        z = x @ y
    with carole:
        z = pm.cast(z, pm.float64)
        return pm.output("z", z), pm.save("kept", z), z + 1
arguments = {"x": np.array([1.0, 2.0]), "y": np.array([[3.0], [4.0]])}
`;

test("dtypes, types and placements read as Moose's do", async () => {
  expect(
    await printed(`
q = pm.fixed(8, 27)
print(q, repr(q), pm.float64, repr(pm.float64), pm.bool_, q == pm.fixed(8, 27), q.integral_precision, q.numpy_dtype)
print(pm.uint64.is_signed, pm.int32.is_integer, pm.float32.numpy_dtype is np.float32, q.is_fixedpoint, pm.ring64.is_native)
print(pm.TensorType(q) == pm.TensorType(q), pm.TensorType(q) == pm.StringType(), isinstance(pm.AesKeyType(), pm.AesKeyType))
print({alice: 1}[pm.host_placement("alice")], [player.name for player in rep.players])
with alice, rep:
    print(pm.get_current_placement().name)
`),
  ).toEqual([
    "fixed8_27 q8.27 float64 f64 bool_ True 8 None",
    "False True True True False",
    "True False True",
    "1 ['alice', 'bob', 'carole']",
    "rep",
  ]);
});

test("the submodules that programs import resolve", async () => {
  expect(
    await printed(`
import logging
from pymoose import edsl, elk_compiler, runtime as rt
from pymoose.computation import dtypes, types as ty, utils
from pymoose.edsl import tracer
from pymoose.logger import get_logger
get_logger().setLevel(logging.DEBUG)
print(get_logger().name, dtypes.uint32, ty.TensorType is pm.TensorType, rt.LocalMooseRuntime is pm.LocalMooseRuntime)
print(isinstance(pm.computation(lambda: pm.ones(1, fx, alice)), pm.edsl.base.AbstractComputation), edsl.add.__name__)
`),
  ).toEqual(["moose uint32 True True", "True add"]);
});

test("outputs are tagged by position, saves are stored, and unused arguments may be left out", async () => {
  expect(
    await printed(`${PRODUCT}
print(runtime.evaluate_computation(product, arguments))
runtime.read_value_from_storage("carole", "kept")[0] = 0
print(runtime.read_value_from_storage("carole", "kept"))
`),
  ).toEqual(["{'z': array([11.]), 'output_2': array([12.])}", "[11.]"]);
});

test("storage takes a snapshot, outlives runs, and a save that is not returned does not happen", async () => {
  expect(
    await printed(`
@pm.computation
def double(key: pm.Argument(bob, vtype=pm.StringType())):
    with alice:
        x = pm.load(key, dtype=pm.float64)
        pm.save("never", x)
        return pm.save(key, x * 2)
start = np.array([1.0])
runtime.write_value_to_storage("alice", "x", start)
start[0] = 100
print(double("x"), double("x"), runtime.read_value_from_storage("alice", "x"))
try:
    runtime.read_value_from_storage("alice", "never")
except KeyError:
    print("never")
`),
  ).toEqual(["{} {} [4.]", "never"]);
});

test("a traced, compiled or serialised computation is specialised by each call", async () => {
  expect(
    await printed(`${PRODUCT}
from pymoose.computation import utils
traced = pm.trace(product)
print(list(traced.operations)[:5], traced.operations["dot_0"].inputs, list(traced.placements))
compiled = pm.elk_compiler.compile_computation(utils.serialize_computation(traced), passes=["typing", "lowering"])
compiled.to_disk("product.bin")
for each in pm.trace_and_compile(product), pm.MooseComputation.from_disk("product.bin"):
    print(runtime.evaluate_compiled(each, arguments)["z"], runtime.evaluate_compiled(each, {"x": [[2]], "y": [3]})["z"])
`),
  ).toEqual([
    "['x', 'cast_0', 'y', 'cast_1', 'dot_0'] {'x': 'cast_0', 'y': 'cast_1'} ['alice', 'bob', 'rep', 'carole']",
    "[11.] [6.]",
    "[11.] [6.]",
  ]);
});

test("a mismatch in a computation that was traced earlier is still reported at its op", async () => {
  const { error } = await runMoose(
    `${PRODUCT}runtime.evaluate_computation(pm.trace(product), {"x": [1, 2, 3], "y": [1, 2]})`,
  );
  expect(error).toMatchObject({ text: "x @ y", message: expect.stringContaining("(3,) and (2,)") });
});

test("the dump and print passes write the graph", async () => {
  const lines = await printed(`${PRODUCT}pm.trace_and_compile(product, ["dump", "print"])`);
  expect(lines).toContain("%4 = dot(%1, %3): fixed(24, 40)[...] @rep");
  expect(lines.some((line) => line.startsWith("digraph"))).toBe(true);
});

test("a role map renames hosts, and the gRPC runtime gives timings", async () => {
  const { stdout, evaluations } = await runMoose(`${PRODUCT}
grpc = pm.GrpcMooseRuntime({"ann": "localhost:1", bob: "localhost:2", carole: "localhost:3"})
outputs, timings = grpc.evaluate_computation(product.with_role_map({"alice": "ann"}), arguments)
print(outputs["z"], list(timings), all(type(time) is int for time in timings.values()))
`);
  expect(stdout).toBe("[11.] ['ann', 'bob', 'carole'] True\n");
  expect(evaluations.map(({ hosts }) => hosts)).toEqual([["ann", "bob", "carole"]]);
});

test("load falls back to the document's files, and honours select_columns", async () => {
  const program = `
@pm.computation
def f():
    with alice:
        return pm.load("people.csv", '{"select_columns": ["pay", "age"]}', dtype=pm.float64)
print(f()["output_0"].tolist())
`;
  expect(await printed(program, { files: { "people.csv": "name,age,pay\nann,30,1.5\nben,,2\n" } })).toEqual([
    "[[1.5, 30.0], [2.0, nan]]",
  ]);
  const { error } = await runMoose(program.replace('"pay"', '"name"'), {
    files: { "people.csv": "name,age\nann,30\n" },
  });
  expect(error.message).toMatch(/people\.csv: .*name/);
});

test("two runs of one computation use different masks, and a program repeats itself for its seed", async () => {
  const program = `
draw = pm.computation(lambda: pm.random(1, pm.uint64, placement=alice))
print(draw()["output_0"])
print(draw()["output_0"])
`;
  const [first, again, other] = [
    await printed(program),
    await printed(program),
    await printed(program, { seed: 1 }),
  ];
  expect(again).toEqual(first);
  expect(new Set([...first, ...other]).size).toBe(4);
});

test("without simulating, costs are the same and results come from the clear computation", async () => {
  const program = `${PRODUCT}print(runtime.evaluate_computation(product, arguments)["z"])`;
  const [simulated, priced] = [await runMoose(program), await runMoose(program, { simulate: false })];
  expect(priced.stdout).toBe(simulated.stdout);
  expect(priced.evaluations[0].cost).toEqual(simulated.evaluations[0].cost);
  expect(priced.evaluations[0].maxError).toBeUndefined();
});

describe("a computation that is never called", () => {
  const uncalled = (shapes: string[], body: string) => `
@pm.computation
def f(x: Fixed(alice${shapes[0]}), w: Fixed(bob${shapes[1]})):
    print("traced")
    with rep:
        y = ${body}
    return pm.cast(y, pm.float64, placement=carole)
`;
  const SYMBOLIC = [', shape=(100, "n")', ', shape=("n", "m")'];

  test("has symbolic shapes and a physical graph where ranks are known", async () => {
    const { evaluations, stdout } = await runMoose(
      uncalled(SYMBOLIC, "pm.sigmoid(pm.concatenate([x @ w, w]))"),
    );
    const { graph } = engine.evaluation(evaluations[0].id).traced;
    expect(formatType(graph.type(graph.size - 1))).toBe("float64[n + 100, m]");
    expect(evaluations[0]).toMatchObject({ private: true, cost: { rounds: 6 } });
    expect(stdout).toBe("");
  });

  test("has only a logical graph where they are not", async () => {
    const { evaluations, status } = await runMoose(uncalled(["", ""], "x @ w"));
    expect([status, evaluations[0].logicalOps, evaluations[0].physicalOps]).toEqual([0, 7, undefined]);
  });

  test("is checked symbolically", async () => {
    const { error } = await runMoose(uncalled(SYMBOLIC, "x @ pm.concatenate([x[0], [1]])"));
    expect(error.message).toContain("the inner lengths n and n + 1 differ");
  });

  test("is no error if its Python needs a call's shapes", async () => {
    const { status, hints } = await runMoose(uncalled(["", ""], "x / len(x)"));
    expect([status, hints[0].code]).toEqual([0, "unknown-shape"]);
  });

  test("is no error if only a call can give the length that a secret op needs", async () => {
    const { status, evaluations } = await runMoose(uncalled(SYMBOLIC, "pm.softmax(x @ w, axis=1)"));
    expect([status, evaluations.length, evaluations[0].physicalOps]).toEqual([0, 1, undefined]);
  });
});

test("a Python loop can chain 100,000 ops", async () => {
  const { stdout, evaluations } = await runMoose(`
@pm.computation
def f(x: Fixed(alice), y: Fixed(bob)):
    with rep:
        for _ in range(100_000):
            x = x + y
    return pm.cast(x, pm.float64, placement=carole)
print(f(1, 0.5)["output_0"])
`);
  expect([stdout, evaluations[0].logicalOps]).toEqual(["50001.0\n", 100_006]);
});
