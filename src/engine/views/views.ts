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

  details(id: EvaluationId, selection: Selection): Promise<Details | undefined> {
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

  /** Questions that share caches are answered one at a time. Those about a dropped evaluation fail at their turn. */
  private inTurn<Result>(id: EvaluationId, ask: (study: Study) => Task<Result>): Promise<Result> {
    const answer = this.turn.then(() => {
      const evaluation = this.lookUp(id);
      const study = this.studies.get(evaluation) ?? new Study(evaluation);
      this.studies.set(evaluation, study);
      return drive(ask(study), this.driver);
    });
    this.turn = Promise.allSettled([answer]);
    return answer;
  }
}
