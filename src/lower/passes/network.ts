import type { Graph } from "#ir/graph.ts";
import { receive, send, transfer } from "#ir/ops/messages.ts";
import type { Task } from "#ir/task.ts";
import { rewrite } from "./rewrite.ts";

/** Splits each transfer into a send on the host that has the value and a receive on the host that needs it. */
export function insertMessages(graph: Graph): Task<Graph> {
  return rewrite(graph, (node, operands, into) => {
    const message = graph.match(node, transfer);
    if (!message) return into.copy(graph, node, operands);
    const [value, ...sizes] = operands;
    const [site, type, { bits, purpose }] = [graph.site(node), graph.type(node), message];
    const sent = into.add(send, { bits, purpose, to: site.placement.name }, [value], {
      ...site,
      placement: into.placement(value),
    });
    const content =
      type.kind === "tensor"
        ? { dtype: type.dtype, shape: type.shape }
        : type.kind === "size"
          ? { variable: type.variable }
          : {};
    return into.add(receive, { bits, ...content }, [sent, ...sizes], site);
  });
}
