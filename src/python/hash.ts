/** CPython's hashes of numbers and tuples, to the bit, since they decide the order of a set. */
import { invokeSpecial } from "./calls.ts";
import { intOf } from "./convert.ts";
import { typeError } from "./errors.ts";
import { decompose, normaliseInt } from "./numbers.ts";
import { immediately } from "./run.ts";
import { floatType, type Int, PyFloat, PyTuple, tupleType, typeName, type Value } from "./values.ts";

/** A signed 64-bit hash as two signed 32-bit words, which is far quicker than a `bigint`. */
export interface Hash {
  readonly high: number;
  readonly low: number;
}

const MODULUS = (1n << 61n) - 1n;
const WORD = 2 ** 32;

function words(value: Int): Hash {
  if (value === -1) return { high: -1, low: -2 };
  if (typeof value === "number") return { high: Math.floor(value / WORD) | 0, low: value | 0 };
  return { high: Number(BigInt.asIntN(32, value >> 32n)), low: Number(BigInt.asIntN(32, value)) };
}

export function hashToInt({ high, low }: Hash): Int {
  const rough = high * WORD + (low >>> 0);
  return Number.isSafeInteger(rough) ? rough : (BigInt(high) << 32n) + BigInt(low >>> 0);
}

export function hashInt(value: Int): Hash {
  return words(typeof value === "number" ? value : normaliseInt(value % MODULUS));
}

export function hashFloat(value: number): Hash {
  if (Number.isSafeInteger(value)) return words(value);
  if (!Number.isFinite(value)) return words(Number.isNaN(value) ? 0 : Math.sign(value) * 314159);
  const { mantissa, exponent } = decompose(value);
  return hashInt(BigInt(mantissa) << BigInt(((exponent % 61) + 61) % 61));
}

/** FNV-1a. CPython salts its hashes of strings, so no program can depend on them. */
export function hashString(text: string): Hash {
  let low = 0x811c9dc5 | 0;
  for (let index = 0; index < text.length; index++) low = Math.imul(low ^ text.charCodeAt(index), 0x01000193);
  return { high: text.length, low: low ^ (low >>> 15) };
}

function add(a: Hash, b: Hash): Hash {
  const low = (a.low >>> 0) + (b.low >>> 0);
  return { high: (a.high + b.high + Number(low >= WORD)) | 0, low: low | 0 };
}

function multiply(a: Hash, b: Hash): Hash {
  const low = Math.imul(a.low, b.low);
  // The float product is off by far less than a word, so rounding recovers the exact carry.
  const carry = Math.round(((a.low >>> 0) * (b.low >>> 0) - (low >>> 0)) / WORD);
  return { high: (carry + Math.imul(a.high, b.low) + Math.imul(a.low, b.high)) | 0, low };
}

/** The primes of xxHash, on which tuples' hashes are built. */
const PRIME_1: Hash = { high: 0x9e3779b1 | 0, low: 0x85ebca87 | 0 };
const PRIME_2: Hash = { high: 0xc2b2ae3d | 0, low: 0x27d4eb4f };
const PRIME_5: Hash = { high: 0x27d4eb2f, low: 0x165667c5 };

export function hashItems(items: readonly Value[]): Hash {
  let state = PRIME_5;
  for (const item of items) {
    const { high, low } = add(state, multiply(hashOf(item), PRIME_2));
    state = multiply({ high: (high << 31) | (low >>> 1), low: (low << 31) | (high >>> 1) }, PRIME_1);
  }
  return add(state, { high: PRIME_5.high, low: items.length ^ PRIME_5.low ^ 3527539 });
}

export function hashOf(value: Value): Hash {
  if (typeof value === "number") return words(value);
  if (typeof value === "string") return hashString(value);
  if (value instanceof PyTuple && value.type === tupleType) return hashItems(value.items);
  if (value instanceof PyFloat && value.type === floatType) return hashFloat(value.value);
  const result = immediately(invokeSpecial("__hash__", [value]));
  if (result === undefined) throw typeError(`unhashable type: '${typeName(value)}'`);
  const hash = intOf(result);
  if (hash === undefined) throw typeError("__hash__ method should return an integer");
  return typeof hash === "bigint" && BigInt.asIntN(64, hash) !== hash ? hashInt(hash) : words(hash);
}
