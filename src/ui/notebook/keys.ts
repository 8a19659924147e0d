// Jupyter's keys. One table both performs them and lists them for the user.
import type { KeyboardEvent } from "react";
import {
  copyCell,
  currentCells,
  deleteCell,
  focusCell,
  focusNeighbour,
  insertCell,
  mergeWithNext,
  moveCell,
  pasteCell,
  positionOf,
  setKind,
  travel,
  useDocument,
} from "../document/document-store.ts";
import { dismiss, notify } from "../notices.ts";
import { bringUpToDate, runNow, stop } from "../runner.ts";

export interface Shortcut {
  /** Alternatives, the first of which is listed. "D D" is one key twice, and "Ctrl" is also the Command key. */
  readonly keys: readonly string[];
  readonly label: string;
  readonly perform: (cell: string) => void;
}

const DOUBLE_PRESS_MS = 1000;

export function deleteWithNotice(cell: string): void {
  deleteCell(cell);
  const action = { label: "Undo", perform: () => travel("undo") };
  notify({ topic: "cell", tone: "info", message: "Cell deleted.", action });
}

// After any other change, that button would undo the wrong one.
useDocument.subscribe(({ undo }, previous) => undo !== previous.undo && dismiss("cell"));

function runThen(next: (cell: string) => void): Shortcut["perform"] {
  return (cell) => {
    bringUpToDate();
    next(cell);
  };
}

function advance(cell: string): void {
  if (currentCells().at(-1)?.id === cell) insertCell(positionOf(cell) + 1, "code", "edit");
  else focusNeighbour(cell, 1, "command");
}

function cut(cell: string): void {
  copyCell(cell);
  deleteCell(cell);
}

export const ANYWHERE: readonly Shortcut[] = [
  { keys: ["Shift+Enter"], label: "Run, and go to the next cell", perform: runThen(advance) },
  { keys: ["Ctrl+Enter"], label: "Run", perform: runThen((cell) => focusCell(cell, "command")) },
  {
    keys: ["Alt+Enter"],
    label: "Run, and add a cell below",
    perform: runThen((cell) => insertCell(positionOf(cell) + 1, "code", "edit")),
  },
];

export const ON_A_CELL: readonly Shortcut[] = [
  { keys: ["Enter"], label: "Edit it", perform: (cell) => focusCell(cell, "edit") },
  {
    keys: ["K", "ArrowUp"],
    label: "Go to the cell above",
    perform: (cell) => focusNeighbour(cell, -1, "command"),
  },
  {
    keys: ["J", "ArrowDown"],
    label: "Go to the cell below",
    perform: (cell) => focusNeighbour(cell, 1, "command"),
  },
  {
    keys: ["A"],
    label: "Add a cell above",
    perform: (cell) => insertCell(positionOf(cell), "code", "command"),
  },
  {
    keys: ["B"],
    label: "Add a cell below",
    perform: (cell) => insertCell(positionOf(cell) + 1, "code", "command"),
  },
  { keys: ["Ctrl+Shift+ArrowUp"], label: "Move it up", perform: (cell) => moveCell(cell, -1) },
  { keys: ["Ctrl+Shift+ArrowDown"], label: "Move it down", perform: (cell) => moveCell(cell, 1) },
  { keys: ["Y"], label: "Make it code", perform: (cell) => setKind(cell, "code") },
  { keys: ["M"], label: "Make it text", perform: (cell) => setKind(cell, "markdown") },
  { keys: ["Shift+M"], label: "Merge with the cell below", perform: mergeWithNext },
  { keys: ["X"], label: "Cut", perform: cut },
  { keys: ["C"], label: "Copy", perform: copyCell },
  { keys: ["V"], label: "Paste below", perform: (cell) => pasteCell(positionOf(cell) + 1) },
  { keys: ["Shift+V"], label: "Paste above", perform: (cell) => pasteCell(positionOf(cell)) },
  { keys: ["D D"], label: "Delete", perform: deleteWithNotice },
  { keys: ["Z", "Ctrl+Z"], label: "Undo a change to cells", perform: () => travel("undo") },
  { keys: ["Shift+Z", "Ctrl+Shift+Z"], label: "Redo", perform: () => travel("redo") },
  { keys: ["I I"], label: "Stop the run", perform: stop },
  { keys: ["0 0"], label: "Run again", perform: runNow },
];

let last = { chord: "", time: 0 };

function chordOf({ key, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): string {
  const name = key.length === 1 ? key.toUpperCase() : key;
  return [(ctrlKey || metaKey) && "Ctrl", altKey && "Alt", shiftKey && "Shift", name]
    .filter(Boolean)
    .join("+");
}

/** Performs the shortcut that a key completes, if any, and keeps the key from the editor and the browser. */
export function performKey(event: KeyboardEvent, shortcuts: readonly Shortcut[], cell: string): void {
  if (event.nativeEvent.isComposing) return;
  const chord = chordOf(event);
  const isSecond = !event.repeat && event.timeStamp - last.time < DOUBLE_PRESS_MS;
  const sequence = isSecond ? `${last.chord} ${chord}` : chord;
  const shortcut = shortcuts.find(({ keys }) => keys.includes(chord) || keys.includes(sequence));
  last = { chord, time: shortcut ? 0 : event.timeStamp };
  if (!shortcut) return;
  event.preventDefault();
  event.stopPropagation();
  shortcut.perform(cell);
}
