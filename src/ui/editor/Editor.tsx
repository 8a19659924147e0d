import "./editor.css";
import { type ComponentType, type ReactNode, type RefObject, useRef } from "react";
import { create } from "zustand";
import type { Cell } from "#formats/notebook.ts";
import { noteFocus } from "../document/document-store.ts";
import { useNearScreen } from "../notebook/near-screen.ts";
import { useRun } from "../run-store.ts";
import { Listing } from "./Listing.tsx";
import { PlainEditor } from "./PlainEditor.tsx";

export interface EditorProps {
  readonly cell: Cell;
  readonly label: string;
  /** Where the user was in the plain editor, if they were in it when it went. */
  readonly selection: RefObject<{ start: number; end: number } | undefined>;
}

/** Monaco cannot select text by touch. */
const IS_TOUCH = matchMedia("(pointer: coarse)").matches;
const LONGEST_WAIT_MS = 1500;
/** The plain editor lays out every line, which stalls the page past these. */
const MAX_PLAIN_CHARACTERS = 50_000;
const MAX_PLAIN_LINES = 500;
/** As many as Monaco's box has room for. */
const PREVIEWED_LINES = 150;

const useMonaco = create<{ MonacoEditor?: ComponentType<EditorProps> }>(() => ({}));

/** Monaco is most of the page's weight, so it waits for the first graph, or for a run that gives none. */
async function loadMonaco(): Promise<void> {
  await new Promise<void>((resolve) => {
    const unsubscribe = useRun.subscribe(({ running, evaluations }) => {
      if (running && evaluations.length === 0) return;
      unsubscribe();
      resolve();
    });
    setTimeout(resolve, LONGEST_WAIT_MS);
  });
  const { MonacoEditor } = await import("./MonacoEditor.tsx");
  useMonaco.setState({ MonacoEditor });
}

if (!IS_TOUCH) void loadMonaco();

function isLong(source: string): boolean {
  return (
    source.length > MAX_PLAIN_CHARACTERS || source.split("\n", MAX_PLAIN_LINES + 1).length > MAX_PLAIN_LINES
  );
}

/** The top of a long cell, until Monaco takes its place. */
function Preview({ cell }: EditorProps): ReactNode {
  const top = cell.source.slice(0, MAX_PLAIN_CHARACTERS).split("\n", PREVIEWED_LINES).join("\n");
  return (
    <div className="plain-editor">
      <Listing source={top} isPython={false} marks={[]} />
    </div>
  );
}

export function Editor({
  cell,
  label,
  isFocused,
}: Omit<EditorProps, "selection"> & { isFocused: boolean }): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const selection = useRef<EditorProps["selection"]["current"]>(undefined);
  const { MonacoEditor } = useMonaco();
  const isNear = useNearScreen(box);
  const Fallback = !IS_TOUCH && isLong(cell.source) ? Preview : PlainEditor;
  const Chosen = MonacoEditor && (isNear || isFocused) ? MonacoEditor : Fallback;

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only watches focus arrive in the editor inside it.
    <div ref={box} className="editor" onFocus={() => noteFocus(cell.id, "edit")}>
      <Chosen cell={cell} label={label} selection={selection} />
    </div>
  );
}
