import { describe, expect, test } from "vitest";
import { drive, finish, wait } from "#ir/task.ts";
import { call } from "./calls.ts";
import { Interpreter } from "./interpreter.ts";
import { filesOf, runPython } from "./testing/run.ts";
import { repr } from "./text.ts";

describe("cells", () => {
  test("share one module, and each gives its last expression", async () => {
    const python = new Interpreter();
    const shown = [];
    for (const [index, text] of ["x = [1]", "def f(): return x * 2\nf()", "x.append(2.0)\nx"].entries()) {
      const { value } = await drive(python.run({ id: `cell ${index}`, text }));
      shown.push((await drive(python.perform(repr(value)))).value);
    }
    expect(shown).toEqual(["None", "[1, 1]", "[1, 2.0]"]);
  });

  test("blame the cell that holds the fault", async () => {
    const python = new Interpreter();
    await drive(python.run({ id: "first", text: "def f(): return 1 / 0" }));
    const { diagnostic } = await drive(python.run({ id: "second", text: "f()" }));
    expect(diagnostic).toMatchObject({ at: { source: "first" }, notes: [{ at: { source: "second" } }] });
    expect(await drive(python.perform(call(python.main.attributes.get("f"))))).toMatchObject({
      kind: "error",
    });
  });

  test("after a future import postpone their annotations too", async () => {
    const python = new Interpreter();
    await drive(python.run({ id: "first", text: "from __future__ import annotations" }));
    const completion = await drive(
      python.run({ id: "second", text: "def f(x: Later[1]): pass\nf.__annotations__['x']" }),
    );
    expect(completion).toEqual({ kind: "done", value: "Later[1]" });
  });
});

test.each([
  ["", 0, ""],
  ["3", 3, ""],
  ["'bad'", 1, "bad\n"],
])("sys.exit(%s) gives status %i", async (argument, status, stderr) => {
  expect(await runPython(`import sys\nsys.exit(${argument})\nprint('on')`)).toMatchObject({
    status,
    stderr,
    stdout: "",
  });
});

test("argv, warnings and logs go where the embedder says", async () => {
  const text = `
import logging, sys, warnings
print(sys.argv)
for _ in range(3): warnings.warn("careful")
logging.error("%d lost", 2)`;
  expect(await runPython(text, { argv: ["a.py", "-x"] })).toMatchObject({
    stdout: "['a.py', '-x']\n",
    stderr: "ERROR:root:2 lost\n",
    warnings: [{ severity: "warning", message: "UserWarning: careful" }],
  });
});

test("the seed decides what unseeded generators give", async () => {
  const text =
    "import random, secrets\nprint(random.random(), secrets.token_hex(8), random.Random().random())";
  const [first, again, other] = await Promise.all(
    [1, 1, 2].map(async (seed) => (await runPython(text, { seed })).stdout),
  );
  expect(again).toBe(first);
  expect(new Set(`${first}${other}`.trim().split(/\s/)).size).toBe(6);
});

describe("files", () => {
  const files = filesOf({
    "data.txt": "one\r\ntwo\n",
    "shop/__init__.py": "from .prices import VAT",
    "shop/prices.py": "VAT = 20",
    "shop/till/sums.py":
      "from ..prices import VAT\nfrom .. import prices\ndef gross(n): return n + VAT + prices.VAT",
    "vendor/extra.py": "\ufeffNAME = __name__\r\n",
  });

  test("can be imported, as packages and along sys.path", async () => {
    const text = `
import sys, pathlib, shop.till.sums
sys.path.append(str(pathlib.Path(__file__).parent / "vendor"))
from extra import *
print(shop.VAT, shop.till.sums.gross(1), NAME)`;
    expect((await runPython(text, { files })).stdout).toBe("20 41 extra\n");
  });

  test("are imported in the encoding that they declare, and never misread", async () => {
    const saved = (header) => filesOf({ "menu.py": Buffer.from(`${header}\nDRINK = "café"`, "latin1") });
    const text = "import menu\nprint(menu.DRINK)";
    expect((await runPython(text, { files: saved("# coding: latin-1") })).stdout).toBe("café\n");
    expect((await runPython(text, { files: saved("") })).diagnostic?.message).toBe(
      "SyntaxError: Cannot import menu.py. Line 2 is not valid UTF-8. Save the file as UTF-8.",
    );
  });

  test("are written only to the run's overlay", async () => {
    const python = new Interpreter({ files });
    const text = "open('data.txt', 'a').write('three')\nopen('/notebook/shop/../data.txt').read()";
    expect(await drive(python.run({ id: "main.py", text }))).toEqual({
      kind: "done",
      value: "one\ntwo\nthree",
    });
    expect([...python.files.written].map(([path, data]) => [path, new TextDecoder().decode(data)])).toEqual([
      ["data.txt", "one\r\ntwo\nthree"],
    ]);
    expect((await runPython("print(open('data.txt').readlines())", { files })).stdout).toBe(
      "['one\\n', 'two\\n']\n",
    );
  });
});

describe("pausing", () => {
  test.each([
    "while True: pass",
    "def f(n): return n and f(n - 1) + f(n - 1)\nf(99)",
    "sum(1 for _ in range(10**15))",
    "max(range(10**15))",
    "def spin(x):\n    while True: pass\nsorted([1, 2], key=spin)",
    "class A:\n    def __repr__(self):\n        while True: pass\nprint([A()])",
  ])("comes round often in %j", (text) => {
    const task = new Interpreter({ maxSteps: 100_000 }).run({ id: "main.py", text });
    let pauses = 0;
    while (!task.next().done) pauses++;
    expect(pauses).toBeGreaterThan(90);
  });

  test("lets two runs interleave without mixing", () => {
    const printed = ["", ""];
    const tasks = [0, 1].map((index) => {
      const stdout = (text) => {
        printed[index] += text;
      };
      const text = `for i in range(3): print(sum(${index} for _ in range(5000)), end=" ")`;
      return new Interpreter({ stdout }).run({ id: "main.py", text });
    });
    while (tasks.map((task) => task.next().done).includes(false));
    expect(printed).toEqual(["0 0 0 ", "5000 5000 5000 "]);
  });

  test("for good lets a waiting native clean up", async () => {
    const controller = new AbortController();
    let isReleased = false;
    const functions = {
      *hold(callback) {
        try {
          yield* wait(Promise.resolve());
          controller.abort(new Error("superseded"));
          yield* call(callback);
        } finally {
          isReleased = true;
        }
      },
    };
    const python = new Interpreter({ modules: { lock: async () => ({ functions }) } });
    const task = python.run({
      id: "main.py",
      text: "import lock\ndef spin():\n    while True: pass\nlock.hold(spin)",
    });
    await expect(drive(task, { signal: controller.signal })).rejects.toThrow("superseded");
    expect(isReleased).toBe(true);
  });

  test("is needed for a module's first import only", async () => {
    const source = { id: "main.py", text: "import json\njson.dumps([1])" };
    await drive(new Interpreter().run(source));
    expect(finish(new Interpreter().run(source))).toEqual({ kind: "done", value: "[1]" });
  });
});

describe("isolation", () => {
  test("nothing that a run changes reaches the next", async () => {
    const look = `
import builtins, collections, json, math, re, sys
print(math.pi, len([1]), json.dumps(1), hasattr(collections.Counter, "mark"), sys.getrecursionlimit(), sys.path, id(object()))
print([hasattr(each, "mark") for each in (int, ValueError, len, sys.stdout, re.error, str.upper)], type(len), (1).real)
`;
    const meddle = `${look}
class Sly:
    def __int__(self): return len
class Whole(int): pass
attempts = [lambda target=target: setattr(target, "mark", 1) for target in (int, ValueError, len, sys.stdout, re.error, str.upper)]
for attempt in [*attempts, lambda: Whole(Sly()), lambda: int.real.__init__(abs), lambda: setattr(int, "__name__", "x")]:
    try: attempt()
    except (TypeError, AttributeError): pass
math.pi = builtins.len = json.dumps = collections.Counter.mark = 3
sys.setrecursionlimit(50)
sys.path.clear()`;
    const before = await runPython(meddle);
    expect(before.diagnostic).toBeUndefined();
    expect((await runPython(look)).stdout).toBe(before.stdout);
  });

  test.each([
    "__proto__",
    "constructor",
    "prototype",
    "toString",
    "hasOwnProperty",
    "__defineGetter__",
    "globalThis",
  ])("%s is a name like any other", async (name) => {
    const text = `
import json, math, re, sys
class Plain: pass
def missing(action):
    try: action()
    except (AttributeError, ImportError, LookupError, NameError, TypeError, ValueError): return True
def load(): import ${name}
owners = [1, "", [], {}, None, len, missing, math, Plain, Plain(), sys.stdout, iter([]), ValueError()]
actions = [lambda owner=owner: owner.${name} for owner in owners]
actions += [lambda: {}["${name}"], lambda: eval("${name}"), load, lambda: len(${name}=1), lambda: "{${name}}".format()]
actions += [lambda: "".encode("${name}"), lambda: re.match("", "")["${name}"], lambda: sys.modules["${name}"]]
print(all(map(missing, actions)))
box, ${name} = Plain(), 1
box.${name} = dict(${name}=${name})
print(json.loads(json.dumps(vars(box))))`;
    expect((await runPython(text)).stdout).toBe(`True\n{'${name}': {'${name}': 1}}\n`);
  });
});

test("a file of Abseil test cases reports its failures and exits with 1", async () => {
  const text = `
import pytest
from absl import logging
from absl.testing import absltest, parameterized

class Sums(parameterized.TestCase):
    @parameterized.parameters((1, 1, 2), (2, 2, 5), dict(a=0, b=0, total=0))
    def test_add(self, a, b, total):
        assert a + b == total, f"{a} + {b}"

    @pytest.mark.slow
    @parameterized.named_parameters(("word", "ab"), ("pair", [1, 2]))
    def test_length(self, value):
        logging.info("quiet")
        self.assertLen(value, 2)

absltest.main()`;
  const { stderr, status } = await runPython(text);
  expect(status).toBe(1);
  expect(stderr.match(/^\w+(?= .* ok$)/gm)).toEqual([
    "test_add0",
    "test_add2",
    "test_length_pair",
    "test_length_word",
  ]);
  expect(stderr).toMatch(
    /FAIL: test_add1 .*line 9, in test_add\n.*AssertionError: 2 \+ 2\n.*Ran 5 tests.*FAILED \(failures=1\)/s,
  );
  expect((await runPython(text.replace("2, 5", "2, 4"))).status).toBe(0);
});
