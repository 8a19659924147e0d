// The join of abstract values: field by field, with a hole wherever they differ.
import { sameDim } from "#ir/dim.ts";
import * as e from "#ir/loops/expressions.ts";
import { type Expression, indexType, type Memory, type Variable } from "#ir/loops/kernel.ts";
import { typeError } from "#python/errors.ts";
import { broadcastTo, castArray } from "../arrays/elementwise.ts";
import { stored } from "../arrays/storage.ts";
import type { Compilation } from "../compilation.ts";
import { joinedType } from "../numbers/compare.ts";
import { convertTo } from "../numbers/convert.ts";
import { commonType, constantOf, literal, numeric, promote, settled, strong } from "../numbers/types.ts";
import type { Size } from "../sizes.ts";
import {
  type ArrayValue,
  isArray,
  isSame,
  type Numeric,
  phrase,
  type Slice,
  type Staged,
  type Strided,
  type Tuple,
} from "../staged.ts";

export interface Move {
  readonly hole: Variable | Memory;
  readonly value: Expression | Memory;
}

interface Options {
  readonly name: string;
  /** Symbols from this age on are out of scope. */
  readonly age: number;
  /** Whether more values are to come, from the body of a loop. */
  readonly isSpeculative: boolean;
  /** Whether every value may come from that body, whose own arrays the next turn replaces. */
  readonly isFresh: boolean;
  /** Whether the values are all there will be, though some may yet pass through other patterns. */
  readonly isClosed: boolean;
}

function partsOf(value: Tuple | Slice): readonly Staged[] {
  return value.kind === "tuple" ? value.items : value.parts;
}

export class Pattern {
  readonly value: Staged;
  readonly variables: Variable[] = [];
  /** The numbers from which it was made. */
  private readonly joined = new Set<Numeric>();
  private readonly pointers = new Set<Memory>();
  private readonly sizeHoles = new Map<Size, Variable>();

  constructor(
    private readonly c: Compilation,
    values: readonly Staged[],
    private readonly options: Options,
  ) {
    this.value = this.join(values);
  }

  /** What makes the pattern stand for the value, or nothing if it cannot. */
  moves(value: Staged): Move[] | undefined {
    const moves: Move[] = [];
    return this.match(this.value, value, moves) ? moves : undefined;
  }

  private join(values: readonly Staged[]): Staged {
    const first = (this.options.isSpeculative && values.find(isArray)) || values[0];
    const other = values.find((value) => !this.isAlike(first, value));
    if (other) {
      throw typeError(
        `${this.options.name} is ${phrase(first)} on one path and ${phrase(other)} on another`,
        {
          hint: "In a kernel, a value has the same structure whichever way it is reached.",
        },
      );
    }
    if (first.kind === "number") return this.joinNumbers(values as Numeric[]);
    if (isArray(first)) return this.joinArrays(values as (ArrayValue | Numeric)[]);
    if (first.kind !== "tuple" && first.kind !== "slice") return first;
    const parts = partsOf(first).map((_, index) =>
      this.join(values.map((value) => partsOf(value as Tuple)[index])),
    );
    return first.kind === "tuple"
      ? { ...first, items: parts }
      : { ...first, parts: [parts[0], parts[1], parts[2]] };
  }

  /** A total that starts as `0` and has rows added to it counts as an array from the start. */
  private isAlike(x: Staged, y: Staged): boolean {
    if (isArray(x))
      return isArray(y)
        ? x.shape.length === y.shape.length
        : y.kind === "number" && this.options.isSpeculative;
    if (x.kind === "tuple") return y.kind === "tuple" && x.items.length === y.items.length;
    return x.kind === "number" || x.kind === "slice" ? x.kind === y.kind : isSame(x, y);
  }

  private hole(type: Variable["type"], format?: Variable["format"]): Variable {
    const variable = { ...e.variable(this.options.name, type), format };
    this.variables.push(variable);
    return variable;
  }

  private joinNumbers(values: readonly Numeric[]): Numeric {
    const { c } = this;
    for (const value of values) this.joined.add(value);
    // Python's numbers come last, so that each is judged against the others' type.
    const ordered = values.toSorted((x, y) => Number(x.weak) - Number(y.weak));
    const widest = ordered.reduce((sum, value) =>
      numeric(joinedType(c, sum, value), e.variable("", value.code.type)),
    );
    const type = { format: settled(c, widest), weak: widest.weak };
    const [first] = values;
    const isShared = !this.options.isSpeculative && values.every(({ format }) => format === first.format);
    const value = constantOf(first);
    if (isShared && value !== undefined && values.every((each) => Object.is(constantOf(each), value)))
      return literal({ format: first.format, weak: type.weak }, value);
    const size = isShared ? this.commonSize(values.map((each) => each.size)) : undefined;
    return numeric(type, this.hole(type.format.scalar, type.format), size);
  }

  private commonSize(sizes: readonly (Size | undefined)[]): Size | undefined {
    const [first] = sizes;
    if (first === undefined || !this.c.sizes.predates(first, this.options.age)) return undefined;
    return sizes.every((size) => size !== undefined && this.isSameSize(first, size)) ? first : undefined;
  }

  /** The facts of one path do not hold on the others. */
  private isSameSize(x: Size, y: Size): boolean {
    return (
      sameDim(x, y) || (this.c.sizes.predates(x) && this.c.sizes.predates(y) && this.c.sizes.equal(x, y, []))
    );
  }

  private joinSizes(sizes: readonly Size[], lows: readonly Size[] = []): Size {
    const common = this.commonSize(sizes);
    if (common !== undefined) return common;
    const variable = this.hole(indexType);
    const symbol = this.c.sizes.local(variable, { lows });
    this.sizeHoles.set(symbol, variable);
    return symbol;
  }

  private joinArrays(values: readonly (ArrayValue | Numeric)[]): Strided {
    const { c } = this;
    const arrays = values.filter(isArray).map((array) => stored(c, array));
    let format = arrays.map((array) => array.format).reduce((x, y) => promote(c, x, y));
    for (const value of values)
      if (value.kind === "number")
        format = commonType(c, value, strong(format, e.variable("", format.scalar))).format;
    const [first] = arrays;
    const axes = [...first.shape.keys()];
    const shape = axes.map((axis) =>
      this.joinSizes(
        arrays.map((array) => array.shape[axis]),
        [0],
      ),
    );
    if (arrays.length < values.length && shape.some((size) => this.sizeHoles.has(size)))
      throw typeError(`${this.options.name} starts as a number, and becomes an array whose shape varies`);
    // A value that must be converted is copied, and the copy's layout may be new.
    const isCopied = values.some((value) => value.kind === "number" || value.format !== format);
    const layout = (sizes: Size[]): Size => this.joinSizes(isCopied ? [0, 1] : sizes);
    const isReplaced =
      this.options.isFresh &&
      (c.memories.allocated.get(first.memory)?.isRepeated ?? c.memories.targets.has(first.memory));
    const isOneMemory = !isCopied && !isReplaced && arrays.every(({ memory }) => memory === first.memory);
    const memory = isOneMemory ? first.memory : e.memory(this.options.name, format.scalar);
    if (!isOneMemory) {
      this.pointers.add(memory);
      c.memories.targets.set(memory, new Set());
    }
    const strides = axes.map((axis) => layout(arrays.map((array) => array.strides[axis])));
    return {
      kind: "array",
      format,
      shape,
      memory,
      offset: layout(arrays.map(({ offset }) => offset)),
      strides,
    };
  }

  private match(pattern: Staged, value: Staged, moves: Move[]): boolean {
    if (!this.isAlike(pattern, value)) return false;
    if (pattern.kind === "number") return this.matchNumber(pattern, value as Numeric, moves);
    if (pattern.kind === "array") return this.matchArray(pattern, value as ArrayValue | Numeric, moves);
    if (pattern.kind !== "tuple" && pattern.kind !== "slice") return true;
    return partsOf(pattern).every((part, index) => this.match(part, partsOf(value as Tuple)[index], moves));
  }

  private matchNumber(pattern: Numeric, value: Numeric, moves: Move[]): boolean {
    if (pattern.code.kind !== "variable") return true;
    const { format, weak } = joinedType(this.c, pattern, value);
    const isKnownToFit = this.options.isClosed || this.joined.has(value);
    if (!isKnownToFit && (format !== pattern.format || weak !== pattern.weak)) return false;
    moves.push({ hole: pattern.code, value: convertTo(this.c, value, pattern).code });
    return true;
  }

  private matchArray(pattern: Strided, value: ArrayValue | Numeric, moves: Move[]): boolean {
    const { c } = this;
    if (value.kind !== "number" && promote(c, value.format, pattern.format) !== pattern.format) return false;
    const whole = value.kind === "number" ? broadcastTo(c, value, pattern.shape) : value;
    const array = stored(c, castArray(c, whole, pattern.format));
    if (this.pointers.has(pattern.memory)) moves.push({ hole: pattern.memory, value: array.memory });
    else if (array.memory !== pattern.memory) return false;
    const sizesOf = ({ offset, shape, strides }: Strided): Size[] => [offset, ...shape, ...strides];
    const given = sizesOf(array);
    return sizesOf(pattern).every((size, index) => {
      const hole = this.sizeHoles.get(size);
      if (hole) moves.push({ hole, value: c.index(given[index]) });
      return hole !== undefined || this.isSameSize(size, given[index]);
    });
  }
}
