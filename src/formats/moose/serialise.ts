// A logical graph as bytes that stand alone. Unlike Moose's text, they keep every op, name and shape as it is.
import { bytesToHex, hexToBytes } from "@noble/hashes/utils.js";
import { bool, type DType, fixed, float32, float64, int, ring64, ring128, uint } from "#ir/dtype.ts";
import { Graph } from "#ir/graph.ts";
import type { Attribute, Attributes, Op } from "#ir/op.ts";
import type { Placement } from "#ir/placement.ts";
import { constantOf, digest, type Tensor } from "#ir/tensor.ts";
import { FormatError } from "../format-error.ts";

export interface Serialisable {
  readonly name: string;
  readonly graph: Graph;
  readonly hosts: readonly string[];
}

type Node = [op: string, attributes: Attributes, operands: number[], placement: Placement];

const HEADING = "placemat computation 1 ";

const OPS = new Map(
  Object.values(import.meta.glob<Record<string, Op>>(["../../ir/ops/*.ts", "!**/*.test.ts"], { eager: true }))
    .flatMap((module) => Object.values(module))
    .filter((exported) => typeof exported.infer === "function")
    .map((op) => [op.name, op]),
);

function dtypeNamed(name: string): DType {
  const [first, second] = name.match(/\d+/g)?.map(Number) ?? [];
  const plain = [bool, float32, float64, ring64, ring128].find((dtype) => dtype.name === name);
  return (
    plain ??
    (name.startsWith("fixed") ? fixed(first, second) : name.startsWith("u") ? uint(first) : int(first))
  );
}

function replacer(key: string, value: Attribute | Tensor): unknown {
  if (typeof value === "bigint") return { $bigint: `${value}` };
  if (typeof value !== "object" || value === null) return value;
  if ("bytes" in value) return { $bytes: bytesToHex(value.bytes), dtype: value.dtype, shape: value.shape };
  return key === "dtype" ? (value as DType).name : value;
}

function reviver(key: string, value: ({ $bigint?: string; $bytes?: string } & Tensor) | null): unknown {
  if (key === "dtype") return dtypeNamed(String(value));
  if (value?.$bytes !== undefined) return constantOf({ ...value, bytes: hexToBytes(value.$bytes) });
  return value?.$bigint === undefined ? value : BigInt(value.$bigint);
}

export function serialise({ name, graph, hosts }: Serialisable): string {
  const nodes = Array.from(
    { length: graph.size },
    (_, node): Node => [
      graph.op(node).name,
      graph.signature(node).attributes,
      graph.operands(node),
      graph.placement(node),
    ],
  );
  const body = JSON.stringify({ name, hosts, nodes }, replacer);
  return `${HEADING}${digest(body)}\n${body}`;
}

export function isSerialised(text: string): boolean {
  return text.startsWith(HEADING);
}

/** Throws a `FormatError` if the text has been changed. */
export function deserialise(text: string): Serialisable {
  const body = text.slice(text.indexOf("\n") + 1);
  if (!text.startsWith(`${HEADING}${digest(body)}\n`))
    throw new FormatError("the serialised computation is damaged");
  const { name, hosts, nodes } = JSON.parse(body, reviver) as Serialisable & { nodes: Node[] };
  const graph = new Graph();
  for (const [opName, attributes, operands, placement] of nodes) {
    const op = OPS.get(opName);
    if (!op) throw new FormatError("the computation was serialised by another version of Placemat");
    graph.add(op, attributes, operands, { placement });
  }
  return { name, graph, hosts };
}
