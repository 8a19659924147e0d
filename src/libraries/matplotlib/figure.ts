// A figure as plain data, ready for the page to draw.

export type Range = readonly [from: number, to: number];
export type Dash = "solid" | "dashed" | "dotted" | "dashdot";
export type Marker = "point" | "circle" | "square" | "triangle" | "diamond" | "star" | "cross" | "plus";
export type ColourMapName = (typeof COLOUR_MAPS)[number];

export const COLOUR_MAPS = [
  ...["viridis", "plasma", "inferno", "magma", "cividis", "turbo", "gray", "binary", "hot", "coolwarm"],
  ...["Blues", "Greens", "Greys", "Oranges", "Purples", "Reds", "RdBu", "RdYlBu", "RdYlGn", "Spectral"],
] as const;

export interface ColourScale {
  readonly map: ColourMapName;
  readonly isReversed: boolean;
  readonly range: Range;
}

export interface Paint {
  /** CSS. Black is `currentColor`, so that it shows in either theme. */
  readonly colour: string;
  readonly alpha: number;
  readonly label?: string;
}

export interface Stroke {
  /** No line is drawn without it. */
  readonly dash?: Dash;
  /** In points, as are all sizes. */
  readonly width: number;
}

export interface Line extends Paint, Stroke {
  readonly kind: "line";
  readonly x: Float64Array;
  readonly y: Float64Array;
  readonly marker?: Marker;
  readonly markerSize: number;
}

export interface Points extends Paint {
  readonly kind: "points";
  readonly x: Float64Array;
  readonly y: Float64Array;
  readonly areas: Float64Array;
  readonly marker: Marker;
  /** One for each point, or a value for each to look up in a scale. */
  readonly colours?: readonly string[];
  readonly values?: Float64Array;
  readonly scale?: ColourScale;
}

/** Rectangles by their edges. `base` is the axis along which they grow. */
export interface Bars extends Paint {
  readonly kind: "bars";
  readonly base: "x" | "y";
  readonly x: readonly [Float64Array, Float64Array];
  readonly y: readonly [Float64Array, Float64Array];
  readonly colours?: readonly string[];
}

export interface Band extends Paint {
  readonly kind: "band";
  readonly x: Float64Array;
  readonly y: readonly [Float64Array, Float64Array];
}

/** A line right across the plot, at one value of an axis. */
export interface Rule extends Paint, Stroke {
  readonly kind: "rule";
  readonly axis: "x" | "y";
  readonly at: number;
}

export interface Text extends Paint {
  readonly kind: "text";
  readonly x: number;
  readonly y: number;
  readonly text: string;
  readonly anchor: "start" | "middle" | "end";
  readonly baseline: "auto" | "central" | "hanging";
}

export interface Raster {
  readonly rows: number;
  readonly columns: number;
  /** By rows. With a scale, one value for each pixel; without, red, green, blue and perhaps alpha, from 0 to 1. */
  readonly values: Float64Array;
  readonly scale?: ColourScale;
}

export interface Image extends Raster {
  readonly kind: "image";
  /** The outer edges of the first and the last column, and of the first and the last row. */
  readonly x: Range;
  readonly y: Range;
}

export type Mark = Line | Points | Bars | Band | Rule | Text | Image;

export interface Axis {
  readonly label?: string;
  readonly scale: "linear" | "log";
  readonly limits: Range;
  readonly ticks?: readonly number[];
  readonly tickLabels?: readonly string[];
  readonly isRotated: boolean;
  readonly hasGrid: boolean;
}

export interface Panel {
  /** Its place in a grid of equal panels, counted along the rows from 0. */
  readonly place: { readonly rows: number; readonly columns: number; readonly index: number };
  readonly title?: string;
  readonly x: Axis;
  readonly y: Axis;
  readonly marks: readonly Mark[];
  readonly hasLegend: boolean;
  readonly hasFrame: boolean;
  /** Whether a unit is as long on one axis as on the other. */
  readonly isEqual: boolean;
  readonly colourBar?: { readonly scale: ColourScale; readonly label?: string };
}

export interface Figure {
  readonly title?: string;
  /** In inches. */
  readonly size: readonly [width: number, height: number];
  readonly panels: readonly Panel[];
}

/** The least and the greatest finite value; `[Infinity, -Infinity]` if there is none. */
export function extentOf(columns: readonly ArrayLike<number>[], above = Number.NEGATIVE_INFINITY): Range {
  let [least, greatest] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (const column of columns) {
    for (let at = 0; at < column.length; at++) {
      const value = column[at];
      if (!(value > above && value < Number.POSITIVE_INFINITY)) continue;
      if (value < least) least = value;
      if (value > greatest) greatest = value;
    }
  }
  return [least, greatest];
}
