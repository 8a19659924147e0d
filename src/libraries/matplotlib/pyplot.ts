// The basics of `matplotlib.pyplot`. A program builds figures here as data, and the page draws them.
import type { Task } from "#ir/task.ts";
import { PyDict } from "#python/dict.ts";
import { pyError, typeError, valueError } from "#python/errors.ts";
import type { NativeBody } from "#python/functions.ts";
import {
  defineClass,
  type Functions,
  implement,
  type Methods,
  type ModuleDefinition,
} from "#python/native.ts";
import { currentRun, currentSpan, perRun } from "#python/run.ts";
import { str } from "#python/text.ts";
import { PyList, type PyTuple, pair, type Value } from "#python/values.ts";
import { object } from "../numpy/core/dtypes.ts";
import { fromElements } from "../numpy/core/ndarray.ts";
import { decorating } from "./decorating.ts";
import type { Figure } from "./figure.ts";
import {
  Axes,
  artistType,
  axesType,
  figureType,
  MarkHandle,
  numbersOf,
  PyFigure,
  type Ruler,
} from "./model.ts";
import { plotting } from "./plotting.ts";
import { figures, showFigures } from "./state.ts";
import { Keywords } from "./style.ts";

const USUAL_SIZE = [6.4, 4] as const;

const settings = perRun(() => new PyDict());

function asSize(value: Value | undefined): Figure["size"] {
  const given = value ?? settings().get("figure.figsize");
  const [width, height] = given === undefined ? USUAL_SIZE : numbersOf(given);
  if (!(width > 0 && height > 0 && Number.isFinite(width + height))) {
    throw valueError("figure size must be two positive finite numbers");
  }
  return [width, height];
}

function openFigures(): PyFigure[] {
  return figures().open as PyFigure[];
}

function openFigure(name: Value, size: Value, options: PyDict): PyFigure {
  new Keywords("figure", options);
  const existing =
    name instanceof PyFigure ? name : openFigures().find((figure) => name !== null && figure.name === name);
  return (existing ?? new PyFigure(asSize(size), name)).activate();
}

function currentFigure(): PyFigure {
  return openFigures().at(-1) ?? new PyFigure(asSize(null)).activate();
}

function currentAxes(figure = currentFigure()): Axes {
  return figure.current ?? figure.addAxes({ rows: 1, columns: 1, index: 0 });
}

function subplot(figure: PyFigure, { items }: PyTuple): Axes {
  const numbers = items.length === 1 ? [...String(items[0])].map(Number) : items;
  const [rows = 1, columns = 1, position = 1] = numbers as readonly number[];
  if (![rows, columns, position].every(Number.isInteger) || ![0, 3].includes(numbers.length)) {
    throw typeError("subplot() takes three integers, or one of three digits");
  }
  const index = position - 1;
  figure.current = figure.axes.find(
    ({ place }) => place.rows === rows && place.columns === columns && place.index === index,
  );
  return figure.current ?? figure.addAxes({ rows, columns, index });
}

function subplots(
  figure: PyFigure,
  rows: number,
  columns: number,
  shareX: Value,
  shareY: Value,
  squeeze: boolean,
): Value {
  const all: Axes[] = [];
  const shared = (how: Value, direction: "x" | "y", index: number): Ruler | undefined => {
    const leaders = { true: 0, all: 0, row: index - (index % columns), col: index % columns };
    return all[Object.entries(leaders).find(([spelling]) => spelling === String(how))?.[1] ?? index]?.[
      direction
    ];
  };
  do {
    const index = all.length;
    all.push(
      figure.addAxes({ rows, columns, index }, shared(shareX, "x", index), shared(shareY, "y", index)),
    );
  } while (all.length < rows * columns);
  if (squeeze && all.length === 1) return all[0];
  return fromElements(object, all, squeeze && (rows === 1 || columns === 1) ? [all.length] : [rows, columns]);
}

function* colourBar(
  figure: PyFigure,
  source: Value,
  target: Value,
  label: Value,
  options: PyDict,
): Task<MarkHandle> {
  new Keywords("colorbar", options);
  const handles = source instanceof MarkHandle ? [source] : currentAxes(figure).handles;
  for (const handle of handles.toReversed()) {
    const scale = "scale" in handle.mark ? handle.mark.scale : undefined;
    if (!scale) continue;
    const axes = target instanceof Axes ? target : handle.axes;
    axes.colourBar = { scale, label: label === null ? undefined : yield* str(label) };
    const bar = new MarkHandle(axes, handle.mark);
    bar.type = colourBarType;
    return bar;
  }
  throw pyError(
    "RuntimeError",
    "No mappable was found to use for colorbar creation. First call imshow or scatter.",
  );
}

const colourBarType = defineClass<MarkHandle>("matplotlib.colorbar.Colorbar", {
  methods: {
    *"set_label(label, **options)"({ axes }, label) {
      axes.colourBar &&= { ...axes.colourBar, label: yield* str(label) };
    },
  },
});

/** The page spaces a figure out for itself. */
function leaveLayout(): void {}

const figureMethods: Methods<PyFigure> = {
  "gca()": currentAxes,
  "colorbar(mappable=None, *, ax=None, label=None, **options)": colourBar,
  "tight_layout(*args, **options)": leaveLayout,
  "subplots_adjust(*args, **options)": leaveLayout,
  *"suptitle(t, **options)"(figure, title, options: PyDict) {
    new Keywords("suptitle", options);
    figure.title = yield* str(title);
  },
  "clf()"(figure) {
    Object.assign(figure, { axes: [], current: undefined, title: undefined });
  },
  "savefig(fname, **options)"() {
    const message = "savefig writes no file in Placemat.";
    const hint = "On the page, the figure is drawn under its cell.";
    currentRun().warn({ severity: "warning", code: "no-savefig", message, hint, at: currentSpan() });
  },
};

const GRID = "nrows: int=1, ncols: int=1, *, sharex=False, sharey=False, squeeze: bool=True";

implement<PyFigure>(figureType, {
  methods: {
    ...figureMethods,
    "add_subplot(*args)": subplot,
    [`subplots(${GRID})`]: subplots,
    "show()": showFigures,
    "set_size_inches(*size)"(figure, size: PyTuple) {
      figure.size = asSize(size);
    },
  },
  properties: { axes: (figure) => new PyList([...figure.axes]) },
  upstreamNames: "add_axes add_gridspec canvas legend subfigures supxlabel supylabel text",
});

const UNSUPPORTED_PLOTS =
  `annotate arrow axhspan axline axvspan bar_label boxplot contour contourf errorbar fill hexbin
  hist2d hlines margins matshow pcolor pcolormesh pie quiver stackplot stairs stem step table twinx twiny violinplot vlines`
    .split(/\s+/)
    .join(" ");

implement<Axes>(axesType, {
  methods: { ...plotting, ...decorating },
  properties: { figure: (axes) => axes.figure },
  upstreamNames: `${UNSUPPORTED_PLOTS} add_patch inset_axes spines transAxes xaxis yaxis`,
});

implement<MarkHandle>(artistType, {
  methods: {
    *"set_label(s)"(handle, label) {
      if (handle.mark.kind !== "image") handle.mark = { ...handle.mark, label: yield* str(label) };
    },
  },
  upstreamNames:
    "get_color patches remove set set_alpha set_color set_data set_linewidth set_xdata set_ydata",
});

/** Methods as functions of the current figure or axes. `set_title` becomes `title`. */
function onCurrent<Self>(methods: Methods<Self>, current: () => Self): Functions {
  const entries = Object.entries(methods)
    .filter(([signature]) => !/^(get_|invert_|set\(|set_(axis_off|aspect|.ticklabels))/.test(signature))
    .map(([signature, body]) => [
      signature.replace(/^set_/, ""),
      (...args: Value[]) => (body as NativeBody)(current() as Value, ...args),
    ]);
  return Object.fromEntries(entries);
}

export const pyplot: ModuleDefinition = {
  doc: "Plots, drawn under the cell that makes them.",
  functions: {
    ...onCurrent({ ...plotting, ...decorating }, currentAxes),
    ...onCurrent(figureMethods, currentFigure),
    "figure(num=None, figsize=None, **options)": openFigure,
    "gcf()": currentFigure,
    "show(*, block=None)": showFigures,
    "subplot(*args)": (place: PyTuple) => subplot(currentFigure(), place),
    [`subplots(${GRID}, figsize=None, **options)`](
      rows: number,
      columns: number,
      shareX: Value,
      shareY: Value,
      squeeze: boolean,
      size: Value,
      options: PyDict,
    ) {
      const figure = openFigure(null, size, options);
      return pair(figure, subplots(figure, rows, columns, shareX, shareY, squeeze));
    },
    "sca(ax)"(axes) {
      if (!(axes instanceof Axes)) throw typeError("sca() takes an Axes");
      axes.figure.activate().current = axes;
    },
    "close(fig=None)"(which) {
      const closed = which ?? openFigures().at(-1);
      figures().open = openFigures().filter(
        (figure) => which !== "all" && figure !== closed && figure.name !== closed,
      );
    },
  },
  source: "import numpy as _numpy\nfrom matplotlib import rcParams, style",
  upstreamNames: `${UNSUPPORTED_PLOTS} axes cla clim cm get_cmap imread imsave ion pause rc setp subplot_mosaic`,
};

export const style: ModuleDefinition = { functions: { "use(style)": leaveLayout } };

export const matplotlib: ModuleDefinition = {
  functions: { "use(backend, *, force=True)": leaveLayout },
  setUp(module) {
    module.attributes.set("rcParams", settings());
  },
  upstreamNames: "animation cm colormaps colors dates gridspec lines patches ticker",
};
