import { CircleAlert, Lightbulb, TriangleAlert, Wand } from "lucide-react";
import type { ReactNode } from "react";
import type { Fix, Span } from "#ir/diagnostic.ts";
import { applyFix, findCell, goTo, useDocument } from "../document/document-store.ts";
import { placeOf } from "../editor/place.ts";
import type { Problem } from "../run-state.ts";

const ICONS = { error: CircleAlert, warning: TriangleAlert, hint: Lightbulb };
const MAX_SHOWN = 10;

interface Props {
  readonly cell: string;
  readonly problems: readonly Problem[];
}

export function Problems({ cell, problems }: Props): ReactNode {
  const isError = ({ diagnostic }: Problem): boolean => diagnostic.severity === "error";
  const own = problems.filter(({ under }) => under === cell);
  const ordered = [...own.filter(isError), ...own.filter((problem) => !isError(problem))];
  return (
    <>
      {ordered.slice(0, MAX_SHOWN).map((problem, position) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a problem has no identity but its position.
        <ProblemView key={position} cell={cell} problem={problem} />
      ))}
      {ordered.length > MAX_SHOWN && (
        <div className="omitted">{ordered.length - MAX_SHOWN} more warnings</div>
      )}
    </>
  );
}

function ProblemView({ cell, problem }: { readonly cell: string; readonly problem: Problem }): ReactNode {
  const { severity, message, at, notes = [], hint, fix } = problem.diagnostic;
  const Icon = ICONS[severity];
  const place = (span: Span): ReactNode => (
    <button type="button" className="place" disabled={!findCell(span.source)} onClick={() => goTo(span)}>
      {placeOf(span, cell, problem.sources)}
    </button>
  );
  return (
    <div className={`problem ${severity}`}>
      <Icon role="img" aria-label={severity} />
      <p className="message">
        {place(at)} {message}
      </p>
      {notes.map((note, position) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: the frames of a recursion give identical notes.
        <p key={position} className="note">
          {place(note.at)} {note.message}
        </p>
      ))}
      {hint && <p className="note">{hint}</p>}
      {fix && <FixButton fix={fix} source={problem.sources.get(fix.at.source)} />}
    </div>
  );
}

function FixButton({ fix, source }: { readonly fix: Fix; readonly source: string | undefined }): ReactNode {
  const fits = useDocument(() => findCell(fix.at.source)?.source === source);
  if (source === undefined) return null;
  return (
    <button type="button" className="button small outlined" disabled={!fits} onClick={() => applyFix(fix)}>
      <Wand /> {fix.title}
    </button>
  );
}
