import { CircleAlert, Pause, Play, RotateCw, Square } from "lucide-react";
import type { ReactNode } from "react";
import { useShallow } from "zustand/shallow";
import { editDocument, editNotebook, findCell, goTo, useDocument } from "../document/document-store.ts";
import { HintsToggle } from "../insight/HintsToggle.tsx";
import { errorsOf, type RunState } from "../run-state.ts";
import { useRun } from "../run-store.ts";
import { runNow, setPaused, stop } from "../runner.ts";
import { IconButton } from "../shell/IconButton.tsx";
import { TextField } from "../shell/TextField.tsx";

export function RunBar(): ReactNode {
  const name = useDocument((state) => state.document.name);
  const seed = useDocument((state) => state.document.notebook.seed);
  const { slow, paused, progress } = useRun(
    useShallow(({ slow, paused, progress }) => ({ slow, paused, progress })),
  );
  return (
    <div className="run-bar">
      <TextField
        className="notebook-name"
        label="Notebook name"
        value={name}
        onEdit={(name) => editDocument({ name })}
      />
      <RunStatus />
      <span className="seed" title="Runs with the same seed draw the same shares. This is a simulation.">
        <span aria-hidden>seed</span>
        <TextField
          label="Seed"
          value={String(seed)}
          pattern={/^\d{1,9}$/}
          onEdit={(text) => editNotebook({ seed: Number(text) })}
        />
      </span>
      <HintsToggle />
      <IconButton
        icon={Pause}
        label="Pause automatic running"
        aria-pressed={paused}
        onClick={() => setPaused(!paused)}
      />
      {slow ? (
        <button type="button" className="button outlined run" onClick={stop}>
          <Square /> Stop
        </button>
      ) : (
        <button type="button" className={paused ? "button outlined run" : "button run"} onClick={runNow}>
          {paused ? <Play /> : <RotateCw />} Run
        </button>
      )}
      {slow && <progress aria-label="Progress of the run" value={progress} />}
    </div>
  );
}

function describe({ slow, progress, ending, paused }: RunState): string {
  if (slow) return progress === undefined ? "Running…" : `Simulating, ${Math.floor(progress * 100)}%`;
  if (!ending) return "";
  if (ending.kind !== "done") return { failed: "Error", stopped: "Stopped", waiting: "Paused" }[ending.kind];
  if (ending.status !== 0) return `Exited with status ${ending.status}`;
  const time = ending.ms < 1000 ? `${Math.ceil(ending.ms)} ms` : `${(ending.ms / 1000).toFixed(1)} s`;
  return paused ? `Paused · ran in ${time}` : `Ran in ${time}`;
}

function goToError(): void {
  const [error] = errorsOf(useRun.getState().problems);
  if (error && findCell(error.diagnostic.at.source)) goTo(error.diagnostic.at);
}

function RunStatus(): ReactNode {
  const text = useRun(describe);
  const phase = useRun(({ running, ending }) => (running ? "running" : ending?.kind));
  return (
    <span className="run-status" data-phase={phase} data-quiet={text.startsWith("Ran in")}>
      {text === "Error" ? (
        <button type="button" className="button small" title="Go to the error" onClick={goToError}>
          <CircleAlert /> Error
        </button>
      ) : (
        text
      )}
    </span>
  );
}
