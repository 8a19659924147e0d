// Figures while a program is still changing them.
import { LimitError } from "#ir/diagnostic.ts";
import { asFloat } from "#python/convert.ts";
import { valueError } from "#python/errors.ts";
import { objectType, PyType, type Value } from "#python/values.ts";
import { elementsOf, floatsOf } from "../numpy/core/casts.ts";
import { asArray } from "../numpy/core/coerce.ts";
import {
  type Axis,
  type ColourScale,
  extentOf,
  type Figure,
  type Mark,
  type Panel,
  type Range,
} from "./figure.ts";
import { Artist, Drawable, figures } from "./state.ts";
import { cycleColour } from "./style.ts";

/** The share of the data's range that is left free at each end of an axis. */
const MARGIN = 0.05;
/** These keep a figure quick to send to the page and to draw there. */
const MAX_NUMBERS = 10_000_000;
const MAX_MARKS = 5000;
const MAX_PANELS = 100;

export const figureType = new PyType("Figure", [objectType], "matplotlib.figure");
export const axesType = new PyType("Axes", [objectType], "matplotlib.axes");
export const artistType = new PyType("Artist", [objectType], "matplotlib.artist");

export type Direction = "x" | "y";

/** What a plotting call returns. */
export class MarkHandle extends Artist {
  type = artistType;
  constructor(
    readonly axes: Axes,
    public mark: Mark,
  ) {
    super();
  }
}

/** Panels that share an axis share one of these. */
export class Ruler {
  scale: Axis["scale"] = "linear";
  limits: readonly [number | undefined, number | undefined] = [undefined, undefined];
  isInverted = false;
  ticks?: readonly number[];
  tickLabels?: readonly string[];
  readonly users: Axes[] = [];
  private readonly categories = new Map<string, number>();

  constructor(private readonly direction: Direction) {}

  /** Numbers as they are, and each distinct text at the next whole number. */
  positionsOf(value: Value): Float64Array {
    const array = asArray(value);
    if (array.dtype.kind !== "U") return numbersOf(value);
    return Float64Array.from(elementsOf<string>(array), (text) => {
      if (!this.categories.has(text)) this.categories.set(text, this.categories.size);
      return this.categories.get(text) as number;
    });
  }

  labelling(): Pick<Axis, "ticks" | "tickLabels"> {
    const { ticks, tickLabels, categories } = this;
    if (ticks || categories.size === 0) return { ticks, tickLabels };
    return { ticks: [...categories.values()], tickLabels: tickLabels ?? [...categories.keys()] };
  }

  /** The limits that were set, or else matplotlib's: the data, with a margin wherever no bar or image ends. */
  range(): Range {
    const marks = this.users.flatMap((axes) => axes.handles.map(({ mark }) => mark));
    const isLog = this.scale === "log";
    const [forward, backward] = isLog ? [Math.log10, (power: number) => 10 ** power] : [Number, Number];
    const columns = marks.flatMap((mark) => coordinatesOf(mark, this.direction));
    const [least, greatest] = extentOf(columns, isLog ? 0 : undefined);

    let [low, high] = [forward(least), forward(greatest)];
    if (least > greatest) [low, high] = [0, 1];
    else {
      if (least === greatest) {
        const spread = isLog ? 1 : Math.abs(low) * MARGIN || MARGIN;
        [low, high] = [low - spread, high + spread];
      }
      const margin = (high - low) * MARGIN;
      const isEdge = (value: number): boolean =>
        marks.some((mark) => edgesOf(mark, this.direction).includes(value));
      [low, high] = [isEdge(least) ? low : low - margin, isEdge(greatest) ? high : high + margin];
    }
    const automatic = this.isInverted ? [backward(high), backward(low)] : [backward(low), backward(high)];
    const [from, to] = this.limits.map((limit, end) =>
      limit === undefined || (isLog && limit <= 0) ? automatic[end] : limit,
    );
    return [from, to];
  }
}

function coordinatesOf(mark: Mark, direction: Direction): readonly ArrayLike<number>[] {
  if (mark.kind === "text") return [];
  if (mark.kind === "rule") return mark.axis === direction ? [[mark.at]] : [];
  if (mark.kind === "image") return [mark[direction]];
  const columns = mark[direction];
  return columns instanceof Float64Array ? [columns] : columns;
}

function edgesOf(mark: Mark, direction: Direction): Range | Float64Array | readonly number[] {
  if (mark.kind === "image") return mark[direction];
  return mark.kind === "bars" && mark.base === direction ? mark[direction][0] : [];
}

/** A snapshot, so that a later write to the array does not change the figure. `None` is a gap. */
export function numbersOf(value: Value): Float64Array {
  const array = asArray(value);
  if (array.size > MAX_NUMBERS) throw tooMuch(MAX_NUMBERS, "numbers");
  if (array.dtype.isNumeric) return floatsOf(array).slice();
  return Float64Array.from(elementsOf(array), (item) => (item === null ? Number.NaN : asFloat(item)));
}

function tooMuch(limit: number, what: string): LimitError {
  return new LimitError(`A figure may hold at most ${limit.toLocaleString("en")} ${what}.`);
}

export class Axes extends Artist {
  type = axesType;
  readonly handles: MarkHandle[] = [];
  readonly labels: Partial<Record<Direction, string>> = {};
  readonly rotated = { x: false, y: false };
  readonly grid = { x: false, y: false };
  title?: string;
  hasLegend = false;
  hasFrame = true;
  isEqual = false;
  colourBar?: { scale: ColourScale; label?: string };
  /** Lines and filled shapes each go through the colours on their own. */
  private readonly coloursUsed = { line: 0, fill: 0 };

  constructor(
    readonly figure: PyFigure,
    readonly place: Panel["place"],
    readonly x = new Ruler("x"),
    readonly y = new Ruler("y"),
  ) {
    super();
    x.users.push(this);
    y.users.push(this);
  }

  nextColour(cycle: "line" | "fill"): string {
    return cycleColour(this.coloursUsed[cycle]++);
  }

  add(mark: Mark): MarkHandle {
    this.figure.count(mark);
    const handle = new MarkHandle(this, mark);
    this.handles.push(handle);
    return handle;
  }

  draw(): Panel {
    const axis = (direction: Direction): Axis => ({
      label: this.labels[direction],
      scale: this[direction].scale,
      limits: this[direction].range(),
      ...this[direction].labelling(),
      isRotated: this.rotated[direction],
      hasGrid: this.grid[direction],
    });
    const { place, title, hasLegend, hasFrame, isEqual, colourBar } = this;
    const marks = this.handles.map(({ mark }) => mark);
    return { place, title, x: axis("x"), y: axis("y"), marks, hasLegend, hasFrame, isEqual, colourBar };
  }
}

export class PyFigure extends Drawable {
  type = figureType;
  axes: Axes[] = [];
  current?: Axes;
  title?: string;
  private marks = 0;
  private numbers = 0;

  constructor(
    public size: Figure["size"],
    readonly name: Value = null,
  ) {
    super();
  }

  /** Opens it if need be, and makes it the current figure. */
  activate(): this {
    const state = figures();
    if (state.open.at(-1) !== this) state.open = [...state.open.filter((other) => other !== this), this];
    return this;
  }

  addAxes(place: Panel["place"], x?: Ruler, y?: Ruler): Axes {
    const { rows, columns, index } = place;
    if (rows < 1 || columns < 1) throw valueError("The number of rows and of columns must be positive");
    if (rows * columns > MAX_PANELS || this.axes.length >= MAX_PANELS) throw tooMuch(MAX_PANELS, "panels");
    if (index < 0 || index >= rows * columns) {
      throw valueError(`num must be an integer with 1 <= num <= ${rows * columns}, not ${index + 1}`);
    }
    this.current = new Axes(this, place, x, y);
    this.axes.push(this.current);
    return this.current;
  }

  count(mark: Mark): void {
    this.marks += 1;
    for (const column of Object.values(mark).flat())
      if (column instanceof Float64Array) this.numbers += column.length;
    if (this.marks > MAX_MARKS) throw tooMuch(MAX_MARKS, "lines and other marks");
    if (this.numbers > MAX_NUMBERS) throw tooMuch(MAX_NUMBERS, "numbers");
  }

  draw(): Figure {
    return { title: this.title, size: this.size, panels: this.axes.map((axes) => axes.draw()) };
  }
}
