/** `np.einsum`, as a chain of matrix products from left to right. */
import type { Task } from "#ir/task.ts";
import { unsupported, valueError } from "#python/errors.ts";
import type { PyTuple } from "#python/values.ts";
import { asArray } from "../core/coerce.ts";
import type { Routines } from "../core/define.ts";
import { promote } from "../core/dtypes.ts";
import { axesOf, type NDArray } from "../core/ndarray.ts";
import { broadcastTo, transpose } from "../core/views.ts";
import { reduce } from "../ufuncs/fold.ts";
import { add } from "../ufuncs/table.ts";
import { contract } from "./products.ts";
import { deliver } from "./reductions.ts";

/** An array with a distinct label for each axis. The axes under `...` are labelled by their distance from its end. */
interface Term {
  readonly array: NDArray;
  readonly labels: readonly string[];
}

function labelsOf(subscripts: string, hidden: number): string[] {
  const [head, tail] = subscripts.split("...");
  return [
    ...head,
    ...(tail === undefined
      ? []
      : [...Array.from({ length: hidden }, (_, at) => String(hidden - at)), ...tail]),
  ];
}

function termOf(subscripts: string, array: NDArray, position: number): Term {
  const named = subscripts.replace("...", "").length;
  if (named > array.ndim)
    throw valueError(`einstein sum subscripts string contains too many subscripts for operand ${position}`);
  const all = labelsOf(subscripts, array.ndim - named);
  if (all.length < array.ndim) {
    throw valueError(
      "operand has more dimensions than subscripts given in einstein sum, but no '...' ellipsis provided to broadcast the extra dimensions.",
    );
  }
  const labels = [...new Set(all)];
  const shape = labels.map((label) => array.shape[all.indexOf(label)]);
  const odd = all.find((label, axis) => array.shape[axis] !== shape[labels.indexOf(label)]);
  if (odd) throw valueError(`dimensions in operand ${position} for collapsing index '${odd}' don't match`);
  // A repeated label walks the diagonal of its axes.
  const strides = labels.map((label) =>
    array.strides.reduce((sum, stride, axis) => sum + (all[axis] === label ? stride : 0), 0),
  );
  return { array: array.view(shape, strides), labels };
}

function outputLabels(inputs: string, output: string | undefined, terms: readonly Term[]): string[] {
  const hidden = Math.max(...terms.map(({ labels }) => labels.filter(Number).length));
  const once = [...inputs.replace(/[.,]/g, "")].filter(
    (label, _, all) => all.indexOf(label) === all.lastIndexOf(label),
  );
  const labels = labelsOf(output ?? `...${once.sort().join("")}`, hidden);
  for (const [at, label] of labels.entries()) {
    const problem =
      labels.indexOf(label) < at
        ? "multiple times"
        : terms.some((term) => term.labels.includes(label))
          ? ""
          : "which never appeared in an input";
    if (problem)
      throw valueError(`einstein sum subscripts string included output subscript '${label}' ${problem}`);
  }
  return labels;
}

function broadcastTerms(terms: readonly Term[]): Term[] {
  const lengths = new Map<string, number>();
  for (const { array, labels } of terms) {
    for (const [axis, label] of labels.entries()) {
      const [known, length] = [lengths.get(label) ?? 1, array.shape[axis]];
      if (known !== 1 && length !== 1 && known !== length) {
        throw valueError(
          `operands could not be broadcast together: subscript '${Number(label) ? "..." : label}' has lengths ${known} and ${length}`,
        );
      }
      if (known === 1) lengths.set(label, length);
    }
  }
  return terms.map(({ array, labels }) => ({
    array: broadcastTo(
      array,
      labels.map((label) => lengths.get(label) as number),
    ),
    labels,
  }));
}

function* summedExcept({ array, labels }: Term, needed: readonly string[]): Task<Term> {
  const axes = axesOf(labels).filter((axis) => !needed.includes(labels[axis]));
  if (axes.length === 0) return { array, labels };
  return {
    array: yield* reduce(add, array, axes, array.dtype),
    labels: labels.filter((label) => needed.includes(label)),
  };
}

function* einsum(subscripts: string, operands: readonly NDArray[]): Task<NDArray> {
  const [inputs, output, extra] = subscripts.replaceAll(" ", "").split("->");
  const parts = inputs.split(",");
  if (
    extra !== undefined ||
    [...parts, output ?? ""].some((part) => !/^[a-z]*(\.\.\.[a-z]*)?$/i.test(part))
  ) {
    throw valueError(`invalid einstein sum subscripts string '${subscripts}': subscripts must be letters`);
  }
  if (parts.length !== operands.length) {
    throw valueError(
      `${parts.length > operands.length ? "fewer" : "more"} operands provided to einstein sum function than specified in the subscripts string`,
    );
  }
  const dtype = operands.map((operand) => operand.dtype).reduce(promote);
  const terms = broadcastTerms(parts.map((part, at) => termOf(part, asArray(operands[at], dtype), at)));
  const wanted = outputLabels(inputs, output, terms);
  const neededAfter = (at: number): string[] => [
    ...wanted,
    ...terms.slice(at + 1).flatMap(({ labels }) => labels),
  ];
  let left = yield* summedExcept(terms[0], neededAfter(0));
  for (let at = 1; at < terms.length; at++) {
    const needed = neededAfter(at);
    const right = yield* summedExcept(terms[at], [...needed, ...left.labels]);
    const shared = left.labels.filter((label) => right.labels.includes(label));
    const batch = shared.filter((label) => needed.includes(label));
    const paired = (labels: readonly string[]): number[][] =>
      [left, right].map((term) => labels.map((label) => term.labels.indexOf(label)));
    left = {
      array: yield* contract(
        [left.array, right.array],
        paired(shared.filter((label) => !needed.includes(label))),
        paired(batch),
      ),
      labels: [...batch, ...[...left.labels, ...right.labels].filter((label) => !shared.includes(label))],
    };
  }
  return transpose(
    left.array,
    wanted.map((label) => left.labels.indexOf(label)),
  );
}

export const einsumRoutines: Routines = {
  *"einsum(subscripts, *operands, out=None, optimize=False, dtype=!)"(subscripts, { items }: PyTuple, out) {
    if (typeof subscripts !== "string")
      throw unsupported("numpy.einsum with lists of axes in place of a string");
    return deliver(
      yield* einsum(
        subscripts,
        items.map((item) => asArray(item)),
      ),
      out,
    );
  },
};
