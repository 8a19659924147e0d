import { hexToBytes } from "@noble/hashes/utils.js";
import { LimitError } from "#ir/diagnostic.ts";
import { type Bindings, substituteDim } from "#ir/dim.ts";
import { type Graph, GraphError, type NodeId } from "#ir/graph.ts";
import { has, inferType, TypeFault } from "#ir/op.ts";
import { send } from "#ir/ops/messages.ts";
import { key } from "#ir/ops/random.ts";
import { constant } from "#ir/ops/sources.ts";
import { isConcrete, type Shape } from "#ir/shape.ts";
import type { Signature } from "#ir/signatures.ts";
import type { Task } from "#ir/task.ts";
import { digest, elementAt, type Tensor } from "#ir/tensor.ts";
import type { Type } from "#ir/type.ts";
import { findLastUses } from "#ir/uses.ts";
import { storageBytes } from "#runtime/arena.ts";
import { KernelFault } from "#runtime/fault.ts";
import type { Call, Launch, Runtime } from "#runtime/runtime.ts";
import { type Contents, Memory } from "./memory.ts";

/** What a run starts from. */
export interface Setting {
  /** The value of each input and load, by its origin. */
  readonly inputs: ReadonlyMap<NodeId, Tensor>;
  /** Every key, and so every mask, follows from it. */
  readonly seed: string;
}

export interface Results {
  /** What each output and save was given, by its origin. */
  readonly results: ReadonlyMap<NodeId, Tensor>;
  /** The sizes that depended on the data. */
  readonly sizes: Bindings;
}

/** Called after each node, while its operands are still in memory. */
export type Observer = (node: NodeId) => void;

/** All that it takes to carry on from a position. The rest of a simulation's state only ever gains facts. */
export interface Checkpoint {
  readonly position: number;
  readonly work: number;
  readonly sentBytes: number;
  readonly contents: Contents;
}

interface Kernel {
  readonly launch: Launch;
  readonly bytes: number;
}

/** The simulation offers a pause after about this many bytes of results. Any op counts as some. */
const BYTES_PER_PAUSE = 1 << 19;
const BYTES_PER_OP = 1 << 10;

function dependsOnData(type: Type): boolean {
  return type.kind === "tensor" && !isConcrete(type.shape);
}

/** Hosts running a physical graph, one node after another in the graph's order. Dispose of it after use. */
export class Simulation implements Results {
  /** The next node to run. */
  position = 0;
  readonly results = new Map<NodeId, Tensor>();
  readonly sizes = new Map<string, number>();
  /** The payload that the network has carried. */
  sentBytes = 0;
  /** Roughly in proportion to the time taken so far: the bytes of all results, and some for each op. */
  work = 0;
  private readonly memory: Memory;
  /** By signature. `null` where shapes depend on data, so that each node needs its own. */
  private readonly kernels: (Kernel | null | undefined)[] = [];
  private readonly actualTypes = new Map<NodeId, Type>();

  private constructor(
    readonly runtime: Runtime,
    readonly graph: Graph,
    private readonly setting: Setting,
    /** After which node each value can be freed. */
    private readonly lastUses: Int32Array,
  ) {
    this.memory = new Memory(runtime.arena, graph.size);
  }

  static *start(runtime: Runtime, graph: Graph, setting: Setting): Task<Simulation> {
    return new Simulation(runtime, graph, setting, yield* findLastUses(graph));
  }

  /** Runs up to, and not including, the node `until`. It stops short soon after `work` has passed `maxWork`. */
  *run(until = this.graph.size, observe?: Observer, maxWork = Number.POSITIVE_INFINITY): Task<void> {
    const { graph, memory, lastUses } = this;
    const addresses: number[] = [];
    let work = 0;
    try {
      while (this.position < until) {
        const node = this.position;
        const signature = graph.signature(node);
        const operands = signature.operandTypes.length;
        if (signature.op.loops) {
          const { launch, bytes } = this.kernelOf(node, signature);
          for (let position = 0; position < operands; position++)
            addresses[position] = memory.address(graph.operand(node, position));
          const slices = launch(addresses, memory.allocate(node, bytes), graph.serial(node));
          if (slices) yield* slices;
          if (signature.op === send) this.sentBytes += bytes;
          if (signature.type.kind === "size")
            this.sizes.set(signature.type.variable, Number(elementAt(this.view(node), 0)));
          work += bytes;
        } else {
          this.runBuiltIn(node, signature);
        }
        observe?.(node);
        for (let position = 0; position < operands; position++) {
          const operand = graph.operand(node, position);
          if (lastUses[operand] === node) memory.free(operand);
        }
        if (lastUses[node] === node) memory.free(node);
        this.position++;
        work += BYTES_PER_OP;
        if (work > BYTES_PER_PAUSE) {
          this.work += work;
          work = 0;
          yield;
          if (this.work > maxWork) break;
        }
      }
      this.work += work;
    } catch (error) {
      throw this.located(error);
    }
  }

  /** Whether the node has run and its value is still needed. */
  holds(node: NodeId): boolean {
    return this.memory.has(node);
  }

  /** A value that a host holds, in place: valid until the simulation moves or any other kernel runs. */
  view(node: NodeId): Tensor {
    return this.memory.view(node, this.actualTypes.get(node) ?? this.graph.type(node));
  }

  read(node: NodeId): Tensor {
    const { dtype, shape, bytes } = this.view(node);
    return { dtype, shape, bytes: bytes.slice() };
  }

  /** What the hosts hold between them. */
  get heldBytes(): number {
    return this.memory.usedBytes;
  }

  checkpoint(): Checkpoint {
    const { position, work, sentBytes, memory } = this;
    return { position, work, sentBytes, contents: memory.copy(position) };
  }

  /** Takes a checkpoint of its own, from before or after where it is. */
  restore({ position, work, sentBytes, contents }: Checkpoint): void {
    this.memory.replace(contents);
    Object.assign(this, { position, work, sentBytes });
  }

  dispose(): void {
    this.memory.clear();
  }

  private runBuiltIn(node: NodeId, { op, operandTypes }: Signature): void {
    const { graph, memory, setting } = this;
    if (has(op, "effect") && operandTypes[0].kind === "unit") return;
    if (has(op, "effect")) this.results.set(graph.origin(node), this.read(graph.operand(node, 0)));
    else if (op === key) memory.store(node, hexToBytes(digest(`${setting.seed} ${graph.serial(node)}`)));
    else
      memory.store(
        node,
        ((graph.match(node, constant)?.value ?? setting.inputs.get(graph.origin(node))) as Tensor).bytes,
      );
  }

  private kernelOf(node: NodeId, signature: Signature): Kernel {
    let kernel = this.kernels[signature.id];
    if (kernel === undefined) {
      const { type, operandTypes, attributes } = signature;
      const varies =
        [type, ...operandTypes].some(dependsOnData) || !isConcrete((attributes.shape as Shape) ?? []);
      kernel = varies ? null : this.prepare(signature);
      this.kernels[signature.id] = kernel;
    }
    return kernel ?? this.prepare(this.resolve(node, signature));
  }

  private prepare(call: Call): Kernel {
    return { launch: this.runtime.prepare(call), bytes: storageBytes(call.type) };
  }

  /** The node's call with the sizes that the data turned out to have. Its host has them as operands. */
  private resolve(node: NodeId, { op, attributes: given }: Signature): Call {
    const operandTypes = this.graph
      .operands(node)
      .map((operand) => this.actualTypes.get(operand) ?? this.graph.type(operand));
    const shape = (given.shape as Shape | undefined)?.map((dim) => substituteDim(dim, this.sizes));
    const attributes = shape ? { ...given, shape } : given;
    const type = inferType(op, operandTypes, attributes);
    this.actualTypes.set(node, type);
    return { op, attributes, operandTypes, type };
  }

  private located(error: unknown): unknown {
    const at = this.graph.origin(this.position);
    if (error instanceof TypeFault) {
      const message = `With the sizes that this data gives, ${this.graph.op(this.position).name} ${error.message}.`;
      return new GraphError({ severity: "error", code: "type-mismatch", message, at });
    }
    if (!(error instanceof KernelFault || error instanceof LimitError)) return error;
    return new GraphError({
      severity: "error",
      code: error instanceof LimitError ? "limit" : "kernel-fault",
      message: error.message,
      at,
    });
  }
}
