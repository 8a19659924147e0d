import type { Cell } from "#formats/notebook.ts";

/** Some neighbouring cells, replaced by others. Typing is not a change: each editor undoes its own. */
export interface Change {
  readonly at: number;
  readonly before: readonly Cell[];
  readonly after: readonly Cell[];
}

export function applyChange(cells: readonly Cell[], { at, before, after }: Change): Cell[] {
  return cells.toSpliced(at, before.length, ...after);
}

/** The change that takes this one back. What was typed since stays, or else returns on redo. */
export function inverseOf(cells: readonly Cell[], { at, before, after }: Change): Change {
  const now = cells.slice(at, at + after.length);
  const restored = before.map((cell) => {
    const position = after.findIndex(({ id, source }) => id === cell.id && source === cell.source);
    return position < 0 ? cell : { ...cell, source: now[position].source };
  });
  return { at, before: now, after: restored };
}
