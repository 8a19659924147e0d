// An evaluation in Moose's text, alone or with all that a cluster needs.
import { bundleFiles, type Form, fileStem } from "#formats/moose/export/bundle.ts";
import { exportLogical } from "#formats/moose/export/logical.ts";
import { exportPhysical } from "#formats/moose/export/physical.ts";
import type { Exported, Supply } from "#formats/moose/export/ports.ts";
import type { NodeId } from "#ir/graph.ts";
import type { Task } from "#ir/task.ts";
import { lowerForExport } from "#lower/passes/for-export.ts";
import type { Runtime } from "#runtime/runtime.ts";
import type { Evaluation } from "./evaluation.ts";
import { checkHoldsNoData } from "./exportable.ts";
import { locating } from "./locate.ts";

export interface MooseRequest {
  readonly form: Form;
  /** Whether the arguments and stored values of its call may be written out. */
  readonly withData?: boolean;
}

type Exportable = Pick<Evaluation, "traced"> & Partial<Evaluation>;

export function* exportMoose(
  evaluation: Exportable,
  runtime: Runtime,
  { form, withData = false }: MooseRequest,
  supply: Supply = withData ? "embedded" : "arguments",
): Task<Exported> {
  const { graph, spans, hosts, lowered } = evaluation.traced;
  // A file of host ops is its own export.
  if (lowered)
    return {
      text: evaluation.sources?.get(spans[0].source) ?? "",
      inputs: [],
      results: [],
      roles: new Map(),
    };
  if (!withData) checkHoldsNoData(evaluation.traced);
  const options = { hosts, supply, data: evaluation.inputs };
  if (form === "moose") return yield* locating(spans, exportLogical(graph, runtime, options));
  const physical = yield* locating(spans, lowerForExport(graph, runtime));
  return yield* locating(spans, exportPhysical(physical, options));
}

/** By path. */
export function* exportBundle(
  evaluation: Evaluation,
  runtime: Runtime,
  request: MooseRequest,
): Task<Map<string, string | Uint8Array>> {
  const { traced, sources, compiled, inputs } = evaluation;
  const direct = yield* exportMoose(evaluation, runtime, request);
  if (traced.lowered) return new Map([[`${fileStem(traced.name)}.moose`, direct.text]]);
  const lineOf = (origin: NodeId): number => {
    const { source, start } = traced.spans[origin];
    return (sources.get(source) ?? "").slice(0, start).split("\n").length;
  };
  return bundleFiles({
    ...traced,
    lineOf,
    form: request.form,
    privacy: compiled?.privacy,
    direct,
    cluster: yield* exportMoose(evaluation, runtime, request, "files"),
    data: request.withData ? inputs : undefined,
  });
}
