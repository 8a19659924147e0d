// How the program's values enter a kernel: arguments as parameters, and globals as constants or arrays.

import type { Port } from "#ir/loops/compiled.ts";
import * as e from "#ir/loops/expressions.ts";
import type { Format } from "#ir/loops/formats.ts";
import { indexType } from "#ir/loops/kernel.ts";
import { readAttribute } from "#python/attributes.ts";
import { itemsOf } from "#python/convert.ts";
import { pyError, unsupported } from "#python/errors.ts";
import { NativeFunction, PyFunction } from "#python/functions.ts";
import { getItem } from "#python/operators.ts";
import { currentRun, immediately } from "#python/run.ts";
import { PyFloat, PyList, PyModule, PyRange, PySlice, PyType, typeOf, type Value } from "#python/values.ts";
import {
  type Argument,
  type ArrayInput,
  type Input,
  isSizeLike,
  type NumberInput,
  plainNumber,
  type Recogniser,
  type Specialisation,
} from "./arguments.ts";
import { range } from "./arrays/sequences.ts";
import { newArray } from "./arrays/storage.ts";
import type { Compilation } from "./compilation.ts";
import type { Dialect } from "./dialects.ts";
import { identify } from "./library/table.ts";
import { asConstant } from "./numbers/ranges.ts";
import { FLOAT64, INT32, literal, numeric } from "./numbers/types.ts";
import type { Size } from "./sizes.ts";
import type { Closure, Numeric, Staged, Strided } from "./staged.ts";
import type { Frame } from "./syntax/frame.ts";
import type { FunctionNode } from "./syntax/nodes.ts";

type OpenPort = Omit<Port, "isRead" | "isWritten">;

/** Python 2's names, which Parakeet's programs use. */
const RENAMED = new Map([
  ["xrange", "range"],
  ["long", "int"],
]);

/** A test of whether a value is still what it is now. */
function watch(value: Value | undefined): (later: Value | undefined) => boolean {
  if (value instanceof PyFloat)
    return (later) =>
      later instanceof PyFloat && later.type === value.type && Object.is(later.value, value.value);
  const items = value === undefined ? undefined : itemsOf(value)?.map(watch);
  if (!items) return (later) => later === value;
  return (later) => {
    const now = later === undefined ? undefined : itemsOf(later);
    return now?.length === items.length && items.every((isSame, index) => isSame(now[index]));
  };
}

function fieldsOf(value: Value): string[] | undefined {
  return itemsOf(typeOf(value).lookup("_fields") ?? null) as string[] | undefined;
}

export class Outside {
  readonly ports: OpenPort[] = [];
  /** The arguments' numbers and arrays, and then the global arrays. */
  readonly inputs: Input[] = [];
  /** The code is right for as long as each of these holds. */
  readonly dependencies: (() => boolean)[] = [];
  /** The numbers from the program that are now constants of the code. */
  readonly baked: Value[] = [];
  private readonly staged = new Map<Value, Staged>();
  private readonly globals = new Map<PyFunction, Map<string, Staged>>();
  private symbols = 0;

  constructor(
    private readonly recognise: Recogniser,
    private readonly options: Specialisation,
  ) {}

  argument(c: Compilation, name: string, argument: Argument): Staged {
    if (argument.kind === "constant") return this.watched(c, name, () => argument.source);
    if (argument.kind === "array") return this.array(c, name, argument, "argument");
    if (argument.kind === "number") return this.number(c, name, argument);
    const items = argument.items.map((item, index) => this.argument(c, `${name}_${index}`, item));
    return argument.kind === "slice"
      ? { kind: "slice", parts: [items[0], items[1], items[2]] }
      : { kind: "tuple", items, fields: fieldsOf(argument.source) };
  }

  global(c: Compilation, program: PyFunction, name: string, frame: Frame): Staged {
    const known = this.globals.get(program) ?? new Map<string, Staged>();
    this.globals.set(program, known);
    const { builtins } = currentRun();
    const resolve = (): Value => {
      const own = program.resolve(name);
      const value = own === undefined ? builtins.get(RENAMED.get(name) ?? name) : own;
      if (value !== undefined) return value;
      const candidates = (): string[] => [
        ...frame.slots.keys(),
        ...program.globals.keys(),
        ...builtins.keys(),
      ];
      throw pyError("NameError", `name '${name}' is not defined`, { misspelt: { name, candidates } });
    };
    if (!known.has(name)) known.set(name, this.watched(c, name, resolve));
    return known.get(name) as Staged;
  }

  attribute(c: Compilation, owner: Value, name: string): Staged {
    return this.watched(c, name, () => immediately(readAttribute(owner, name)));
  }

  item(c: Compilation, container: Value, key: Staged): Staged {
    const index =
      key.kind === "constant"
        ? key.value
        : asConstant(c, key, "the key of a container from outside the kernel");
    return this.watched(c, typeof index === "string" ? index : "item", () =>
      immediately(getItem(container, index)),
    );
  }

  constant(c: Compilation, value: Value, name = "table"): Staged {
    const number = this.recognise(value) ?? plainNumber(value, c.dialect);
    if (number?.kind === "number") {
      this.baked.push(value);
      return literal(number, number.value as number | bigint);
    }
    const items = itemsOf(value)?.map((item) => this.constant(c, item, name));
    if (items) return { kind: "tuple", items, isList: value instanceof PyList, fields: fieldsOf(value) };
    if (value instanceof PySlice || value instanceof PyRange) {
      const [start, stop, step] = [value.start, value.stop, value.step].map((part) => this.constant(c, part));
      return value instanceof PyRange
        ? range(c, [start, stop, step])
        : { kind: "slice", parts: [start, stop, step] };
    }
    if (typeof value !== "object" || value === null) return { kind: "constant", value };
    if (!this.staged.has(value)) this.staged.set(value, this.object(c, value, name));
    return this.staged.get(value) as Staged;
  }

  closure(c: Compilation, outer: PyFunction, dialect?: Dialect): Closure {
    const defaults = [...outer.defaults].map(
      ([name, value]) => [name, this.watched(c, name, () => value)] as const,
    );
    return {
      kind: "closure",
      name: outer.name,
      node: outer.code.node as FunctionNode,
      outer,
      defaults: new Map(defaults),
      dialect,
    };
  }

  /** For a dtype that is spelt as a string. */
  formatNamed(name: Value): Format | undefined {
    const found = this.recognise(name, true);
    return found?.kind === "format" ? found.format : undefined;
  }

  private watched(c: Compilation, name: string, resolve: () => Value): Staged {
    const value = resolve();
    const isSame = watch(value);
    this.dependencies.push(() => isSame(resolve()));
    return this.constant(c, value, name);
  }

  private object(c: Compilation, value: Value, name: string): Staged {
    const builtin = identify(value);
    if (builtin) return { kind: "builtin", name: builtin };
    const found = this.recognise(value);
    if (found?.kind === "format") return found;
    if (found?.kind === "kernel") return this.closure(c, found.function, found.dialect);
    if (found?.kind === "array") {
      this.dependencies.push(() => (this.recognise(value) as ArrayInput).shape.join() === found.shape.join());
      return this.array(c, name, found, "global");
    }
    if (value instanceof PyModule) return { kind: "module", name: value.name };
    if (value instanceof PyFunction && !value.code.isLibrary) return this.closure(c, value);
    const isRoutine =
      value instanceof PyFunction || value instanceof NativeFunction || typeOf(value).name === "ufunc";
    if (isRoutine || (value instanceof PyType && !value.isMutable))
      throw unsupported(`In a kernel, ${name}()`);
    return { kind: "constant", value };
  }

  private number(c: Compilation, name: string, input: NumberInput): Numeric {
    const format = input.weak && input.format === FLOAT64 ? c.real : input.format;
    const parameter = { ...e.variable(name, format.scalar), format };
    const symbol = `x${this.symbols++}`;
    const isSymbolic = !this.options.staticSizes && isSizeLike(input);
    this.ports.push({
      parameter,
      role: "argument",
      format,
      shape: [],
      input: this.inputs.push(input) - 1,
      symbol: isSymbolic ? symbol : undefined,
    });
    const size = isSymbolic
      ? c.sizes.input(symbol, Number(input.value), e.cast(indexType, parameter))
      : undefined;
    return numeric({ format, weak: input.weak }, parameter, size);
  }

  private array(c: Compilation, name: string, input: ArrayInput, role: "argument" | "global"): Strided {
    const index = this.inputs.push(input) - 1;
    const lengths: OpenPort[] = [];
    const shape = input.shape.map((length, axis): Size => {
      if (role === "global" || this.options.staticSizes) return length;
      const [parameter, symbol] = [e.variable(`${name}_size${axis}`, indexType), `x${this.symbols++}`];
      lengths.push({ parameter, role: "size", format: INT32, shape: [], input: index, symbol });
      return c.sizes.input(symbol, length, parameter);
    });
    const array = newArray(c, name, input.format, shape);
    this.ports.push({ parameter: array.memory, role, format: input.format, shape, input: index }, ...lengths);
    if (!this.options.overlapping) return array;
    c.memories.overlapping.add(array.memory);
    return { ...array, strides: input.strides };
  }
}
