import type { CostRow } from "#engine/insight/cost-sheet.ts";

/** A row as it is now, as it was when it was pinned, or both. */
export interface Compared {
  readonly row: CostRow;
  readonly before?: CostRow;
  readonly fate?: "new" | "gone";
}

/** Rows match by their keys, which survive moving. One whose text was edited matches what stood on its line. */
export function compareRows(rows: readonly CostRow[], pinned: readonly CostRow[]): Compared[] {
  const keys = new Set(rows.map(({ key }) => key));
  const byKey = new Map(pinned.map((row) => [row.key, row]));
  const unmatched = new Set(pinned.filter(({ key }) => !keys.has(key)));
  const edited = ({ line, label, origin }: CostRow): CostRow | undefined => {
    const before = [...unmatched].find(
      (old) =>
        line &&
        old.line?.source === line.source &&
        old.line.number === line.number &&
        (origin === undefined || old.label === label),
    );
    if (before) unmatched.delete(before);
    return before;
  };
  const present = rows.map((row): Compared => {
    const before = byKey.get(row.key) ?? edited(row);
    return before ? { row, before } : { row, fate: "new" };
  });
  return [...present, ...[...unmatched].map((row): Compared => ({ row, before: row, fate: "gone" }))];
}
