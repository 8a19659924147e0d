// What the tab of a kernel and the tab of a host have in common.
import "../insight/cost/cost.css";
import "./fpga.css";
import "./tables.css";
import { CircleAlert } from "lucide-react";
import type { CSSProperties, ReactNode } from "react";
import type { Choices, Refusal } from "#engine/hardware/hardware.ts";
import type { EvaluationId } from "#engine/results.ts";
import type { Area } from "#fpga/devices.ts";
import { useAnswer } from "../inspector/ask.ts";
import { useView } from "../inspector/view-store.ts";
import { hardware } from "../worker-client.ts";
import { formatShare, formatWhole, RESOURCES } from "./figures.ts";
import { changeFpga } from "./fpga-store.ts";
import { pick } from "./source.ts";

const TOOLS: readonly (readonly [string, string])[] = [
  ["vitis-hls 2024.2", "Vitis HLS 2024.2"],
  ["vitis-hls 2021.1", "Vitis HLS 2021.1"],
  ["vivado-hls 2019.1", "Vivado HLS 2019.1"],
  ["yosys", "Yosys, on our Verilog"],
];

export function useChoices(id: EvaluationId): Choices | undefined {
  return useAnswer(id, async () => (await hardware()).choices(), []);
}

interface SelectProps {
  readonly label: string;
  readonly value: string;
  readonly options: readonly (readonly [string, string])[];
  readonly onChange: (value: string) => void;
}

export function Select({ label, value, options, onChange }: SelectProps): ReactNode {
  return (
    <select
      className="fpga-select"
      aria-label={label}
      title={label}
      value={value}
      onChange={({ target }) => onChange(target.value)}
    >
      {options.map(([option, name]) => (
        <option key={option} value={option}>
          {name}
        </option>
      ))}
    </select>
  );
}

/** `defaults` names what is estimated while nothing is chosen. */
export function TargetSelects({
  id,
  defaults,
}: {
  readonly id: EvaluationId;
  readonly defaults: readonly [board: string, tool: string];
}): ReactNode {
  const { board = "", tool = "" } = useView((view) => view.fpga);
  const boards = useChoices(id)?.boards ?? [];
  return (
    <>
      <Select
        label="Board"
        value={board}
        options={[["", defaults[0]], ...boards]}
        onChange={(name) => changeFpga({ board: name || undefined })}
      />
      <Select
        label="Tool"
        value={tool}
        options={[["", defaults[1]], ...TOOLS]}
        onChange={(name) => changeFpga({ tool: name || undefined })}
      />
    </>
  );
}

export interface Segment {
  readonly label: string;
  /** Picks its colour. */
  readonly kind: string;
  readonly area: Area;
}

interface UseProps {
  readonly area: Area;
  readonly capacity?: Area;
  readonly segments: readonly Segment[];
}

/** A bar for each resource that the part has. Its track is the whole part, unless more than that is needed. */
export function BoardUse({ area, capacity, segments }: UseProps): ReactNode {
  const resources = RESOURCES.filter(
    ([key]) => area[key] > 0 || (capacity ? capacity[key] > 0 : key !== "uram"),
  );
  return (
    <dl className="fpga-use" aria-label="Use of the board">
      {resources.map(([key, name]) => {
        const [used, available] = [area[key], capacity?.[key]];
        const whole = Math.max(used, available ?? 0, 1);
        const isOver = used > (available ?? used);
        return (
          <div key={key} data-over={isOver}>
            <dt>{name}</dt>
            <dd
              className="fpga-track"
              aria-hidden
              style={{ "--limit": `${(100 * (available ?? 0)) / whole}%` } as CSSProperties}
            >
              {segments
                .filter((segment) => segment.area[key] > 0)
                .map(({ label, kind, area: own }) => (
                  <i
                    key={label}
                    data-kind={kind}
                    title={`${label}: ${formatWhole(own[key])} ${name}`}
                    style={{ width: `${(100 * own[key]) / whole}%` }}
                  />
                ))}
            </dd>
            <dd>
              <b>{formatWhole(used)}</b>
              {available !== undefined && <span> of {formatWhole(available)}</span>}
            </dd>
            <dd>{available ? formatShare(used / available) : ""}</dd>
          </div>
        );
      })}
    </dl>
  );
}

/** Marks a figure that rests on no measurement. */
export function Guess(): ReactNode {
  return (
    <abbr className="fpga-guess" title="Rests on no measurement">
      ≈
    </abbr>
  );
}

export function Refused({ refusal, at }: Refusal): ReactNode {
  return (
    <p className="insight-note fpga-refusal" role="status">
      <CircleAlert aria-hidden /> {refusal}
      {at && (
        <button type="button" className="button small outlined" onClick={() => pick(at)}>
          Show where
        </button>
      )}
    </p>
  );
}

/** Messages set names between backticks. */
export function Words({ text }: { readonly text: string }): ReactNode {
  return Array.from(text.matchAll(/`([^`]+)`|[^`]+/g), ({ 0: piece, 1: name, index }) =>
    name ? <code key={index}>{name}</code> : piece,
  );
}

interface BasisProps {
  readonly predicts: string;
  readonly meaning: string;
  readonly guesses: readonly string[];
}

/** What the figures predict, and which of them rest on no measurement. */
export function Basis({ predicts, meaning, guesses }: BasisProps): ReactNode {
  return (
    <details className="fpga-basis">
      <summary>
        Predicts {predicts}
        {guesses.length > 0 && (
          <>
            {" · "}
            <Guess /> {guesses.length} unmeasured
          </>
        )}
      </summary>
      <p>{meaning}</p>
      {guesses.length > 0 && (
        <ul>
          {guesses.map((guess) => (
            <li key={guess}>
              <Words text={guess} />
            </li>
          ))}
        </ul>
      )}
    </details>
  );
}
