import type { Cell } from "#formats/notebook.ts";
import { programOf } from "#formats/notebook-program.ts";
import type { KernelRecord } from "#ir/loops/compiled.ts";
import { type Driver, drive } from "#ir/task.ts";
import type { Evaluation } from "#pipeline/evaluation.ts";
import type { MooseRequest } from "#pipeline/moose-export.ts";
import type { FileSystem } from "#python/files.ts";
import type { Engine } from "./engine.ts";
import type { EvaluationId, RunEvent } from "./results.ts";

/** A busy run reports this often, so that a loop of prints cannot flood the page with messages. */
const BATCH_MS = 50;
/** A run that has lasted a while reports less often, as each batch may have the page draw another graph. */
const LONG_RUN_MS = 1000;
const LONG_BATCH_MS = 250;
/** After an edit the run stands aside this long for the page to ask for its new graph, and draw it. */
const DRAWING_MS = 20;

export interface SessionRequest {
  /** Repeated in every batch of this run. */
  readonly run: number;
  readonly cells: readonly Cell[];
  readonly seed: number;
  /** Unless this is false, the hosts are simulated as well as priced. */
  readonly simulate?: boolean;
  /** Evaluations and kernels of earlier runs that are still on screen. */
  readonly keep: readonly EvaluationId[];
}

export interface Batch {
  readonly run: number;
  readonly events: readonly RunEvent[];
  /** Only in the last batch of a run that was neither stopped nor superseded. */
  readonly end?: { readonly status: number; readonly written: readonly WrittenFile[] };
}

/** A file that a run wrote. It lasts until the next run, and its bytes stay in the worker until asked for. */
export interface WrittenFile {
  readonly name: string;
  readonly size: number;
}

/** A kernel that is on screen, with the texts that its spans point into. */
export interface ShownKernel {
  readonly record: KernelRecord;
  readonly sources: ReadonlyMap<string, string>;
}

/** Runs one document again and again as it is edited. Each run supersedes the one before it. */
export class Session {
  private evaluations = new Map<EvaluationId, Evaluation>();
  private kernels = new Map<EvaluationId, ShownKernel>();
  private files = new Map<string, Uint8Array>();
  private current: { readonly controller: AbortController; readonly ended: Promise<unknown> } | undefined;

  constructor(
    private readonly engine: Engine,
    private readonly pause: NonNullable<Driver["pause"]>,
    private readonly report: (batch: Batch) => void,
  ) {}

  /** Replaces the document's files. One that is listed without bytes is unchanged. */
  setFiles(files: readonly { readonly name: string; readonly bytes?: Uint8Array }[]): void {
    this.files = new Map(
      files.map(({ name, bytes }) => [name, bytes ?? (this.files.get(name) as Uint8Array)]),
    );
  }

  /** Resolves when the run has ended or been abandoned. Rejects only for a fault in Placemat itself. */
  async run(request: SessionRequest): Promise<void> {
    const stopped = this.stop();
    const controller = new AbortController();
    const { signal } = controller;
    const finished = stopped.then(() => this.perform(request, signal));
    this.current = { controller, ended: Promise.allSettled([finished]) };
    await finished.catch((error: unknown) => {
      if (error !== signal.reason) throw error;
    });
  }

  /** Resolves once the current run has let go of the engine. */
  async stop(): Promise<void> {
    this.current?.controller.abort();
    await this.current?.ended;
  }

  evaluation(id: EvaluationId): Evaluation {
    const evaluation = this.evaluations.get(id);
    if (!evaluation) throw new Error(`Evaluation ${id} is no longer on screen.`);
    return evaluation;
  }

  kernel(id: EvaluationId): ShownKernel {
    const kernel = this.kernels.get(id);
    if (!kernel) throw new Error(`Kernel ${id} is no longer on screen.`);
    return kernel;
  }

  async zipMoose(id: EvaluationId, request: MooseRequest): Promise<Uint8Array<ArrayBuffer>> {
    const { zipMoose } = await import("./exports.ts");
    return zipMoose(this.evaluation(id), this.engine.runtime, request, { pause: this.pause });
  }

  async mlirText(id: EvaluationId, withData: boolean): Promise<string> {
    const { mlirText } = await import("./exports.ts");
    return mlirText(this.evaluation(id), { withData }, { pause: this.pause });
  }

  writtenFile(name: string): Uint8Array<ArrayBuffer> {
    const bytes = this.engine.writtenFiles.get(name);
    if (!bytes) throw new Error(`The latest run has not written ${name}.`);
    return bytes.slice();
  }

  private async perform(request: SessionRequest, signal: AbortSignal): Promise<void> {
    const { run, seed, simulate = true, keep } = request;
    // Edits that queued up behind the last run supersede this one before it costs anything.
    await this.pause();
    signal.throwIfAborted();
    this.evaluations = new Map([...this.evaluations].filter(([id]) => keep.includes(id)));
    this.kernels = new Map([...this.kernels].filter(([id]) => keep.includes(id)));

    const { cells, notices } = programOf(request);
    let events = notices.map((diagnostic): RunEvent => ({ kind: "diagnostic", diagnostic }));
    const start = performance.now();
    let due = start + BATCH_MS;
    const shown = new Set<EvaluationId>();
    let isDrawing = false;
    const flush = (end?: Batch["end"]): void => {
      this.report({ run, events, end });
      events = [];
      const now = performance.now();
      due = now + (now - start < LONG_RUN_MS ? BATCH_MS : LONG_BATCH_MS);
    };
    const listen = (event: RunEvent): void => {
      append(events, event);
      if (event.kind === "kernel") {
        const { id } = event.summary;
        this.kernels.set(id, { record: this.engine.kernel(id), sources: this.engine.sources });
      }
      if (event.kind === "evaluation") {
        const { id } = event.summary;
        this.evaluations.set(id, this.engine.evaluation(id));
      }
      if (!("summary" in event) || shown.has(event.summary.id)) return;
      shown.add(event.summary.id);
      // The user is waiting for the first graphs or, after an edit, for the last, which is shown by default.
      if (shown.size === keep.length) isDrawing = true;
      if (shown.size === 1 || isDrawing) due = 0;
    };
    const pause = (): Promise<void> => {
      if (events.length > 0 && performance.now() > due) flush();
      if (!isDrawing) return this.pause();
      isDrawing = false;
      return new Promise((resolve) => setTimeout(resolve, DRAWING_MS));
    };

    const task = this.engine.run(
      { cells, seed, files: folderOf(this.files), simulate, displays: true },
      listen,
    );
    const { status } = await drive(task, { pause, signal });
    const written = [...this.engine.writtenFiles].map(([name, bytes]) => ({ name, size: bytes.length }));
    flush({ status, written });
  }
}

/** Adds an event to a batch, joining it to the last where one would do for both. */
function append(events: RunEvent[], event: RunEvent): void {
  const last = events.at(-1);
  if (
    last?.kind === "print" &&
    event.kind === "print" &&
    last.cell === event.cell &&
    last.stream === event.stream
  ) {
    events[events.length - 1] = { ...last, text: last.text + event.text };
  } else if (last?.kind === "progress" && event.kind === "progress") {
    events[events.length - 1] = event;
  } else {
    events.push(event);
  }
}

function folderOf(files: ReadonlyMap<string, Uint8Array>): FileSystem {
  return {
    read: (path) => files.get(path),
    list(path) {
      const prefix = path === "" ? "" : `${path}/`;
      const inside = [...files.keys()].filter((name) => name.startsWith(prefix));
      if (inside.length === 0 && path !== "") return undefined;
      return [...new Set(inside.map((name) => name.slice(prefix.length).split("/")[0]))];
    },
  };
}
