import type { Span } from "#ir/diagnostic.ts";
import type { DType } from "#ir/dtype.ts";
import type { Graph, NodeId } from "#ir/graph.ts";
import type { Op, Attributes as OpAttributes } from "#ir/op.ts";
import type { Placement } from "#ir/placement.ts";
import type { Tensor } from "#ir/tensor.ts";
import type { Attributes } from "./attributes.ts";
import type { MooseType } from "./types.ts";

/** A value that the file reads from outside. */
export interface Wanted {
  readonly host: string;
  /** The name of an argument, or the key of a stored value. */
  readonly name: string;
  readonly query?: string;
  /** Missing for a string. */
  readonly dtype?: DType;
}

/** A tensor of the wanted dtype, or the text of a string. */
export type Supplied = Tensor | string | undefined;

/** One statement, as the rule for its operator sees it. */
export interface Site {
  readonly graph: Graph;
  readonly name: string;
  readonly at: Span;
  readonly operands: readonly NodeId[];
  readonly attributes: Attributes;
  readonly placement: Placement;
  /** The declared type of its result. */
  readonly type: MooseType;
  /** Whether the whole file is host ops, which then run exactly as they are written. */
  readonly isLowered: boolean;
  /** Adds a node, on the statement's placement by default. */
  add<A extends OpAttributes>(
    op: Op<A>,
    attributes: A,
    operands: readonly NodeId[],
    placement?: Placement,
  ): NodeId;
  /** A number for the draws and messages that this text names, the same wherever it is named. */
  serial(name: string): number;
  /** What tells a key or a seed from all others. */
  identity(key: NodeId): string;
  /** The node that was made under this name, or else a new one. */
  once(name: string, make: () => NodeId): NodeId;
  /** The dtype of a node that must be a tensor. */
  dtypeOf(node: NodeId): DType;
  /** The declared dtype of its result, which it must have. */
  dtype(): DType;
  /** What was found for each value that its rule wants. */
  readonly supplied: readonly Supplied[];
  /** Gives an input or a load its value. */
  feed(node: NodeId, tensor: Tensor): void;
  fail(message: string): never;
}

/** How many operands an operator takes, the nodes that do its work, and the values that it reads from outside. */
export type Rule = readonly [
  operands: number | "any",
  build: (site: Site) => NodeId,
  wants?: (site: Site) => Wanted[],
];

export type Rules = Readonly<Record<string, Rule>>;
