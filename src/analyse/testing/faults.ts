// The mistakes that a protocol or a pass could make, planted in a sound physical graph.
import type { Graph } from "#ir/graph.ts";
import { add } from "#ir/ops/arithmetic.ts";
import { receive, send } from "#ir/ops/messages.ts";
import { draw } from "#ir/ops/random.ts";
import { broadcastTo } from "#ir/ops/rearrange.ts";
import { hostPlacement } from "#ir/placement.ts";
import { finish } from "#ir/task.ts";
import { rewrite } from "#lower/passes/rewrite.ts";
import { rootKey } from "../pads.ts";

export function nodesOf(graph: Graph): number[] {
  return Array.from({ length: graph.size }, (_, node) => node);
}

export function edit(graph: Graph, change): Graph {
  return finish(
    rewrite(
      graph,
      (node, operands, into) => change(node, operands, into) ?? into.copy(graph, node, operands),
    ),
  );
}

/** Each takes the graph, and two masked sends to one receiver with the pads that hide them. */
export const PLANTED = {
  "a dropped mask": (graph, _, late) =>
    edit(graph, (node, operands, into) => {
      if (node !== graph.operand(late.message, 0) || graph.op(node) !== add) return undefined;
      return into.copy(graph, node, [operands[0], operands[0]]);
    }),
  "a reused mask": (graph, early, late) =>
    editDraw(graph, late, (node, operands, into) =>
      into.add(draw, graph.match(node, draw), operands, {
        ...graph.site(node),
        serial: graph.serial(early.pad),
      }),
    ),
  "a narrow mask": (graph, _, late) =>
    editDraw(graph, late, (node, operands, into) =>
      into.add(draw, { ...graph.match(node, draw), bits: 2 }, operands, graph.site(node)),
    ),
  "a broadcast mask": (graph, _, late) =>
    editDraw(graph, late, (node, operands, into) => {
      const [attributes, site] = [graph.match(node, draw), graph.site(node)];
      return into.add(
        broadcastTo,
        { shape: attributes.shape },
        [into.add(draw, { ...attributes, shape: [1] }, operands, site)],
        site,
      );
    }),
  "a key sent to the wrong host": (graph, _, late) =>
    edit(graph, (node, operands, into) => {
      if (node !== rootKey(graph, late.pad)) return undefined;
      const { to } = graph.match(late.message, send);
      const key = into.copy(graph, node, operands);
      const sent = into.add(send, { bits: 128, purpose: "key", to }, [key], graph.site(node));
      into.add(receive, { bits: 128 }, [sent], { ...graph.site(node), placement: hostPlacement(to) });
      return key;
    }),
};

/** Changes a draw on every host that makes it. */
function editDraw(graph: Graph, { pad }, change): Graph {
  return edit(graph, (node, ...rest) =>
    graph.op(node) === draw && graph.serial(node) === graph.serial(pad) ? change(node, ...rest) : undefined,
  );
}
