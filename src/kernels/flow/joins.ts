/**
 * Where paths meet. A variable whose value differs between them is bound to a `Join`, which costs nothing
 * unless it is read. Then it takes a *pattern*, the paths' common structure with a *hole* (a variable of the
 * loop IR) wherever they differ, and code to fill the holes is added to the end of each path.
 */
import * as e from "#ir/loops/expressions.ts";
import type { Expression, Variable } from "#ir/loops/kernel.ts";
import { pyError } from "#python/errors.ts";
import type { Compilation, Place } from "../compilation.ts";
import { BOOL } from "../numbers/types.ts";
import type { Staged } from "../staged.ts";
import { type Move, Pattern } from "./patterns.ts";

/** A variable of the source, or one that the compiler makes up. */
export interface Slot {
  readonly name: string;
}

/** On this path nothing will read the variable. */
export const UNREAD = Symbol("unread");

export type Binding = Staged | Join | typeof UNREAD | undefined;

/** The end of a path. All values are read before any hole is written, as one may be another's source. */
interface Exit {
  readonly reads: Place;
  readonly writes: Place;
}

export function exitHere(c: Compilation): Exit {
  return { reads: c.mark(), writes: c.mark() };
}

interface Resolved {
  readonly value: Staged;
  /** Whether it has a value, where some path gives it none. */
  readonly isBound?: Variable;
}

export class Join {
  readonly kind = "join";
  readonly inputs: { readonly binding: Binding; readonly exit: Exit }[] = [];
  private resolved?: Resolved & { readonly pattern: Pattern };
  private connected = 0;
  /** At the head of a loop: whether its body is final, so that whatever reaches here must be made to fit. */
  isClosed = false;

  /**
   * Holes are declared at `start`, where symbols of that `age` are not yet in scope. At the head of a loop,
   * `loop` has the value on entry and those that earlier tries at its body ended with.
   */
  constructor(
    private readonly name: string,
    private readonly start: Place,
    private readonly age: number,
    private readonly loop?: { readonly entry: Binding; readonly seen: readonly Staged[] },
  ) {}

  /** Every value that may reach it, as far as is known. */
  candidates(visited = new Set<Join>()): Staged[] {
    if (this.resolved) return [this.resolved.value];
    if (visited.has(this)) return [];
    visited.add(this);
    const bindings: Binding[] = [this.loop?.entry, ...this.inputs.map(({ binding }): Binding => binding)];
    return bindings.flatMap((binding) => candidatesOf(binding, visited));
  }

  /** `like` stands in for a loop's variable that has had no value yet. */
  resolve(c: Compilation, like: readonly Staged[] = []): Resolved | undefined {
    if (this.resolved) return this.resolved;
    const { loop } = this;
    const bindings: Binding[] = loop ? [loop.entry] : this.inputs.map(({ binding }): Binding => binding);
    const known = this.candidates();
    const examples = known.length > 0 ? known : like;
    const arriving = bindings
      .filter((binding) => binding !== UNREAD)
      .map((binding) => resolve(c, binding, examples));
    // A path may lead back here through the head of a loop.
    if (this.resolved) return this.resolved;
    const values = arriving.flatMap((each) => each?.value ?? []);
    const isSpeculative = loop !== undefined;
    const later = loop
      ? [...loop.seen, ...this.inputs.flatMap(({ binding }) => candidatesOf(binding, new Set([this])))]
      : [];
    const all = [...values, ...later];
    if (all.length === 0 && (!loop || like.length === 0)) return undefined;
    const options = {
      name: this.name,
      age: this.age,
      isSpeculative,
      isFresh: isSpeculative && (values.length === 0 || this.isClosed),
      isClosed: this.isClosed,
    };
    const pattern = new Pattern(c, all.length > 0 ? all : like, options);
    const mayBeUnbound = arriving.some((each) => !each || each.isBound);
    const isBound = mayBeUnbound ? e.variable(`${this.name}_is_set`, BOOL.scalar) : undefined;
    this.resolved = { value: pattern.value, pattern, isBound };
    c.visit(this.start, () => this.declare(c, loop && arriving[0]));
    if (this.connect(c).length > 0) throw new Error(`A value of ${this.name} does not fit its own pattern.`);
    return this.resolved;
  }

  /** Fills the holes on each path that has been added. Gives the values that do not fit them. */
  connect(c: Compilation): Staged[] {
    const misfits: Staged[] = [];
    while (this.resolved && this.connected < this.inputs.length) {
      const { binding, exit } = this.inputs[this.connected++];
      if (binding === this || binding === UNREAD) continue;
      const source = resolve(c, binding, [this.resolved.value]);
      const moves = c.visit(exit.reads, () => this.movesFrom(source));
      if (!moves) misfits.push((source as Resolved).value);
      for (const move of moves ?? []) emitMove(c, exit, move, this.loop !== undefined);
    }
    return misfits;
  }

  private movesFrom(source: Resolved | undefined): Move[] | undefined {
    const { pattern, isBound } = this.resolved as Resolved & { pattern: Pattern };
    const moves = source ? pattern.moves(source.value) : [];
    const flag: Expression = source?.isBound ?? e.literal(BOOL.scalar, Number(source !== undefined));
    return moves && isBound ? [...moves, { hole: isBound, value: flag }] : moves;
  }

  private declare(c: Compilation, entry: Resolved | undefined): void {
    const { pattern, isBound } = this.resolved as Resolved & { pattern: Pattern };
    const moves = (entry && this.movesFrom(entry)) ?? [];
    for (const variable of isBound ? [...pattern.variables, isBound] : pattern.variables) {
      const value = moves.find(({ hole }) => hole === variable)?.value as Expression | undefined;
      c.emit({ kind: "let", variable, value: value ?? e.literal(variable.type, 0) });
    }
    for (const move of moves)
      if (move.hole.kind === "memory") emitMove(c, { reads: c.here, writes: c.here }, move, false);
  }
}

function isStaged(binding: Binding): binding is Staged {
  return binding !== undefined && binding !== UNREAD && binding.kind !== "join";
}

export function candidatesOf(binding: Binding, visited?: Set<Join>): Staged[] {
  return binding instanceof Join ? binding.candidates(visited) : isStaged(binding) ? [binding] : [];
}

function resolve(c: Compilation, binding: Binding, like: readonly Staged[]): Resolved | undefined {
  return binding instanceof Join
    ? binding.resolve(c, like)
    : isStaged(binding)
      ? { value: binding }
      : undefined;
}

function emitMove(c: Compilation, { reads, writes }: Exit, { hole, value }: Move, isParallel: boolean): void {
  if (hole.kind === "variable") {
    const source = isParallel
      ? c.visit(reads, () => c.let(hole.name, value as Expression, hole.format))
      : (value as Expression);
    c.visit(writes, () => c.emit({ kind: "assign", variable: hole, value: source }));
    return;
  }
  const point = (memory: typeof hole, target: typeof hole): void => {
    c.memories.targets.set(memory, (c.memories.targets.get(memory) ?? new Set<typeof hole>()).add(target));
    c.emit({ kind: "point", memory, target });
  };
  let source = value as typeof hole;
  if (isParallel && c.memories.targets.has(source)) {
    const [held, target] = [{ ...source }, source];
    c.visit(reads, () => point(held, target));
    source = held;
  }
  c.visit(writes, () => point(hole, source));
}

/** The variable's value here. */
export function read(c: Compilation, slot: Slot): Staged {
  const message = `cannot access local variable '${slot.name}' where it is not associated with a value`;
  const found = resolve(c, c.here.variables.get(slot), []);
  if (!found)
    throw pyError("UnboundLocalError", message, {
      hint: "In a kernel, a variable is given a value above the first line that reads it.",
    });
  if (found.isBound) c.failIf(e.unary("not", found.isBound), "UnboundLocalError", { message });
  return found.value;
}

export function write(c: Compilation, slot: Slot, value: Binding): void {
  c.here.variables.set(slot, value);
}
