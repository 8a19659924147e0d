import { create } from "zustand";
import type { Cell, Notebook } from "#formats/notebook.ts";
import type { Fix, Span } from "#ir/diagnostic.ts";
import { blankDocument, type NotebookDocument, newCell, newId } from "./document.ts";
import { applyChange, type Change, inverseOf } from "./history.ts";

/** Jupyter's two modes: keys go to the cell's text, or act on the cell as a whole. */
export interface Focus {
  readonly cell: string;
  readonly mode: "edit" | "command";
  /** Whether the keyboard should move there. False when it is there already. */
  readonly take: boolean;
  readonly caret?: number;
}

export interface DocumentState {
  readonly document: NotebookDocument;
  /** Counts the documents opened so far. The first is a placeholder that nobody sees. */
  readonly opening: number;
  /** What last changed the document. Only this tab's own edits need saving. */
  readonly cause: "open" | "edit" | "other-tab";
  readonly focus: Focus | undefined;
  readonly undo: readonly Change[];
  readonly redo: readonly Change[];
}

export const useDocument = create<DocumentState>(() => ({
  document: blankDocument(),
  opening: 0,
  cause: "open",
  focus: undefined,
  undo: [],
  redo: [],
}));

const { getState, setState } = useDocument;
let clipboard: Cell | undefined;

export function showDocument(document: NotebookDocument): void {
  setState({
    document,
    opening: getState().opening + 1,
    cause: "open",
    focus: undefined,
    undo: [],
    redo: [],
  });
}

export function adoptFromOtherTab(document: NotebookDocument): void {
  setState({ document, cause: "other-tab", undo: [], redo: [] });
}

export function editDocument(changes: Partial<NotebookDocument>, rest?: Partial<DocumentState>): void {
  setState({ document: { ...getState().document, ...changes }, cause: "edit", ...rest });
}

export function editNotebook(changes: Partial<Notebook>, rest?: Partial<DocumentState>): void {
  editDocument({ notebook: { ...getState().document.notebook, ...changes } }, rest);
}

export function currentCells(): readonly Cell[] {
  return getState().document.notebook.cells;
}

export function findCell(id: string): Cell | undefined {
  return currentCells().find((cell) => cell.id === id);
}

export function positionOf(id: string): number {
  return currentCells().findIndex((cell) => cell.id === id);
}

export function setSource(id: string, source: string): void {
  if (findCell(id)?.source === source) return;
  editNotebook({ cells: currentCells().map((cell) => (cell.id === id ? { ...cell, source } : cell)) });
}

export function applyFix({ at, replacement }: Fix): void {
  const { source } = findCell(at.source) as Cell;
  setSource(at.source, source.slice(0, at.start) + replacement + source.slice(at.end));
  focusCell(at.source, "edit", at.start + replacement.length);
}

export function focusCell(cell: string, mode: Focus["mode"], caret?: number): void {
  setState({ focus: { cell, mode, take: true, caret } });
}

/** Records where the user has put the keyboard. */
export function noteFocus(cell: string, mode: Focus["mode"]): void {
  const { focus } = getState();
  if (focus?.cell !== cell || focus.mode !== mode) setState({ focus: { cell, mode, take: false } });
}

export function goTo(span: Span): void {
  focusCell(span.source, "edit", span.start);
}

/** Moves to the next or the previous cell, if there is one. Text stays rendered as the caret passes it. */
export function focusNeighbour(id: string, step: 1 | -1, mode: Focus["mode"]): void {
  const cell = currentCells()[positionOf(id) + step];
  if (cell)
    focusCell(cell.id, cell.kind === "markdown" ? "command" : mode, step > 0 ? 0 : cell.source.length);
}

function commit(change: Change, mode: Focus["mode"], focused: number, history: Partial<DocumentState>): void {
  const cells = applyChange(currentCells(), change);
  const cell = cells[Math.min(focused, cells.length - 1)].id;
  editNotebook({ cells }, { focus: { cell, mode, take: true }, ...history });
}

function splice(
  at: number,
  count: number,
  after: Cell[],
  mode: Focus["mode"] = "command",
  focused = at,
): void {
  const change = { at, before: currentCells().slice(at, at + count), after };
  commit(change, mode, focused, { undo: [...getState().undo, change], redo: [] });
}

export function insertCell(at: number, kind: Cell["kind"], mode: Focus["mode"]): void {
  splice(at, 0, [newCell(kind)], mode);
}

/** At the end, in place of a last cell that is blank. */
export function appendCode(source: string): void {
  const cells = currentCells();
  const blanks = cells[cells.length - 1].source.trim() === "" ? 1 : 0;
  splice(cells.length - blanks, blanks, [newCell("code", source)], "edit");
}

export function deleteCell(id: string): void {
  splice(positionOf(id), 1, currentCells().length === 1 ? [newCell("code")] : []);
}

export function moveCell(id: string, step: 1 | -1): void {
  const from = positionOf(id);
  const at = Math.min(from, from + step);
  if (!currentCells()[from + step]) return;
  splice(
    at,
    2,
    currentCells()
      .slice(at, at + 2)
      .reverse(),
    "command",
    from + step,
  );
}

export function setKind(id: string, kind: Cell["kind"]): void {
  const cell = findCell(id) as Cell;
  if (cell.kind !== kind) splice(positionOf(id), 1, [{ ...cell, kind }]);
}

export function splitCell(id: string, caret: number): void {
  const cell = findCell(id) as Cell;
  const first = { ...cell, source: cell.source.slice(0, caret).replace(/\n+$/, "") };
  const second = newCell(cell.kind, cell.source.slice(caret).replace(/^\n+/, ""));
  splice(positionOf(id), 1, [first, second], "edit", positionOf(id) + 1);
}

export function mergeWithNext(id: string): void {
  const at = positionOf(id);
  const [cell, next] = currentCells().slice(at, at + 2);
  if (next) splice(at, 2, [{ ...cell, source: `${cell.source}\n\n${next.source}` }]);
}

export function copyCell(id: string): void {
  clipboard = findCell(id);
}

export function pasteCell(at: number): void {
  if (clipboard) splice(at, 0, [{ ...clipboard, id: newId() }]);
}

export function travel(direction: "undo" | "redo"): void {
  const state = getState();
  const last = state[direction].at(-1);
  if (!last) return;
  const inverse = inverseOf(currentCells(), last);
  const opposite = direction === "undo" ? "redo" : "undo";
  commit(inverse, "command", inverse.at, {
    [direction]: state[direction].slice(0, -1),
    [opposite]: [...state[opposite], inverse],
  });
}
