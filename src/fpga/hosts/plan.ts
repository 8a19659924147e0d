// What one host needs: the engines for its ops, which op runs on which, and room for its values.
import type { Priced } from "#analyse/cost.ts";
import { type Bindings, type Dim, substituteDim, variablesOf } from "#ir/dim.ts";
import { type Graph, isPausePoint, type NodeId } from "#ir/graph.ts";
import type { Nest } from "#ir/loops/nest.ts";
import { constant } from "#ir/ops/sources.ts";
import type { Shape } from "#ir/shape.ts";
import type { Signature } from "#ir/signatures.ts";
import type { Task } from "#ir/task.ts";
import type { Type } from "#ir/type.ts";
import { findLastUses } from "#ir/uses.ts";
import { paddedBytes, storageBytes } from "#runtime/arena.ts";
import type { Call } from "#runtime/runtime.ts";
import { accumulates, Engine } from "./engine.ts";
import { classOf, type EngineClass, modeKey } from "./kinds.ts";
import { nestsOf } from "./rows.ts";

/** A length that is only a name, or that depends on data that was never run, counts as this. */
export const STAND_IN_LENGTH = 1000;

export interface Job {
  readonly engine: Engine;
  readonly nest: Nest;
}

/** The ops that have one signature. */
export interface Work {
  readonly call: Call;
  readonly count: number;
  /** The logical op that the first of them serves. */
  readonly origin: NodeId;
  /** In order. There are none for an op that computes nothing. */
  readonly jobs: readonly Job[];
}

export interface HostPlan {
  readonly host: string;
  readonly engines: readonly Engine[];
  /** By the id of the signature. */
  readonly work: ReadonlyMap<number, Work>;
  /** The program's constants: lookup tables, weights and the like. */
  readonly tableBytes: number;
  /** The most that its other values take at once, in the graph's order. */
  readonly bufferBytes: number;
  /** The lengths that were taken to be `STAND_IN_LENGTH`. */
  readonly assumed: readonly string[];
}

function resolve(signature: Signature, sizes: Bindings, assumed: Set<string>): Call {
  const lengthOf = (dim: Dim): number => {
    const known = substituteDim(dim, sizes);
    if (typeof known === "number") return known;
    const names = variablesOf(known);
    for (const name of names.length > 0 ? names : ["a length that depends on data"]) assumed.add(name);
    const guessed = substituteDim(known, new Map(names.map((name) => [name, STAND_IN_LENGTH])));
    return typeof guessed === "number" ? Math.max(0, guessed) : STAND_IN_LENGTH;
  };
  const concrete = (type: Type): Type =>
    type.kind === "tensor" ? { ...type, shape: (type.shape ?? [null]).map(lengthOf) } : type;
  const { op, attributes, operandTypes, type } = signature;
  const shape = (attributes.shape as Shape | undefined)?.map(lengthOf);
  return {
    op,
    attributes: shape ? { ...attributes, shape } : attributes,
    operandTypes: operandTypes.map(concrete),
    type: concrete(type),
  };
}

function scratchBytes(nests: readonly Nest[]): number {
  const places = new Set(nests.flatMap(({ accesses }) => accesses.map(({ place }) => place)));
  return [...places].reduce((sum: number, place) => sum + (typeof place === "object" ? place.bytes : 0), 0);
}

/** The fewest engines that run all these nests, by `modeKey`. */
export function* enginesFor(
  nests: Iterable<Nest>,
  opOf = (nest: Nest): string => nest.name,
): Task<Map<string, Engine>> {
  const modes = new Map<string, Nest>();
  for (const nest of nests) if (!modes.has(modeKey(nest))) modes.set(modeKey(nest), nest);
  const classes = new Map<string, { about: EngineClass; nests: Nest[] }>();
  for (const nest of modes.values()) {
    const about = classOf(nest, opOf(nest));
    classes.set(about.key, { about, nests: [...(classes.get(about.key)?.nests ?? []), nest] });
  }

  const engines = new Map<string, Engine>();
  const stems: string[] = [];
  for (const { about, nests } of classes.values()) {
    const stem = (
      about.title
        .toLowerCase()
        .replace("-bit", "")
        .match(/[a-z0-9]+/g) ?? []
    ).join("_");
    const ordinal = stems.filter((other) => other === stem).length + 1;
    stems.push(stem);
    const [title, name] =
      ordinal === 1 ? [about.title, stem] : [`${about.title} (${ordinal})`, `${stem}_${ordinal}`];
    const ordered = nests.toSorted((one, other) => Number(accumulates(other)) - Number(accumulates(one)));
    const engine = new Engine({ ...about, title }, ordered, name);
    for (const nest of nests) engines.set(modeKey(nest), engine);
    yield;
  }
  return engines;
}

/** What every host's plan needs of the whole graph. */
interface Survey {
  readonly lastUses: Int32Array;
  readonly nodesByHost: ReadonlyMap<string, readonly NodeId[]>;
}

const surveys = new WeakMap<Graph, Survey>();

function* surveyOf(physical: Graph): Task<Survey> {
  const known = surveys.get(physical);
  if (known) return known;
  const nodesByHost = new Map<string, NodeId[]>();
  for (let node = 0; node < physical.size; node++) {
    if (isPausePoint(node)) yield;
    const { name } = physical.placement(node);
    if (!nodesByHost.get(name)?.push(node)) nodesByHost.set(name, [node]);
  }
  const survey = { lastUses: yield* findLastUses(physical), nodesByHost };
  surveys.set(physical, survey);
  return survey;
}

export function* planHost({ physical, sizes = new Map() }: Priced, host: string): Task<HostPlan> {
  const { lastUses, nodesByHost } = yield* surveyOf(physical);
  const assumed = new Set<string>();
  const tallies = new Map<
    number,
    { call: Call; nests: Nest[]; origin: NodeId; count: number; bytes: number; scratch: number }
  >();
  /** The bytes that are free again after each node. */
  const freed = new Map<NodeId, number>();
  let [tableBytes, live, bufferBytes] = [0, 0, 0];
  const nodes = nodesByHost.get(host) ?? [];
  for (let at = 0; at < nodes.length; at++) {
    if (isPausePoint(at)) yield;
    const node = nodes[at];
    const signature = physical.signature(node);
    let tally = tallies.get(signature.id);
    if (!tally) {
      const call = resolve(signature, sizes, assumed);
      const [nests, bytes] = [nestsOf(call), paddedBytes(storageBytes(call.type))];
      const isTable = physical.match(node, constant) !== undefined;
      tally = {
        call,
        nests,
        origin: physical.origin(node),
        count: 0,
        bytes: isTable ? 0 : bytes,
        scratch: scratchBytes(nests),
      };
      tallies.set(signature.id, tally);
      if (isTable) tableBytes += bytes;
      yield;
    }
    tally.count++;
    // A message has left once it is sent.
    const last = physical.placement(lastUses[node]).name === host ? lastUses[node] : node;
    freed.set(last, (freed.get(last) ?? 0) + tally.bytes);
    live += tally.bytes;
    bufferBytes = Math.max(bufferBytes, live + tally.scratch);
    live -= freed.get(node) ?? 0;
    freed.delete(node);
  }

  const ops = new Map(
    [...tallies.values()].flatMap(({ call, nests }) => nests.map((nest) => [nest, call.op.name])),
  );
  const engines = yield* enginesFor(ops.keys(), (nest) => ops.get(nest) as string);
  const work = new Map<number, Work>();
  for (const [id, { call, count, origin, nests }] of tallies) {
    const jobs = nests.map((nest) => ({ nest, engine: engines.get(modeKey(nest)) as Engine }));
    work.set(id, { call, count, origin, jobs });
  }
  return {
    host,
    engines: [...new Set(engines.values())],
    work,
    tableBytes,
    bufferBytes,
    assumed: [...assumed],
  };
}
