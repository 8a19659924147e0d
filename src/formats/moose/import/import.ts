// A `.moose` file as a logical graph, with a span for each node.
import type { Span } from "#ir/diagnostic.ts";
import type { DType } from "#ir/dtype.ts";
import { Graph, isPausePoint, type NodeId } from "#ir/graph.ts";
import { type Op, type Attributes as OpAttributes, TypeFault } from "#ir/op.ts";
import { deriveSeed, knownKey, receipt } from "#ir/ops/foreign.ts";
import { identity } from "#ir/ops/rearrange.ts";
import { argmax } from "#ir/ops/reductions.ts";
import { output } from "#ir/ops/storage.ts";
import { hostPlacement, type Placement } from "#ir/placement.ts";
import type { Task } from "#ir/task.ts";
import type { Tensor } from "#ir/tensor.ts";
import { formatType } from "#ir/type.ts";
import { describeTypeFault } from "#lower/passes/specialise.ts";
import { parseMoose } from "../parse.ts";
import { excerpt, REVEALED, refuse, type Statement } from "../statement.ts";
import { ADDITIVE_OPERATORS, type Imported, isPair, joined, onAdditive } from "./additive.ts";
import { Attributes } from "./attributes.ts";
import { IO_RULES } from "./io-rules.ts";
import { link } from "./order.ts";
import { PROTOCOL_RULES } from "./protocol-rules.ts";
import type { Rule, Site, Supplied, Wanted } from "./site.ts";
import { TENSOR_RULES } from "./tensor-rules.ts";
import { type MooseType, mooseType } from "./types.ts";

export interface MooseGraph {
  readonly graph: Graph;
  readonly spans: readonly Span[];
  readonly hosts: readonly string[];
  /** Set if the file is host ops already. It lists the nodes that the file declares their hosts may learn. */
  readonly lowered?: { readonly revealed: readonly NodeId[] };
  /** The supplied values, by node. */
  readonly inputs: ReadonlyMap<NodeId, Tensor>;
}

/** Finds an argument or a stored value. */
export type Supplier = (wanted: Wanted, at: Span) => Task<Supplied>;

const RULES = new Map<string, Rule>([
  ...Object.entries({ ...TENSOR_RULES, ...PROTOCOL_RULES, ...IO_RULES }),
  ["AdtToRep", IO_RULES.Identity],
  ["RepToAdt", [1, (site) => site.fail("RepToAdt belongs on an additive placement.")]],
  ["Send", [1, sent]],
  ["Receive", [1, received]],
]);

/** All that Moose has. */
export const OPERATORS: readonly string[] = [...RULES.keys()];

const OLD_NAMES = new Map([
  ["PrimDeriveSeed", "DeriveSeed"],
  ["PrimPrfKeyGen", "PrfKeyGen"],
  ...["HostMean", "FixedpointMeanOp", "FloatingpointMeanOp", "RepFixedpointMean"].map(
    (name): [string, string] => [name, "Mean"],
  ),
]);

/** The message is made where it is received, so this only sees to it that the sender has the value. */
function sent(site: Site): NodeId {
  const [value] = site.operands;
  site.attributes.text("receiver");
  site.attributes.key("rendezvous_key");
  return site.graph.placement(value).name === site.placement.name ? value : site.add(identity, {}, [value]);
}

function received(site: Site): NodeId {
  site.attributes.text("sender");
  const bytes = site.attributes.key("rendezvous_key").match(/../g) as string[];
  const order = bytes.reverse().join("");
  return site.isLowered ? site.add(receipt, { order }, site.operands) : site.add(identity, {}, site.operands);
}

function placementOf({ placement: { kind, roles } }: Statement): Placement {
  if (kind === "Host" || kind === "Additive") return hostPlacement(roles[0]);
  const ours = kind === "Replicated" ? "replicated" : "mirrored";
  return { kind: ours, name: `${ours}(${roles.join(", ")})`, hosts: roles };
}

class Importer {
  readonly graph = new Graph();
  readonly spans: Span[] = [];
  readonly inputs = new Map<NodeId, Tensor>();
  private readonly serials = new Map<string, number>();
  private readonly made = new Map<string, NodeId>();
  private readonly tags = new Set<string>();

  constructor(
    private readonly isLowered: boolean,
    private readonly typeOf: (name: string, at: Span) => MooseType,
    private readonly supplier: Supplier | undefined,
  ) {}

  *import(statement: Statement, operands: readonly Imported[]): Task<Imported> {
    const { at, placement } = statement;
    const operator = OLD_NAMES.get(statement.operator) ?? statement.operator;
    const rule =
      RULES.get(operator) ?? refuse(at, "moose-operator", `Moose has no operator ${excerpt(operator)}.`);
    const [count, build, wants] = rule;
    if (count === "any" ? operands.length === 0 : operands.length !== count) {
      const wanted = count === "any" ? "at least one operand" : `${count} operand${count === 1 ? "" : "s"}`;
      refuse(at, "moose-operands", `${operator} takes ${wanted}, not ${operands.length}.`);
    }
    const supplied: Supplied[] = [];
    const site = this.siteOf(statement, operands, supplied);
    let result: Imported;
    if (placement.kind === "Additive") {
      if (!ADDITIVE_OPERATORS.has(operator)) site.fail(`An additive placement cannot run ${operator}.`);
      result = onAdditive(site, operator, operands, placement.roles.map(hostPlacement));
    } else if (isPair(operands[0] ?? 0) && (operator === "Reveal" || operator === "AdtToRep")) {
      result = joined(site, operands[0] as [NodeId, NodeId]);
    } else {
      if (operands.some(isPair))
        site.fail(`${operator} cannot take an additive value: use Reveal or AdtToRep.`);
      if (this.supplier)
        for (const wanted of wants?.(site) ?? []) supplied.push(yield* this.supplier(wanted, at));
      result = build(site);
    }
    site.attributes.checkAllRead();
    if (operator !== "Send") this.checkResult(site, isPair(result) ? result[0] : result, statement.type);
    return result;
  }

  /** A type that contradicts what the op gives would make Moose fail, or mean something else there. */
  private checkResult({ type: declared, fail }: Site, node: NodeId, written: string): void {
    const type = this.graph.type(node);
    const tag = this.graph.match(node, output)?.tag;
    if (tag !== undefined && this.tags.size === this.tags.add(tag).size)
      fail(`Two outputs have the tag ${excerpt(tag)}.`);
    // PyMoose labels an argmax with the dtype of its operand.
    if (declared.kind === "unknown" || this.graph.op(node) === argmax) return;
    const [given, named] = [type.kind === "tensor" ? type.dtype : undefined, declared.dtype];
    const agrees = !named || named === given || (named.kind === "fixed" && given?.kind === "fixed");
    if (type.kind !== declared.kind || !agrees)
      fail(`This op gives ${formatType(type)}, but is declared as ${written}.`);
  }

  private siteOf(statement: Statement, operands: readonly Imported[], supplied: readonly Supplied[]): Site {
    const { graph } = this;
    const { name, at, operator } = statement;
    const [home, type] = [placementOf(statement), this.typeOf(statement.type, at)];
    const fail = (message: string): never => refuse(at, "moose-op", message);
    return {
      graph,
      name,
      at,
      type,
      fail,
      operands: operands as NodeId[],
      attributes: new Attributes(statement),
      placement: home,
      isLowered: this.isLowered,
      add: (op, attributes, nodes, placement = home) => this.add(op, attributes, nodes, placement, at),
      serial: (text) => remembered(this.serials, text, () => this.serials.size),
      once: (text, make) => remembered(this.made, text, make),
      identity: (node) => this.identity(node) ?? fail(`${operator} needs a key or a seed.`),
      dtypeOf: (node): DType => {
        const given = graph.type(node);
        return given.kind === "tensor"
          ? given.dtype
          : fail(`${operator} needs a tensor, not ${formatType(given)}.`);
      },
      dtype: () => type.dtype ?? fail(`${operator} needs a tensor type with a dtype, not ${statement.type}.`),
      supplied,
      feed: (node, tensor) => this.inputs.set(node, tensor),
    };
  }

  private identity(node: NodeId): string | undefined {
    const { graph } = this;
    if (graph.type(node).kind !== "key") return undefined;
    let source = node;
    while (graph.op(source) === identity || graph.op(source) === receipt) source = graph.operand(source, 0);
    const stream = graph.match(source, deriveSeed)?.stream;
    return graph.match(source, knownKey)?.hex ?? (stream === undefined ? `key ${source}` : `seed ${stream}`);
  }

  private add<A extends OpAttributes>(
    op: Op<A>,
    attributes: A,
    operands: readonly NodeId[],
    placement: Placement,
    at: Span,
  ): NodeId {
    const { graph, spans } = this;
    try {
      const node = graph.add(op, attributes, operands, { placement });
      spans.push(at);
      return node;
    } catch (error) {
      if (!(error instanceof TypeFault)) throw error;
      const suspects = operands.map((operand) => ({ type: graph.type(operand), at: spans[operand] }));
      const { message, notes } = describeTypeFault(op, error, suspects, at);
      return refuse(at, "type-mismatch", message, { notes });
    }
  }
}

function remembered<Value>(known: Map<string, Value>, key: string, make: () => Value): Value {
  const value = known.get(key) ?? make();
  known.set(key, value);
  return value;
}

/** Without a supplier, or where it finds nothing, inputs have unknown shapes. Faults are `DiagnosticError`s. */
export function* importMoose(source: string, text: string, supplier?: Supplier): Task<MooseGraph> {
  const statements = yield* parseMoose(source, text);
  if (statements.length === 0) refuse({ source, start: 0, end: 0 }, "moose-syntax", "The file has no ops.");
  const types = new Map<string, MooseType>();
  const typeOf = (name: string, at: Span): MooseType => remembered(types, name, () => mooseType(name, at));
  const hosts = new Set<string>();
  let isLowered = true;
  for (const { placement, type, operandTypes, operator, at } of statements) {
    for (const role of placement.roles) hosts.add(role);
    for (const name of operandTypes) typeOf(name, at);
    isLowered =
      typeOf(type, at).isLowered && isLowered && placement.kind === "Host" && operator !== "Decrypt";
  }

  const importer = new Importer(isLowered, typeOf, supplier);
  const values = new Map<Statement, Imported>();
  const revealed: NodeId[] = [];
  for (const [statement, producers] of yield* link(statements)) {
    if (isPausePoint(4 * values.size + 3)) yield;
    for (const { operator, name } of statement.operator === "Receive" ? [] : producers) {
      const isAcknowledged = operator === "Send" && statement.operator === "Output";
      if (operator === "Output" || (operator === "Send" && !isAcknowledged))
        refuse(statement.at, "moose-op", `${name} is a ${operator}, which gives nothing to compute with.`);
    }
    // A Send gives a unit, and an Output of that only keeps Moose from pruning it.
    if (statement.operator === "Output" && producers[0]?.operator === "Send") continue;
    const operands = producers.map((producer) => values.get(producer) as Imported);
    const value = yield* importer.import(statement, operands);
    values.set(statement, value);
    if (statement.name.startsWith(REVEALED) && !isPair(value)) revealed.push(value);
  }
  const { graph, spans, inputs } = importer;
  return { graph, spans, inputs, hosts: [...hosts].sort(), lowered: isLowered ? { revealed } : undefined };
}
