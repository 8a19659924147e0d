// Decides when the open document runs, and feeds what the worker reports into the run store.
import { dequal } from "dequal";
import type { Batch } from "#engine/session.ts";
import type { Cell } from "#formats/notebook.ts";
import type { NotebookDocument } from "./document/document.ts";
import { useDocument } from "./document/document-store.ts";
import { select } from "./inspector/view-store.ts";
import { dismiss, messageOf, notify } from "./notices.ts";
import { type Ending, ended, errorsOf, NO_RUN, received, slowed, started } from "./run-state.ts";
import { useRun } from "./run-store.ts";
import { markFinished, markUnfinished, wasLeftUnfinished } from "./storage/unfinished.ts";
import { listenToWorker, startRun, stopRun } from "./worker-client.ts";

const SLOW_MS = 300;

/** The number of the run whose reports still count. */
let awaited = 0;
let startTime = 0;
let slowTimer: number | undefined;

function codeOf({ notebook }: NotebookDocument): Cell[] {
  return notebook.cells.filter((cell) => cell.kind === "code");
}

export function runNow(): void {
  const { document } = useDocument.getState();
  const cells = codeOf(document).map(({ id, kind, source }) => ({ id, kind, source }));
  awaited += 1;
  const run = awaited;
  const { evaluations, kernels } = useRun.getState();
  const keep = [...evaluations, ...kernels].map(({ id }) => id);
  markUnfinished();
  startTime = performance.now();
  startRun(
    { run, cells, seed: document.notebook.seed, simulate: useRun.getState().simulates, keep },
    document.files,
  ).catch((error: unknown) => {
    if (run !== awaited) return;
    end({ kind: "stopped" });
    notify({
      topic: "run",
      tone: "error",
      message: `The run ended with a fault in Placemat: ${messageOf(error)}`,
    });
  });
  useRun.setState((state) => started(state, new Map(cells.map(({ id, source }) => [id, source]))));
  clearTimeout(slowTimer);
  slowTimer = window.setTimeout(() => useRun.setState(slowed), SLOW_MS);
}

function end(ending: Ending): void {
  awaited += 1;
  clearTimeout(slowTimer);
  markFinished();
  useRun.setState((state) => ended(state, ending));
}

export function stop(): void {
  if (!useRun.getState().running) return;
  stopRun();
  end({ kind: "stopped" });
}

export function setPaused(paused: boolean): void {
  useRun.setState({ paused });
  dismiss("paused");
  if (!paused) bringUpToDate();
}

export function setSimulates(simulates: boolean): void {
  useRun.setState({ simulates });
  changed();
}

/** Runs, unless what is shown is already the result of this text. */
export function bringUpToDate(): void {
  const { running, ending } = useRun.getState();
  if (!running && (ending?.kind === "waiting" || ending?.kind === "stopped")) runNow();
}

function receive({ run, events, end: last }: Batch): void {
  if (run !== awaited) return;
  useRun.setState((state) => received(state, events));
  if (!last) return;
  const { status, written } = last;
  if (!dequal(written, useRun.getState().written)) useRun.setState({ written });
  const hasFailed = errorsOf(useRun.getState().latest.problems).length > 0;
  end(hasFailed ? { kind: "failed" } : { kind: "done", ms: performance.now() - startTime, status });
}

function replaced(cause: "stuck" | "crashed"): void {
  useRun.setState(({ lostWorkers, latest }) => ({
    evaluations: [],
    kernels: [],
    stale: false,
    latest: { ...latest, evaluations: [], kernels: [] },
    lostWorkers: lostWorkers + 1,
  }));
  if (cause === "crashed") {
    end({ kind: "stopped" });
    const message = "The worker that runs your code failed. The next run will use a new one.";
    notify({ topic: "run", tone: "error", message, action: { label: "Run again", perform: runNow } });
  } else {
    notify({
      topic: "run",
      tone: "info",
      message: "The last run would not stop, so its worker was replaced.",
    });
    if (useRun.getState().running) runNow();
  }
}

function opened(): void {
  const paused = wasLeftUnfinished();
  useRun.setState(({ lostWorkers }) => ({ ...NO_RUN, lostWorkers, paused }));
  dismiss("paused");
  if (paused) {
    const message =
      "This notebook's last run never finished and may have hung the tab, so it has opened paused.";
    notify({
      topic: "paused",
      tone: "warning",
      message,
      action: { label: "Resume", perform: () => setPaused(false) },
    });
  }
  changed();
}

function changed(): void {
  if (useRun.getState().paused) {
    stopRun();
    end({ kind: "waiting" });
  } else {
    runNow();
  }
}

function isSameProgram(one: NotebookDocument, other: NotebookDocument): boolean {
  const [cells, others] = [codeOf(one), codeOf(other)];
  return (
    one.notebook.seed === other.notebook.seed &&
    haveSameItems(one.files, other.files, (a, b) => a.id === b.id) &&
    haveSameItems(cells, others, (a, b) => a.id === b.id && a.source === b.source)
  );
}

function haveSameItems<Item>(
  items: readonly Item[],
  others: readonly Item[],
  isSame: (a: Item, b: Item) => boolean,
): boolean {
  return items.length === others.length && items.every((item, position) => isSame(item, others[position]));
}

export function startRunner(): void {
  listenToWorker({ batch: receive, replaced });
  useDocument.subscribe(({ document, opening }, previous) => {
    if (opening !== previous.opening) {
      opened();
    } else if (document !== previous.document && !isSameProgram(document, previous.document)) {
      changed();
      select(null);
    }
  });
}
