// A perfect nest as `linalg.generic` or `linalg.fill`.
import { bool } from "#ir/dtype.ts";
import type { Expression, Statement } from "#ir/loops/kernel.ts";
import { denseLayout } from "#ir/loops/layout.ts";
import { elementCount, isConcrete } from "#ir/shape.ts";
import type { Linear, PerfectNest } from "./nests.ts";
import { type Shaped, scalarType, shapedType } from "./syntax.ts";
import { type Buffer, constantIndex, flattened, typed, type Values } from "./values.ts";
import { operandList, type Typed } from "./writer.ts";

/** `indices` are the results of its indexing map, such as `d0 + d2 * 2`. */
interface Operand extends Typed {
  readonly indices: readonly string[];
}

const PLAIN = /^d\d+$/;

function constants(expressions: readonly Expression[]): number[] | undefined {
  const values = expressions.map(constantIndex);
  return values.every((value) => value !== undefined) ? values : undefined;
}

function extentsOf({ dimensions }: PerfectNest): Expression[] {
  return dimensions.map(({ extent }) => extent);
}

/** The index into each of the array's own axes, if the flat position splits into such without carries. */
function indicesInto({ shape }: Shaped, map: Linear, nest: PerfectNest): string[] | undefined {
  const [extents, numbers] = [constants(extentsOf(nest)), constants([map.offset, ...map.strides])];
  if (!(extents && numbers && isConcrete(shape)) || shape.includes(0)) return undefined;
  const rests = numbers.slice();
  const indices = denseLayout(shape).strides.map((unit, axis) => {
    const [start, ...steps] = rests.map((rest) => (shape[axis] === 1 ? 0 : Math.trunc(rest / unit)));
    for (const [at, taken] of [start, ...steps].entries()) rests[at] -= taken * unit;
    const reach = (pick: typeof Math.min): number =>
      steps.reduce((sum, step, d) => sum + pick(0, step * (extents[d] - 1)), start);
    const terms = steps.flatMap((step, d) => (step === 0 ? [] : step === 1 ? `d${d}` : `d${d} * ${step}`));
    const index = [...terms, ...(start !== 0 || terms.length === 0 ? [start] : [])].join(" + ");
    // A dimension that stands alone takes its extent from the axis.
    const fits = PLAIN.test(index) ? reach(Math.max) === shape[axis] - 1 : reach(Math.max) < shape[axis];
    return fits && reach(Math.min) >= 0 ? index : undefined;
  });
  return rests.every((rest) => rest === 0) && indices.every((index) => index !== undefined)
    ? indices
    : undefined;
}

/** The output's indices, if the nest stores to every element of the array. */
export function wholeOutput(shaped: Shaped, nest: PerfectNest): string[] | undefined {
  const { shape } = shaped;
  const isFlatFill =
    nest.isFill &&
    isConcrete(shape) &&
    indicesInto({ ...shaped, shape: [elementCount(shape)] }, nest.output, nest)?.[0] === "d0";
  if (isFlatFill) return [];
  const indices = indicesInto(shaped, nest.output, nest);
  const isWhole = indices?.every(
    (index, axis) => shape[axis] === 1 || (PLAIN.test(index) && indices.indexOf(index) === axis),
  );
  return isWhole ? indices : undefined;
}

/** A memref of just the elements that the nest visits, with an axis for each dimension that moves. */
function stridedView(
  values: Values,
  buffer: Buffer,
  { offset, strides }: Linear,
  nest: PerfectNest,
): Operand {
  const moving = [...strides.keys()].filter((d) => constantIndex(strides[d]) !== 0);
  const fixed = (x: Expression): number | null =>
    (constantIndex(x) ?? -1) < 0 ? null : (constantIndex(x) as number);
  const operands = (list: readonly Expression[]): string =>
    list.map((x) => fixed(x) ?? values.index(x)).join(", ");
  const [sizes, steps] = [extentsOf(nest), strides].map((list) => moving.map((d) => list[d]));
  const layout = `strided<[${steps.map((step) => fixed(step) ?? "?").join(", ")}], offset: ${fixed(offset) ?? "?"}>`;
  const type = shapedType({ ...buffer, shape: sizes.map(fixed) }, layout);
  const parts = `offset: [${operands([offset])}], sizes: [${operands(sizes)}], strides: [${operands(steps)}]`;
  const source = flattened(values.f, buffer);
  const value = values.f.pure(
    `memref.reinterpret_cast ${source.value} to ${parts} : ${shapedType(source)} to ${type}`,
  );
  return { value, type, indices: moving.map((d) => `d${d}`) };
}

/** Extents come from operands, so dimensions that no operand spans get one that is never read. */
function windowFor(
  values: Values,
  kind: Shaped["kind"],
  operands: readonly Operand[],
  nest: PerfectNest,
): Operand[] {
  const missing = [...nest.dimensions.keys()].filter(
    (d) => !operands.some(({ indices }) => indices.includes(`d${d}`)),
  );
  if (missing.length === 0) return [];
  const extents = missing.map((d) => nest.dimensions[d].extent);
  const type = shapedType({
    kind,
    scalar: bool,
    shape: extents.map((extent) => constantIndex(extent) ?? null),
  });
  const lengths = extents
    .filter((extent) => extent.kind !== "literal")
    .map((extent) => values.f.pure(`arith.maxsi ${values.index(extent)}, ${values.f.index(0)} : index`));
  const value = values.f.value(
    `${kind === "tensor" ? "tensor.empty" : "memref.alloc"}(${lengths.join(", ")}) : ${type}`,
    "window",
  );
  return [{ value, type, indices: missing.map((d) => `d${d}`) }];
}

function inputsOf(values: Values, nest: PerfectNest): Map<Extract<Expression, { kind: "load" }>, Operand> {
  const inputs: ReturnType<typeof inputsOf> = new Map();
  for (const [load, map] of nest.inputs) {
    const buffer = values.buffer(load.view.memory);
    const indices = indicesInto(buffer, map, nest);
    if (indices) inputs.set(load, { ...typed(buffer), indices });
    else if (buffer.kind === "memref") inputs.set(load, stridedView(values, buffer, map, nest));
  }
  return inputs;
}

/** On a tensor, it must have a `wholeOutput`. */
export function writeLinalg(
  values: Values,
  nest: PerfectNest,
  writeBlock: (block: readonly Statement[]) => void,
): void {
  const { f } = values;
  const { dimensions, store } = nest;
  const { memory } = store.view;
  const target = values.buffer(memory);
  const indices = wholeOutput(target, nest);
  const output = indices ? { ...typed(target), indices } : stridedView(values, target, nest.output, nest);
  const result = target.kind === "tensor" ? f.fresh(memory.name) : undefined;
  const [binds, gives] = result ? [`${result} = `, ` -> ${output.type}`] : ["", ""];
  const stored = (): string => `${values.expression(store.value)} : ${scalarType(memory.type)}`;

  if (nest.isFill) {
    f.line(`${binds}linalg.fill ins(${stored()}) outs(${operandList([output])})${gives}`);
  } else {
    const inputs = inputsOf(values, nest);
    const windows = windowFor(values, target.kind, [...inputs.values(), output], nest);
    const operands = [...inputs.values(), ...windows];
    const names = dimensions.map((_, d) => `d${d}`);
    const maps = [...operands, output].map(
      (each) => `affine_map<(${names.join(", ")}) -> (${each.indices.join(", ")})>`,
    );
    const iterators = names.map((name) => (output.indices.includes(name) ? '"parallel"' : '"reduction"'));
    f.line(`${binds}linalg.generic {`);
    f.line(`  indexing_maps = [${maps.join(", ")}],`);
    f.line(`  iterator_types = [${iterators.join(", ")}]`);
    f.line(
      `}${operands.length > 0 ? ` ins(${operandList(operands)})` : ""} outs(${operandList([output])}) {`,
    );

    const old = f.fresh("out");
    for (const load of nest.earlier) values.hoisted.set(load, old);
    for (const load of inputs.keys()) values.hoisted.set(load, f.fresh(`${load.view.memory.name}_item`));
    const items = [...inputs.keys()].map((load) => `${values.hoisted.get(load)}: ${scalarType(load.type)}`);
    const unread = windows.map(() => `${f.fresh("unread")}: i1`);
    f.line(`^bb0(${[...items, ...unread, `${old}: ${scalarType(memory.type)}`].join(", ")}):`);
    for (const { variable, start } of nest.once) values.counters.set(variable, () => values.index(start));
    f.region(() => {
      for (const [d, { variable, start }] of dimensions.entries()) {
        const counted = (): string => f.pure(`linalg.index ${d} : index`, variable.name);
        values.counters.set(variable, () =>
          constantIndex(start) === 0
            ? counted()
            : f.pure(`arith.addi ${counted()}, ${values.index(start)} : index`),
        );
      }
      writeBlock(nest.body);
      f.line(`linalg.yield ${stored()}`);
    });
    f.line(`}${gives}`);
    values.hoisted.clear();
    if (!result) for (const window of windows) f.line(`memref.dealloc ${operandList([window])}`);
  }
  if (result) values.set(memory, result);
}
