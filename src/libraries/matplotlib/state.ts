// All that the engine needs of matplotlib. The rest loads only for a program that imports it.
import type { ModuleLoaders } from "#python/native.ts";
import { currentRun, currentSpan, perRun, type Run } from "#python/run.ts";
import { PyObject } from "#python/values.ts";
import type { Figure } from "./figure.ts";

/** A loop can make figures far faster than the page can draw them. */
const MAX_SHOWN = 100;

export const MATPLOTLIB_LOADERS: ModuleLoaders = {
  matplotlib: async () => (await import("./pyplot.ts")).matplotlib,
  "matplotlib.pyplot": async () => (await import("./pyplot.ts")).pyplot,
  "matplotlib.style": async () => (await import("./pyplot.ts")).style,
};

/** Any object of matplotlib's. A cell that ends with one shows the figure, and not the object. */
export abstract class Artist extends PyObject {}

export abstract class Drawable extends Artist {
  abstract draw(): Figure;
}

/** `open` are those that have not been shown or closed. The last is the current one. */
export const figures = perRun(() => ({ open: [] as Drawable[], shown: 0 }));

const sinks = new WeakMap<Run, (figure: Figure) => void>();

/** Says where a run's figures go. Without this they go nowhere, as on the command line. */
export function sendFigures(run: Run, sink: (figure: Figure) => void): void {
  sinks.set(run, sink);
}

/** Shows every open figure and closes it, as Jupyter does at `plt.show()` and at the end of a cell. */
export function showFigures(): void {
  const [state, run] = [figures(), currentRun()];
  for (const each of state.open.splice(0)) {
    const figure = each.draw();
    const sink = sinks.get(run);
    if (!sink || figure.panels.length === 0) continue;
    state.shown += 1;
    if (state.shown <= MAX_SHOWN) sink(figure);
    if (state.shown === MAX_SHOWN + 1) {
      const message = `A run shows its first ${MAX_SHOWN} figures, and this is one more.`;
      run.warn({ severity: "warning", code: "too-many-figures", message, at: currentSpan() });
    }
  }
}
