import * as e from "#ir/loops/expressions.ts";
import { indexType, type LoopHints, type Statement } from "#ir/loops/kernel.ts";
import type { Pragma } from "#ir/loops/pragmas.ts";
import { contains, type Part } from "#ir/loops/walk.ts";
import { typeError } from "#python/errors.ts";
import { type Compilation, flatten } from "../compilation.ts";
import { not } from "../numbers/compare.ts";
import { minus, plus, type Size } from "../sizes.ts";
import type { Numeric, Sequence, Staged } from "../staged.ts";
import { branch } from "./branches.ts";
import { exitHere, Join, read, type Slot, write } from "./joins.ts";

export interface Loop {
  /** Without one, it runs until it is left. */
  readonly range?: NonNullable<Sequence["range"]> & { readonly name: string };
  /** The variables that its body may assign. */
  readonly carried?: readonly Slot[];
}

/** Gets the loop's counter, and a way to emit a `break`. */
type Body = (index: Size, leave: () => void) => void;

/** Types only ever widen, so a body that has not settled by now never will. */
const MAX_TRIES = 8;

function hintsOf(pragmas: readonly Pragma[]): LoopHints {
  let hints: LoopHints = {};
  for (const pragma of pragmas) {
    if (pragma.kind === "pipeline" && !pragma.off) hints = { ...hints, pipeline: pragma.ii ?? 1 };
    if (pragma.kind === "unroll" && !pragma.off) hints = { ...hints, unroll: pragma.factor ?? "full" };
  }
  return hints;
}

/** Compiles the body for the types that the variables have on entry, and again for as long as they widen. */
export function loop(c: Compilation, options: Loop, body: Body): void {
  const seen = new Map<Slot, Staged[]>(options.carried?.map((slot) => [slot, []]));
  for (let tries = 1; ; tries++) {
    const [unsettled] = attempt(c, options, seen, body);
    if (!unsettled) return;
    if (tries === MAX_TRIES) {
      throw typeError(`the type of ${unsettled.name} grows on every turn of this loop`, {
        hint: "Convert it to one type inside the loop.",
      });
    }
  }
}

/** Emits the loop, unless some variables end a turn with values that do not fit. Then it gives those. */
function attempt(c: Compilation, { range }: Loop, seen: Map<Slot, Staged[]>, body: Body): Slot[] {
  const { here, origin } = c;
  const [start, age] = [c.fork(), c.sizes.age];
  const joins = [...seen].map(
    ([slot, values]) =>
      [slot, new Join(slot.name, start, age, { entry: here.variables.get(slot), seen: values })] as const,
  );
  const inside = c.fork({ loop: {}, pragmas: [] });
  for (const [slot, join] of joins) inside.variables.set(slot, join);

  const variable = e.variable(range?.name ?? "", indexType);
  let index: Size = 0;
  if (range) {
    const [low, high] =
      range.step > 0 ? [range.start, minus(range.end, 1)] : [plus(range.end, 1), range.start];
    index = c.sizes.local(variable, { lows: [low], highs: [lastOf(range) ?? high] });
  }
  const endPath = (): void => {
    if (joins.length === 0) return;
    const exit = exitHere(c);
    for (const [slot, join] of joins) join.inputs.push({ binding: c.here.variables.get(slot), exit });
  };
  let isLeft = false;
  c.visit(inside, () => {
    body(index, () => {
      endPath();
      c.emit({ kind: "break" });
      c.here.isDead = isLeft = true;
    });
    if (!c.here.isDead) endPath();
  });

  const unsettled = joins.flatMap(([slot, join]) => {
    const misfits = join.connect(c);
    seen.get(slot)?.push(...misfits);
    return misfits.length > 0 ? [slot] : [];
  });
  if (unsettled.length > 0) return unsettled;
  const bounds = range && {
    variable,
    start: c.index(range.start),
    end: c.index(range.end),
    step: range.step,
  };
  here.block.push(start.block, () => {
    const common = {
      ...origin,
      hints: hintsOf(inside.pragmas),
      pragmas: inside.pragmas,
      body: flatten(inside.block),
    };
    return bounds ? { kind: "for", ...bounds, ...common } : { kind: "while", condition: e.TRUE, ...common };
  });
  for (const [slot, join] of joins) {
    join.isClosed = true;
    write(c, slot, join);
  }
  here.isDead ||= !range && !isLeft;
  return [];
}

/** The last value of a constant range that counts up, which may be well short of its end. */
function lastOf({ start, end, step }: NonNullable<Loop["range"]>): number | undefined {
  if (typeof start !== "number" || typeof end !== "number" || step < 0) return undefined;
  return start + Math.floor((end - 1 - start) / step) * step;
}

export function upTo(end: Size, name = "i"): Loop["range"] {
  return { start: 0, end, step: 1, name };
}

const COUNTERS = "ijklmn";

/** A nest over every index of a shape, in row-major order. */
export function nest(
  c: Compilation,
  shape: readonly Size[],
  body: (indices: readonly Size[]) => void,
  options: Loop = {},
): void {
  const descend = (indices: readonly Size[]): void => {
    const axis = indices.length;
    if (axis === shape.length) body(indices);
    else
      loop(c, { ...options, range: upTo(shape[axis], COUNTERS[axis]) }, (index) =>
        descend([...indices, index]),
      );
  };
  descend([]);
}

/** Holds a value in a variable of the compiler's own while `use` runs, and gives what it ends as. */
export function carrying<Value extends Staged>(
  c: Compilation,
  initial: Value,
  use: (slot: Slot) => void,
  name = "total",
): Value {
  const slot = { name };
  write(c, slot, initial);
  use(slot);
  const final = read(c, slot);
  c.here.variables.delete(slot);
  return final as Value;
}

/** A left fold over every index of a shape. */
export function fold<Value extends Staged>(
  c: Compilation,
  shape: readonly Size[],
  initial: Value,
  step: (total: Value, indices: readonly Size[]) => Value,
): Value {
  return carrying(c, initial, (slot) =>
    nest(c, shape, (indices) => write(c, slot, step(read(c, slot) as Value, indices)), { carried: [slot] }),
  );
}

export function repeatWhile<Value extends Staged>(
  c: Compilation,
  initial: Value,
  goesOn: (state: Value) => Numeric,
  step: (state: Value) => Value,
): Value {
  return carrying(c, initial, (slot) =>
    loop(c, { carried: [slot] }, (_, leave) => {
      const state = read(c, slot) as Value;
      branch(c, not(goesOn(state)), leave, () => {});
      write(c, slot, step(state));
    }),
  );
}

/** Compiles a loop's body only to see what it gives, and throws the code away. */
export function probe<Result>(
  c: Compilation,
  shape: readonly Size[],
  body: (indices: readonly Size[]) => Result,
): { result: Result; statements: Statement[]; hasEffects: boolean } {
  const earlier = c.memories.allocated.size;
  const place = c.fork({ loop: {}, pragmas: [] });
  const indices = shape.map((size) =>
    c.sizes.local(e.variable("i", indexType), { lows: [0], highs: [minus(size, 1)] }),
  );
  const result = c.visit(place, () => body(indices));
  if ([...c.here.variables].some(([slot, binding]) => place.variables.get(slot) !== binding))
    throw typeError("a function that is mapped cannot assign a nonlocal variable", {
      hint: "Use a for loop.",
    });
  const statements = flatten(place.block);
  const own = new Set([...c.memories.allocated.keys()].slice(earlier));
  const isEffect = (part: Part): boolean => part.kind === "store" && !own.has(part.view.memory);
  return { result, statements, hasEffects: statements.some((s) => contains(s, isEffect)) };
}
