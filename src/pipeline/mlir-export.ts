// An evaluation's physical graph as MLIR.
import { FormatError } from "#formats/format-error.ts";
import { computationToMlir } from "#formats/mlir/computation.ts";
import type { Graph, NodeId } from "#ir/graph.ts";
import { key } from "#ir/ops/random.ts";
import { input, load } from "#ir/ops/storage.ts";
import type { Task } from "#ir/task.ts";
import type { Tensor } from "#ir/tensor.ts";
import type { Evaluation } from "./evaluation.ts";
import { checkHoldsNoData, notExportable } from "./exportable.ts";

export interface MlirRequest {
  /** Only this host's part. */
  readonly host?: string;
  /** Whether to add a `@main` that repeats the run, on its inputs and its keys. */
  readonly withData?: boolean;
}

/** Keys exist only in a simulation, so the run is replayed as far as the last of them. */
function* dataOf({ replay, traced, at }: Evaluation, graph: Graph): Task<Map<NodeId, Tensor>> {
  if (!replay) throw notExportable(at, `${traced.name} has not run, so there is no data to export it with.`);
  const isGiven = (node: NodeId): boolean => [input, load, key].some((op) => graph.op(node) === op);
  let end = graph.size;
  while (end > 0 && !isGiven(end - 1)) end--;
  const data = new Map<NodeId, Tensor>();
  const simulation = yield* replay();
  try {
    yield* simulation.run(end, (node) => isGiven(node) && data.set(node, simulation.read(node)));
  } finally {
    simulation.dispose();
  }
  return data;
}

/** For the user's own eyes: it holds the program's constants, wherever they come from. */
export function* mlirOf(evaluation: Evaluation, { host, withData }: MlirRequest): Task<string> {
  const { traced, compiled, outcome, at } = evaluation;
  if (!compiled)
    throw notExportable(at, `${traced.name} has no host ops yet.`, "Call it, or give each Argument a shape.");
  const graph = compiled.physical;
  const data = withData && host === undefined ? yield* dataOf(evaluation, graph) : undefined;
  try {
    return yield* computationToMlir(
      { name: traced.name, graph, sizes: outcome?.sizes ?? new Map(), data },
      host,
    );
  } catch (error) {
    throw error instanceof FormatError ? notExportable(at, error.message) : error;
  }
}

export function exportMlir(evaluation: Evaluation, request: MlirRequest): Task<string> {
  if (!request.withData) checkHoldsNoData(evaluation.traced);
  return mlirOf(evaluation, request);
}
