import { ChevronFirst, ChevronLast, ChevronLeft, ChevronRight, MailX, Pause, Play } from "lucide-react";
import { type CSSProperties, type ReactNode, useEffect } from "react";
import type { Unit } from "#engine/insight/stepping.ts";
import type { EvaluationSummary } from "#engine/results.ts";
import { formatCount } from "#ui/inspector/format.ts";
import { useView } from "#ui/inspector/view-store.ts";
import { IconButton } from "#ui/shell/IconButton.tsx";
import { placeName, Switch } from "../parts.tsx";
import type { StandingProps } from "./RunTab.tsx";
import { goTo, setPosition, step, toggleDropped, togglePlaying, useStepper } from "./stepper.ts";

const UNITS: readonly (readonly [Unit, string])[] = [
  ["op", "Host op"],
  ["message", "Message"],
  ["round", "Round"],
  ["line", "Line"],
];

/** Long enough to read what has happened. */
const BEAT_MS: Readonly<Record<Unit, number>> = { op: 160, message: 700, round: 900, line: 700 };

function usePlayer(evaluation: EvaluationSummary): void {
  const isPlaying = useStepper((state) => state.isPlaying);
  useEffect(() => {
    if (!isPlaying) return undefined;
    let timer: number | undefined;
    let isWanted = true;
    async function beat(): Promise<void> {
      const { unit } = useStepper.getState();
      const stop = await step(evaluation, 1, unit);
      if (!isWanted) return;
      if (!stop || stop.isBreakpoint || useView.getState().step === null)
        useStepper.setState({ isPlaying: false });
      else timer = window.setTimeout(beat, BEAT_MS[unit]);
    }
    void beat();
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [evaluation, isPlaying]);
}

/** The controls that move through a run, and a sentence on where it stands. */
export function Transport(props: StandingProps): ReactNode {
  const { evaluation, moment, standing } = props;
  const unit = useStepper((state) => state.unit);
  const isPlaying = useStepper((state) => state.isPlaying);
  const { message } = standing;
  usePlayer(evaluation);
  return (
    <>
      <div className="graph-toolbar run-transport">
        <div className="run-buttons">
          <IconButton
            icon={ChevronFirst}
            label="Back to a breakpoint or the start"
            onClick={() => step(evaluation, -1)}
          />
          <IconButton icon={ChevronLeft} label="Step back" onClick={() => step(evaluation, -1, unit)} />
          <IconButton
            icon={isPlaying ? Pause : Play}
            label={isPlaying ? "Pause" : "Play"}
            className="primary"
            onClick={() => togglePlaying(evaluation)}
          />
          <IconButton icon={ChevronRight} label="Step forward" onClick={() => step(evaluation, 1, unit)} />
          <IconButton
            icon={ChevronLast}
            label="On to a breakpoint or the end"
            onClick={() => step(evaluation, 1)}
          />
        </div>
        <Switch
          label="Step by"
          options={UNITS}
          value={unit}
          onChange={(unit) => useStepper.setState({ unit })}
        />
        <Scrubber {...props} />
        <button
          type="button"
          className="button small run-drop"
          disabled={message === undefined}
          aria-pressed={message !== undefined && moment.faults.dropped.includes(message)}
          title="Lose the selected message, and see who is stuck"
          onClick={() => message !== undefined && toggleDropped(evaluation.id, message)}
        >
          <MailX aria-hidden />
          Drop
        </button>
      </div>
      <Caption {...props} />
    </>
  );
}

function Scrubber({
  evaluation,
  moment,
  standing: { size, marks, round, rounds },
}: StandingProps): ReactNode {
  const position = Math.min(moment.step ?? size, size);
  function scrub(to: number): void {
    // A selected line or op stays, so that its shares can be watched as they are made.
    if (useView.getState().selection?.kind === "node") goTo(evaluation, to, to > 0 ? to - 1 : undefined);
    else setPosition(evaluation, to);
  }
  return (
    <div className="run-scrubber" style={{ "--done": `${(100 * position) / size}%` } as CSSProperties}>
      <div aria-hidden>
        {marks.map((mark) => (
          <i key={mark} style={{ left: `${(100 * mark) / size}%` }} />
        ))}
      </div>
      <input
        type="range"
        aria-label="Position in the run"
        aria-valuetext={`op ${position} of ${size}, round ${round} of ${rounds}`}
        min={0}
        max={size}
        value={position}
        onChange={({ target }) => scrub(target.valueAsNumber)}
      />
    </div>
  );
}

function Caption({ standing }: StandingProps): ReactNode {
  const { position, size, event, purpose, line, damage } = standing;
  return (
    <p className="run-caption">
      <span className="clipped" title={purpose && `${event}, ${purpose}`}>
        {position === size && !damage ? (
          <>
            <b>The run is over.</b> Press Play to watch it, or step back.
          </>
        ) : position === size ? (
          <b>No host can go on.</b>
        ) : (
          <>
            <b>{event}</b>
            {purpose && `, ${purpose}`}
          </>
        )}
      </span>
      <span className="run-count">
        {line && position < size && `${placeName(line)} · `}op {formatCount(position)} of {formatCount(size)}
      </span>
    </p>
  );
}
