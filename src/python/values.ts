import type { NativeFunction } from "./functions.ts";
import type { BinaryOperator, Comparison } from "./operators.ts";
import { LONG_SEQUENCE, noteAllocation } from "./run.ts";

/** A Python `int`: a `number` when it is a safe integer (never -0), and a `bigint` only beyond that. */
export type Int = number | bigint;

/** `null` is `None`, a bare `number` is always an `int`, and a `float` is a `PyFloat`. */
export type Value = null | boolean | Int | string | PyObject;

/** Names live in Maps, so that no Python name can reach a JavaScript prototype. */
export type Namespace = Map<string, Value>;

export abstract class PyObject {
  abstract type: PyType;
  /** The instance's `__dict__`. Objects without one refuse new attributes. */
  declare attributes?: Namespace;
  /** The user's data file that it derives from, so that a library can keep it out of what leaves the user. */
  declare readonly dataFile?: string;
  /** For the memory meter: values or a buffer that it holds other than in its fields and their arrays and maps. */
  contents?(): unknown;
}

/** Each must agree with the type's special methods, and gives `undefined` or `false` to leave the case to them. */
export interface Shortcuts {
  /** Tried for the left operand's type, or if that has none the right's, unless `op=` has a method of its own. */
  operate?(operator: BinaryOperator | Comparison, left: Value, right: Value): Value | undefined;
  getItem?(container: Value, key: Value): Value | undefined;
  setItem?(container: Value, key: Value, value: Value): boolean;
  truth?(value: Value): boolean | undefined;
}

const ABSENT = Symbol("absent");

export class PyType extends PyObject {
  /** The metaclass. */
  declare type: PyType;
  readonly members: Namespace = new Map();
  mro: readonly PyType[];
  qualifiedName: string;
  /** Made by a `class` statement. Other types are shared between runs, and so are immutable. */
  isMutable = false;
  isSubclassable = false;
  /** Whether it has a `__getattribute__` of its own, which rules out the fast paths. */
  interceptsReads = false;
  /** The native type whose constructor makes this type's instances. */
  layout: PyType = this;
  construct: NativeFunction | undefined;
  /** The only attributes that instances may have, when every base declares `__slots__`. */
  slots: ReadonlySet<string> | undefined;
  /** Public names that the real type has, so that a missing one is refused as unsupported. */
  upstreamNames: string | undefined;
  readonly subclasses: PyType[] = [];
  /** Fast paths for a native type's hottest operations. Subclasses do not inherit them. */
  shortcuts: Shortcuts | undefined;
  private readonly found = new Map<string, Value | typeof ABSENT>();

  constructor(
    public name: string,
    readonly bases: readonly PyType[],
    public module = "builtins",
  ) {
    super();
    this.type = bases[0]?.type ?? this;
    this.qualifiedName = name;
    // Keeping each ancestor's last appearance is right for native types; `class` statements use C3.
    const ancestors = bases.flatMap((base) => base.mro);
    this.mro = [this, ...[...new Set(ancestors.reverse())].reverse()];
  }

  /** The member of the first class in the MRO that has one. */
  lookup(name: string): Value | undefined {
    const known = this.found.get(name);
    if (known !== undefined) return known === ABSENT ? undefined : known;
    const member = this.mro.find((type) => type.members.has(name))?.members.get(name);
    if (this.found.size < 1000) this.found.set(name, member === undefined ? ABSENT : member);
    return member;
  }

  /** Sets a member, or deletes it when given `undefined`. */
  define(name: string, member: Value | undefined): void {
    if (member === undefined) this.members.delete(name);
    else this.members.set(name, member);
    const stale: PyType[] = [this];
    for (const type of stale) {
      type.found.delete(name);
      stale.push(...type.subclasses);
    }
  }

  extends(base: PyType): boolean {
    return this === base || this.mro.includes(base);
  }

  /** The name with its module, as in `<class 'collections.deque'>`. */
  get fullName(): string {
    return this.module === "builtins" ? this.qualifiedName : `${this.module}.${this.qualifiedName}`;
  }
}

export const objectType = new PyType("object", []);
export const typeType = new PyType("type", [objectType]);
objectType.type = typeType;
typeType.type = typeType;

/** A built-in type, as yet without members: the files in builtins/ supply those. */
export function builtinType(name: string, base = objectType): PyType {
  return new PyType(name, [base]);
}

export const noneType = builtinType("NoneType");
export const intType = builtinType("int");
export const boolType = builtinType("bool", intType);
export const floatType = builtinType("float");
export const complexType = builtinType("complex");
export const strType = builtinType("str");
export const bytesType = builtinType("bytes");
export const bytearrayType = builtinType("bytearray");
export const listType = builtinType("list");
export const tupleType = builtinType("tuple");
export const dictType = builtinType("dict");
export const setType = builtinType("set");
export const frozensetType = builtinType("frozenset");
export const sliceType = builtinType("slice");
export const rangeType = builtinType("range");
export const moduleType = builtinType("module");

/** An object with no native state. */
export class Instance extends PyObject {
  constructor(public type: PyType) {
    super();
  }
}

export const NotImplemented = new Instance(builtinType("NotImplementedType"));
export const Ellipsis = new Instance(builtinType("ellipsis"));

/** An instance of a subclass of `int` or `str`. */
export class Boxed extends PyObject {
  constructor(
    public type: PyType,
    readonly primitive: Int | string,
  ) {
    super();
  }
}

/** A subclass whose type has `floatType` among its bases passes as a `float` everywhere. */
export class PyFloat extends PyObject {
  // Declared and assigned, since a field initialiser would double the cost of making one.
  declare type: PyType;
  declare readonly value: number;

  constructor(value: number) {
    super();
    this.type = floatType;
    this.value = value;
  }
}

/** A `float` like any other, which remembers the data file that it was taken from. */
class DataFloat extends PyFloat {
  constructor(
    value: number,
    override readonly dataFile: string,
  ) {
    super(value);
  }
}

export function floatFrom(dataFile: string | undefined, value: number): PyFloat {
  return dataFile === undefined ? new PyFloat(value) : new DataFloat(value, dataFile);
}

export class PyComplex extends PyObject {
  type = complexType;
  constructor(
    readonly real: number,
    readonly imag: number,
  ) {
    super();
  }
}

export class PyList extends PyObject {
  type = listType;
  constructor(public items: Value[]) {
    super();
    if (items.length > LONG_SEQUENCE) noteAllocation("objects", 8 * items.length);
  }
}

export class PyTuple extends PyObject {
  type = tupleType;
  constructor(readonly items: readonly Value[]) {
    super();
    if (items.length > LONG_SEQUENCE) noteAllocation("objects", 8 * items.length);
  }
}

/** `bytes`, or `bytearray`, which alone may change its data. */
export class PyBytes extends PyObject {
  constructor(
    public data: Uint8Array,
    public type = bytesType,
  ) {
    super();
    if (data.length > LONG_SEQUENCE) noteAllocation("buffers", data.length);
  }
}

export class PySlice extends PyObject {
  type = sliceType;
  constructor(
    readonly start: Value,
    readonly stop: Value,
    readonly step: Value,
  ) {
    super();
  }
}

export class PyRange extends PyObject {
  type = rangeType;
  constructor(
    readonly start: Int,
    readonly stop: Int,
    readonly step: Int,
  ) {
    super();
  }
}

export class PyModule extends PyObject {
  type = moduleType;
  override readonly attributes: Namespace;
  /** Public names that the real module has, so that a missing one is refused as unsupported. */
  upstreamNames: string | undefined;

  constructor(readonly name: string) {
    super();
    this.attributes = new Map<string, Value>([
      ["__name__", name],
      ["__doc__", null],
    ]);
  }
}

export function typeOf(value: Value): PyType {
  if (typeof value === "object") return value === null ? noneType : value.type;
  if (typeof value === "string") return strType;
  return typeof value === "boolean" ? boolType : intType;
}

/** The name of a value's type as CPython's messages give it: `int`, `Point`, `numpy.ndarray`. */
export function typeName(value: Value): string {
  const type = typeOf(value);
  return type.isMutable ? type.name : type.fullName;
}

export function isInstance(value: Value, type: PyType): boolean {
  return typeOf(value).extends(type);
}

/** The `int` or `str` inside an instance of a subclass of one; any other value as it is. */
export function unbox(value: Value): Value {
  return value instanceof Boxed ? value.primitive : value;
}

export function pair(first: Value, second: Value): PyTuple {
  return new PyTuple([first, second]);
}
