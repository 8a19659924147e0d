// The methods of `Axes` that label it and set its scales.
import type { Task } from "#ir/task.ts";
import { callMethod } from "#python/calls.ts";
import { asFloat, itemsOf, stringOf } from "#python/convert.ts";
import type { PyDict } from "#python/dict.ts";
import { unsupported, valueError } from "#python/errors.ts";
import { toArray } from "#python/iteration.ts";
import type { Methods } from "#python/native.ts";
import { str } from "#python/text.ts";
import { PyFloat, PyTuple, type Value } from "#python/values.ts";
import { type Axes, type Direction, numbersOf } from "./model.ts";
import { textsOf } from "./plotting.ts";
import { Keywords } from "./style.ts";

function limitsOf(axes: Axes, direction: Direction): PyTuple {
  return new PyTuple(axes[direction].range().map((limit) => new PyFloat(limit)));
}

function* setTickLabels(axes: Axes, direction: Direction, labels: Value, options: PyDict): Task<void> {
  const ruler = axes[direction];
  axes.rotated[direction] = ![undefined, 0, "horizontal"].some(
    (level) => level === new Keywords("ticks", options).get("rotation"),
  );
  if (labels === null) return;
  const texts = yield* textsOf(yield* toArray(labels));
  const count = ruler.labelling().ticks?.length;
  if (texts.length > 0 && texts.length !== count) {
    throw valueError(
      `The number of ticks (${count ?? "automatic"}) does not match the number of labels (${texts.length})`,
      {
        hint: `Give their places with set_${direction}ticks first.`,
      },
    );
  }
  ruler.tickLabels = texts;
}

function axisMethods(direction: Direction, low: string, high: string): Methods<Axes> {
  return {
    *[`set_${direction}label(${direction}label, **options)`](axes: Axes, label: Value, options: PyDict) {
      new Keywords(`${direction}label`, options);
      axes.labels[direction] = label === null ? undefined : yield* str(label);
    },
    [`get_${direction}lim()`]: (axes: Axes) => limitsOf(axes, direction),
    [`set_${direction}lim(${low}=None, ${high}=None)`](axes: Axes, first: Value, second: Value) {
      const isPair = first !== null && second === null && (itemsOf(first) ?? numbersOf(first)).length === 2;
      const given = isPair
        ? (itemsOf(first) ?? [...numbersOf(first)].map((limit) => new PyFloat(limit)))
        : [first, second];
      const ruler = axes[direction];
      const [from, to] = given.map((limit, end) => (limit === null ? ruler.limits[end] : asFloat(limit)));
      if (!Number.isFinite((from ?? 0) + (to ?? 0))) throw valueError("Axis limits cannot be NaN or Inf");
      ruler.limits = [from, to];
      return first === null && second === null ? limitsOf(axes, direction) : null;
    },
    [`set_${direction}scale(value: str, *, base=10)`](axes: Axes, scale: string) {
      if (scale !== "linear" && scale !== "log") throw unsupported(`The scale '${scale}'`);
      axes[direction].scale = scale;
    },
    [`set_${direction}ticks(ticks=None, labels=None, **options)`](
      axes: Axes,
      ticks: Value,
      labels: Value,
      options: PyDict,
    ) {
      if (ticks !== null)
        Object.assign(axes[direction], {
          ticks: [...axes[direction].positionsOf(ticks)],
          tickLabels: undefined,
        });
      return setTickLabels(axes, direction, labels, options);
    },
    [`set_${direction}ticklabels(labels, **options)`]: (axes: Axes, labels: Value, options: PyDict) =>
      setTickLabels(axes, direction, labels, options),
    [`invert_${direction}axis()`](axes: Axes) {
      const ruler = axes[direction];
      ruler.isInverted = !ruler.isInverted;
      ruler.limits = [ruler.limits[1], ruler.limits[0]];
    },
  };
}

export const decorating: Methods<Axes> = {
  ...axisMethods("x", "left", "right"),
  ...axisMethods("y", "bottom", "top"),

  *"set_title(label, **options)"(axes, title, options: PyDict) {
    new Keywords("title", options);
    axes.title = yield* str(title);
  },

  *"legend(*args, handles=None, labels=None, **options)"(
    axes,
    { items }: PyTuple,
    chosen,
    named,
    options: PyDict,
  ) {
    new Keywords("legend", options, ["title"]);
    axes.hasLegend = true;
    const [handles, labels] = items.length === 2 ? items : [chosen, items[0] ?? named];
    if (labels === null) return;
    const texts = yield* textsOf(yield* toArray(labels));
    const listed =
      handles === null ? axes.handles.filter(({ mark }) => mark.kind !== "text") : yield* toArray(handles);
    for (const handle of axes.handles) {
      if (handle.mark.kind !== "image")
        handle.mark = { ...handle.mark, label: texts[listed.indexOf(handle)] };
    }
  },

  "grid(visible: bool=None, which: str='major', axis: str='both', **options)"(
    axes,
    visible: boolean | null,
    _which,
    axis: string,
    options: PyDict,
  ) {
    new Keywords("grid", options);
    for (const direction of ["x", "y"] as const) {
      if (axis === "both" || axis === direction) axes.grid[direction] = visible ?? true;
    }
  },

  "axis(option, /)"(axes, option) {
    const word = typeof option === "boolean" ? ["off", "on"][Number(option)] : stringOf(option);
    if (word === undefined) {
      const [left, right, bottom, top] = numbersOf(option);
      [axes.x.limits, axes.y.limits] = [
        [left, right],
        [bottom, top],
      ];
    } else if (word === "on" || word === "off") {
      axes.hasFrame = word === "on";
    } else {
      axes.isEqual = ["equal", "scaled", "square", "image"].includes(word);
    }
  },

  "set_axis_off()"(axes) {
    axes.hasFrame = false;
  },

  "set_aspect(aspect, adjustable=None)"(axes, aspect) {
    axes.isEqual = aspect !== "auto";
  },

  "tick_params(*args, **options)"() {},

  *"set(**properties)"(axes, properties: PyDict) {
    for (const [name, value] of properties.asKeywords() ?? [])
      yield* callMethod(axes, `set_${name}`, [value]);
  },
};
