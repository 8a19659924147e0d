// WebAssembly instructions as functions from the code of their operands to their own code.

export const I32 = 0x7f;
export const I64 = 0x7e;
const F32 = 0x7d;
export const F64 = 0x7c;
export const V128 = 0x7b;

export type ValueType = typeof I32 | typeof I64 | typeof F32 | typeof F64 | typeof V128;

/** As code, it pushes the local's value. */
export class Local {
  constructor(
    /** In LEB128. */
    readonly index: readonly number[],
    readonly type: ValueType,
  ) {}
}

/** As code, it is the function's index, which is known only once the whole module is. */
export interface Callee {
  readonly parameterTypes: readonly ValueType[];
  readonly resultTypes: readonly ValueType[];
}

/** Bytes, nested as they were put together and flattened only once. */
export type Code = number | Local | Callee | readonly Code[];

export type Instruction = (...operands: Code[]) => Code;

export function unsignedLeb(value: number): number[] {
  return value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...unsignedLeb(value >>> 7)];
}

function signedLeb(value: bigint): Code {
  const low = Number(value & 0x7fn);
  return value >= -0x40n && value < 0x40n ? low : [low | 0x80, signedLeb(value >> 7n)];
}

function integer(bits: number, value: number | bigint): Code {
  return value >= -0x40 && value < 0x40
    ? Number(value) & 0x7f
    : signedLeb(BigInt.asIntN(bits, BigInt(value)));
}

function bytesOf(values: ArrayBufferView): Code {
  return [...new Uint8Array(values.buffer)];
}

type Words<Text> = Text extends `${infer Word} ${infer Rest}` ? Word | Words<Rest> : Text;

/** Instructions with consecutive opcodes, named in a list with spaces. */
function series<Names extends string>(
  first: number,
  names: Names,
  prefix?: number,
): Record<Words<Names>, Instruction> {
  const entries = names.split(" ").map((name, position) => {
    const opcode = prefix ? [prefix, unsignedLeb(first + position)] : first + position;
    return [name, (...operands: Code[]): Code => [operands, opcode]];
  });
  return Object.fromEntries(entries);
}

const SIMD = 0xfd;

function vectors<Names extends string>(first: number, names: Names): Record<Words<Names>, Instruction> {
  return series(first, names, SIMD);
}

export type Load = (address: Code, offset?: number) => Code;
export type Store = (address: Code, value: Code, offset?: number) => Code;

// Alignment is only a hint, so every access claims none.
function load(...opcode: number[]): Load {
  return (address, offset = 0) => [address, opcode, 0, unsignedLeb(offset)];
}

function store(...opcode: number[]): Store {
  return (address, value, offset = 0) => [address, value, opcode, 0, unsignedLeb(offset)];
}

const INTEGER_TESTS = "eq ne lt_s lt_u gt_s gt_u le_s le_u ge_s ge_u";
const INTEGER_ARITHMETIC = "add sub mul div_s div_u rem_s rem_u and or xor shl shr_s shr_u";
const FLOAT_TESTS = "eq ne lt gt le ge";
const FLOAT_ARITHMETIC = "abs neg ceil floor trunc rint sqrt add sub mul div";
const FLOAT_CONVERSIONS = "convert_i32_s convert_i32_u convert_i64_s convert_i64_u";

export const i32 = {
  type: I32 as ValueType,
  const: (value: number | bigint): Code => [0x41, integer(32, value)],
  load: load(0x28),
  load8_s: load(0x2c),
  load8_u: load(0x2d),
  load16_s: load(0x2e),
  load16_u: load(0x2f),
  store: store(0x36),
  store8: store(0x3a),
  store16: store(0x3b),
  ...series(0x45, `eqz ${INTEGER_TESTS}`),
  ...series(0x6a, INTEGER_ARITHMETIC),
  ...series(0xa7, "wrap"),
  ...series(0xbc, "reinterpret"),
};

export const i64 = {
  type: I64 as ValueType,
  const: (value: number | bigint): Code => [0x42, integer(64, value)],
  load: load(0x29),
  load8_u: load(0x31),
  store: store(0x37),
  ...series(0x50, `eqz ${INTEGER_TESTS}`),
  ...series(0x79, "clz"),
  ...series(0x7c, INTEGER_ARITHMETIC),
  ...series(0xac, "extend_s extend_u"),
  ...series(0xbd, "reinterpret"),
  ...series(6, "trunc_sat_s trunc_sat_u", 0xfc),
};

export const f32 = {
  type: F32 as ValueType,
  const: (value: number): Code => [0x43, bytesOf(Float32Array.of(value))],
  load: load(0x2a),
  store: store(0x38),
  ...series(0x5b, FLOAT_TESTS),
  ...series(0x8b, FLOAT_ARITHMETIC),
  ...series(0xb2, `${FLOAT_CONVERSIONS} demote`),
  ...series(0xbe, "reinterpret"),
};

export const f64 = {
  type: F64 as ValueType,
  const: (value: number): Code => [0x44, bytesOf(Float64Array.of(value))],
  load: load(0x2b),
  store: store(0x39),
  ...series(0x61, FLOAT_TESTS),
  ...series(0x99, FLOAT_ARITHMETIC),
  ...series(0xb7, `${FLOAT_CONVERSIONS} promote`),
  ...series(0xbf, "reinterpret"),
};

export const v128 = {
  const: (low: bigint, high = low): Code => [SIMD, 12, bytesOf(BigUint64Array.of(low, high))],
  load: load(SIMD, 0),
  load32_splat: load(SIMD, 9),
  load64_splat: load(SIMD, 10),
  store: store(SIMD, 11),
  /** Picks lanes of any one size, numbered through x and then y. */
  shuffle(x: Code, y: Code, lanes: readonly number[]): Code {
    const size = 16 / lanes.length;
    return [x, y, SIMD, 13, lanes.flatMap((lane) => Array.from({ length: size }, (_, k) => lane * size + k))];
  },
  ...vectors(77, "not and andnot or xor bitselect"),
};

export const i8x16 = {
  ...vectors(14, "swizzle splat"),
  ...vectors(35, INTEGER_TESTS),
  ...vectors(97, "neg"),
  ...vectors(107, "shl shr_s shr_u add"),
  ...vectors(113, "sub"),
};

export const i16x8 = {
  extract_lane_u: (vector: Code, lane: number): Code => [vector, SIMD, 25, lane],
  ...vectors(16, "splat"),
  ...vectors(45, INTEGER_TESTS),
  ...vectors(129, "neg"),
  ...vectors(139, "shl shr_s shr_u add"),
  ...vectors(145, "sub"),
  ...vectors(149, "mul"),
};

export const i32x4 = {
  extract_lane: (vector: Code, lane: number): Code => [vector, SIMD, 27, lane],
  ...vectors(17, "splat"),
  ...vectors(55, INTEGER_TESTS),
  ...vectors(161, "neg"),
  ...vectors(171, "shl shr_s shr_u add"),
  ...vectors(177, "sub"),
  ...vectors(181, "mul"),
  ...vectors(186, "dot_i16x8_s"),
};

export const i64x2 = {
  extract_lane: (vector: Code, lane: number): Code => [vector, SIMD, 29, lane],
  replace_lane: (vector: Code, lane: number, value: Code): Code => [vector, value, SIMD, 30, lane],
  ...vectors(18, "splat"),
  ...vectors(193, "neg"),
  ...vectors(201, "extend_low_u extend_high_u"),
  ...vectors(203, "shl shr_s shr_u add"),
  ...vectors(209, "sub"),
  ...vectors(214, "eq ne lt_s gt_s le_s ge_s"),
};

export const f32x4 = {
  ...vectors(19, "splat"),
  ...vectors(65, FLOAT_TESTS),
  ...vectors(224, "abs neg"),
  ...vectors(227, "sqrt add sub mul div"),
};

export const f64x2 = {
  ...vectors(20, "splat"),
  ...vectors(71, FLOAT_TESTS),
  ...vectors(236, "abs neg"),
  ...vectors(239, "sqrt add sub mul div"),
};

export function select(condition: Code, x: Code, y: Code): Code {
  return [x, y, condition, 0x1b];
}

export function call(callee: Callee, ...operands: Code[]): Code {
  return [operands, 0x10, callee];
}
