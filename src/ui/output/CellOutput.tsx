import "./output.css";
import { dequal } from "dequal";
import { lazy, memo, type ReactNode, Suspense } from "react";
import type { Output, RunState } from "../run-state.ts";
import { useRun } from "../run-store.ts";
import { Boundary } from "../shell/Boundary.tsx";
import { PrintedText } from "./PrintedText.tsx";
import { Problems } from "./Problems.tsx";

const ArrayView = lazy(() => import("./ArrayView.tsx"));
const FigureView = lazy(() => import("./FigureView.tsx"));

const NONE: readonly Output[] = [];

/** What a cell gave before it failed or was stopped, or has given so far in a slow run. */
function partialOutputs({ latest, running, slow, ending }: RunState, cell: string): readonly Output[] {
  const isShown = running ? slow : ending?.kind !== "waiting";
  return isShown && latest.cell === cell && latest.outputs.length > 0 ? latest.outputs : NONE;
}

/** Whether a cell that failed got no further than it had before, so that its old outputs say it all. */
function repeats(partial: readonly Output[], outputs: readonly Output[]): boolean {
  return partial.every((output, position) => {
    const old = outputs[position];
    const isPrint = output.kind === "stdout" && old?.kind === "stdout";
    return isPrint ? old.text.startsWith(output.text) : dequal(output, old);
  });
}

/** A playground keeps its output this tall, so that errors that come and go while typing do not shake the editor. */
function recordTallest(element: HTMLDivElement): () => void {
  let tallest = 0;
  const observer = new ResizeObserver(([{ borderBoxSize }]) => {
    tallest = Math.max(tallest, borderBoxSize[0].blockSize);
    element.style.setProperty("--tallest", `${tallest}px`);
  });
  observer.observe(element);
  return () => observer.disconnect();
}

export const CellOutput = memo(function CellOutput({ cell }: { readonly cell: string }): ReactNode {
  const outputs = useRun((run) => run.outputs.get(cell) ?? NONE);
  const partial = useRun((run) => partialOutputs(run, cell));
  const problems = useRun((run) => run.problems.get(cell));
  const isStale = useRun((run) => run.staleCells.has(cell) || (run.slow && !run.latest.finished.has(cell)));
  const isLive = useRun((run) => run.slow && run.latest.cell === cell && !run.latest.finished.has(cell));

  const showsPartial = isLive ? partial.length > 0 : !repeats(partial, outputs);
  const showsLast = outputs.length > 0 && !(isLive && showsPartial);
  return (
    <div ref={recordTallest} className="cell-output">
      {showsPartial && <Outputs outputs={partial} />}
      {problems && <Problems cell={cell} problems={problems} />}
      {showsLast && (
        <div className={isStale ? "result out-of-date" : "result"}>
          {isStale && <span className="tag">Out of date</span>}
          <Outputs outputs={outputs} />
        </div>
      )}
    </div>
  );
});

const Outputs = memo(function Outputs({ outputs }: { readonly outputs: readonly Output[] }): ReactNode {
  return outputs.map((output, position) => (
    // biome-ignore lint/suspicious/noArrayIndexKey: an output has no identity but its position.
    <Boundary key={position} name="This output" subject={output}>
      <Suspense>
        <OutputView output={output} />
      </Suspense>
    </Boundary>
  ));
});

const OutputView = memo(function OutputView({ output }: { readonly output: Output }): ReactNode {
  switch (output.kind) {
    case "array":
      return <ArrayView array={output} />;
    case "figure":
      return <FigureView figure={output.figure} />;
    case "computation":
      // As an image, nothing in the drawing can act on the page.
      return (
        <img
          className="computation"
          alt={`The graph of ${output.name}`}
          src={`data:image/svg+xml,${encodeURIComponent(output.svg)}`}
        />
      );
    default:
      return <PrintedText className={output.kind} text={output.text} />;
  }
});
