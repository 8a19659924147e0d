// Loads and stores: which bank and address they reach, and which of them need not happen at all.
import type { Memory } from "#ir/loops/kernel.ts";
import type { Bank, Operation, Storage } from "../design.ts";
import { addressBits, isStream, lengthOf, runOf } from "../storage.ts";
import type { Circuit, Kind, Scope } from "./circuit.ts";
import { candidatesOf, combine, fixed, type Indices, type Linear, signatureOf } from "./linear.ts";
import type { Slots } from "./slots.ts";

/** One side of an `if` that became guards. */
export interface Side {
  readonly condition: Operation;
  readonly holds: boolean;
}

/** What the dependence analysis knows of a load or a store. */
export interface Access {
  /** In the whole array. */
  readonly position: Linear;
  readonly signature: string;
  readonly sides: readonly Side[];
  /** In a flattened nest, how many of its innermost loops the access stands outside. */
  readonly outside: number;
  /** Whether it is one of several, in different banks, of which the index picks one. */
  isSteered?: boolean;
}

/** An element, by its position and, where the source shows them, its indices. */
export interface Place {
  readonly storage: Storage;
  readonly position: Linear;
  readonly indices?: readonly Linear[];
  /** If it is not to be built from the position. */
  readonly address?: Operation;
}

/** What a scope knows that a memory holds. */
interface Recalled {
  /** By the signature of the position, then by its offset. */
  readonly values: Map<string, Map<number, Operation>>;
  /** By position, the stores that no load has followed. */
  readonly unread: Map<string, Operation[]>;
}

export function areExclusive(x: Access, y: Access): boolean {
  return x.sides.some((a) => y.sides.some((b) => a.condition === b.condition && a.holds !== b.holds));
}

function elementKind({ width, signed, memory }: Storage): Kind {
  return { width, signed, isFloat: memory.type.kind === "float" };
}

export class Accesses {
  readonly records = new Map<Operation, Access>();
  /** Stores that a later one makes pointless. */
  readonly overwritten = new Set<Operation>();
  /** The sides of `if`s that new accesses are on. */
  sides: readonly Side[] = [];
  outside = 0;
  private readonly recalled = new Map<Scope, Map<Memory, Recalled>>();

  constructor(
    private readonly circuit: Circuit,
    private readonly indices: Indices,
    private readonly slots: Slots,
    private readonly leavesLoads = false,
  ) {}

  /** Forgets what these memories hold, as something out of sight has stored to them. */
  forget(owners: Iterable<object>): void {
    const memories = this.recalled.get(this.circuit.scope);
    for (const owner of owners) memories?.delete(owner as Memory);
  }

  load(place: Place): Operation {
    const { storage, position } = place;
    const c = this.circuit;
    const isKnown = storage.role === "table" && position.terms.length === 0;
    const signature = signatureOf(position);
    if (storage.banks.length === 0 || (isKnown && storage.contents)) {
      const stored = this.recall(c.scope, storage).values.get(signature)?.get(position.offset);
      return (
        stored ?? this.choose(position, lengthOf(storage), storage, (index) => this.element(storage, index))
      );
    }

    const atoms = position.terms.map(({ atom }) => atom);
    const stays = isStream(storage) || (this.leavesLoads && (atoms.length > 0 || storage.role === "port"));
    const level = stays ? c.level : c.levelFor(atoms, c.levelChanging(storage.memory));
    const { values } = this.recall(c.scopes[level], storage);
    const known = values.get(signature)?.get(position.offset);
    if (known) return known;

    for (const scope of c.scopes) this.recalled.get(scope)?.get(storage.memory)?.unread.clear();
    const { bank, address } = this.route(place);
    const value = this.choose(bank, storage.banks.length, storage, (index) => {
      const own = c.levelFor([address], level);
      const word = this.access("load", storage.banks[index], [address], position, undefined, own);
      this.steer(word, bank);
      return c.wrap(word, storage.fits);
    });
    if (c.levelFor([value], level) === level)
      values.set(signature, (values.get(signature) ?? new Map()).set(position.offset, value));
    return value;
  }

  store(place: Place, value: Operation): void {
    const { storage, position } = place;
    const c = this.circuit;
    const signature = signatureOf(position);
    const { values, unread } = this.recall(c.scope, storage);
    const alike = values.get(signature) ?? new Map<number, Operation>();
    values.clear();
    values.set(signature, alike.set(position.offset, value));
    if (storage.banks.length === 0) {
      this.forEachChoice(position, lengthOf(storage), (index, isChosen) => {
        const slot = this.slots.element(storage, index);
        this.slots.set(slot, isChosen ? c.select(isChosen, value, this.slots.get(slot)) : value);
      });
      return;
    }
    const guard = this.sides.reduce<Operation | undefined>(
      (all, { condition, holds }) => c.both(all, holds ? condition : c.not(condition)),
      undefined,
    );
    const { bank, address } = this.route(place);
    const stores: Operation[] = [];
    this.forEachChoice(bank, storage.banks.length, (index, isChosen) => {
      const enable = isChosen ? c.both(guard, isChosen) : guard;
      stores.push(this.access("store", storage.banks[index], [address, value], position, enable, c.level));
    });

    for (const each of stores) this.steer(each, bank);
    const key = `${signature} ${position.offset}`;
    if (!guard) for (const earlier of unread.get(key) ?? []) this.overwritten.add(earlier);
    unread.set(key, stores);
  }

  private element(storage: Storage, index: number): Operation {
    if (storage.role !== "table" || !storage.contents)
      return this.slots.get(this.slots.element(storage, index));
    return this.circuit.literal(elementKind(storage), storage.contents[index]);
  }

  private recall(scope: Scope, { memory }: Storage): Recalled {
    const memories = this.recalled.get(scope) ?? new Map<Memory, Recalled>();
    const recalled = memories.get(memory) ?? { values: new Map(), unread: new Map() };
    this.recalled.set(scope, memories.set(memory, recalled));
    return recalled;
  }

  private access(
    opcode: "load" | "store",
    bank: Bank,
    operands: Operation[],
    position: Linear,
    guard: Operation | undefined,
    level: number,
  ): Operation {
    const operation = this.circuit.emit(opcode, operands, elementKind(bank.storage), { bank, guard }, level);
    const { sides, outside } = level === this.circuit.level ? this : { sides: [], outside: 0 };
    this.records.set(operation, { position, signature: signatureOf(position), sides, outside });
    return operation;
  }

  private steer(access: Operation, bank: Linear): void {
    (this.records.get(access) as Access).isSteered = bank.terms.some(
      ({ atom }) => atom.block === access.block,
    );
  }

  /** The item that an index picks, by a multiplexer over those that it can. */
  private choose(index: Linear, count: number, storage: Storage, item: (at: number) => Operation): Operation {
    const candidates = candidatesOf(index, count);
    if (candidates.length === 0) return this.circuit.literal(elementKind(storage), 0);
    if (candidates.length === 1) return item(candidates[0]);
    return this.circuit.mux(this.rank(index, candidates), candidates.map(item));
  }

  private forEachChoice(
    index: Linear,
    count: number,
    visit: (at: number, isChosen?: Operation) => void,
  ): void {
    const candidates = candidatesOf(index, count);
    const rank = candidates.length > 1 ? this.rank(index, candidates) : undefined;
    for (const [place, at] of candidates.entries()) {
      const isChosen = rank && this.circuit.integer("eq", [rank, this.circuit.constant(place)]);
      if (isChosen?.opcode === "eq") isChosen.detail = "decode";
      visit(at, isChosen);
    }
  }

  /** Which of its evenly spaced candidates an index is. */
  private rank(index: Linear, candidates: readonly number[]): Operation {
    const [steps] = this.indices.divide(combine(index, fixed(-candidates[0])), candidates[1] - candidates[0]);
    return this.indices.build(steps, { width: addressBits({ depth: candidates.length }), signed: false });
  }

  private route({ storage, position, indices, address: given }: Place): { bank: Linear; address: Operation } {
    const type = { width: addressBits(storage.banks[0]), signed: false };
    if (given) return { bank: fixed(0), address: this.circuit.wrap(given, type) };
    if (storage.banks.length === 1) return { bank: fixed(0), address: this.indices.build(position, type) };
    const perAxis = indices ?? this.split(position, storage);
    let [bank, address] = [fixed(0), fixed(0)];
    for (const [axis, cut] of storage.cuts.entries()) {
      const index = perAxis[axis];
      const [upper, lower] =
        cut.parts === 1
          ? [fixed(0), index]
          : this.indices.divide(index, cut.isCyclic ? cut.parts : runOf(cut));
      const isCyclic = cut.isCyclic && cut.parts > 1;
      bank = combine(isCyclic ? lower : upper, bank, cut.parts);
      address = combine(isCyclic ? upper : lower, address, runOf(cut));
    }
    return { bank, address: this.indices.build(address, type) };
  }

  private split(position: Linear, { cuts }: Storage): Linear[] {
    const indices = [position];
    for (const { length } of cuts.slice(1).reverse())
      indices.splice(0, 1, ...this.indices.divide(indices[0], length));
    return indices;
  }
}
