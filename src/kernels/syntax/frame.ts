import type { ASTNode, ExprNode, Name, StmtNode } from "py-ast";
import { childrenOf } from "#python/syntax/parse.ts";
import type { Slot } from "../flow/joins.ts";
import type { Closure } from "../staged.ts";
import type { Node } from "./nodes.ts";

/** What a piece of syntax does with names. */
interface Usage {
  /** Those that it binds in its own scope. */
  readonly assigned: Set<string>;
  /** Those that it stores into. `x[7:0] = ...` gives `x` a new value, if that is a number. */
  readonly subscripted: Set<string>;
  /** How often each is named, inner scopes included. */
  readonly mentions: Map<string, number>;
  /** Those that it declares `nonlocal`, and those that any function inside it does. */
  readonly nonlocal: Set<string>;
  readonly shared: Set<string>;
  /** The kinds of node in its own scope. */
  readonly kinds: Set<string>;
}

const SCOPES = new Set(["FunctionDef", "Lambda", "ListComp", "GeneratorExp"]);
const usages = new WeakMap<ASTNode, Usage>();

/** Of what is inside the node. */
export function usageOf(root: ASTNode): Usage {
  const known = usages.get(root);
  if (known) return known;
  const usage: Usage = {
    assigned: new Set(),
    subscripted: new Set(),
    mentions: new Map(),
    nonlocal: new Set(),
    shared: new Set(),
    kinds: new Set(),
  };
  const visit = (node: ASTNode, isOwn: boolean): void => {
    const { nodeType } = node;
    if (isOwn) usage.kinds.add(nodeType);
    if (nodeType === "Name")
      usage.mentions.set((node as Name).id, (usage.mentions.get((node as Name).id) ?? 0) + 1);
    if (nodeType === "Nonlocal")
      for (const name of (node as Node<"Nonlocal">).names) usage[isOwn ? "nonlocal" : "shared"].add(name);
    if (isOwn) for (const name of boundBy(node as StmtNode | ExprNode)) usage.assigned.add(name);
    for (const target of targetsOf(node as StmtNode))
      if (target.nodeType === "Subscript" && target.value.nodeType === "Name")
        usage.subscripted.add(target.value.id);
    for (const child of childrenOf(node)) visit(child, isOwn && !SCOPES.has(nodeType));
  };
  for (const child of childrenOf(root)) visit(child, true);
  if (root.nodeType === "For") for (const name of boundBy(root as StmtNode)) usage.assigned.add(name);
  usages.set(root, usage);
  return usage;
}

function boundBy(node: StmtNode | ExprNode): string[] {
  return node.nodeType === "FunctionDef" ? [node.name] : targetsOf(node).flatMap(namesIn);
}

function targetsOf(node: StmtNode | ExprNode): ExprNode[] {
  return node.nodeType === "Assign" ? node.targets : "target" in node ? [node.target] : [];
}

export function namesIn(target: ExprNode): string[] {
  if (target.nodeType === "Name") return [target.id];
  return target.nodeType === "Tuple" || target.nodeType === "List" ? target.elts.flatMap(namesIn) : [];
}

/** The innermost loop of a function, as its statements see it. */
export interface Enclosing {
  /** Emits a `break`. */
  readonly leave: () => void;
  /** Whether this turn has met a `continue`, and whether the loop has met a `break`. */
  readonly skipped: Slot;
  readonly broke: Slot;
}

/** The variables of one call, or of one item of a comprehension. */
export class Frame {
  readonly slots = new Map<string, Slot>();
  readonly returned: Slot = { name: "returned" };
  readonly result: Slot = { name: "result" };
  /** Parameters through which assigning an array stores into the caller's. */
  readonly references = new Set<string>();
  /** Whether it is the library's, whose lines are never shown. */
  readonly isLibrary: boolean;
  loop: Enclosing | undefined;
  /** Whether a function made here may outlive the call. */
  isCaptured = false;

  constructor(
    readonly node: ASTNode,
    readonly outer: Closure["outer"],
    readonly caller: Frame | undefined,
    names: Iterable<string>,
  ) {
    this.isLibrary = outer instanceof Frame ? outer.isLibrary : !outer;
    for (const name of names) this.slots.set(name, { name });
  }

  /** The variable of that name, here or in a function of the kernel around this one. */
  find(name: string): Slot | undefined {
    return this.slots.get(name) ?? (this.outer instanceof Frame ? this.outer.find(name) : undefined);
  }

  /** The outermost frame's surroundings. */
  get program(): Exclude<Closure["outer"], Frame> {
    return this.outer instanceof Frame ? this.outer.program : this.outer;
  }

  /** Variables that a call made from here may assign. */
  sharedSlots(): Slot[] {
    const own = [...usageOf(this.node).shared].flatMap((name) => this.slots.get(name) ?? []);
    const outer = this.outer instanceof Frame && this.outer !== this.caller ? this.outer.sharedSlots() : [];
    return [...own, ...outer, ...(this.caller?.sharedSlots() ?? [])];
  }
}
