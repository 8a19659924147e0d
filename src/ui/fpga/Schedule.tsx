import "./schedule.css";
import { ticks } from "d3";
import { type CSSProperties, type KeyboardEvent, type ReactNode, useState } from "react";
import type { Bar, Stretch } from "#engine/hardware/chart.ts";
import type { KernelSummary } from "#engine/results.ts";
import { plural } from "../inspector/format.ts";
import { lineNumberOf, pick, useIsSelected } from "./source.ts";

const MAX_TICKS = 16;

interface Props {
  readonly kernel?: KernelSummary;
  readonly stretches: readonly Stretch[];
}

/** Operations against cycles: a chart for each stretch of straight-line code. */
export function Schedule({ kernel, stretches }: Props): ReactNode {
  if (stretches.length === 0) return <p className="insight-note">This design has no operations.</p>;
  return (
    <div className="fpga-body fpga-schedule">
      {stretches.map((stretch, position) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: two stretches can have one title.
        <Chart key={position} kernel={kernel} stretch={stretch} />
      ))}
    </div>
  );
}

function timingOf({ cycle, latency, unit }: Bar): string {
  const when = latency === 0 ? `within cycle ${cycle}` : `from cycle ${cycle} to ${cycle + latency}`;
  return unit ? `${when}, on ${unit}` : when;
}

function Chart({
  kernel,
  stretch,
}: {
  readonly kernel?: KernelSummary;
  readonly stretch: Stretch;
}): ReactNode {
  const { title, at, cycles, ii, bars, leftOut } = stretch;
  const isSelected = useIsSelected(kernel);
  const [cursor, setCursor] = useState(0);
  const isOverlapped = ii !== undefined && ii < cycles;
  const span = Math.max(4, cycles + (isOverlapped ? ii : 0));
  const marks =
    span <= MAX_TICKS ? Array.from({ length: span }, (_, cycle) => cycle) : ticks(0, span - 1, MAX_TICKS / 2);
  const percent = (cycle: number): string => `${(100 * cycle) / span}%`;
  const line = lineNumberOf(kernel, at);

  const go = (position: number): void => {
    setCursor(position);
    pick(bars[position].at, bars[position].key);
  };
  function onKeyDown(event: KeyboardEvent<HTMLElement>): void {
    const next = { ArrowDown: cursor + 1, ArrowUp: cursor - 1, Home: 0, End: bars.length - 1, Enter: cursor }[
      event.key
    ];
    if (next === undefined || !bars[next]) return;
    event.preventDefault();
    go(next);
    (event.currentTarget.children[next] as HTMLElement).focus();
  }

  return (
    <figure style={{ "--cycle": percent(marks[1]) } as CSSProperties}>
      <figcaption>
        <code>{title}</code>
        <span>
          {line && `line ${line} · `}
          {cycles} {plural(cycles, "cycle")}
          {ii !== undefined && ` · II ${ii}`}
        </span>
        <span className="fpga-legend">
          {bars.some(({ isLimiting }) => isLimiting) && (
            <span>
              <i data-limiting /> sets the II
            </span>
          )}
          {isOverlapped && (
            <span>
              <i data-echo /> next iteration
            </span>
          )}
        </span>
      </figcaption>
      <div className="fpga-axis" aria-hidden>
        {marks.map((cycle) => (
          <span key={cycle} style={{ left: percent(cycle) }}>
            {cycle}
          </span>
        ))}
      </div>
      <div className="fpga-plot">
        <svg aria-hidden viewBox={`0 0 ${span} ${bars.length}`} preserveAspectRatio="none">
          <path
            d={bars
              .flatMap(({ after, start }, row) =>
                after.map((from) => `M${bars[from]?.end ?? start} ${from + 0.5}V${row + 0.5}H${start}`),
              )
              .join("")}
          />
        </svg>
        <div role="listbox" aria-label={`Operations of ${title}`} aria-multiselectable onKeyDown={onKeyDown}>
          {bars.map((bar, position) => {
            const place = (shift: number): CSSProperties => ({
              left: percent(bar.start + shift),
              width: percent(bar.end - bar.start),
            });
            const description = `${bar.core} ${bar.name}, ${timingOf(bar)}${bar.isLimiting ? ", sets the II" : ""}`;
            return (
              // biome-ignore lint/a11y/useKeyWithClickEvents: the list handles the keys.
              <div
                // biome-ignore lint/suspicious/noArrayIndexKey: bars are known by their positions.
                key={position}
                role="option"
                tabIndex={position === Math.min(cursor, bars.length - 1) ? 0 : -1}
                aria-selected={isSelected(bar.at, bar.key)}
                aria-label={description}
                title={description}
                onClick={() => go(position)}
              >
                <span className="fpga-label">
                  <span className="line-number">{lineNumberOf(kernel, bar.at)}</span>
                  <span className="clipped">
                    {bar.core} <code>{bar.name}</code>
                  </span>
                </span>
                <span className="fpga-lane" data-kind={bar.family}>
                  {isOverlapped && <i data-echo style={place(ii)} />}
                  <i data-limiting={bar.isLimiting || undefined} style={place(0)} />
                </span>
              </div>
            );
          })}
        </div>
      </div>
      {leftOut > 0 && <p>{leftOut.toLocaleString("en")} later operations are not drawn.</p>}
    </figure>
  );
}
