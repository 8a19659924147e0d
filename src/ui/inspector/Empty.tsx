import type { ReactNode } from "react";
import { useRun } from "#ui/run-store.ts";
import type { TabProps } from "./tabs.ts";
import { useView } from "./view-store.ts";

export function NoComputation(): ReactNode {
  const isRunning = useRun((run) => run.running);
  if (isRunning) return <div className="inspector-empty inspector-waiting">Running…</div>;
  return (
    <div className="inspector-empty">
      <h2>No computation yet</h2>
      <p>Define one, and this side shows where it runs, what it costs and who learns what.</p>
      <pre>
        {`@pm.computation
def double(x: pm.Argument(alice, dtype=pm.float64)):
    with bob:
        return pm.add(x, x)`}
      </pre>
    </div>
  );
}

export function NoPhysicalGraph({ evaluation }: TabProps): ReactNode {
  return (
    <div className="inspector-empty">
      <h2>No physical graph yet</h2>
      <p>
        What the hosts send depends on the shapes of the inputs. If <code>{evaluation.name}</code> has no
        error, run it:
      </p>
      <pre>{`runtime.evaluate_computation(${evaluation.name}, arguments={…})`}</pre>
      <p>Or give each argument a shape, in which a length may be a name:</p>
      <pre>{'pm.Argument(alice, dtype=pm.float64, shape=(100, "n"))'}</pre>
      <button type="button" className="button outlined" onClick={() => useView.setState({ tab: "Logical" })}>
        Show the logical graph
      </button>
    </div>
  );
}
