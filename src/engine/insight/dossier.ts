import { bisectLeft } from "d3-array";
import { costThroughout, type GroupCost, type Priced } from "#analyse/cost.ts";
import type { NodeId } from "#ir/graph.ts";
import { type Purpose, send } from "#ir/ops/messages.ts";
import type { Task } from "#ir/task.ts";
import { Chart } from "#layout/chart.ts";
import { type Focus, hideFrom } from "#layout/emphasis.ts";
import { selectedNodes, selectedOrigins } from "#layout/resolve.ts";
import type { Selection } from "#layout/selection.ts";
import type { Level } from "#layout/subject.ts";
import type { Compiled, Evaluation, Traced } from "#pipeline/evaluation.ts";
import { Memo, subjectOf } from "../views/study.ts";
import { type Line, Lines } from "./lines.ts";
import { findSites, type Site } from "./sites.ts";

/** The selection and the host through whose eyes the views are seen. */
export type Attention = Pick<Focus, "selection" | "viewer">;

export function isAmong(sorted: ArrayLike<NodeId>, node: NodeId): boolean {
  return sorted[bisectLeft(sorted, node)] === node;
}

/** What the Run, Cost, Privacy and Text tabs and the editor have worked out about an evaluation. */
export class Dossier {
  /** By logical op, once they have been measured. */
  errors?: Float64Array;
  /** The physical export to Moose, once it has been priced. */
  exported?: Priced;
  private told?: Set<string>;
  private readonly memos = new Map<string, Memo<unknown>>();

  constructor(readonly evaluation: Evaluation) {}

  get traced(): Traced {
    return this.evaluation.traced;
  }

  /** Throws if the computation has not been lowered. */
  get priced(): Priced {
    const { priced } = subjectOf(this.evaluation);
    if (!priced) throw new Error(`${this.traced.name} has no physical graph.`);
    return priced;
  }

  /** Keeps the last result under each name. The evaluation may still be on its way, so its costs are an input too. */
  remember<Result>(name: string, inputs: readonly unknown[], compute: () => Task<Result>): Task<Result> {
    const memo = this.memos.get(name) ?? new Memo();
    this.memos.set(name, memo);
    return memo.get([this.evaluation.cost, ...inputs], compute) as Task<Result>;
  }

  lines(): Task<Lines> {
    return this.remember("lines", [], () => Lines.of(this.traced, this.evaluation.sources));
  }

  /** By origin. */
  sites(): Task<Site[]> {
    return this.remember("sites", [], () => findSites(this.traced));
  }

  *costByLine(): Task<Map<Line, GroupCost>> {
    const lines = yield* this.lines();
    return yield* this.costByOrigin("cost by line", (origin) => lines.at(origin));
  }

  *costBySite(): Task<Map<Site, GroupCost>> {
    const sites = yield* this.sites();
    return yield* this.costByOrigin("cost by site", (origin) => sites[origin]);
  }

  chart(level: Level): Task<Chart> {
    return this.remember(`${level} chart`, [], () => Chart.of(subjectOf(this.evaluation), level));
  }

  /** In rising order. */
  *selectedOrigins(selection: Selection | null): Task<NodeId[]> {
    return selection ? yield* selectedOrigins(subjectOf(this.evaluation), selection) : [];
  }

  /** Of the physical graph, in rising order. */
  *selectedNodes(selection: Selection | null): Task<Int32Array> {
    if (!selection) return new Int32Array();
    const chart = yield* this.chart("physical");
    return yield* this.remember("selected nodes", [JSON.stringify(selection)], function* () {
      return (yield* selectedNodes(chart, selection)).toSorted();
    });
  }

  /** What a send is, as the privacy check found: a program may mask, and in the end reveal, with its own host ops. */
  purposeOf(node: NodeId): Purpose {
    const { physical, privacy } = this.evaluation.compiled as Compiled;
    const { purpose, to } = physical.match(node, send) as Parameters<typeof send.infer>[1];
    if (purpose !== "clear") return purpose;
    if (privacy.pads.has(node)) return "masked";
    const keyOf = (host: string, by: NodeId, how: string): string => `${how} ${by} ${host}`;
    this.told ??= new Set(
      [...privacy.disclosures].flatMap(([host, all]) => all.map(({ by, how }) => keyOf(host, by, how))),
    );
    const isTold = (how: string): boolean | undefined =>
      this.told?.has(keyOf(to, physical.origin(node), how));
    return isTold("reveal") && !isTold("clear") ? "reveal" : "clear";
  }

  /** The position of the viewer among the hosts, or -1 if there is none. */
  laneOf(viewer: string | null): number {
    return viewer === null ? -1 : this.traced.hosts.indexOf(viewer);
  }

  /** 1 for each logical value that the viewer can see. */
  *seenBy(viewer: string | null): Task<Uint8Array> {
    const lane = this.laneOf(viewer);
    const chart = yield* this.chart("logical");
    return yield* this.remember("seen", [lane], function* () {
      const isSeen = new Uint8Array(chart.graph.size).fill(1);
      if (lane >= 0) yield* hideFrom(chart, lane, isSeen);
      return isSeen;
    });
  }

  private costByOrigin<Group>(name: string, groupOf: (origin: NodeId) => Group): Task<Map<Group, GroupCost>> {
    const { priced } = this;
    return this.remember(name, [], () =>
      costThroughout(priced, (node) => groupOf(priced.physical.origin(node))),
    );
  }
}
