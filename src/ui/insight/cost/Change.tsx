import type { ReactNode } from "react";
import type { Metric } from "#engine/insight/cost-sheet.ts";
import { formatBytes, formatCount } from "#ui/inspector/format.ts";

/** How much an amount has grown since the pinned version. Nothing, if it has not or either is unknown. */
export function Change({ metric, by }: { readonly metric: Metric; readonly by: number }): ReactNode {
  if (!by) return null;
  const size = Math.abs(by);
  const text =
    metric === "error"
      ? size.toExponential(0)
      : /bytes$/i.test(metric)
        ? formatBytes(size)
        : formatCount(size);
  return (
    <span className="cost-change" data-worse={by > 0}>
      {by > 0 ? "+" : "−"}
      {text}
    </span>
  );
}
