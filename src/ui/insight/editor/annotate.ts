// Draws what the last run found beside a cell's text: costs by line, coloured `with` blocks and inline hints.
import "./annotations.css";
import type { Annotations, Block, ExpressionNote } from "#engine/insight/annotations.ts";
import type { EvaluationId } from "#engine/results.ts";
import type { EditorFeature } from "#ui/editor/feature.ts";
import { monaco } from "#ui/editor/monaco.ts";
import { reportUnlessReplaced } from "#ui/inspector/ask.ts";
import { hostColour } from "#ui/inspector/hosts.ts";
import { shownEvaluation, useView } from "#ui/inspector/view-store.ts";
import { useRun } from "#ui/run-store.ts";
import { insight } from "#ui/worker-client.ts";
import { afterLine, CostGutter } from "./cost-gutter.ts";
import { useHints } from "./hints-store.ts";

type Model = monaco.editor.ITextModel;
type Decoration = monaco.editor.IModelDeltaDecoration;

/** A notebook that runs many computations annotates the one that is shown and the latest of these many others. */
const MAX_OTHERS = 12;
/** The graph goes first, and news of a run that comes close together makes one question. */
const DELAY_MS = 60;

const notes = new WeakMap<Model, { readonly version: number; readonly all: readonly Annotations[] }>();

/** What is known of the expressions in a model's text as it is now: those of the shown computation first. */
export function expressionsIn(model: Model): (readonly ExpressionNote[])[] {
  const known = notes.get(model);
  return known?.version === model.getAlternativeVersionId()
    ? known.all.map(({ expressions }) => expressions)
    : [];
}

/** The evaluations that came from this very text, and the last of each name, with the shown one first. */
function evaluationsOf(cell: string, text: string): EvaluationId[] | undefined {
  const { latest, running, ending } = useRun.getState();
  const isOver = !running && ending?.kind === "done";
  if (latest.sources.get(cell) !== text || (latest.evaluations.length === 0 && !isOver)) return undefined;
  const shown = latest.evaluations.find(({ id }) => id === shownEvaluation()?.id);
  const others = [...new Map(latest.evaluations.map(({ name, id }) => [name, id]))]
    .filter(([name]) => name !== shown?.name)
    .map(([, id]) => id);
  return [...(shown ? [shown.id] : []), ...others.slice(-MAX_OTHERS)];
}

/** Of several computations that share a line, the first has its say. */
function firstByKey<Item>(items: readonly Item[], keyOf: (item: Item) => number): Item[] {
  return [...new Map(items.toReversed().map((item) => [keyOf(item), item])).values()];
}

/** Each line takes the colour of the innermost block around it. */
function blockDecorations(blocks: readonly Block[]): Decoration[] {
  const tones = new Map<number, string>();
  for (const { firstLine, lastLine, kind, host } of blocks.toSorted(
    (one, other) => one.firstLine - other.firstLine,
  )) {
    const tone = host === undefined ? kind : hostColour(host).replace(/^var\(--|\)$/g, "");
    for (let line = firstLine; line <= lastLine; line++) tones.set(line, tone);
  }
  const decorations: Decoration[] = [];
  for (const [first, tone] of tones) {
    if (tones.get(first - 1) === tone) continue;
    let last = first;
    while (tones.get(last + 1) === tone) last++;
    const options = { isWholeLine: true, className: `with-block with-${tone}` };
    decorations.push({ range: new monaco.Range(first, 1, last, 1), options });
  }
  return decorations;
}

/** One hint for each line: that of the outermost expression that ends on it. */
function hintDecorations(model: Model, all: readonly Annotations[]): Decoration[] {
  const lineOf = ({ at }: ExpressionNote): number => model.getPositionAt(at.end).lineNumber;
  const candidates = all.flatMap(({ expressions }) =>
    expressions.filter(({ types }) => types[0] !== "unit").toReversed(),
  );
  return firstByKey(candidates, lineOf).map((note) =>
    afterLine(model, lineOf(note), ` ${note.types.join(" | ")} @${note.placement}`, "inline-hint"),
  );
}

/** While the text is ahead of the last run, the old decorations stay and move with it. */
export const annotate: EditorFeature = ({ cell, model, editor }) => {
  const decorations = editor.createDecorationsCollection();
  const gutter = new CostGutter(editor, model);
  let isLive = true;
  let timer: number | undefined;

  function draw(): void {
    const known = notes.get(model);
    if (known?.version !== model.getAlternativeVersionId()) return;
    const { all } = known;
    const [blocks, costs] = [all.flatMap((each) => each.blocks), all.flatMap((each) => each.costs)];
    const hints = useHints.getState().isOn ? hintDecorations(model, all) : [];
    decorations.set([...blockDecorations(firstByKey(blocks, ({ firstLine }) => firstLine)), ...hints]);
    gutter.show(firstByKey(costs, ({ line }) => line));
  }

  function refresh(): void {
    const ids = model.isDisposed() ? undefined : evaluationsOf(cell, model.getValue());
    if (!ids) return;
    const version = model.getAlternativeVersionId();
    insight()
      .annotations(ids, cell)
      .then((all) => {
        if (!isLive || model.isDisposed()) return;
        notes.set(model, { version, all });
        draw();
      })
      .catch((error: unknown) => reportUnlessReplaced(ids[0], error));
  }

  function refreshSoon(): void {
    timer ??= window.setTimeout(() => {
      timer = undefined;
      refresh();
    }, DELAY_MS);
  }

  useHints.setState({ isOffered: true });
  draw();
  refresh();
  const subscriptions = [
    useRun.subscribe(
      (run, before) =>
        (run.evaluations !== before.evaluations || run.ending !== before.ending) && refreshSoon(),
    ),
    useView.subscribe((view, before) => view.chosen !== before.chosen && refresh()),
    useHints.subscribe(draw),
  ];
  return () => {
    isLive = false;
    clearTimeout(timer);
    for (const unsubscribe of subscriptions) unsubscribe();
  };
};
