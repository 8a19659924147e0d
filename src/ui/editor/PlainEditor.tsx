import { type KeyboardEvent, type ReactNode, useEffect, useLayoutEffect, useRef } from "react";
import { focusNeighbour, setSource, splitCell, useDocument } from "../document/document-store.ts";
import { useView } from "../inspector/view-store.ts";
import { useRun } from "../run-store.ts";
import type { EditorProps } from "./Editor.tsx";
import { Listing, type Mark } from "./Listing.tsx";
import { selectText, spanInText } from "./selection.ts";
import { linesAround } from "./text.ts";

const INDENT = "    ";
/** In characters. Colours take an element for every few of them. */
const MAX_COLOURED = 30_000;

/** A text area over a coloured listing: for touch screens, for cells out of sight, and until Monaco has loaded. */
export function PlainEditor({ cell, label, selection }: EditorProps): ReactNode {
  const area = useRef<HTMLTextAreaElement>(null);
  const typed = useRef(false);
  const problems = useRun((run) => run.problems.get(cell.id));
  const span = useView((view) =>
    view.span?.source === cell.id && view.selection?.kind !== "source" ? view.span : null,
  );
  const focus = useDocument((state) => (state.focus?.cell === cell.id ? state.focus : undefined));

  useLayoutEffect(() => {
    if (focus?.mode !== "edit" || !focus.take) return;
    if (focus.caret !== undefined) area.current?.setSelectionRange(focus.caret, focus.caret);
    area.current?.focus();
  }, [focus]);

  // Not on mounting: a cell that the user scrolls away from gets a plain editor, and must not pull them back.
  const revealed = useRef(span);
  useEffect(() => {
    const mark = span !== revealed.current && area.current?.parentElement?.querySelector(".selected-span");
    if (mark) mark.scrollIntoView({ block: "nearest" });
    revealed.current = span;
  }, [span]);

  // If Monaco takes over while the user is here, it carries on from the same place.
  useLayoutEffect(() => {
    const element = area.current as HTMLTextAreaElement;
    return () => {
      const hasFocus = document.activeElement === element;
      selection.current = hasFocus ? { start: element.selectionStart, end: element.selectionEnd } : undefined;
    };
  }, [selection]);

  const marks: Mark[] = (problems ?? [])
    .filter(
      ({ diagnostic, sources }) => diagnostic.at.source === cell.id && sources.get(cell.id) === cell.source,
    )
    .map(({ diagnostic: { at, severity } }) => ({ ...at, className: `underline-${severity}` }));
  const selected = span && spanInText(span, cell.source);
  if (selected) marks.push({ ...selected, className: "selected-span" });

  const onKeyDown = (event: KeyboardEvent<HTMLTextAreaElement>): void => {
    const { value, selectionStart: start, selectionEnd: end } = event.currentTarget;
    const line = value.slice(linesAround(value, start, start).start, start);
    if (event.nativeEvent.isComposing) return;
    if (event.ctrlKey && event.shiftKey && event.code === "Minus") splitCell(cell.id, start);
    else if (event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return;
    else if (event.key === "Enter") insert(`\n${/^ */.exec(line)?.[0]}${/:\s*$/.test(line) ? INDENT : ""}`);
    else if (event.key === "Tab" && start === end) insert(INDENT);
    else if (event.key === "ArrowUp" && end === 0) focusNeighbour(cell.id, -1, "edit");
    else if (event.key === "ArrowDown" && start === value.length) focusNeighbour(cell.id, 1, "edit");
    else return;
    event.preventDefault();
  };

  return (
    <div className="plain-editor">
      <Listing
        source={cell.source}
        isPython={cell.kind === "code" && cell.source.length < MAX_COLOURED}
        marks={marks}
      />
      <textarea
        ref={area}
        aria-label={label}
        value={cell.source}
        tabIndex={-1}
        autoCapitalize="off"
        autoComplete="off"
        autoCorrect="off"
        spellCheck={false}
        onKeyDown={onKeyDown}
        onChange={(event) => {
          typed.current = true;
          setSource(cell.id, event.target.value);
        }}
        onSelect={({ currentTarget: { value, selectionStart, selectionEnd } }) => {
          if (!typed.current && cell.kind === "code")
            selectText(cell.id, value, selectionStart, selectionEnd);
          typed.current = false;
        }}
      />
    </div>
  );
}

/** The only way to type into a text area that its own undo can take back. */
function insert(text: string): void {
  document.execCommand("insertText", false, text);
}
