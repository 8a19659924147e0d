// The Run tab's state and moves. The step itself is in the view store, so that a link keeps it.
import { create } from "zustand";
import type { ValueReference } from "#engine/insight/reader.ts";
import type { Moment, Move, Stop, Unit } from "#engine/insight/stepping.ts";
import type { EvaluationId, EvaluationSummary } from "#engine/results.ts";
import type { NodeId } from "#ir/graph.ts";
import type { Faults } from "#simulate/schedule.ts";
import { findCell, useDocument } from "#ui/document/document-store.ts";
import { reportUnlessReplaced } from "#ui/inspector/ask.ts";
import { select, shownEvaluation, useView } from "#ui/inspector/view-store.ts";
import { useRun } from "#ui/run-store.ts";
import { insight } from "#ui/worker-client.ts";

export type Pane = "values" | "hosts" | "time";

/** A tensor that is open as a table. */
export interface Opened {
  readonly title: string;
  readonly reference: ValueReference;
  /** The hosts that can see it, by position. */
  readonly holders: readonly number[];
}

/** What means something in one evaluation only. */
interface Scratch {
  readonly evaluation?: EvaluationId;
  readonly faults: Faults;
  readonly opened?: Opened;
}

interface StepperState {
  readonly unit: Unit;
  readonly pane: Pane;
  readonly isPlaying: boolean;
  /** The element of each tensor that is spelt out. */
  readonly element: number;
  /** Line numbers, by cell. */
  readonly breakpoints: ReadonlyMap<string, readonly number[]>;
  readonly scratch: Scratch;
}

const CLEAN: Scratch = { faults: { dropped: [], stopped: [] } };

export const useStepper = create<StepperState>(() => ({
  unit: "message",
  pane: "values",
  isPlaying: false,
  element: 0,
  breakpoints: new Map(),
  scratch: CLEAN,
}));

useDocument.subscribe(({ opening }, previous) => {
  if (opening !== previous.opening) useStepper.setState({ breakpoints: new Map(), element: 0 });
});

function scratchOf({ scratch }: StepperState, id: EvaluationId): Scratch {
  return scratch.evaluation === id ? scratch : CLEAN;
}

export function useScratch(id: EvaluationId): Scratch {
  return useStepper((state) => scratchOf(state, id));
}

export function editScratch(id: EvaluationId, changes: Partial<Scratch>): void {
  useStepper.setState((state) => ({ scratch: { ...scratchOf(state, id), ...changes, evaluation: id } }));
}

export function setBreakpoints(cell: string, lines: readonly number[]): void {
  useStepper.setState(({ breakpoints }) => ({ breakpoints: new Map(breakpoints).set(cell, lines) }));
}

function momentOf(id: EvaluationId): Moment {
  return { step: useView.getState().step, faults: scratchOf(useStepper.getState(), id).faults };
}

export function setPosition({ physicalOps = 0 }: EvaluationSummary, position: number): void {
  useView.setState({ step: position < physicalOps ? position : null });
}

/** Goes to a position, and selects the op that brought the run there. */
export function goTo(evaluation: EvaluationSummary, position: number, node: NodeId | undefined): void {
  setPosition(evaluation, position);
  select(node === undefined ? null : { kind: "node", node });
}

let lastMove: Promise<unknown> = Promise.resolve();

// A worker that is lost never answers, and the next numbers its evaluations afresh.
useRun.subscribe(({ lostWorkers }, previous) => {
  if (lostWorkers === previous.lostWorkers) return;
  lastMove = Promise.resolve();
  useStepper.setState({ scratch: CLEAN });
});

/** Each move starts where the one before it ended, however fast they come. It gives `undefined` if it fails. */
export function step(
  evaluation: EvaluationSummary,
  direction: Move["direction"],
  unit?: Unit,
): Promise<Stop | undefined> {
  const { id } = evaluation;
  const breakpoints = [...useStepper.getState().breakpoints]
    .filter(([source]) => findCell(source))
    .flatMap(([source, lines]) => lines.map((number) => ({ source, number })));
  const move = lastMove.then(async () => {
    try {
      const stop = await insight().move(id, momentOf(id), { unit, direction, breakpoints });
      if (shownEvaluation()?.id !== id) return undefined;
      goTo(evaluation, stop.position, stop.node);
      return stop;
    } catch (error) {
      reportUnlessReplaced(id, error);
      return undefined;
    }
  });
  lastMove = move;
  return move;
}

export function togglePlaying(evaluation: EvaluationSummary): void {
  const isPlaying = !useStepper.getState().isPlaying;
  if (isPlaying && useView.getState().step === null) goTo(evaluation, 0, undefined);
  useStepper.setState({ isPlaying });
}

/** A fault shows at the end of the run, where the hosts that it holds up are stuck. */
function setFaults(id: EvaluationId, faults: Faults): void {
  editScratch(id, { faults });
  useView.setState({ step: null });
  useStepper.setState({ isPlaying: false });
}

export function toggleDropped(id: EvaluationId, send: NodeId): void {
  const { dropped, stopped } = momentOf(id).faults;
  setFaults(id, {
    stopped,
    dropped: dropped.includes(send) ? dropped.filter((each) => each !== send) : [...dropped, send],
  });
}

/** The host stops at the current step. Once the run is over that would change nothing, so it then never starts. */
export function toggleStopped(id: EvaluationId, host: number): void {
  const { step, faults } = momentOf(id);
  const others = faults.stopped.filter((stop) => stop.host !== host);
  const stopped = others.length < faults.stopped.length ? others : [...others, { host, at: step ?? 0 }];
  setFaults(id, { ...faults, stopped });
}

export function mend(id: EvaluationId): void {
  editScratch(id, { faults: CLEAN.faults });
}
