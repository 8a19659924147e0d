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
  const element = editor.getDomNode();
  const pane = element?.closest(".cells");
  if (!element || !pane) return;
  // Asking for the position on screen would make Monaco draw itself, in the middle of each key press.
  const inEditor = editor.getTopForPosition(position.lineNumber, position.column) - editor.getScrollTop();
  const top = element.getBoundingClientRect().top + inEditor - pane.getBoundingClientRect().top;
  const height = editor.getOption(monaco.editor.EditorOption.lineHeight);
  const margin = 2 * height;
  pane.scrollTop += Math.min(top - margin, 0) + Math.max(top + height + margin - pane.clientHeight, 0);
}
