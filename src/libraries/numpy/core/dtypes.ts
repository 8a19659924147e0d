/** Dtypes, the classes of their scalars, and NumPy's rules of promotion and casting. */
import { stringOf } from "#python/convert.ts";
import { typeError, unsupported } from "#python/errors.ts";
import { normaliseInt } from "#python/numbers.ts";
import { immediately } from "#python/run.ts";
import { textOf } from "#python/text.ts";
import {
  boolType,
  bytesType,
  complexType,
  floatType,
  type Int,
  intType,
  objectType,
  PyList,
  PyObject,
  PyType,
  strType,
  typeOf,
  type Value,
} from "#python/values.ts";
import {
  BoolStorage,
  type Element,
  FloatStorage,
  HalfStorage,
  ListStorage,
  NarrowStorage,
  type Storage,
  SwappedStorage,
  WideStorage,
} from "./storage.ts";

/** A class of NumPy's, as yet without members: the files in classes/ supply those. */
export function numpyType(name: string, ...bases: PyType[]): PyType {
  return new PyType(name, bases.length > 0 ? bases : [objectType], "numpy");
}

export const dataTypeType = numpyType("dtype");
export const genericType = numpyType("generic");
export const numberType = numpyType("number", genericType);
export const integerType = numpyType("integer", numberType);
const signedType = numpyType("signedinteger", integerType);
const unsignedType = numpyType("unsignedinteger", integerType);
const inexactType = numpyType("inexact", numberType);
export const floatingType = numpyType("floating", inexactType);
export const stringScalarType = numpyType("str_", strType, genericType);
const objectScalarType = numpyType("object_", genericType);

export const ABSTRACT_TYPES = [
  genericType,
  numberType,
  integerType,
  signedType,
  unsignedType,
  inexactType,
  floatingType,
  numpyType("complexfloating", inexactType),
];

/** Bool, unsigned, signed, float, str and object: each can be cast to those after it. */
const KINDS = ["b", "u", "i", "f", "U", "O"] as const;
type Kind = (typeof KINDS)[number];

/** Dtypes are interned, so `===` compares them. */
export class DataType extends PyObject {
  type = dataTypeType;
  /** Itself, or the little-endian form of a big-endian dtype, in which all computing is done. */
  readonly native: DataType;
  readonly isInteger: boolean;
  /** Whether it is a bool, an integer or a float, and so has bytes. */
  readonly isNumeric: boolean;
  /** The range of an integer dtype. */
  readonly min: Int = 0;
  readonly max: Int = 1;
  /** Its kind's place in `KINDS`. */
  readonly kindRank: number;
  /** The part of the range that bare numbers cover, as comparing with a `bigint` is slow. */
  private readonly safeMin: number;
  private readonly safeMax: number;
  private scratch: Storage | undefined;

  constructor(
    readonly name: string,
    readonly kind: Kind,
    readonly itemsize: number,
    readonly char: string,
    readonly scalarType: PyType,
    /** Makes a storage of zeros, or one over a whole buffer. */
    readonly storage: (source: number | ArrayBuffer) => Storage,
    native?: DataType,
  ) {
    super();
    this.native = native ?? this;
    this.isInteger = kind === "i" || kind === "u";
    this.isNumeric = kind !== "U" && kind !== "O";
    if (this.isInteger) {
      const limit = 1n << BigInt(8 * itemsize - Number(kind === "i"));
      this.min = kind === "i" ? normaliseInt(-limit) : 0;
      this.max = normaliseInt(limit - 1n);
    }
    this.kindRank = KINDS.indexOf(kind);
    this.safeMin = Math.max(Number(this.min), Number.MIN_SAFE_INTEGER);
    this.safeMax = Math.min(Number(this.max), Number.MAX_SAFE_INTEGER);
  }

  holdsInteger(value: Int): boolean {
    if (typeof value === "number") return value >= this.safeMin && value <= this.safeMax;
    return value >= this.min && value <= this.max;
  }

  /** The element as an array of this dtype would hold it: wrapped, rounded or cut. */
  convert(element: Element): Element {
    if (typeof element === "number" && this.itemsize === 8 && this.kind === "f") return element;
    if (this.isInteger && Number.isInteger(element) && this.holdsInteger(element as number))
      return (element as number) + 0;
    if (this.kind === "O") return element;
    this.scratch ??= this.storage(1);
    this.scratch.set(0, element);
    return this.scratch.get(0);
  }

  /** As in `<f8`. */
  get descriptor(): string {
    if (this.kind === "O") return "|O";
    return this.kind === "U" || this.native !== this
      ? this.name
      : `${this.itemsize === 1 ? "|" : "<"}${this.kind}${this.itemsize}`;
  }
}

const FAMILIES = { b: genericType, u: unsignedType, i: signedType, f: floatingType };

function numeric(name: string, char: string, storage: (source: ArrayBuffer) => Storage): DataType {
  const kind = name[0] as keyof typeof FAMILIES;
  const itemsize = Number(/\d+/.exec(name) ?? 8) / 8;
  const scalarType = numpyType(name, FAMILIES[kind], ...(name === "float64" ? [floatType] : []));
  // A typed array's constructor takes a length where it takes a buffer.
  return new DataType(name, kind, itemsize, char, scalarType, storage as DataType["storage"]);
}

function wide(signed: boolean): DataType["storage"] {
  return (source) =>
    new WideStorage(typeof source === "number" ? new Int32Array(2 * source) : new Int32Array(source), signed);
}

export const bool = numeric("bool", "?", (source) => new BoolStorage(new Uint8Array(source)));
export const int8 = numeric("int8", "b", (source) => new NarrowStorage(new Int8Array(source)));
export const uint8 = numeric("uint8", "B", (source) => new NarrowStorage(new Uint8Array(source)));
const int16 = numeric("int16", "h", (source) => new NarrowStorage(new Int16Array(source)));
const uint16 = numeric("uint16", "H", (source) => new NarrowStorage(new Uint16Array(source)));
export const int32 = numeric("int32", "i", (source) => new NarrowStorage(new Int32Array(source)));
export const uint32 = numeric("uint32", "I", (source) => new NarrowStorage(new Uint32Array(source)));
export const int64 = numeric("int64", "l", wide(true));
export const uint64 = numeric("uint64", "L", wide(false));
export const float16 = numeric("float16", "e", (source) => new HalfStorage(new Uint16Array(source)));
export const float32 = numeric("float32", "f", (source) => new FloatStorage(new Float32Array(source)));
export const float64 = numeric("float64", "d", (source) => new FloatStorage(new Float64Array(source)));

export const object = new DataType("object", "O", 8, "O", objectScalarType, (length) => {
  return new ListStorage(new Array<Value>(length as number).fill(0));
});

/** Ordered so that two dtypes promote to the first that holds both. */
export const NUMERIC_DTYPES = [
  ...[bool, uint8, int8, uint16, int16, uint32, int32, uint64, int64],
  ...[float16, float32, float64],
];

function bigEndian(native: DataType): DataType {
  const { kind, itemsize, char, scalarType } = native;
  const storage: DataType["storage"] = (source) =>
    new SwappedStorage(
      typeof source === "number" ? new Uint8Array(source * itemsize) : new Uint8Array(source),
      native.storage,
    );
  return new DataType(`>${kind}${itemsize}`, kind, itemsize, char, scalarType, storage, native);
}

const stringTypes = new Map<number, DataType>();

/** Width 0 is a bare `str`, whose width the data decide. */
export function stringType(width: number): DataType {
  let dtype = stringTypes.get(width);
  if (!dtype) {
    const storage: DataType["storage"] = (length) =>
      new ListStorage(new Array<Value>(length as number).fill(""), Math.max(1, width));
    dtype = new DataType(`<U${width}`, "U", 4 * width, "U", stringScalarType, storage);
    stringTypes.set(width, dtype);
  }
  return dtype;
}

/** The characters that NumPy sets aside for an element's text. */
export function textWidth(dtype: DataType): number {
  if (!dtype.isInteger) return dtype.kind === "U" ? dtype.itemsize / 4 : dtype === bool ? 5 : 32;
  return String(2n ** BigInt(8 * dtype.itemsize)).length + Number(dtype.kind === "i");
}

export const DTYPE_ALIASES: Readonly<Record<string, DataType>> = {
  bool_: bool,
  byte: int8,
  ubyte: uint8,
  short: int16,
  ushort: uint16,
  intc: int32,
  uintc: uint32,
  int_: int64,
  intp: int64,
  long: int64,
  longlong: int64,
  uint: uint64,
  uintp: uint64,
  ulong: uint64,
  ulonglong: uint64,
  half: float16,
  single: float32,
  double: float64,
  str_: stringType(0),
  object_: object,
};

const SPELLINGS = new Map<Value, DataType>([
  ...Object.entries({
    ...DTYPE_ALIASES,
    int: int64,
    q: int64,
    Q: uint64,
    float: float64,
    str: stringType(0),
  }),
  ...[...NUMERIC_DTYPES, object].flatMap((dtype) =>
    [dtype.name, dtype.char, dtype.descriptor.slice(1), dtype.scalarType].map((key) => [key, dtype] as const),
  ),
  ...NUMERIC_DTYPES.filter(({ itemsize }) => itemsize > 1)
    .map(bigEndian)
    .map((dtype) => [dtype.name, dtype] as const),
  [boolType, bool],
  [intType, int64],
  [floatType, float64],
  [strType, stringType(0)],
  [stringScalarType, stringType(0)],
  [objectType, object],
]);

/** The dtype that a value spells, if it spells one that is supported. */
export function dtypeOf(value: Value): DataType | undefined {
  if (value instanceof DataType) return value;
  const text = stringOf(value)?.replace(/^[<=|]|^>(?=[biu]1$)/, "");
  if (text !== undefined && /^U\d*$/.test(text)) return stringType(Number(text.slice(1)));
  return SPELLINGS.get(text ?? value);
}

export function asDataType(value: Value): DataType {
  const dtype = value === null ? float64 : dtypeOf(value);
  if (dtype) return dtype;
  const ofScalar = dtypeOf(typeOf(value));
  if (ofScalar?.scalarType === typeOf(value) && ofScalar.isNumeric) return ofScalar;
  const text = stringOf(value);
  if (value instanceof PyList || text?.includes(",")) throw unsupported("A structured dtype");
  if (value instanceof PyType) {
    if (value === complexType || value === bytesType) throw unsupported(`The dtype ${value.name}`);
    if (!value.extends(genericType)) return object;
  }
  if (text === undefined)
    throw typeError(`Cannot interpret '${immediately(textOf("__repr__", value))}' as a data type`);
  if (/^(>|<?[cSVMm]\d*(\[|$)|complex|bytes|datetime|timedelta|longdouble|float128)/.test(text)) {
    throw unsupported(`The dtype '${text}'`);
  }
  throw typeError(`data type '${text}' not understood`);
}

function holds(to: DataType, from: DataType): boolean {
  if (from === to || to === object || from === object) return to === object || from === to;
  if (to.kind === "U") return to.itemsize === 0 || textWidth(to) >= textWidth(from);
  if (from === bool || from.kind === to.kind) return to.itemsize >= from.itemsize;
  if (from.isInteger && to.kind === "f") return to.itemsize > from.itemsize || to === float64;
  return from.kind === "u" && to.kind === "i" && to.itemsize > from.itemsize;
}

export function canCast(from: DataType, to: DataType, casting = "safe"): boolean {
  if (casting === "no" || casting === "equiv") return from === to;
  if (casting === "same_kind") return from.kindRank <= to.kindRank;
  return casting === "unsafe" || holds(to, from);
}

export function promote({ native: first }: DataType, { native: second }: DataType): DataType {
  if (first === second) return first;
  if (first.isNumeric && second.isNumeric) {
    if (first === float64 || second === float64) return float64;
    if (first === bool || first.kind === second.kind)
      return first.itemsize > second.itemsize ? first : second;
    return NUMERIC_DTYPES.find((dtype) => holds(dtype, first) && holds(dtype, second)) as DataType;
  }
  if (first === object || second === object) return object;
  return stringType(Math.max(textWidth(first), textWidth(second)));
}

/** The dtype of means and quotients. */
export function realType(dtype: DataType): DataType {
  return dtype.isNumeric && dtype.kind !== "f" ? float64 : dtype.native;
}
