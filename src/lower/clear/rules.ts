// Ops on values in the clear. Each host of the placement runs them for itself.
import { type DType, float64, fractionalBits, ring128, valueBits } from "#ir/dtype.ts";
import type { NodeId } from "#ir/graph.ts";
import { type Attributes, has, type Op } from "#ir/op.ts";
import { decrypt } from "#ir/ops/ciphers.ts";
import { cast, decode } from "#ir/ops/conversions.ts";
import { count } from "#ir/ops/indexing.ts";
import { random } from "#ir/ops/random.ts";
import { broadcastTo, identity, reshape } from "#ir/ops/rearrange.ts";
import { constant, extents, fill } from "#ir/ops/sources.ts";
import { load, output, save } from "#ir/ops/storage.ts";
import type { Shape } from "#ir/shape.ts";
import type { TensorType, Type } from "#ir/type.ts";
import { decryptInClear } from "../circuits/aes.ts";
import type { Lowerer, Lowering } from "../held.ts";
import { isStatic } from "../plan.ts";
import type { Program } from "../symbolic/program.ts";
import type { Value } from "../symbolic/value.ts";
import { applyFixed, convert } from "./fixed.ts";
import { Clear } from "./held.ts";

/** A logical op on its way to the hosts that will run it. */
interface Call<A> {
  readonly program: Program;
  readonly hosts: readonly string[];
  readonly origin: NodeId;
  readonly attributes: A;
  /** Its tensor operands, on those hosts. */
  readonly operands: Value[];
  readonly operandTypes: readonly Type[];
  readonly type: TensorType & { readonly shape: Shape };
}

const SIGNIFICAND_BITS: Record<number, number> = { 32: 24, 64: 53 };

type Rule = (call: Call<Attributes>) => Value;

function rule<A extends Attributes>(op: Op<A>, lower: (call: Call<A>) => Value): [Op, Rule] {
  return [op, lower as Rule];
}

function firstDType({ operandTypes }: Call<unknown>): DType {
  return (operandTypes[0] as TensorType).dtype;
}

function storageKey({ operandTypes }: Call<unknown>): string {
  const key = operandTypes[operandTypes.length - 1];
  return (key.kind === "string" && key.text) || "";
}

/** What leaves a computation is a NumPy array: fixed point becomes floats, and a shape becomes integers. */
function exported(call: Call<unknown>): Value {
  const [type] = call.operandTypes;
  if (type.kind === "shape") return call.program.apply(extents, { shape: type.dims as Shape }, []);
  const dtype = firstDType(call);
  return dtype.kind === "fixed" ? convert(call.operands[0], dtype, float64) : call.operands[0];
}

const RULES = new Map<Op, Rule>([
  rule(constant, ({ program, attributes: { value, dtype } }) => {
    const literal = program.constant(value);
    return dtype ? convert(literal, value.dtype, dtype) : literal;
  }),
  rule(fill, ({ program, attributes: { value, dtype }, type }) =>
    program.uniform(
      value << BigInt(fractionalBits(dtype)),
      type.shape,
      dtype.kind === "fixed" ? ring128 : dtype,
    ),
  ),
  // Even a cast that changes nothing gets a node, so that the clear computation can tell the two values apart.
  rule(cast, (call) => {
    const converted = convert(call.operands[0], firstDType(call), call.type.dtype);
    return converted === call.operands[0]
      ? call.program.applyOn(call.hosts, identity, {}, [converted])
      : converted;
  }),
  rule(identity, ({ operands: [x], program, hosts }) => program.applyOn(hosts, identity, {}, [x])),
  rule(reshape, ({ operands: [x], type }) => x.apply(reshape, { shape: type.shape })),
  rule(broadcastTo, ({ operands: [x], type }) => x.broadcast(type.shape)),
  rule(decrypt, ({ operands: [key, ciphertext], hosts }) =>
    decryptInClear(key.on(hosts), ciphertext.on(hosts)),
  ),
  // Numbered by its origin, so that the clear computation draws the same elements.
  rule(random, ({ program, hosts, origin, type: { dtype, shape } }) => {
    const bits = dtype.kind === "float" ? SIGNIFICAND_BITS[dtype.bits] : valueBits(dtype);
    const drawn = program.draw(program.key(hosts[0], [], origin), shape, bits, ring128, origin);
    if (dtype.kind === "fixed") return drawn;
    return (dtype.kind === "float" ? drawn.apply(decode, { fractional: bits }) : drawn).apply(cast, {
      dtype,
    });
  }),
  rule(count, ({ program, hosts, attributes, operands }) => {
    const size = program.applyOn(hosts, count, attributes, operands);
    program.declareSize(attributes.variable, size);
    return size;
  }),
  rule(load, (call) =>
    call.program.applyOn(call.hosts, load, { ...call.attributes, key: storageKey(call) }, []),
  ),
  rule(save, (call) => call.program.applyOn(call.hosts, save, { key: storageKey(call) }, [exported(call)])),
  rule(output, (call) => call.program.applyOn([call.hosts[0]], output, call.attributes, [exported(call)])),
]);

function plainRule(op: Op): Rule {
  return ({ program, hosts, attributes, operands, operandTypes }) => {
    const dtypes = operandTypes.map((type) => (type.kind === "tensor" ? type.dtype : undefined));
    const fixed = dtypes.find((dtype) => dtype?.kind === "fixed");
    return fixed
      ? applyFixed(op, attributes, operands, fixed)
      : program.applyOn(hosts, op, attributes, operands);
  };
}

export function clearLowerer({ program, graph, held }: Lowering): Lowerer {
  return (node) => {
    const { op, attributes, operandTypes, type } = graph.signature(node);
    const given = operandTypes[0]?.kind;
    const exportsShape = has(op, "effect") && given === "shape";
    if ((isStatic(graph, node) && !exportsShape) || given === "unit") return undefined;

    const { hosts, kind } = graph.placement(node);
    const operands = graph
      .operands(node)
      .filter((operand) => graph.type(operand).kind === "tensor")
      .map((operand) => held[operand]?.clearOn(hosts) as Value);
    const call = { program, hosts, origin: graph.origin(node), attributes, operands, operandTypes, type };
    const value = (RULES.get(op) ?? plainRule(op))(call as Call<Attributes>);
    if (has(op, "effect")) return undefined;
    // What is written in the program stays public unless a host claims it, so any host can make it.
    const isLiteral = kind !== "host" && operands.length === 0;
    return new Clear(isLiteral ? value : value.on(hosts));
  };
}
