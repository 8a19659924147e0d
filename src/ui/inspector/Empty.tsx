import type { ReactNode } from "react";
import { appendCode } from "#ui/document/document-store.ts";
import { useRun } from "#ui/run-store.ts";
import type { TabProps } from "./tabs.ts";
import { useView } from "./view-store.ts";

const STARTER = `import pymoose as pm

alice = pm.host_placement("alice")
bob = pm.host_placement("bob")
carole = pm.host_placement("carole")
secret = pm.replicated_placement("secret", [alice, bob, carole])

@pm.computation
def product(
    x: pm.Argument(alice, dtype=pm.fixed(14, 23)),
    y: pm.Argument(bob, dtype=pm.fixed(14, 23)),
):
    with secret:
        z = x * y
    with carole:
        return pm.cast(z, dtype=pm.float64)

pm.LocalMooseRuntime(["alice", "bob", "carole"]).set_default()
print(product(1.5, 4.0))`;

export function NoComputation(): ReactNode {
  const isRunning = useRun((run) => run.running);
  if (isRunning) return <div className="inspector-empty inspector-waiting">Running…</div>;
  return (
    <div className="inspector-empty">
      <h2>No computation yet</h2>
      <p>Define one, and this side shows where it runs, what it costs and who learns what.</p>
      <pre>{STARTER}</pre>
      <button type="button" className="button outlined" onClick={() => appendCode(STARTER)}>
        Start from this
      </button>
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
