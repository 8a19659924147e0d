// Variables, and elements of arrays that were split up. Each is a plain value until a loop or a branch changes it.
import type { Memory, Variable } from "#ir/loops/kernel.ts";
import type { Operation, Register, Storage } from "../design.ts";
import type { Changes, Circuit, Kind } from "./circuit.ts";

export interface Slot {
  readonly owner: Variable | Memory;
  readonly register: Register;
  /** What it was last set to, if that is not yet in its register. */
  value?: Operation;
  /** What its register is known to hold. */
  loaded?: Operation;
  isGone?: boolean;
}

type Values = Map<Slot, Operation | undefined>;

export class Slots {
  private readonly byOwner = new Map<Variable | Memory, Map<number, Slot>>();
  /** For each `if` being converted, what the slots that it has set held before. */
  private readonly journals: Values[] = [];

  constructor(private readonly circuit: Circuit) {}

  declare(owner: Variable, { width, signed, isFloat = false }: Kind, value: Operation): void {
    const slot = { owner, register: { name: owner.name, width, signed, isFloat }, value };
    if (value.block) value.name ??= owner.name;
    this.byOwner.set(owner, new Map([[0, slot]]));
  }

  /** Ends a variable's life. */
  drop(owner: Variable): void {
    this.variable(owner).isGone = true;
    this.byOwner.delete(owner);
  }

  variable(owner: Variable): Slot {
    const slot = this.byOwner.get(owner)?.get(0);
    if (!slot) throw new Error(`The loop IR uses ${owner.name} outside its block.`);
    return slot;
  }

  element(storage: Storage, index: number): Slot {
    const { memory: owner, width, signed } = storage;
    const slots = this.byOwner.get(owner) ?? new Map<number, Slot>();
    this.byOwner.set(owner, slots);
    let slot = slots.get(index);
    if (!slot) {
      const isFloat = owner.type.kind === "float";
      slot = { owner, register: { name: `${owner.name}[${index}]`, width, signed, isFloat, storage, index } };
      slots.set(index, slot);
    }
    return slot;
  }

  get(slot: Slot): Operation {
    if (slot.value) return slot.value;
    const { register, owner } = slot;
    slot.loaded ??= this.circuit.emit("read", [], register, { register }, this.circuit.levelChanging(owner));
    slot.loaded.name = register.name;
    return slot.loaded;
  }

  set(slot: Slot, value: Operation): void {
    const journal = this.journals.at(-1);
    if (journal && !journal.has(slot)) journal.set(slot, slot.value);
    if (value.block) value.name ??= slot.register.name;
    slot.value = value;
  }

  /** Runs both sides of an `if`, and selects between the values that they leave. */
  merge(condition: Operation, onTrue: () => void, onFalse: () => void): void {
    const [ifTrue, ifFalse] = [this.tentatively(onTrue), this.tentatively(onFalse)];
    for (const slot of new Set([...ifTrue.keys(), ...ifFalse.keys()])) {
      if (slot.isGone) continue;
      const [x, y] = [ifTrue.get(slot) ?? this.get(slot), ifFalse.get(slot) ?? this.get(slot)];
      this.set(
        slot,
        slot.register.storage ? this.update(condition, x, y) : this.circuit.select(condition, x, y),
      );
    }
  }

  /** If one side may change an element and the other leaves it, a single condition will do. */
  private update(condition: Operation, x: Operation, y: Operation): Operation {
    const c = this.circuit;
    const mayKeep = ({ opcode, operands }: Operation, old: Operation): boolean =>
      opcode === "select" && operands[2] === old;
    if (mayKeep(x, y)) return c.select(c.both(condition, x.operands[0]), x.operands[1], y);
    if (mayKeep(y, x)) return c.select(c.both(c.not(condition), y.operands[0]), y.operands[1], x);
    return c.select(condition, x, y);
  }

  /** Puts these slots' values into their registers, at the end of the current block. */
  flush(owners: Changes): void {
    for (const owner of owners) {
      for (const slot of this.byOwner.get(owner)?.values() ?? []) {
        if (slot.value && slot.value !== slot.loaded) this.write(slot, slot.value);
        slot.value = slot.loaded = undefined;
      }
    }
  }

  /** A choice between a new value and the old one needs only the register's enable. */
  private write({ register, loaded }: Slot, value: Operation): void {
    const c = this.circuit;
    const [condition, x, y] = value.operands;
    if (value.opcode === "select" && y === loaded)
      c.emit("write", [x], register, { register, guard: condition });
    else if (value.opcode === "select" && x === loaded)
      c.emit("write", [y], register, { register, guard: c.not(condition) });
    else c.emit("write", [value], register, { register });
  }

  private tentatively(run: () => void): Values {
    const journal: Values = new Map();
    this.journals.push(journal);
    run();
    this.journals.pop();
    for (const [slot, before] of journal) {
      journal.set(slot, slot.value);
      slot.value = before;
    }
    return journal;
  }
}
