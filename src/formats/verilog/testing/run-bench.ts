import { elementBytes } from "#ir/dtype.ts";
import type { Memory } from "#ir/loops/kernel.ts";
import type { Bench, Placement } from "../bench.ts";
import { textOf } from "../listing.ts";
import { elementsOf, type MemoryPort } from "../memories.ts";
import type { VerilogModule } from "../module.ts";
import { Machine } from "./machine.ts";

const MAX_CYCLES = 200_000;
/** What a port gives when it was not asked. */
const RUBBISH = 0x5deece66dn ** 9n;

function machineFor({ lines }: VerilogModule): Machine {
  const machine = new Machine(textOf(lines));
  machine.set("start", 0n);
  machine.set("rst", 1n);
  machine.tick();
  machine.set("rst", 0n);
  return machine;
}

/** Does what the bench's Verilog does. It gives every difference. */
export function runBench(bench: Bench): string[] {
  const memory = new Uint8Array(bench.size);
  for (const { start, bytes } of bench.blocks) memory.set(bytes, start);
  const machines = new Map<VerilogModule, Machine>();
  const placements = new Map<Memory, Placement>();
  const faults: string[] = [];
  for (const { module, scalars, arrays, cycles: wanted } of bench.calls) {
    const machine = machines.get(module) ?? machineFor(module);
    machines.set(module, machine);
    for (const [array, placement] of arrays) placements.set(array, placement);
    for (const [variable, { name }] of module.inputs) machine.set(name, scalars.get(variable) ?? 0n);
    const layouts = new Map(
      module.ports.map(({ bank }) => [bank, bank.storage.banks.length > 1 && elementsOf(bank)]),
    );
    const bytesAt = ({ bank, address }: MemoryPort): number[] => {
      const { start = 0, descends } = placements.get(bank.storage.memory) ?? {};
      const [at, layout, size] = [
        Number(machine.get(address.name)),
        layouts.get(bank),
        elementBytes(bank.storage.memory.type),
      ];
      const element = layout ? (layout.get(at) ?? NaN) : descends && at > 0 ? at - 2 ** address.width : at;
      return Array.from({ length: size }, (_, byte) => start + element * size + byte);
    };
    const tick = (): void => {
      const answers = module.ports.map((port) =>
        port.read && machine.get(port.read.enable.name)
          ? bytesAt(port).reduceRight((high, at) => (high << 8n) | BigInt(memory[at] ?? 0xa5), 0n)
          : RUBBISH,
      );
      for (const port of module.ports) {
        if (!port.write || !machine.get(port.write.enable.name)) continue;
        const { name, width } = port.write.data;
        const word = port.bank.storage.signed ? BigInt.asIntN(width, machine.get(name)) : machine.get(name);
        for (const [byte, at] of bytesAt(port).entries())
          memory[at] = Number((word >> BigInt(8 * byte)) & 255n);
      }
      machine.tick();
      for (const [at, { read }] of module.ports.entries()) if (read) machine.set(read.data.name, answers[at]);
    };
    machine.set("start", 1n);
    tick();
    machine.set("start", 0n);
    let cycles = 0;
    for (; !machine.get("done") && cycles < MAX_CYCLES; cycles++) tick();
    if (cycles !== (wanted ?? cycles) || !machine.get("idle"))
      faults.push(`${module.name} took ${cycles} cycles, not ${wanted}`);
  }
  for (const { name, start, bytes, elementBytes: size } of bench.expectations) {
    const at = bytes.findIndex((byte, offset) => memory[start + offset] !== byte);
    if (at >= 0)
      faults.push(
        `${name}[${Math.floor(at / size)}], byte ${at % size}: ${memory[start + at]}, not ${bytes[at]}`,
      );
  }
  return faults;
}
