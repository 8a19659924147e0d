// What the editor shows beside the text of a cell.
import { bisectRight, greatest, groups } from "d3-array";
import type { ASTNode } from "py-ast";
import type { GroupCost } from "#analyse/cost.ts";
import { isMooseText } from "#formats/moose/detect.ts";
import type { Span } from "#ir/diagnostic.ts";
import type { Placement } from "#ir/placement.ts";
import type { Task } from "#ir/task.ts";
import { formatType } from "#ir/type.ts";
import { SECRECY_WORDS } from "#layout/glossary.ts";
import { SECRECIES } from "#layout/secrecy.ts";
import { counted, formatCount } from "#layout/words.ts";
import { childrenOf, parseSource, spanOf } from "#python/syntax/parse.ts";
import type { Dossier } from "./dossier.ts";
import { lineStartsOf } from "./lines.ts";
import { formatPayload, listOf } from "./phrases.ts";
import type { Site } from "./sites.ts";

export interface ExpressionNote {
  readonly at: Span;
  readonly op: string;
  /** As in `fixed(14, 23)[3]`. A loop may give it several. */
  readonly types: readonly string[];
  readonly placement: string;
  /** As in "secret, on rep: replicated on alice, bob and carole". */
  readonly whereabouts: string;
  /** Missing while there is no physical graph. */
  readonly cost?: string;
}

/** `host` is missing for a replicated or mirrored placement, and for a block that runs on several in turn. */
export interface Block {
  readonly firstLine: number;
  readonly lastLine: number;
  readonly kind: Placement["kind"];
  readonly host?: number;
}

export interface Annotations {
  /** In the order in which the ops were made, so that of those with one span the last gives its value. */
  readonly expressions: readonly ExpressionNote[];
  /** Only the lines that send something. `weight` is the share of the dearest line's bytes. */
  readonly costs: readonly { readonly line: number; readonly text: string; readonly weight: number }[];
  readonly blocks: readonly Block[];
}

const MAX_TYPES = 3;
const SITES_PER_PAUSE = 256;

function describeCost(cost: GroupCost | undefined, times: number): string {
  const over = times > 1 ? `, over ${counted(times, "use")}` : "";
  if (!cost?.messages) return `sends nothing, ${counted(cost?.ops ?? 0, "host op")}${over}`;
  const traffic = `${formatPayload(cost)} in ${counted(cost.messages, "message")}`;
  return `${counted(cost.rounds, "online round")}, ${traffic}, ${counted(cost.ops, "host op")}${over}`;
}

function* expressionsOf(dossier: Dossier, sites: readonly Site[]): Task<ExpressionNote[]> {
  const { graph } = dossier.traced;
  const { secrecy } = yield* dossier.chart("logical");
  const costs = dossier.evaluation.compiled && (yield* dossier.costBySite());
  const noteOf = (site: Site): ExpressionNote => {
    const { at, origins } = site;
    const { name, kind, hosts } = graph.placement(origins[0]);
    const types = [...new Set(origins.map((origin) => graph.type(origin)))];
    const spread = kind === "host" ? "" : ` (${kind} on ${listOf(hosts)})`;
    return {
      at,
      op: graph.op(origins[0]).name,
      types: [...types.slice(0, MAX_TYPES).map(formatType), ...(types.length > MAX_TYPES ? ["…"] : [])],
      placement: name,
      whereabouts: `${SECRECY_WORDS[SECRECIES[secrecy[origins[0]]]]}, on ${name}${spread}`,
      cost: costs && describeCost(costs.get(site), origins.length),
    };
  };
  const notes: ExpressionNote[] = [];
  for (const site of sites) if (notes.push(noteOf(site)) % SITES_PER_PAUSE === 0) yield;
  return notes;
}

function* lineCostsOf(dossier: Dossier, cell: string): Task<Annotations["costs"]> {
  if (!dossier.evaluation.compiled) return [];
  const all = [...(yield* dossier.costByLine())];
  const dearest = all.reduce((most, [, { bytes }]) => Math.max(most, bytes || 0), 1);
  return all
    .filter(([{ source }, { messages }]) => source === cell && messages > 0)
    .map(([{ number }, cost]) => ({
      line: number,
      text: `${formatCount(cost.rounds)} rd · ${formatPayload(cost)}`,
      weight: (cost.bytes || 0) / dearest,
    }));
}

/** Outer ones first. */
function findWithBlocks(cell: string, text: string): Span[] {
  const blocks: Span[] = [];
  const pending: ASTNode[] = [parseSource({ id: cell, text })];
  for (const node of pending) {
    if (node.nodeType === "With") blocks.push(spanOf(node));
    for (const child of childrenOf(node)) pending.push(child);
  }
  return blocks;
}

/** A block's placement is the one that most of its own ops have: some may name another with `placement=`. */
function blocksOf(
  { traced: { graph, hosts } }: Dossier,
  sites: readonly Site[],
  cell: string,
  text: string,
): Block[] {
  const spans = isMooseText(text) ? [] : findWithBlocks(cell, text);
  const starts = lineStartsOf(text);
  const innermost = ({ at }: Site): Span | undefined =>
    spans.findLast(({ start, end }) => start <= at.start && at.end <= end);
  return groups(sites, innermost).flatMap(([span, inside]) => {
    if (!span) return [];
    const tallies = groups(inside, ({ origins }) => graph.placement(origins[0]));
    const [{ kind, name }, { length: most }] = greatest(
      tallies,
      ([, { length }]) => length,
    ) as (typeof tallies)[number];
    const isAlone = tallies.filter(([, { length }]) => length === most).length === 1;
    return {
      firstLine: bisectRight(starts, span.start),
      lastLine: bisectRight(starts, span.end - 1),
      kind,
      host: kind === "host" && isAlone ? hosts.indexOf(name) : undefined,
    };
  });
}

/** `undefined` if none of the computation's ops stands in this cell. */
export function* annotate(dossier: Dossier, cell: string): Task<Annotations | undefined> {
  const sites = [...new Set(yield* dossier.sites())].filter(({ at }) => at.source === cell);
  if (sites.length === 0) return undefined;
  return {
    expressions: yield* expressionsOf(dossier, sites),
    costs: yield* lineCostsOf(dossier, cell),
    blocks: blocksOf(dossier, sites, cell, dossier.evaluation.sources.get(cell) ?? ""),
  };
}
