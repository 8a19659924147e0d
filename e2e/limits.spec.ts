// Each limit at its real size, in a process with a cap on its heap and its time.
import { randomBytes } from "node:crypto";
import { truncateSync } from "node:fs";
import { zipSync } from "fflate";
import { createFiles, pathOf, placemat } from "./support/command.ts";
import { expect, test } from "./support/page.ts";
import { DOT_PRODUCT } from "./support/programs.ts";

test.describe.configure({ timeout: 240_000 });

interface Case {
  /** The refusal must name the line that is marked `# here`. */
  readonly program: string;
  readonly words: string;
  readonly heapMegabytes?: number;
}

const onSecrets = (body: string, call: string) => `${DOT_PRODUCT.replace("y = pm.dot(x, w)", body)}${call}`;

const CASES: Record<string, Case> = {
  steps: { program: "while True: pass  # here", words: "limit of 1,000,000,000 steps" },
  recursion: { program: "def f(): f()  # here\nf()", words: "maximum recursion depth exceeded" },
  "recursion, with its limit raised": {
    program: "import sys\nsys.setrecursionlimit(10**6)\ndef f(): f()  # here\nf()",
    words: "maximum recursion depth exceeded",
    heapMegabytes: 512,
  },
  "printed output": {
    program: "while True: print('a' * 1000)  # here",
    words: "limit of 50,000,000 characters",
  },
  "a list": { program: "[0] * 10**9  # here", words: "limit of 16,000,000 items" },
  "a string": {
    program: "text = 'a'\nwhile True: text += text  # here",
    words: "limit of 250,000,000 characters",
  },
  "an integer": { program: "2 ** 10**9  # here", words: "limit of 16,000,000 bits" },
  "all objects": {
    program: "kept, text = [], 'a' * 10**7\nwhile True: kept.append((text + str(len(kept))).upper())  # here",
    words: "objects passed the limit of 1.5 GB",
    heapMegabytes: 2500,
  },
  "an array": { program: "import numpy as np\nnp.zeros(10**9)  # here", words: "limit of 2 GiB" },
  "all arrays": {
    program:
      "import numpy as np\na = np.zeros(250_000_000)\nb = np.zeros(a.size)\nc = np.zeros(a.size)  # here\nprint('never')",
    words: "arrays and bytes passed the limit of 5 GB",
  },
  "a tensor": {
    program: onSecrets("y = pm.dot(x, w)  # here", "run(np.ones((30_000, 1)), np.ones((1, 30_000)))"),
    words: "limit of 2.1 GB",
  },
  "a graph": {
    program: onSecrets(
      "y = x\n        for _ in range(100_000): y = pm.sigmoid(y)  # here",
      "run([1.], [1.])",
    ),
    words: "more than 20,000,000 ops",
    heapMegabytes: 1024,
  },
};

function expectRefusal({ program, words, heapMegabytes = 256 }: Case): void {
  const line = program.split("\n").findIndex((text) => text.endsWith("# here")) + 1;
  const { status, stderr } = placemat(["run", "main.py"], { "main.py": program }, heapMegabytes);
  expect(stderr).toMatch(new RegExp(`^main\\.py:${line}:\\d+: error: .*${words}`));
  expect(status).toBe(1);
}

for (const [name, each] of Object.entries(CASES))
  test(`past the limit on ${name}, the line is refused`, () => expectRefusal(each));

test("a file past its limit is refused unread", () => {
  createFiles({ "huge.bin": "", "huge.py": "" });
  truncateSync(pathOf("huge.bin"), 2 ** 30 + 1);
  expectRefusal({ program: "open('huge.bin', 'rb')  # here", words: "larger than the 1 GiB" });
  truncateSync(pathOf("huge.py"), 100_000_001);
  expect(placemat(["run", "huge.py"], {}, 64)).toMatchObject({
    status: 2,
    stderr: "error: Cannot open huge.py. It is over the limit of 100 MB.\n",
  });
});

test("an archive that would unpack past the limit is refused unopened", () => {
  const archive = Buffer.from(zipSync({ "a.npy": randomBytes(3_000_000) }, { level: 1 }));
  const UNPACKED_SIZE = 24;
  archive.writeUInt32LE(3e9, archive.lastIndexOf("PK\x01\x02") + UNPACKED_SIZE);
  createFiles({ "a.npz": archive });
  expectRefusal({ program: "import numpy as np\nnp.load('a.npz')['a']  # here", words: "limit of 2 GiB" });
});

test("a program that is too long for a link gets none", () => {
  expect(
    placemat(["link", "long.py"], { "long.py": `# ${randomBytes(1_600_000).toString("base64")}` }),
  ).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringMatching(/^error: This is too much for a link/),
  });
});
