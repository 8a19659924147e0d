// The gates of each operation that takes no cycle.
import type { Design, Operation } from "../design.ts";
import { inputsOf, operationsOf, readyAt } from "../regions.ts";
import { type Bit, type Gates, ONE, ZERO } from "./yosys-gates.ts";

/** A number, lowest bit first. */
export interface Word {
  readonly bits: readonly Bit[];
  readonly signed: boolean;
}

/** `count` bits of its two's complement, from bit `from`. There are zeros below bit 0. */
export function slice({ bits, signed }: Word, count: number, from = 0): Bit[] {
  const above = signed ? bits[bits.length - 1] : ZERO;
  return Array.from({ length: count }, (_, at) => (from + at < 0 ? ZERO : (bits[from + at] ?? above)));
}

function unknowns(bits: readonly Bit[]): Bit[] {
  return [...new Set(bits)].filter((bit) => bit > ONE);
}

/**
 * A DSP48E1 may do a sum itself, and a sum may be merged into the next as a rank of full adders. A select
 * between two sums with a term in common is `shared`: one adder, after a select between their other terms.
 */
export type SumForm = "in a DSP" | "merged" | "shared";

const DSP_SUM_BITS = 48;

function isSum({ opcode }: Operation): boolean {
  return opcode === "add" || opcode === "sub";
}

/** What it is, if it only reads the same bits with or without a sign. */
function plain(x: Operation): Operation {
  return x.opcode === "resize" && x.holds === 0 && x.width === x.operands[0].width ? plain(x.operands[0]) : x;
}

/** Of a select between sums: its condition, the term that they have in common, and the other term of each. */
export function sharedTerms({ operands: [condition, ...sums] }: Operation): Operation[] {
  const terms = sums.map((each) => plain(each).operands.map(plain));
  const common = terms[0].find((term) => terms[1].includes(term));
  return common ? [condition, common, ...terms.map(([x, y]) => (x === common ? y : x))] : [];
}

export function sumForms({ body, target }: Design): Map<Operation, SumForm> {
  const operations = operationsOf(body);
  const users = new Map<Operation, number>();
  for (const input of operations.flatMap(inputsOf)) users.set(input, (users.get(input) ?? 0) + 1);
  const forms = new Map<Operation, SumForm>();
  for (const operation of operations) {
    const { opcode, operands, block, cycle, width } = operation;
    const isOwn = (x: Operation): boolean => x.block === block && readyAt(x) === cycle && users.get(x) === 1;
    const own = operands.filter(isOwn).map(plain).filter(isOwn);
    const sums = own.filter((x) => isSum(x) && !forms.has(x) && (x.width >= width || !x.signed));
    const hasSlice = own.some(
      ({ unit, core }) => unit?.operations.length === 1 && core.area.dsp === 1 && core.latency <= 2,
    );
    if (opcode === "select" && sums.length === 2 && sharedTerms(operation).length > 0)
      forms.set(operation, "shared");
    else if (opcode === "add" && hasSlice && width <= DSP_SUM_BITS && target.device.family === "xc7")
      forms.set(operation, "in a DSP");
    else if (isSum(operation)) for (const x of sums) forms.set(x, "merged");
  }
  return forms;
}

/** A carry chain. Each bit takes the xor of its operands from a LUT, and one of them as it is. */
function sum<Owner>(gates: Gates<Owner>, x: readonly Bit[], y: readonly Bit[], form?: SumForm): Bit[] {
  let carry: Bit | undefined;
  return x.map((bit, at) => {
    if (carry === undefined && y[at] === ZERO) return bit;
    const other = form === "in a DSP" ? y[at] : gates.logic("xor", bit, y[at]);
    carry = gates.opaque(
      [other, bit, carry ?? ZERO],
      Number(form === "merged" && Math.min(bit, y[at]) > ONE),
    );
    return carry;
  });
}

function comparison<Owner>(gates: Gates<Owner>, { opcode }: Operation, operands: readonly Word[]): Bit {
  const width = Math.max(...operands.map(({ bits }) => bits.length));
  const inputs = unknowns(operands.flatMap((operand) => slice(operand, width)));
  const isOrder = opcode === "lt" || opcode === "le";
  if (opcode === "lt" && operands[1].bits.every((bit) => bit === ZERO))
    return slice(operands[0], 1, width)[0];
  // An order takes two LUTs for every six inputs, which feed a carry chain.
  return gates.opaque(
    inputs,
    isOrder && inputs.length > 6 ? 2 * Math.ceil(inputs.length / 6) : Math.ceil((inputs.length - 1) / 5),
  );
}

function shift<Owner>(
  gates: Gates<Owner>,
  { opcode, width }: Operation,
  [x, amount]: readonly Word[],
): Bit[] {
  const wide = opcode === "shl" ? width : Math.max(width, x.bits.length);
  const shifted = amount.bits.reduce(
    (bits: Bit[], condition, level) => {
      if (condition === ZERO) return bits;
      const moved = slice({ bits, signed: x.signed }, wide, (opcode === "shl" ? -1 : 1) * 2 ** level);
      return bits.map((bit, at) => gates.mux(condition, moved[at], bit));
    },
    slice(x, wide),
  );
  return shifted.slice(0, width);
}

function choose<Owner>(gates: Gates<Owner>, index: Word, choices: readonly Bit[][]): Bit[] {
  if (choices.length === 1) return choices[0];
  const level = Math.ceil(Math.log2(choices.length)) - 1;
  const [low, high] = [choices.slice(0, 2 ** level), choices.slice(2 ** level)].map((half) =>
    choose(gates, index, half),
  );
  const [condition] = slice(index, 1, level);
  return low.map((bit, at) => gates.mux(condition, high[at], bit));
}

export function logicOf<Owner>(
  gates: Gates<Owner>,
  operation: Operation,
  operands: readonly Word[],
  form?: SumForm,
): Bit[] {
  const { opcode, width } = operation;
  const fitted = operands.map((operand) => slice(operand, width));
  const [x, y] = fitted;
  switch (opcode) {
    case "resize":
    case "fbits":
      return x;
    case "join":
      return fitted.reduce((all, part) => all.map((bit, at) => gates.logic("or", bit, part[at])));
    case "and":
    case "or":
    case "xor":
      return x.map((bit, at) => gates.logic(opcode, bit, y[at]));
    case "add":
      return x[0] === ZERO ? sum(gates, y, x, form) : sum(gates, x, y, form);
    case "sub":
      return sum(gates, x, y, form);
    case "shl":
    case "shr":
      return shift(gates, operation, operands);
    case "eq":
    case "ne":
    case "lt":
    case "le":
      return slice({ bits: [comparison(gates, operation, operands)], signed: false }, width);
    case "select":
      if (form === "shared") return sum(gates, y, choose(gates, operands[0], [fitted[3], fitted[2]]));
      return choose(gates, operands[0], [fitted[2], y]);
    case "mux":
      return choose(gates, operands[0], fitted.slice(1));
    default: {
      // A small product: about a LUT for each partial product that reaches a bit.
      const inputs = unknowns(fitted.flat());
      const rows = Math.min(...fitted.map((factor) => unknowns(factor).length));
      return x.map((_, at) => gates.opaque(inputs, Math.min(at + 1, rows)));
    }
  }
}
