// Arrays: ports to those outside, and memories for a tool to infer for those inside.
import { styleOf } from "#fpga/costs/yosys-memories.ts";
import type { Bank, Storage } from "#fpga/design.ts";
import { addressBits, lengthOf, locate } from "#fpga/storage.ts";
import type { Section } from "./listing.ts";
import { plain } from "./names.ts";
import { anyOf, bits, choice, literal, range, type Signal } from "./signals.ts";
import { listUses, type Use } from "./units.ts";

const WORDS_A_LINE = 4;

/** What is read appears in the cycle after its address, and is what was there before any write in that cycle. */
export interface MemoryPort {
  readonly bank: Bank;
  readonly address: Signal;
  readonly read?: { readonly enable: Signal; readonly data: Signal };
  readonly write?: { readonly enable: Signal; readonly data: Signal };
}

export function portsOf({ scope }: Section, bank: Bank): MemoryPort[] {
  const { name, storage } = bank;
  return bank.ports.map(({ reads, writes }, number) => {
    const signal = (role: string, width = 1): Signal => scope.signal(name, `_${role}${number}`, width);
    return {
      bank,
      address: signal("address", addressBits(bank)),
      read: reads ? { enable: signal("re"), data: signal("q", storage.width) } : undefined,
      write: writes ? { enable: signal("we"), data: signal("d", storage.width) } : undefined,
    };
  });
}

/** The signals that go to the memory. */
export function requestsOf({ address, read, write }: MemoryPort): Signal[] {
  return [address, ...(read ? [read.enable] : []), ...(write ? [write.enable, write.data] : [])];
}

const layouts = new WeakMap<Storage, Map<number, number>[]>();

/** For each address of a bank, which element of its array is there. Some addresses may have none. */
export function elementsOf({ storage, index }: Bank): ReadonlyMap<number, number> {
  let layout = layouts.get(storage);
  if (!layout) {
    layout = storage.banks.map(() => new Map());
    for (let element = 0; element < lengthOf(storage); element++) {
      const { bank, address } = locate(storage, element);
      layout[bank].set(address, element);
    }
    layouts.set(storage, layout);
  }
  return layout[index];
}

/** `enables` says whether a use has its effect. */
export function drivePort(
  section: Section,
  port: MemoryPort,
  uses: readonly Use[],
  enables: (use: Use) => string,
): void {
  const drive = (signal: Signal, expression: string, [{ operation }, another]: readonly Use[]): void => {
    const target = port.bank.storage.role === "port" ? `assign ${signal.name}` : `wire ${signal.declaration}`;
    section.add(`${target} = ${expression};`, another ? undefined : operation);
  };
  const steer = (signal: Signal, among: readonly Use[], position: number): void =>
    drive(
      signal,
      choice(among.map(({ when, operands }) => [when, bits(operands[position], signal.width)])),
      among,
    );
  const [loads, stores] = ["load", "store"].map((opcode) =>
    uses.filter(({ operation }) => operation.opcode === opcode),
  );
  listUses(section, uses);
  steer(port.address, uses, 0);
  if (port.read) drive(port.read.enable, anyOf(loads.map(enables)), loads);
  if (!port.write) return;
  drive(port.write.enable, anyOf(stores.map(enables)), stores);
  steer(port.write.data, stores, 1);
}

export function describeBank({ name, depth, storage }: Bank): string {
  const kind = { port: "Argument", local: "Array", state: "State", table: "Table" }[storage.role];
  return `${kind} ${plain(name)}: ${depth} x ${storage.width} bits.`;
}

export function writeMemory(section: Section, bank: Bank, ports: readonly MemoryPort[]): void {
  const { depth, storage } = bank;
  const { width, contents } = storage;
  const name = section.scope.names.take(bank.name, "_memory");
  const attribute = storage.role === "table" ? "rom_style" : "ram_style";
  // An address has at least one bit.
  section.add(
    `(* ${attribute} = "${styleOf(bank)}" *) reg ${range(width)}${name} [0:${Math.max(1, depth - 1)}];`,
  );
  if (contents) {
    const words = [...elementsOf(bank)].map(
      ([address, index]) => `${name}[${address}] = ${literal(BigInt(contents[index]), width)};`,
    );
    section.add("initial begin");
    for (let at = 0; at < words.length; at += WORDS_A_LINE)
      section.add(`  ${words.slice(at, at + WORDS_A_LINE).join(" ")}`);
    section.add("end");
  }
  for (const { address, read, write } of ports) {
    const word = `${name}[${address.read()}]`;
    const store = write ? [`if (${write.enable.read()}) ${word} <= ${write.data.read()};`] : [];
    // A block RAM's port has one enable, so it also reads whenever it writes.
    const enables = [read, write].flatMap((side) => side?.enable.read() ?? []);
    section.clocked([...store, ...(read ? [`if (${anyOf(enables)}) ${read.data.name} <= ${word};`] : [])]);
  }
}
