import { strFromU8, unzipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { NETWORKS } from "#analyse/timing.ts";
import { drive } from "#ir/task.ts";
import { Engine } from "../engine.ts";
import { Insight } from "../insight/insight.ts";
import { Hardware } from "./hardware.ts";

const SALARIES = new Map([["pay.csv", new TextEncoder().encode("71234\n82345\n93456\n64567\n")]]);

async function open(source: string) {
  const engine = new Engine();
  const files = { read: (path) => SALARIES.get(path), list: () => undefined };
  const program = { cells: [{ id: "main", source }], seed: 0, simulate: false, files };
  const { evaluations, kernels, diagnostics } = await drive(engine.run(program, () => {}));
  expect(diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
  const insight = new Insight((id) => engine.evaluation(id), {});
  const hardware = new Hardware(
    insight,
    (id) => ({ record: engine.kernel(id), sources: engine.sources }),
    engine.runtime,
  );
  return { hardware, insight, id: [...evaluations, ...kernels][0].id };
}

const product = (size: number) => `import numpy as np
import pymoose as pm
alice, bob, carole = (pm.host_placement(name) for name in ("alice", "bob", "carole"))
rep = pm.replicated_placement("rep", [alice, bob, carole])
@pm.computation
def product(x: pm.Argument(alice, dtype=pm.float64, shape=(${size}, ${size})), y: pm.Argument(bob, dtype=pm.float64, shape=(${size}, ${size}))):
    with alice:
        x = pm.cast(x, dtype=pm.fixed(14, 23))
    with bob:
        y = pm.cast(y, dtype=pm.fixed(14, 23))
    with rep:
        z = pm.dot(x, y)
    with carole:
        return pm.cast(z, dtype=pm.float64)
`;

const QUESTION = { host: "bob", settings: {}, network: null, selection: null };

describe("a host", () => {
  test("waits on the network for a small product, and on arithmetic for a large one until it has lanes", async () => {
    const waitsOn = async (size, settings = {}) => {
      const { hardware, id } = await open(product(size));
      return (await hardware.host(id, { ...QUESTION, settings })).waitsOn;
    };
    expect(await waitsOn(4)).toBe("network");
    expect(await waitsOn(200)).toBe("arithmetic");
    expect(await waitsOn(200, { board: "alveo_u250", parallelism: 64 })).toBe("network");
  });

  test("has the same cycles by engine and by line, and the selection's among them", async () => {
    const source = product(20);
    const { hardware, id } = await open(source);
    const start = source.indexOf("pm.dot");
    const selection = { kind: "source", at: { source: "main", start, end: start + 12 } };
    const { cycles, engines, lines } = await hardware.host(id, { ...QUESTION, selection });
    const sum = (rows, key) => rows.reduce((total, row) => total + row[key], 0);
    expect([sum(engines, "cycles"), sum(lines, "cycles")]).toEqual([cycles, cycles]);
    expect(lines[0]).toMatchObject({
      line: { text: "z = pm.dot(x, y)" },
      isSelected: true,
      cycles: sum(engines, "selectedCycles"),
    });
  });

  test("adds its cycles to the predicted time, if asked", async () => {
    const { hardware, insight, id } = await open(product(100));
    const free = await insight.prediction(id, NETWORKS.LAN);
    const counted = await insight.prediction(id, { ...NETWORKS.LAN, hardware: {} });
    const { engines, freq } = await hardware.host(id, QUESTION);
    expect(free.computeMs).toBe(0);
    expect(counted.ms).toBeGreaterThan(engines[0].cycles / freq / 1000 + NETWORKS.LAN.latency);
    expect(counted.latencyMs + counted.transferMs + counted.computeMs).toBeCloseTo(counted.ms);
  });

  test("is refused a board that does not exist, as a link may name one", async () => {
    const { hardware, id } = await open(product(2));
    expect((await hardware.host(id, { ...QUESTION, settings: { board: "abacus" } })).refusal).toContain(
      "abacus",
    );
  });
});

const kernel = (body: string) => `import numpy as np
from pylog import *
pay = np.loadtxt("pay.csv").astype(np.float32)
@pylog
def total(x, bonus):
    acc = np.float32(0)
    for i in range(4).pipeline():
        acc += ${body}
    return acc
total(pay, pay[0])
`;

describe("a kernel", () => {
  const textOf = (zipped) =>
    Object.values(unzipSync(zipped))
      .map((bytes) => strFromU8(bytes))
      .join("");

  test("has its data in a test bench only on request", async () => {
    const { hardware, id } = await open(kernel("x[i] + bonus"));
    expect(textOf(await hardware.zip("hls", { id, settings: {} }))).not.toMatch(/71234|82345/);
    expect(textOf(await hardware.zip("hls", { id, settings: {}, withData: true }))).toContain("71234 82345");
  });

  test("with a table from a data file is exported only on request", async () => {
    const { hardware, id } = await open(kernel("x[i] * pay[i]"));
    expect((await hardware.zip("hls", { id, settings: {} })).refusal).toMatch(/pay\.csv.*--with-data/);
  });

  test("under @jit has room for the temporaries of its first call", async () => {
    const { hardware, id } = await open(`import numpy as np
from parakeet import jit
@jit
def shares(x):
    running = np.cumsum(x[1:])
    return running[::-1] / running[-1]
shares(np.ones(600))
`);
    const lines = await hardware.code("hls", { id, settings: {} });
    expect(lines.map(({ text }) => text)).toContain("  double running[599];");
    expect((await hardware.kernel(id, {})).area.bram18k).toBeGreaterThan(0);
  });

  test("is charted with each operation after those it reads, and the recurrence marked", async () => {
    const { hardware, id } = await open(kernel("x[i] * bonus"));
    const { bars, ii } = (await hardware.kernel(id, {})).stretches.find((stretch) => stretch.ii);
    const sum = bars.find(({ core }) => core === "float add");
    expect(sum).toMatchObject({ isLimiting: true, latency: ii - 1 });
    expect(sum.after.map((position) => bars[position].core)).toContain("float multiply");
    for (const { after, cycle } of bars)
      for (const position of after)
        expect(bars[position].cycle + bars[position].latency).toBeLessThanOrEqual(cycle);
  });
});
