// A physical graph as MLIR: a pure function for what each host does between one round and the next.
import { type Bindings, substituteDim } from "#ir/dim.ts";
import { int, int64 } from "#ir/dtype.ts";
import { type Graph, isPausePoint, type NodeId } from "#ir/graph.ts";
import { has } from "#ir/op.ts";
import { send } from "#ir/ops/messages.ts";
import { constant } from "#ir/ops/sources.ts";
import { isConcrete, type Shape } from "#ir/shape.ts";
import type { Task } from "#ir/task.ts";
import type { Tensor } from "#ir/tensor.ts";
import { formatType, type Type } from "#ir/type.ts";
import type { Call } from "#runtime/runtime.ts";
import { elementsOf } from "#runtime/whole-kernel.ts";
import { FormatError } from "../format-error.ts";
import { type OpFunction, writeOp } from "./ops.ts";
import { PRINTED, printBuffer } from "./printing.ts";
import { comment, denseBytes, quoted, type Shaped, shapedType } from "./syntax.ts";
import { FunctionWriter, ModuleWriter, type Typed } from "./writer.ts";

export interface Computation {
  readonly name: string;
  readonly graph: Graph;
  /** The lengths that depend on data, as its run found them. */
  readonly sizes: Bindings;
  /** The value of each input, load and key, by node. With these it gets a `@main`. */
  readonly data?: ReadonlyMap<NodeId, Tensor>;
}

/** What one host can do once the messages of a round have arrived. */
interface Part {
  readonly host: string;
  readonly round: number;
  readonly nodes: NodeId[];
  /** What it takes and gives, other than constants. */
  readonly takes: Set<NodeId>;
  readonly gives: Set<NodeId>;
}

/** The effects come out as results of the parts that make their values. */
function* split(graph: Graph): Task<{ parts: Part[]; effects: NodeId[] }> {
  const parts = new Map<string, Part>();
  const homes: (Part | undefined)[] = [];
  const effects: NodeId[] = [];
  for (let node = 0; node < graph.size; node++) {
    if (isPausePoint(node)) yield;
    const [op, host, operands] = [graph.op(node), graph.placement(node).name, graph.operands(node)];
    homes.push(undefined);
    if (!op.loops) {
      if (!has(op, "effect") || graph.type(operands[0]).kind === "unit") continue;
      effects.push(node);
      homes[operands[0]]?.gives.add(operands[0]);
      continue;
    }
    const arrival = (operand: NodeId): number =>
      (homes[operand]?.round ?? 0) + Number(graph.op(operand) === send);
    const round = operands.reduce((latest, operand) => Math.max(latest, arrival(operand)), 0);
    const part = parts.get(`${round} ${host}`) ?? {
      host,
      round,
      nodes: [],
      takes: new Set(),
      gives: new Set(),
    };
    parts.set(`${round} ${host}`, part);
    homes[node] = part;
    part.nodes.push(node);
    for (const operand of operands) {
      if (homes[operand] === part || graph.op(operand) === constant) continue;
      part.takes.add(operand);
      homes[operand]?.gives.add(operand);
    }
  }
  return { parts: [...parts.values()].sort((x, y) => x.round - y.round), effects };
}

class Exporter {
  readonly module: ModuleWriter;
  private readonly graph: Graph;
  /** By signature. */
  private readonly functions = new Map<number, OpFunction>();

  constructor(
    private readonly computation: Computation,
    heading: readonly string[],
  ) {
    this.graph = computation.graph;
    this.module = new ModuleWriter(heading);
  }

  *writePart({ host, round, nodes, takes, gives }: Part): Task<string> {
    const { graph } = this;
    const f = new FunctionWriter(this.module);
    const values = new Map(
      [...takes].map((node) => [node, f.parameter(this.nameOf(node), shapedType(this.shaped(node)))]),
    );
    let steps = "";
    for (const [done, node] of nodes.entries()) {
      if (isPausePoint(done) || !this.functions.has(graph.signature(node).id)) yield;
      const chain = graph
        .step(node)
        .chain()
        .map(({ name }) => name)
        .join(" > ");
      if (chain && chain !== steps) f.line(comment(chain));
      steps = chain;
      const { symbol, arity, takesSerial } = this.functionOf(node);
      const operands = graph
        .operands(node)
        .slice(0, arity)
        .map((operand) => this.typed(f, operand, values));
      if (takesSerial) operands.push({ value: f.number(int(32), graph.serial(node)), type: "i32" });
      values.set(node, f.fresh(this.nameOf(node)));
      f.call(symbol, operands, [this.typed(f, node, values)]);
      this.checkSize(f, node, values.get(node) as string);
    }
    const symbol = this.module.symbol(`${host}.round${round}`);
    f.finish(
      symbol,
      [...gives].map((node) => this.typed(f, node, values)),
    );
    return symbol;
  }

  writeMain(parts: ReadonlyMap<Part, string>, effects: readonly NodeId[]): void {
    const { graph } = this;
    const f = new FunctionWriter(this.module);
    const values = new Map<NodeId, string>();
    for (const [{ takes, gives }, symbol] of parts) {
      for (const node of gives) values.set(node, f.fresh(this.nameOf(node)));
      const [operands, results] = [takes, gives].map((nodes) =>
        [...nodes].map((node) => this.typed(f, node, values)),
      );
      f.call(symbol, operands, results);
    }
    for (const effect of effects.toSorted((x, y) => graph.origin(x) - graph.origin(y))) {
      const node = graph.operand(effect, 0);
      printBuffer(f, this.describe(effect), {
        ...this.shaped(node),
        value: this.typed(f, node, values).value,
      });
    }
    f.finish("@main", [], ["Plays every host, on the inputs and the keys of the run.", PRINTED]);
  }

  private describe(effect: NodeId): string {
    const { op, attributes } = this.graph.signature(effect);
    const label = quoted(String(attributes.tag ?? attributes.key));
    return `${op.name} ${label} on ${this.graph.placement(effect).name}`;
  }

  private nameOf(node: NodeId): string {
    const { graph } = this;
    const { op, attributes } = graph.signature(node);
    if (op === send) return `${graph.placement(node).name}_to_${attributes.to}_${node}`;
    return String(attributes.name ?? attributes.key ?? `${op.name}_${node}`);
  }

  /** A node that has no value in this function is a constant or, in `@main`, data. */
  private typed(f: FunctionWriter, node: NodeId, values: Map<NodeId, string>): Typed {
    const shaped = this.shaped(node);
    const type = shapedType(shaped);
    if (!values.has(node)) {
      const given = this.graph.match(node, constant)?.value ?? this.computation.data?.get(node);
      const { bytes } = given as Tensor;
      values.set(
        node,
        f.constant(`${denseBytes(shaped.scalar, shaped.shape, bytes)} : ${type}`, this.nameOf(node)),
      );
    }
    return { value: values.get(node) as string, type };
  }

  private shaped(node: NodeId): Shaped & { readonly shape: readonly number[] } {
    return { kind: "tensor", ...elementsOf(this.settled(this.graph.type(node))) };
  }

  private settled(type: Type): Type {
    if (type.kind !== "tensor") return type;
    const shape = type.shape?.map((dim) => substituteDim(dim, this.computation.sizes)) ?? null;
    if (isConcrete(shape)) return { ...type, shape };
    throw new FormatError(
      `MLIR needs every length, but ${this.computation.name} has a value of type ${formatType(type)}. Call it first.`,
    );
  }

  private functionOf(node: NodeId): OpFunction {
    const { id, op, attributes, operandTypes, type } = this.graph.signature(node);
    const known = this.functions.get(id);
    if (known) return known;
    const shape = (attributes.shape as Shape | undefined)?.map((dim) =>
      substituteDim(dim, this.computation.sizes),
    );
    const call: Call = {
      op,
      attributes: shape ? { ...attributes, shape } : attributes,
      operandTypes: operandTypes.map((each) => this.settled(each)),
      type: this.settled(type),
    };
    const written = writeOp(this.module, call);
    this.functions.set(id, written);
    return written;
  }

  /** The code is for one value of each length that depends on data, and stops on any other. */
  private checkSize(f: FunctionWriter, node: NodeId, value: string): void {
    const type = this.graph.type(node);
    const length = type.kind === "size" ? this.computation.sizes.get(type.variable) : undefined;
    if (type.kind !== "size" || length === undefined) return;
    const found = f.value(`tensor.extract ${value}[] : tensor<i64>`);
    const isSame = f.value(`arith.cmpi eq, ${found}, ${f.number(int64, length)} : i64`);
    f.line(`cf.assert ${isSame}, ${quoted(`this code is for ${type.variable} = ${length}`)}`);
  }
}

/** With a `host`, only that host's part. */
export function* computationToMlir(computation: Computation, host?: string): Task<string> {
  const exporter = new Exporter(computation, [
    `${host === undefined ? "Each host's" : `${host}'s`} part of ${computation.name}, from Placemat.`,
    "@HOST.roundN takes the host's inputs, its fresh keys, what it kept and the messages of round N.",
    "It gives the messages that it sends next, what it keeps, and its outputs.",
  ]);
  const { parts, effects } = yield* split(computation.graph);
  const symbols = new Map<Part, string>();
  for (const part of parts)
    if (part.host === (host ?? part.host)) symbols.set(part, yield* exporter.writePart(part));
  if (computation.data && host === undefined) exporter.writeMain(symbols, effects);
  return exporter.module.text();
}
