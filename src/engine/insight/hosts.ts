// What each host has at a moment of a run: its memory, its storage, and the messages on their way to it.
import { messageTraffic } from "#analyse/cost.ts";
import { isPausePoint, type NodeId } from "#ir/graph.ts";
import { sharingOf } from "#ir/holdings.ts";

import { save } from "#ir/ops/storage.ts";
import type { Task } from "#ir/task.ts";
import { formatType, tensorType } from "#ir/type.ts";
import { nodeLabel } from "#layout/words.ts";
import type { Schedule } from "#simulate/schedule.ts";
import type { Dossier } from "./dossier.ts";
import { formatPayload } from "./phrases.ts";
import type { Reader, ValueReference } from "./reader.ts";
import { previewOf, type Shown } from "./tensors.ts";

export interface Belonging {
  readonly name: string;
  readonly detail: string;
  readonly node?: NodeId;
  /** Missing for a message, and if the run was not simulated. */
  readonly reference?: ValueReference;
  /** Its first elements or, for a message, what it is. */
  readonly preview?: string;
}

/** The first few of `count`. */
export interface Belongings {
  readonly count: number;
  readonly items: readonly Belonging[];
}

export interface HostContents {
  readonly memory: Belongings;
  readonly storage: Belongings;
  readonly incoming: Belongings;
}

interface Meaning {
  readonly origin: NodeId;
  /** Set for a part of a secret. */
  readonly part?: { readonly name: string; readonly bits: number };
}

interface Index {
  /** The logical value that a node is, or is a part of. */
  readonly meanings: ReadonlyMap<NodeId, Meaning>;
  readonly saves: readonly NodeId[];
}

function* indexOf({ graph }: Schedule): Task<Index> {
  const meanings = new Map<NodeId, Meaning>();
  for (const [key, { width, parts }] of graph.holdings) {
    if (isPausePoint(key)) yield;
    // The key of a sharing is negative, and `sharingOf` is its own inverse.
    const origin = key < 0 ? sharingOf(key) : key;
    for (const { name, nodes } of parts) {
      const meaning = { origin, part: width === undefined ? undefined : { name, bits: width } };
      for (const node of nodes) if (!meanings.has(node)) meanings.set(node, meaning);
    }
  }
  const saves: NodeId[] = [];
  for (let node = 0; node < graph.size; node++) {
    if (isPausePoint(node)) yield;
    if (graph.op(node) === save) saves.push(node);
  }
  return { meanings, saves };
}

/** Each list has at most `limit` items. Without a reader there are no values, and only their names and types. */
export function* contentsOf(
  dossier: Dossier,
  schedule: Schedule,
  reader: Reader | undefined,
  { position, limit }: { position: number; limit: number },
): Task<HostContents[]> {
  const { graph, hostOf } = schedule;
  const { traced, evaluation, priced } = dossier;
  const lines = yield* dossier.lines();
  const { meanings, saves } = yield* dossier.remember("meanings", [], () => indexOf(schedule));
  const inFlight = schedule.inFlight(position);
  const firstOf = <Item>(all: readonly Item[], describe: (item: Item) => Belonging): Belongings => ({
    count: all.length,
    items: all.slice(0, limit).map(describe),
  });

  function inMemory(node: NodeId): Belonging {
    const { origin, part } = meanings.get(node) ?? {};
    const { title, detail } = nodeLabel(graph, node);
    const name = origin === undefined ? title : `${part ? `${part.name} of ` : ""}${lines.nameOf(origin)}`;
    const reference: ValueReference = { kind: "node", node, bits: part?.bits };
    return { name, detail, node, reference: reader && reference };
  }

  function onItsWay(node: NodeId): Belonging {
    const purpose = dossier.purposeOf(node);
    return {
      name: `from ${graph.placement(node).name}`,
      detail: formatPayload(messageTraffic(priced, node)),
      preview: purpose,
      node,
    };
  }

  function stored(host: string, lane: number): Belonging[] {
    const byKey = new Map<string, Belonging>();
    for (const [name, tensor] of evaluation.storage?.get(host) ?? []) {
      const reference: ValueReference = { kind: "stored", host, key: name };
      const detail = formatType(tensorType(tensor.dtype, tensor.shape));
      byKey.set(name, { name, detail, reference: reader && reference, preview: previewOf({ tensor }) });
    }
    for (const node of saves.filter((each) => hostOf[each] === lane && schedule.hasRun(each, position))) {
      const name = graph.match(node, save)?.key as string;
      const value = graph.operand(node, 0);
      const tensor = evaluation.outcome?.results.get(graph.origin(node));
      const reference: ValueReference = { kind: "node", node: value };
      const detail = formatType(graph.type(value));
      byKey.set(name, {
        name,
        detail,
        node,
        reference: reader && reference,
        preview: tensor && previewOf({ tensor }),
      });
    }
    return [...byKey.values()];
  }

  const contents = traced.hosts.map((host, lane) => ({
    memory: firstOf(schedule.heldBy(lane, position), inMemory),
    storage: firstOf(stored(host, lane), (item) => item),
    incoming: firstOf(
      inFlight.filter((node) => schedule.receiverOf(node) === lane),
      onItsWay,
    ),
  }));
  if (!reader) return contents;

  const previews = yield* previewsOf(
    reader,
    position,
    contents.flatMap(({ memory }) => memory.items),
  );
  return contents.map(({ memory, ...rest }) => ({
    ...rest,
    memory: { ...memory, items: memory.items.map((item) => ({ ...item, preview: previews.get(item) })) },
  }));
}

function* previewsOf(
  reader: Reader,
  position: number,
  items: readonly Belonging[],
): Task<Map<Belonging, string>> {
  const previews = new Map<Belonging, string>();
  if (items.length > 0) yield* reader.replay.seek(position);
  const { simulation } = reader.replay;
  // What only a fault keeps in memory has been freed by now, and reading it moves the simulation. So it goes last.
  const isHeld = ({ node }: Belonging): boolean => simulation.holds(node as NodeId);
  for (const item of items.toSorted((one, other) => Number(isHeld(other)) - Number(isHeld(one)))) {
    const reference = item.reference as ValueReference & { kind: "node" };
    const shown: Shown = isHeld(item)
      ? { tensor: simulation.view(reference.node), bits: reference.bits }
      : yield* reader.read(reference);
    previews.set(item, previewOf(shown));
  }
  return previews;
}
