// Reads matplotlib's many spellings of colours, lines and markers.
import { color, rgb, schemeCategory10 } from "d3";
import { asFloat, asString, itemsOf, stringOf } from "#python/convert.ts";
import type { PyDict } from "#python/dict.ts";
import { unsupported, valueError } from "#python/errors.ts";
import type { Value } from "#python/values.ts";
import { floatsOf } from "../numpy/core/casts.ts";
import { asArray } from "../numpy/core/coerce.ts";
import { COLOUR_MAPS, type ColourScale, type Dash, extentOf, type Marker } from "./figure.ts";

const TABLEAU = "blue orange green red purple brown pink gray olive cyan".split(" ");
const LETTERS = new Map(
  Object.entries({
    b: "blue",
    g: "green",
    r: "red",
    c: "#00bfbf",
    m: "#bf00bf",
    y: "#bfbf00",
    k: "black",
    w: "white",
  }),
);
const DASHES = new Map<string, Dash | undefined>([
  ...(["solid", "dashed", "dotted", "dashdot"] as const).map((name) => [name, name] as const),
  ...Object.entries({ "-": "solid", "--": "dashed", ":": "dotted", "-.": "dashdot" } as const),
  ...["", " ", "none", "None"].map((name) => [name, undefined] as const),
]);
const MARKERS = new Map<string, Marker>(
  Object.entries({
    ...{ ".": "point", ",": "point", o: "circle", s: "square", D: "diamond", d: "diamond", "*": "star" },
    ...{
      "^": "triangle",
      v: "triangle",
      "<": "triangle",
      ">": "triangle",
      x: "cross",
      X: "cross",
      "+": "plus",
    },
  } as const),
);

const ALIASES = new Map(
  Object.entries({
    ...{ c: "color", facecolor: "color", ls: "linestyle", lw: "linewidth", ms: "markersize" },
    ...{ ha: "horizontalalignment", va: "verticalalignment" },
  }),
);
/** These change how a figure looks but not what it says, and the page draws in its own style. */
const COSMETIC = new Set(
  `antialiased bbox bbox_inches bbox_to_anchor color constrained_layout dpi ec edgecolor edgecolors family fancybox
  fontdict fontfamily fontsize fontstyle fontweight fraction framealpha frameon histtype horizontalalignment interpolation
  labelpad layout linestyle linewidth linewidths loc markeredgecolor markeredgewidth markerfacecolor mec mfc ncol ncols
  pad rasterized rotation rwidth shadow shrink size tight_layout verticalalignment weight which zorder alpha`.split(
    /\s+/,
  ),
);

/** A call's other keywords. Any that is neither `known` nor cosmetic is refused. */
export class Keywords {
  private readonly values = new Map<string, Value>();

  constructor(caller: string, keywords: PyDict, known: readonly string[] = []) {
    for (const [spelling, value] of keywords.asKeywords() ?? []) {
      const name = ALIASES.get(spelling) ?? spelling;
      if (!known.includes(name) && !COSMETIC.has(name)) throw unsupported(`${caller}(${spelling}=...)`);
      if (value !== null) this.values.set(name, value);
    }
  }

  get(name: string): Value | undefined {
    return this.values.get(name);
  }

  read<Result>(name: string, convert: (value: Value) => Result): Result | undefined {
    const value = this.values.get(name);
    return value === undefined ? undefined : convert(value);
  }

  number(name: string, usual: number): number {
    return this.read(name, asFloat) ?? usual;
  }
}

export function cycleColour(position: number): string {
  return schemeCategory10[position % schemeCategory10.length];
}

/** Only what this gives reaches the page's SVG, so a program's text never does. */
export function asColour(value: Value): string {
  const name = stringOf(value);
  if (name === undefined) {
    const [red, green, blue, alpha = 1, ...rest] = floatsOf(asArray(value));
    if (blue === undefined || rest.length > 0) throw valueError("RGBA sequence should have length 3 or 4");
    return rgb(255 * red, 255 * green, 255 * blue, alpha).formatRgb();
  }
  if (/^C\d+$/.test(name)) return cycleColour(Number(name.slice(1)));
  const tableau = TABLEAU.indexOf(/^tab:(.*)/.exec(name)?.[1].replace("grey", "gray") ?? "");
  if (tableau >= 0) return cycleColour(tableau);
  const level = /^[01]?\.?\d+$/.test(name) ? 255 * Number(name) : undefined;
  const parsed =
    level === undefined
      ? color(LETTERS.get(name) ?? name.replace(/^none$/i, "#0000"))
      : rgb(level, level, level);
  if (!parsed) throw valueError(`'${name}' is not a valid value for color`);
  const css = parsed.formatRgb();
  return css === "rgb(0, 0, 0)" ? "currentColor" : css;
}

/** One colour for each of several things, or `undefined` if the value is a single colour. */
export function asColours(value: Value): string[] | undefined {
  const items = itemsOf(value);
  const isList = items?.some((item) => stringOf(item) !== undefined || itemsOf(item));
  return isList ? items?.map(asColour) : undefined;
}

export function asDash(value: Value): Dash | undefined {
  const name = asString(value, "linestyle");
  if (!DASHES.has(name)) throw valueError(`'${name}' is not a valid value for ls`);
  return DASHES.get(name);
}

export function asMarker(value: Value): Marker | undefined {
  const name = asString(value, "marker");
  if (/^(none|)$/i.test(name)) return undefined;
  if (!MARKERS.has(name)) throw unsupported(`The marker '${name}'`);
  return MARKERS.get(name);
}

/** A format string such as "ro--". A marker alone means no line. */
export function readFormat(format: string): { colour?: string; dash?: Dash; marker?: Marker } {
  const style: { colour?: string; dash?: Dash; marker?: Marker } = {};
  if (format.length > 1 && (color(format) || format.startsWith("tab:")))
    return { colour: asColour(format), dash: "solid" };
  for (const [part] of format.matchAll(/--|-\.|C\d|./gs)) {
    if (DASHES.has(part)) style.dash = DASHES.get(part);
    else if (MARKERS.has(part)) style.marker = MARKERS.get(part);
    else if (LETTERS.has(part) || part.length === 2) style.colour = asColour(part);
    else throw valueError(`'${format}' is not a valid format string (unrecognized character '${part}')`);
  }
  return style.marker ? style : { dash: "solid", ...style };
}

export function colourScale(
  values: Float64Array,
  name: string | null,
  least: Value,
  greatest: Value,
): ColourScale {
  const [, base, reversed] = /^(.*?)(_r)?$/s.exec(name ?? "viridis") as RegExpExecArray;
  const map = COLOUR_MAPS.find((known) => known === base.replace(/^grey$/, "gray"));
  if (!map) throw unsupported(`The colour map '${name}'`);
  const [low, high] = extentOf([values]);
  const range = [
    least === null ? low : asFloat(least),
    greatest === null ? high : asFloat(greatest),
  ] as const;
  return { map, isReversed: reversed !== undefined, range: low <= high ? range : [0, 1] };
}
