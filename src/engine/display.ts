// What a cell shows besides its prints: its last value, and its figures.
import { type Task, wait } from "#ir/task.ts";
import type { Figure } from "#libraries/matplotlib/figure.ts";
import { Artist, Drawable, figures, showFigures } from "#libraries/matplotlib/state.ts";
import { itemsOf } from "#python/convert.ts";
import { repr } from "#python/text.ts";
import { typeOf, type Value } from "#python/values.ts";
import type { ArrayDisplay } from "./display-array.ts";
import type { ComputationDisplay } from "./display-computation.ts";

export type Display =
  | { readonly kind: "text"; readonly text: string }
  | { readonly kind: "figure"; readonly figure: Figure }
  | ArrayDisplay
  | ComputationDisplay;

/** Ends a cell as Jupyter does: with its last value, unless a semicolon hides it, and then its open figures. */
export function* displayEnd(source: string, value: Value, show: (display: Display) => void): Task<void> {
  const { open } = figures();
  if (value instanceof Drawable && !open.includes(value)) open.push(value);
  const isPlotted = [value, ...(itemsOf(value) ?? [])].some((each) => each instanceof Artist);
  if (value !== null && !isPlotted && !endsInSemicolon(source)) {
    show((yield* richDisplay(value)) ?? { kind: "text", text: yield* repr(value) });
  }
  showFigures();
}

function endsInSemicolon(source: string): boolean {
  const lastLine = source.split("\n").findLast((line) => !/^\s*(#|$)/.test(line));
  return /^[^#]*;\s*(#[^"']*)?$/.test(lastLine ?? "");
}

/** A library's displays load only for a value of its own, so that plain Python waits for neither. */
function* richDisplay(value: Value): Task<Display | undefined> {
  const [library] = typeOf(value).layout.module.split(".");
  if (library === "numpy") return yield* (yield* wait(import("./display-array.ts"))).displayArray(value);
  if (library === "pymoose")
    return yield* (yield* wait(import("./display-computation.ts"))).displayComputation(value);
  return undefined;
}
