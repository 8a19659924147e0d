/** Turns an uncaught exception into a diagnostic. */
import type { Diagnostic, Note, Span } from "#ir/diagnostic.ts";
import type { Task } from "#ir/task.ts";
import { itemsOf } from "../convert.ts";
import { closestName, type ErrorDetails, type PyException, type Traceback } from "../errors.ts";
import { unless } from "../iteration.ts";
import { currentRun, currentSpan } from "../run.ts";
import { str } from "../text.ts";

/** A place in a function. A comprehension has no name, as it belongs to the function around it. */
interface Caller {
  readonly at: Span;
  readonly functionName: string;
}

const MOST_CALLERS = 8;

/** Notes for the calls that led to the first of `frames`, which go from the innermost outwards. */
export function callerNotes(frames: readonly Caller[]): Note[] {
  const calls: { at: Span; callee: string; times: number }[] = [];
  for (let index = 1; index < frames.length; index++) {
    const { at } = frames[index];
    const callee = frames[index - 1].functionName;
    const earlier = calls.find((call) => call.at === at && call.callee === callee);
    if (earlier) earlier.times++;
    else if (callee !== "" && callee !== "<genexpr>") calls.push({ at, callee, times: 1 });
  }
  if (calls.length > MOST_CALLERS) calls.splice(MOST_CALLERS / 2, calls.length - MOST_CALLERS);
  return calls.map(({ at, callee, times }) => {
    const what =
      callee === "<module>"
        ? "The module was imported"
        : `${callee.replace("<lambda>", "The lambda")} was called`;
    return { message: `${what} here${times > 1 ? `, ${times} times` : ""}.`, at };
  });
}

function innermostFirst(exception: PyException): Traceback[] {
  const frames: Traceback[] = [];
  for (let frame = exception.traceback; frame; frame = frame.inner) frames.push(frame);
  return frames.reverse();
}

/** The last line of a traceback, such as `KeyError: 'b'`. */
export function* summarise(exception: PyException): Task<string> {
  const { type } = exception;
  const text = (yield* unless("Exception", () => str(exception))) ?? "<exception str() failed>";
  const name = type.module === "__main__" ? type.qualifiedName : type.fullName;
  return text === "" ? name : `${name}: ${text}`;
}

export function* diagnose(exception: PyException): Task<Diagnostic> {
  const { misspelt, ...details } = exception.details;
  const frames = innermostFirst(exception);
  const at = details.at ?? frames[0]?.at ?? currentSpan();
  const notes = [...(details.notes ?? [])];
  for (const note of itemsOf(exception.attributes.get("__notes__") ?? null) ?? []) {
    notes.push({ message: yield* str(note), at });
  }
  notes.push(...callerNotes(frames));

  const earlier = exception.cause ?? (exception.suppressContext ? null : exception.context);
  const [origin] = earlier ? innermostFirst(earlier) : [];
  if (earlier && origin) {
    const relation = exception.cause ? "It was caused by" : "It was raised while handling";
    notes.push({ message: `${relation} ${yield* summarise(earlier)}`, at: origin.at });
  }
  return {
    severity: "error",
    code: exception.type.name.replace(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, "-").toLowerCase(),
    ...(misspelt && suggest(misspelt, at)),
    ...details,
    message: details.message ?? (yield* summarise(exception)),
    at,
    notes,
  };
}

function suggest(
  { name, candidates }: NonNullable<ErrorDetails["misspelt"]>,
  at: Span,
): Pick<Diagnostic, "hint" | "fix"> {
  const replacement = closestName(name, candidates());
  if (replacement === undefined) return {};
  const hint = `Did you mean '${replacement}'?`;
  const text = currentRun().sources.get(at.source)?.slice(at.start, at.end) ?? "";
  const words = [...text.matchAll(/(\p{ID_Continue}+)(\s*=(?!=))?/gu)].filter((match) => match[1] === name);
  // A keyword argument is followed by `=`; an attribute comes last in its expression.
  const word = words.findLast((match) => match[2]) ?? words.at(-1);
  if (!word) return { hint };
  const start = at.start + word.index;
  return {
    hint,
    fix: { title: `Change to '${replacement}'`, at: { ...at, start, end: start + name.length }, replacement },
  };
}
