// Finds the loops that mean what a `linalg.generic` does: a perfect nest that ends in its only store.
import * as e from "#ir/loops/expressions.ts";
import type { Element, Expression, ForLoop, Statement, Variable } from "#ir/loops/kernel.ts";
import { contains, type Part, walk } from "#ir/loops/walk.ts";
import { constantIndex } from "./values.ts";

type Load = Extract<Expression, { kind: "load" }>;
type Store = Extract<Statement, { kind: "store" }>;

/** `offset + d0 * strides[0] + ...`, in terms that the nest does not change. */
export interface Linear {
  readonly offset: Expression;
  readonly strides: readonly Expression[];
}

export interface Dimension {
  readonly variable: Variable;
  readonly start: Expression;
  readonly extent: Expression;
}

export interface PerfectNest {
  readonly dimensions: readonly Dimension[];
  /** Loops of one turn, which need no dimension. */
  readonly once: readonly Dimension[];
  /** What comes before the store. */
  readonly body: readonly Statement[];
  readonly store: Store;
  readonly output: Linear;
  /** The loads of the element that is about to be stored. */
  readonly earlier: readonly Load[];
  /** The other loads that happen at every point, and at a linear position. */
  readonly inputs: ReadonlyMap<Load, Linear>;
  /** Whether it stores one value everywhere. */
  readonly isFill: boolean;
}

const ZERO = e.index(0);

function plus(x: Expression, y: Expression): Expression {
  return x.kind === "literal" && y.kind === "literal"
    ? e.index(Number(x.value) + Number(y.value))
    : e.add(x, y);
}

function times(x: Expression, y: Expression): Expression {
  return x.kind === "literal" && y.kind === "literal"
    ? e.index(Number(x.value) * Number(y.value))
    : e.mul(x, y);
}

function scaled({ offset, strides }: Linear, factor: Expression): Linear {
  return { offset: times(offset, factor), strides: strides.map((stride) => times(stride, factor)) };
}

function isSame(x: Expression, y: Expression): boolean {
  if (x.kind === "literal" && y.kind === "literal") return x.value === y.value;
  if (!("operands" in x && "operands" in y)) return x === y;
  return x.operator === y.operator && x.operands.every((operand, at) => isSame(operand, y.operands[at]));
}

function isSameMap(x: Linear, y: Linear): boolean {
  return isSame(x.offset, y.offset) && x.strides.every((stride, axis) => isSame(stride, y.strides[axis]));
}

function peel(outermost: ForLoop): { loops: Dimension[]; inner: readonly Statement[] } {
  const loops: Dimension[] = [];
  let inner: readonly Statement[] = [outermost];
  for (let [s] = inner; inner.length === 1 && s.kind === "for" && s.step === 1; [s] = inner) {
    loops.push({ variable: s.variable, start: s.start, extent: plus(s.end, times(s.start, e.index(-1))) });
    inner = s.body;
  }
  return { loops, inner };
}

const EFFECTS = new Set<Part["kind"]>(["store", "for", "while", "fail", "allocate", "point"]);

export function findPerfectNest(outermost: ForLoop): PerfectNest | undefined {
  const { loops, inner } = peel(outermost);
  const [body, store] = [inner.slice(0, -1), inner.at(-1)];
  if (store?.kind !== "store") return undefined;
  const varying = new Set<Part>(loops.map(({ variable }) => variable));
  const loads: Load[] = [];
  for (const s of inner) {
    walk(s, (part) => {
      if (part.kind === "let") varying.add(part.variable);
      if (part.kind === "load") loads.push(part);
    });
  }
  const escapes = (part: Part): boolean =>
    EFFECTS.has(part.kind) || (part.kind === "assign" && !varying.has(part.variable));
  const isFixed = (x: Expression): boolean =>
    !contains(x, (part) => part.kind === "load" || varying.has(part));
  const isBox = loops.every(
    ({ start, extent }) => isFixed(start) && isFixed(extent) && (constantIndex(extent) ?? 1) > 0,
  );
  if (!isBox || body.some((s) => contains(s, escapes))) return undefined;
  const dimensions = loops.filter(({ extent }) => constantIndex(extent) !== 1);

  function linear(x: Expression): Linear | undefined {
    const loop = loops.find(({ variable }) => variable === x);
    if (loop || isFixed(x))
      return { offset: loop?.start ?? x, strides: dimensions.map((each) => e.index(Number(each === loop))) };
    if (x.kind !== "binary") return undefined;
    const [left, right] = x.operands.map(linear);
    if (!(left && right)) return undefined;
    if (x.operator === "mul") {
      const isStill = ({ strides }: Linear): boolean => strides.every((stride) => isSame(stride, ZERO));
      return isStill(left)
        ? scaled(right, left.offset)
        : isStill(right)
          ? scaled(left, right.offset)
          : undefined;
    }
    if (x.operator !== "add" && x.operator !== "sub") return undefined;
    const { offset, strides } = scaled(right, e.index(x.operator === "add" ? 1 : -1));
    return {
      offset: plus(left.offset, offset),
      strides: left.strides.map((stride, axis) => plus(stride, strides[axis])),
    };
  }
  const mapOf = (element: Element): Linear | undefined => linear(e.position(element));

  // With at most one counter in each index, points that differ along the output's dimensions store apart.
  const countersIn = (x: Expression): number =>
    dimensions.filter(({ variable }) => contains(x, (part) => part === variable)).length;
  const output = mapOf(store);
  if (!output || countersIn(store.view.offset) > 0 || store.indices.some((index) => countersIn(index) > 1))
    return undefined;
  const earlier = loads.filter(({ view }) => view.memory === store.view.memory);
  const isInPlace = (load: Load): boolean => {
    const map = mapOf(load);
    return map !== undefined && isSameMap(map, output);
  };
  const reduces = output.strides.some((stride) => isSame(stride, ZERO));
  if (!earlier.every(isInPlace) || (reduces && earlier.length === 0)) return undefined;

  const certain = inner.filter(({ kind }) => kind !== "if");
  const inputs = new Map<Load, Linear>();
  for (const load of loads) {
    const map = load.view.memory !== store.view.memory && mapOf(load);
    if (map && certain.some((s) => contains(s, (part) => part === load))) inputs.set(load, map);
  }
  const once = loops.filter((loop) => !dimensions.includes(loop));
  return {
    dimensions,
    once,
    body,
    store,
    output,
    earlier,
    inputs,
    isFill: body.length === 0 && isFixed(store.value),
  };
}
