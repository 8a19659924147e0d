import "./explore.css";
import { curveStepAfter, extent, line, scaleLog } from "d3";
import { type MouseEvent, type ReactNode, useEffect, useRef, useState } from "react";
import type { DesignSheet } from "#engine/hardware/hardware.ts";
import type { SweepPoint } from "#fpga/estimate-types.ts";
import { Waiting } from "../insight/parts.tsx";
import { useAnswer } from "../inspector/ask.ts";
import type { KernelProps } from "../inspector/tabs.ts";
import { hardware, insight } from "../worker-client.ts";
import { formatArea, formatBrief, formatShare, formatWhole } from "./figures.ts";
import { useSettings } from "./fpga-store.ts";
import { Refused, Words } from "./parts.tsx";
import { applyEdits, useCanEdit } from "./source.ts";

const HEIGHT = 210;
const MARGIN = { top: 18, right: 16, bottom: 34, left: 54 };
/** Room around the points, as a factor on a logarithmic axis. */
const PADDING = 1.2;

/** Sweeps pipelining, unrolling and partitioning. Choosing a point writes its pragmas into the source. */
export function Explore({ kernel, sheet }: KernelProps & { readonly sheet: DesignSheet }): ReactNode {
  const settings = useSettings();
  const sweep = useAnswer(kernel.id, async () => (await hardware()).explore(kernel.id, settings), [settings]);
  useEffect(() => () => void insight().leave("sweep"), []);
  const [pointed, setPointed] = useState<SweepPoint>();
  const canEdit = useCanEdit(kernel);
  if (!sweep) return <Waiting>Trying pragmas…</Waiting>;
  if ("refusal" in sweep) return <Refused {...sweep} />;
  const { points, id } = sweep;
  if (points.length < 2)
    return <p className="insight-note">This kernel has no loop that a pragma could change.</p>;

  const isUsable = ({ edits }: SweepPoint): boolean => id === kernel.id && edits.length > 0 && canEdit(edits);
  const choose = (point: SweepPoint): void => {
    if (isUsable(point)) applyEdits(point.edits);
  };
  const front = points.filter(({ isOnFront }) => isOnFront).sort((one, other) => one.share - other.share);
  const shown = pointed && points.includes(pointed) ? pointed : undefined;
  return (
    <div className="fpga-body fpga-explore" aria-busy={id !== kernel.id}>
      <Plot {...{ points, front, choose }} board={sheet.boardName} pointed={shown} onPoint={setPointed} />
      <p className="fpga-pointed clipped">
        {shown ? (
          <Words text={`${formatWhole(shown.cycles)} cycles, ${formatArea(shown.area)}: ${shown.label}`} />
        ) : (
          `${points.length} designs. Click one to write its pragmas into the source.`
        )}
      </p>
      <table className="fpga-table" aria-label="Pareto front">
        <thead>
          <tr>
            <th scope="col">On the front</th>
            <th scope="col">Cycles</th>
            <th scope="col" className="fpga-wide">
              Speed-up
            </th>
            <th scope="col">Area</th>
          </tr>
        </thead>
        {front.toReversed().map((point) => (
          <tbody
            key={point.label}
            aria-current={point === shown}
            onPointerEnter={() => setPointed(point)}
            onPointerLeave={() => setPointed(undefined)}
          >
            <tr>
              <th scope="row">
                <button
                  type="button"
                  className="plain-button fpga-label"
                  aria-disabled={!isUsable(point)}
                  title={point.label.replaceAll("`", "")}
                  onFocus={() => setPointed(point)}
                  onClick={() => choose(point)}
                >
                  <span className="clipped">
                    <Words text={point.label} />
                  </span>
                </button>
              </th>
              <td>{formatWhole(point.cycles)}</td>
              <td className="fpga-wide">{(sheet.cycles / point.cycles).toFixed(1)}×</td>
              <td data-fits={point.share <= 1 ? undefined : false}>{formatShare(point.share)}</td>
            </tr>
          </tbody>
        ))}
      </table>
    </div>
  );
}

interface PlotProps {
  readonly points: readonly SweepPoint[];
  /** In order of area. */
  readonly front: readonly SweepPoint[];
  readonly board: string;
  readonly pointed?: SweepPoint;
  readonly onPoint: (point: SweepPoint | undefined) => void;
  readonly choose: (point: SweepPoint) => void;
}

/** How far the pointer may be from a point, in pixels, and still mean it. */
const REACH = 24;

function Plot({ points, front, board, pointed, onPoint, choose }: PlotProps): ReactNode {
  const frame = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => setWidth(contentRect.width));
    observer.observe(frame.current as Element);
    return () => observer.disconnect();
  }, []);

  const axis = (values: readonly number[], range: readonly number[]): ReturnType<typeof scaleLog<number>> => {
    const [least = 1, most = 1] = extent(values.filter((value) => value > 0 && Number.isFinite(value)));
    return scaleLog([least / PADDING, most * PADDING], range).clamp(true);
  };
  const [right, bottom] = [width - MARGIN.right, HEIGHT - MARGIN.bottom];
  const x = axis(
    points.map(({ share }) => share),
    [MARGIN.left, right],
  );
  const y = axis(
    points.map(({ cycles }) => cycles),
    [bottom, MARGIN.top],
  );
  const ticksOf = (scale: typeof x, count: number): number[] =>
    scale.ticks(count).filter(scale.tickFormat(count));
  const steps = line<SweepPoint>(
    ({ share }) => x(share),
    ({ cycles }) => y(cycles),
  ).curve(curveStepAfter);
  const written = points.find(({ edits }) => edits.length === 0);

  /** A point on the front wins over one that hides it. */
  function nearest({ clientX, clientY, currentTarget }: MouseEvent): SweepPoint | undefined {
    const { left, top } = currentTarget.getBoundingClientRect();
    const distance = ({ share, cycles, isOnFront }: SweepPoint): number =>
      Math.hypot(x(share) - (clientX - left), y(cycles) - (clientY - top)) - (isOnFront ? 3 : 0);
    const best = points.reduce((one, other) => (distance(other) < distance(one) ? other : one));
    return distance(best) < REACH ? best : undefined;
  }

  return (
    <div ref={frame} className="fpga-front">
      {/* biome-ignore lint/a11y/useKeyWithClickEvents: the table under it offers the front to the keyboard. */}
      <svg
        role="img"
        aria-label={`Cycles against area for ${points.length} designs`}
        width={width}
        height={HEIGHT}
        data-pointing={pointed !== undefined}
        onPointerMove={(event) => onPoint(nearest(event))}
        onPointerLeave={() => onPoint(undefined)}
        onClick={(event) => {
          const point = nearest(event);
          if (point) choose(point);
        }}
      >
        {x(1) < right && (
          <g className="fpga-beyond">
            <rect x={x(1)} y={MARGIN.top} width={right - x(1)} height={bottom - MARGIN.top} />
            <text x={right - 6} y={MARGIN.top + 14} textAnchor="end">
              Does not fit
            </text>
          </g>
        )}
        {ticksOf(y, 5).map((tick) => (
          <g key={tick} transform={`translate(0 ${y(tick)})`}>
            <line x1={MARGIN.left} x2={right} />
            <text x={MARGIN.left - 6} dy="0.32em" textAnchor="end">
              {formatBrief(tick)}
            </text>
          </g>
        ))}
        {ticksOf(x, width / 90).map((tick) => (
          <g key={tick} transform={`translate(${x(tick)} 0)`}>
            <line y1={MARGIN.top} y2={bottom} />
            <text y={bottom + 14} textAnchor="middle">
              {Number((100 * tick).toPrecision(3))}%
            </text>
          </g>
        ))}
        <text x={16} y={11}>
          Cycles
        </text>
        <text x={right} y={HEIGHT - 4} textAnchor="end">
          Area, as a share of the {board}'s fullest resource
        </text>
        <path d={steps(front) ?? ""} />
        {[...points.filter(({ isOnFront }) => !isOnFront), ...front].map((point) => (
          <circle
            key={point.label}
            cx={x(point.share)}
            cy={y(point.cycles)}
            r={point.isOnFront ? 4.5 : 2.5}
            data-front={point.isOnFront}
          />
        ))}
        {written && (
          <g className="fpga-written" transform={`translate(${x(written.share)} ${y(written.cycles)})`}>
            <circle r={8} />
            <text
              x={x(written.share) > width / 2 ? -12 : 12}
              y={-6}
              textAnchor={x(written.share) > width / 2 ? "end" : "start"}
            >
              as written
            </text>
          </g>
        )}
        {pointed && <circle className="fpga-ring" cx={x(pointed.share)} cy={y(pointed.cycles)} r={7} />}
      </svg>
    </div>
  );
}
