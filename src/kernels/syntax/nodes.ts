import type { ASTNodeUnion } from "py-ast";

/** A node of the syntax tree, by its kind. */
export type Node<Kind extends ASTNodeUnion["nodeType"]> = Extract<ASTNodeUnion, { nodeType: Kind }>;

export type FunctionNode = Node<"FunctionDef" | "Lambda">;
