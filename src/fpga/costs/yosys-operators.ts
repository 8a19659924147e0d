// The multipliers and dividers of our Verilog: the form that an operation gives one, and what Yosys makes of it.
import type { Operation } from "../design.ts";
import { type Area, area, type Device } from "../devices.ts";

/** Yosys cuts a wide factor into unsigned limbs of this many bits. */
const LIMB = 17;
/** The LUTs of an adder for one more slice's product. Its higher bits only see two signs, and share one. */
const ROW_ADDER_BITS = 40;
/** A line of at least this many flip-flops with no tap becomes a shift register in a LUT. */
export const SHORTEST_SHIFT_REGISTER = 3;

export interface Factor {
  /** Which operand it is. */
  readonly position: number;
  /** Low bits that are always zero, and are left out. */
  readonly zeros: number;
  readonly width: number;
}

/** The operation's result is the product, extended as `signed` says, above `zeros` zeros. */
export interface Product {
  /** The wider one first. Both are read as `signed` says. */
  readonly factors: readonly Factor[];
  readonly signed: boolean;
  readonly width: number;
  readonly zeros: number;
}

export function productOf({ operands, width: whole }: Operation): Product {
  const dropped = operands.map(({ zeros, width }) => Math.min(zeros, width - 1));
  const skipped = dropped[0] + dropped[1] < whole ? dropped : [0, 0];
  const zeros = skipped[0] + skipped[1];
  const kept = whole - zeros;
  const widths = operands.map(({ width }, position) => width - skipped[position]);
  // The sign of a factor as wide as the result makes no difference.
  const signs = operands.filter((_, position) => widths[position] < kept).map(({ signed }) => signed);
  const signed = signs.length === 0 || signs.includes(true);
  const factors = operands
    .map((operand, position) => ({
      position,
      zeros: skipped[position],
      width: Math.min(kept, widths[position] + Number(signed && !operand.signed)),
    }))
    .sort((one, other) => other.width - one.width);
  return { factors, signed, width: Math.min(kept, factors[0].width + factors[1].width), zeros };
}

/** Yosys builds smaller products from LUTs. */
export function usesDsp({ factors, width }: Product): boolean {
  return factors[1].width >= 2 && width >= 9;
}

/** For each limb of the wider factor, the DSP slices whose products reach the result. */
export function tilesOf({ factors, signed, width }: Product, { dspBits }: Device): number[] {
  const [rows, columns] = factors.map(
    (factor, side) => 1 + Math.max(0, Math.ceil((factor.width + Number(!signed) - dspBits[side]) / LIMB)),
  );
  const reach = Math.ceil(width / LIMB);
  return Array.from({ length: Math.min(rows, reach) }, (_, row) => Math.min(columns, reach - row));
}

function sum(terms: readonly number[]): number {
  return terms.reduce((total, term) => total + term, 0);
}

/** Whether a DSP48E1's slices make one chain, and so do all the adding. */
function isChain(tiles: readonly number[]): boolean {
  return tiles.slice(1).every((columns) => columns === 1);
}

/** Without its registers. */
export function multiplierArea(product: Product, device: Device): Area {
  const { factors, width } = product;
  const tiles = tilesOf(product, device);
  const betweenRows = sum(tiles.slice(1).map((_, row) => width - LIMB * (row + 1)));
  if (device.family === "xc7") return area(isChain(tiles) ? 0 : betweenRows, 0, sum(tiles));
  // Yosys uses a DSP48E2's multiplier alone, and not its adder.
  const withinRows = tiles.flatMap((columns, row) => {
    const rowWidth = Math.min(
      width - LIMB * row,
      factors[1].width + (tiles.length > 1 ? LIMB + 1 : factors[0].width),
    );
    return Array.from({ length: columns - 1 }, (_, column) =>
      Math.min(ROW_ADDER_BITS, rowWidth - LIMB * (column + 1)),
    );
  });
  return area(betweenRows + sum(withinRows), 0, sum(tiles));
}

/** For each bit of a product, the flip-flops after it that are not inside a DSP slice. */
export function stagesAfter(product: Product, latency: number, device: Device): number[] {
  const tiles = tilesOf(product, device);
  // With a latency above 1, one register comes before the product.
  const stages = Math.max(1, latency - 1);
  // The last DSP48E1 keeps its own bits for a stage, if it does the last addition.
  const addsLast = isChain(tiles) || (stages >= SHORTEST_SHIFT_REGISTER && tiles[tiles.length - 1] === 1);
  const firstKept =
    device.family === "xc7" && addsLast ? LIMB * (Math.max(tiles.length, tiles[0]) - 1) : product.width;
  return Array.from({ length: product.width }, (_, bit) => stages - Number(bit >= firstKept));
}

export interface Division {
  readonly dividend: Pick<Operation, "width" | "signed">;
  readonly divisor: Pick<Operation, "width" | "signed">;
  /** Of the quotient or the remainder. */
  readonly width: number;
  readonly signed: boolean;
}

export function divisionOf({ opcode, operands: [dividend, divisor], width }: Operation): Division {
  const signed = dividend.signed || (opcode === "div" && divisor.signed);
  const most = (opcode === "div" ? dividend : divisor).width + Number(signed);
  return { dividend, divisor, signed, width: Math.min(width, most) };
}

/** A pipelined one has a step for each bit of the dividend, and any other has one. */
export function dividerArea({ dividend, divisor, width, signed }: Division, isPipelined: boolean): Area {
  const [steps, bits] = [dividend.width, divisor.width];
  const signs = sum([dividend, divisor].map((operand) => Number(operand.signed) * operand.width));
  const ends = signs + Number(signed) * width + Math.ceil(bits / 5);
  if (!isPipelined) return area(ends + steps + 2 * bits, steps + 2 * bits + 1 + Number(signed));
  return area(ends + (steps - 1) * 2 * bits, (steps - 1) * 2 * bits + 6);
}
