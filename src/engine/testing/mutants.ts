// For each kind of input, a way to damage a sound one and open it as the page would.
import { zlibSync } from "fflate";
import { decodeLink, encodeLink } from "#formats/link.ts";
import { PROGRAMS } from "#formats/moose/testing/programs.ts";
import { SAMPLES } from "#formats/moose/testing/samples.ts";
import { type Notebook, NotebookError } from "#formats/notebook.ts";
import { readNotebook, writeNotebook } from "#formats/notebook-file.ts";
import { programOf } from "#formats/notebook-program.ts";
import { readPy } from "#formats/notebook-py.ts";
import { writeNpy, writeNpz } from "#formats/npy.ts";
import { modelNotebook } from "#formats/onnx/notebook.ts";
import { fullTree, model, node, tensor, treeAttributes, valueInfo } from "#formats/onnx/testing/models.ts";
import { drive } from "#ir/task.ts";
import { PRELUDE } from "#libraries/pymoose/testing/run.ts";
import { filesOf } from "#python/testing/run.ts";
import type { Engine } from "../engine.ts";
import type { RunResult } from "../results.ts";
import type { Mutator } from "./mutator.ts";

export interface Mutant {
  readonly notebook: Notebook;
  readonly files?: Record<string, string | Uint8Array>;
}

const textsOf = (found: Record<string, string>) => Object.values(found);
const EXAMPLES = textsOf(
  import.meta.glob("../../../examples/{0[1-9],1[345]}*.py", {
    query: "?raw",
    import: "default",
    eager: true,
  }),
);
const SCRIPTS = textsOf(
  import.meta.glob(["../../**/testing/programs/[a-z]*.py", "!**/random_patterns.py"], {
    query: "?raw",
    import: "default",
    eager: true,
  }),
);

const SMALL = readPy("# %% [markdown]\n# # Title\n# %%\n%time x = 2\n# %%\nprint(open('a.txt').read() * x)");
const ARRAYS = [
  writeNpy({ code: "f8", shape: [2, 3], bytes: new Uint8Array(Float64Array.of(1, 2, 3, 4, 5, 6).buffer) }),
  writeNpy({ code: "U2", shape: [2], bytes: new Uint8Array(Uint32Array.of(97, 98, 233, 0).buffer) }),
  writeNpy({ code: "b1", shape: [0, 4], bytes: new Uint8Array() }),
];
const TABLES = [
  'a,b,"c d"\n1,2.5,-3e2\n4,5,6\n',
  "\ufeffa;b\r\n1,5;2\r\n\r\n3;4\r\n",
  "1\t2\n# note\n3\tnan\n",
];

const loading = (file: string) => `${PRELUDE}
@pm.computation
def total():
    with alice:
        return pm.sum(pm.load("${file}", dtype=pm.float64))
total()`;
const TABLE_READERS = [
  loading("t.csv"),
  "import numpy as np\nnp.loadtxt('t.csv', delimiter=',', skiprows=1)",
  "import numpy as np\nnp.genfromtxt('t.csv', delimiter=',', skip_header=1)",
  "import csv\nlist(csv.DictReader(open('t.csv', newline='')))",
];

const labels = { classlabels_ints: { ints: [0, 1] } };
const classified = [valueInfo("label", [], "INT64"), valueInfo("y")];
const NETWORKS = [
  {
    nodes: [
      node("Gemm", "x w v", "a", { transB: { i: 1 }, alpha: { f: 2 } }),
      node("Relu", "a", "b"),
      node("MatMul", "b w", "c"),
      node("Add", "c v", "d"),
      node("Reshape", "d rows", "e"),
      node("Flatten", "e", "y", { axis: { i: 1 } }),
    ],
    weights: [
      tensor("w", [2, 2], [1, -2, 3, 0.5]),
      tensor("v", [2], [1, 2]),
      tensor("rows", [2], [-1, 2], "INT64"),
    ],
  },
  {
    nodes: [
      node("Scaler", "x", "s", { offset: { floats: [1, 2] }, scale: { floats: [2] } }),
      node("LinearClassifier", "s", "label y", {
        coefficients: { floats: [-1, -2, 1, 2] },
        intercepts: { floats: [-1, 1] },
        ...labels,
      }),
    ],
    outputs: classified,
  },
  {
    nodes: [
      node("TreeEnsembleRegressor", "x", "y", {
        ...treeAttributes([fullTree(2, 2, 1)], "target"),
        n_targets: { i: 1 },
      }),
    ],
  },
  {
    nodes: [
      node("TreeEnsembleClassifier", "x", "label y", {
        ...treeAttributes([fullTree(1, 2, 3)], "class"),
        ...labels,
      }),
    ],
    outputs: classified,
  },
].map((parts) => ({ inputs: [valueInfo("x", [null, 2])], ...parts }));

const encode = (text: string) => new TextEncoder().encode(text);
const script = (text: string) => readNotebook("main.py", encode(text));

/** A header is text, of which a changed byte would seldom leave enough to get past the first check. */
function damagedArray(mutator: Mutator): Uint8Array {
  const file = mutator.pick(ARRAYS);
  if (mutator.below(2) === 0) return mutator.bytes(file);
  const header = mutator.text(Buffer.from(file.subarray(10, 128)).toString().trim());
  const ordered = mutator.below(2) === 0 ? header : header.replace("False", "True").replace("<", ">");
  return Uint8Array.from([
    ...file.subarray(0, 10),
    ...encode(ordered.padEnd(118)).subarray(0, 118),
    ...file.subarray(128),
  ]);
}

async function damagedLink(mutator: Mutator): Promise<string> {
  if (mutator.below(3) === 0) {
    const link = await encodeLink({ name: "Test", notebook: SMALL, files: [] });
    return new TextDecoder().decode(mutator.bytes(encode(link)));
  }
  // The checksum would catch any other damage inside, so this is packed afresh.
  const cells = SMALL.cells.map(({ id, kind, source }) => [id, kind, source]);
  const header = mutator.data({ name: "Test", seed: 1, cells, files: [["a.txt", 2]] });
  const data = Buffer.from(zlibSync(encode(`${JSON.stringify(header)}\nhi`))).toString("base64url");
  return `v1.${data}.${data.length}`;
}

export const MUTANTS: Record<string, (mutator: Mutator) => Mutant | Promise<Mutant>> = {
  example: (mutator) => ({ notebook: script(mutator.text(mutator.pick(EXAMPLES))) }),
  script: (mutator) => ({ notebook: script(mutator.text(mutator.pick(SCRIPTS))) }),
  computation: (mutator) => ({ notebook: script(PRELUDE + mutator.text(mutator.pick(PROGRAMS).source)) }),
  moose: (mutator) => ({ notebook: script(mutator.text(mutator.pick(SAMPLES).text)) }),
  async link(mutator) {
    const { notebook, files } = await decodeLink(await damagedLink(mutator));
    return { notebook, files: Object.fromEntries(files.map(({ name, bytes }) => [name, bytes])) };
  },
  ipynb(mutator) {
    const text = writeNotebook(SMALL, "ipynb");
    const bytes =
      mutator.below(3) === 0
        ? mutator.bytes(encode(text))
        : encode(JSON.stringify(mutator.data(JSON.parse(text))));
    return { notebook: readNotebook("main.ipynb", bytes), files: { "a.txt": "hi" } };
  },
  npy: (mutator) => ({
    notebook: script(mutator.pick([loading("a.npy"), "import numpy as np\nnp.load('a.npy')"])),
    files: { "a.npy": damagedArray(mutator) },
  }),
  npz: (mutator) => ({
    notebook: script("import numpy as np\ndict(np.load('a.npz'))"),
    files: {
      "a.npz": mutator.bytes(
        writeNpz(
          new Map([
            ["a", ARRAYS[0]],
            ["b", ARRAYS[1]],
          ]),
          mutator.below(2) === 0,
        ),
      ),
    },
  }),
  csv(mutator) {
    const table = mutator.pick(TABLES);
    const damaged = mutator.below(3) === 0 ? mutator.bytes(encode(table)) : mutator.text(table);
    return { notebook: script(mutator.pick(TABLE_READERS)), files: { "t.csv": damaged } };
  },
  onnx(mutator) {
    const isByByte = mutator.below(3) === 0;
    const { nodes = [], ...parts } = isByByte
      ? mutator.pick(NETWORKS)
      : mutator.data(mutator.pick(NETWORKS), true);
    const sound = model(2, nodes, parts);
    const bytes = isByByte ? mutator.bytes(sound) : sound;
    return { notebook: modelNotebook("m.onnx", bytes), files: { "m.onnx": bytes } };
  },
};

/** Damage can make a program long or endless, and then it is stopped, as a user would stop it. */
const PATIENCE_MS = 1500;

/** "refused" if it could not be opened, with a message for the user. It rejects for any other failure. */
export async function runMutant(
  engine: Engine,
  make: () => Mutant | Promise<Mutant>,
): Promise<RunResult | "refused" | "stopped"> {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  try {
    const { notebook, files = {} } = await make();
    const program = {
      ...programOf(notebook),
      files: filesOf(files),
      seed: notebook.seed,
      simulate: true,
      displays: true,
    };
    return await drive(
      engine.run(program, () => {}),
      { signal, pause: () => new Promise((resolve) => setImmediate(resolve)) },
    );
  } catch (error) {
    if (error instanceof NotebookError) return "refused";
    if (error === signal.reason) return "stopped";
    throw error;
  }
}

/** What is wrong with the way that a run reported its faults. */
export function flawsOf({ status, diagnostics }: RunResult, sources: ReadonlyMap<string, string>): string[] {
  return diagnostics.flatMap(({ code, message, at }) => {
    const isPlaced = at.start >= 0 && at.start <= at.end && at.end <= (sources.get(at.source)?.length ?? -1);
    const isSound = code !== "internal-error" && !/\[object |\bundefined\b/.test(message);
    return isPlaced && isSound ? [] : [`${message} (status ${status}, at ${JSON.stringify(at)})`];
  });
}
