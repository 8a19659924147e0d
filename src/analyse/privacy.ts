// The static privacy check. It reads the final physical graph, so it judges every pass as well as lowering.
import { type Finding, type Graph, isPausePoint, type NodeId } from "#ir/graph.ts";
import { count } from "#ir/ops/indexing.ts";
import { type Purpose, send } from "#ir/ops/messages.ts";
import { key } from "#ir/ops/random.ts";
import { constant } from "#ir/ops/sources.ts";
import type { Task } from "#ir/task.ts";
import { findVisibility, isStatic } from "#lower/plan.ts";
import { Claims, impliedByResults } from "./claims.ts";
import { type Cover, type Flaw, PadFinder, rootKey } from "./pads.ts";
import { findSources, isData, type Sources } from "./sources.ts";

/** All that the check proves, and no more. */
export const VERDICT = "Each host learns nothing beyond the outputs as rounded, unless two hosts collude.";

/** A logical value that a host comes to know. */
export interface Disclosure {
  /** `clear` is plaintext that the program sends it; `size` is a length that depends on data. */
  readonly how: "reveal" | "clear" | "size";
  /** The origin of the value. */
  readonly value: NodeId;
  /** The origin of the op that brings it to the host. */
  readonly by: NodeId;
  /** The hosts whose inputs it depends on. */
  readonly dependsOn: readonly string[];
}

export interface Privacy {
  /** Whether every message is a key, hidden by a fresh mask, or declared by the program. */
  readonly proved: boolean;
  /** Errors for messages that are none of those, and warnings for plaintext that changes hosts. */
  readonly findings: readonly Finding[];
  /** The draw that hides each masked send. */
  readonly pads: ReadonlyMap<NodeId, NodeId>;
  /** By host, the origins of its own inputs. */
  readonly inputs: ReadonlyMap<string, readonly NodeId[]>;
  /** By host. */
  readonly disclosures: ReadonlyMap<string, readonly Disclosure[]>;
  /** Origins. Every host gets the graph, and so all of these. */
  readonly constants: readonly NodeId[];
}

interface Message {
  readonly node: NodeId;
  readonly from: string;
  readonly to: string;
  readonly purpose: Purpose;
}

const FLAWS: Record<Flaw, string> = {
  known: "the receiver holds the key of its mask",
  reused: "its mask is used in something else that the receiver sees",
  narrow: "its mask has fewer bits than it does",
};

const NOT_A_PART = "it is not exactly the missing part of a value that the program reveals";

function flawOf({ failed }: Cover): string {
  return failed ? FLAWS[failed.flaw] : "no fresh mask covers each of its elements";
}

function push<Key, Value>(lists: Map<Key, Value[]>, at: Key, value: Value): void {
  const list = lists.get(at);
  if (list) list.push(value);
  else lists.set(at, [value]);
}

class Audit {
  readonly findings: Finding[] = [];
  readonly pads = new Map<NodeId, NodeId>();
  readonly disclosures = new Map<string, Disclosure[]>();
  private readonly claims: Claims;
  /** Values moved in the clear that no mask hides, by their send. */
  private readonly exposed = new Map<NodeId, { message: Message; value: NodeId; cover: Cover }>();
  private readonly counts = new Map<string, NodeId>();
  private readonly mirroredOps = new Set<NodeId>();

  constructor(
    logical: Graph,
    private readonly physical: Graph,
    private readonly sources: readonly Sources[],
  ) {
    this.claims = new Claims(logical, physical);
    for (let node = 0; node < logical.size; node++) {
      const variable = logical.match(node, count)?.variable;
      if (variable) this.counts.set(variable, logical.origin(node));
      if (logical.placement(node).kind === "mirrored") this.mirroredOps.add(logical.origin(node));
    }
  }

  judgeKey(message: Message, root: NodeId): void {
    if (!this.physical.match(root, key)?.holders.includes(message.to))
      this.refuse(message, "it is a key that is meant for other hosts");
  }

  judge(message: Message, cover: Cover): void {
    const { node, to, purpose } = message;
    const sent = this.physical.type(this.physical.operand(node, 0));
    const isReveal = purpose === "reveal" && this.claims.isReveal(node, to);
    const moved = purpose === "clear" ? this.claims.moved(node, to) : undefined;
    if (isReveal) return;
    if (sent.kind === "size")
      this.disclose(to, "size", this.counts.get(sent.variable) as NodeId, this.physical.origin(node));
    else if (cover.pad !== undefined) this.pads.set(node, cover.pad);
    else if (moved !== undefined) this.exposed.set(node, { message, value: moved, cover });
    else this.refuse(message, purpose === "reveal" ? NOT_A_PART : flawOf(cover), cover);
  }

  /** A protocol that a user wrote from host ops may end in a message that completes a result. */
  judgeExposed(): void {
    const randomised = [...this.exposed].filter(([, { value }]) => this.sources[value].isRandomised);
    const implied =
      randomised.length > 0 ? impliedByResults(this.physical, new Set(this.exposed.keys())) : undefined;
    for (const [node, { message, value, cover }] of this.exposed) {
      const { owners, isRandomised } = this.sources[value];
      const result = isRandomised ? implied?.get(node) : undefined;
      const at = this.physical.origin(node);
      this.disclose(message.to, result === undefined ? "clear" : "reveal", result ?? value, at);
      const isNews = isRandomised || owners.some((owner) => owner !== message.to);
      if (result !== undefined || !isNews || this.mirroredOps.has(at)) continue;
      this.findings.push({
        severity: "warning",
        code: "plaintext-moves",
        message: isRandomised
          ? `${message.to} can learn from the value that ${message.from} sends it here: ${flawOf(cover)}.`
          : `${message.from}'s value goes to ${message.to} in the clear, because this op is placed on ${message.to}.`,
        at,
        notes: [{ message: `The value is made here, on ${message.from}.`, at: value }],
        hint: isRandomised
          ? undefined
          : "To keep it secret, cast it to fixed point and place the op on a replicated placement.",
      });
    }
  }

  disclose(host: string, how: Disclosure["how"], value: NodeId, by: NodeId): void {
    const dependsOn = this.sources[value].owners;
    push(this.disclosures, host, { how, value, by, dependsOn });
  }

  private refuse({ node, from, to }: Message, reason: string, cover?: Cover): void {
    const { physical } = this;
    const steps = physical
      .step(node)
      .chain()
      .map(({ name }) => name);
    const where = steps.length > 0 ? ` (${steps.join(" › ")})` : "";
    this.findings.push({
      severity: "error",
      code: "leak",
      message: `A message from ${from} to ${to}${where} may leak a secret: ${reason}.`,
      at: physical.origin(node),
      notes: cover?.failed && [
        { message: "The mask is drawn here.", at: physical.origin(cover.failed.draw) },
      ],
    });
  }
}

/** From the logical graph, since a host that holds all the parts already is sent nothing. */
function* listReveals(logical: Graph, audit: Audit): Task<void> {
  const visibility = yield* findVisibility(logical);
  const listed = new Set<string>();
  for (let node = 0; node < logical.size; node++) {
    if (isPausePoint(node)) yield;
    if (visibility[node] === "secret" || isStatic(logical, node)) continue;
    for (const operand of logical.operands(node).filter((operand) => visibility[operand] === "secret")) {
      for (const host of logical.placement(node).hosts) {
        if (!listed.has(`${operand} ${host}`))
          audit.disclose(host, "reveal", logical.origin(operand), logical.origin(node));
        listed.add(`${operand} ${host}`);
      }
    }
  }
}

export function* checkPrivacy(logical: Graph, physical: Graph): Task<Privacy> {
  const audit = new Audit(logical, physical, yield* findSources(logical));
  yield* listReveals(logical, audit);
  const inboxes = new Map<string, Message[]>();
  const keyReceivers = new Map<NodeId, string[]>();
  for (let node = 0; node < physical.size; node++) {
    if (isPausePoint(node)) yield;
    const sent = physical.match(node, send);
    if (!sent) continue;
    const message = { node, from: physical.placement(node).name, to: sent.to, purpose: sent.purpose };
    if (physical.type(physical.operand(node, 0)).kind === "key") {
      push(keyReceivers, rootKey(physical, node), sent.to);
      audit.judgeKey(message, rootKey(physical, node));
    } else {
      push(inboxes, sent.to, message);
    }
  }

  const holdsKey = (host: string, root: NodeId): boolean =>
    physical.placement(root).name === host || (keyReceivers.get(root)?.includes(host) ?? false);
  const finder = new PadFinder(physical, holdsKey);
  for (const [receiver, inbox] of inboxes) {
    inbox.sort((a, b) => physical.serial(a.node) - physical.serial(b.node));
    const covers = yield* finder.cover(
      receiver,
      inbox.map(({ node }) => node),
    );
    for (const [position, message] of inbox.entries()) audit.judge(message, covers[position]);
  }
  audit.judgeExposed();

  const inputs = new Map<string, NodeId[]>();
  const constants: NodeId[] = [];
  for (let node = 0; node < logical.size; node++) {
    if (logical.op(node) === constant) constants.push(logical.origin(node));
    if (isData(logical, node)) push(inputs, logical.placement(node).name, logical.origin(node));
  }
  const { findings, pads, disclosures } = audit;
  return {
    proved: findings.every(({ severity }) => severity !== "error"),
    findings,
    pads,
    inputs,
    disclosures,
    constants,
  };
}
