import { max } from "d3";
import { ArrowDown, ArrowUp } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import type { CostRow, CostTable, Metric } from "#engine/insight/cost-sheet.ts";
import { useAnswer } from "#ui/inspector/ask.ts";
import { formatCount } from "#ui/inspector/format.ts";
import type { TabProps } from "#ui/inspector/tabs.ts";
import { select, useView } from "#ui/inspector/view-store.ts";
import { insight } from "#ui/worker-client.ts";
import { HostName, LineNumber } from "../parts.tsx";
import { Change } from "./Change.tsx";
import { type Compared, compareRows } from "./compare.ts";
import { useCost } from "./cost-store.ts";

const HEADS = { line: "Source line", op: "Op", host: "Host", link: "Link" };
const PAGE = 100;

interface Props extends TabProps {
  readonly table: CostTable;
  readonly pinned?: CostTable;
}

/** The first click sorts the dearest to the top, and the second to the bottom. No metric means no sorting. */
function sortBy(metric: Metric | undefined): void {
  useCost.setState(({ by, sorts }) => {
    const isDescending = !(sorts[by]?.metric === metric && sorts[by]?.isDescending);
    return { sorts: { ...sorts, [by]: metric && { metric, isDescending } } };
  });
}

export function CostTableView({ evaluation, table, pinned }: Props): ReactNode {
  const { id } = evaluation;
  const { by, columns, rows } = table;
  const sort = useCost(({ sorts }) => sorts[by]);
  const selection = useView((view) => view.selection);
  const viewer = useView((view) => view.viewer);
  const marks = useAnswer(id, () => insight().costMarks(id, { selection, viewer }), [
    table,
    selection,
    viewer,
  ]);
  const [limit, setLimit] = useState(PAGE);
  const body = useRef<HTMLTableSectionElement>(null);
  useEffect(() => {
    if (marks) body.current?.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
  }, [marks]);

  const compared: Compared[] = pinned ? compareRows(rows, pinned.rows) : rows.map((row) => ({ row }));
  if (sort) {
    const amountOf = ({ row, fate }: Compared): number => (fate !== "gone" && row.amounts[sort.metric]) || 0;
    compared.sort((one, other) => (sort.isDescending ? -1 : 1) * (amountOf(one) - amountOf(other)));
  }
  const shown = compared.filter(
    ({ row }, position) => position < limit || (position < 10 * limit && marks?.selected.has(row.key)),
  );
  const dearest = max(rows, ({ amounts }) => amounts.bytes) || 1;
  if (compared.length === 0) return <p className="insight-note">No host sends anything.</p>;

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and so must take the keyboard.
    <section className="cost-table" aria-label={`Cost by ${by}`} tabIndex={0}>
      <table>
        <thead>
          <tr>
            <th scope="col">
              <button
                type="button"
                className="plain-button"
                title="In the program's order"
                onClick={() => sortBy(undefined)}
              >
                {HEADS[by]}
              </button>
            </th>
            {columns.map(({ metric, title }) => {
              const isSorted = sort?.metric === metric;
              return (
                <th
                  key={metric}
                  scope="col"
                  data-metric={metric}
                  aria-sort={isSorted ? (sort.isDescending ? "descending" : "ascending") : undefined}
                >
                  <button type="button" className="plain-button" onClick={() => sortBy(metric)}>
                    {isSorted && (sort.isDescending ? <ArrowDown aria-hidden /> : <ArrowUp aria-hidden />)}
                    {title}
                  </button>
                </th>
              );
            })}
          </tr>
        </thead>
        <tbody ref={body}>
          {shown.map(({ row, before, fate }) => (
            <tr
              key={row.key}
              data-fate={fate}
              data-dimmed={marks?.dimmed.has(row.key)}
              aria-current={fate !== "gone" && marks?.selected.has(row.key)}
            >
              <th scope="row">
                <Label evaluation={evaluation} row={row} fate={fate} />
              </th>
              {columns.map(({ metric }) => {
                const amount = fate === "gone" ? 0 : (row.amounts[metric] as number);
                return (
                  <td key={metric} data-metric={metric} data-zero={amount === 0}>
                    {fate !== "gone" && <Amount row={row} metric={metric} dearest={dearest} />}
                    {pinned && (
                      <Change
                        metric={metric}
                        by={amount - (before ? (before.amounts[metric] as number) : 0)}
                      />
                    )}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
      {compared.length > shown.length && (
        <button type="button" className="button small outlined" onClick={() => setLimit(4 * limit)}>
          Show more of {formatCount(compared.length)} rows
        </button>
      )}
    </section>
  );
}

function Label({ evaluation: { hosts }, row, fate }: TabProps & Pick<Compared, "row" | "fate">): ReactNode {
  const { line, label, note, selection } = row;
  const [from, to] = row.hosts ?? [];
  const content = (
    <>
      {line && <LineNumber line={line} />}
      <span className="clipped" title={label}>
        {from === undefined ? <code>{label}</code> : <HostName hosts={hosts} name={from} />}
        {to !== undefined && " → "}
        {to !== undefined && <HostName hosts={hosts} name={to} />}
        {note && <small> {note}</small>}
      </span>
      {fate && <em>{fate}</em>}
    </>
  );
  if (!selection || fate === "gone") return <span className="cost-label">{content}</span>;
  return (
    <button type="button" className="plain-button cost-label" onClick={() => select(selection)}>
      {content}
    </button>
  );
}

function Amount({
  row: { amounts, texts },
  metric,
  dearest,
}: {
  readonly row: CostRow;
  readonly metric: Metric;
  readonly dearest: number;
}): ReactNode {
  const text = amounts[metric] === 0 && metric !== "error" ? "–" : texts[metric];
  if (metric !== "bytes" || Number.isNaN(amounts.bytes)) return text;
  const widthOf = (amount = 0): string => `${(100 * amount) / dearest || 0}%`;
  return (
    <span className="cost-sent">
      <span aria-hidden>
        <i className="fill-online" style={{ width: widthOf(amounts.onlineBytes) }} />
        <i className="fill-set-up" style={{ width: widthOf(amounts.setupBytes) }} />
      </span>
      {text}
    </span>
  );
}
