// Where an exported computation takes its inputs from, and where its results go.
import { type DType, float32, float64 } from "#ir/dtype.ts";
import type { Finding, Graph, NodeId } from "#ir/graph.ts";
import { input, load, output } from "#ir/ops/storage.ts";
import { elementCount, type Shape } from "#ir/shape.ts";
import { elementAt, type Tensor } from "#ir/tensor.ts";
import type { Expander } from "./expander.ts";
import { Inexpressible, quoted, type Ref, renamer } from "./script.ts";

/**
 * `arguments` keeps Input and Output ops, for a caller such as PyMoose. `files` has each host load and save in
 * its own folder, as `comet` needs. `embedded` writes a call's data into the file, as `dasher` needs.
 */
export type Supply = "arguments" | "files" | "embedded";

export interface Port {
  readonly origin: NodeId;
  readonly role: string;
  /** The argument's name, the storage key or the tag. */
  readonly name: string;
  /** Its file in its host's folder. */
  readonly file: string;
  /** What Moose reads or gives. */
  readonly dtype: DType;
  readonly shape: Shape | null;
  /** For a result, the name of its Output op. */
  readonly op?: string;
}

export interface Exported {
  readonly text: string;
  readonly inputs: readonly Port[];
  readonly results: readonly Port[];
  /** By host. */
  readonly roles: ReadonlyMap<string, string>;
  /** Where Moose will be less exact than the simulation. */
  readonly warnings?: readonly Finding[];
}

export interface ExportOptions {
  readonly hosts: readonly string[];
  readonly supply: Supply;
  /** The values of a call, by origin. Only `embedded` writes them. */
  readonly data?: ReadonlyMap<NodeId, Tensor>;
}

const DATA_FILE = /^\w[\w.-]{0,50}\.(?:npy|csv)$/;

/** Moose casts nothing into a ring but floats, so whole numbers come in as float64. */
export function carrier(dtype: DType): DType {
  return dtype === float32 ? float32 : float64;
}

export function floatLiteral(value: number): string {
  if (Number.isFinite(value))
    return Number.isInteger(value) && Math.abs(value) < 1e21 ? `${value}.0` : `${value}`;
  return Number.isNaN(value) ? "NaN" : value > 0 ? "inf" : "-1e999";
}

export function elementsOf(tensor: Tensor): (number | bigint)[] {
  return Array.from({ length: elementCount(tensor.shape) }, (_, index) => elementAt(tensor, index));
}

/** The elements as floats. It refuses an integer that a float would change. */
export function exactFloats(tensor: Tensor): number[] {
  return elementsOf(tensor).map((element) => {
    if (typeof element === "number" || Number.isSafeInteger(Number(element))) return Number(element);
    throw new Inexpressible(
      `Moose takes whole numbers as float64, which cannot hold one of these: it is past 2^53.`,
    );
  });
}

/** A literal of rank 1 or 2, which is all that Moose reads, and whether it has the shape already. */
export function tensorLiteral(
  type: string,
  shape: readonly number[],
  elements: readonly string[],
): { attributes: string; shape: readonly number[] } {
  const isMatrix = shape.length === 2 && elements.length > 0;
  const row = (index: number): string =>
    `[${elements.slice(index * shape[1], (index + 1) * shape[1]).join(", ")}]`;
  const items = isMatrix ? Array.from({ length: shape[0] }, (_, index) => row(index)) : elements;
  return {
    attributes: `value = ${type}([${items.join(", ")}])`,
    shape: isMatrix ? shape : [elements.length],
  };
}

export class Ports {
  readonly inputs: Port[] = [];
  readonly results: Port[] = [];
  readonly roles: ReadonlyMap<string, string>;
  private readonly stems = new Map<string, (text: string) => string>();

  constructor(
    private readonly to: Expander,
    readonly options: ExportOptions,
  ) {
    // Moose reads only letters and digits as a role.
    const roleOf = renamer(/[^A-Za-z0-9]/g, "", "host");
    this.roles = new Map(options.hosts.map((host) => [host, roleOf(host)]));
  }

  role(host: string): string {
    return this.roles.get(host) as string;
  }

  host(name: string): string {
    return `@Host(${this.role(name)})`;
  }

  /** The value of an input or a load, if it is to be written into the file. */
  embedded(graph: Graph, node: NodeId): Tensor | undefined {
    if (this.options.supply !== "embedded") return undefined;
    const tensor = this.options.data?.get(graph.origin(node));
    if (tensor) return tensor;
    throw new Inexpressible("There is no data to write for this input, as the computation was never called.");
  }

  /** Reads an input or a load as floats, of the Moose type `type`. `key` is the storage key of a load. */
  read(graph: Graph, node: NodeId, type: string, key: string | Ref | undefined): Ref {
    const { dtype, shape } = graph.type(node) as { dtype: DType; shape: Shape | null };
    const [argument, query = ""] = [graph.match(node, input)?.name, graph.match(node, load)?.query];
    const data = this.options.data?.get(graph.origin(node));
    if (data && dtype.kind !== "float") exactFloats(data);
    const name = argument ?? (typeof key === "string" ? key : (key?.name as string));
    const port = this.port(graph, node, name, carrier(dtype), shape, "");
    this.inputs.push(port);
    const usesFiles = this.options.supply === "files";
    // A .npy file may be in column-major order.
    const result = { type, shape, isDense: false };
    if (argument !== undefined && !usesFiles)
      return this.to.op("Input", [], { ...result, attributes: `arg_name = ${quoted(argument)}` });
    return this.to.op(
      "Load",
      [this.key(usesFiles ? port.file : (key as string | Ref)), this.key(query)],
      result,
    );
  }

  /** Carries out an output or a save. On a cluster an Output would go to whoever started the job, so it is saved. */
  deliver(graph: Graph, node: NodeId, value: Ref, dtype: DType, key: string | Ref | undefined): void {
    const tag = graph.match(node, output)?.tag;
    const name = tag ?? (typeof key === "string" ? key : (key?.name as string));
    const port = this.port(graph, node, name, dtype, value.shape, "result ");
    const target = this.options.supply === "files" ? port.file : key;
    const result =
      target === undefined ? value : this.to.op("Save", [this.key(target), value], { type: "HostUnit" });
    const attributes = `tag = ${quoted(tag ?? `saved_${this.results.length}`)}`;
    this.results.push({ ...port, op: this.to.op("Output", [result], { attributes }).name });
  }

  exported(): Exported {
    const { inputs, results, roles } = this;
    return { text: this.to.script.text(), inputs, results, roles };
  }

  key(text: string | Ref): Ref {
    if (typeof text !== "string") return text;
    return this.to.op("Constant", [], {
      attributes: `value = HostString(${quoted(text)})`,
      type: "HostString",
    });
  }

  /** A result never takes the file of an input. */
  private port(
    graph: Graph,
    node: NodeId,
    name: string,
    dtype: DType,
    shape: Shape | null,
    kind: string,
  ): Port {
    const role = this.role(graph.placement(node).hosts[0]);
    const stemOf = this.stems.get(role) ?? renamer(/^[^\w]+|[^\w.-]/g, "_", "value");
    this.stems.set(role, stemOf);
    const isKept = !kind && DATA_FILE.test(name);
    const file = isKept ? name : `${stemOf(kind + name.replace(/\.(?:npy|csv)$/, ""))}.npy`;
    return { origin: graph.origin(node), role, name, file, dtype, shape };
  }
}
