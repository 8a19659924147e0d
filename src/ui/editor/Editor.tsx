import "./editor.css";
import { type ComponentType, type ReactNode, type RefObject, useEffect, useRef } from "react";
import { create } from "zustand";
import type { Cell } from "#formats/notebook.ts";
import { noteFocus } from "../document/document-store.ts";
import { useView } from "../inspector/view-store.ts";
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

const useMonaco = create<{ MonacoEditor?: ComponentType<EditorProps> }>(() => ({}));

// Monaco is most of the page's weight, so it waits until the first run has had the processor.
const stopWaiting = useRun.subscribe(({ running, slow }) => {
  if (running && !slow) return;
  stopWaiting();
  if (!IS_TOUCH)
    void import("./MonacoEditor.tsx").then(({ MonacoEditor }) => useMonaco.setState({ MonacoEditor }));
});

export function Editor({
  cell,
  label,
  isFocused,
}: Omit<EditorProps, "selection"> & { isFocused: boolean }): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const selection = useRef<EditorProps["selection"]["current"]>(undefined);
  const { MonacoEditor } = useMonaco();
  const isNear = useNearScreen(box);
  const Chosen = MonacoEditor && (isNear || isFocused) ? MonacoEditor : PlainEditor;

  const shown = useView(({ span, selection }) =>
    span?.source === cell.id && selection?.kind !== "source" ? span : null,
  );
  useEffect(() => {
    if (shown) box.current?.querySelector(".listing .selected-span")?.scrollIntoView({ block: "nearest" });
  }, [shown]);

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only watches focus arrive in the editor inside it.
    <div ref={box} className="editor" onFocus={() => noteFocus(cell.id, "edit")}>
      <Chosen cell={cell} label={label} selection={selection} />
    </div>
  );
}
