import { TriangleAlert, Wand } from "lucide-react";
import type { CSSProperties, ReactNode } from "react";
import type { DesignSheet } from "#engine/hardware/hardware.ts";
import type { KernelSummary } from "#engine/results.ts";
import type { LoopEstimate } from "#fpga/estimate-types.ts";
import { formatWhole } from "./figures.ts";
import { Words } from "./parts.tsx";
import { applyEdits, lineNumberOf, pick, useCanEdit, useIsSelected } from "./source.ts";

function figure(value: number | null): string {
  return value === null ? "–" : formatWhole(value);
}

/** The reason starts with the II, which has a column of its own. */
function sentenceOf({ reason }: LoopEstimate): string {
  return reason.replace(/^\d+: (.)/, (_, first: string) => first.toUpperCase());
}

/** Each loop with its II, the reason for it, and the pragmas that would help. An engine's trips vary by op. */
export function Loops({
  kernel,
  sheet: { loops, warnings },
}: {
  readonly kernel?: KernelSummary;
  readonly sheet: DesignSheet;
}): ReactNode {
  const isSelected = useIsSelected(kernel);
  const canEdit = useCanEdit(kernel);
  return (
    <div className="fpga-body">
      {warnings.map(({ message, hint = "", at }) => (
        <button
          key={`${at.start} ${message}`}
          type="button"
          className="plain-button fpga-warning"
          onClick={() => pick(at)}
        >
          <TriangleAlert role="img" aria-label="Warning" />
          <span>
            Line {lineNumberOf(kernel, at)}: <Words text={`${message} ${hint}`} />
          </span>
        </button>
      ))}
      {loops.length === 0 ? (
        <p className="insight-note">This kernel has no loops.</p>
      ) : (
        <table className="fpga-table" aria-label="Loops">
          <thead>
            <tr>
              <th scope="col">Loop</th>
              <th scope="col" title="The cycles from the start of one iteration to the start of the next">
                II
              </th>
              {kernel && <th scope="col">Trips</th>}
              <th scope="col" className="fpga-wide" title="The cycles of one iteration">
                Depth
              </th>
              {kernel && <th scope="col">Cycles</th>}
            </tr>
          </thead>
          {loops.map((loop, position) => (
            <tbody
              // biome-ignore lint/suspicious/noArrayIndexKey: a function that is called twice gives loops with one span.
              key={position}
              aria-current={isSelected(loop.at)}
              style={{ "--level": loop.level } as CSSProperties}
            >
              <tr>
                <th scope="row">
                  <button type="button" className="plain-button fpga-label" onClick={() => pick(loop.at)}>
                    <span className="line-number">{lineNumberOf(kernel, loop.at)}</span>
                    <code className="clipped fpga-nested">{loop.label}</code>
                    <small>
                      {loop.form}
                      {loop.unroll > 1 && loop.form !== "unrolled" && `, unrolled ×${loop.unroll}`}
                    </small>
                  </button>
                </th>
                <td>
                  {loop.ii === null ? (
                    "–"
                  ) : (
                    <b className="fpga-ii" data-limited={loop.limitedBy !== null}>
                      {loop.ii}
                    </b>
                  )}
                </td>
                {kernel && <td>{formatWhole(loop.trips)}</td>}
                <td className="fpga-wide">{figure(kernel || loop.ii ? loop.depth : null)}</td>
                {kernel && <td>{figure(loop.cycles)}</td>}
              </tr>
              <tr>
                <td colSpan={kernel ? 5 : 3} className="fpga-reason">
                  <span>
                    <Words text={sentenceOf(loop)} />
                  </span>
                  {loop.fixes.map((fix) => (
                    <button
                      key={fix.title}
                      type="button"
                      className="button small outlined"
                      disabled={!canEdit([fix])}
                      onClick={() => applyEdits([fix])}
                    >
                      <Wand aria-hidden />
                      <span>
                        <Words text={fix.title} />
                      </span>
                    </button>
                  ))}
                </td>
              </tr>
            </tbody>
          ))}
        </table>
      )}
    </div>
  );
}
