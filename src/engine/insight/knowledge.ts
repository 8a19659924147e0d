// What each host learns, and what hides the rest from it.
import { groups } from "d3-array";
import { messageTraffic } from "#analyse/cost.ts";
import { rootKey } from "#analyse/pads.ts";
import { type Disclosure, type Privacy, VERDICT } from "#analyse/privacy.ts";
import { isPausePoint, type NodeId } from "#ir/graph.ts";
import { type Purpose, send } from "#ir/ops/messages.ts";

import type { Task } from "#ir/task.ts";
import { formatType } from "#ir/type.ts";
import type { Selection } from "#layout/selection.ts";
import type { Compiled } from "#pipeline/evaluation.ts";
import { type Dossier, isAmong } from "./dossier.ts";
import type { Line } from "./lines.ts";
import { formatPayload, listOf, roleOf } from "./phrases.ts";
import type { Stretch } from "./timeline.ts";

/** Logical values that stand at one place in the source. */
export interface Known {
  readonly name: string;
  readonly type: string;
  readonly count: number;
  readonly line: Line;
  readonly selection: Selection;
  readonly isSelected: boolean;
  /** For one that a host learns from others. */
  readonly how?: Disclosure["how"];
  readonly dependsOn?: readonly string[];
}

/** Why a message tells its receiver nothing, or else what it tells. */
export type Protection = Exclude<Purpose, "dealt"> | "unproved";

export interface HostKnowledge {
  readonly name: string;
  readonly inputs: readonly Known[];
  readonly learns: readonly Known[];
  readonly receives: readonly (readonly [Protection, number])[];
  readonly messages: number;
  /** The first of its messages that is selected. */
  readonly selectedMessage?: number;
}

export interface Knowledge {
  readonly proved: boolean;
  readonly verdict: string;
  /** Whether the widths of the shares were chosen by looking at the inputs. */
  readonly widthsFollowData: boolean;
  readonly constants: readonly Known[];
  readonly hosts: readonly HostKnowledge[];
}

export interface Received {
  readonly index: number;
  readonly node: NodeId;
  readonly round: number;
  readonly from: string;
  readonly role: string;
  readonly line: Line;
  readonly size: string;
  readonly protection: Protection;
  /** The draw that hides it, by the number that it has in the Text tab. */
  readonly mask?: string;
  readonly explanation: string;
  readonly isSelected: boolean;
}

const UNPROVED = "A message may leak a secret. The error in the notebook says which.";

const UNMASKED: Readonly<Record<Exclude<Protection, "masked">, string>> = {
  key: "random, and made of no data",
  unproved: "no mask was found",
  reveal: "completes a secret that the program reveals",
  clear: "readable as it stands",
  size: "a shape, or a length that depends on data",
};

function privacyOf({ evaluation }: Dossier): Privacy {
  return (evaluation.compiled as Compiled).privacy;
}

function protectionOf(dossier: Dossier, node: NodeId): Protection {
  const purpose = dossier.purposeOf(node);
  if (privacyOf(dossier).pads.has(node)) return "masked";
  return purpose === "dealt" || purpose === "masked" ? "unproved" : purpose;
}

interface Inbox {
  /** In the order in which they run. */
  readonly sends: NodeId[];
  readonly counts: Map<Protection, number>;
}

/** By host. */
function inboxesOf(dossier: Dossier): Task<Map<string, Inbox>> {
  const { physical } = dossier.priced;
  return dossier.remember("inboxes", [], function* () {
    const inboxes = new Map(
      dossier.traced.hosts.map((host): [string, Inbox] => [host, { sends: [], counts: new Map() }]),
    );
    for (let node = 0; node < physical.size; node++) {
      if (isPausePoint(node)) yield;
      const message = physical.match(node, send);
      if (!message) continue;
      const { sends, counts } = inboxes.get(message.to) as Inbox;
      const protection = protectionOf(dossier, node);
      sends.push(node);
      counts.set(protection, (counts.get(protection) ?? 0) + 1);
    }
    return inboxes;
  });
}

/** By `key` node, the hosts that have it. Pruning can leave out one that it was meant for. */
function keyHoldersOf(dossier: Dossier): Task<Map<NodeId, Set<string>>> {
  const { physical } = dossier.priced;
  return dossier.remember("key holders", [], function* () {
    const holders = new Map<NodeId, Set<string>>();
    for (let node = 0; node < physical.size; node++) {
      if (isPausePoint(node)) yield;
      if (physical.type(node).kind !== "key") continue;
      const root = rootKey(physical, node);
      holders.set(root, (holders.get(root) ?? new Set<string>()).add(physical.placement(node).name));
    }
    return holders;
  });
}

/** Whether a send, or its receive, is selected. */
function* messageSelector(dossier: Dossier, selection: Selection | null): Task<(sent: NodeId) => boolean> {
  if (!selection) return () => false;
  const { arrival } = yield* dossier.chart("physical");
  const nodes = yield* dossier.selectedNodes(selection);
  return (sent) => isAmong(nodes, sent) || isAmong(nodes, arrival[sent]);
}

export function* knowledgeOf(dossier: Dossier, selection: Selection | null): Task<Knowledge> {
  const { graph, hosts } = dossier.traced;
  const privacy = privacyOf(dossier);
  const [lines, sites] = [yield* dossier.lines(), yield* dossier.sites()];
  const selected = new Set(yield* dossier.selectedOrigins(selection));
  const isChosen = yield* messageSelector(dossier, selection);
  const inboxes = yield* inboxesOf(dossier);

  // A value with a name of its own, such as a model's weights, is listed apart from the rest of its line.
  const listedUnder = (origin: NodeId): Pick<(typeof sites)[number], "at"> =>
    graph.signature(origin).attributes.name === undefined ? sites[origin] : { at: sites[origin].at };
  const known = (origins: readonly NodeId[]): Known[] =>
    groups(new Set(origins), listedUnder).map(([{ at }, alike]) => ({
      name: lines.nameOf(alike[0]),
      type: formatType(graph.type(alike[0])),
      count: alike.length,
      line: lines.at(alike[0]),
      selection:
        alike.length > 1 ? { kind: "source", at } : { kind: "ops", first: alike[0], end: alike[0] + 1 },
      isSelected: alike.some((origin) => selected.has(origin)),
    }));

  const learnt = (host: string): Known[] =>
    groups(privacy.disclosures.get(host) ?? [], ({ how }) => how).flatMap(([how, disclosures]) =>
      groups(disclosures, ({ value }) => sites[value]).map(([, alike]) => {
        const [values] = known(alike.map(({ value }) => value));
        const owners = new Set(alike.flatMap(({ dependsOn }) => dependsOn));
        const isSelected = values.isSelected || alike.some(({ by }) => selected.has(by));
        return { ...values, isSelected, how, dependsOn: hosts.filter((owner) => owners.has(owner)) };
      }),
    );

  return {
    proved: privacy.proved,
    verdict: privacy.proved ? VERDICT : dossier.traced.lowered ? privacy.findings[0].message : UNPROVED,
    widthsFollowData: dossier.evaluation.compiled?.width === "full",
    constants: known(privacy.constants),
    hosts: hosts.map((name) => {
      const { sends, counts } = inboxes.get(name) as Inbox;
      const first = sends.findIndex(isChosen);
      return {
        name,
        inputs: known(privacy.inputs.get(name) ?? []),
        learns: learnt(name),
        receives: [...counts],
        messages: sends.length,
        selectedMessage: first < 0 ? undefined : first,
      };
    }),
  };
}

export function* inboxOf(
  dossier: Dossier,
  host: string,
  selection: Selection | null,
  { from, to }: Stretch,
): Task<Received[]> {
  const { priced, traced } = dossier;
  const { physical, rounds } = priced;
  const lines = yield* dossier.lines();
  const isChosen = yield* messageSelector(dossier, selection);
  const keyHolders = yield* keyHoldersOf(dossier);
  const inbox = (yield* inboxesOf(dossier)).get(host)?.sends ?? [];
  return inbox.slice(from, to).map((node, offset) => {
    const pad = privacyOf(dossier).pads.get(node);
    const protection = protectionOf(dossier, node);
    const holders = pad === undefined ? undefined : keyHolders.get(rootKey(physical, pad));
    return {
      index: from + offset,
      node,
      round: rounds.after[node] + 1,
      from: physical.placement(node).name,
      role: roleOf(traced.graph, physical, node),
      line: lines.at(physical.origin(node)),
      size: formatPayload(messageTraffic(priced, node)),
      protection,
      mask: pad === undefined ? undefined : `draw #${physical.serial(pad)}`,
      explanation:
        pad === undefined
          ? UNMASKED[protection as keyof typeof UNMASKED]
          : `known only to ${listOf(traced.hosts.filter((name) => holders?.has(name)))}`,
      isSelected: isChosen(node),
    };
  });
}
