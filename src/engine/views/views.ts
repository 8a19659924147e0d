import type { Driver } from "#ir/task.ts";
import type { Evaluation } from "#pipeline/evaluation.ts";
import type { EvaluationId } from "../results.ts";

/** Answers the page's questions about evaluations, whose graphs never leave the worker. */
export class Views {
  constructor(
    readonly lookUp: (id: EvaluationId) => Evaluation,
    readonly driver: Driver,
  ) {}
}
