// Our own lowering in Moose's host ops. Every expansion is local, so the rounds do not change.
import { variable } from "#ir/dim.ts";
import { bool, type DType, float64, ring64, uint64 } from "#ir/dtype.ts";
import type { Graph, NodeId } from "#ir/graph.ts";
import { has } from "#ir/op.ts";
import { count } from "#ir/ops/indexing.ts";
import { receive, send, type Widths } from "#ir/ops/messages.ts";
import { key } from "#ir/ops/random.ts";
import { input, load } from "#ir/ops/storage.ts";
import type { Shape } from "#ir/shape.ts";
import type { Task } from "#ir/task.ts";
import type { TensorType } from "#ir/type.ts";
import { widest } from "#lower/symbolic/program.ts";
import { REVEALED } from "../statement.ts";
import { ranked } from "./expander.ts";
import { HOST_RULES, USE_OWN_OPS } from "./host-rules.ts";
import { carrier, type Exported, type ExportOptions, Ports } from "./ports.ts";
import { Inexpressible, keyOf, quoted, type Ref } from "./script.ts";
import { walk } from "./walk.ts";
import { BIT, hostType, lowMask, WORD, Words } from "./words.ts";

class PhysicalExport {
  readonly w = new Words();
  readonly ports: Ports;
  private readonly refs: Ref[] = [];

  constructor(
    private readonly graph: Graph,
    options: ExportOptions,
    private readonly isNetworked: boolean,
  ) {
    this.ports = new Ports(this.w, options);
  }

  visit(node: NodeId): void {
    const { graph, w, ports, refs } = this;
    const { op, attributes, type } = graph.signature(node);
    w.here = ports.host(graph.placement(node).name);
    if (has(op, "effect")) this.deliver(node, attributes.key as string | undefined);
    else refs[node] = this.expand(node);
    if (type.kind === "size") w.templates.set(`${w.here} ${type.variable}`, refs[node]);
  }

  private expand(node: NodeId): Ref {
    const { graph, w } = this;
    const { op, attributes, operandTypes, type } = graph.signature(node);
    const all = graph.operands(node).map((operand) => this.refs[operand]);
    if (op === send) return this.sent(node, all[0]);
    if (op === receive) return this.received(node, all[0]);
    if (op === key) return w.op("PrfKeyGen", [], { type: "HostPrfKey" });
    if (op === input || op === load) return this.supplied(node, attributes.key as string | undefined);
    if (type.kind === "size" && op === count) {
      const zeros = w.filled(0n, ranked(all[0]));
      const shape = [variable(type.variable)];
      return w.op("Select", [w.toBit(all[0]), zeros], { attributes: "axis = 0", type: WORD, shape });
    }
    const { dtype, shape } = type as TensorType & { shape: Shape };
    const operands = all.filter((_, position) => operandTypes[position].kind !== "size");
    const from = (operandTypes[0] as TensorType | undefined)?.dtype as DType;
    const call = { w, operands, attributes, from, dtype, shape, serial: graph.serial(node) };
    const result = w.move(op, attributes, operands, shape) ?? HOST_RULES.get(op)?.(call);
    if (!result) throw new Inexpressible(`Moose's kernels cannot compute ${op.name}.`, USE_OWN_OPS);
    return { ...result, shape };
  }

  /** Moose sends all of a word, and the bits above a message's width hold carries of secrets. */
  private sent(node: NodeId, value: Ref): Ref {
    const { graph, w } = this;
    const { bits, to } = graph.signature(node).attributes as { bits: Widths; to: string };
    let payload = value;
    if (graph.type(graph.operand(node, 0)).kind === "size")
      payload = w.op("Shape", [value], { type: "HostShape" });
    else if (value.type === WORD && widest(bits) === 1) payload = w.toBit(value);
    else if (value.type === WORD && typeof bits === "number") payload = w.low(value, bits);
    else if (value.type === WORD && typeof bits !== "number")
      payload = w.and(value, w.column(bits.map(lowMask), ranked(value).length - 1));
    const attributes = `rendezvous_key = ${keyOf(graph.serial(node))}, receiver = ${quoted(this.ports.role(to))}`;
    if (this.isNetworked) w.op("Send", [payload], { attributes, type: "HostUnit" });
    return payload;
  }

  private received(node: NodeId, payload: Ref): Ref {
    const { graph, w } = this;
    const [message, type] = [graph.operand(node, 0), graph.type(node)];
    const sender = this.ports.role(graph.placement(message).name);
    const attributes = `rendezvous_key = ${keyOf(graph.serial(message))}, sender = ${quoted(sender)}`;
    const prefix = graph.match(message, send)?.purpose === "clear" ? REVEALED : undefined;
    const { shape, isDense } = payload;
    const arrived = this.isNetworked
      ? w.op("Receive", [], { attributes, type: payload.type, shape, isDense, prefix })
      : w.op("Identity", [payload], { prefix });
    if (type.kind === "size") return w.filled(0n, [variable(type.variable)], arrived);
    if (arrived.type === BIT) return w.fromBit(arrived);
    return type.kind === "tensor" && type.dtype.kind === "int" ? w.wrap(arrived, type.dtype) : arrived;
  }

  private supplied(node: NodeId, storageKey: string | undefined): Ref {
    const { graph, w, ports } = this;
    const embedded = ports.embedded(graph, node);
    if (embedded) return w.constant(embedded);
    const { dtype } = graph.type(node) as TensorType;
    const floats = ports.read(graph, node, hostType(carrier(dtype)), storageKey);
    return dtype.kind === "float" ? floats : w.wrap(w.encode(floats, 0), dtype);
  }

  /** Of whole numbers, Moose can give only uint64 exactly, and bools except in a file. */
  private deliver(node: NodeId, storageKey: string | undefined): void {
    const { graph, w, ports } = this;
    const x = this.refs[graph.operand(node, 0)];
    const { dtype } = graph.type(graph.operand(node, 0)) as TensorType;
    const deliver = (value: Ref, given: DType): void => ports.deliver(graph, node, value, given, storageKey);
    if (dtype.kind === "float") deliver(x, dtype);
    else if (dtype === bool && ports.options.supply !== "files") deliver(w.toBit(x), bool);
    else if (dtype === uint64 || dtype === ring64)
      deliver(
        w.op("Cast", [w.op("Cast", [x], { type: "HostRing64Tensor" })], { type: "HostUint64Tensor" }),
        uint64,
      );
    else if (dtype.kind === "ring") deliver(x, dtype);
    else deliver(w.decode(x, 0), float64);
  }
}

/** `physical` comes from `lowerForExport`. Unless it is networked, values cross hosts with no Send. */
export function* exportPhysical(physical: Graph, options: ExportOptions, isNetworked = true): Task<Exported> {
  const writer = new PhysicalExport(physical, options, isNetworked);
  yield* walk(physical, (node) => writer.visit(node));
  return writer.ports.exported();
}
