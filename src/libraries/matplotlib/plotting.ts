// The methods of `Axes` that add marks. `pyplot` has each as a function too.
import type { Task } from "#ir/task.ts";
import { callMethod } from "#python/calls.ts";
import { asString, itemsOf, stringOf } from "#python/convert.ts";
import type { PyDict } from "#python/dict.ts";
import { typeError, unsupported, valueError } from "#python/errors.ts";
import { importModule } from "#python/machine/imports.ts";
import type { Methods } from "#python/native.ts";
import { str } from "#python/text.ts";
import { PyList, PyTuple, type Value } from "#python/values.ts";
import { asArray } from "../numpy/core/coerce.ts";
import { float64 } from "../numpy/core/dtypes.ts";
import { fromElements } from "../numpy/core/ndarray.ts";
import type { Line, Paint, Range } from "./figure.ts";
import { type Axes, type Direction, type MarkHandle, numbersOf } from "./model.ts";
import { asColour, asColours, asDash, asMarker, colourScale, Keywords, readFormat } from "./style.ts";

const LINE_KEYWORDS = ["label", "marker", "markersize"];
const ANCHORS = { center: "middle", right: "end" } as const;
const BASELINES = { center: "central", center_baseline: "central", top: "hanging" } as const;

function* paintOf(keywords: Keywords, usual: () => string, label = keywords.get("label")): Task<Paint> {
  const colour = keywords.read("color", (value) => asColours(value)?.[0] ?? asColour(value)) ?? usual();
  return {
    colour,
    alpha: keywords.number("alpha", 1),
    label: label === undefined ? label : yield* str(label),
  };
}

function shapeOf(value: Value): string {
  const { shape } = asArray(value);
  return `(${shape.join(", ")}${shape.length === 1 ? "," : ""})`;
}

/** Stretches single values to the length of the others. */
function broadcast(...columns: Float64Array[]): Float64Array[] {
  const length = columns.find((column) => column.length !== 1)?.length ?? 1;
  return columns.map((column) => {
    if (column.length === length) return column;
    if (column.length === 1) return new Float64Array(length).fill(column[0]);
    throw valueError(`shape mismatch: ${length} values cannot be drawn against ${column.length}`);
  });
}

/** A vector, or each column of a matrix. */
function seriesOf(axes: Axes, direction: Direction, value: Value): Float64Array[] {
  const { shape } = asArray(value);
  if (shape.length > 2)
    throw valueError(`x and y can be no greater than 2D, but ${direction} has shape ${shapeOf(value)}`);
  const all = axes[direction].positionsOf(value);
  if (shape.length < 2) return [all];
  const [rows, columns] = shape;
  return Array.from({ length: columns }, (_, column) =>
    Float64Array.from({ length: rows }, (_, row) => all[row * columns + column]),
  );
}

function* plot(axes: Axes, { items }: PyTuple, options: PyDict): Task<PyList> {
  const keywords = new Keywords("plot", options, LINE_KEYWORDS);
  const rest = [...items];
  const handles: MarkHandle[] = [];
  while (rest.length > 0) {
    const data = rest.splice(0, rest.length > 1 && stringOf(rest[1]) === undefined ? 2 : 1);
    const format = readFormat(stringOf(rest[0] ?? null) === undefined ? "" : asString(rest.shift() as Value));
    const ys = seriesOf(axes, "y", data[data.length - 1]);
    const xs = data.length === 2 ? seriesOf(axes, "x", data[0]) : ys.map((y) => y.map((_, index) => index));
    const count = xs.length === 1 ? ys.length : xs.length;
    const labels = keywords.read("label", itemsOf);
    for (let series = 0; series < count; series++) {
      const [x, y] = [xs[series % xs.length], ys[series % ys.length]];
      if (x.length !== y?.length || (ys.length > 1 && ys.length !== count)) {
        throw valueError(
          `x and y must have same first dimension, but have shapes ${data.map(shapeOf).join(" and ")}`,
        );
      }
      const line: Line = {
        kind: "line",
        x,
        y,
        ...(yield* paintOf(
          keywords,
          () => format.colour ?? axes.nextColour("line"),
          count > 1 ? labels?.[series] : undefined,
        )),
        dash: keywords.get("linestyle") === undefined ? format.dash : keywords.read("linestyle", asDash),
        width: keywords.number("linewidth", 1.5),
        marker: keywords.read("marker", asMarker) ?? format.marker,
        markerSize: keywords.number("markersize", 6),
      };
      handles.push(axes.add(line));
    }
  }
  return new PyList(handles);
}

function logPlot(...directions: Direction[]): typeof plot {
  return (axes, data, options) => {
    for (const direction of directions) axes[direction].scale = "log";
    return plot(axes, data, options);
  };
}

function bars(base: Direction) {
  const across = base === "y" ? "x" : "y";
  return function* (
    axes: Axes,
    at: Value,
    length: Value,
    width: Value,
    start: Value,
    align: string,
    options: PyDict,
  ) {
    const keywords = new Keywords(base === "y" ? "bar" : "barh", options, ["label", "tick_label"]);
    const [centres, lengths, widths, starts] = broadcast(
      axes[across].positionsOf(at),
      ...[length, width, start ?? 0].map(numbersOf),
    );
    const near = centres.map((centre, bar) => (align === "edge" ? centre : centre - widths[bar] / 2));
    const sides = [near, near.map((edge, bar) => edge + widths[bar])] as const;
    const ends = [starts, starts.map((edge, bar) => edge + lengths[bar])] as const;
    const labels = keywords.read("tick_label", itemsOf);
    if (labels) Object.assign(axes[across], { ticks: [...centres], tickLabels: yield* textsOf(labels) });
    return axes.add({
      kind: "bars",
      base,
      ...(base === "y" ? { x: sides, y: ends } : { x: ends, y: sides }),
      ...(yield* paintOf(keywords, () => axes.nextColour("fill"))),
      colours: keywords.read("color", asColours),
    });
  };
}

export function* textsOf(items: readonly Value[]): Task<string[]> {
  const texts: string[] = [];
  for (const item of items) texts.push(yield* str(item));
  return texts;
}

function rule(axis: Direction) {
  return function* (axes: Axes, at: number, options: PyDict) {
    const keywords = new Keywords(axis === "y" ? "axhline" : "axvline", options, ["label"]);
    const stroke = {
      dash: keywords.read("linestyle", asDash) ?? "solid",
      width: keywords.number("linewidth", 1.5),
    };
    return axes.add({
      kind: "rule",
      axis,
      at,
      ...stroke,
      ...(yield* paintOf(keywords, () => asColour("C0"))),
    });
  };
}

function* hist(
  axes: Axes,
  x: Value,
  bins: Value,
  range: Value,
  density: boolean,
  weights: Value,
  options: PyDict,
) {
  const keywords = new Keywords("hist", options, ["label", "log", "cumulative"]);
  if (asArray(x).shape.filter((length) => length > 1).length > 1)
    throw unsupported("hist of several data sets at once");
  const values = numbersOf(x);
  const known = range === null && weights === null ? values.filter((value) => !Number.isNaN(value)) : values;
  const numpy = yield* importModule("numpy");
  const result = yield* callMethod(numpy, "histogram", [
    fromElements(float64, known),
    bins,
    range,
    density,
    weights,
  ]);
  const [counts, edges] = (result as PyTuple).items.map(numbersOf);
  if (keywords.get("cumulative") === true) {
    for (const [bin, count] of counts.entries()) {
      counts[bin] = (counts[bin - 1] ?? 0) + (density ? count * (edges[bin + 1] - edges[bin]) : count);
    }
  }
  if (keywords.get("log") === true) axes.y.scale = "log";
  const handle = axes.add({
    kind: "bars",
    base: "y",
    x: [edges.slice(0, -1), edges.slice(1)],
    y: [new Float64Array(counts.length), counts],
    ...(yield* paintOf(keywords, () => axes.nextColour("fill"))),
  });
  return new PyTuple([fromElements(float64, counts), fromElements(float64, edges), handle]);
}

function imshow(
  axes: Axes,
  data: Value,
  map: string | null,
  aspect: Value,
  least: Value,
  greatest: Value,
  origin: string | null,
  extent: Value,
  options: PyDict,
): MarkHandle {
  new Keywords("imshow", options);
  const { shape, dtype } = asArray(data);
  const [rows, columns, channels = 1] = shape;
  if (!(rows * columns > 0) || shape.length > 3 || ![1, 3, 4].includes(channels)) {
    throw typeError(`Invalid shape ${shapeOf(data)} for image data`);
  }
  const numbers = numbersOf(data);
  const values = channels > 1 && dtype.kind !== "f" ? numbers.map((level) => level / 255) : numbers;
  const isUpper = origin !== "lower";
  const usualY = isUpper ? [rows - 0.5, -0.5] : [-0.5, rows - 0.5];
  const [left, right, bottom, top] = extent === null ? [-0.5, columns - 0.5, ...usualY] : numbersOf(extent);
  axes.x.isInverted = left > right;
  axes.y.isInverted = bottom > top;
  axes.isEqual = aspect !== "auto";
  const scale = channels > 1 ? undefined : colourScale(values, map, least, greatest);
  const y: Range = isUpper ? [top, bottom] : [bottom, top];
  return axes.add({ kind: "image", rows, columns, values, scale, x: [left, right], y });
}

export const plotting: Methods<Axes> = {
  "plot(*args, **options)": plot,
  "semilogx(*args, **options)": logPlot("x"),
  "semilogy(*args, **options)": logPlot("y"),
  "loglog(*args, **options)": logPlot("x", "y"),
  "bar(x, height, width=0.8, bottom=None, *, align: str='center', **options)": bars("y"),
  "barh(y, width, height=0.8, left=None, *, align: str='center', **options)": bars("x"),
  "hist(x, bins=10, range=None, density: bool=False, weights=None, **options)": hist,
  "imshow(X, cmap: str=None, *, aspect=None, vmin=None, vmax=None, origin: str=None, extent=None, **options)":
    imshow,
  "axhline(y: float=0, **options)": rule("y"),
  "axvline(x: float=0, **options)": rule("x"),

  *"scatter(x, y, s=None, c=None, *, marker='o', cmap: str=None, vmin=None, vmax=None, **options)"(
    axes,
    xs,
    ys,
    area,
    shade,
    marker,
    map: string | null,
    least,
    greatest,
    options: PyDict,
  ) {
    const [x, y] = [axes.x.positionsOf(xs), axes.y.positionsOf(ys)];
    if (x.length !== y.length) throw valueError("x and y must be the same size");
    const isMapped = shade !== null && asArray(shade).dtype.isNumeric && asArray(shade).size === x.length;
    if (!isMapped && shade !== null) options.set("color", shade);
    const keywords = new Keywords("scatter", options, ["label"]);
    const values = isMapped ? numbersOf(shade) : undefined;
    return axes.add({
      kind: "points",
      x,
      y,
      areas: broadcast(x, numbersOf(area ?? 36))[1],
      marker: asMarker(marker) ?? "circle",
      ...(yield* paintOf(keywords, () => axes.nextColour("fill"))),
      colours: keywords.read("color", asColours),
      values,
      scale: values && colourScale(values, map, least, greatest),
    });
  },

  *"fill_between(x, y1, y2=0, **options)"(axes, xs, first, second, options: PyDict) {
    const [x, from, to] = broadcast(axes.x.positionsOf(xs), numbersOf(first), numbersOf(second));
    const paint = yield* paintOf(new Keywords("fill_between", options, ["label"]), () =>
      axes.nextColour("fill"),
    );
    return axes.add({ kind: "band", x, y: [from, to], ...paint });
  },

  *"text(x, y, s, **options)"(axes, x, y, text, options: PyDict) {
    const keywords = new Keywords("text", options);
    const choose = <Choice>(name: string, choices: Record<string, Choice>): Choice | undefined =>
      Object.entries(choices).find(([spelling]) => spelling === keywords.get(name))?.[1];
    return axes.add({
      kind: "text",
      x: axes.x.positionsOf(x)[0],
      y: axes.y.positionsOf(y)[0],
      text: yield* str(text),
      anchor: choose("horizontalalignment", ANCHORS) ?? "start",
      baseline: choose("verticalalignment", BASELINES) ?? "auto",
      ...(yield* paintOf(keywords, () => "currentColor")),
    });
  },
};
