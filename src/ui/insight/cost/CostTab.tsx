import "./cost.css";
import { Pin } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import type { CostSheet, Grouping, Metric } from "#engine/insight/cost-sheet.ts";
import { useConditions } from "#ui/fpga/fpga-store.ts";
import { useAnswer } from "#ui/inspector/ask.ts";
import { formatCount } from "#ui/inspector/format.ts";
import type { TabProps } from "#ui/inspector/tabs.ts";
import { useView } from "#ui/inspector/view-store.ts";
import { useRun } from "#ui/run-store.ts";
import { setSimulates } from "#ui/runner.ts";
import { insight } from "#ui/worker-client.ts";
import { Switch, Waiting } from "../parts.tsx";
import { useStepper } from "../run/stepper.ts";
import { Change } from "./Change.tsx";
import { CostTableView } from "./CostTable.tsx";
import { useCost } from "./cost-store.ts";
import { RoundChart } from "./RoundChart.tsx";

const GROUPINGS: readonly (readonly [Grouping, string])[] = [
  ["line", "By line"],
  ["op", "By op"],
  ["host", "By host"],
  ["link", "By link"],
];

export function CostTab({ evaluation }: TabProps): ReactNode {
  const { id, name, maxError } = evaluation;
  const { by, pinned } = useCost();
  const simulates = useRun((run) => run.simulates);
  // Measuring each op's error runs the computation again, so it waits until that table is open.
  const needsErrors = by === "op" && maxError !== undefined;
  const measured = useAnswer(id, () => (needsErrors ? insight().measureErrors(id) : undefined), [
    needsErrors,
  ]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: it ends the measuring of the evaluation that has gone.
  useEffect(() => () => void insight().leave("errors"), [id]);
  const exported = useAnswer(id, () => insight().priceExport(id), [evaluation]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: it ends the pricing of the evaluation that has gone.
  useEffect(() => () => void insight().leave("export"), [id]);
  const sheet = useAnswer(id, () => insight().costs(id), [evaluation, measured, exported]);
  if (!sheet) return <Waiting />;

  const tableOf = ({ tables }: CostSheet): CostSheet["tables"][number] =>
    tables.find((table) => table.by === by) ?? tables[0];
  return (
    <div className="cost">
      <div className="cost-top">
        <Totals evaluation={evaluation} sheet={sheet} pinned={pinned?.sheet} />
        <RoundChart bars={sheet.bars} />
      </div>
      <div className="graph-toolbar">
        <Switch label="Table" options={GROUPINGS} value={by} onChange={(by) => useCost.setState({ by })} />
        {needsErrors && measured !== id && (
          <span className="cost-measuring inspector-waiting">Measuring errors…</span>
        )}
        <div className="insight-end">
          <button
            type="button"
            className="button small"
            aria-pressed={pinned !== undefined}
            title="Keep these costs, and show how each later version differs"
            onClick={() => useCost.setState({ pinned: pinned ? undefined : { name, sheet } })}
          >
            <Pin aria-hidden />
            {pinned ? `Against pinned${pinned.name === name ? "" : ` ${pinned.name}`}` : "Pin"}
          </button>
          <label
            className="cost-switch"
            title="Costs need only shapes. With this off, results come from the clear computation, so a job too large to simulate can still be priced."
          >
            <input
              type="checkbox"
              role="switch"
              aria-checked={simulates}
              checked={simulates}
              onChange={({ target }) => setSimulates(target.checked)}
            />
            Simulate
          </label>
        </div>
      </div>
      <CostTableView
        key={by}
        evaluation={evaluation}
        table={tableOf(sheet)}
        pinned={pinned && tableOf(pinned.sheet)}
      />
    </div>
  );
}

interface TotalsProps extends TabProps {
  readonly sheet: CostSheet;
  readonly pinned?: CostSheet;
}

function showTime(): void {
  useStepper.setState({ pane: "time" });
  useView.setState({ tab: "Run" });
}

function Totals({ evaluation, sheet: { total, onlineRounds }, pinned }: TotalsProps): ReactNode {
  const { id } = evaluation;
  const { amounts, texts } = total;
  const conditions = useConditions();
  const prediction = useAnswer(id, () => insight().prediction(id, conditions), [evaluation, conditions]);
  const figure = (metric: Metric): ReactNode => (
    <dd>
      <b>{texts[metric]}</b>
      {pinned && (
        <Change metric={metric} by={(amounts[metric] as number) - (pinned.total.amounts[metric] as number)} />
      )}
    </dd>
  );
  return (
    <dl className="cost-totals">
      <div>
        <dt>Rounds</dt>
        {figure("rounds")}
        <dd>
          {formatCount(onlineRounds)} online, {(amounts.rounds as number) - onlineRounds} set-up
        </dd>
      </div>
      <div>
        <dt>Sent</dt>
        {figure("bytes")}
        <dd>
          {Number.isNaN(amounts.bytes)
            ? "run it to find out"
            : `${texts.onlineBytes} online, ${texts.setupBytes} set-up`}
        </dd>
      </div>
      <div>
        <dt>Messages</dt>
        {figure("messages")}
        <dd>{texts.ops} host ops</dd>
      </div>
      <div>
        <dt>Predicted time</dt>
        <dd>
          <b>{prediction?.time ?? "…"}</b>
        </dd>
        <dd>
          <button type="button" className="plain-button" title="Choose another network" onClick={showTime}>
            {prediction?.preset ? `on a ${prediction.preset}` : "on your network"}
            {conditions.hardware && ", with FPGAs"}
          </button>
        </dd>
      </div>
    </dl>
  );
}
