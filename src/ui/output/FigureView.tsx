import { max } from "d3";
import { memo, type ReactNode, useLayoutEffect, useRef, useState } from "react";
import type { Figure, Panel } from "#libraries/matplotlib/figure.ts";
import { ColourBar } from "./ColourBar.tsx";
import { MarkView, Swatch } from "./MarkView.tsx";
import { scaleOf, ticksOf } from "./ticks.ts";

const PIXELS_PER_INCH = 88;
/** Of the type that labels are set in. */
const CHARACTER_WIDTH = 6.4;
const LINE_HEIGHT = 18;
const MAX_LABEL_WIDTH = 140;
const GAP = 7;

export default function FigureView({
  figure: { title, size, panels },
}: {
  readonly figure: Figure;
}): ReactNode {
  const box = useRef<HTMLElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const element = box.current as HTMLElement;
    const observer = new ResizeObserver(() => setWidth(element.clientWidth));
    observer.observe(element);
    setWidth(element.clientWidth);
    return () => observer.disconnect();
  }, []);

  // Grids of different shapes may share a figure, so it is cut finely enough for each.
  const finest = (side: "rows" | "columns"): number =>
    [...new Set(panels.map(({ place }) => place[side]))].reduce((product, count) => product * count);
  const [down, across] = [finest("rows"), finest("columns")];
  const height = Math.min((width * size[1]) / size[0], 3000);

  return (
    <figure ref={box} className="plot" style={{ maxWidth: size[0] * PIXELS_PER_INCH }}>
      {title && <figcaption>{title}</figcaption>}
      <div className="panels" style={{ gridTemplateColumns: `repeat(${across}, minmax(0, 1fr))` }}>
        {width > 0 &&
          panels.map((panel, position) => {
            const { rows, columns, index } = panel.place;
            const [tall, wide] = [down / rows, across / columns];
            const gridArea = `${1 + Math.floor(index / columns) * tall} / ${1 + (index % columns) * wide} / span ${tall} / span ${wide}`;
            return (
              // biome-ignore lint/suspicious/noArrayIndexKey: a panel has no identity but its position.
              <div key={position} className="panel" style={{ gridArea }}>
                <PanelView
                  panel={panel}
                  width={width / columns}
                  height={Math.max(height / rows, Math.min(180, width / columns))}
                />
              </div>
            );
          })}
      </div>
    </figure>
  );
}

interface PanelProps {
  readonly panel: Panel;
  readonly width: number;
  readonly height: number;
}

function widest(ticks: readonly { readonly label: string }[]): number {
  return Math.min(CHARACTER_WIDTH * (max(ticks, ({ label }) => label.length) ?? 0), MAX_LABEL_WIDTH);
}

const PanelView = memo(function PanelView({ panel, width, height }: PanelProps): ReactNode {
  const { title, marks, hasFrame, colourBar } = panel;
  const yTicks = hasFrame ? ticksOf(panel.y, Math.max(2, Math.round(height / 65))) : [];
  const left = hasFrame ? widest(yTicks) + GAP + 2 + (panel.y.label ? LINE_HEIGHT : 0) : GAP;
  const xTicks = hasFrame ? ticksOf(panel.x, Math.max(2, Math.round((width - left) / 85))) : [];
  const isSlanted = panel.x.isRotated || (widest(xTicks) + 4) * xTicks.length > 1.15 * (width - left);
  const below = hasFrame
    ? LINE_HEIGHT + 4 + (isSlanted ? 0.6 * widest(xTicks) : 0) + (panel.x.label ? LINE_HEIGHT : 0)
    : GAP;

  let [inner, tall] = [Math.max(width - left - 2 * GAP, 10), Math.max(height - below - GAP, 10)];
  if (panel.isEqual) {
    const [across, down] = [panel.x, panel.y].map(({ limits }) => Math.abs(limits[1] - limits[0]) || 1);
    const unit = Math.min(inner / across, tall / down);
    [inner, tall] = [unit * across, unit * down];
  }
  const [x, y] = [scaleOf(panel.x, 0, inner), scaleOf(panel.y, tall, 0)];
  const listed = marks
    .filter((mark) => mark.kind !== "image")
    .filter(({ label }) => label && !label.startsWith("_"));
  const description = [
    title ?? "Plot",
    panel.y.label && `of ${panel.y.label}`,
    panel.x.label && `against ${panel.x.label}`,
  ];
  const drawn = (isText: boolean): ReactNode =>
    marks
      .filter((mark) => (mark.kind === "text") === isText)
      .map((mark, position) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a mark has no identity but its position.
        <MarkView key={position} mark={mark} x={x} y={y} />
      ));

  return (
    <>
      <div className="panel-heading" style={{ marginLeft: left }}>
        {title && <strong>{title}</strong>}
        {panel.hasLegend &&
          listed.map((mark, position) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: labels may repeat.
            <span key={position}>
              <Swatch mark={mark} /> {mark.label}
            </span>
          ))}
        {colourBar && <ColourBar {...colourBar} />}
      </div>
      <svg
        role="img"
        aria-label={description.filter(Boolean).join(" ")}
        width={width}
        height={GAP + tall + below}
      >
        <g transform={`translate(${left} ${GAP})`}>
          {panel.x.hasGrid && (
            <path className="grid" d={xTicks.map(({ value }) => `M${x(value)},0V${tall}`).join("")} />
          )}
          {panel.y.hasGrid && (
            <path className="grid" d={yTicks.map(({ value }) => `M0,${y(value)}H${inner}`).join("")} />
          )}
          <svg width={inner} height={tall} aria-hidden>
            {drawn(false)}
          </svg>
          {drawn(true)}
          {hasFrame && (
            <g className="axes">
              <path
                d={`M0,0V${tall}H${inner}${xTicks.map(({ value }) => `M${x(value)},${tall}v4`).join("")}${yTicks.map(({ value }) => `M0,${y(value)}h-4`).join("")}`}
              />
              {xTicks.map(({ value, label }) => (
                <text
                  key={value}
                  transform={`translate(${x(value)} ${tall + 13}) rotate(${isSlanted ? -35 : 0})`}
                  textAnchor={isSlanted ? "end" : "middle"}
                >
                  {label}
                </text>
              ))}
              {yTicks.map(({ value, label }) => (
                <text key={value} x={-GAP} y={y(value)} textAnchor="end">
                  {label}
                </text>
              ))}
              <text className="label" x={inner / 2} y={tall + below - LINE_HEIGHT / 2}>
                {panel.x.label}
              </text>
              <text className="label" transform={`translate(${GAP - left} ${tall / 2}) rotate(-90)`}>
                {panel.y.label}
              </text>
            </g>
          )}
        </g>
      </svg>
    </>
  );
});
