import "./editor.css";
import { type ComponentType, type ReactNode, type RefObject, useRef } from "react";
import { create } from "zustand";
import type { Cell } from "#formats/notebook.ts";
import { noteFocus } from "../document/document-store.ts";
import { useNearScreen } from "../notebook/near-screen.ts";
import { useRun } from "../run-store.ts";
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
/** The plain editor lays out every line, which for more text takes longer than loading Monaco. */
const LONGEST_PLAIN_TEXT = 200_000;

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

export function Editor({
  cell,
  label,
  isFocused,
}: Omit<EditorProps, "selection"> & { isFocused: boolean }): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const selection = useRef<EditorProps["selection"]["current"]>(undefined);
  const { MonacoEditor } = useMonaco();
  const isNear = useNearScreen(box);
  const isLong = !IS_TOUCH && cell.source.length > LONGEST_PLAIN_TEXT;
  const Chosen = (MonacoEditor && (isNear || isFocused)) || isLong ? MonacoEditor : PlainEditor;

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only watches focus arrive in the editor inside it.
    <div ref={box} className="editor" onFocus={() => noteFocus(cell.id, "edit")}>
      {Chosen && <Chosen cell={cell} label={label} selection={selection} />}
    </div>
  );
}
