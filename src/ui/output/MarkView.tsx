import { range, rollup } from "d3";
import { type ReactNode, type SVGProps, useMemo } from "react";
import type { Image, Line, Mark, Marker, Paint, Points, Stroke } from "#libraries/matplotlib/figure.ts";
import { levelOf, paletteOf, rasterUrl } from "./colours.ts";
import { barPath, pathThrough, polylines, type Scale, symbolPath, visiblePoints } from "./paths.ts";

/** In widths of the line. */
const DASHES = { solid: [], dashed: [4, 2.5], dotted: [1, 2], dashdot: [6, 2, 1, 2] };
const ACROSS = 10_000;

interface Props<Drawn = Mark> {
  readonly mark: Drawn;
  readonly x: Scale;
  readonly y: Scale;
}

function strokeOf({ colour, alpha, dash, width }: Paint & Stroke): SVGProps<SVGPathElement> {
  return {
    fill: "none",
    stroke: dash ? colour : "none",
    opacity: alpha,
    strokeWidth: width,
    strokeLinejoin: "round",
    strokeDasharray: DASHES[dash ?? "solid"].map((length) => length * width).join() || undefined,
  };
}

export function MarkView({ mark, x, y }: Props): ReactNode {
  switch (mark.kind) {
    case "line":
      return (
        <>
          <path d={pathThrough(polylines(mark.x, mark.y, x, y))} {...strokeOf(mark)} />
          {mark.marker && <Symbols mark={mark} x={x} y={y} />}
        </>
      );
    case "points":
      return <Symbols mark={mark} x={x} y={y} />;
    case "bars": {
      const paths = rollup(
        range(mark.x[0].length),
        (bars) => bars.map((bar) => barPath(mark, bar, x, y)).join(""),
        (bar) => mark.colours?.[bar % mark.colours.length] ?? mark.colour,
      );
      const className = mark.x[0].length > 150 ? undefined : "bars";
      return [...paths].map(([colour, path]) => (
        <path key={colour} className={className} d={path} fill={colour} opacity={mark.alpha} />
      ));
    }
    case "band": {
      // Both edges break wherever either has a gap.
      const xs = mark.x.map((value, index) =>
        Number.isFinite(y(mark.y[0][index]) + y(mark.y[1][index])) ? value : Number.NaN,
      );
      const [lower, upper] = mark.y.map((ys) => polylines(xs, ys, x, y));
      const outlines = lower.map((edge, part) => [...edge, ...upper[part].reverse()]);
      return <path d={pathThrough(outlines)} fill={mark.colour} opacity={mark.alpha} />;
    }
    case "rule": {
      const at = (mark.axis === "x" ? x : y)(mark.at);
      return (
        Number.isFinite(at) && (
          <path d={mark.axis === "x" ? `M${at},0V${ACROSS}` : `M0,${at}H${ACROSS}`} {...strokeOf(mark)} />
        )
      );
    }
    case "text":
      return (
        <text
          x={x(mark.x)}
          y={y(mark.y)}
          fill={mark.colour}
          textAnchor={mark.anchor}
          dominantBaseline={mark.baseline}
        >
          {mark.text}
        </text>
      );
    case "image":
      return <Picture mark={mark} x={x} y={y} />;
  }
}

function symbolPaint(marker: Marker, colour: string): SVGProps<SVGPathElement> {
  return marker === "cross" || marker === "plus" ? { stroke: colour, strokeWidth: 1.5 } : { fill: colour };
}

function Symbols({ mark, x, y }: Props<Line | Points>): ReactNode {
  const marker = mark.marker as Marker;
  const palette = mark.kind === "points" && mark.scale && paletteOf(mark.scale);
  const colourOf = (index: number): string => {
    if (mark.kind === "line") return mark.colour;
    if (palette && mark.scale && mark.values)
      return palette[levelOf(mark.scale, mark.values[index])] ?? "none";
    return mark.colours?.[index % mark.colours.length] ?? mark.colour;
  };
  const areaOf = (index: number): number => (mark.kind === "line" ? mark.markerSize ** 2 : mark.areas[index]);
  return [...visiblePoints(mark.x, mark.y, x, y)].map(([index, place]) => (
    <path
      key={index}
      d={symbolPath(marker, Math.max(areaOf(index) || 0, 0))}
      transform={`translate(${place})`}
      fillOpacity={mark.alpha}
      strokeOpacity={mark.alpha}
      {...symbolPaint(marker, colourOf(index))}
    />
  ));
}

function Picture({ mark, x, y }: Props<Image>): ReactNode {
  const url = useMemo(() => rasterUrl(mark), [mark]);
  const [[left, right], [top, bottom]] = [mark.x.map(x), mark.y.map(y)];
  const transform = `matrix(${right - left} 0 0 ${bottom - top} ${left} ${top})`;
  return <image href={url} width={1} height={1} preserveAspectRatio="none" transform={transform} />;
}

/** A mark in miniature, for the legend. */
export function Swatch({ mark }: { readonly mark: Exclude<Mark, Image> }): ReactNode {
  const marker = "marker" in mark ? mark.marker : undefined;
  return (
    <svg width={20} height={12} viewBox="-10 -6 20 12" aria-hidden>
      {"width" in mark && <path d="M-10,0H10" {...strokeOf(mark)} />}
      {marker && <path d={symbolPath(marker, 36)} {...symbolPaint(marker, mark.colour)} />}
      {!marker && !("width" in mark) && (
        <rect x={-5} y={-5} width={10} height={10} rx={2} fill={mark.colour} opacity={mark.alpha} />
      )}
    </svg>
  );
}
