// The built command, as a user calls it.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { expect, output, test, waitForRun } from "./support/page.ts";

const COMMAND = resolve(process.env.PLACEMAT ?? "dist/cli/placemat.js");
const EXAMPLE = resolve("examples/01-secret-dot-product.py");

function placemat(args: string[], files: Record<string, string> = {}) {
  const cwd = test.info().outputPath();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), text);
  }
  return spawnSync(process.execPath, [COMMAND, ...args], { cwd, encoding: "utf8" });
}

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

test("a program reads only under its folders, and writes only where told", () => {
  const program = `import os
for path in "../secret.txt", "link.txt", os.path.abspath("../secret.txt"):
    print(os.path.exists(path))
open("made.txt", "w").write("hello")`;
  placemat(["--version"], { "secret.txt": "x", "app/main.py": program });
  symlinkSync(test.info().outputPath("secret.txt"), test.info().outputPath("app/link.txt"));
  const { stdout, stderr } = placemat(["run", "app/main.py"]);
  expect(stdout).toBe("False\nFalse\nFalse\n");
  expect(stderr).toContain("--out");
  placemat(["run", "app/main.py", "--out", "kept"]);
  expect(readdirSync(test.info().outputPath()).sort()).toEqual(["app", "kept", "secret.txt"]);
  expect(readFileSync(test.info().outputPath("kept/made.txt"), "utf8")).toBe("hello");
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
  expect(readdirSync(test.info().outputPath("out"))).toEqual(["score.logical.svg", "score.physical.svg"]);
});

test("link prints a URL that opens the program", async ({ page, baseURL }) => {
  await page.goto(
    placemat(["link", "hello.py", "--base", baseURL], { "hello.py": "print('héllo', 6 * 7)" }).stdout.trim(),
  );
  await waitForRun(page);
  await expect(output(page, 0)).toContainText("héllo 42");
});

test("serve sends the policy as a header, and nothing but the build", async () => {
  const server = spawn(process.execPath, [COMMAND, "serve", "--port", "0"]);
  try {
    const url = String((await once(server.stdout, "data"))[0]).trim();
    expect((await fetch(url)).headers.get("content-security-policy")).toBe(
      "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:",
    );
    expect((await fetch(`${url}..%2fcli%2fplacemat.js`)).status).toBe(404);
    expect(placemat(["serve", "--port", new URL(url).port])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("already in use"),
    });
  } finally {
    server.kill();
  }
});
