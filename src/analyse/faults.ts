// Values that fixed point cannot hold, found in the clear computation and put into words.
import { type Bindings, substituteDim } from "#ir/dim.ts";
import { type FixedDType, fixed, headroom } from "#ir/dtype.ts";
import type { Finding, Graph, NodeId } from "#ir/graph.ts";
import { broadcastLayout, denseLayout } from "#ir/loops/layout.ts";
import { has } from "#ir/op.ts";
import { div } from "#ir/ops/arithmetic.ts";
import { decrypt } from "#ir/ops/ciphers.ts";
import { cast } from "#ir/ops/conversions.ts";
import { log, log2, sqrt } from "#ir/ops/functions.ts";
import { constant } from "#ir/ops/sources.ts";
import { elementCount } from "#ir/shape.ts";
import { floatsOf, type Tensor } from "#ir/tensor.ts";
import type { TensorType } from "#ir/type.ts";
import { assumption, knownValues, type Width } from "#lower/ranges.ts";

type Kind = "not-finite" | "zero-divisor" | "bad-logarithm" | "bad-root" | "large-operand" | "overflow";

/** The elements of one logical node that its protocol would get wrong. */
export interface Fault {
  readonly node: NodeId;
  readonly kind: Kind;
  /** Row-major positions in the result. The first is the one that `kind` and `value` speak of. */
  readonly elements: readonly number[];
  readonly shape: readonly number[];
  readonly value: number;
  /** The integral bits that the largest offender needs. */
  readonly bits: number;
}

export function isOutOfRange({ kind }: Fault): boolean {
  return kind === "overflow" || kind === "large-operand";
}

function coordinates(index: number, shape: readonly number[]): number[] {
  const { strides } = denseLayout(shape);
  return shape.map((length, axis) => Math.floor(index / strides[axis]) % length);
}

/** What a protocol needs of each element of a tensor: that `least <= element * scale < limit`. */
interface Requirement {
  readonly kind: Kind;
  readonly tensor: Tensor;
  readonly least: number;
  readonly limit: number;
  readonly scale: number;
  /** If not, it is the element's magnitude that counts. */
  readonly isSigned: boolean;
}

function meets({ least, limit, scale, isSigned }: Requirement, element: number): boolean {
  const value = (isSigned ? element : Math.abs(element)) * scale;
  return least <= value && value < limit;
}

function isMet(requirement: Requirement): boolean {
  const values = floatsOf(requirement.tensor);
  for (let index = 0; index < values.length; index++) if (!meets(requirement, values[index])) return false;
  return true;
}

/** In the order in which to blame them: the operand that the protocol is particular about, then the result. */
function requirementsOf(
  logical: Graph,
  node: NodeId,
  width: Width,
  result: Tensor,
  operandAt: (position: number) => Tensor,
  sizes: Bindings,
): Requirement[] {
  const op = logical.op(node);
  const dtype = (logical.type(node) as TensorType).dtype as FixedDType;
  const { resultBits, summed = 1, operand } = assumption(logical, node, dtype, width);
  const half = halfUnit(dtype);
  const requirements: Requirement[] = [];
  const need = (kind: Kind, tensor: Tensor, least: number, limit: number, scale = 1): void => {
    const isSigned = kind === "bad-logarithm" || kind === "bad-root";
    requirements.push({ kind, tensor, least, limit, scale, isSigned });
  };
  // A constant divisor is inverted before it is rounded, so only zero itself is too small.
  const tiny =
    op === div && knownValues(logical, logical.operand(node, 1)) ? Number.MIN_VALUE : half * (1 + 2 ** -20);
  if (op === div) need("zero-divisor", operandAt(1), tiny, Infinity);
  if (op === log || op === log2) need("bad-logarithm", operandAt(0), tiny, Infinity);
  if (op === sqrt) need("bad-root", operandAt(0), 0, Infinity);
  if (operand) need("large-operand", operandAt(operand.position), 0, 2 ** operand.bits - half);
  need("overflow", result, 0, 2 ** resultBits - half, Math.max(substituteDim(summed, sizes) as number, 1));
  return requirements;
}

function halfUnit({ fractional }: FixedDType): number {
  return 2 ** -(fractional + 1);
}

/** The element of a tensor that broadcasts to each position of a shape. */
function readerOf(tensor: Tensor, shape: readonly number[]): (index: number) => number {
  const values = floatsOf(tensor);
  if (values.length === 1 || values.length === elementCount(shape))
    return (index) => values[index % values.length];
  const { strides } = broadcastLayout(denseLayout(tensor.shape), shape);
  return (index) =>
    values[coordinates(index, shape).reduce((at, along, axis) => at + along * strides[axis], 0)];
}

/** Checks a fixed-point node's clear value, and the operand that its protocol is particular about. */
export function findFault(
  logical: Graph,
  node: NodeId,
  width: Width,
  result: Tensor,
  operandAt: (position: number) => Tensor,
  sizes: Bindings,
): Fault | undefined {
  const op = logical.op(node);
  // What is only moved has been checked where it was made.
  if (has(op, "moves")) return undefined;
  const unmet = requirementsOf(logical, node, width, result, operandAt, sizes).filter((each) => !isMet(each));
  if (unmet.length === 0) return undefined;

  const readers = unmet.map(({ tensor }) => readerOf(tensor, result.shape));
  const diagnose = (index: number): [Kind, number] | undefined => {
    const broken = unmet.findIndex((requirement, at) => !meets(requirement, readers[at](index)));
    if (broken < 0) return undefined;
    const { kind, scale } = unmet[broken];
    const value = readers[broken](index);
    const isNotFinite = Number.isNaN(value) || (!Number.isFinite(value) && (op === cast || op === constant));
    return [isNotFinite ? "not-finite" : kind, value * scale];
  };

  const half = halfUnit((logical.type(node) as TensorType).dtype as FixedDType);
  const length = elementCount(result.shape);
  let first: [Kind, number] | undefined;
  let largest = 0;
  const elements: number[] = [];
  for (let index = 0; index < length; index++) {
    const found = diagnose(index);
    if (!found) continue;
    // NaN in an input is always an error, so it is named before any value that is merely large.
    if (!first || (found[0] === "not-finite" && first[0] !== "not-finite")) {
      first = found;
      elements.unshift(index);
    } else {
      elements.push(index);
    }
    largest = Math.max(largest, Math.abs(found[1]) + half);
  }
  return (
    first && {
      node,
      kind: first[0],
      value: first[1],
      elements,
      shape: result.shape,
      bits: Math.floor(Math.log2(largest)) + 1,
    }
  );
}

/** The dtype nearest to the node's own at which the fault would not arise. */
function fittingDType(logical: Graph, fault: Fault, dtype: FixedDType): FixedDType | undefined {
  if (!isOutOfRange(fault)) {
    const fractional = Math.ceil(-Math.log2(Math.abs(fault.value))) + 12;
    const isRoundedAway =
      fault.kind === "zero-divisor" ? fault.value !== 0 : fault.kind === "bad-logarithm" && fault.value > 0;
    return isRoundedAway && dtype.integral <= headroom(fractional)
      ? fixed(dtype.integral, fractional)
      : undefined;
  }
  for (let fractional = dtype.fractional; fractional >= 0 && Number.isFinite(fault.bits); fractional--) {
    if (fault.bits > headroom(fractional)) continue;
    const candidate = fixed(Math.max(fault.bits, dtype.integral), fractional);
    const { resultBits, operand } = assumption(logical, fault.node, candidate, "declared");
    if (fault.bits <= (fault.kind === "overflow" ? resultBits : (operand?.bits ?? 0))) return candidate;
  }
  return undefined;
}

function formatNumber(value: number): string {
  if (Number.isFinite(value)) return String(Number(value.toPrecision(6)));
  return Number.isNaN(value) ? "NaN" : `${value < 0 ? "-" : ""}infinity`;
}

/** What became of a fault: it spoils an output, is selected away, or is cured by lowering at full width. */
export type Consequence = "spoils" | "harmless" | "cured";

const CONSEQUENCES: Record<Consequence, string> = {
  spoils: "",
  harmless: " No output depends on it.",
  cured: " The computation ran with wider shares, so its result is right, but it cost more.",
};

export function describeFault(logical: Graph, fault: Fault, consequence: Consequence): Finding {
  const { node, kind, shape, elements } = fault;
  const op = logical.op(node);
  const dtype = (logical.type(node) as TensorType).dtype as FixedDType;
  const value = formatNumber(fault.value);
  const where = `${shape.length > 0 ? ` at element [${coordinates(elements[0], shape).join(", ")}]` : ""}`;
  const subject = `${op.name} on "${logical.placement(node).name}"`;
  const rounded = fault.value === 0 ? "" : `, which is zero in ${dtype.name}`;
  const gets =
    op === cast
      ? "gets"
      : assumption(logical, node, dtype, "full").summed === undefined
        ? "gives"
        : "sums to";
  const messages: Record<Kind, string> = {
    "not-finite": `${subject} ${op === cast ? "gets" : "gives"} ${value}${where}, which ${dtype.name} cannot hold.`,
    "zero-divisor": `${subject} has the divisor ${fault.value === 0 ? "zero" : value}${where}${rounded}.`,
    "bad-logarithm": `${subject} gets ${value}${where}${fault.value > 0 ? rounded : ""}, but a logarithm needs a positive number.`,
    "bad-root": `${subject} gets ${value}${where}, which is negative.`,
    "large-operand": `${subject} gets ${value}${where}, which is out of range for it in ${dtype.name}.`,
    overflow: `${subject} ${gets} ${value}${where}, which ${consequence === "cured" ? "is out of range for" : "overflows"} ${dtype.name}.`,
  };
  const fitting = fittingDType(logical, fault, dtype);
  const otherwise = isOutOfRange(fault)
    ? "No fixed-point type fits it: scale the data down first."
    : undefined;
  const advice = fitting ? `pm.${fitting.name} would fit.` : otherwise;
  return {
    severity: consequence === "spoils" ? "error" : "warning",
    code: consequence === "cured" ? "out-of-range" : kind,
    message: messages[kind] + CONSEQUENCES[consequence],
    at: logical.origin(node),
    hint: op === decrypt ? "A wrong key or nonce gives such values." : advice,
  };
}
