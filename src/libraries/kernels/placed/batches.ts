// Gathers terms that can be computed together: those of one kind that are equally far from the inputs.
import type { Op } from "#ir/op.ts";
import { add, maximum, minimum, mul } from "#ir/ops/arithmetic.ts";
import type { Task } from "#ir/task.ts";
import type { Kind, Term, Terms } from "./terms.ts";

export interface Batch {
  readonly kind: Kind;
  /**
   * A `map` applies its op to each member's operands. A `reduction` combines any number of them, and a
   * `contraction` adds the products of those in even places with their neighbours.
   */
  readonly form: "map" | "reduction" | "contraction";
  readonly depth: number;
  readonly members: Term[];
  readonly operands: Term[][];
}

const REDUCIBLE = new Set<Op>([add, maximum, minimum]);
/** Up to this many operands are each a tensor of their own. */
const FEW = 4;
const TERMS_PER_PAUSE = 4096;

/** 0, 1, or 2 for more. */
function* countUses(terms: Terms, results: readonly (readonly Term[])[]): Task<Uint8Array> {
  const uses = new Uint8Array(terms.size);
  for (const result of results) for (const term of result) uses[term] = 2;
  for (let term = terms.size - 1; term >= 0; term--) {
    if (term % TERMS_PER_PAUSE === 0) yield;
    if (uses[term])
      for (const operand of terms.operands(term)) uses[operand] = Math.min(uses[operand] + 1, 2);
  }
  return uses;
}

class Batcher {
  readonly batches = new Map<string, Batch>();
  private readonly depths: number[];

  constructor(
    private readonly terms: Terms,
    private readonly uses: Uint8Array,
  ) {
    this.depths = Array(terms.size).fill(0);
  }

  /** The terms that need a tensor, last first, each with what it combines. Those that it absorbs need none. */
  *roots(): Task<[Term, Term[], Term[]][]> {
    const roots: [Term, Term[], Term[]][] = [];
    for (let term = this.terms.size - 1; term >= 0; term--) {
      if (term % TERMS_PER_PAUSE === 0) yield;
      if (!this.uses[term]) continue;
      const operands = this.terms.operands(term);
      if (REDUCIBLE.has(this.terms.kind(term).op))
        roots.push([term, ...this.takeProducts(term, this.leaves(term))]);
      else if (operands.length > 0) roots.push([term, operands, []]);
    }
    return roots;
  }

  schedule(term: Term, operands: readonly Term[], factors: Term[]): void {
    const kind = this.terms.kind(term);
    if (factors.length === 0) {
      this.join(term, kind, operands.length > FEW ? "reduction" : "map", [...operands]);
      return;
    }
    const products = operands.length === 0 ? term : this.terms.inputs(kind.dtype, 1);
    this.join(products, kind, "contraction", factors);
    if (products !== term) this.schedule(term, [products, ...operands], []);
  }

  private isConstant(term: Term): boolean {
    return this.terms.value(term) !== undefined;
  }

  private isOnlyFor(term: Term, op: Op): boolean {
    return this.uses[term] === 1 && this.terms.kind(term).op === op;
  }

  private leaves(root: Term): Term[] {
    const { op } = this.terms.kind(root);
    const leaves: Term[] = [];
    const pending = this.terms.operands(root).reverse();
    for (let term = pending.pop(); term !== undefined; term = pending.pop()) {
      if (!this.isOnlyFor(term, op)) leaves.push(term);
      else {
        this.uses[term] = 0;
        pending.push(...this.terms.operands(term).reverse());
      }
    }
    return leaves;
  }

  /** A sum of products costs one message for the sum, so the products are not made on their own. */
  private takeProducts(root: Term, leaves: Term[]): [rest: Term[], factors: Term[]] {
    const all = this.terms.kind(root).op === add ? leaves.filter((leaf) => this.isOnlyFor(leaf, mul)) : [];
    const isScaling = (product: Term): boolean => this.isConstant(this.terms.operands(product)[1]);
    const products = all.filter((product) => isScaling(product) === isScaling(all[0]));
    if (products.length < 2) return [leaves, []];
    const taken = new Set(products);
    for (const product of products) this.uses[product] = 0;
    return [
      leaves.filter((leaf) => !taken.has(leaf)),
      products.flatMap((product) => this.terms.operands(product)),
    ];
  }

  private join(member: Term, kind: Kind, form: Batch["form"], operands: Term[]): void {
    const depth = 1 + operands.reduce((deepest, operand) => Math.max(deepest, this.depths[operand]), 0);
    this.depths[member] = depth;
    // Rows of different lengths are padded, to at most twice their own. Constants stay apart, being cheaper.
    const telling = form === "map" ? operands : operands.slice(0, 2);
    const pattern = telling.map(
      (operand) => `${this.isConstant(operand)} ${this.terms.kind(operand).dtype.name}`,
    );
    const key = `${depth} ${kind.id} ${form} ${Math.clz32(operands.length - 1)} ${pattern}`;
    const batch = this.batches.get(key) ?? { kind, form, depth, members: [], operands: [] };
    this.batches.set(key, batch);
    batch.members.push(member);
    batch.operands.push(operands);
  }
}

/** In an order in which each can be computed. */
export function* findBatches(terms: Terms, results: readonly (readonly Term[])[]): Task<Batch[]> {
  const batcher = new Batcher(terms, yield* countUses(terms, results));
  const roots = yield* batcher.roots();
  for (let root = roots.pop(); root; root = roots.pop()) {
    if (roots.length % TERMS_PER_PAUSE === 0) yield;
    batcher.schedule(...root);
  }
  return [...batcher.batches.values()].sort((x, y) => x.depth - y.depth);
}
