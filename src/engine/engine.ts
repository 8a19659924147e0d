import { isMooseText } from "#formats/moose/detect.ts";
import type { Diagnostic } from "#ir/diagnostic.ts";
import type { KernelRecord } from "#ir/loops/compiled.ts";
import { type Task, wait } from "#ir/task.ts";
import { attachKernelSession } from "#libraries/kernels/session.ts";
import { sendFigures } from "#libraries/matplotlib/state.ts";
import { attachSession } from "#libraries/pymoose/session.ts";
import type { Evaluation } from "#pipeline/evaluation.ts";
import { Pipeline } from "#pipeline/pipeline.ts";
import { type Completion, Interpreter, type InterpreterOptions } from "#python/interpreter.ts";
import type { ModuleLoaders } from "#python/native.ts";
import { Runtime, type Threads } from "#runtime/runtime.ts";
import { Computations } from "./computations.ts";
import { type Display, displayEnd } from "./display.ts";
import { Kernels } from "./kernels.ts";
import { libraryLoaders } from "./libraries.ts";
import type { EvaluationId, RunEvent, RunResult } from "./results.ts";

export interface Program extends Pick<InterpreterOptions, "files" | "argv" | "directory" | "scriptPath"> {
  /** They run from top to bottom in one module. */
  readonly cells: readonly { readonly id: string; readonly source: string }[];
  readonly seed: number;
  /** If not, results come from the clear computation and costs from shapes alone. */
  readonly simulate: boolean;
  /** Whether each op's error will be asked for, and so is best measured as the hosts run. */
  readonly measuresOps?: boolean;
  /** Whether to do only what Python would, and so not trace the computations that are never called. */
  readonly skipsUncalled?: boolean;
  /** Whether each cell also shows its last value and its figures, as in a notebook. */
  readonly displays?: boolean;
}

function* runMoose(python: Interpreter, id: string, text: string, program: Program): Task<Completion> {
  const { runMooseCell } = yield* wait(import("./moose-cell.ts"));
  python.sources.set(id, text);
  return yield* python.perform(runMooseCell(id, text, program));
}

/** A document in, results out. It lives as long as its worker, and remembers what one run can spare the next. */
export class Engine {
  private readonly pipeline: Pipeline;
  private readonly libraries: ModuleLoaders;
  private latest?: {
    readonly python: Interpreter;
    readonly computations: Computations;
    readonly kernels: Kernels;
  };
  private nextId: EvaluationId = 1;

  /** An engine that runs only once need not remember its simulations. */
  constructor({ runsOnce = false, threads }: { runsOnce?: boolean; threads?: Threads } = {}) {
    this.pipeline = new Pipeline(new Runtime(threads), !runsOnce);
    this.libraries = libraryLoaders(this.pipeline.runtime);
  }

  *run(program: Program, listen: (event: RunEvent) => void): Task<RunResult> {
    this.pipeline.beginRun();
    const diagnostics = new Map<string, Diagnostic>();
    const diagnose = (diagnostic: Diagnostic): void => {
      // A line inside a loop says each thing once.
      const { severity, code, at } = diagnostic;
      const key = `${severity} ${code} ${at.source} ${at.start} ${at.end}`;
      if (diagnostics.has(key)) return;
      diagnostics.set(key, diagnostic);
      listen({ kind: "diagnostic", diagnostic });
    };
    /** Missing once the cells have run, when nothing that is printed would be Python's. */
    let cell: string | undefined;
    const printer =
      (stream: "stdout" | "stderr") =>
      (text: string): void => {
        if (cell !== undefined) listen({ kind: "print", cell, stream, text });
      };
    const python = new Interpreter({
      ...program,
      argv: [program.scriptPath ?? "main.py", ...(program.argv ?? [])],
      modules: this.libraries,
      stdout: printer("stdout"),
      stderr: printer("stderr"),
      warn: diagnose,
    });
    const computations = new Computations(this.pipeline, program, {
      listen,
      diagnose,
      newId: () => this.nextId++,
    });
    attachSession(python, computations);
    const kernels = new Kernels(listen, () => this.nextId++);
    attachKernelSession(python, kernels);
    this.latest = { python, computations, kernels };
    const show = (display: Display): void => listen({ kind: "display", display });
    if (program.displays) sendFigures(python, (figure) => show({ kind: "figure", figure }));

    let status = 0;
    for (const { id, source } of program.cells) {
      cell = id;
      listen({ kind: "cell", cell });
      const isMoose = /\.moose$/i.test(id) || isMooseText(source);
      const ran = yield* isMoose ? runMoose(python, id, source, program) : python.run({ id, text: source });
      const completion =
        ran.kind === "done" && program.displays && !isMoose
          ? yield* python.perform(displayEnd(source, ran.value, show))
          : ran;
      if (completion.kind !== "error") listen({ kind: "cell-end", cell });
      if (completion.kind === "done") continue;
      if (completion.kind === "error") diagnose(completion.diagnostic);
      status = completion.kind === "exit" ? completion.status : 1;
      break;
    }
    cell = undefined;
    kernels.warnings().forEach(diagnose);
    if (program.displays) (yield* kernels.hardwareWarnings()).forEach(diagnose);
    if (status === 0 && !program.skipsUncalled) status = yield* computations.showUncalled(python);
    // After an error, the next edit may well want the simulation that this run did not reach.
    if (status === 0) this.pipeline.settle();
    return {
      status,
      diagnostics: [...diagnostics.values()],
      evaluations: computations.summaries(),
      kernels: kernels.summaries(),
    };
  }

  get runtime(): Runtime {
    return this.pipeline.runtime;
  }

  /** Of the latest run. */
  evaluation(id: EvaluationId): Evaluation {
    const evaluation = this.latest?.computations.evaluations.get(id);
    if (!evaluation) throw new Error(`The latest run has no evaluation ${id}.`);
    return evaluation;
  }

  /** Of the latest run. */
  kernel(id: EvaluationId): KernelRecord {
    const record = this.latest?.kernels.records.get(id);
    if (!record) throw new Error(`The latest run has no kernel ${id}.`);
    return record;
  }

  /** The text of each cell and file that the latest run ran, by the name that its spans use. */
  get sources(): ReadonlyMap<string, string> {
    return this.latest?.python.sources ?? new Map();
  }

  /** The files that the latest run wrote. They exist only here. */
  get writtenFiles(): ReadonlyMap<string, Uint8Array> {
    return this.latest?.python.files.written ?? new Map();
  }
}
