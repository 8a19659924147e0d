import { useView } from "../inspector/view-store.ts";
import { type EditorFeature, reveal } from "./feature.ts";
import { rangeOf } from "./models.ts";
import { selectText, spanInText } from "./selection.ts";

/** Moving the caret selects that line's ops, and selecting an op anywhere else lights up its source. */
export const linkSelection: EditorFeature = ({ monaco, cell, model, editor }) => {
  editor.onDidChangeCursorSelection(({ selection, source, modelVersionId, oldModelVersionId }) => {
    if ((source !== "mouse" && source !== "keyboard") || modelVersionId !== oldModelVersionId) return;
    const [start, end] = [selection.getStartPosition(), selection.getEndPosition()];
    selectText(cell, model.getValue(), model.getOffsetAt(start), model.getOffsetAt(end));
  });

  const decorations = editor.createDecorationsCollection();
  const stickiness = monaco.editor.TrackedRangeStickiness.NeverGrowsWhenTypingAtEdges;
  const highlight = (isNew: boolean): void => {
    const { span, selection } = useView.getState();
    const place = span?.source === cell && !model.isDisposed() && spanInText(span, model.getValue());
    if (!place) {
      decorations.clear();
      return;
    }
    const range = rangeOf(model, place);
    const isCaret = selection?.kind === "source" && !selection.isPicked;
    decorations.set([
      { range, options: { linesDecorationsClassName: "selected-line", stickiness } },
      ...(isCaret ? [] : [{ range, options: { className: "selected-span", stickiness } }]),
    ]);
    if (isNew && !isCaret) reveal(editor, range.getStartPosition());
  };
  highlight(false);
  return useView.subscribe(({ span }, previous) => {
    if (span !== previous.span) highlight(true);
  });
};
