import type { Annotations } from "#engine/insight/annotations.ts";
import { monaco } from "#ui/editor/monaco.ts";

type Costs = Annotations["costs"];

/** The characters that a badge's padding and margins take. */
const MARGIN = 2;

/** Text that the editor shows after a line without its being part of it. No line wraps in the middle of it. */
export function afterLine(
  model: monaco.editor.ITextModel,
  line: number,
  content: string,
  inlineClassName?: string,
): monaco.editor.IModelDeltaDecoration {
  const column = model.getLineMaxColumn(line);
  const after = {
    content: content.replaceAll(" ", "\u00a0"),
    inlineClassName,
    inlineClassNameAffectsLetterSpacing: true,
    cursorStops: monaco.editor.InjectedTextCursorStops.None,
  };
  return { range: new monaco.Range(line, column, line, column), options: { after, showIfCollapsed: true } };
}

/** A column of costs at an editor's right edge. Each keeps to its line as the text is edited. */
export class CostGutter {
  private readonly element = document.createElement("div");
  private readonly anchors: monaco.editor.IEditorDecorationsCollection;
  /** Blanks after the lines that reach a badge, which wrap and so give it a row of its own. */
  private readonly spacers: monaco.editor.IEditorDecorationsCollection;
  private costs: Costs = [];

  constructor(
    private readonly editor: monaco.editor.IStandaloneCodeEditor,
    private readonly model: monaco.editor.ITextModel,
  ) {
    this.anchors = editor.createDecorationsCollection();
    this.spacers = editor.createDecorationsCollection();
    this.element.className = "cost-gutter";
    editor.addOverlayWidget({
      getId: () => "cost-gutter",
      getDomNode: () => this.element,
      getPosition: () => null,
    });
    editor.onDidScrollChange(() => this.place());
    editor.onDidContentSizeChange(() => this.place());
    editor.onDidLayoutChange(() => this.makeRoom());
    editor.onDidChangeModelContent(() => {
      this.element.dataset.stale = "true";
      this.makeRoom();
    });
  }

  show(costs: Costs): void {
    const { model, element } = this;
    this.costs = costs;
    const stickiness = monaco.editor.TrackedRangeStickiness.NeverGrowsWhenTypingAtEdges;
    this.anchors.set(
      costs.map(({ line }) => {
        const column = model.getLineFirstNonWhitespaceColumn(line);
        return { range: new monaco.Range(line, column, line, column + 1), options: { stickiness } };
      }),
    );
    element.dataset.stale = "false";
    element.replaceChildren(
      ...costs.map(({ line, text, weight }) => {
        const badge = Object.assign(document.createElement("span"), {
          className: "line-cost",
          textContent: text,
        });
        badge.dataset.line = String(line);
        // The root keeps small costs in sight beside a large one.
        badge.style.setProperty("--heat-share", String(Math.sqrt(weight)));
        return badge;
      }),
    );
    this.makeRoom();
  }

  private lines(): number[] {
    return this.anchors.getRanges().map(({ startLineNumber }) => startLineNumber);
  }

  private makeRoom(): void {
    const { editor, model, costs } = this;
    const { wrappingColumn } = editor.getOption(monaco.editor.EditorOption.wrappingInfo);
    const hintLength = (line: number): number =>
      model.getLineDecorations(line).find(({ options }) => options.after?.inlineClassName)?.options.after
        ?.content.length ?? 0;
    const spacers = this.lines().flatMap((line, position) => {
      const room = costs[position].text.length + MARGIN;
      const reaches = model.getLineLength(line) + hintLength(line) + room > wrappingColumn;
      return reaches ? afterLine(model, line, " ".repeat(room)) : [];
    });
    this.spacers.set(spacers);
    this.place();
  }

  private place(): void {
    const { editor, element } = this;
    for (const [position, line] of this.lines().entries()) {
      const badge = element.children[position] as HTMLElement | undefined;
      badge?.style.setProperty("top", `${editor.getBottomForLineNumber(line) - editor.getScrollTop()}px`);
    }
  }
}
