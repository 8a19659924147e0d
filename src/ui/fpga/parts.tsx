// What the tab of a kernel and the tab of a host have in common.
import "../insight/cost/cost.css";
import "./fpga.css";
import "./tables.css";
import { CircleAlert } from "lucide-react";
import type { CSSProperties, ReactNode } from "react";
import type { Choices, Refusal, Segment } from "#engine/hardware/hardware.ts";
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
];
const YOSYS = ["yosys", "Yosys, on our Verilog"] as const;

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

/** A kernel `hasOwn` target in its source. For a host, the first of each list is the default. */
export function TargetSelects({
  id,
  hasOwn,
}: {
  readonly id: EvaluationId;
  readonly hasOwn?: boolean;
}): ReactNode {
  const chosen = useView((view) => view.fpga);
  const lists = { board: useChoices(id)?.boards ?? [], tool: hasOwn ? [...TOOLS, YOSYS] : [YOSYS, ...TOOLS] };
  return (
    [
      ["board", "Board"],
      ["tool", "Tool"],
    ] as const
  ).map(([setting, label]) => {
    const options = [...(hasOwn ? [["", `${label} as written`] as const] : []), ...lists[setting]];
    const value = chosen[setting] ?? options[0]?.[0] ?? "";
    // A link may name one that is not listed.
    if (value && !options.some(([option]) => option === value)) options.push([value, value]);
    return (
      <Select
        key={setting}
        {...{ label, value, options }}
        onChange={(name) => changeFpga({ [setting]: name || undefined })}
      />
    );
  });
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
