// The logical graph for Moose to compile. What we accept and it does not is rewritten, or refused at its line.
import { bool, type DType, type FixedDType, fixed, fractionalBits } from "#ir/dtype.ts";
import type { Finding, Graph, NodeId } from "#ir/graph.ts";
import { has, type Op } from "#ir/op.ts";
import { div } from "#ir/ops/arithmetic.ts";
import { decrypt } from "#ir/ops/ciphers.ts";
import { cast } from "#ir/ops/conversions.ts";
import { exp, log, log2, sigmoid, softmax, sqrt } from "#ir/ops/functions.ts";
import { select, slice } from "#ir/ops/indexing.ts";
import { and, mux, xor } from "#ir/ops/logic.ts";
import { random } from "#ir/ops/random.ts";
import { identity, reshape } from "#ir/ops/rearrange.ts";
import { constant, fill, shapeOf } from "#ir/ops/sources.ts";
import { input, load } from "#ir/ops/storage.ts";
import { isConcrete, sameShape } from "#ir/shape.ts";
import type { Task } from "#ir/task.ts";
import type { TensorType } from "#ir/type.ts";
import { lowerForExport, NEEDS_SHAPES } from "#lower/passes/for-export.ts";
import { LOGICAL_PASSES, runPasses } from "#lower/passes/passes.ts";
import { findVisibility, type Visibility } from "#lower/plan.ts";
import { knownValues } from "#lower/ranges.ts";
import type { Runtime } from "#runtime/runtime.ts";
import { HOST_RULES, USE_OWN_OPS } from "./host-rules.ts";
import { LOGICAL_RULES, UNSHAPED_RULES } from "./logical-rules.ts";
import { exportPhysical } from "./physical.ts";
import { carrier, type Exported, type ExportOptions, exactFloats, Ports } from "./ports.ts";
import { Inexpressible, quoted, type Ref } from "./script.ts";
import { BOOLS, FLOATS, isFixed, logicalType, SHAPE, Tensors, TRY_PHYSICAL } from "./tensors.ts";
import { walk } from "./walk.ts";

/** For secret integers, where the program has no fixed point of its own. Moose cannot truncate by zero bits. */
const WHOLE_NUMBERS = fixed(62, 1);

const DIVIDING = new Set<Op>([div, exp, log, log2, sigmoid, softmax, sqrt]);
const DIVISION_BITS = 64;
/** Moose squares an error that has twice the fractional bits, which beyond this overflows its ring. */
const DIVISION_FRACTION = 31;

function dtypeOf(graph: Graph, node: NodeId): DType | undefined {
  const type = graph.type(node);
  return type.kind === "tensor" ? type.dtype : undefined;
}

class LogicalExport {
  readonly t = new Tensors();
  readonly ports: Ports;
  readonly warnings: Finding[] = [];
  /** Missing for a public constant, which is written wherever it is used. */
  private readonly refs: (Ref | undefined)[] = [];
  private readonly secretUses: Int32Array;
  private readonly wholeNumbers: FixedDType;

  constructor(
    private readonly graph: Graph,
    private readonly visibility: readonly Visibility[],
    options: ExportOptions,
  ) {
    this.ports = new Ports(this.t, options);
    this.secretUses = new Int32Array(graph.size);
    let first: FixedDType | undefined;
    for (let node = 0; node < graph.size; node++) {
      const dtype = dtypeOf(graph, node);
      if (visibility[node] !== "secret") continue;
      if (dtype?.kind === "fixed") first ??= dtype;
      for (const operand of graph.operands(node)) this.secretUses[operand]++;
    }
    this.wholeNumbers = first ?? WHOLE_NUMBERS;
  }

  /** What is public on three hosts is computed on the first. */
  visit(node: NodeId): void {
    const { graph, t, ports } = this;
    const { hosts } = graph.placement(node);
    const roles = hosts.map((host) => ports.role(host)).join(", ");
    t.here = this.visibility[node] === "secret" ? `@Replicated(${roles})` : ports.host(hosts[0]);
    const { op, type } = graph.signature(node);
    if (has(op, "effect")) this.deliver(node);
    else if (type.kind === "shape") this.refs[node] = this.shape(node);
    else if (op === input && type.kind === "string" && type.text === null)
      this.refs[node] = this.argument(node, "HostString");
    else if (type.kind === "string") this.refs[node] = this.refs[graph.operands(node)[0]];
    else if (type.kind === "tensor") {
      const result = this.compute(node, type);
      this.refs[node] = result && { ...result, shape: type.shape };
    }
  }

  private compute(node: NodeId, { dtype, shape }: TensorType): Ref | undefined {
    const { graph, t, ports } = this;
    const { op, attributes } = graph.signature(node);
    if (dtype.kind === "ring" || op === random)
      throw new Inexpressible("Moose's logical graphs have no rings and no random draws.", TRY_PHYSICAL);
    const operands = graph.operands(node);
    const [first, second] = operands;
    const type = this.typeFor(dtype);
    if (op === constant) return this.visibility[node] === "public" ? undefined : this.literal(node);
    if (op === input || op === load) {
      const data = ports.embedded(graph, node);
      return data
        ? t.constant(data.shape, exactFloats(data), type)
        : ports.read(graph, node, type, this.key(node));
    }
    if (op === fill) {
      const dims = isConcrete(shape) ? t.shapeValue(shape) : this.shapeOperand(first);
      const value = Number(attributes.value);
      const made = t.filled(value === 0 ? "Zeros" : "Ones", dims, type, shape);
      return value === 0 || value === 1 ? made : t.binary("Mul", made, t.number(made, value));
    }
    if (op === cast) return this.converted(first, dtype);
    if (op === decrypt)
      return t.op("Decrypt", [this.aes(first, "AesKey"), this.aes(second, "AesTensor")], {
        type: logicalType(dtype),
      });
    if (op === identity) {
      const isBits =
        dtype === bool && (this.refs[first]?.type === BOOLS || this.visibility[first] === "private");
      const value = isBits ? this.selector(first) : this.number(first);
      // Moose has no such op for bools on a replicated placement, but shares them where they are used.
      return isBits && t.isShared ? value : t.op("Identity", [value]);
    }
    const bits = operands.map((operand) => this.refs[operand]).filter((ref) => ref?.type === BOOLS) as Ref[];
    // Moose's kernels on bits do not broadcast.
    const isAlike =
      bits.length === 2 && bits.every((ref) => ref.shape && shape && sameShape(ref.shape, shape));
    if (op === and && isAlike) return t.op("And", bits);
    if (op === mux) return t.choose(this.selector(first), this.number(second), this.number(operands[2]));
    if (op === select) {
      if (t.isShared) throw new Inexpressible("Moose cannot select from a secret.", TRY_PHYSICAL);
      const x = this.number(first);
      const settings = {
        attributes: `axis = ${t.axesOf(x, [attributes.axis as number])[0]}`,
        type,
        isDense: false,
      };
      return t.op("Select", [this.selector(second), x], settings);
    }
    if (op === reshape && !isConcrete(shape))
      return t.op("Reshape", [t.dense(this.number(first)), this.shapeOperand(second)], { isDense: true });
    const divisors = op === div && t.isShared ? knownValues(graph, second) : undefined;
    // Moose's division takes 80 rounds, and an inverse that keeps half the fractional bits is as good.
    if (divisors?.every((divisor) => Math.abs(divisor) <= 2 ** (fractionalBits(dtype) / 2))) {
      const inverses = Array.from(divisors, (divisor) => 1 / divisor);
      return t.binary(
        "Mul",
        this.number(first),
        t.constant((graph.type(second) as TensorType).shape as number[], inverses, type),
      );
    }
    if (t.isShared && DIVIDING.has(op) && dtype.kind === "fixed") this.checkDivision(node, dtype);
    const numbers = operands
      .filter((operand) => dtypeOf(graph, operand))
      .map((operand) => this.number(operand));
    const result =
      (shape ? undefined : UNSHAPED_RULES.get(op)?.(t, numbers, attributes, type)) ??
      t.move(op, attributes, numbers, shape) ??
      LOGICAL_RULES.get(op)?.(t, numbers, attributes, type);
    if (result) return result;
    throw new Inexpressible(
      `Moose's logical graphs have no ${op.name}.`,
      HOST_RULES.has(op) ? TRY_PHYSICAL : USE_OWN_OPS,
    );
  }

  private checkDivision(node: NodeId, { name, integral, fractional }: FixedDType): void {
    const subject = `Moose's own secret ${this.graph.op(node).name}`;
    if (integral + fractional > DIVISION_BITS)
      throw new Inexpressible(
        `${subject} takes at most ${DIVISION_BITS} bits, and ${name} has more.`,
        TRY_PHYSICAL,
      );
    if (fractional <= DIVISION_FRACTION) return;
    this.warnings.push({
      severity: "warning",
      code: "imprecise-on-moose",
      message: `${subject} can be off by about 1% in ${name}.`,
      hint: `Use at most ${DIVISION_FRACTION} fractional bits, or the physical export.`,
      at: this.graph.origin(node),
    });
  }

  /** How numbers of a dtype are held on the placement that is being written. */
  private typeFor(dtype: DType): string {
    if (this.t.isShared) return logicalType(dtype.kind === "fixed" ? dtype : this.wholeNumbers);
    return logicalType(carrier(dtype));
  }

  private literal(node: NodeId): Ref {
    const { value } = this.graph.match(node, constant) ?? {};
    const tensor = value as NonNullable<typeof value>;
    return this.t.constant(
      tensor.shape,
      exactFloats(tensor),
      this.typeFor(dtypeOf(this.graph, node) as DType),
    );
  }

  /** Moose shares a host's value again at every use, unless it is moved first. */
  private number(node: NodeId): Ref {
    const { t } = this;
    const ref = this.refs[node];
    if (!ref) return this.literal(node);
    const value = t.as(ref, this.typeFor(dtypeOf(this.graph, node) as DType));
    const isReshared = t.isShared && value.placement.startsWith("@Host") && this.secretUses[node] > 1;
    return isReshared ? t.op("Identity", [value]) : value;
  }

  private selector(node: NodeId): Ref {
    const ref = this.refs[node];
    if (ref && (ref.type === BOOLS || ref.placement.startsWith("@Host"))) return this.t.asBool(ref);
    const number = this.number(node);
    return this.t.isShared ? this.t.less(this.t.number(number, 0), number) : this.t.asBool(number);
  }

  private converted(operand: NodeId, dtype: DType): Ref {
    const { t } = this;
    const from = dtypeOf(this.graph, operand) as DType;
    if (dtype === bool) return t.asBool(this.refs[operand] ?? this.number(operand));
    if (dtype.kind === "int" && (from.kind === "float" || from.kind === "fixed"))
      throw new Inexpressible(
        "Moose cannot round a number to an integer that it can go on with.",
        TRY_PHYSICAL,
      );
    const type = dtype.kind === "fixed" ? logicalType(dtype) : this.typeFor(dtype);
    return t.as(this.refs[operand] ?? this.number(operand), type);
  }

  private argument(node: NodeId, type: string, name = this.graph.match(node, input)?.name as string): Ref {
    if (this.ports.options.supply === "arguments")
      return this.t.op("Input", [], { attributes: `arg_name = ${quoted(name)}`, type });
    throw new Inexpressible(
      `Moose takes ${type} only as an argument, and its tools pass none.`,
      TRY_PHYSICAL,
    );
  }

  /** Moose has keys and ciphertexts only as arguments. A replicated key is three of ours. */
  private aes(node: NodeId, type: string): Ref {
    const { graph, t, ports } = this;
    if (graph.op(node) === input)
      return t.on(ports.host(graph.placement(node).name), () => this.argument(node, type));
    const share = graph.op(node) === xor ? graph.match(graph.operand(node, 1), input)?.name : undefined;
    const name = /^(.*)\/[^/]*\/share2$/s.exec(share ?? "")?.[1];
    if (name === undefined) throw new Inexpressible("Moose can decrypt only arguments.", TRY_PHYSICAL);
    const roles = graph.placement(node).hosts.map((host) => ports.role(host));
    return t.on(`@Replicated(${roles.join(", ")})`, () => this.argument(node, type, name));
  }

  /** Only a shape that is not known here is computed by Moose. */
  private shape(node: NodeId): Ref | undefined {
    const { graph, t } = this;
    const [source] = graph.operands(node).map((operand) => this.refs[operand]);
    const [start, end, step] = graph.match(node, slice)?.ranges[0] ?? [];
    if (source && graph.op(node) === shapeOf && source.type !== BOOLS) {
      const type = source.placement.startsWith("@Host") ? SHAPE : "Shape<Replicated>";
      return t.op("Shape", [source], { type, placement: source.placement });
    }
    if (!source || step === undefined) return source?.type.startsWith("Shape") ? source : undefined;
    if (step !== 1 || !end || end < 0 || (start ?? 0) < 0) return undefined;
    const attributes = `slice = {start = ${start ?? 0}, end = ${end}}`;
    return t.op("Slice", [source], { attributes, placement: source.placement });
  }

  private shapeOperand(node: NodeId | undefined): Ref {
    const ref = node === undefined ? undefined : this.refs[node];
    if (ref) return ref;
    throw new Inexpressible("Moose cannot compute this shape.", NEEDS_SHAPES);
  }

  /** The storage key of a load or a save: its text, or the argument that gives it. */
  private key(node: NodeId): string | Ref | undefined {
    const last = this.graph.operands(node).at(-1);
    const type = last === undefined ? undefined : this.graph.type(last);
    return type?.kind === "string" ? (type.text ?? this.refs[last as NodeId]) : undefined;
  }

  private deliver(node: NodeId): void {
    const { graph, t, ports } = this;
    const operand = graph.operand(node, 0);
    const type = graph.type(operand);
    if (type.kind === "unit" || type.kind === "string") return;
    if (type.kind === "shape") {
      if (!isConcrete(type.dims)) throw new Inexpressible("Moose cannot return this shape.", NEEDS_SHAPES);
      ports.deliver(
        graph,
        node,
        t.constant([type.dims.length], type.dims, FLOATS),
        carrier(bool),
        this.key(node),
      );
      return;
    }
    const { dtype } = type as TensorType;
    const isBool = dtype === bool && ports.options.supply !== "files";
    const value = isBool ? this.selector(operand) : this.number(operand);
    const local = value.placement === t.here || isFixed(value.type) ? value : t.op("Identity", [value]);
    ports.deliver(graph, node, local, isBool ? bool : carrier(dtype), this.key(node));
  }
}

/** A protocol that the user wrote from host ops needs rings and draws, which Moose has only as host ops. */
function isHostProtocol(graph: Graph, visibility: readonly Visibility[]): boolean {
  const needsWords = (node: NodeId): boolean =>
    graph.op(node) === random || dtypeOf(graph, node)?.kind === "ring";
  return !visibility.includes("secret") && visibility.some((_, node) => needsWords(node));
}

/** Faults are `GraphError`s. */
export function* exportLogical(traced: Graph, runtime: Runtime, options: ExportOptions): Task<Exported> {
  const graph = yield* runPasses(traced, LOGICAL_PASSES, { runtime, width: "full" });
  const visibility = yield* findVisibility(graph);
  if (isHostProtocol(graph, visibility))
    return yield* exportPhysical(yield* lowerForExport(traced, runtime), options, false);
  const writer = new LogicalExport(graph, visibility, options);
  yield* walk(graph, (node) => writer.visit(node));
  return { ...writer.ports.exported(), warnings: writer.warnings };
}
