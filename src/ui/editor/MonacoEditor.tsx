import { type ReactNode, useLayoutEffect, useRef, useState } from "react";
import type { Cell } from "#formats/notebook.ts";
import { findCell, focusNeighbour, splitCell, useDocument } from "../document/document-store.ts";
import { EDITOR_FEATURES } from "../insight/features.ts";
import type { EditorProps } from "./Editor.tsx";
import { reveal } from "./feature.ts";
import { modelOf, rangeOf } from "./models.ts";
import { monaco } from "./monaco.ts";

type CodeEditor = monaco.editor.IStandaloneCodeEditor;

/** The measurements match `.listing` in editor.css. */
const OPTIONS: monaco.editor.IStandaloneEditorConstructionOptions = {
  automaticLayout: true,
  // It parses the whole text in one task, and a Moose file runs to megabytes. Models hear only this spelling.
  ...{ "bracketPairColorization.enabled": false },
  contextmenu: false,
  fixedOverflowWidgets: true,
  folding: false,
  fontFamily: getComputedStyle(document.body).getPropertyValue("--font-code"),
  fontSize: 12.5,
  hideCursorInOverviewRuler: true,
  lightbulb: { enabled: monaco.editor.ShowLightbulbIconMode.Off },
  lineDecorationsWidth: 14,
  lineHeight: 20,
  lineNumbersMinChars: 4,
  minimap: { enabled: false },
  overviewRulerBorder: false,
  overviewRulerLanes: 0,
  padding: { top: 10, bottom: 10 },
  renderLineHighlightOnlyWhenFocus: true,
  scrollBeyondLastLine: false,
  scrollbar: { alwaysConsumeMouseWheel: false, useShadows: false, verticalScrollbarSize: 8 },
  // Tab goes from cell to cell, and Enter into one.
  tabIndex: -1,
  wordWrap: "on",
  wrappingIndent: "indent",
};

export function MonacoEditor({ cell: { id, kind }, label, selection }: EditorProps): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const [editor, setEditor] = useState<CodeEditor>();
  const focus = useDocument((state) => (state.focus?.cell === id ? state.focus : undefined));
  const obeyed = useRef<typeof focus>(undefined);

  useLayoutEffect(() => {
    const element = box.current as HTMLDivElement;
    const model = modelOf(findCell(id) as Cell);
    const editor = monaco.editor.create(element, { ...OPTIONS, model });
    const fitHeight = (): void => {
      element.style.height = `${editor.getContentHeight()}px`;
      editor.layout();
    };
    editor.onDidContentSizeChange(({ contentHeightChanged }) => contentHeightChanged && fitHeight());
    fitHeight();
    editor.onKeyDown((event) => crossCells(editor, id, event));
    editor.onDidChangeCursorPosition(({ position, source }) => {
      if (source !== "mouse" && editor.hasTextFocus()) reveal(editor, position);
    });
    // An error that appears below must not cover the line that is being typed.
    editor.onDidLayoutChange(
      () =>
        editor.hasTextFocus() &&
        editor.revealPosition(editor.getPosition() as monaco.Position, monaco.editor.ScrollType.Immediate),
    );
    if (selection.current) {
      obeyed.current = useDocument.getState().focus;
      editor.setSelection(rangeOf(model, selection.current));
      editor.focus();
      selection.current = undefined;
    }
    const features = kind === "code" ? EDITOR_FEATURES : [];
    const cleanUps = features.map((feature) => feature({ monaco, cell: id, model, editor }));
    setEditor(editor);
    return () => {
      for (const cleanUp of cleanUps) cleanUp();
      editor.dispose();
    };
  }, [id, kind, selection]);

  useLayoutEffect(() => editor?.updateOptions({ ariaLabel: label }), [editor, label]);

  useLayoutEffect(() => {
    const model = editor?.getModel();
    if (!editor || !model || focus?.mode !== "edit" || !focus.take || focus === obeyed.current) return;
    if (focus.caret !== undefined) editor.setPosition(model.getPositionAt(focus.caret));
    editor.focus();
    reveal(editor, editor.getPosition() as monaco.Position);
  }, [editor, focus]);

  return <div ref={box} className="monaco-box" />;
}

/** The keys that leave a cell from inside its text: the arrows at its edges, and Ctrl+Shift+Minus to split it. */
function crossCells(editor: CodeEditor, cell: string, event: monaco.IKeyboardEvent): void {
  const [model, selection] = [editor.getModel(), editor.getSelection()];
  if (!model || !selection || !editor.hasTextFocus()) return;
  const caret = selection.getPosition();
  const topOf = ({ lineNumber, column }: monaco.IPosition): number =>
    editor.getTopForPosition(lineNumber, column);
  const isOnRowOf = (offset: number): boolean => topOf(caret) === topOf(model.getPositionAt(offset));
  const { ctrlKey, shiftKey, altKey, metaKey, keyCode } = event;
  const isChoosing = editor.getDomNode()?.querySelector(".suggest-widget.visible");

  if (ctrlKey && shiftKey && keyCode === monaco.KeyCode.Minus) {
    event.preventDefault();
    splitCell(cell, model.getOffsetAt(caret));
  } else if (!(ctrlKey || shiftKey || altKey || metaKey || isChoosing) && selection.isEmpty()) {
    if (keyCode === monaco.KeyCode.UpArrow && isOnRowOf(0)) focusNeighbour(cell, -1, "edit");
    if (keyCode === monaco.KeyCode.DownArrow && isOnRowOf(model.getValueLength()))
      focusNeighbour(cell, 1, "edit");
  }
}
