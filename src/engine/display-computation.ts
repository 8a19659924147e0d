import { toSvg } from "#formats/svg.ts";
import { DiagnosticError } from "#ir/diagnostic.ts";
import type { Task } from "#ir/task.ts";
import { AbstractComputation, trace } from "#libraries/pymoose/computation.ts";
import { UNKNOWN_SHAPE } from "#libraries/pymoose/session.ts";
import { TracedComputation } from "#libraries/pymoose/traced.ts";
import type { Traced } from "#pipeline/evaluation.ts";
import { PyException } from "#python/errors.ts";
import type { Value } from "#python/values.ts";

/** A larger graph is for the right side of the page, which draws only what is in sight. */
const MAX_OPS = 300;

export interface ComputationDisplay {
  readonly kind: "computation";
  readonly name: string;
  readonly svg: string;
}

function* tracedOf(value: Value): Task<Traced | undefined> {
  if (value instanceof TracedComputation) return value.trace.traced;
  if (!(value instanceof AbstractComputation)) return undefined;
  try {
    return (yield* trace(value)).traced;
  } catch (error) {
    // A body that needs the shapes of a call has no graph without one.
    const code =
      error instanceof DiagnosticError
        ? error.diagnostic.code
        : error instanceof PyException && error.details.code;
    if (code === UNKNOWN_SHAPE) return undefined;
    throw error;
  }
}

export function* displayComputation(value: Value): Task<ComputationDisplay | undefined> {
  const traced = yield* tracedOf(value);
  if (!traced || traced.graph.size > MAX_OPS) return undefined;
  return { kind: "computation", name: traced.name, svg: yield* toSvg(traced, "logical") };
}
