import type { EditorFeature } from "#ui/editor/feature.ts";
import { setBreakpoints, useStepper } from "../run/stepper.ts";

/** A click on a line's number, or F9, makes the Run tab stop where that line's ops begin. It moves with the text. */
export const breakpoints: EditorFeature = ({ monaco, cell, editor }) => {
  const decorations = editor.createDecorationsCollection();
  const options = {
    lineNumberClassName: "breakpoint",
    stickiness: monaco.editor.TrackedRangeStickiness.NeverGrowsWhenTypingAtEdges,
  };
  const stored = (): readonly number[] => useStepper.getState().breakpoints.get(cell) ?? [];
  const show = (lines: readonly number[]): void => {
    const model = editor.getModel();
    const present = lines.filter((line) => line <= (model?.getLineCount() ?? 0));
    // Anchored at its first character, so that a new line typed before that pushes it down.
    const ranges = present.map((line) => {
      const column = model?.getLineFirstNonWhitespaceColumn(line) || 1;
      return new monaco.Range(line, column, line, column + 1);
    });
    decorations.set(ranges.map((range) => ({ range, options })));
  };
  const toggle = (line: number): void => {
    setBreakpoints(
      cell,
      stored().includes(line) ? stored().filter((each) => each !== line) : [...stored(), line],
    );
    show(stored());
  };

  show(stored());
  editor.updateOptions({ selectOnLineNumbers: false });
  editor.onMouseDown(({ target, event }) => {
    const isNumber = target.type === monaco.editor.MouseTargetType.GUTTER_LINE_NUMBERS;
    if (isNumber && event.leftButton) toggle(target.position.lineNumber);
  });
  editor.onKeyDown((event) => {
    if (event.keyCode === monaco.KeyCode.F9) toggle(editor.getPosition()?.lineNumber ?? 1);
  });
  editor.onDidChangeModelContent(() => {
    if (decorations.length > 0)
      setBreakpoints(cell, [...new Set(decorations.getRanges().map((range) => range.startLineNumber))]);
  });
  return () => decorations.clear();
};
