import type { Task } from "#ir/task.ts";
import { Chart } from "#layout/chart.ts";
import { Outline } from "#layout/outline.ts";
import type { Level, Subject } from "#layout/subject.ts";
import type { Evaluation } from "#pipeline/evaluation.ts";

/** The result of a task for the last inputs that it had. Objects compare by identity. */
export class Memo<Result> {
  private last?: { readonly inputs: readonly unknown[]; readonly result: Result };

  *get(inputs: readonly unknown[], compute: () => Task<Result>): Task<Result> {
    if (this.last?.inputs.every((input, position) => input === inputs[position])) return this.last.result;
    const result = yield* compute();
    this.last = { inputs, result };
    return result;
  }
}

export function subjectOf({ traced, compiled, outcome }: Evaluation): Subject {
  return { ...traced, priced: compiled && { ...compiled, sizes: outcome?.sizes } };
}

/** What the views have worked out about an evaluation, which may still be on its way through the pipeline. */
export class Study {
  private readonly outlines = { logical: new Memo<Outline>(), physical: new Memo<Outline>() };

  /** By logical op, once they have been asked for. */
  errors?: Float64Array;
  /** Ends the work on the questions asked so far. */
  interest = new AbortController();

  constructor(readonly evaluation: Evaluation) {}

  outline(level: Level): Task<Outline> {
    const { evaluation } = this;
    const { compiled, outcome } = evaluation;
    // A run changes a drawing only if it finds sizes.
    const sizes = outcome?.sizes.size ? outcome.sizes : undefined;
    return this.outlines[level].get([compiled, sizes], function* () {
      return yield* Outline.of(yield* Chart.of(subjectOf(evaluation), level));
    });
  }
}
