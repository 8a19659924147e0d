// The tables of the Cost tab and of `placemat report`.
import { group, max } from "d3-array";
import {
  busyRoundsBy,
  bytesBy,
  type Cost,
  costBy,
  type GroupCost,
  type Link,
  type Traffic,
} from "#analyse/cost.ts";
import type { Graph, NodeId } from "#ir/graph.ts";
import { send } from "#ir/ops/messages.ts";
import type { Task } from "#ir/task.ts";
import { formatMeasure } from "#layout/heat.ts";
import type { Selection } from "#layout/selection.ts";
import { formatCount, nodeLabel } from "#layout/words.ts";
import type { Dossier } from "./dossier.ts";
import type { Line } from "./lines.ts";
import { formatPayload } from "./phrases.ts";

export type Grouping = "line" | "op" | "host" | "link";

export type Metric =
  | "rounds"
  | "messages"
  | "onlineBytes"
  | "setupBytes"
  | "bytes"
  | "exportedBytes"
  | "receivedBytes"
  | "ops"
  | "error";

/** NaN stands for bytes that depend on a size that is not known, or for an error that is not measured. */
export type Amounts = Readonly<Partial<Record<Metric, number>>>;

export interface Figures {
  readonly amounts: Amounts;
  readonly texts: Readonly<Partial<Record<Metric, string>>>;
  readonly dependsOn: readonly string[];
}

export interface CostRow extends Figures {
  /** Unique in its table, and the same after an edit elsewhere, so that two versions can be compared. */
  readonly key: string;
  readonly label: string;
  /** For an op: where it runs, and how often. */
  readonly note?: string;
  readonly line?: Line;
  /** For an op: the first that its place in the source makes. */
  readonly origin?: NodeId;
  /** For a host or a link. */
  readonly hosts?: readonly string[];
  readonly selection?: Selection;
}

export interface CostTable {
  readonly by: Grouping;
  readonly columns: readonly { readonly metric: Metric; readonly title: string }[];
  readonly rows: readonly CostRow[];
}

export interface CostSheet {
  /** Its `rounds` include set-up. Those of a row are online. */
  readonly total: Figures;
  readonly onlineRounds: number;
  readonly tables: readonly CostTable[];
}

type Entry = Omit<CostRow, "key">;

const TITLES: Readonly<Record<Metric, string>> = {
  rounds: "Rounds",
  messages: "Messages",
  onlineBytes: "Online",
  setupBytes: "Set-up",
  bytes: "Sent",
  exportedBytes: "As exported",
  receivedBytes: "Received",
  ops: "Host ops",
  error: "Error",
};
const TRAFFIC: readonly Metric[] = ["rounds", "messages", "onlineBytes", "setupBytes", "bytes"];
const FREE: GroupCost = { rounds: 0, messages: 0, bytes: 0, setupBytes: 0, ops: 0, dependsOn: [] };

function formatAmount(metric: Metric, amount: number, dependsOn: readonly string[]): string {
  if (metric === "error")
    return Number.isNaN(amount) ? "" : amount === 0 ? "0" : formatMeasure("error", amount);
  return /bytes$/i.test(metric) ? formatPayload({ bytes: amount, dependsOn }) : formatCount(amount);
}

export function figuresOf({ messages, bytes, setupBytes, dependsOn }: Traffic, more: Amounts = {}): Figures {
  const amounts = { messages, onlineBytes: bytes - setupBytes, setupBytes, bytes, ...more };
  const texts = Object.entries(amounts).map(([metric, amount]) => [
    metric,
    formatAmount(metric as Metric, amount, dependsOn),
  ]);
  return { amounts, texts: Object.fromEntries(texts), dependsOn };
}

function tableOf(by: Grouping, metrics: readonly Metric[], entries: readonly Entry[]): CostTable {
  const counts = new Map<string, number>();
  const rows = entries.map((entry): CostRow => {
    const name = JSON.stringify([by, entry.label, entry.line?.text, entry.hosts]);
    counts.set(name, (counts.get(name) ?? 0) + 1);
    return { ...entry, key: `${name} ${counts.get(name)}` };
  });
  // Where a size is not known, one column is enough to say so.
  const isSplit = rows.every(({ amounts }) => !Number.isNaN(amounts.bytes));
  const shown = metrics.filter((metric) => isSplit || (metric !== "onlineBytes" && metric !== "setupBytes"));
  return { by, columns: shown.map((metric) => ({ metric, title: TITLES[metric] })), rows };
}

/** What each group sends in the physical export to Moose, once the dossier has priced that. */
function* exportedBy<Group>(
  dossier: Dossier,
  groupOf: (physical: Graph, node: NodeId) => Group,
): Task<{ metrics: Metric[]; of(group: Group): Amounts }> {
  const priced = dossier.exported;
  if (!priced) return { metrics: [], of: () => ({}) };
  const bytes = yield* bytesBy(priced, (node) => groupOf(priced.physical, node));
  return { metrics: ["exportedBytes"], of: (group) => ({ exportedBytes: bytes.get(group) ?? 0 }) };
}

function* byLine(dossier: Dossier): Task<CostTable> {
  const lines = yield* dossier.lines();
  const exported = yield* exportedBy(dossier, (physical, node) => lines.at(physical.origin(node)));
  const entries = [...(yield* dossier.costByLine())]
    .sort(([one], [other]) => lines.compare(one, other))
    .map(([line, cost]): Entry => {
      const { source, start, end } = line;
      const figures = figuresOf(cost, { rounds: cost.rounds, ops: cost.ops, ...exported.of(line) });
      return {
        label: line.text,
        line,
        selection: { kind: "source", at: { source, start, end } },
        ...figures,
      };
    });
  return tableOf("line", [...TRAFFIC, ...exported.metrics, "ops"], entries);
}

function* byOp(dossier: Dossier): Task<CostTable> {
  const { traced, errors } = dossier;
  const lines = yield* dossier.lines();
  const sites = yield* dossier.sites();
  const exported = yield* exportedBy(dossier, (physical, node) => sites[physical.origin(node)]);
  const entries = [...(yield* dossier.costBySite())]
    .sort(([one], [other]) => one.origins[0] - other.origins[0])
    .map(([{ at, origins }, cost]): Entry => {
      const [first] = origins;
      const error = errors && { error: max(origins, (origin) => errors[origin]) ?? Number.NaN };
      const times = origins.length > 1 ? ` × ${origins.length.toLocaleString("en")}` : "";
      return {
        label: nodeLabel(traced.graph, first).title,
        note: `on ${traced.graph.placement(first).name}${times}`,
        line: lines.at(first),
        origin: first,
        selection: origins.length > 1 ? { kind: "source", at } : { kind: "ops", first, end: first + 1 },
        ...figuresOf(cost, { rounds: cost.rounds, ops: cost.ops, ...exported.of(sites[first]), ...error }),
      };
    });
  return tableOf(
    "op",
    [...TRAFFIC, ...exported.metrics, "ops", ...(errors ? ["error" as const] : [])],
    entries,
  );
}

function* byHost(dossier: Dossier, { hosts, dependsOn }: Cost): Task<CostTable> {
  const { priced } = dossier;
  const exported = yield* exportedBy(dossier, (physical, node) => physical.placement(node).name);
  const hostOf = (node: NodeId): string => priced.physical.placement(node).name;
  const costs = yield* costBy(priced, hostOf);
  const rounds = yield* busyRoundsBy(priced, hostOf);
  const entries = hosts.map(({ name, ops, receivedBytes }): Entry => {
    const traffic = { ...(costs.get(name) ?? FREE), dependsOn };
    return {
      label: name,
      hosts: [name],
      ...figuresOf(traffic, { rounds: rounds.get(name) ?? 0, receivedBytes, ops, ...exported.of(name) }),
    };
  });
  return tableOf("host", [...TRAFFIC, ...exported.metrics, "receivedBytes", "ops"], entries);
}

function* byLink(dossier: Dossier, { links }: Cost): Task<CostTable> {
  const { priced, traced } = dossier;
  const { physical } = priced;
  const outgoing = group(links, ({ from }) => from);
  const linkOf = (graph: Graph, node: NodeId): Link | undefined =>
    outgoing.get(graph.placement(node).name)?.find(({ to }) => to === graph.match(node, send)?.to);
  const rounds = yield* busyRoundsBy(priced, (node) => linkOf(physical, node));
  const exported = yield* exportedBy(dossier, linkOf);
  const entries = links.map((link): Entry => {
    const { from, to } = link;
    return {
      label: `${from} → ${to}`,
      hosts: [from, to],
      selection: { kind: "ops", first: 0, end: traced.graph.size, link: { from, to } },
      ...figuresOf(link, { rounds: rounds.get(link) ?? 0, ...exported.of(link) }),
    };
  });
  return tableOf("link", [...TRAFFIC, ...exported.metrics], entries);
}

/** The table by op has each op's error once the dossier does. */
export function costSheet(dossier: Dossier): Task<CostSheet> {
  return dossier.remember("cost sheet", [dossier.errors, dossier.exported], function* () {
    const { priced } = dossier;
    const cost = dossier.evaluation.cost as Cost;
    const whole = (yield* costBy(priced, () => "all")).get("all") ?? FREE;
    const exported = yield* exportedBy(dossier, () => "all");
    return {
      total: figuresOf(cost, { rounds: cost.rounds, ops: whole.ops, ...exported.of("all") }),
      onlineRounds: whole.rounds,
      tables: [
        yield* byLine(dossier),
        yield* byOp(dossier),
        yield* byHost(dossier, cost),
        yield* byLink(dossier, cost),
      ],
    };
  });
}
