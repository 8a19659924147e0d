import { describe, expect, test } from "vitest";
import { filesOf, runPython } from "./testing/run.ts";

async function fault(text, options?) {
  const { diagnostic, underlined } = await runPython(text, options);
  return { ...diagnostic, underlined };
}

describe("a syntax error points at its cause", () => {
  test.each([
    ["x = (1,\ny = 2\n", "(", "SyntaxError: '(' was never closed"],
    [
      "x = ')' # (\nprint([1, 2)",
      ")",
      "SyntaxError: closing parenthesis ')' does not match opening parenthesis '['",
    ],
    ["x = 1)", ")", "SyntaxError: unmatched ')'"],
    ["s = 'abc\n", "'", "SyntaxError: unterminated string literal"],
    ['s = """abc\n', '"""', "SyntaxError: unterminated triple-quoted string literal"],
    ["if ready\n    pass\n", "y", "SyntaxError: expected ':' after if condition"],
    ["def f():\nreturn 1\n", "return", "IndentationError: expected an indented block"],
    [
      "if 1:\n    a = 1\n  b = 2\n",
      "b",
      "IndentationError: unindent does not match any outer indentation level",
    ],
    [
      "if 1:\n\ta = 1\n        b = 2\n",
      "b = 2",
      "IndentationError: inconsistent use of tabs and spaces in indentation",
    ],
    ["f('é🦊', a b)", "b", "SyntaxError: invalid syntax. Perhaps you forgot a comma?"],
    ["x = 012", "012", "SyntaxError: leading zeros in decimal integer literals are not permitted"],
    ["x = 1e", "1e", "SyntaxError: invalid decimal literal"],
    ["try:\n    pass\nx = 1\n", "try:", "SyntaxError: expected 'except' or 'finally' block"],
    ["def f():\n    nonlocal x", "nonlocal x", "SyntaxError: no binding for nonlocal 'x' found"],
    ["for x in y:\n    def f(): break", "break", "SyntaxError: 'break' outside loop"],
  ])("%j", async (text, underlined, message) => {
    expect(await fault(text)).toMatchObject({ code: "syntax-error", underlined, message });
  });

  test("a pasted curly quote comes with a fix", async () => {
    expect(await fault("print(“hi”)")).toMatchObject({ underlined: "“", fix: { replacement: '"' } });
  });
});

describe("an uncaught exception", () => {
  test("is reported at the innermost place, with its callers", async () => {
    const text = "def inner(n):\n    return [1 / k for k in range(n)]\ndef outer():\n    inner(2)\nouter()";
    const { message, underlined, notes } = await fault(text);
    expect([message, underlined]).toEqual(["ZeroDivisionError: division by zero", "1 / k"]);
    expect(notes.map(({ message, at }) => [message, text.slice(at.start, at.end)])).toEqual([
      ["inner was called here.", "inner(2)"],
      ["outer was called here.", "outer()"],
    ]);
  });

  test.each([
    ["plain", (text) => text],
    ["with a byte-order mark", (text) => `\ufeff${text}`],
    ["with CRLF", (text) => text.replaceAll("\n", "\r\n")],
    ["with tabs", (text) => text.replaceAll("    ", "\t")],
  ])("has the same place in a file %s", async (_, save) => {
    const text =
      'label = """é\n🦊"""\nif label:\n    print(len(label), 1.0)\n    print(f"é🦊 {1.0:>{4}} {label[9]}")\n';
    expect(await runPython(save(text))).toMatchObject({ stdout: "3 1.0\n", underlined: "label[9]" });
  });

  test("from inside a standard module is reported at the user's call", async () => {
    expect(await fault("import statistics\nstatistics.mean([])")).toMatchObject({
      underlined: "statistics.mean([])",
      message: "statistics.StatisticsError: mean requires at least one data point",
      notes: [],
    });
  });

  test("keeps its place through with and finally", async () => {
    const text = `
from contextlib import contextmanager
@contextmanager
def stage():
    try: yield
    finally: pass
with stage():
    {}["k"]`;
    expect(await fault(text)).toMatchObject({ message: "KeyError: 'k'", underlined: '{}["k"]', notes: [] });
  });

  test("in an imported file names that file", async () => {
    const files = filesOf({ "tools.py": "x = 1\nx.y\n" });
    expect(await fault("import tools", { files })).toMatchObject({
      underlined: "x.y",
      at: { source: "tools.py" },
      notes: [{ message: "The module was imported here.", at: { source: "main.py" } }],
    });
  });

  test("mentions the exception that it replaced", async () => {
    const { notes } = await fault("try: 1 / 0\nexcept Exception: raise ValueError('v')");
    expect(notes).toMatchObject([
      { message: "It was raised while handling ZeroDivisionError: division by zero" },
    ]);
  });

  test("from runaway recursion has few notes", async () => {
    const { notes } = await fault("def f(): f()\nf()");
    expect(notes.map(({ message }) => message)).toEqual([
      "f was called here, 998 times.",
      "f was called here.",
    ]);
  });
});

describe("a misspelling comes with the edit that cures it", () => {
  test.each([
    ["def f(centre):\n    return [center for _ in 'a']\nf(1)", "centre"],
    ["pritn(1)", "print"],
    ["uper = 'a'\nuper.uper()", "upper"],
    ["import math\nmath.sqr(2)", "sqrt"],
    ["import itertols", "itertools"],
    ["from collections import deque, Countr", "Counter"],
    ["revers = 1\nsorted([revers], revers=revers)", "reverse"],
    ["def f(*, width): pass\nf(widht=1)", "width"],
  ])("%j", async (text, meant) => {
    const { hint, fix } = await fault(text);
    expect(hint).toBe(`Did you mean '${meant}'?`);
    const cured = text.slice(0, fix.at.start) + fix.replacement + text.slice(fix.at.end);
    expect((await runPython(cured)).diagnostic).toBeUndefined();
  });
});

describe("what CPython has and Placemat lacks is refused by name", () => {
  test.each([
    ["import asyncio", "The module asyncio"],
    ["import pandas as pd", "The module pandas"],
    ["import unittest.mock", "The module unittest.mock"],
    ["import os\nos.system('ls')", "os.system"],
    ["from statistics import median_grouped", "statistics.median_grouped"],
    ["from pathlib import Path\nPath('a').chmod(1)", "pathlib.PosixPath.chmod"],
    ["float.fromhex('1')", "float.fromhex"],
    ["input()", "The built-in input"],
    ["async def f(): pass", "async def"],
    ["try: pass\nexcept* OSError: pass", "except*"],
    ["'\\N{DEGREE SIGN}'", "A \\N{...} escape"],
    ["import re\nre.compile('(a)?(?(1)b)')", "A conditional group in a regular expression"],
  ])("%j", async (text, what) => {
    expect(await fault(text)).toMatchObject({
      code: "unsupported",
      message: `${what} is not supported in Placemat.`,
    });
  });

  test("yet a program can still test for it", async () => {
    const text = "import os\ntry: import asyncio\nexcept ImportError: print(hasattr(os, 'fork'))";
    expect((await runPython(text)).stdout).toBe("False\n");
  });
});
