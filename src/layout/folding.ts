/** How far a graph is unfolded. Groups go by keys that outlast most edits, so this does too. */
export interface Folding {
  readonly depth: Depth;
  /** The groups that the user has opened (true) or closed, whatever the depth says. */
  readonly overrides: Readonly<Record<string, boolean>>;
}

export type Depth = "ops" | "steps" | "all";
