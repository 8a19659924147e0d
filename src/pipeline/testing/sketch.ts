// Builds and runs small logical graphs without Python, for the tests of lowering and analysis.
import { costBy } from "#analyse/cost.ts";
import { type DType, fixed, float64, ring128 } from "#ir/dtype.ts";
import { Graph, type NodeId } from "#ir/graph.ts";
import { cast } from "#ir/ops/conversions.ts";
import { identity } from "#ir/ops/rearrange.ts";
import { constant } from "#ir/ops/sources.ts";
import { input, output } from "#ir/ops/storage.ts";
import { reconstruct } from "#ir/ops/words.ts";
import { hostPlacement, type Placement } from "#ir/placement.ts";
import { elementCount } from "#ir/shape.ts";
import { finish } from "#ir/task.ts";
import { constantOf, elementAt, floatTensor, ringTensor, type Tensor } from "#ir/tensor.ts";
import { Runtime } from "#runtime/runtime.ts";
import type { Evaluation } from "../evaluation.ts";
import { type Job, Pipeline } from "../pipeline.ts";

export const HOSTS = ["alice", "bob", "carole", "dave"];
export const [alice, bob, carole, dave] = HOSTS.map(hostPlacement);
export const rep: Placement = { kind: "replicated", name: "rep", hosts: HOSTS.slice(0, 3) };
export const mirror: Placement = { kind: "mirrored", name: "mirror", hosts: HOSTS.slice(0, 3) };
export const WIDE = fixed(24, 40);

export const runtime = new Runtime();
const pipeline = new Pipeline(runtime);

export function elementsOf(tensor: Tensor) {
  return Array.from({ length: elementCount(tensor.shape) }, (_, index) => elementAt(tensor, index));
}

/** Integers of any dtype, from their low bits. */
export function integerTensor(dtype: DType, values: readonly bigint[], shape = [values.length]): Tensor {
  const words = { dtype: ring128, shape, bytes: ringTensor(shape, values).bytes };
  return finish(runtime.evaluate(cast, { dtype }, [words]));
}

export class Sketch {
  readonly graph = new Graph();
  readonly inputs = new Map<NodeId, Tensor>();

  op(op, operands: NodeId[], attributes = {}, placement = rep): NodeId {
    return this.graph.add(op, attributes, operands, { placement });
  }

  tensor(owner: Placement, tensor: Tensor): NodeId {
    const node = this.op(
      input,
      [],
      { name: `x${this.graph.size}`, dtype: tensor.dtype, shape: tensor.shape },
      owner,
    );
    this.inputs.set(node, tensor);
    return node;
  }

  /** Floats that their owner casts to fixed point. */
  input(owner: Placement, values: ArrayLike<number>, dtype: DType = WIDE, shape = [values.length]): NodeId {
    return this.op(cast, [this.tensor(owner, floatTensor(shape, values))], { dtype }, owner);
  }

  constant(values: ArrayLike<number>, dtype: DType = WIDE, shape = [values.length]): NodeId {
    return this.op(constant, [], { value: constantOf(floatTensor(shape, values)), dtype }, mirror);
  }

  output(node: NodeId, receiver = carole): NodeId {
    const isFixed = this.graph.type(node).dtype.kind === "fixed";
    const revealed = this.op(isFixed ? cast : identity, [node], isFixed ? { dtype: float64 } : {}, receiver);
    return this.op(output, [revealed], { tag: `output_${revealed}` }, receiver);
  }

  /** Compiles it without running it. */
  price() {
    return this.evaluate(undefined);
  }

  run(seed = 0, measuresOps = false) {
    return this.evaluate({ inputs: this.inputs, seed, runs: new Map(), simulates: true, measuresOps });
  }

  private evaluate(job: Job | undefined) {
    const spans = Array.from({ length: this.graph.size }, (_, start) => ({ source: "", start, end: start }));
    const traced = { name: "sketch", graph: this.graph, spans, hosts: HOSTS };
    const evaluation: Evaluation = {
      traced,
      at: spans[0],
      sources: new Map(),
      ms: { trace: 0, lower: 0, run: 0, shadow: 0 },
    };
    const diagnostics = [];
    const listener = { diagnose: (diagnostic) => diagnostics.push(diagnostic), compiled() {}, progress() {} };
    finish(pipeline.evaluate(evaluation, job, listener));
    const { compiled, outcome } = evaluation;
    return {
      ...evaluation,
      warnings: diagnostics.filter(({ severity }) => severity === "warning"),
      hints: diagnostics.filter(({ severity }) => severity === "hint"),
      values: (node: NodeId) => elementsOf(outcome.results.get(node)),
      /** What the last reveal reconstructs, in units in the last place, before any float rounds it. */
      units() {
        const simulation = finish(evaluation.replay());
        let words: bigint[] = [];
        finish(
          simulation.run(undefined, (node) => {
            if (compiled.physical.op(node) === reconstruct) words = elementsOf(simulation.view(node));
          }),
        );
        simulation.dispose();
        return words.map((word) => BigInt.asIntN(128, word));
      },
      /** The cost of one op's own protocol, without its keys and the sharing of its operands. */
      costOf(origin: NodeId, priced = compiled) {
        const { physical } = priced;
        const isOwn = (node) =>
          physical.origin(node) === origin &&
          !["keys", "share"].includes(physical.step(node).chain()[0]?.name);
        return finish(costBy(priced, isOwn)).get(true) ?? { rounds: 0, bytes: 0, messages: 0 };
      },
    };
  }
}
