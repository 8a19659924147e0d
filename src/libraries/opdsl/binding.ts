// Matches a definition to the types of a call: its type variables, its symbols and the extents of its loops.
import { type Dim, formatDim, mayEqual } from "#ir/dim.ts";
import type { DType } from "#ir/dtype.ts";
import { TypeFault } from "#ir/op.ts";
import { formatShape, type Shape } from "#ir/shape.ts";
import type { TensorType } from "#ir/type.ts";
import {
  type Assignment,
  type Definition,
  dimensionsIn,
  type ElementType,
  type Settings,
  type Use,
  usesOf,
} from "./definition.ts";
import { formatSubscript, rangeOf, type Subscript } from "./subscripts.ts";

/** The outputs may be left out, and so may the types of Python's own numbers. */
export class Binding {
  readonly symbols: Map<string, number>;
  private readonly types = new Map<string, { dtype: DType; position: number }>();
  private readonly extents = new Map<string, { length: Dim; position: number }>();
  /** Of an op that is written with `[None]`, and so works at any rank. */
  private readonly rank: number;

  constructor(
    private readonly definition: Definition,
    settings: Settings,
    private readonly given: readonly (TensorType | undefined)[],
  ) {
    this.symbols = new Map(settings.symbols);
    const uses = definition.assignments.flatMap(usesOf);
    const ranks = uses.flatMap((use) => (use.subscripts ? [] : (this.shapeOf(use)?.length ?? [])));
    this.rank = Math.max(0, ...ranks);
    for (const [position, { type, sizes, indexDimensions, name }] of definition.operands.entries()) {
      const { dtype, shape } = given[position] ?? {};
      if (dtype) this.bindType(type, dtype, position);
      if (indexDimensions) uses.push({ kind: "element", operand: name, subscripts: indexDimensions });
      for (const [axis, size] of sizes.entries()) {
        const length = shape?.[axis];
        if (size.kind === "symbol" && typeof length === "number" && !this.symbols.has(size.name))
          this.symbols.set(size.name, length);
      }
    }
    for (const use of uses) this.bindExtents(use);
  }

  positionOf({ operand }: Use): number {
    return this.definition.operands.findIndex(({ name }) => name === operand);
  }

  subscriptsOf(use: Use): readonly Subscript[] {
    const length = this.shapeOf(use)?.length === 0 ? 0 : this.rank;
    return use.subscripts ?? Array.from({ length }, (_, axis) => ({ kind: "dimension", name: String(axis) }));
  }

  findType(type: ElementType): DType | undefined {
    return typeof type === "string" ? this.types.get(type)?.dtype : type;
  }

  findExtent(dimension: string): Dim | undefined {
    return this.extents.get(dimension)?.length;
  }

  /** An assignment's dimensions, from the outermost loop inwards. */
  loopsOf({ target, steps, reduction }: Assignment): string[] {
    const own = [
      ...dimensionsIn([{ ...target, subscripts: this.subscriptsOf(target) }, ...steps]),
      ...(reduction?.over ?? []),
    ];
    return [...new Set([...this.definition.domain.filter((dimension) => own.includes(dimension)), ...own])];
  }

  /** Checks that every loop has an extent and, once those are known, that every subscript stays in bounds. */
  checkLoops(assignment: Assignment): void {
    const loops = this.loopsOf(assignment);
    const stray = usesOf(assignment).find(
      (use) => !use.subscripts && this.subscriptsOf(use).length > 0 && !loops.includes("0"),
    );
    if (stray)
      throw new TypeFault(`uses ${stray.operand}[None], so ${stray.operand} must be a scalar`, [
        this.positionOf(stray),
      ]);
    if (this.given.some((type) => !type?.shape?.every((length) => typeof length === "number"))) return;
    const loose = loops.find((dimension) => !this.extents.has(dimension));
    if (loose !== undefined) {
      const hint = `Subscript some tensor by D.${loose} alone, or give one index_dims=[D.${loose}].`;
      throw new TypeFault(`has nothing that gives the extent of D.${loose}`, [], hint);
    }
    if (loops.some((dimension) => this.findExtent(dimension) === 0)) return;
    for (const use of usesOf(assignment)) {
      for (const [axis, subscript] of this.subscriptsOf(use).entries()) {
        const [low, high] = rangeOf(subscript, this.symbols, (dimension) => [
          0,
          (this.findExtent(dimension) as number) - 1,
        ]);
        const length = this.shapeOf(use)?.[axis] as number;
        if (low >= 0 && high < length) continue;
        const reach = `${formatSubscript(subscript)} reaches ${low < 0 ? low : high}`;
        throw new TypeFault(`reads outside ${use.operand}: ${reach}, and axis ${axis} has length ${length}`, [
          this.positionOf(use),
        ]);
      }
    }
  }

  private shapeOf(use: Use): Shape | null | undefined {
    return this.given[this.positionOf(use)]?.shape;
  }

  private nameAt(position: number): string {
    return this.definition.operands[position].name;
  }

  private bindType(type: ElementType, dtype: DType, position: number): void {
    const wanted = this.findType(type) ?? dtype;
    const earlier = typeof type === "string" ? this.types.get(type) : undefined;
    if (typeof type === "string" && !earlier) this.types.set(type, { dtype, position });
    if (wanted === dtype) return;
    const name = this.nameAt(position);
    if (!earlier) throw new TypeFault(`needs ${name} to be ${wanted.name}, not ${dtype.name}`, [position]);
    const both = `${this.nameAt(earlier.position)} is ${wanted.name} and ${name} is ${dtype.name}`;
    throw new TypeFault(`needs one dtype for ${type}, but ${both}`, [earlier.position, position]);
  }

  private bindExtents(use: Use): void {
    const [shape, subscripts, position] = [this.shapeOf(use), this.subscriptsOf(use), this.positionOf(use)];
    if (!shape) return;
    if (shape.length !== subscripts.length)
      throw new TypeFault(
        `needs ${use.operand} to have rank ${subscripts.length}, not shape ${formatShape(shape)}`,
        [position],
      );
    for (const [axis, subscript] of subscripts.entries()) {
      if (subscript.kind !== "dimension") continue;
      const [length, earlier] = [shape[axis], this.extents.get(subscript.name)];
      if (earlier && !mayEqual(earlier.length, length)) {
        const what = use.subscripts ? `D.${subscript.name}` : `axis ${axis}`;
        const both = `${formatDim(earlier.length)} in ${this.nameAt(earlier.position)} and ${formatDim(length)} in ${use.operand}`;
        throw new TypeFault(`needs one extent for ${what}, but it is ${both}`, [earlier.position, position]);
      }
      if (typeof earlier?.length !== "number") this.extents.set(subscript.name, { length, position });
    }
  }
}
