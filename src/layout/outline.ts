import { isPausePoint, type NodeId } from "#ir/graph.ts";
import type { Step } from "#ir/step.ts";
import type { Task } from "#ir/task.ts";
import { formatType } from "#ir/type.ts";
import type { Chart } from "./chart.ts";
import type { Depth, Folding } from "./folding.ts";
import { orderByUse } from "./order.ts";
import { endOf, type Repeat, Tokens } from "./repeats.ts";
import type { OpsSelection } from "./selection.ts";
import { type Summary, summarise } from "./traffic.ts";

/** Nodes that fold together: iterations of a loop, a logical op, or one of its protocol steps. */
export interface Group {
  readonly key: string;
  readonly selection: OpsSelection;
  readonly nodes: Int32Array;
  /** The least depth at which it is open without being asked. */
  readonly opensAt: Depth;
  /** For a logical op, the root step. */
  readonly step?: Step;
  readonly iterations?: Iterations;
}

export interface Iterations extends Repeat {
  /** How many come before these, and how many there are in all. */
  readonly skipped: number;
  readonly total: number;
  /** Iterations come from the same source, repeats only look alike, and ops are merely many. */
  readonly noun: "iteration" | "repeat" | "op";
}

export type Part = Group | NodeId;

export interface Contents {
  /** Each comes before its uses, cycles apart. A send stands for its receive too. */
  readonly parts: readonly Part[];
  /** For each part, the positions of those that use it. */
  readonly uses: readonly (readonly number[])[];
}

const DEPTHS: readonly Depth[] = ["ops", "steps", "all"];
/** A group of iterations unfolds into at most about this many parts. */
const FAN_OUT = 10;
/** The ops past this many fold whether they repeat or not. */
const MAX_PARTS = 20_000;

export function isOpen(group: Group, { depth, overrides }: Folding): boolean {
  return overrides[group.key] ?? DEPTHS.indexOf(depth) >= DEPTHS.indexOf(group.opensAt);
}

export function stepKey({ name, ordinal }: Step): string {
  return `${name}#${ordinal}`;
}

/** The tree of a chart's groups, worked out as far as it has been unfolded. Run one of its tasks at a time. */
export class Outline {
  readonly root: Group;
  private readonly contents = new Map<Group, Contents>();
  private readonly summaries = new Map<Group, Summary>();
  /** Scratch: one more than the position of each node's part in the group at hand. */
  private readonly positions: Int32Array;

  private constructor(
    readonly chart: Chart,
    private readonly bySource: Tokens,
    private readonly byLook: Tokens,
    /** For each logical op, how many before it apply the same op on the same placement. */
    private readonly ordinals: Int32Array,
  ) {
    this.root = this.group("", 0, chart.subject.graph.size, { opensAt: "ops" });
    this.positions = new Int32Array(chart.graph.size);
  }

  static *of(chart: Chart): Task<Outline> {
    const { graph, spans } = chart.subject;
    const [bySource, byLook, ordinals, counts] = Array.from({ length: 4 }, () => new Int32Array(graph.size));
    const [kinds, sources, looks] = Array.from({ length: 3 }, numbering);
    const types: string[] = [];
    for (let node = 0; node < graph.size; node++) {
      if (isPausePoint(node)) yield;
      const { id, op, type } = graph.signature(node);
      const kind = kinds(`${op.name}@${graph.placement(node).name}`);
      const { source, start, end } = spans[node];
      types[id] ??= formatType(type);
      ordinals[node] = counts[kind]++;
      bySource[node] = sources(`${kind} ${start} ${end} ${source}`);
      byLook[node] = looks(`${kind} ${types[id]}`);
    }
    return new Outline(chart, new Tokens(bySource), new Tokens(byLook), ordinals);
  }

  summary(group: Group): Summary {
    const summary = this.summaries.get(group) ?? summarise(this.chart, group.nodes);
    this.summaries.set(group, summary);
    return summary;
  }

  *open(group: Group): Task<Contents> {
    const contents = this.contents.get(group) ?? (yield* this.connect(yield* this.divide(group)));
    this.contents.set(group, contents);
    return contents;
  }

  private *divide(group: Group): Task<Part[]> {
    if (group.step) return this.divideStep(group, group.step);
    const { iterations } = group;
    const parts =
      iterations && iterations.count > 1
        ? this.divideIterations(group, iterations)
        : yield* this.divideOps(group);
    return parts.filter((part) => typeof part === "number" || part.nodes.length > 0);
  }

  /** A loop shows its first iteration, and then the others as one. */
  private *divideOps({ key, selection: { first, end } }: Group): Task<Part[]> {
    const repeats: (Repeat & Pick<Iterations, "noun">)[] = [];
    let next = first;
    for (const loop of [...(yield* this.bySource.repeats(first, end)), undefined]) {
      const alike = yield* this.byLook.repeats(next, loop?.first ?? end);
      for (const repeat of alike) repeats.push({ ...repeat, noun: "repeat" });
      if (!loop) break;
      repeats.push({ ...loop, noun: "iteration" });
      next = endOf(loop);
    }

    const parts: Part[] = [];
    next = first;
    for (const repeat of [...repeats, undefined]) {
      for (; next < (repeat?.first ?? end); next++) {
        if (isPausePoint(next)) yield;
        if (parts.length >= MAX_PARTS) {
          const all = { first: 0, period: 1, count: end, skipped: 0, total: end, noun: "op" } as const;
          return [...parts, this.slice(key, all, next, end)];
        }
        parts.push(this.op(next));
      }
      if (!repeat) break;
      const whole = { ...repeat, skipped: 0, total: repeat.count };
      const name = `${key}/${this.opKey(repeat.first)}`;
      parts.push(this.slice(name, whole, 0, 1), this.slice(name, whole, 1, repeat.count));
      next = endOf(repeat);
    }
    return parts;
  }

  private divideIterations({ key }: Group, iterations: Iterations): Part[] {
    const { skipped, count } = iterations;
    let stride = 1;
    while (stride * FAN_OUT < count) stride *= FAN_OUT;
    const parts: Part[] = [];
    for (let from = 0; from < count; ) {
      const to = Math.min(count, from + stride - ((skipped + from) % stride));
      parts.push(this.slice(key, iterations, from, to));
      from = to;
    }
    return parts;
  }

  private slice(name: string, whole: Iterations, from: number, to: number): Part {
    const first = whole.first + from * whole.period;
    const iterations = { ...whole, first, count: to - from, skipped: whole.skipped + from };
    if (endOf(iterations) === first + 1) return this.op(first);
    const opensAt = iterations.skipped === 0 ? "ops" : "all";
    return this.group(`${name}*${iterations.skipped}`, first, endOf(iterations), { opensAt, iterations });
  }

  private op(origin: NodeId): Part {
    const { graph, priced } = this.chart;
    if (!priced) return origin;
    const nodes = this.chart.nodesOf(origin, origin + 1);
    if (nodes.length === 1) return nodes[0];
    const hasSteps = nodes.some((node) => graph.step(node) !== graph.rootStep);
    const opensAt = hasSteps ? "steps" : "all";
    return this.group(this.opKey(origin), origin, origin + 1, { opensAt, step: graph.rootStep });
  }

  private divideStep(group: Group, step: Step): Part[] {
    const { chart } = this;
    const byChild = new Map<Step | NodeId, NodeId[]>();
    for (const node of group.nodes) {
      const home = chart.home(node);
      let child = chart.graph.step(home);
      while (child !== step && child.parent !== step) child = child.parent as Step;
      const key = child === step ? home : child;
      if (!byChild.get(key)?.push(node)) byChild.set(key, [node]);
    }
    return [...byChild].map(([child, nodes]) => {
      if (typeof child === "number") return child;
      return {
        key: `${group.key}/${stepKey(child)}`,
        selection: { ...group.selection, steps: child.chain().map(stepKey) },
        nodes: Int32Array.from(nodes),
        opensAt: "all",
        step: child,
      };
    });
  }

  private *connect(parts: readonly Part[]): Task<Contents> {
    // Runs of iterations are the largest groups of all, and read best in their own order.
    if (parts.every((part) => typeof part !== "number" && part.iterations)) {
      return { parts, uses: parts.map((_, position) => (position + 1 < parts.length ? [position + 1] : [])) };
    }
    const { positions } = this;
    const { graph, arrival } = this.chart;
    const members = parts.map((part) => {
      if (typeof part !== "number") return part.nodes;
      return arrival[part] ? Int32Array.of(part, arrival[part]) : Int32Array.of(part);
    });
    for (const [position, nodes] of members.entries()) {
      for (let index = 0; index < nodes.length; index++) positions[nodes[index]] = position + 1;
    }
    const uses = parts.map((): number[] => []);
    let visited = 0;
    for (const [user, nodes] of members.entries()) {
      for (let index = 0; index < nodes.length; index++) {
        if (isPausePoint(visited++)) yield;
        for (let operand = graph.operandCount(nodes[index]) - 1; operand >= 0; operand--) {
          const used = positions[graph.operand(nodes[index], operand)] - 1;
          if (used >= 0 && used !== user && uses[used].at(-1) !== user) uses[used].push(user);
        }
      }
    }
    for (const nodes of members)
      for (let index = 0; index < nodes.length; index++) positions[nodes[index]] = 0;

    const order = yield* orderByUse(uses);
    const moved = new Int32Array(order.length);
    for (const [position, part] of order.entries()) moved[part] = position;
    return {
      parts: order.map((part) => parts[part]),
      uses: order.map((part) => uses[part].map((user) => moved[user])),
    };
  }

  private opKey(origin: NodeId): string {
    const { graph } = this.chart.subject;
    return `${graph.op(origin).name}@${graph.placement(origin).name}#${this.ordinals[origin]}`;
  }

  private group(
    key: string,
    first: NodeId,
    end: NodeId,
    rest: Omit<Group, "key" | "selection" | "nodes">,
  ): Group {
    return { key, selection: { kind: "ops", first, end }, nodes: this.chart.nodesOf(first, end), ...rest };
  }
}

/** Gives each text that it has not seen the next number. */
function numbering(): (text: string) => number {
  const numbers = new Map<string, number>();
  return (text) => numbers.get(text) ?? numbers.set(text, numbers.size).size - 1;
}
