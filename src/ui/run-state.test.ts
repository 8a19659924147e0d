import { expect, it } from "vitest";
import type { EvaluationSummary, RunEvent } from "#engine/results.ts";
import { type Ending, ended, NO_RUN, type RunState, received, slowed, started } from "./run-state.ts";

const SOURCES = new Map([
  ["a", ""],
  ["b", ""],
]);
const DONE: Ending = { kind: "done", ms: 1, status: 0 };

const print = (cell: string, text: string): RunEvent => ({ kind: "print", cell, stream: "stdout", text });
const evaluation = (id: number): RunEvent => ({ kind: "evaluation", summary: { id } as EvaluationSummary });
const whole = (cell: string, ...events: RunEvent[]): RunEvent[] => [
  { kind: "cell", cell },
  ...events,
  { kind: "cell-end", cell },
];
const error = (source: string): RunEvent => ({
  kind: "diagnostic",
  diagnostic: { severity: "error", code: "test", message: "no", at: { source, start: 0, end: 0 } },
});
const during = (state: RunState, events: RunEvent[]) => received(started(state, SOURCES), events);
const ids = (state: RunState) => state.evaluations.map(({ id }) => id);

const FIRST = whole("a", print("a", "1"), print("a", "\n"), evaluation(1));
const GOOD = ended(during(NO_RUN, [...FIRST, ...whole("b", print("b", "2\n"), evaluation(2))]), DONE);

it("keeps the old results that a run has not replaced yet, and drops them when it succeeds", () => {
  const running = during(GOOD, whole("a", evaluation(3), evaluation(3)));
  expect(ids(running)).toEqual([3, 2]);
  expect(running.outputs.get("b")).toEqual([{ kind: "stdout", text: "2\n" }]);
  const done = ended(running, DONE);
  expect(ids(done)).toEqual([3]);
  expect([...done.outputs]).toEqual([["a", []]]);
});

it("marks what an error left behind as out of date, until a run replaces it", () => {
  const failed = ended(during(GOOD, [...FIRST, { kind: "cell", cell: "b" }, error("b")]), { kind: "failed" });
  expect(failed).toMatchObject({ stale: true, staleCells: new Set(["b"]), outputs: GOOD.outputs });
  expect(ids(failed)).toEqual([1, 2]);
  const cured = ended(during(failed, [...FIRST, ...whole("b")]), DONE);
  expect(cured).toMatchObject({ stale: false, staleCells: new Set(), problems: new Map() });
});

it("does not renew outputs that came out the same", () => {
  expect(during(GOOD, FIRST).outputs.get("a")).toBe(GOOD.outputs.get("a"));
});

it("shows an error in an imported file under the cell that was running, until the next run proves slow", () => {
  const failed = ended(during(GOOD, [{ kind: "cell", cell: "a" }, error("helper.py")]), { kind: "failed" });
  const next = during(failed, FIRST);
  expect([...next.problems.keys()]).toEqual(["a"]);
  expect(slowed(next).problems.size).toBe(0);
});

it("underlines an error where it is, and explains it under the cell that it ended", () => {
  const { problems } = ended(during(GOOD, [...FIRST, { kind: "cell", cell: "b" }, error("a")]), {
    kind: "failed",
  });
  expect(Object.fromEntries(problems)).toMatchObject({ a: [{ under: "b" }], b: [{ under: "b" }] });
});

it("marks everything as out of date after an edit that starts no run", () => {
  expect(ended(GOOD, { kind: "waiting" })).toMatchObject({ stale: true, staleCells: new Set(["a", "b"]) });
});
