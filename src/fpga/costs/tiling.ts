import type { Device } from "../devices.ts";

/** Wide operands are cut into unsigned limbs of this many bits, and the top one keeps the sign. */
const LIMB_BITS = 17;

export function limbsOf(bits: number): number {
  return Math.max(1, Math.ceil((bits - 1) / LIMB_BITS));
}

/** The DSP slices for the low `resultBits` of a product. Widths count a sign. */
export function dspTiles(
  xBits: number,
  yBits: number,
  resultBits: number,
  { dspBits: [wide, narrow] }: Device,
): number {
  const [shorter, longer] = [Math.min(xBits, yBits), Math.max(xBits, yBits)];
  if (shorter <= narrow && longer <= wide) return 1;
  if (shorter <= wide) return limbsOf(longer);
  let tiles = 0;
  for (let x = 0; x < limbsOf(longer); x++)
    for (let y = 0; y < limbsOf(shorter); y++) if ((x + y) * LIMB_BITS < resultBits) tiles++;
  return tiles;
}
