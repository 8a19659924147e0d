import { expect, test } from "vitest";
import { DiagnosticError, LimitError } from "#ir/diagnostic.ts";
import { call } from "./calls.ts";
import { valueError } from "./errors.ts";
import { hashFloat, hashToInt } from "./hash.ts";
import { defineClass, type ModuleDefinition } from "./native.ts";
import { currentSpan, perRun } from "./run.ts";
import { runPython } from "./testing/run.ts";
import { floatType, NotImplemented, PyFloat, PyList, PyObject, PyTuple } from "./values.ts";

class Metres extends PyObject {
  type = metresType;
  constructor(readonly length: number) {
    super();
  }
}

const metresType = defineClass<Metres>("units.Metres", {
  subclassable: true,
  new: ["length: float=0.0", (length) => new Metres(length)],
  properties: { length: (self) => new PyFloat(self.length) },
  methods: {
    __rmul__: (self, factor) =>
      typeof factor === "number" ? new Metres(factor * self.length) : NotImplemented,
    "__matmul__(other)": () => spanText(),
    __repr__: (self) => `${self.length} m`,
  },
});

const scalarType = defineClass("units.Scalar", {
  bases: [floatType],
  new: ["value: float", (value) => Object.assign(new PyFloat(value), { type: scalarType })],
  methods: {
    __repr__: (self) => `Scalar(${self.value})`,
    __hash__: (self) => hashToInt(hashFloat(self.value)),
  },
});

function spanText() {
  return `${currentSpan().start}-${currentSpan().end}`;
}

const calls = perRun(() => ({ count: 0 }));

const units: ModuleDefinition = {
  values: { Metres: metresType, Scalar: scalarType, convert: "the attribute" },
  upstreamNames: "Metres Furlongs",
  functions: {
    "bind(a, /, b: int=2, *rest, c: str='x, y', d=?, **extra)": [
      "Shows its arguments.",
      (...args) => new PyTuple(args.map((each) => each ?? "?")),
    ],
    count: () => ++calls().count,
    *describe(fn) {
      const parameters = yield* fn.parameters();
      return new PyList(
        parameters.map(
          ({ name, kind, at, annotation }) => new PyTuple([name, kind, at.start, annotation ?? null]),
        ),
      );
    },
    *twice(fn, value) {
      return yield* call(fn, [yield* call(fn, [value])]);
    },
    refuse() {
      throw valueError("no", {
        code: "refused",
        hint: "Try yes.",
        notes: [{ message: "Here.", at: currentSpan() }],
      });
    },
    overflow() {
      throw new LimitError("Too big.");
    },
    abort() {
      throw new DiagnosticError({ severity: "error", code: "aborted", message: "Stop.", at: currentSpan() });
    },
  },
};

const modules = {
  units: async () => units,
  "units.convert": async () => ({ values: { factor: 3 } }),
  "units.tables": async () => ({ values: { inch: 25 } }),
};
const run = (text) => runPython(`import units\n${text}`, { modules });

test.each([
  ["units.bind(1), units.bind.__doc__", "(1, 2, (), 'x, y', '?', {}) Shows its arguments."],
  ["units.bind(1, True, 3, d=4, a=5)", "(1, 1, (3,), 'x, y', 4, {'a': 5})"],
  ["3 * units.Metres(length=2), units.Metres().length", "6 m 0.0"],
  ["units.twice(lambda n: n * 3, 2), units.count(), units.count()", "18 1 2"],
  ["units.count(), units.Metres() @ 1", "1 34-52"],
  ["type('Long', (units.Metres,), {'unit': 'km'})(4).unit", "km"],
  ["units.tables.inch", "25"],
])("print(%s)", async (expression, printed) => {
  expect((await run(`print(${expression})`)).stdout).toBe(`${printed}\n`);
});

test.each([
  ["units.bind()", "TypeError: bind() missing 1 required positional argument: 'a'"],
  ["units.bind(1, 1.5)", "TypeError: 'float' object cannot be interpreted as an integer"],
  ["units.count(1)", "TypeError: count() takes no arguments (1 given)"],
  ["'a' * units.Metres()", "TypeError: can't multiply sequence by non-int of type 'units.Metres'"],
  [
    "units.Metres.__repr__(1)",
    "TypeError: descriptor '__repr__' for 'Metres' objects doesn't apply to a 'int' object",
  ],
  ["units.Furlongs", "units.Furlongs is not supported in Placemat."],
])("%s fails", async (text, message) => {
  expect((await run(text)).diagnostic?.message).toBe(message);
});

test("a native subclass of float passes as one", async () => {
  const text = `
import json, math
x = units.Scalar(2.25)
print(isinstance(x, float), math.sqrt(x), f"{x:.1f}", "%g" % x, json.dumps(x), {2.25: "found"}[x], x + 1, [x])`;
  expect((await run(text)).stdout).toBe("True 1.5 2.2 2.25 2.25 found 3.25 [Scalar(2.25)]\n");
});

test("a submodule does not displace the package's attribute of the same name", async () => {
  const { stdout } = await run(
    "import units.convert\nfrom units.convert import factor\nprint(units.convert, factor)",
  );
  expect(stdout).toBe("the attribute 3\n");
});

test.each(["", "from __future__ import annotations\n"])(
  "annotations are readable after %j",
  async (header) => {
    const text = `${header}import units\ndef make(n):\n    def f(x: n + 1, *, y): pass\n    return f\nprint(units.describe(make(4)))`;
    const [x, y] = [text.indexOf("x:"), text.indexOf("y)")];
    expect((await runPython(text, { modules })).stdout).toBe(
      `[('x', 'positional-or-keyword', ${x}, 5), ('y', 'keyword-only', ${y}, None)]\n`,
    );
  },
);

test("an exception can be caught, and otherwise brings its details to the diagnostic", async () => {
  expect(
    await run("try: units.refuse()\nexcept ValueError as error: print(error)\nunits.refuse()"),
  ).toMatchObject({
    stdout: "no\n",
    diagnostic: {
      code: "refused",
      message: "ValueError: no",
      hint: "Try yes.",
      notes: [{ message: "Here." }],
    },
  });
});

test.each([
  ["overflow", "limit"],
  ["abort", "aborted"],
])("no except catches %s", async (name, code) => {
  expect(
    await run(`try: units.twice(lambda _: units.${name}(), 0)\nexcept BaseException: pass`),
  ).toMatchObject({
    diagnostic: { code },
    underlined: `units.${name}()`,
  });
});
