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

function badgeOf({ line, text, weight }: Costs[number]): HTMLElement {
  const badge = Object.assign(document.createElement("span"), { className: "line-cost", textContent: text });
  badge.dataset.line = String(line);
  // The root keeps small costs in sight beside a large one.
  badge.style.setProperty("--heat-share", String(Math.sqrt(weight)));
  return badge;
}

/** A column of costs at an editor's right edge. Each keeps to its line as the text is edited. */
export class CostGutter {
  private readonly element = document.createElement("div");
  private readonly anchors: monaco.editor.IEditorDecorationsCollection;
  /** Blanks after the lines that reach a badge, which wrap and so give it a row of its own. */
  private readonly spacers: monaco.editor.IEditorDecorationsCollection;
  private costs: Costs = [];
  /** Where each cost stands in the text as it is now. */
  private lines: number[] = [];
  /** By position in the costs. */
  private readonly badges = new Map<number, HTMLElement>();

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
    this.badges.clear();
    element.replaceChildren();
    this.makeRoom();
  }

  private makeRoom(): void {
    const { editor, model, costs } = this;
    this.lines = this.anchors.getRanges().map(({ startLineNumber }) => startLineNumber);
    const { wrappingColumn } = editor.getOption(monaco.editor.EditorOption.wrappingInfo);
    const hintLengths = new Map<number, number>();
    for (const { range, options } of model.getInjectedTextDecorations())
      if (options.after?.inlineClassName) hintLengths.set(range.endLineNumber, options.after.content.length);
    const spacers = this.lines.flatMap((line, position) => {
      const room = costs[position].text.length + MARGIN;
      const reaches = model.getLineLength(line) + (hintLengths.get(line) ?? 0) + room > wrappingColumn;
      return reaches ? afterLine(model, line, " ".repeat(room)) : [];
    });
    this.spacers.set(spacers);
    this.place();
  }

  /** Only the lines in the editor's box have badges, as a cell may have thousands. */
  private place(): void {
    const { editor, element, badges } = this;
    const [visible] = editor.getVisibleRanges();
    for (const [position, line] of this.lines.entries()) {
      if (
        !visible ||
        line > this.model.getLineCount() ||
        line < visible.startLineNumber - 1 ||
        line > visible.endLineNumber + 1
      ) {
        badges.get(position)?.remove();
        badges.delete(position);
        continue;
      }
      const badge = badges.get(position) ?? element.appendChild(badgeOf(this.costs[position]));
      badges.set(position, badge);
      badge.style.top = `${editor.getBottomForLineNumber(line) - editor.getScrollTop()}px`;
    }
  }
}
