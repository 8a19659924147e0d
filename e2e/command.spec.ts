// The built command, as a user calls it.
import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import { pathOf, placemat } from "./support/command.ts";
import { expect, output, test, waitForRun } from "./support/page.ts";

const EXAMPLE = resolve("examples/01-secret-dot-product.py");

test("run prints what Python would, with arguments, imports and an exit status", () => {
  const files = {
    "app/main.py":
      "import sys, near, far\nprint(sys.argv[1:], near.x + far.x, open('data.txt').read())\n1 + 1\nsys.exit(3)",
    "app/near.py": "x = 1",
    "app/data.txt": "é",
    "lib/far.py": "x = 2",
  };
  const { stdout, stderr, status } = placemat(
    ["run", "app/main.py", "--path", "lib", "--", "--seed", "x"],
    files,
  );
  expect({ stdout, stderr, status }).toEqual({ stdout: "['--seed', 'x'] 3 é\n", stderr: "", status: 3 });
});

test("a fault is a diagnostic at its file, line and column, after what was printed", () => {
  const files = {
    "main.py": "import helper\nprint('before')\nhelper.f()\n",
    "helper.py": "def f():\n\tcentre = '🍵'; return center\n",
  };
  const { stdout, stderr, status } = placemat(["run", "main.py"], files);
  expect({ stdout, status }).toEqual({ stdout: "before\n", status: 1 });
  expect(stderr.split("\n").slice(0, 3)).toEqual([
    "helper.py:2:23: error: NameError: name 'center' is not defined",
    "    \tcentre = '🍵'; return center",
    `    \t${" ".repeat(21)}^~~~~~`,
  ]);
  expect(stderr).toMatch(/^main\.py:3:1: note: /m);
  expect(stderr).toMatch(/^hint: .*centre/m);
});

test("a notebook's diagnostics name the cell", () => {
  const cell = (source) => ({ cell_type: "code", source, metadata: {}, outputs: [], execution_count: null });
  const notebook = JSON.stringify({
    nbformat: 4,
    nbformat_minor: 4,
    metadata: {},
    cells: [cell("x = 2\nx"), cell("print(x)\n1 / 0")],
  });
  const { stdout, stderr } = placemat(["run", "n.ipynb"], { "n.ipynb": notebook });
  expect(stdout).toBe("2\n");
  expect(stderr).toMatch(/^n\.ipynb:2:1: error: ZeroDivisionError.*\(cell 2\)/);
});

for (const [args, words] of [
  [["run", "absent.py"], "Cannot read absent.py: no such file or directory"],
  [["run", EXAMPLE, "--seed", "-1"], "whole number"],
  [["run", EXAMPLE, "--path", "absent"], "Cannot use the folder absent"],
  [["run"], "missing required argument"],
  [["rnu", EXAMPLE], 'no command "rnu"'],
  [["emit", EXAMPLE], "--to"],
  [["emit", EXAMPLE, "--to", "dot", "--name", "other"], "It has score"],
  [["link", EXAMPLE, "--base", "example"], "http or https"],
] as const) {
  test(`a wrong call exits with 2: ${words}`, () => {
    const { stdout, stderr, status } = placemat([...args]);
    expect({ stdout, status }).toEqual({ stdout: "", status: 2 });
    expect(stderr).toContain(words);
  });
}

test("report gives the same costs with and without running", () => {
  const [ran, priced] = [[], ["--no-run"]].map(
    (flags) => JSON.parse(placemat(["report", EXAMPLE, "--json", ...flags]).stdout).computations[0],
  );
  expect(ran).toMatchObject({ name: "score", logicalOps: 7, private: true, maxError: 0 });
  expect(ran.hosts.reduce((total, host) => total + host.sentBytes, 0)).toBe(ran.bytes);
  expect(priced).toMatchObject({
    rounds: ran.rounds,
    bytes: ran.bytes,
    messages: ran.messages,
    maxError: null,
  });
  expect(placemat(["report", EXAMPLE]).stdout).toContain(`${ran.bytes} B`);
});

test("emit writes either graph as DOT or SVG", () => {
  expect(placemat(["emit", EXAMPLE, "--to", "dot"]).stdout).toMatch(/^digraph/);
  expect(placemat(["emit", EXAMPLE, "--to", "svg", "--level", "physical", "--out", "out"]).stdout).toContain(
    "<svg",
  );
  expect(readdirSync(pathOf("out"))).toEqual(["score.logical.svg", "score.physical.svg"]);
});

test("link prints a URL that opens the program", async ({ page, baseURL }) => {
  await page.goto(
    placemat(["link", "hello.py", "--base", baseURL], { "hello.py": "print('héllo', 6 * 7)" }).stdout.trim(),
  );
  await waitForRun(page);
  await expect(output(page, 0)).toContainText("héllo 42");
});
