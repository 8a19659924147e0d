// What the commands that run a program have in common.
import { basename, dirname, isAbsolute, join, resolve, sep } from "node:path";
import { Engine } from "#engine/engine.ts";
import type { RunResult } from "#engine/results.ts";
import { DEFAULT_SEED, withUnixNewlines } from "#formats/notebook.ts";
import { decode, readNotebook } from "#formats/notebook-file.ts";
import { type Program, programOf } from "#formats/notebook-program.ts";
import type { Diagnostic } from "#ir/diagnostic.ts";
import { drive } from "#ir/task.ts";
import { formatDiagnostic, type Named, type Namer } from "./diagnostics.ts";
import { openDocument } from "./document.ts";
import { folders } from "./folders.ts";
import { threads } from "./threads.ts";

export interface ProgramOptions {
  readonly path?: readonly string[];
  readonly seed?: number;
}

interface Manner {
  /** As Python would: with its output, and without the computations that it never calls. */
  readonly asPython?: boolean;
  readonly simulate?: boolean;
  readonly measuresOps?: boolean;
}

export interface Execution extends RunResult {
  readonly engine: Engine;
  readonly name: Namer;
}

/** Printing in blocks of this many characters is several times faster than line by line. */
const BLOCK = 1 << 16;

/** A script is one piece whatever its cell marks, as it is to Python. */
function open(file: string): Program & { seed: number; named: Map<string, Named> } {
  if (!/\.ipynb$/i.test(file)) {
    const source = openDocument(file, (bytes) => withUnixNewlines(decode(bytes)));
    const id = basename(file);
    return {
      cells: [{ id, source }],
      notices: [],
      seed: DEFAULT_SEED,
      named: new Map([[id, { file, text: source }]]),
    };
  }
  const notebook = openDocument(file, (bytes) => readNotebook(file, bytes));
  const named = notebook.cells.map(
    ({ id, source }, index) => [id, { file, text: source, part: `cell ${index + 1}` }] as const,
  );
  return { ...programOf(notebook), seed: notebook.seed, named: new Map(named) };
}

/** Runs the file, prints its diagnostics and sets the exit status. */
export async function execute(
  file: string,
  argv: readonly string[],
  options: ProgramOptions,
  manner: Manner,
): Promise<Execution> {
  const { asPython = false, simulate = true, measuresOps } = manner;
  const { cells, notices, seed, named } = open(file);
  const engine = new Engine({ runsOnce: true, threads });
  const name: Namer = (source) =>
    named.get(source) ?? {
      file: isAbsolute(source) ? source : join(dirname(file), source),
      text: engine.sources.get(source) ?? "",
    };

  let pending = "";
  const flush = (): void => {
    if (pending) process.stdout.write(pending);
    pending = "";
  };
  const complain = (text: string): void => {
    flush();
    process.stderr.write(text);
  };
  const diagnose = (diagnostic: Diagnostic): void => {
    if (diagnostic.severity !== "hint") complain(formatDiagnostic(diagnostic, name));
  };
  notices.forEach(diagnose);

  const scriptPath = resolve(file).replaceAll(sep, "/");
  const files = folders([dirname(file), ...(options.path ?? [])]);
  const program = {
    cells,
    files,
    argv,
    scriptPath,
    directory: dirname(scriptPath),
    simulate,
    measuresOps,
    skipsUncalled: asPython,
  };
  const task = engine.run({ ...program, seed: options.seed ?? seed }, (event) => {
    if (event.kind === "diagnostic") diagnose(event.diagnostic);
    if (event.kind !== "print") return;
    if (event.stream === "stderr") complain(event.text);
    else if (asPython) pending += event.text;
    if (pending.length > BLOCK) flush();
  });
  // Each pause shows what has been printed, so that a slow program is not a silent one.
  const result = await drive(task, { pause: async () => flush() });
  flush();
  process.exitCode = result.status;
  return { ...result, engine, name };
}
