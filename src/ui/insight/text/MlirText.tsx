import { type ComponentProps, type ReactNode, useState } from "react";
import type { MlirRow } from "#engine/insight/mlir-listing.ts";
import { useAnswer } from "#ui/inspector/ask.ts";
import type { TabProps } from "#ui/inspector/tabs.ts";
import { select, useView } from "#ui/inspector/view-store.ts";
import { insight } from "#ui/worker-client.ts";
import { Switch, Waiting } from "../parts.tsx";
import { VirtualList } from "../VirtualList.tsx";

/** No host has an empty name. */
const ALL = "";

/** Each host's part of the computation as MLIR. A line that calls a host op selects it. */
export function MlirText({ evaluation, rowHeight }: TabProps & { readonly rowHeight: number }): ReactNode {
  const { id, hosts } = evaluation;
  const [chosen, setChosen] = useState(ALL);
  const host = hosts.find((name) => name === chosen);
  const selection = useView((view) => view.selection);
  const answer = useAnswer(
    id,
    async () => ({ evaluation, host, outline: await insight().mlirOutline(id, host, selection) }),
    [evaluation, host, selection],
  );
  if (!answer) return <Waiting />;
  const { outline } = answer;
  if ("refusal" in outline) return <p className="insight-note">{outline.refusal}</p>;
  const isBusy = answer.host !== host || answer.evaluation !== evaluation;
  return (
    <>
      <div className="text-summary mlir-summary">
        <span>A function for what each host does between one round and the next.</span>
        <Switch
          label="Host"
          options={[[ALL, "All hosts"], ...hosts.map((name) => [name, name] as const)]}
          value={host ?? ALL}
          onChange={setChosen}
        />
      </div>
      <VirtualList
        key={answer.host}
        evaluation={id}
        label="MLIR"
        className="text-rows mlir-rows"
        count={outline.rows}
        rowHeight={rowHeight}
        ask={(stretch) => (isBusy ? undefined : insight().mlirRows(id, host, selection, stretch))}
        inputs={[isBusy, selection]}
        target={outline.selectedRow}
        render={rowOf}
        onPick={(row) => row.selection && select(row.selection)}
      />
    </>
  );
}

function rowOf({ text, isSelected }: MlirRow): ComponentProps<"div"> {
  const isComment = text.trimStart().startsWith("//");
  const Tag = text.startsWith("func.func") ? "b" : "span";
  return {
    className: "text-row",
    "aria-selected": isSelected,
    "aria-label": text || "Blank line",
    title: text,
    children: (
      <code>
        <Tag className={isComment ? "text-name clipped" : "clipped"}>{text}</Tag>
      </code>
    ),
  };
}
