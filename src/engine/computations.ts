import type { Diagnostic } from "#ir/diagnostic.ts";
import type { Task } from "#ir/task.ts";
import { type Request, type Session, UNKNOWN_SHAPE } from "#libraries/pymoose/session.ts";
import type { Evaluation } from "#pipeline/evaluation.ts";
import type { Pipeline } from "#pipeline/pipeline.ts";
import type { Interpreter } from "#python/interpreter.ts";
import { currentRun } from "#python/run.ts";
import type { Runtime } from "#runtime/runtime.ts";
import type { EvaluationId, EvaluationSummary, RunEvent } from "./results.ts";

interface Reporter {
  listen(event: RunEvent): void;
  diagnose(diagnostic: Diagnostic): void;
  newId(): EvaluationId;
}

function summarise(
  id: EvaluationId,
  { traced, at, compiled, cost, outcome, ms }: Evaluation,
): EvaluationSummary {
  return {
    id,
    name: traced.name,
    at,
    hosts: traced.hosts,
    logicalOps: traced.graph.size,
    physicalOps: compiled?.physical.size,
    cost,
    private: compiled?.privacy.proved,
    maxError: outcome?.maxError,
    ms: { ...ms },
  };
}

/** The computations of one run: it takes them from the library to the pipeline, and reports on each. */
export class Computations implements Session {
  readonly runtime: Runtime;
  readonly unevaluated: Session["unevaluated"] = new Map();
  readonly evaluations = new Map<EvaluationId, Evaluation>();
  private readonly runs = new Map<string, number>();

  constructor(
    private readonly pipeline: Pipeline,
    private readonly options: {
      readonly seed: number;
      readonly simulate: boolean;
      readonly measuresOps?: boolean;
    },
    private readonly reporter: Reporter,
  ) {
    this.runtime = pipeline.runtime;
  }

  *evaluate({ traced, at, traceMs, call, func, isQuiet }: Request): Task<Evaluation> {
    const { listen, diagnose, newId } = this.reporter;
    const evaluation: Evaluation = {
      traced,
      at,
      sources: currentRun().sources,
      inputs: call?.inputs,
      storage: call?.storage,
      ms: { trace: traceMs, lower: 0, run: 0, shadow: 0 },
    };
    const id = newId();
    const announce = (): void => {
      if (isQuiet) return;
      this.unevaluated.delete(func);
      this.evaluations.set(id, evaluation);
      listen({ kind: "evaluation", summary: summarise(id, evaluation) });
    };
    const job = call && {
      inputs: call.inputs,
      seed: this.options.seed,
      runs: this.runs,
      simulates: this.options.simulate,
      measuresOps: this.options.measuresOps,
    };
    const progress = (fraction: number): void => listen({ kind: "progress", evaluation: id, fraction });
    yield* this.pipeline.evaluate(evaluation, job, { diagnose, compiled: announce, progress });
    announce();
    return evaluation;
  }

  /** Traces and compiles each computation that the program defined and never ran. Returns an exit status. */
  *showUncalled(python: Interpreter): Task<number> {
    let status = 0;
    for (const show of [...this.unevaluated.values()]) {
      const completion = yield* python.perform(show());
      if (completion.kind !== "error") continue;
      // Python that needs a call's shapes is not wrong for never being called.
      const needsCall = completion.diagnostic.code === UNKNOWN_SHAPE;
      this.reporter.diagnose({ ...completion.diagnostic, severity: needsCall ? "hint" : "error" });
      if (!needsCall) status = 1;
    }
    return status;
  }

  summaries(): EvaluationSummary[] {
    return [...this.evaluations].map(([id, evaluation]) => summarise(id, evaluation));
  }
}
