// What the page shows of its runs. Old results stay until new ones replace them, so nothing flickers while typing.
import { dequal } from "dequal";
import type { Display } from "#engine/display.ts";
import type { EvaluationSummary, KernelSummary, RunEvent } from "#engine/results.ts";
import type { WrittenFile } from "#engine/session.ts";
import type { Diagnostic } from "#ir/diagnostic.ts";

/** Past this many outputs in a cell, prints join the last whichever their stream. */
const MAX_OUTPUTS = 200;

export type Output = Display | { readonly kind: "stdout" | "stderr"; readonly text: string };

export interface Problem {
  readonly diagnostic: Diagnostic;
  /** The text of the cells when it was found. Its spans fit no other. */
  readonly sources: ReadonlyMap<string, string>;
  /** The cell that it is explained under. An error goes under the cell that it ended, wherever its span is. */
  readonly under: string;
}

/** What the latest run has reported so far. */
interface Latest {
  readonly sources: ReadonlyMap<string, string>;
  readonly cell: string | undefined;
  /** The running cell's, or those of the cell at which the run ended early. */
  readonly outputs: readonly Output[];
  readonly finished: ReadonlySet<string>;
  readonly problems: ReadonlyMap<string, readonly Problem[]>;
  readonly evaluations: readonly EvaluationSummary[];
  readonly kernels: readonly KernelSummary[];
}

export type Ending =
  | { readonly kind: "done"; readonly ms: number; readonly status: number }
  | { readonly kind: "failed" | "stopped" | "waiting" };

export interface RunState {
  /** What the right side shows. Each stays queryable through `views()` for as long as it is listed here. */
  readonly evaluations: readonly EvaluationSummary[];
  /** The same for compiled kernels, through `hardware()`. */
  readonly kernels: readonly KernelSummary[];
  /** Whether some of them come from text that has changed since, and no run is about to replace them. */
  readonly stale: boolean;
  readonly running: boolean;
  /** Whether the run has lasted long enough to be worth showing. */
  readonly slow: boolean;
  /** How much of the current simulation is done, from 0 to 1. */
  readonly progress: number | undefined;
  /** How the last run ended; "waiting" after an edit that started none. */
  readonly ending: Ending | undefined;
  /** Whether edits leave running to the user. */
  readonly paused: boolean;
  /** If not, computations are priced from shapes alone and give the clear computation's results. */
  readonly simulates: boolean;
  /** Counts lost workers. Evaluations of different workers may have the same id. */
  readonly lostWorkers: number;
  /** By cell: what it gave when it last ran to its end. */
  readonly outputs: ReadonlyMap<string, readonly Output[]>;
  readonly staleCells: ReadonlySet<string>;
  /** By cell: those that are underlined in it or explained under it. */
  readonly problems: ReadonlyMap<string, readonly Problem[]>;
  readonly written: readonly WrittenFile[];
  readonly latest: Latest;
}

/** The text of the cells that each evaluation or kernel came from. */
export const sourcesOf = new WeakMap<EvaluationSummary | KernelSummary, ReadonlyMap<string, string>>();

function nothingYet(sources: ReadonlyMap<string, string>): Latest {
  return {
    sources,
    cell: undefined,
    outputs: [],
    finished: new Set(),
    problems: new Map(),
    evaluations: [],
    kernels: [],
  };
}

export const NO_RUN: RunState = {
  evaluations: [],
  kernels: [],
  stale: false,
  running: true,
  slow: false,
  progress: undefined,
  ending: undefined,
  paused: false,
  simulates: true,
  lostWorkers: 0,
  outputs: new Map(),
  staleCells: new Set(),
  problems: new Map(),
  written: [],
  latest: nothingYet(new Map()),
};

export function started(state: RunState, sources: ReadonlyMap<string, string>): RunState {
  return { ...state, running: true, slow: state.running && state.slow, latest: nothingYet(sources) };
}

/** The last run's problems stayed in case this one soon found them again. */
export function slowed(state: RunState): RunState {
  return { ...state, slow: true, stale: false, problems: state.latest.problems };
}

export function received(state: RunState, events: readonly RunEvent[]): RunState {
  const { sources } = state.latest;
  const outputs = new Map(state.outputs);
  const staleCells = new Set(state.staleCells);
  const finished = new Set(state.latest.finished);
  const problems = new Map(state.latest.problems);
  const fresh = [...state.latest.evaluations];
  const kernels = [...state.latest.kernels];
  let current = [...state.latest.outputs];
  let { cell } = state.latest;
  let { progress } = state;

  for (const event of events) {
    if (event.kind === "cell") {
      cell = event.cell;
    } else if (event.kind === "cell-end") {
      // Outputs that did not change keep their identity, and so are not drawn again.
      if (!dequal(current, outputs.get(event.cell))) outputs.set(event.cell, current);
      finished.add(event.cell);
      staleCells.delete(event.cell);
      current = [];
    } else if (event.kind === "print") {
      appendText(current, event.stream, event.text);
    } else if (event.kind === "display") {
      current.push(event.display);
    } else if (event.kind === "diagnostic") {
      const { diagnostic } = event;
      const home = sources.has(diagnostic.at.source) ? diagnostic.at.source : (cell as string);
      const under =
        diagnostic.severity === "error" && cell !== undefined && !finished.has(cell) ? cell : home;
      const problem = { diagnostic, sources, under };
      for (const each of new Set([home, under])) problems.set(each, [...(problems.get(each) ?? []), problem]);
    } else if (event.kind === "evaluation") {
      const position = fresh.findLastIndex(({ id }) => id === event.summary.id);
      fresh[position < 0 ? fresh.length : position] = event.summary;
      sourcesOf.set(event.summary, sources);
      progress = undefined;
    } else if (event.kind === "kernel") {
      kernels.push(event.summary);
      sourcesOf.set(event.summary, sources);
    } else {
      progress = event.fraction;
    }
  }

  const isNews = events.some(({ kind }) => kind === "evaluation");
  return {
    ...state,
    outputs,
    staleCells,
    progress,
    problems: state.slow ? problems : state.problems,
    evaluations: isNews ? [...fresh, ...state.evaluations.slice(fresh.length)] : state.evaluations,
    kernels:
      kernels.length > state.latest.kernels.length
        ? [...kernels, ...state.kernels.slice(kernels.length)]
        : state.kernels,
    latest: { sources, cell, outputs: current, finished, problems, evaluations: fresh, kernels },
  };
}

function appendText(outputs: Output[], kind: "stdout" | "stderr", text: string): void {
  const last = outputs.at(-1);
  const isPrint = last?.kind === "stdout" || last?.kind === "stderr";
  if (isPrint && (last.kind === kind || outputs.length >= MAX_OUTPUTS)) {
    outputs[outputs.length - 1] = { ...last, text: last.text + text };
  } else {
    outputs.push({ kind, text });
  }
}

export function ended(state: RunState, ending: Ending): RunState {
  const { latest } = state;
  const idle = { ...state, running: false, slow: false, progress: undefined, ending };
  if (ending.kind === "waiting") {
    return {
      ...idle,
      stale: state.evaluations.length + state.kernels.length > 0,
      staleCells: new Set(state.outputs.keys()),
    };
  }
  const isComplete = ending.kind === "done";
  const unreached = [...state.outputs.keys()].filter((cell) => !latest.finished.has(cell));
  const stale =
    !isComplete &&
    (state.evaluations.length > latest.evaluations.length || state.kernels.length > latest.kernels.length);
  return {
    ...idle,
    stale,
    evaluations:
      stale || state.evaluations.length === latest.evaluations.length
        ? state.evaluations
        : latest.evaluations,
    kernels: stale || state.kernels.length === latest.kernels.length ? state.kernels : latest.kernels,
    outputs: isComplete
      ? new Map([...state.outputs].filter(([cell]) => latest.finished.has(cell)))
      : state.outputs,
    staleCells: new Set(isComplete ? [] : unreached),
    problems: latest.problems,
  };
}

export function errorsOf(problems: RunState["problems"]): Problem[] {
  return [...problems.values()].flat().filter(({ diagnostic }) => diagnostic.severity === "error");
}
