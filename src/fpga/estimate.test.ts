import { describe, expect, test } from "vitest";
import { NotHardware } from "./refusal.ts";
import { edited, estimated, kernel } from "./testing/estimates.ts";

const lastLoop = async (...args: Parameters<typeof kernel>) =>
  (await estimated(kernel(...args))).loops.at(-1);
const VITIS = { tool: "vitis-hls 2024.2" };
const FLOATS = { dtype: "np.float32" };
const SUM = `
acc = a[0]
for i in range(256).pipeline():
    acc += a[i] * b[i]
return acc`;

describe("II", () => {
  test("a float sum waits for its adder, and an integer sum does not", async () => {
    expect(await lastLoop(SUM, FLOATS)).toMatchObject({
      ii: 5,
      limitedBy: "recurrence",
      reason: "5: `acc` waits for the previous float add",
    });
    expect(await lastLoop(SUM)).toMatchObject({ ii: 1, limitedBy: null });
  });

  test("a dependence counts for less the further back it reaches", async () => {
    const at = async (back: number) =>
      (await lastLoop(`\nfor i in range(${back}, 256).pipeline():\n    a[i] = a[i - ${back}] + b[i]`, FLOATS))
        ?.ii;
    const cycle = (await at(1)) as number;
    expect(cycle).toBeGreaterThan(5);
    for (const back of [2, 3, 16]) expect(await at(back)).toBe(Math.ceil(cycle / back));
    expect(await at(0)).toBe(1);
  });

  test("a flattened nest sees how soon an element comes round again", async () => {
    const over = async (inner: number) =>
      (
        await lastLoop(
          `\nfor i in range(8):\n    for j in range(${inner}).pipeline():\n        a[j] += b[i]`,
          FLOATS,
        )
      )?.ii;
    expect(await over(32)).toBe(1);
    expect(await over(2)).toBeGreaterThan(2);
  });

  test("accesses share two ports", async () => {
    const loop = await lastLoop(
      "\nfor i in range(50).pipeline():\n    b[i] = a[5 * i] + a[5 * i + 1] + a[5 * i + 2] + a[5 * i + 3] + a[5 * i + 4]",
    );
    expect(loop).toMatchObject({ ii: 3, limitedBy: "ports", reason: "3: 5 reads of `a` share its 2 ports" });
  });

  test("a long shift register does not slow its pipeline", async () => {
    const { loops } = await estimated(
      kernel(`
line = np.zeros(48, np.int32)
pragma("HLS array_partition variable=line complete")
for i in range(256).pipeline():
    for k in range(47, 0, -1):
        line[k] = line[k - 1]
    line[0] = a[i]
    b[i] = line[47]`),
    );
    expect(loops.find(({ form }) => form === "pipelined")?.ii).toBe(1);
  });

  test("DEPENDENCE lifts a dependence that the analysis had to assume", async () => {
    const histogram = (line: string) =>
      lastLoop(`\nfor i in range(256).pipeline():${line}\n    b[a[i]] += 1`);
    expect(await histogram("")).toMatchObject({
      ii: 2,
      reason: expect.stringContaining("may be of the same element"),
    });
    expect((await histogram('\n    pragma("HLS dependence variable=b inter false")'))?.ii).toBe(1);
  });
});

describe("loops", () => {
  const NEST =
    "\nfor i in range(16):\n    total = 0\n    for j in range(16):\n        total += a[16 * i + j]\n    b[i] = total";
  const forms = async (...args: Parameters<typeof kernel>) =>
    (await estimated(kernel(...args))).loops.map(({ form }) => form);

  test("only Vitis pipelines unasked, and unrolls a short loop into its parent", async () => {
    expect(await forms(NEST)).toEqual(["sequential", "sequential"]);
    expect(await forms(NEST, VITIS)).toEqual(["pipelined", "unrolled"]);
    expect(await forms(NEST.replace("for j in range(16)", "for j in range(16).pipeline()"))).toEqual([
      "flattened",
      "pipelined",
    ]);
  });

  test("trips come from the call, from LOOP_TRIPCOUNT, or are owned up to", async () => {
    expect((await lastLoop("\nfor i in range(n):\n    b[i] = a[i]"))?.trips).toBe(100);
    const search = (line: string) =>
      estimated(kernel(`\ni = 0\nwhile a[i] == 0:${line}\n    i += 1\nreturn i`));
    expect((await search("")).guesses).toEqual([expect.stringContaining("LOOP_TRIPCOUNT")]);
    expect(await search('\n    pragma("HLS loop_tripcount max=40")')).toMatchObject({
      guesses: [],
      loops: [{ trips: 40 }],
    });
  });

  test("DATAFLOW overlaps calls, and independent loops", async () => {
    const body =
      "\nfor i in range(256).pipeline():\n    a[i] = i\nfor i in range(256).pipeline():\n    b[i] = i";
    expect((await estimated(kernel(body))).cycles).toBeGreaterThan(512);
    const overlapped = await estimated(kernel(`\npragma("HLS dataflow")${body}`));
    expect(Math.max(overlapped.cycles, overlapped.interval)).toBeLessThan(265);
  });

  test("a bus is fast only in order", async () => {
    const copy = (index: string) =>
      estimated(
        `@pylog\ndef copy(a, b):\n    for i in range(128):\n        b[i] = a[${index}]\ncopy(np.ones(256, np.int32), np.ones(256, np.int32))`,
      );
    expect((await copy("i")).loops[0].depth).toBeLessThan(4);
    expect((await copy("2 * i")).loops[0].depth).toBeGreaterThan(8);
    expect((await copy("i")).design.adapters.map(({ name }) => name)).toEqual(["data0", "data1", "control"]);
  });
});

describe("area", () => {
  const dsps = async (...args: Parameters<typeof kernel>) => (await estimated(kernel(...args))).area.dsp;

  test("a pipeline has as many float units as its II needs", async () => {
    const at = (ii: number) =>
      dsps(
        `\nfor i in range(256):\n    pragma("HLS pipeline II=${ii}")\n    x = a[i]\n    b[i] = x * x * x * x * x`,
        FLOATS,
      );
    expect([await at(1), await at(2), await at(4)]).toEqual([12, 6, 3]);
  });

  test("products are tiled, narrowed, or made of shifts", async () => {
    for (const [bits, tiles] of [
      [32, 3],
      [64, 10],
      [128, 36],
      [255, 120],
    ])
      expect(await dsps("\nb[0] = a[0] * a[1]", { ...VITIS, dtype: `pl_int${bits}` })).toBe(tiles);
    expect(await dsps("\nb[0] = (a[0] & 4095) * (a[1] & 4095)")).toBe(1);
    expect(await dsps("\nb[0] = a[0] * 14")).toBe(0);
  });

  test("an array goes where its size and its pragmas send it", async () => {
    const home = async (length: number, line = "") => {
      const { tree } = await estimated(
        kernel(
          `\nt = np.empty(${length}, np.int32)${line}\nfor i in range(${length}):\n    t[i] = i * n\nb[0] = t[a[0]]`,
        ),
      );
      return tree.children.find(({ label }) => label === "t");
    };
    expect((await home(16))?.detail).toContain("LUTs");
    expect((await home(4096))?.area.bram18k).toBe(8);
    expect((await home(16, '\npragma("HLS array_partition variable=t complete")'))?.area.ff).toBe(16 * 32);
    expect(await home(8192, '\npragma("HLS bind_storage variable=t type=ram_2p impl=uram")')).toMatchObject({
      area: { uram: 2 },
      isGuess: true,
    });
  });

  test("calls that are not inlined share one module", async () => {
    const twice = async (line: string) =>
      (
        await estimated(
          `def cube(x):${line}\n    y = x * x * x\n    return y\n${kernel("\nb[0] = cube(a[0])\nb[1] = cube(a[1])")}`,
        )
      ).area.dsp;
    expect([await twice(""), await twice('\n    pragma("HLS inline off")')]).toEqual([12, 6]);
  });
});

test("a fix gives the cycles that it promises", async () => {
  const source = kernel(
    "\nfor i in range(64):  # in fours\n    b[i] = a[4 * i] + a[4 * i + 1] + a[4 * i + 2] + a[4 * i + 3]",
  );
  let [text, { loops }] = [source, await estimated(source)];
  for (const expected of [2, 1]) {
    const [fix] = loops[0].fixes;
    text = edited(text, [fix]);
    const after = await estimated(text);
    expect(fix.title).toContain(`: ${after.cycles} cycles`);
    loops = after.loops;
    expect(loops[0].ii).toBe(expected);
  }
  expect(loops[0].fixes).toEqual([]);
});

test.each([
  [
    "\nfor i in range(8).pipeline():\n    for j in range(n):\n        b[j] += a[i]",
    "`for j` inside has no fixed bounds",
  ],
  ["\nfor i in range(n).unroll():\n    b[i] = 0", "give it a factor"],
  [
    '\nfor i in range(8):\n    pragma("HLS latency max=3")\n    b[i] = 0',
    "LATENCY, as the estimator has no model",
  ],
  ['\nfor i in range(8):\n    pragma("HLS loop_tripcount max=3")\n    b[i] = 0', "trips are known"],
])("an ignored pragma is warned of: %#", async (body, words) => {
  expect((await estimated(kernel(body))).warnings).toMatchObject([
    { message: expect.stringContaining(words) },
  ]);
});

test("too much unrolling is refused", async () => {
  await expect(
    estimated(kernel("\nfor i in range(1_000_000).unroll():\n    b[0] += a[0] * i")),
  ).rejects.toThrow(NotHardware);
});

test("an array that the arguments size is as large as in the call", async () => {
  const { area } = await estimated(
    "@jit\ndef turn(x, at):\n    y = np.cumsum(x)\n    return y[at]\nturn(np.ones(2048), 3)",
  );
  expect(area.bram18k).toBe(8);
});
