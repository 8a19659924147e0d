import { stagingToSvg } from "#formats/svg.ts";
import type { Span } from "#ir/diagnostic.ts";
import { type Driver, drive, type Task } from "#ir/task.ts";
import type { Pick } from "#layout/marks.ts";
import type { Direction } from "#layout/pick.ts";
import { groupsAround, selectedOrigins } from "#layout/resolve.ts";
import type { Selection } from "#layout/selection.ts";
import type { Level } from "#layout/subject.ts";
import type { Evaluation } from "#pipeline/evaluation.ts";
import type { EvaluationId } from "../results.ts";
import { type Details, detailsOf } from "./details.ts";
import { type GraphView, Painter, type Picture } from "./picture.ts";
import { type Hits, search } from "./search.ts";
import { Study, subjectOf } from "./study.ts";

/** Answers the page's questions about evaluations, whose graphs never leave the worker. */
export class Views {
  private readonly studies = new WeakMap<Evaluation, Study>();
  private readonly painters = { logical: new Painter(), physical: new Painter() };
  private turn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly lookUp: (id: EvaluationId) => Evaluation,
    private readonly driver: Driver,
  ) {}

  picture(view: GraphView, seeksSelection: boolean): Promise<Picture> {
    return this.inTurn(view.evaluation, (study) =>
      this.painters[view.level].picture(study, view, seeksSelection),
    );
  }

  step(view: GraphView, direction: Direction): Promise<Selection | undefined> {
    return this.inTurn(view.evaluation, (study) => this.painters[view.level].step(study, view, direction));
  }

  fold(view: GraphView): Promise<Pick["fold"]> {
    return this.inTurn(view.evaluation, (study) => this.painters[view.level].fold(study, view));
  }

  /** The whole graph as it is folded and coloured, without the selection's outline. */
  svg(view: GraphView): Promise<string> {
    const painter = this.painters[view.level];
    return this.inTurn(view.evaluation, function* (study) {
      const staging = yield* painter.stage(study, view);
      return yield* stagingToSvg({ ...staging, emphasis: { ...staging.emphasis, selected: new Set() } });
    });
  }

  groupsAround(id: EvaluationId, level: Level, selection: Selection): Promise<string[]> {
    return this.inTurn(id, function* (study) {
      return yield* groupsAround(yield* study.outline(level), selection);
    });
  }

  async details(id: EvaluationId, selection: Selection): Promise<Details | undefined> {
    // The same click usually asks for a picture, which should not wait for this.
    await this.driver.pause?.();
    return this.inTurn(id, (study) => detailsOf(study, selection));
  }

  async search(id: EvaluationId, level: Level, query: string): Promise<Hits> {
    return drive(search(subjectOf(this.lookUp(id)), level, query), this.driver);
  }

  /** The first of these evaluations that has an op at this place in the source. */
  async firstAt(ids: readonly EvaluationId[], at: Span): Promise<EvaluationId | undefined> {
    for (const id of ids) {
      const origins = await drive(
        selectedOrigins(subjectOf(this.lookUp(id)), { kind: "source", at }),
        this.driver,
      );
      if (origins.length > 0) return id;
    }
    return undefined;
  }

  /** Measures the error of each op, for later answers to use. It runs the computation again, so it holds up no others. */
  async findErrors(id: EvaluationId): Promise<void> {
    const study = this.study(id);
    const task = study.evaluation.outcome?.errors?.();
    if (task) study.errors = await drive(task, { ...this.driver, signal: study.interest.signal });
  }

  /** The page has turned to another evaluation. Open questions about this one fail with an `AbortError`. */
  async abandon(id: EvaluationId): Promise<void> {
    const study = this.study(id);
    study.interest.abort(Object.assign(new Error("The question was abandoned."), { name: "AbortError" }));
    study.interest = new AbortController();
  }

  private study(id: EvaluationId): Study {
    const evaluation = this.lookUp(id);
    const study = this.studies.get(evaluation) ?? new Study(evaluation);
    this.studies.set(evaluation, study);
    return study;
  }

  /** Questions that share caches are answered one at a time. */
  private async inTurn<Result>(id: EvaluationId, ask: (study: Study) => Task<Result>): Promise<Result> {
    const study = this.study(id);
    const { signal } = study.interest;
    const answer = this.turn.then(() => drive(ask(study), { ...this.driver, signal }));
    this.turn = Promise.allSettled([answer]);
    return answer;
  }
}
