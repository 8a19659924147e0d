import type { Literal, Memory } from "#ir/loops/kernel.ts";
import type { Block } from "../compilation.ts";

/** What a kernel's memories are, and which of them may be the same. */
export class Memories {
  /** Those of its own, each with whether it is allocated inside a loop. */
  readonly allocated = new Map<Memory, { readonly isRepeated: boolean }>();
  /** What each pointer is ever set to. */
  readonly targets = new Map<Memory, Set<Memory>>();
  /** Arrays of constants, with the stores that fill them. One that is never written to needs none. */
  readonly tables = new Map<Memory, { readonly contents: Literal[]; readonly filling: Block }>();
  readonly read = new Set<Memory>();
  readonly written = new Set<Memory>();
  /** Inputs that may share elements. */
  readonly overlapping = new Set<Memory>();

  /** A pointer's targets are not all known until its loop ends, so it is taken to be anything. */
  mayAlias(x: Memory, y: Memory): boolean {
    if (x === y || (this.overlapping.has(x) && this.overlapping.has(y))) return true;
    return x.type === y.type && (this.targets.has(x) || this.targets.has(y));
  }

  /** The memory, and all that it may point to. */
  reach(memory: Memory): Set<Memory> {
    const reached = new Set([memory]);
    for (const each of reached) for (const target of this.targets.get(each) ?? []) reached.add(target);
    return reached;
  }

  pointersTo(memory: Memory): Memory[] {
    return [...this.targets.keys()].filter((pointer) => this.reach(pointer).has(memory));
  }

  /** Whether it is accessed so, itself or through a pointer. */
  is(access: "read" | "written", memory: Memory): boolean {
    return [memory, ...this.pointersTo(memory)].some((each) => this[access].has(each));
  }
}
