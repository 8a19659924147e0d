import { type PropsWithChildren, type ReactNode, useState } from "react";
import type { Network } from "#analyse/timing.ts";
import { changeFpga, useConditions } from "#ui/fpga/fpga-store.ts";
import { useAnswer } from "#ui/inspector/ask.ts";
import type { TabProps } from "#ui/inspector/tabs.ts";
import { useView } from "#ui/inspector/view-store.ts";
import { insight } from "#ui/worker-client.ts";
import { Switch } from "../parts.tsx";

/** The time that the run would take on a network. The timeline marks its critical path meanwhile. */
export function TimePane({ evaluation, children }: PropsWithChildren<TabProps>): ReactNode {
  const { id } = evaluation;
  const chosen = useView((view) => view.network);
  const conditions = useConditions();
  const prediction = useAnswer(id, () => insight().prediction(id, conditions), [evaluation, conditions]);
  const bar = <div className="graph-toolbar">{children}</div>;
  if (!prediction) return bar;

  const { presets, preset, ms, latencyMs, computeMs, time, breakdown } = prediction;
  const { latency, bandwidth } = chosen ?? prediction;
  const isCounted = conditions.hardware !== undefined;
  const change = (changes: Partial<Network>): void =>
    useView.setState({ network: { latency, bandwidth, ...changes } });
  return (
    <>
      {bar}
      <div className="time">
        <div className="time-network">
          <Switch
            label="Network"
            options={Object.keys(presets).map((name) => [name, name])}
            value={preset}
            onChange={(name) => change(presets[name])}
          />
          <NumberField
            name="Latency"
            unit="ms"
            value={latency}
            accepts={(value) => value >= 0}
            onEdit={(latency) => change({ latency })}
          />
          <NumberField
            name="Bandwidth"
            unit="Mbit/s"
            value={bandwidth}
            accepts={(value) => value > 0}
            onEdit={(bandwidth) => change({ bandwidth })}
          />
          <label className="cost-switch" title="Each op takes the cycles that the FPGA tab gives it">
            <input
              type="checkbox"
              role="switch"
              aria-checked={isCounted}
              checked={isCounted}
              onChange={({ target }) => changeFpga({ isCounted: target.checked })}
            />
            Hosts on FPGAs
          </label>
        </div>
        <p className="time-total" role="status">
          <b>{time}</b> predicted: {breakdown}
        </p>
        <div className="time-bar" aria-hidden>
          <i className="fill-online" style={{ flexGrow: (1000 * latencyMs) / ms || 0 }} />
          <i className="fill-set-up" style={{ flexGrow: 1000 * (1 - (latencyMs + computeMs) / ms) || 0 }} />
          <i className="fill-computing" style={{ flexGrow: (1000 * computeMs) / ms || 0 }} />
        </div>
        <p>
          The <mark>critical path</mark> is marked in the timeline: the chain of messages that ends last, each
          waiting for the one before. Latency is one way, and each link carries one message at a time.{" "}
          {isCounted
            ? "Each host runs one op at a time, on the engines in the FPGA tab."
            : "The time that hosts spend computing is not counted."}
        </p>
      </div>
    </>
  );
}

interface FieldProps {
  readonly name: string;
  readonly unit: string;
  readonly value: number;
  readonly accepts: (value: number) => boolean;
  readonly onEdit: (value: number) => void;
}

/** What it does not accept is marked, is never passed on, and gives way to the last that it did. */
function NumberField({ name, unit, value, accepts, onEdit }: FieldProps): ReactNode {
  const [draft, setDraft] = useState<{ text: string; isValid: boolean }>();
  return (
    <label>
      {name}
      <input
        className="field"
        type="number"
        min={0}
        step="any"
        value={draft?.text ?? value}
        aria-invalid={draft?.isValid === false}
        onChange={({ target }) => {
          const isValid = accepts(target.valueAsNumber);
          setDraft({ text: target.value, isValid });
          if (isValid) onEdit(target.valueAsNumber);
        }}
        onBlur={() => setDraft(undefined)}
      />
      {unit}
    </label>
  );
}
