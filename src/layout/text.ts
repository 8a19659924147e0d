// Layout has no fonts to measure, so what must fit is set in a fixed-width one.
import { GRID } from "./scene.ts";
import type { Label } from "./words.ts";

export const TITLE_SIZE = 12;
export const DETAIL_SIZE = 10;
export const NODE_PADDING = 8;
/** The room that a folded node keeps for its chevron. */
export const CHEVRON_WIDTH = 14;

/** The advance of a glyph, as a share of the font's size. */
const ADVANCE = 0.605;
const MIN_NODE_WIDTH = 60;

export function textWidth(text: string, size: number): number {
  return text.length * size * ADVANCE;
}

export function charactersIn(width: number, size: number): number {
  return Math.floor(width / (size * ADVANCE));
}

/** An even number of grid steps, so that both its sides and its centre lie on the grid. */
export function nodeWidth({ title, detail }: Label, canUnfold: boolean, limit: number): number {
  const titleWidth = textWidth(title, TITLE_SIZE) + (canUnfold ? CHEVRON_WIDTH : 0);
  const wanted = Math.max(
    MIN_NODE_WIDTH,
    Math.max(titleWidth, textWidth(detail, DETAIL_SIZE)) + 2 * NODE_PADDING,
  );
  return Math.min(limit, Math.ceil(wanted / (2 * GRID)) * 2 * GRID);
}
