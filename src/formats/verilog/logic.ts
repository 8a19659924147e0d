// The operations that take no cycle and have no effect, as expressions.
import type { Operation } from "#fpga/design.ts";
import type { Section } from "./listing.ts";
import { bits, literal, type Value, valueIn } from "./signals.ts";

const OPERATORS = { add: "+", sub: "-", mul: "*", and: "&", or: "|", join: "|", xor: "^" };
const RELATIONS = { eq: "==", ne: "!=", lt: "<", le: "<=" };

function comparison(relation: keyof typeof RELATIONS, operands: readonly Value[]): string {
  const isSigned = operands.some(({ signed }) => signed);
  const common = Math.max(...operands.map(({ width, signed }) => width + Number(isSigned && !signed)));
  const needsSign = isSigned && (relation === "lt" || relation === "le");
  return operands
    .map((operand) => (needsSign ? `$signed(${bits(operand, common)})` : bits(operand, common)))
    .join(` ${RELATIONS[relation]} `);
}

function shift(section: Section, operation: Operation, [x, amount]: readonly Value[]): string {
  const { opcode, width } = operation;
  if (typeof amount.source === "bigint")
    return bits(x, width, Number(opcode === "shl" ? -amount.source : amount.source));
  const by = bits(amount, amount.width);
  if (opcode === "shl") return `${bits(x, width)} << ${by}`;
  const wide = Math.max(width, x.width);
  const shifted = x.signed ? `$signed(${bits(x, wide)}) >>> ${by}` : `${bits(x, wide)} >> ${by}`;
  return wide === width
    ? shifted
    : bits(valueIn(section.wire("shifted", "", wide, shifted, operation)), width);
}

/** A tree that tests one bit of the index at each level, with a line for each choice. */
function multiplexer(index: Value, choices: readonly string[], indent: string): string {
  if (new Set(choices).size === 1) return choices[0];
  const bit = Math.ceil(Math.log2(choices.length)) - 1;
  const [low, high] = [choices.slice(0, 2 ** bit), choices.slice(2 ** bit)].map((half) =>
    multiplexer(index, half, `${indent}  `),
  );
  const gap = bit === 0 ? " " : `\n${indent}`;
  return `(${bits(index, 1, bit)}${gap}? ${high}${gap}: ${low})`;
}

/** Exactly as wide as the operation. */
export function expressionOf(section: Section, operation: Operation, operands: readonly Value[]): string {
  const { opcode, width } = operation;
  const fitted = (operand: Value): string => bits(operand, width);
  const [first, ...rest] = operands;
  switch (opcode) {
    case "resize":
      return fitted(first);
    case "shl":
    case "shr":
      return shift(section, operation, operands);
    case "eq":
    case "ne":
    case "lt":
    case "le": {
      const holds = comparison(opcode, operands);
      return width === 1 ? holds : `{${literal(0n, width - 1)}, ${holds}}`;
    }
    case "select":
      return `${bits(first, 1)} ? ${rest.map(fitted).join(" : ")}`;
    case "mux":
      return multiplexer(first, rest.map(fitted), "  ");
    default:
      if (!(opcode in OPERATORS)) throw new Error(`The operation ${opcode} has no Verilog.`);
      return operands.map(fitted).join(` ${OPERATORS[opcode as keyof typeof OPERATORS]} `);
  }
}
