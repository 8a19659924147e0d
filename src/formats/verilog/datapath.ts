// The operations of each block, and the registers that keep their results from cycle to cycle.

import { holdAt } from "#fpga/costs/yosys-netlist.ts";
import type { Bank, Block, Loop, Operation, Register, Unit } from "#fpga/design.ts";
import type { Task } from "#ir/task.ts";
import type { Controller } from "./control.ts";
import type { Section } from "./listing.ts";
import { expressionOf } from "./logic.ts";
import type { MemoryPort } from "./memories.ts";
import { bits, type Signal, type Value, valueIn } from "./signals.ts";
import { isResultSigned, resultShift, type Use } from "./units.ts";

const OPERATIONS_A_SLICE = 256;

/** What operations read, all declared before any block. */
interface Resources {
  readonly inputs: ReadonlyMap<Operation, Signal>;
  readonly registers: ReadonlyMap<Register, Signal>;
  readonly ports: ReadonlyMap<Bank, readonly MemoryPort[]>;
  readonly units: ReadonlyMap<Unit, Signal>;
}

interface Result {
  readonly value: Value;
  readonly holds: readonly Signal[];
  readonly ii?: number;
}

export class Datapath {
  private readonly results = new Map<Operation, Result>();
  private readonly uses = new Map<Register | MemoryPort | Unit, Use[]>();

  constructor(
    private readonly resources: Resources,
    private readonly controller: Controller,
  ) {}

  /** What is done to a register, or asked of a port or a unit, in the program's order. */
  usesOf(resource: Register | MemoryPort | Unit): readonly Use[] {
    return this.uses.get(resource) ?? [];
  }

  /** Where an operation's result is in a cycle of a block. */
  valueAt(operation: Operation, block: Block, cycle: number): Value {
    const { opcode, width, signed } = operation;
    if (opcode === "constant") return { source: BigInt(operation.value as bigint), width, signed };
    if (opcode === "input") return { source: this.resources.inputs.get(operation) as Signal, width, signed };
    const { value, holds, ii } = this.results.get(operation) as Result;
    const hold = holdAt(operation, block, cycle, ii);
    return hold === 0 ? value : valueIn(holds[hold - 1], signed);
  }

  *writeBlock(section: Section, block: Block, loop?: Loop): Task<void> {
    const ii = loop?.pipeline?.ii;
    // Operands come no later than their users, so a stable sort keeps them first.
    const ordered = block.operations.toSorted((one, other) => one.cycle - other.cycle);
    let cycle: number | undefined;
    for (const [position, operation] of ordered.entries()) {
      if (position % OPERATIONS_A_SLICE === 0) yield;
      const operands = operation.operands.map((operand) => this.valueAt(operand, block, operation.cycle));
      const resource = this.resourceOf(operation);
      if (resource) {
        const use = { operation, operands, when: this.controller.isAt(block, operation.cycle) };
        if (!this.uses.get(resource)?.push(use)) this.uses.set(resource, [use]);
      }
      if (operation.opcode === "write" || operation.opcode === "store") continue;
      const introduce = (): void => {
        if (cycle !== operation.cycle && block.length > 1) section.add(`// Cycle ${operation.cycle}`);
        cycle = operation.cycle;
        section.cite(operation.at);
      };
      const value = this.compute(section, operation, operands, introduce);
      if (operation.holds > 0) introduce();
      this.results.set(operation, { value, holds: this.hold(section, operation, value, ii), ii });
    }
  }

  private resourceOf({
    opcode,
    register,
    bank,
    port = 0,
    unit,
  }: Operation): Register | MemoryPort | Unit | undefined {
    return opcode === "write" ? register : bank ? this.resources.ports.get(bank)?.[port] : unit;
  }

  /** The value that an operation only passes on, if it does. */
  private passedOn(operation: Operation, operands: readonly Value[]): Value | undefined {
    const { opcode, register, bank, unit } = operation;
    if (unit) return valueIn(this.resources.units.get(unit) as Signal, isResultSigned(operation));
    if (register) return valueIn(this.resources.registers.get(register) as Signal, register.signed);
    if (bank)
      return valueIn((this.resourceOf(operation) as MemoryPort).read?.data as Signal, bank.storage.signed);
    return opcode === "resize" ? operands[0] : undefined;
  }

  private compute(
    section: Section,
    operation: Operation,
    operands: readonly Value[],
    introduce: () => void,
  ): Value {
    const { width, signed } = operation;
    const passed = this.passedOn(operation, operands);
    const shift = operation.unit ? resultShift(operation) : 0;
    if (passed && typeof passed.source !== "bigint" && width <= passed.width && shift === 0)
      return { source: passed.source, width, signed };
    introduce();
    const expression = passed ? bits(passed, width, -shift) : expressionOf(section, operation, operands);
    return valueIn(section.wire(stemOf(operation), `_${operation.id}`, width, expression, operation), signed);
  }

  private hold(section: Section, operation: Operation, value: Value, ii: number | undefined): Signal[] {
    const { id, width, block, cycle, core } = operation;
    const holds = Array.from({ length: operation.holds }, (_, step) =>
      section.register(stemOf(operation), `_${id}_held${ii ? step + 1 : ""}`, width, operation),
    );
    const loads = holds.map(({ name }, step) => {
      const load = `${name} <= ${step === 0 ? bits(value, width) : holds[step - 1].read()};`;
      // With an iteration in every cycle they need no enable, and so can be a shift register in a LUT.
      if (ii === 1) return load;
      return `if (${this.controller.isAt(block as Block, cycle + core.latency + step * (ii ?? 0))}) ${load}`;
    });
    if (loads.length > 0) section.clocked(loads, operation);
    return holds;
  }
}

function stemOf({ name, register, bank, opcode }: Operation): string {
  return name ?? register?.name ?? bank?.name ?? opcode;
}
