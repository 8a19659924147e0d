import { type Remote, transfer, wrap } from "comlink";
import type { Hardware } from "#engine/hardware/hardware.ts";
import type { Insight } from "#engine/insight/insight.ts";
import type { Batch, SessionRequest } from "#engine/session.ts";
import type { Views } from "#engine/views/views.ts";
import type { DataFile } from "#formats/notebook.ts";
import type { MooseRequest } from "#pipeline/moose-export.ts";
import type { EngineWorker } from "../../workers/engine.ts";

/** A healthy worker answers within a slice of 10 ms, but a large kernel or a busy machine can delay it. */
const STUCK_AFTER_EDIT_MS = 3000;
const STUCK_AFTER_STOP_MS = 2000;
const TICK_MS = 250;
/** The spare starts once the first graph no longer competes with it for the processor. */
const SPARE_DELAY_MS = 3000;

export interface WorkerListener {
  batch(batch: Batch): void;
  /** The worker is gone with all its graphs, and another has taken its place. */
  replaced(cause: "stuck" | "crashed"): void;
}

class Connection {
  readonly worker = new Worker(new URL("../../workers/engine.ts", import.meta.url), { type: "module" });
  readonly api = wrap<EngineWorker>(this.worker);
  readonly ready: Promise<void>;
  /** What the worker holds, so that only changes are copied to it. */
  files: readonly DataFile[] = [];
  hardware?: Promise<Remote<Hardware>>;
  hasCrashed = false;
  private stopsSent = 0;
  private readonly urgentStop =
    "SharedArrayBuffer" in self ? new Int32Array(new SharedArrayBuffer(4)) : undefined;

  constructor() {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }: MessageEvent<Batch>) => listener?.batch(data);
    this.ready = this.api.connect(transfer(port2, [port2]), this.urgentStop);
    this.worker.onerror = () => {
      this.hasCrashed = true;
      if (this === active) listener?.replaced("crashed");
    };
  }

  stop(): Promise<void> {
    this.stopsSent += 1;
    return this.api.stop();
  }

  /** Reaches a loop that cannot pause to hear of the stop. A simulation that an edit would have kept is then lost. */
  insist(): void {
    if (this.urgentStop) Atomics.store(this.urgentStop, 0, this.stopsSent);
  }
}

let listener: WorkerListener | undefined;
let active = new Connection();
let spare: Connection | undefined;
let spareTimer = warmSpare();

function warmSpare(): number {
  return window.setTimeout(() => {
    spare ??= new Connection();
  }, SPARE_DELAY_MS);
}

function replace(): void {
  active.worker.terminate();
  active = spare && !spare.hasCrashed ? spare : new Connection();
  spare = undefined;
  clearTimeout(spareTimer);
  spareTimer = warmSpare();
}

/** Ends the current run, and replaces the worker if it does not comply in time. */
function interrupt(patience: number): void {
  const connection = active;
  const stopped = connection.stop();
  void connection.ready.then(() => {
    // Counting ticks leaves out any time for which it is the page that was too busy to hear the answer.
    let ticks = patience / TICK_MS;
    const timer = setInterval(() => {
      connection.insist();
      ticks -= 1;
      if (ticks > 0) return;
      clearInterval(timer);
      if (connection !== active) return;
      replace();
      listener?.replaced("stuck");
    }, TICK_MS);
    return stopped.then(() => clearInterval(timer));
  });
}

export function listenToWorker(next: WorkerListener): void {
  listener = next;
}

export function startRun(request: SessionRequest, files: readonly DataFile[]): Promise<void> {
  // Not at the crash itself: a worker that cannot load would be replaced for ever.
  if (active.hasCrashed) replace();
  interrupt(STUCK_AFTER_EDIT_MS);
  const held = active.files;
  if (held !== files) {
    void active.api.session.setFiles(files.map((file) => (held.includes(file) ? { name: file.name } : file)));
    active.files = files;
  }
  return active.api.session.run(request);
}

export function stopRun(): void {
  interrupt(STUCK_AFTER_STOP_MS);
  active.insist();
}

export function writtenFile(name: string): Promise<Uint8Array<ArrayBuffer>> {
  return active.api.session.writtenFile(name);
}

export function zipMoose(id: number, request: MooseRequest): Promise<Uint8Array<ArrayBuffer>> {
  return active.api.session.zipMoose(id, request);
}

export function mlirText(id: number, withData: boolean): Promise<string> {
  return active.api.session.mlirText(id, withData);
}

/** Ask for it anew each time, as the worker may have been replaced. */
export function views(): Remote<Views> {
  return active.api.views;
}

export function hardware(): Promise<Remote<Hardware>> {
  active.hardware ??= active.api.hardware();
  return active.hardware;
}

export function insight(): Remote<Insight> {
  return active.api.insight;
}
