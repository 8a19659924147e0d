import { monaco } from "./monaco.ts";

export interface CellEditor {
  readonly monaco: typeof monaco;
  /** The cell's id, which is the `source` of its spans. */
  readonly cell: string;
  readonly model: monaco.editor.ITextModel;
  readonly editor: monaco.editor.IStandaloneCodeEditor;
}

/**
 * Called each time a code cell gets an editor, which happens as it nears the screen. It returns its clean-up, which
 * need not cover listeners on the editor itself.
 */
export type EditorFeature = (target: CellEditor) => () => void;

/** Scrolls a position into view. The notebook scrolls too, which Monaco's own `reveal` knows nothing of. */
export function reveal(editor: monaco.editor.ICodeEditor, position: monaco.IPosition): void {
  editor.revealPosition(position, monaco.editor.ScrollType.Immediate);
  const place = editor.getScrolledVisiblePosition(position);
  const element = editor.getDomNode();
  const pane = element?.closest(".cells");
  if (!place || !element || !pane) return;
  const top = element.getBoundingClientRect().top + place.top - pane.getBoundingClientRect().top;
  const margin = 2 * place.height;
  pane.scrollTop += Math.min(top - margin, 0) + Math.max(top + place.height + margin - pane.clientHeight, 0);
}
