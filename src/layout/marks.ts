// A drawing as plain data, which the page turns into elements and an export into text.
import type { Selection } from "./selection.ts";

export interface Mark {
  readonly tag: "rect" | "circle" | "path" | "text";
  /** Colours and fonts are the theme's custom properties. None of it comes from the user. */
  readonly attributes: Attributes;
  readonly text?: string;
}

export type Attributes = Readonly<Record<string, string | number | undefined>>;

/** Marks that move as one, measured from `x` and `y`. */
export interface Figure {
  /** The same from one layout to the next, so that the page can move it. */
  readonly key: string;
  readonly x: number;
  readonly y: number;
  readonly marks: readonly Mark[];
  readonly isDimmed?: boolean;
  readonly pick?: Pick;
}

/** What a click on a figure means. */
export interface Pick {
  readonly selection: Selection;
  readonly fold?: { readonly key: string; readonly isOpen: boolean };
  /** Set on the one figure that stands for its item to a screen reader. */
  readonly label?: string;
  readonly isSelected: boolean;
}

const HOST_COLOURS = 8;

export function token(name: string): string {
  return `var(--${name})`;
}

export function hostColour(lane: number): string {
  return token(`host-${lane % HOST_COLOURS}`);
}

export function rect(x: number, y: number, width: number, height: number, rest: Attributes): Mark {
  return { tag: "rect", attributes: { x, y, width, height, ...rest } };
}

export function circle(cx: number, cy: number, r: number, rest: Attributes): Mark {
  return { tag: "circle", attributes: { cx, cy, r, ...rest } };
}

export function line(d: string, stroke: string, width: number, rest: Attributes = {}): Mark {
  const joins = { "stroke-linecap": "round", "stroke-linejoin": "round" };
  return { tag: "path", attributes: { d, fill: "none", stroke, "stroke-width": width, ...joins, ...rest } };
}

/** `y` is the middle of the line. */
export function code(
  text: string,
  x: number,
  y: number,
  size: number,
  fill: string,
  rest: Attributes = {},
): Mark {
  const baseline = Math.round(y + 0.36 * size);
  const attributes = {
    x: Math.round(x),
    y: baseline,
    fill,
    "font-family": token("font-code"),
    "font-size": size,
  };
  return { tag: "text", text, attributes: { ...attributes, ...rest } };
}

export function prose(
  text: string,
  x: number,
  y: number,
  size: number,
  fill: string,
  rest: Attributes = {},
): Mark {
  return code(text, x, y, size, fill, { "font-family": token("font-text"), ...rest });
}

/** A class, by which the page tells a click on the chevron from one on the rest. */
export function chevron(x: number, y: number, isOpen: boolean): Mark[] {
  const d = isOpen ? `M${x - 3.5} ${y - 1.5}l3.5 3.5 3.5-3.5` : `M${x - 1.5} ${y - 3.5}l3.5 3.5-3.5 3.5`;
  return [
    line(d, token("text-muted"), 1.5),
    rect(x - 11, y - 11, 22, 22, { rx: 5, fill: "none", class: "fold" }),
  ];
}
