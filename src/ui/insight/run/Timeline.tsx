import "./timeline.css";
import { Power } from "lucide-react";
import {
  type ComponentProps,
  type CSSProperties,
  type KeyboardEvent,
  type ReactNode,
  useEffect,
  useState,
} from "react";
import type { MessageRow, TimelineRow, WorkRow } from "#engine/insight/timeline.ts";
import { useConditions } from "#ui/fpga/fpga-store.ts";
import { formatCount, plural } from "#ui/inspector/format.ts";
import { select, useView } from "#ui/inspector/view-store.ts";
import { IconButton } from "#ui/shell/IconButton.tsx";
import { insight } from "#ui/worker-client.ts";
import { hostStyle, LineNumber, placeName, useViewer } from "../parts.tsx";
import { VirtualList } from "../VirtualList.tsx";
import type { StandingProps } from "./RunTab.tsx";
import { goTo, step, toggleDropped, togglePlaying, toggleStopped, useStepper } from "./stepper.ts";

const ROW_HEIGHT = 26;

/** What a row needs to know besides itself. */
interface Context {
  readonly hosts: readonly string[];
  readonly viewer?: number;
  readonly current?: number;
}

/** A message-sequence chart, with a lane for each host. */
export function Timeline(props: StandingProps): ReactNode {
  const { evaluation, moment, standing } = props;
  const { id, hosts } = evaluation;
  const selection = useView((view) => view.selection);
  const conditions = useConditions();
  const showsTime = useStepper((state) => state.pane === "time");
  const viewer = useViewer(hosts);
  const current = standing.position > 0 && standing.position < standing.size ? standing.row : undefined;

  // The list follows whichever moved last: the step or the selection.
  const [target, setTarget] = useState<number>();
  const stepRow = standing.position === standing.size ? undefined : standing.row;
  useEffect(() => setTarget(stepRow), [stepRow]);
  useEffect(() => setTarget((last) => standing.selectedRow ?? last), [standing.selectedRow]);

  function pick(row: TimelineRow): void {
    if (row.kind === "work") goTo(evaluation, row.start + 1, row.start);
    else if (moment.faults.dropped.length + moment.faults.stopped.length > 0)
      select({ kind: "node", node: row.node });
    else goTo(evaluation, row.node + 1, row.node);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const { unit } = useStepper.getState();
    if ((event.target as HTMLElement).role !== "listbox") return;
    if (event.key === "ArrowLeft" || event.key === "ArrowRight")
      void step(evaluation, event.key === "ArrowLeft" ? -1 : 1, unit);
    else if (event.key === " ") togglePlaying(evaluation);
    else if (event.key === "Delete" && standing.message !== undefined) toggleDropped(id, standing.message);
    else return;
    event.preventDefault();
  }

  const context = { hosts, viewer, current };
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: these are more keys for the list box inside it.
    <div
      className="timeline"
      data-time={showsTime}
      style={{ "--lanes": hosts.length } as CSSProperties}
      onKeyDown={onKeyDown}
    >
      <LaneHeads {...props} viewer={viewer} />
      <VirtualList
        evaluation={id}
        label="Timeline"
        className="timeline-rows"
        count={standing.rows}
        rowHeight={ROW_HEIGHT}
        ask={(stretch) => insight().timeline(id, moment, conditions, selection, stretch)}
        inputs={[evaluation, moment, conditions, selection]}
        target={target}
        render={(row) => (row.kind === "work" ? workRow(row, context) : messageRow(row, context))}
        onPick={pick}
      />
    </div>
  );
}

function LaneHeads({
  evaluation,
  moment,
  standing,
  viewer,
}: StandingProps & { readonly viewer?: number }): ReactNode {
  return (
    <div className="timeline-heads timeline-row">
      <span />
      <ul className="timeline-lanes" aria-label="Hosts">
        {standing.hosts.map(({ name, kind, text }, host) => {
          const isStopped = moment.faults.stopped.some((stop) => stop.host === host);
          return (
            <li
              key={name}
              style={hostStyle(host)}
              data-activity={kind}
              data-dimmed={viewer !== undefined && viewer !== host}
            >
              <span className="host-name clipped" title={name}>
                {name}
              </span>
              <span className="timeline-activity clipped" title={text}>
                {text}
              </span>
              <IconButton
                icon={Power}
                small
                label={`Stop ${name}`}
                aria-pressed={isStopped}
                onClick={() => toggleStopped(evaluation.id, host)}
              />
            </li>
          );
        })}
      </ul>
      <span className="timeline-time">arrives</span>
    </div>
  );
}

function workRow(
  { index, round, work }: WorkRow,
  { hosts, viewer, current }: Context,
): ComponentProps<"div"> {
  const title = round === undefined ? "Finish" : `Round ${formatCount(round)}`;
  const words = work.map(({ ops }) => `${formatCount(ops)} ${plural(ops, "op")}`);
  return {
    className: "timeline-row timeline-work",
    "aria-selected": false,
    "aria-current": index === current && "step",
    "aria-label": `${title}: ${words.map((text, host) => `${hosts[host]} runs ${text}`).join(", ")}`,
    children: (
      <>
        <b className="timeline-label">{title}</b>
        <div className="timeline-lanes">
          {work.map(({ ops, done, isSelected }, host) => (
            <div
              key={hosts[host]}
              style={hostStyle(host)}
              data-dimmed={viewer !== undefined && viewer !== host}
            >
              {ops > 0 && (
                <span
                  className="timeline-ops"
                  data-selected={isSelected}
                  data-begun={done > 0}
                  style={{ "--done": `${(100 * done) / ops}%` } as CSSProperties}
                >
                  {done > 0 && done < ops ? `${formatCount(done)} / ${formatCount(ops)}` : words[host]}
                </span>
              )}
            </div>
          ))}
        </div>
      </>
    ),
  };
}

function messageRow(row: MessageRow, { hosts, viewer, current }: Context): ComponentProps<"div"> {
  const { from, to, purpose, size, state, line } = row;
  const place = { ...hostStyle(from), "--first": Math.min(from, to), "--span": Math.abs(to - from) };
  return {
    className: "timeline-row",
    "aria-selected": row.isSelected,
    "aria-current": row.index === current && "step",
    "aria-label": `${hosts[from]} to ${hosts[to]}: ${purpose}, ${size ?? "size not known"}, ${state}, ${row.role}, ${placeName(line)}${row.isCritical ? ", on the critical path" : ""}`,
    children: (
      <>
        <span className="timeline-label" title={row.role}>
          <LineNumber line={line} />
          <span className="clipped">{row.role}</span>
        </span>
        <div
          className="timeline-lanes"
          data-dimmed={viewer !== undefined && viewer !== from && viewer !== to}
        >
          <div
            className="timeline-arrow"
            style={place}
            data-state={state}
            data-leftward={to < from}
            data-set-up={row.isSetup}
            data-critical={row.isCritical}
          >
            <span>
              <span className={size && "timeline-purpose"}>{state === "dropped" ? "dropped" : purpose} </span>
              {size}
            </span>
          </div>
        </div>
        <span className="timeline-time" data-critical={row.isCritical}>
          {state !== "dropped" && state !== "never sent" && row.arrival}
        </span>
      </>
    ),
  };
}
