import { expect, it } from "vitest";
import { activeParameter, codeOf, openCall, resolveName, trailingName } from "./names.ts";

const PROGRAM = codeOf(`import os.path, pymoose as pm  # import numpy as no
from numpy import (linalg as la,
    zeros)
"""
import math
"""
runtime = pm.LocalMooseRuntime([])
total = pm.add(x, y)
`);

it.each([
  ["pm.dot", "pymoose.dot"],
  ["os.path", "os.path"],
  ["la.inv", "numpy.linalg.inv"],
  ["zeros", "numpy.zeros"],
  ["runtime.set_default", "pymoose.LocalMooseRuntime.set_default"],
  ["total", undefined],
  ["no", undefined],
  ["math", undefined],
])("resolves %s", (name, full) => {
  expect(resolveName(PROGRAM, name)).toBe(full);
});

it("finds no name after a call or a number", () => {
  expect(["y = pm.", "f(x).pm.", "1.", "# pm."].map((text) => trailingName(codeOf(text)))).toEqual([
    "pm.",
    undefined,
    undefined,
    undefined,
  ]);
});

it.each([
  ["pm.sum(x, ", { callee: "pm.sum", position: 1 }],
  ['pm.sum(f(a, b), "(,", axis=[0, ', { callee: "pm.sum", position: 2, keyword: "axis" }],
  ["pm.sum(x == ", { callee: "pm.sum", position: 0 }],
  ["pm.sum(x)", undefined],
])("finds the open call in %s", (text, call) => {
  expect(openCall(codeOf(text))).toEqual(call);
});

it("matches an argument to its parameter", () => {
  const parameters = ["x", "/", "low=0", "*rest", "mode: str='wrap'"];
  const calls = [{ position: 0 }, { position: 1 }, { position: 5 }, { position: 1, keyword: "mode" }];
  expect(calls.map((call) => activeParameter(parameters, { callee: "clip", ...call }))).toEqual([0, 2, 3, 4]);
});
