import type { Cost } from "#analyse/cost.ts";
import { NETWORKS, type Network, predictTime, type Timing } from "#analyse/timing.ts";
import { type Driver, drive, type Task, wait } from "#ir/task.ts";
import type { Selection } from "#layout/selection.ts";
import type { Evaluation } from "#pipeline/evaluation.ts";

import type { EvaluationId } from "../results.ts";
import { type Annotations, annotate } from "./annotations.ts";
import { type CostSheet, costSheet } from "./cost-sheet.ts";
import { type CostMarks, costMarks, type RoundBar, roundBars } from "./cost-view.ts";
import { type Attention, Dossier } from "./dossier.ts";
import { type HelpEntry, membersOf } from "./help.ts";
import { contentsOf, type HostContents } from "./hosts.ts";
import { inboxOf, type Knowledge, knowledgeOf, type Received } from "./knowledge.ts";
import { Listing, type ListingOutline, type ListingRow, type PassChoice } from "./listing.ts";
import type { MlirOutline, MlirRow } from "./mlir-listing.ts";
import { type Conditions, describeTiming, networkOf, type Prediction } from "./prediction.ts";
import { Reader, type ValueReference } from "./reader.ts";
import { type Shares, sharesOf } from "./shares.ts";
import {
  type Moment,
  type Move,
  move,
  positionOf,
  type Standing,
  type Stop,
  scheduleOf,
  standingAt,
} from "./stepping.ts";
import { type Sheet, type SheetPart, sheetOf, sheetPart } from "./tensors.ts";
import { type Stretch, type TimelineRow, timelineRows } from "./timeline.ts";

/** Questions of one queue share caches or a simulation, and are answered one at a time. */
type Queue =
  "run" | "values" | "cost" | "errors" | "export" | "privacy" | "text" | "editor" | "hardware" | "sweep";

const ABANDONED = Object.assign(new Error("The question was abandoned."), { name: "AbortError" });

function timingOf(dossier: Dossier, conditions: Conditions | null): Task<Timing> {
  return dossier.remember("timing", [JSON.stringify(conditions)], function* () {
    const settings = conditions?.hardware;
    const computeMs =
      settings && (yield* (yield* wait(import("../hardware/hosts.ts"))).computeTimes(dossier, settings));
    return yield* predictTime(dossier.priced, networkOf(conditions), computeMs);
  });
}

/**
 * Answers the questions of the Run, Cost, Privacy and Text tabs and of the editor. A question that is asked again
 * before it is answered fails with an `AbortError`. Conditions of `null` are the first preset.
 */
export class Insight {
  private readonly dossiers = new WeakMap<Evaluation, Dossier>();
  private readonly turns = new Map<Queue, Promise<unknown>>();
  private readonly open = new Map<string, { readonly queue: Queue; readonly controller: AbortController }>();
  /** Of the one evaluation whose values are on screen. */
  private reader?: Reader;

  constructor(
    private readonly lookUp: (id: EvaluationId) => Evaluation,

    private readonly driver: Driver,
  ) {}

  standing(id: EvaluationId, moment: Moment, selection: Selection | null): Promise<Standing> {
    return this.ask("run", "standing", id, (dossier) => standingAt(dossier, moment, selection));
  }

  move(id: EvaluationId, moment: Moment, how: Move): Promise<Stop> {
    return this.ask("run", "move", id, (dossier) => move(dossier, moment, how));
  }

  timeline(
    id: EvaluationId,
    moment: Moment,
    conditions: Conditions | null,
    selection: Selection | null,
    stretch: Stretch,
  ): Promise<TimelineRow[]> {
    return this.ask("run", "timeline", id, function* (dossier) {
      const schedule = yield* scheduleOf(dossier, moment.faults);
      const timing = yield* timingOf(dossier, conditions);
      return yield* timelineRows(dossier, schedule, timing, positionOf(schedule, moment), {
        ...stretch,
        selection,
      });
    });
  }

  prediction(
    id: EvaluationId,
    conditions: Conditions | null,
  ): Promise<Prediction & { presets: Record<string, Network> }> {
    const network = networkOf(conditions);
    return this.ask("run", "prediction", id, function* (dossier) {
      const timing = yield* timingOf(dossier, conditions);
      return { ...describeTiming(timing, network, dossier.evaluation.cost as Cost), presets: NETWORKS };
    });
  }

  /** `undefined` if the run was not simulated, as are the two below. */
  shares(
    id: EvaluationId,
    moment: Moment,
    selection: Selection | null,
    element: number,
  ): Promise<Shares | undefined> {
    return this.askOfValues("shares", id, function* (dossier, reader) {
      const schedule = yield* scheduleOf(dossier, moment.faults);
      const position = positionOf(schedule, moment);
      return reader && (yield* sharesOf(dossier, schedule, reader, { position, selection, element }));
    });
  }

  sheet(id: EvaluationId, reference: ValueReference): Promise<Sheet | undefined> {
    return this.askOfValues("sheet", id, function* (_, reader) {
      return reader && sheetOf(yield* reader.read(reference));
    });
  }

  sheetPart(
    id: EvaluationId,
    reference: ValueReference,
    rows: Stretch,
    columns: Stretch,
  ): Promise<SheetPart | undefined> {
    return this.askOfValues("sheet part", id, function* (_, reader) {
      return reader && sheetPart(yield* reader.read(reference), rows, columns);
    });
  }

  hosts(id: EvaluationId, moment: Moment, limit: number): Promise<HostContents[]> {
    return this.askOfValues("hosts", id, function* (dossier, reader) {
      const schedule = yield* scheduleOf(dossier, moment.faults);
      return yield* contentsOf(dossier, schedule, reader, { position: positionOf(schedule, moment), limit });
    });
  }

  costs(id: EvaluationId): Promise<CostSheet & { bars: RoundBar[] }> {
    return this.ask("cost", "costs", id, function* (dossier) {
      return { ...(yield* costSheet(dossier)), bars: yield* roundBars(dossier) };
    });
  }

  costMarks(id: EvaluationId, attention: Attention): Promise<CostMarks> {
    return this.ask("cost", "cost marks", id, (dossier) => costMarks(dossier, attention));
  }

  /** Runs the computation again, after which its table by op has errors. */
  measureErrors(id: EvaluationId): Promise<EvaluationId> {
    return this.ask("errors", "errors", id, function* (dossier) {
      const task = dossier.evaluation.outcome?.errors?.();
      if (task) dossier.errors = yield* task;
      return id;
    });
  }

  /** Lowers the computation again, after which its tables say what the export to Moose sends. */
  priceExport(id: EvaluationId): Promise<EvaluationId> {
    return this.ask("export", "export", id, function* (dossier) {
      const { exported } = dossier.evaluation;
      if (exported) dossier.exported = yield* dossier.remember("exported", [], exported);
      return id;
    });
  }

  knowledge(id: EvaluationId, selection: Selection | null): Promise<Knowledge> {
    return this.ask("privacy", "knowledge", id, (dossier) => knowledgeOf(dossier, selection));
  }

  inbox(id: EvaluationId, host: string, selection: Selection | null, stretch: Stretch): Promise<Received[]> {
    return this.ask("privacy", "inbox", id, (dossier) => inboxOf(dossier, host, selection, stretch));
  }

  listingOutline(id: EvaluationId, choice: PassChoice, selection: Selection | null): Promise<ListingOutline> {
    return this.ask("text", "listing outline", id, function* (dossier) {
      return yield* (yield* Listing.of(dossier, choice)).outline(selection);
    });
  }

  listingRows(
    id: EvaluationId,
    choice: PassChoice,
    attention: Attention,
    stretch: Stretch,
  ): Promise<ListingRow[]> {
    return this.ask("text", "listing rows", id, function* (dossier) {
      return yield* (yield* Listing.of(dossier, choice)).rows(stretch, attention);
    });
  }

  /** Without a host, every host's part. */
  mlirOutline(id: EvaluationId, host: string | undefined, selection: Selection | null): Promise<MlirOutline> {
    return this.ask("text", "mlir outline", id, function* (dossier) {
      return yield* (yield* wait(import("./mlir-listing.ts"))).mlirOutline(dossier, host, selection);
    });
  }

  mlirRows(
    id: EvaluationId,
    host: string | undefined,
    selection: Selection | null,
    stretch: Stretch,
  ): Promise<MlirRow[]> {
    return this.ask("text", "mlir rows", id, function* (dossier) {
      return yield* (yield* wait(import("./mlir-listing.ts"))).mlirRows(dossier, host, selection, stretch);
    });
  }

  findChange(
    id: EvaluationId,
    choice: PassChoice,
    row: number,
    direction: 1 | -1,
  ): Promise<number | undefined> {
    return this.ask("text", "change", id, function* (dossier) {
      return (yield* Listing.of(dossier, choice)).findChange(row, direction);
    });
  }

  /** From those of these evaluations that have ops in the cell. */
  annotations(ids: readonly EvaluationId[], cell: string): Promise<Annotations[]> {
    const dossierOf = (id: EvaluationId): Dossier => this.dossier(id);
    return this.inTurn("editor", `annotations ${cell}`, function* () {
      const all: Annotations[] = [];
      for (const id of ids) {
        const annotations = yield* annotate(dossierOf(id), cell);
        if (annotations) all.push(annotations);
      }
      return all;
    });
  }

  members(path: string): Promise<HelpEntry[]> {
    return membersOf(path);
  }

  /** A view has left the screen. Its open questions fail, and the values' simulation is disposed of. */
  async leave(queue: Extract<Queue, "values" | "errors" | "export" | "text" | "sweep">): Promise<void> {
    for (const question of this.open.values())
      if (question.queue === queue) question.controller.abort(ABANDONED);
    if (queue !== "values") return;
    const disposed = Promise.resolve(this.turns.get(queue)).then(() => this.dropReader());
    this.turns.set(queue, disposed);
    await disposed;
  }

  private dropReader(): void {
    this.reader?.dispose();
    this.reader = undefined;
  }

  private *readerOf(evaluation: Evaluation): Task<Reader | undefined> {
    if (this.reader?.evaluation !== evaluation) this.dropReader();
    this.reader ??= yield* Reader.of(evaluation);
    return this.reader;
  }

  dossier(id: EvaluationId): Dossier {
    const evaluation = this.lookUp(id);
    const dossier = this.dossiers.get(evaluation) ?? new Dossier(evaluation);
    this.dossiers.set(evaluation, dossier);
    return dossier;
  }

  private askOfValues<Answer>(
    topic: string,
    id: EvaluationId,
    answer: (dossier: Dossier, reader: Reader | undefined) => Task<Answer>,
  ): Promise<Answer> {
    const readerOf = (evaluation: Evaluation): Task<Reader | undefined> => this.readerOf(evaluation);
    return this.ask("values", topic, id, function* (dossier) {
      return yield* answer(dossier, yield* readerOf(dossier.evaluation));
    });
  }

  private ask<Answer>(
    queue: Queue,
    topic: string,
    id: EvaluationId,
    answer: (dossier: Dossier) => Task<Answer>,
  ): Promise<Answer> {
    return this.inTurn(queue, topic, () => answer(this.dossier(id)));
  }

  inTurn<Answer>(queue: Queue, topic: string, start: () => Task<Answer>): Promise<Answer> {
    const controller = new AbortController();
    const { signal } = controller;
    this.open.get(topic)?.controller.abort(ABANDONED);
    this.open.set(topic, { queue, controller });
    const answer = Promise.resolve(this.turns.get(queue)).then(() => {
      signal.throwIfAborted();
      return drive(start(), { ...this.driver, signal });
    });
    // A settled promise keeps its value alive, so the queue keeps one that has none.
    this.turns.set(
      queue,
      Promise.allSettled([answer]).then(() => undefined),
    );
    return answer;
  }
}
