import type { Diagnostic } from "#ir/diagnostic.ts";
import type { Problem } from "../run-state.ts";
import { useRun } from "../run-store.ts";
import type { EditorFeature } from "./feature.ts";
import { cellOf, rangeOf } from "./models.ts";
import { monaco } from "./monaco.ts";
import { placeOf } from "./place.ts";

type Model = monaco.editor.ITextModel;

const { Error: ERROR, Warning, Info } = monaco.MarkerSeverity;
const SEVERITIES = { error: ERROR, warning: Warning, hint: Info } satisfies Record<
  Diagnostic["severity"],
  unknown
>;

/** A cell's own problems, if they were found in the text that it has now. */
function problemsIn(model: Model): Problem[] {
  const cell = cellOf(model);
  return (useRun.getState().problems.get(cell) ?? []).filter(
    ({ diagnostic, sources }) => diagnostic.at.source === cell && sources.get(cell) === model.getValue(),
  );
}

function markerOf(model: Model, { diagnostic, sources }: Problem): monaco.editor.IMarkerData {
  const { severity, message, at, notes = [], hint } = diagnostic;
  const lines = notes.map((note) => `${placeOf(note.at, at.source, sources)}: ${note.message}`);
  return {
    ...rangeOf(model, at),
    severity: SEVERITIES[severity],
    message: [message, ...lines, ...(hint ? [hint] : [])].join("\n"),
  };
}

export const underlineProblems: EditorFeature = ({ cell, model }) => {
  const mark = (): void =>
    monaco.editor.setModelMarkers(
      model,
      "placemat",
      problemsIn(model).map((problem) => markerOf(model, problem)),
    );
  mark();
  return useRun.subscribe(({ problems }, previous) => {
    if (problems.get(cell) !== previous.problems.get(cell) && !model.isDisposed()) mark();
  });
};

monaco.languages.registerCodeActionProvider("python", {
  provideCodeActions(model, range) {
    const actions = problemsIn(model).flatMap(
      ({ diagnostic: { at, fix } }): monaco.languages.CodeAction[] => {
        if (
          fix?.at.source !== at.source ||
          !monaco.Range.areIntersectingOrTouching(rangeOf(model, at), range)
        )
          return [];
        const textEdit = { range: rangeOf(model, fix.at), text: fix.replacement };
        const edits = [{ resource: model.uri, versionId: model.getVersionId(), textEdit }];
        return [{ title: fix.title, kind: "quickfix", isPreferred: true, edit: { edits } }];
      },
    );
    return { actions, dispose() {} };
  },
});
