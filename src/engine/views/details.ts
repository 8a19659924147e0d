import type { Span } from "#ir/diagnostic.ts";
import { type Graph, isPausePoint, type NodeId } from "#ir/graph.ts";
import { printKernel } from "#ir/loops/print.ts";
import { formatAttributes } from "#ir/op.ts";
import { send } from "#ir/ops/messages.ts";
import { isConcrete } from "#ir/shape.ts";
import type { Signature } from "#ir/signatures.ts";
import type { Step } from "#ir/step.ts";
import type { Task } from "#ir/task.ts";
import { formatType } from "#ir/type.ts";
import type { Chart } from "#layout/chart.ts";
import { explainStep, PURPOSES, SECRECY_WORDS } from "#layout/glossary.ts";
import { formatMeasure } from "#layout/heat.ts";
import { stepKey } from "#layout/outline.ts";
import { selectedNodes, selectedOrigins, selectionOf } from "#layout/resolve.ts";
import { SECRECIES, SECRET } from "#layout/secrecy.ts";
import type { OpsSelection, Selection } from "#layout/selection.ts";
import { messagesOf } from "#layout/traffic.ts";
import { counted, formatBytes, formatRounds, nodeLabel, shorten } from "#layout/words.ts";
import { wholeKernel } from "#runtime/whole-kernel.ts";
import type { Study } from "./study.ts";

/** The selection in words. */
export interface Details {
  readonly span: Span;
  /** What it is a part of, outermost first. */
  readonly trail: readonly Reference[];
  readonly title: string;
  readonly type?: string;
  readonly explanation: string;
  readonly facts: readonly Fact[];
  /** Of an op or a kernel that the program defines. */
  readonly loops?: string;
}

export interface Reference {
  readonly text: string;
  readonly selection: Selection;
}

interface Fact {
  readonly name: string;
  readonly text?: string;
  readonly references?: readonly Reference[];
}

type Wording = Omit<Details, "span">;

const MAX_REFERENCES = 6;
const MAX_ATTRIBUTES_LENGTH = 80;
const MAX_LOOPS_LENGTH = 20_000;
const LIST = new Intl.ListFormat("en-GB");

/** `undefined` if the selection means nothing in this evaluation. */
export function* detailsOf(study: Study, selection: Selection): Task<Details | undefined> {
  const logical = (yield* study.outline("logical")).chart;
  const physical = study.evaluation.compiled && (yield* study.outline("physical")).chart;
  const { subject } = logical;
  const origins = yield* selectedOrigins(subject, selection);
  if (origins.length === 0) return undefined;
  const span = spanAround(origins.map((origin) => subject.spans[origin]));

  if (physical && selection.kind === "node") {
    const home = physical.home(selection.node);
    const sent = physical.graph.match(home, send);
    return { span, ...(sent ? message(physical, home, sent) : yield* hostOp(physical, home)) };
  }
  const nodes = physical ? yield* selectedNodes(physical, selection) : new Int32Array();
  const cost = physical ? costFacts(physical, nodes) : [];
  if (physical && selection.kind === "ops" && (selection.steps || selection.link)) {
    return nodes.length > 0 ? { span, ...partOfOps(physical, selection, nodes[0]), facts: cost } : undefined;
  }
  if (origins.length > 1) return { span, ...severalOps(logical, origins, cost) };

  const [origin] = origins;
  const error = study.errors?.[origin] ?? 0;
  const facts = [
    ...valueFacts(logical, origin),
    ...(physical ? holdingFacts(physical, origin) : []),
    ...cost,
    ...(error > 0 ? [{ name: "Error", text: formatMeasure("error", error) }] : []),
    ...(yield* flowFacts(logical, origin)),
  ];
  return { span, trail: [], ...nodeWording(subject.graph, origin), facts };
}

function spanAround(spans: readonly Span[]): Span {
  return spans.reduce((all, { source, start, end }) =>
    source === all.source ? { source, start: Math.min(all.start, start), end: Math.max(all.end, end) } : all,
  );
}

function nodeWording(graph: Graph, node: NodeId): Pick<Details, "title" | "type" | "explanation" | "loops"> {
  return {
    title: nodeLabel(graph, node).title,
    type: formatType(graph.type(node)),
    explanation: graph.op(node).doc,
    loops: loopsOf(graph.signature(node)),
  };
}

function loopsOf(call: Signature): string | undefined {
  const hasSizes = call.operandTypes.every((type) => type.kind !== "tensor" || isConcrete(type.shape));
  if (!("body" in call.attributes && hasSizes)) return undefined;
  return shorten(printKernel(wholeKernel(call).kernel), MAX_LOOPS_LENGTH);
}

function trailOf({ subject }: Chart, origin: NodeId, steps: readonly Step[]): Reference[] {
  const op: OpsSelection = { kind: "ops", first: origin, end: origin + 1 };
  return [
    { text: nodeLabel(subject.graph, origin).title, selection: op },
    ...steps.map((step) => ({ text: step.name, selection: { ...op, steps: step.chain().map(stepKey) } })),
  ];
}

function message(
  chart: Chart,
  node: NodeId,
  { to, purpose, bits }: Parameters<typeof send.infer>[1],
): Wording {
  const { graph } = chart;
  const traffic = messagesOf(chart, [node]);
  const value = graph.operand(node, 0);
  const isSetup = chart.priced?.rounds.isSetup[node];
  const width = typeof bits === "number" ? `, ${counted(bits, "bit")} an element` : "";
  return {
    trail: trailOf(chart, chart.origin(node), graph.step(node).chain()),
    title: `${graph.placement(node).name} → ${to}`,
    type: formatType(graph.type(value)),
    explanation: PURPOSES[purpose],
    facts: [
      { name: "Size", text: `${formatBytes(traffic.bytes)}${width}` },
      { name: "Travels in", text: `${formatRounds(traffic)}${isSetup ? ", as set-up" : ""}` },
      references("From", chart, [value]),
    ],
  };
}

function* hostOp(chart: Chart, node: NodeId): Task<Wording> {
  const { graph } = chart;
  const attributes = shorten(formatAttributes(graph.signature(node).attributes), MAX_ATTRIBUTES_LENGTH);
  return {
    trail: trailOf(chart, chart.origin(node), graph.step(node).chain()),
    ...nodeWording(graph, node),
    facts: [
      ...valueFacts(chart, node),
      ...(attributes ? [{ name: "With", text: attributes }] : []),
      ...(yield* flowFacts(chart, node)),
    ],
  };
}

function partOfOps(
  chart: Chart,
  { first, end, steps = [], link }: OpsSelection,
  node: NodeId,
): Omit<Wording, "facts"> {
  const chain = chart.graph.step(chart.home(node)).chain().slice(0, steps.length);
  const trail = end - first === 1 ? trailOf(chart, first, chain) : [];
  if (link) {
    const explanation = "Several messages on one link, drawn as one. Unfold their group to see each.";
    return { trail, title: `${link.from} → ${link.to}`, explanation };
  }
  const name = chain.at(-1)?.name ?? "";
  return { trail: trail.slice(0, -1), title: name, explanation: explainStep(name) };
}

function severalOps(chart: Chart, origins: readonly NodeId[], cost: readonly Fact[]): Wording {
  const counts = new Map<string, number>();
  for (const origin of origins) {
    const { name } = chart.graph.op(origin);
    counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  const kinds = [...counts].map(([name, count]) => `${count.toLocaleString("en")} × ${name}`);
  return {
    trail: [],
    title: counted(origins.length, "op"),
    explanation: kinds.join(", "),
    facts: [...cost, references("Ops", chart, origins)],
  };
}

function valueFacts({ graph, secrecy, level }: Chart, node: NodeId): Fact[] {
  const isShare = level === "physical" && secrecy[node] === SECRET;
  const value = isShare ? "a share or a mask" : SECRECY_WORDS[SECRECIES[secrecy[node]]];
  const { kind, name, hosts } = graph.placement(node);
  return [
    { name: "On", text: kind === "host" ? name : `${name}, ${kind} on ${LIST.format(hosts)}` },
    ...(graph.type(node).kind === "unit" ? [] : [{ name: "Value", text: value }]),
  ];
}

/** As in `m − a − b: masked value m on alice and bob; mask a on …`. */
function holdingFacts({ graph }: Chart, origin: NodeId): Fact[] {
  const parts = graph.holdings.get(origin)?.parts ?? [];
  if (parts.length < 2) return [];
  const present = parts.filter(({ isZero }) => !isZero);
  const holders = present
    .filter(({ nodes }) => nodes.length > 0)
    .map(
      ({ name, nodes }) =>
        `${name === parts[0].name ? "masked value" : "mask"} ${name} on ${LIST.format(nodes.map((node) => graph.placement(node).name))}`,
    );
  const formula = `${parts[0].isZero ? "−" : ""}${present.map(({ name }) => name).join(" − ")}`;
  return holders.length > 0 ? [{ name: "Held as", text: `${formula}: ${holders.join("; ")}` }] : [];
}

function costFacts(chart: Chart, nodes: Int32Array): Fact[] {
  const summary = messagesOf(chart, chart.sendsAmong(nodes));
  const { sends, bytes } = summary;
  const traffic = `${formatBytes(bytes)} in ${counted(sends.length, "message")}, ${formatRounds(summary)}`;
  return [
    { name: "Sends", text: sends.length > 0 ? traffic : "nothing" },
    { name: "Work", text: counted(nodes.length, "host op") },
  ];
}

function* flowFacts(chart: Chart, node: NodeId): Task<Fact[]> {
  const { graph } = chart;
  const uses: NodeId[] = [];
  for (let user = node + 1; user < graph.size; user++) {
    if (isPausePoint(user)) yield;
    for (let position = graph.operandCount(user) - 1; position >= 0; position--) {
      if (graph.operand(user, position) === node && uses.at(-1) !== user) uses.push(user);
    }
  }
  const facts = [
    references("From", chart, [...new Set(graph.operands(node))]),
    references("Used by", chart, uses),
  ];
  return facts.filter((fact) => fact.references?.length);
}

/** The neighbours of a host op are on its own host, which goes without saying. */
function nameOf({ graph, level }: Chart, node: NodeId): string {
  const { title } = nodeLabel(graph, node);
  return level === "logical" ? `${title}@${graph.placement(node).name}` : title;
}

function references(name: string, chart: Chart, nodes: readonly NodeId[]): Fact {
  const more = nodes.length - MAX_REFERENCES;
  return {
    name,
    references: nodes.slice(0, MAX_REFERENCES).map((node) => ({
      text: nameOf(chart, node),
      selection: selectionOf(chart, chart.home(node)),
    })),
    text: more > 0 ? `and ${more.toLocaleString("en")} more` : undefined,
  };
}
