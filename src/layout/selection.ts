import type { Span } from "#ir/diagnostic.ts";
import type { NodeId } from "#ir/graph.ts";

/** What the user has picked. It is plain data, and means the same in every view of one computation. */
export type Selection = SourceSelection | OpsSelection | NodeSelection;

/** The innermost ops at a cursor, or all that a longer stretch of text holds. */
interface SourceSelection {
  readonly kind: "source";
  readonly at: Span;
  /** Whether it was picked in a view, and not by moving the cursor. */
  readonly isPicked?: boolean;
}

/** The logical ops from `first` up to but not including `end`, or a part of what they are lowered to. */
export interface OpsSelection {
  readonly kind: "ops";
  readonly first: NodeId;
  readonly end: NodeId;
  /** Only this protocol step, outermost first, each written as `name#ordinal`. */
  readonly steps?: readonly string[];
  /** Only the messages between these hosts. */
  readonly link?: { readonly from: string; readonly to: string };
}

/** A host op of the physical graph. A message is picked by its send. */
interface NodeSelection {
  readonly kind: "node";
  readonly node: NodeId;
}
