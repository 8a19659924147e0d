import type { Span } from "#ir/diagnostic.ts";
import { isPausePoint, type NodeId } from "#ir/graph.ts";
import type { Task } from "#ir/task.ts";
import type { Traced } from "#pipeline/evaluation.ts";

/** An op as it stands in the source. A loop or a helper function makes many logical ops of one site. */
export interface Site {
  readonly at: Span;
  /** In rising order. */
  readonly origins: NodeId[];
}

/** The site of each logical op. Sites with the same span differ in their op or their placement. */
export function* findSites({ graph, spans }: Traced): Task<Site[]> {
  const sites = new Map<string, Site>();
  const byOrigin: Site[] = [];
  for (const [origin, at] of spans.entries()) {
    if (isPausePoint(origin)) yield;
    const key = `${at.start} ${at.end} ${graph.op(origin).name} ${at.source}\n${graph.placement(origin).name}`;
    const site = sites.get(key) ?? { at, origins: [] };
    sites.set(key, site);
    site.origins.push(origin);
    byOrigin.push(site);
  }
  return byOrigin;
}
