import { describe, expect, test } from "vitest";
import { resolveTarget } from "#fpga/target.ts";
import { float32, int, uint } from "#ir/dtype.ts";
import { Builder } from "#ir/loops/builder.ts";
import * as e from "#ir/loops/expressions.ts";
import { plainFormat } from "#ir/loops/formats.ts";
import { kernelLines } from "./kernel.ts";
import { identifier, oneLine, stringLiteral, tclWord } from "./text.ts";

/** The lines of the function, without their indentation. */
function written(name, memories, write, usesBuses = false) {
  const arrays = new Map(memories.map((memory) => [memory, { shape: memory.array?.shape ?? [8] }]));
  const subject = { kernel: Builder.kernel(name, memories, write), arrays, usesBuses };
  return kernelLines(subject, resolveTarget({})).map(({ text }) => text.trim());
}

describe("users' text", () => {
  test.for([
    ["taps", "taps"],
    ["A", "A"],
    ["double", "double_"],
    ["NULL", "NULL_"],
    ["M_PI", "M_PI_"],
    ["int8_t", "int8_t_"],
    ["__x", "v_x"],
    ["größe", "groudfe"],
    ['a"); system("b', "a_system_b"],
    ["", "v"],
  ])("makes %j the identifier %s", ([name, expected]) => {
    expect(identifier(name)).toBe(expected);
  });

  test("cannot leave a comment or a string, or join the next line", () => {
    expect(oneLine("a\nb\u2028c ??/ /* \\")).toBe("a b c  ?/  *");
    expect(stringLiteral('say "hi"\\')).toBe('"say \\"hi\\""');
  });

  test("is one word to Tcl", () => {
    expect(tclWord("xc7z020-1 [exec $x];")).toBe("xc7z020-1\\ \\[exec\\ \\$x\\]\\;");
  });
});

describe("a kernel in C++", () => {
  test("has PyLog's interfaces, and its loops' pragmas", () => {
    const memories = ["a", "b", "c", "d", "out"].map((name) => e.memory(name, float32));
    const [a, , , , out] = memories.map((memory) => e.view(memory));
    const lines = written(
      "exp",
      memories,
      (b) => b.for("i", 8, (i) => b.store(out, [i], e.mul(e.load(a, i), 0.1)), { pipeline: 2 }),
      true,
    );
    expect(lines).toEqual(
      expect.arrayContaining([
        "#pragma HLS INTERFACE m_axi port=d offset=slave bundle=data3 depth=8",
        "#pragma HLS INTERFACE m_axi port=out offset=slave bundle=data0 depth=8",
        "#pragma HLS INTERFACE s_axilite port=return bundle=control",
        "#pragma HLS PIPELINE II=2",
        "out[i] = a[i] * 0.1f;",
      ]),
    );
    expect(lines.join("\n")).toContain("void exp_kernel(");
  });

  test("casts only where a wider value could show", () => {
    const [x, y] = [e.memory("x", int(18)), e.memory("y", uint(8))];
    const lines = written("f", [x, y], (b) => {
      const [p, q] = [0, 1].map((at) => e.load(e.view(x), at));
      b.store(e.view(x), [2], e.add(e.mul(p, q), p));
      b.store(e.view(x), [3], e.shr(e.add(p, q), 1));
      b.store(e.view(y), [0], e.binary("floorDiv", e.load(e.view(y), 1), 3));
    });
    expect(lines.slice(-4, -1)).toEqual([
      "x[2] = x[0] * x[1] + x[0];",
      "x[3] = ap_int<18>(x[0] + x[1]) >> 1;",
      "y[0] = y[1] / 3;",
    ]);
  });

  test("keeps an array's axes, and never runs off the end of a row", () => {
    const a = { ...e.memory("a", float32), array: { format: plainFormat(float32), shape: [4, 6] } };
    const lines = written("f", [a], (b) =>
      b.for("i", 3, (i) => {
        b.store(e.view(a, 8, [6, 1]), [i, 0], e.load(e.view(a, 0, [1, 6]), 5, i));
        b.store(e.view(a, e.mul(i, 6)), [i], 0);
        b.store(e.view(a, 4), [i], 0);
      }),
    );
    expect(lines.slice(-5, -2)).toEqual([
      "a[i + 1][2] = a[i][5];",
      "a[i][i] = 0.0f;",
      "a[(4 + i) / 6][(4 + i) % 6] = 0.0f;",
    ]);
  });

  test("gives a name that is in use a number, until its block ends", () => {
    const lines = written("f", [], (b) => {
      b.for("i", 2, () => b.for("i", 2, () => {}));
      b.for("i", 2, () => {});
    });
    expect(
      lines.filter((line) => line.includes("for")).map((line) => /^\w+: for \(int \w+/.exec(line)[0]),
    ).toEqual(["loop_i: for (int i", "loop_i_2: for (int i_2", "loop_i_3: for (int i"]);
  });
});
