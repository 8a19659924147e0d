import { Eye } from "lucide-react";
import type { ReactNode } from "react";
import type { EvaluationSummary, KernelSummary } from "#engine/results.ts";
import { useRun } from "#ui/run-store.ts";
import { formatBytes, formatCount, plural } from "./format.ts";
import type { KernelProps, TabProps } from "./tabs.ts";
import { choose, chooseKernel, useView } from "./view-store.ts";

/** Which computation is shown, what it costs in all, and through whose eyes it is seen. */
export function Heading({ evaluation }: TabProps): ReactNode {
  const isStale = useRun((run) => run.stale);
  return (
    <div className="inspector-heading">
      <Choice shown={evaluation} />
      <Totals evaluation={evaluation} />
      <div className="inspector-aside">
        {isStale ? (
          <Stale />
        ) : (
          <span
            className="inspector-simulated"
            title="Every host is simulated in this page, and its masks come from the notebook's seed. Nothing here protects real data."
          >
            Seeded simulation
          </span>
        )}
        <Viewer evaluation={evaluation} />
      </div>
    </div>
  );
}

export function KernelHeading({ kernel }: KernelProps): ReactNode {
  const isStale = useRun((run) => run.stale);
  return (
    <div className="inspector-heading">
      <Choice shown={kernel} />
      <code className="inspector-signature clipped" title={kernel.signature}>
        {kernel.types.join(", ")}
      </code>
      <div className="inspector-aside">{isStale && <Stale />}</div>
    </div>
  );
}

function Stale(): ReactNode {
  return (
    <span className="inspector-stale" title="The text has changed since this was computed.">
      Out of date
    </span>
  );
}

/** The computations, and then the kernels. */
function Choice({ shown }: { readonly shown: EvaluationSummary | KernelSummary }): ReactNode {
  const [evaluations, kernels] = [useRun((run) => run.evaluations), useRun((run) => run.kernels)];
  const all = [...evaluations, ...kernels];
  if (all.length === 1) return <h2 className="inspector-name">{shown.name}</h2>;

  const runs = new Map<string, number>();
  const options = all.map(({ id, name }, position) => {
    const run = (runs.get(name) ?? 0) + 1;
    runs.set(name, run);
    return (
      <option key={id} value={position}>
        {run === 1 ? name : `${name} (${run})`}
      </option>
    );
  });
  const show = (position: number): void =>
    position < evaluations.length ? choose(position) : chooseKernel(position - evaluations.length);
  return (
    <select
      className="field inspector-name"
      aria-label={kernels.length > 0 ? "Computation or kernel" : "Computation"}
      value={all.indexOf(shown)}
      onChange={({ target }) => show(Number(target.value))}
    >
      {options.slice(0, evaluations.length)}
      {kernels.length > 0 && <optgroup label="Kernels">{options.slice(evaluations.length)}</optgroup>}
    </select>
  );
}

function Totals({ evaluation: { cost, maxError, logicalOps } }: TabProps): ReactNode {
  return (
    <ul className="inspector-totals" aria-label="Totals">
      {cost ? (
        <>
          <li title="The most messages that must travel one after another, set-up included">
            <b>{formatCount(cost.rounds)}</b> {plural(cost.rounds, "round")}
          </li>
          <li
            title={`The payload of ${formatCount(cost.messages)} ${plural(cost.messages, "message")}, set-up included`}
          >
            {Number.isNaN(cost.bytes) ? (
              <>
                bytes depend on <b>{cost.dependsOn.join(", ") || "the data"}</b>
              </>
            ) : (
              <>
                <b>{formatBytes(cost.bytes)}</b> sent
              </>
            )}
          </li>
        </>
      ) : (
        <li>
          <b>{formatCount(logicalOps)}</b> {plural(logicalOps, "op")}
        </li>
      )}
      {maxError !== undefined && (
        <li title="The largest gap between an output and the same computation in the clear">
          error <b>{maxError === 0 ? 0 : maxError.toExponential(0)}</b>
        </li>
      )}
    </ul>
  );
}

function Viewer({ evaluation: { hosts } }: TabProps): ReactNode {
  const position = useView(({ viewer }) => (viewer === null ? -1 : hosts.indexOf(viewer)));
  return (
    <label className="inspector-viewer" data-active={position >= 0} title="Dim what one host cannot see">
      <Eye aria-hidden />
      <select
        aria-label="View as"
        value={position}
        onChange={({ target }) => useView.setState({ viewer: hosts[Number(target.value)] ?? null })}
      >
        <option value={-1}>All hosts</option>
        {hosts.map((host, index) => (
          <option key={host} value={index}>
            View as {host}
          </option>
        ))}
      </select>
    </label>
  );
}
