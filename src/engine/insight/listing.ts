// The graph after a pass, as lines of text.
import { range } from "d3-array";
import { type Graph, isPausePoint, type NodeId } from "#ir/graph.ts";
import { send } from "#ir/ops/messages.ts";
import { formatNode } from "#ir/print.ts";
import type { Task } from "#ir/task.ts";
import { formatType } from "#ir/type.ts";
import { stepKey } from "#layout/outline.ts";
import type { Selection } from "#layout/selection.ts";
import { shorten } from "#layout/words.ts";
import type { Stage } from "#pipeline/evaluation.ts";
import { CHANGES, type Change, type Diff, diffGraphs, NONE } from "./diff.ts";
import { type Attention, type Dossier, isAmong } from "./dossier.ts";
import type { Line } from "./lines.ts";
import type { Stretch } from "./timeline.ts";

export interface PassChoice {
  /** A name that no pass has means the traced graph. */
  readonly pass: string | null;
  readonly showsDiff: boolean;
}

export interface ListingOutline {
  readonly passes: readonly string[];
  readonly pass: string;
  readonly doc: string;
  readonly ops: number;
  readonly rows: number;
  /** Present if it is shown against the pass before. */
  readonly counts?: Diff["counts"];
  readonly selectedRow?: number;
}

export interface ListingRow {
  readonly index: number;
  readonly change: Change;
  /** The line, in the pieces that are coloured apart: `%7`, `sum`, `{axes = [0]}(%4)`, `float64[3]`, `alice`. */
  readonly name: string;
  readonly op: string;
  readonly call: string;
  readonly type: string;
  readonly placement: string;
  /** The position of its host, unless it is on several. */
  readonly host?: number;
  readonly steps: string;
  readonly line: Line;
  readonly selection: Selection;
  readonly isSelected: boolean;
  readonly isDimmed: boolean;
}

const MAX_CALL_LENGTH = 400;
const FIRST_PHYSICAL = "lower";

export class Listing {
  private constructor(
    private readonly dossier: Dossier,
    private readonly stage: number,
    private readonly graph: Graph,
    private readonly against?: { readonly graph: Graph; readonly diff: Diff },
  ) {}

  static of(dossier: Dossier, { pass, showsDiff }: PassChoice): Task<Listing> {
    const stages = stagesOf(dossier);
    const stage = Math.max(
      stages.findIndex(({ name }) => name === pass),
      0,
    );
    const compares = showsDiff && stage > 0;
    return dossier.remember("listing", [stages, stage, compares], function* () {
      const before = compares ? yield* graphAfter(dossier, stage - 1) : undefined;
      const graph = yield* graphAfter(dossier, stage);
      return new Listing(
        dossier,
        stage,
        graph,
        before && { graph: before, diff: yield* diffGraphs(before, graph) },
      );
    });
  }

  private get length(): number {
    return this.against?.diff.nodes.length ?? this.graph.size;
  }

  *outline(selection: Selection | null): Task<ListingOutline> {
    const stages = stagesOf(this.dossier);
    const isSelected = yield* this.selector(selection);
    let row = selection ? 0 : this.length;
    for (; row < this.length && !isSelected(row); row++) if (isPausePoint(row)) yield;
    return {
      passes: stages.map(({ name }) => name),
      pass: stages[this.stage].name,
      doc: stages[this.stage].doc,
      ops: this.graph.size,
      rows: this.length,
      counts: this.against?.diff.counts,
      selectedRow: row < this.length ? row : undefined,
    };
  }

  *rows({ from, to }: Stretch, { selection, viewer }: Attention): Task<ListingRow[]> {
    const { dossier } = this;
    const { hosts } = dossier.traced;
    const lines = yield* dossier.lines();
    const isSelected = yield* this.selector(selection);
    const seen = dossier.laneOf(viewer) < 0 ? undefined : yield* dossier.seenBy(viewer);
    const firstPhysical = stagesOf(dossier).findIndex(({ name }) => name === FIRST_PHYSICAL);
    return range(from, Math.min(to, this.length)).map((index) => {
      const { graph, node, change } = this.at(index);
      const isOld = change === "removed";
      const isPhysical = firstPhysical >= 0 && this.stage - Number(isOld) >= firstPhysical;
      const { name: placement, kind } = graph.placement(node);
      const isSeen = isPhysical
        ? placement === viewer || graph.match(node, send)?.to === viewer
        : seen?.[graph.origin(node)];
      const [name, op, type] = [this.nameOf(node, isOld), graph.op(node).name, formatType(graph.type(node))];
      const text = formatNode(graph, node, (id) => this.nameOf(id, isOld));
      return {
        index,
        change,
        name,
        op,
        call: shorten(
          text.slice(`${name} = ${op}`.length, -`: ${type} @${placement}`.length),
          MAX_CALL_LENGTH,
        ),
        type,
        placement,
        host: kind === "host" ? hosts.indexOf(placement) : undefined,
        steps: graph
          .step(node)
          .chain()
          .map((step) => step.name)
          .join(" › "),
        line: lines.at(graph.origin(node)),
        selection: this.selectionOf(index),
        isSelected: isSelected(index),
        isDimmed: seen !== undefined && !isSeen,
      };
    });
  }

  /** The start of the nearest run of changed rows, either way. */
  findChange(row: number, direction: 1 | -1): number | undefined {
    const changes = this.against?.diff.changes ?? [];
    for (let next = row + direction; next >= 0 && next < changes.length; next += direction) {
      if (changes[next] && !changes[next - 1]) return next;
    }
    return undefined;
  }

  private at(row: number): { graph: Graph; node: NodeId; change: Change } {
    const { against } = this;
    if (!against) return { graph: this.graph, node: row, change: "same" };
    const change = CHANGES[against.diff.changes[row]];
    return {
      graph: change === "removed" ? against.graph : this.graph,
      node: against.diff.nodes[row],
      change,
    };
  }

  /** An old line uses the new numbers, so that only real changes show. What has none keeps its own, primed. */
  private nameOf(node: NodeId, isOld: boolean): string {
    const image = isOld ? (this.against?.diff.images[node] as number) : node;
    return image === NONE ? `%${node}′` : `%${image}`;
  }

  private isFinal(graph: Graph): boolean {
    return graph === this.dossier.evaluation.compiled?.physical;
  }

  private selectionOf(row: number): Selection {
    const { graph, node } = this.at(row);
    if (this.isFinal(graph)) return { kind: "node", node };
    const steps = graph.step(node).chain().map(stepKey);
    const first = graph.origin(node);
    return { kind: "ops", first, end: first + 1, ...(steps.length > 0 && { steps }) };
  }

  /** Only the last graph has the numbers that a selection uses. In the others it is found by origin and step. */
  private *selector(selection: Selection | null): Task<(row: number) => boolean> {
    const { dossier } = this;
    const origins = new Set(yield* dossier.selectedOrigins(selection));
    const nodes = this.isFinal(this.graph) ? yield* dossier.selectedNodes(selection) : [];
    const isNode = selection?.kind === "node" && origins.size > 0;
    const steps = isNode
      ? dossier.priced.physical.step(selection.node).chain().map(stepKey)
      : (selection?.kind === "ops" && selection.steps) || [];
    return (row) => {
      const { graph, node } = this.at(row);
      if (this.isFinal(graph)) return isAmong(nodes, node);
      if (!origins.has(graph.origin(node))) return false;
      const chain = graph.step(node).chain();
      const isLogical =
        graph.placement(node).kind !== "host" ||
        graph.op(node) === dossier.traced.graph.op(graph.origin(node));
      return chain.length === 0
        ? isLogical || steps.length === 0
        : steps.every((key, depth) => chain[depth] && stepKey(chain[depth]) === key);
    };
  }
}

function stagesOf({ evaluation }: Dossier): readonly Stage[] {
  return evaluation.stages as readonly Stage[];
}

/** Neighbouring passes are remembered apart, so that going to the next recomputes only that one. */
function graphAfter(dossier: Dossier, stage: number): Task<Graph> {
  const stages = stagesOf(dossier);
  const { compiled } = dossier.evaluation;
  return dossier.remember(`graph ${stage % 2}`, [stages, stage], function* () {
    return compiled && stage === stages.length - 1 ? compiled.physical : yield* stages[stage].graph();
  });
}
