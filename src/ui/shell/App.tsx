import "./shell.css";
import { type CSSProperties, type ReactNode, useEffect, useState } from "react";
import { useDocument } from "../document/document-store.ts";
import { downloadNotebook } from "../document/downloads.ts";
import { Inspector } from "../inspector/Inspector.tsx";
import { NotebookPane } from "../notebook/NotebookPane.tsx";
import { notify } from "../notices.ts";
import { useRun } from "../run-store.ts";
import { readLocal, writeLocal } from "../storage/local.ts";
import { Boundary } from "./Boundary.tsx";
import { DropZone } from "./DropZone.tsx";
import { Notices } from "./Notices.tsx";
import { Splitter } from "./Splitter.tsx";
import { TopBar } from "./TopBar.tsx";

const USUAL_SPLIT = 46;
const SIDES = ["Notebook", "Graphs"] as const;

// Made once, so that dragging the splitter does not render them again.
const TOP_BAR = <TopBar />;
const NOTEBOOK = <NotebookPane />;
const INSPECTOR = <InspectorPane />;

export function App(): ReactNode {
  const [split, setSplit] = useState(() => Number(readLocal("split") ?? USUAL_SPLIT));
  const [side, setSide] = useState<(typeof SIDES)[number]>("Notebook");
  const name = useDocument((state) => (state.opening > 0 ? state.document.name : undefined));

  useEffect(() => {
    if (name) document.title = `${name} · Placemat`;
  }, [name]);
  useEffect(() => {
    addEventListener("keydown", answerSaveKey);
    return () => removeEventListener("keydown", answerSaveKey);
  }, []);

  const moveSplit = (value: number | undefined): void => {
    setSplit(value ?? USUAL_SPLIT);
    writeLocal("split", value?.toFixed(1));
  };
  return (
    <div className="app">
      {TOP_BAR}
      <main data-side={side} style={{ "--split": `${split}%` } as CSSProperties}>
        {NOTEBOOK}
        <Splitter value={split} onMove={moveSplit} />
        {INSPECTOR}
      </main>
      <nav className="sides" aria-label="Sides of the page">
        {SIDES.map((each) => (
          <button
            key={each}
            type="button"
            className="button"
            aria-pressed={each === side}
            onClick={() => setSide(each)}
          >
            {each}
          </button>
        ))}
      </nav>
      <Notices />
      <DropZone />
    </div>
  );
}

function InspectorPane(): ReactNode {
  const lostWorkers = useRun((run) => run.lostWorkers);
  const evaluations = useRun((run) => run.evaluations);
  return (
    <div className="inspector-pane">
      <Boundary name="The graphs" subject={evaluations}>
        <Inspector key={lostWorkers} />
      </Boundary>
    </div>
  );
}

/** Left alone, the browser would offer to save the page's HTML. */
function answerSaveKey(event: KeyboardEvent): void {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  const action = { label: "Download as a file", perform: () => downloadNotebook("ipynb") };
  notify({
    topic: "save-key",
    tone: "info",
    message: "Edits are saved in this browser as you type.",
    action,
  });
}
