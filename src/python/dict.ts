import { stringOf } from "./convert.ts";
import { hashOf, hashToInt } from "./hash.ts";
import { checkGrowth } from "./limits.ts";
import { equals } from "./operators.ts";
import { immediately } from "./run.ts";
import { dictType, type Namespace, PyObject, type Value } from "./values.ts";

/**
 * A `Map` keeps the order and finds strings and small integers by itself. Any other key is first traded, by
 * hash and equality, for the equal key that is already in the map.
 */
export class PyDict extends PyObject {
  type = dictType;
  private otherKeys: Map<number, Value[]> | undefined;
  /** The keys in order, kept through a run of `popLast` calls, as a `Map` cannot be read from its end. */
  private order: Value[] | undefined;

  /** Read `entries` freely, but write through `set`. A namespace given here is shared, not copied. */
  constructor(readonly entries: Map<Value, Value> = new Map()) {
    super();
  }

  static of(entries: Iterable<readonly [Value, Value]>): PyDict {
    const dict = new PyDict();
    for (const [key, value] of entries) dict.set(key, value);
    return dict;
  }

  get size(): number {
    return this.entries.size;
  }

  get(key: Value): Value | undefined {
    if (this.isDirect(key)) return this.entries.get(key);
    const stored = this.storedKey(key, false);
    return stored === undefined ? undefined : this.entries.get(stored);
  }

  set(key: Value, value: Value): void {
    const { size } = this.entries;
    this.order = undefined;
    this.entries.set(this.isDirect(key) ? key : (this.storedKey(key, true) as Value), value);
    if (this.entries.size > size) checkGrowth(size + 1);
  }

  /** Removes a key, and returns the value that it had. */
  delete(key: Value): Value | undefined {
    const stored = this.isDirect(key) ? key : this.storedKey(key, false);
    if (stored === undefined) return undefined;
    const value = this.entries.get(stored);
    this.entries.delete(stored);
    if (this.otherKeys && !isSimple(stored)) {
      const slot = hashOf(stored).low >> 1;
      const rest = this.otherKeys.get(slot)?.filter((other) => other !== stored) ?? [];
      if (rest.length > 0) this.otherKeys.set(slot, rest);
      else this.otherKeys.delete(slot);
    }
    return value;
  }

  popLast(): [Value, Value] | undefined {
    if (this.order?.length !== this.size) this.order = [...this.entries.keys()];
    const key = this.order.pop();
    return key === undefined ? undefined : [key, this.delete(key) as Value];
  }

  clear(): void {
    this.entries.clear();
    this.otherKeys = undefined;
  }

  /** The `**keywords` that a native received, in the form that `call` takes. */
  asKeywords(): Namespace | undefined {
    return this.size > 0 ? (this.entries as Namespace) : undefined;
  }

  private isDirect(key: Value): boolean {
    return isSimple(key) && (this.otherKeys === undefined || this.entries.has(key));
  }

  private storedKey(key: Value, adding: boolean): Value | undefined {
    const hash = hashOf(key);
    // Halved to fit the engine's unboxed integers.
    const slot = hash.low >> 1;
    const rivals = this.otherKeys?.get(slot);
    if (rivals) for (const rival of rivals) if (immediately(equals(rival, key))) return rival;
    if (isSimple(key)) return key;

    // A key such as 2.0 or True may equal a simple one. An integer is its own hash, except that -1 has -2.
    if (Math.abs(hash.high) <= 2 ** 21) {
      const twin = stringOf(key) ?? hashToInt(hash);
      if (this.holdsEqual(twin, key)) return twin;
      if (twin === -2 && this.holdsEqual(-1, key)) return -1;
    }
    if (!adding) return undefined;
    this.otherKeys ??= new Map();
    if (rivals) rivals.push(key);
    else this.otherKeys.set(slot, [key]);
    return key;
  }

  private holdsEqual(simple: Value, key: Value): boolean {
    return this.entries.has(simple) && immediately(equals(simple, key));
  }
}

function isSimple(key: Value): boolean {
  return typeof key === "string" || typeof key === "number";
}
