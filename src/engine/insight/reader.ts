import { LRUCache } from "lru-cache";
import type { NodeId } from "#ir/graph.ts";
import type { Holding } from "#ir/holdings.ts";
import { send } from "#ir/ops/messages.ts";
import type { Task } from "#ir/task.ts";
import type { Tensor } from "#ir/tensor.ts";
import type { TensorType } from "#ir/type.ts";
import type { Evaluation } from "#pipeline/evaluation.ts";
import { assemble, nodesOfWhole } from "#simulate/holdings.ts";
import { Replay } from "#simulate/replay.ts";
import type { Shown } from "./tensors.ts";

/** A tensor of a run. */
export type ValueReference =
  /** What a host op gives, cut to `bits`. For a send it is what the message carries. */
  | { readonly kind: "node"; readonly node: NodeId; readonly bits?: number }
  /** What the parts of a logical value make. */
  | { readonly kind: "whole"; readonly origin: NodeId }
  /** What a host had in its storage at the start. */
  | { readonly kind: "stored"; readonly host: string; readonly key: string };

const MAX_CACHED_BYTES = 128 * 2 ** 20;
const ENTRY_BYTES = 256;

/** Reads the values of a run that was simulated. It takes one task at a time. Dispose of it after use. */
export class Reader {
  private readonly cache = new LRUCache<string, Shown>({
    maxSize: MAX_CACHED_BYTES,
    sizeCalculation: ({ tensor }) => Math.min(ENTRY_BYTES + tensor.bytes.length, MAX_CACHED_BYTES),
  });

  private constructor(
    readonly evaluation: Evaluation,
    readonly replay: Replay,
  ) {}

  static *of(evaluation: Evaluation): Task<Reader | undefined> {
    return evaluation.replay && new Reader(evaluation, new Replay(yield* evaluation.replay()));
  }

  *read(reference: ValueReference): Task<Shown> {
    const key = JSON.stringify(reference);
    const shown = this.cache.get(key) ?? (yield* this.fetch(reference));
    this.cache.set(key, shown);
    return shown;
  }

  dispose(): void {
    this.replay.dispose();
  }

  private *fetch(reference: ValueReference): Task<Shown> {
    const { evaluation, replay } = this;
    const { graph, runtime } = replay.simulation;
    if (reference.kind === "stored")
      return { tensor: evaluation.storage?.get(reference.host)?.get(reference.key) as Tensor };
    if (reference.kind === "node") {
      const { node, bits } = reference;
      const carried = graph.match(node, send)?.bits;
      if (carried === undefined) return { tensor: yield* replay.read(node), bits };
      const tensor = yield* replay.read(graph.operand(node, 0));
      return {
        tensor,
        bits: typeof carried === "number" && tensor.dtype.kind === "ring" ? carried : undefined,
      };
    }
    const holding = graph.holdings.get(reference.origin) as Holding;
    const parts: Tensor[] = [];
    for (const node of nodesOfWhole(holding) ?? [])
      parts.push((yield* this.read({ kind: "node", node, bits: holding.width })).tensor);
    const { dtype } = evaluation.traced.graph.type(reference.origin) as TensorType;
    return { tensor: yield* assemble(runtime, holding, parts, dtype) };
  }
}
