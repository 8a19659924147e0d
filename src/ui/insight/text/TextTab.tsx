import "./text.css";
import { ChevronDown, ChevronUp, Diff } from "lucide-react";
import { type ComponentProps, type ReactNode, useEffect, useMemo, useRef } from "react";
import { create } from "zustand";
import type { ListingOutline, ListingRow, PassChoice } from "#engine/insight/listing.ts";
import { reportUnlessReplaced, useAnswer } from "#ui/inspector/ask.ts";
import { formatCount, plural } from "#ui/inspector/format.ts";
import type { TabProps } from "#ui/inspector/tabs.ts";
import { select, useView } from "#ui/inspector/view-store.ts";
import { IconButton } from "#ui/shell/IconButton.tsx";
import { insight } from "#ui/worker-client.ts";
import { hostStyle, LineNumber, Switch, Waiting } from "../parts.tsx";
import { type ListHandle, VirtualList } from "../VirtualList.tsx";
import { MlirText } from "./MlirText.tsx";

const ROW_HEIGHT = 20;
/** It follows the passes in their switch. */
const MLIR = "MLIR";
const SIGNS = { same: "", moved: "↕", added: "+", removed: "−" };

const useText = create(() => ({ showsDiff: true }));

export function TextTab({ evaluation }: TabProps): ReactNode {
  const { id } = evaluation;
  const pass = useView((view) => view.pass);
  const selection = useView((view) => view.selection);
  const viewer = useView((view) => view.viewer);
  const { showsDiff } = useText();
  const wanted: PassChoice = useMemo(() => ({ pass, showsDiff }), [pass, showsDiff]);
  const answer = useAnswer(
    id,
    async () => ({
      evaluation,
      choice: wanted,
      outline: await insight().listingOutline(id, wanted, selection),
    }),
    [evaluation, wanted, selection],
  );
  // biome-ignore lint/correctness/useExhaustiveDependencies: it ends the work on the evaluation that has gone.
  useEffect(() => () => void insight().leave("text"), [id]);
  const list = useRef<ListHandle>(null);
  if (!answer) return <Waiting />;

  const { choice, outline } = answer;
  const isBusy = choice !== wanted || answer.evaluation !== evaluation;
  const { counts } = outline;
  const hasChanges = counts !== undefined && counts.added + counts.removed + counts.moved > 0;
  function goToChange(direction: 1 | -1): void {
    insight()
      .findChange(id, choice, list.current?.cursor ?? -1, direction)
      .then(
        (row) => row !== undefined && list.current?.pick(row),
        (error: unknown) => reportUnlessReplaced(id, error),
      );
  }

  const names = [...outline.passes, MLIR];
  const passes = (
    <Switch
      label="Pass"
      options={names.map((name) => [name, name])}
      value={names.find((name) => name === pass) ?? outline.pass}
      onChange={(pass) => useView.setState({ pass })}
    />
  );
  if (pass === MLIR) {
    return (
      <div className="pass-text">
        <div className="graph-toolbar">{passes}</div>
        <MlirText evaluation={evaluation} rowHeight={ROW_HEIGHT} />
      </div>
    );
  }

  return (
    <div className="pass-text">
      <div className="graph-toolbar">
        {passes}
        <div className="insight-end">
          <button
            type="button"
            className="button small"
            aria-pressed={showsDiff}
            title="Show what this pass changed"
            onClick={() => useText.setState({ showsDiff: !showsDiff })}
          >
            <Diff aria-hidden />
            Diff
          </button>
          <IconButton
            icon={ChevronUp}
            small
            label="Previous change"
            disabled={!hasChanges}
            onClick={() => goToChange(-1)}
          />
          <IconButton
            icon={ChevronDown}
            small
            label="Next change"
            disabled={!hasChanges}
            onClick={() => goToChange(1)}
          />
        </div>
      </div>
      <Summary outline={outline} isBusy={isBusy} />
      <VirtualList
        key={`${outline.pass} ${counts !== undefined}`}
        evaluation={id}
        label={`The graph after ${outline.pass}`}
        className="text-rows"
        count={outline.rows}
        rowHeight={ROW_HEIGHT}
        ask={(stretch) =>
          isBusy ? undefined : insight().listingRows(id, choice, { selection, viewer }, stretch)
        }
        inputs={[isBusy, selection, viewer]}
        ref={list}
        target={outline.selectedRow}
        render={rowOf}
        onPick={(row) => select(row.selection)}
      />
    </div>
  );
}

function Summary({
  outline: { doc, ops, counts },
  isBusy,
}: {
  readonly outline: ListingOutline;
  readonly isBusy: boolean;
}): ReactNode {
  const changes = (["added", "removed", "moved"] as const).filter((change) => counts?.[change]);
  return (
    <p className="text-summary" role="status">
      <span>
        {doc} {isBusy && <span className="inspector-waiting">Running the pass again…</span>}
      </span>
      <span>
        {formatCount(ops)} {plural(ops, "op")}
        {counts && changes.length === 0 && ", unchanged"}
        {changes.map((change) => (
          <b key={change} data-change={change}>
            {" "}
            {formatCount(counts?.[change] ?? 0)} {change}
          </b>
        ))}
      </span>
    </p>
  );
}

function rowOf(row: ListingRow): ComponentProps<"div"> & { "data-change": string; "data-dimmed": boolean } {
  const { change, name, op, call, type, placement, host, steps, line } = row;
  return {
    className: "text-row",
    "data-change": change,
    "data-dimmed": row.isDimmed,
    "aria-selected": row.isSelected,
    title: `${name} = ${op}${call}: ${type} @${placement}`,
    children: (
      <>
        <span className="text-sign" aria-hidden>
          {SIGNS[change]}
        </span>
        {change !== "same" && <span className="visually-hidden">{change} </span>}
        <code>
          <span className="text-name">{name} = </span>
          <b>{op}</b>
          <span className="clipped">{call}</span>
          <span className="text-type clipped">: {type}</span>
          <span className="text-place clipped" style={host === undefined ? undefined : hostStyle(host)}>
            {" "}
            @{placement}
          </span>
        </code>
        <span className="text-steps clipped">{steps}</span>
        <LineNumber line={line} />
      </>
    ),
  };
}
