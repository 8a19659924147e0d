import type { Graph, NodeId } from "#ir/graph.ts";
import type { Attributes } from "#ir/op.ts";
import { input, load } from "#ir/ops/storage.ts";
import { isConcrete } from "#ir/shape.ts";
import type { Task } from "#ir/task.ts";
import type { Tensor } from "#ir/tensor.ts";
import { specialise } from "#lower/passes/specialise.ts";
import type { Traced } from "#pipeline/evaluation.ts";
import { locating } from "#pipeline/locate.ts";
import { closestName, pyError } from "#python/errors.ts";
import { checkShape } from "./arguments.ts";
import { conform, dataFiles, presets, type Supply, snapshot, storedValue, textArgument } from "./supply.ts";

/** A computation with the values of one call. */
export interface Bound {
  readonly traced: Traced;
  readonly inputs: ReadonlyMap<NodeId, Tensor>;
  /** A data file that an input derives from. */
  readonly dataFile?: string;
}

function suggestion(name: string, candidates: Iterable<string>): string | undefined {
  const near = closestName(name, candidates);
  return near && `Did you mean "${near}"?`;
}

/** The text of a string node, which may be an argument that has been moved between hosts. */
function textOf(graph: Graph, node: NodeId, refined: ReadonlyMap<NodeId, Attributes>): string {
  let source = node;
  while (graph.operandCount(source) > 0) source = graph.operand(source, 0);
  return (refined.get(source) ?? graph.signature(source).attributes).value as string;
}

/** Finds the value of every input and load, and specialises the graph to their shapes if it is not already. */
export function* bind(traced: Traced, supply: Supply): Task<Bound> {
  const { graph, spans } = traced;
  const inputs = new Map<NodeId, Tensor>();
  const refined = new Map<NodeId, Attributes>();
  const lengths = new Map<string, number>();
  let dataFile: string | undefined;
  for (let node = 0; node < graph.size; node++) {
    const [argument, stored] = [graph.match(node, input), graph.match(node, load)];
    const declared = argument ?? stored;
    if (!declared) continue;
    const at = spans[node];
    const host = graph.placement(node).name;
    const name = argument?.name ?? textOf(graph, graph.operand(node, 0), refined);
    const what = argument ? `argument '${name}'` : `"${name}" on ${host}`;
    const notes = [{ message: "It is declared here.", at }];

    let tensor: Tensor | undefined;
    if (argument) {
      const value = supply.arguments.get(name) ?? presets().get(name);
      const hint =
        suggestion(name, supply.arguments.keys()) &&
        `The call has ${[...supply.arguments.keys()].join(", ")}.`;
      if (value === undefined) throw pyError("RuntimeError", `${what} is missing`, { notes, hint });
      if (!argument.dtype && argument.value === undefined)
        refined.set(node, { ...argument, value: textArgument(value, name) });
      tensor = argument.dtype && snapshot(value, what, argument.dtype);
    } else {
      tensor = yield* storedValue(host, name, stored?.query ?? "", supply);
      const hint = suggestion(name, supply.storage.get(host)?.keys() ?? []);
      if (!tensor)
        throw pyError(
          "RuntimeError",
          `${host} has stored nothing under "${name}", and there is no such file`,
          { at, hint },
        );
    }
    if (!(tensor && declared.dtype)) continue;
    checkShape(name, declared.shape ?? null, tensor.shape, lengths, at);
    if (!isConcrete(declared.shape ?? null)) refined.set(node, { ...declared, shape: tensor.shape });
    inputs.set(node, yield* conform(tensor, declared.dtype, what, argument ? { notes } : { at }));
    dataFile ??= dataFiles.get(tensor);
  }
  if (refined.size === 0) return { traced, inputs, dataFile };
  return {
    traced: { ...traced, graph: yield* locating(spans, specialise(graph, refined)) },
    inputs,
    dataFile,
  };
}
