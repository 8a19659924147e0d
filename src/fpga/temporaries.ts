// A `@jit` kernel serves every size, and allocates its temporaries as it runs. Hardware has room for one call's.
import type { KernelRecord } from "#ir/loops/compiled.ts";
import type { Expression, Kernel, LocalArray, Statement, Variable } from "#ir/loops/kernel.ts";
import { mapBlocks } from "#ir/loops/rewrite.ts";
import { walk } from "#ir/loops/walk.ts";

const ARITHMETIC: Readonly<Record<string, (...operands: number[]) => number>> = {
  add: (x, y) => x + y,
  sub: (x, y) => x - y,
  mul: (x, y) => x * y,
  floorDiv: (x, y) => Math.floor(x / y),
  lt: (x, y) => Number(x < y),
  gt: (x, y) => Number(x > y),
  select: (condition, x, y) => (condition ? x : y),
  cast: (x) => x,
};

/** NaN if it depends on more than the values, or is not of the kinds that lengths and bounds are made of. */
export function lengthFrom(x: Expression, values: ReadonlyMap<Variable, number>): number {
  if (x.kind === "load" || x.type.kind === "float") return Number.NaN;
  if (x.kind === "literal") return Number(x.value);
  if (x.kind === "variable") return values.get(x) ?? Number.NaN;
  const operands = x.operands.map((operand) => lengthFrom(operand, values));
  return operands.some(Number.isNaN) ? Number.NaN : (ARITHMETIC[x.operator]?.(...operands) ?? Number.NaN);
}

/** Each array whose length follows from the first call's sizes becomes a local array of that length. */
export function withFixedTemporaries({ compiled: { kernel }, scalars }: KernelRecord): Kernel {
  if (!kernel.pointers?.length) return kernel;
  const changing = new Set<object>();
  for (const statement of kernel.body) {
    walk(statement, (part) => {
      if (part.kind === "assign") changing.add(part.variable);
      if (part.kind === "point") changing.add(part.memory);
    });
  }
  const values = new Map(
    [...scalars].flatMap(([variable, value]) => (changing.has(variable) ? [] : [[variable, Number(value)]])),
  );
  const arrays: LocalArray[] = [...kernel.arrays];
  const fix = (block: readonly Statement[]): Statement[] =>
    block.flatMap((s) => {
      if (s.kind === "let" && !changing.has(s.variable)) values.set(s.variable, lengthFrom(s.value, values));
      if (s.kind !== "allocate") return [mapBlocks(s, fix)];
      const length = lengthFrom(s.length, values);
      if (!Number.isSafeInteger(length) || s.keeps.length > 0 || changing.has(s.memory)) return [s];
      arrays.push({ memory: s.memory, length: Math.max(1, length) });
      return [];
    });
  const body = fix(kernel.body);
  const pointers = kernel.pointers.filter((pointer) => !arrays.some(({ memory }) => memory === pointer));
  return { ...kernel, arrays, pointers, body };
}
