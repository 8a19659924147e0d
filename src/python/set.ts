import { type Hash, hashOf } from "./hash.ts";
import { checkGrowth } from "./limits.ts";
import { equals } from "./operators.ts";
import { immediately } from "./run.ts";
import { PyObject, setType, type Value } from "./values.ts";

interface Entry {
  readonly key: Value;
  readonly hash: Hash;
}

/** `undefined` was never used; `null` was emptied, and searches go on past it. */
type Slot = Entry | null | undefined;

const LINEAR_PROBES = 9;

/** A `set` or `frozenset`. It probes and grows as CPython's table does, so numbers come out in the same order. */
export class PySet extends PyObject {
  size = 0;
  private table: Slot[] = new Array(8);
  /** Slots that are or were in use. */
  private filled = 0;
  /** Where `pop` looks first. */
  private finger = 0;

  constructor(public type = setType) {
    super();
  }

  static of(items: Iterable<Value>, type = setType): PySet {
    const set = new PySet(type);
    for (const item of items) set.add(item);
    return set;
  }

  *members(): Generator<Value, undefined> {
    for (const entry of this.table) if (entry) yield entry.key;
  }

  values(): Value[] {
    return [...this.members()];
  }

  override contents(): Value[] {
    return this.values();
  }

  has(key: Value): boolean {
    return Boolean(this.table[this.probe(key, hashOf(key))]);
  }

  add(key: Value, hash = hashOf(key)): void {
    const index = this.probe(key, hash);
    const slot = this.table[index];
    if (slot) return;
    this.table[index] = { key, hash };
    checkGrowth(++this.size);
    if (slot === undefined && ++this.filled * 5 >= (this.table.length - 1) * 3) {
      this.resize(this.size * (this.size > 50_000 ? 2 : 4));
    }
  }

  reserve(count: number): void {
    if ((this.filled + count) * 5 >= (this.table.length - 1) * 3) this.resize((this.size + count) * 2);
  }

  merge(other: PySet): void {
    if (other === this || other.size === 0) return;
    this.reserve(other.size);
    if (this.filled === 0 && this.table.length === other.table.length && other.filled === other.size) {
      this.replaceWith(other);
    } else {
      for (const entry of other.table) if (entry) this.add(entry.key, entry.hash);
    }
  }

  delete(key: Value): boolean {
    const index = this.probe(key, hashOf(key));
    if (!this.table[index]) return false;
    this.table[index] = null;
    this.size--;
    return true;
  }

  pop(): Value | undefined {
    if (this.size === 0) return undefined;
    let index = this.finger % this.table.length;
    while (!this.table[index]) index = (index + 1) % this.table.length;
    const { key } = this.table[index] as Entry;
    this.table[index] = null;
    this.size--;
    this.finger = index + 1;
    return key;
  }

  replaceWith(other: PySet): void {
    this.table = other.table.slice();
    this.size = other.size;
    this.filled = other.filled;
  }

  /** The slot that holds `key`, or else the one where it belongs. With no key, the first free slot. */
  private probe(key: Value | undefined, hash: Hash): number {
    const { table } = this;
    const mask = table.length - 1;
    let { high, low } = hash;
    let start = low & mask;
    let emptied = -1;
    for (;;) {
      const last = start + LINEAR_PROBES <= mask ? start + LINEAR_PROBES : start;
      for (let index = start; index <= last; index++) {
        const slot = table[index];
        if (slot === undefined) return emptied < 0 ? index : emptied;
        if (slot === null) emptied = index;
        else if (key !== undefined && slot.hash.low === hash.low && immediately(equals(slot.key, key)))
          return index;
      }
      low = (low >>> 5) | (high << 27);
      high >>>= 5;
      start = (start * 5 + 1 + low) & mask;
    }
  }

  private resize(atLeast: number): void {
    let length = 8;
    while (length <= atLeast) length *= 2;
    const old = this.table;
    this.table = new Array(length);
    this.filled = this.size;
    for (const entry of old) if (entry) this.table[this.probe(undefined, entry.hash)] = entry;
  }
}
