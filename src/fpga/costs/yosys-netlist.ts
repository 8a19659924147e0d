// The logic and flip-flops of a design's Verilog, bit by bit. Yosys drops bits that are constant, repeated or
// never read, and one LUT can serve several operations, so no price for each operation alone comes close.
import type { Task } from "#ir/task.ts";
import type { Bank, Block, Design, Loop, Operation, Register, Unit } from "../design.ts";
import { blocksOf, decisionsOf, loopsOf, readyAt } from "../regions.ts";
import { addressBits } from "../storage.ts";
import { type Bit, type Count, Gates, ONE, ZERO } from "./yosys-gates.ts";
import { logicOf, type SumForm, sharedTerms, slice, sumForms, type Word } from "./yosys-logic.ts";
import { divisionOf, productOf, stagesAfter } from "./yosys-operators.ts";

const OPERATIONS_A_SLICE = 32;

/** An operation has its logic and its holds, a block its states, and the others what steers into them. */
export type Owner = Operation | Block | Register | Unit | Bank;

/** An operation's turn at a register, a unit or a bank. */
interface Use {
  readonly operation: Operation;
  readonly when: Bit;
  readonly enable: Bit;
  readonly operands: readonly Word[];
}

/** Which of its holds has an operation's result in a cycle of a block, from 1. With 0, the result itself is good. */
export function holdAt(
  operation: Operation,
  block: Block,
  cycle: number,
  ii = Number.POSITIVE_INFINITY,
): number {
  const wait = block === operation.block ? cycle - readyAt(operation) : 1;
  return operation.holds === 0 || wait === 0 ? 0 : Math.max(1, Math.ceil(wait / ii));
}

/**
 * The writes to one register, of which the last wins. Blocks never run together, so one that only sets a
 * constant can go last, where it becomes the flip-flops' own reset and costs no LUT.
 */
export function inPriority<Write extends { readonly operation: Operation }>(
  writes: readonly Write[],
): Write[] {
  const computing = new Set(
    writes
      .filter(({ operation }) => operation.operands[0].opcode !== "constant")
      .map(({ operation }) => operation.block),
  );
  const rank = ({ operation }: Write): number => Number(!computing.has(operation.block));
  return writes.toSorted((one, other) => rank(one) - rank(other));
}

class Netlist {
  readonly gates: Gates<Owner>;
  private readonly tokens = new Map<Block, Bit[]>();
  /** For each operation, its result and then its holds. */
  private readonly results = new Map<Operation, Word[]>();
  private readonly outputs = new Map<object, Word>();
  private readonly uses = new Map<Register | Unit | Bank, Use[]>();
  private readonly loops: Map<unknown, Loop>;
  private readonly sums: Map<Operation, SumForm>;

  constructor(private readonly design: Design) {
    this.gates = new Gates<Owner>(design.body[0] as Block);
    this.sums = sumForms(design);
    this.loops = new Map(loopsOf(design.body).map((loop) => [loop.body[0], loop]));
  }

  *build(): Task<void> {
    const { gates, design } = this;
    this.addStates(2, 2);
    for (const block of blocksOf(design.body)) {
      const loop = this.loops.get(block);
      gates.owner = block;
      this.tokens.set(block, this.addStates(Math.max(block.length, loop?.pipeline?.ii ?? 0), loop ? 2 : 0));
      for (const [position, operation] of block.operations.entries()) {
        if (position % OPERATIONS_A_SLICE === 0) yield;
        this.addOperation(operation, block, loop?.pipeline?.ii);
      }
      gates.owner = block;
      const { test, pipeline } = loop ?? {};
      if (test && pipeline && block.length - 1 > readyAt(test) + pipeline.ii) this.addStates(1, 2);
    }
    for (const decision of decisionsOf(design.body)) gates.keep(this.results.get(decision)?.[0].bits ?? []);
    const banks = design.storages.flatMap((storage) => storage.banks);
    for (const owner of [...design.registers, ...design.units, ...banks]) {
      const uses = this.uses.get(owner);
      if (!uses) continue;
      gates.owner = owner;
      if ("ports" in owner) this.addPorts(owner, uses);
      else if ("core" in owner) this.addUnit(owner, uses);
      else this.addRegister(owner, inPriority(uses));
      yield;
    }
  }

  private addStates(count: number, luts: number): Bit[] {
    const { gates } = this;
    const states = Array.from({ length: count }, () => gates.flop());
    gates.keep([...states, gates.opaque([], luts)]);
    return states;
  }

  private outputOf(
    source: object,
    width: number,
    signed: boolean,
    make: (at: number) => Bit = () => this.gates.opaque(),
  ): Word {
    if (!this.outputs.has(source))
      this.outputs.set(source, { bits: Array.from({ length: width }, (_, at) => make(at)), signed });
    return this.outputs.get(source) as Word;
  }

  private wordAt(operation: Operation, block: Block, cycle: number): Word {
    const { opcode, value, width, signed, isFloat } = operation;
    if (opcode === "input") return this.outputOf(operation, width, signed);
    if (opcode !== "constant")
      return (this.results.get(operation) as Word[])[
        holdAt(operation, block, cycle, this.loops.get(block)?.pipeline?.ii)
      ];
    const bits = Array.from({ length: width }, (_, at) =>
      isFloat ? ZERO : Number((BigInt(value as bigint) >> BigInt(at)) & 1n),
    );
    return { bits, signed };
  }

  private addOperation(operation: Operation, block: Block, ii: number | undefined): void {
    const { gates } = this;
    const { opcode, register, unit, bank, guard, cycle, holds, signed } = operation;
    const tokens = this.tokens.get(block) as Bit[];
    const given = this.sums.get(operation) === "shared" ? sharedTerms(operation) : operation.operands;
    const operands = given.map((operand) => this.wordAt(operand, block, cycle));
    const resource = opcode === "write" ? register : (bank ?? unit);
    gates.owner = operation;
    if (resource) {
      const when = tokens[cycle];
      const enable = guard ? gates.logic("and", when, this.wordAt(guard, block, cycle).bits[0]) : when;
      const use = { operation, when, enable, operands };
      if (!this.uses.get(resource)?.push(use)) this.uses.set(resource, [use]);
    }
    if (opcode === "write" || opcode === "store") return;
    const words = [{ bits: this.resultOf(operation, operands), signed }];
    gates.owner = operation;
    for (let step = 0; step < holds; step++) {
      const enable = ii === 1 ? ONE : tokens[readyAt(operation) + step * (ii ?? 0)];
      words.push({ bits: words[step].bits.map((bit) => gates.delayed(bit, enable)), signed });
    }
    this.results.set(operation, words);
  }

  private resultOf(operation: Operation, operands: readonly Word[]): Bit[] {
    const { opcode, register, unit, bank, port = 0, width } = operation;
    if (bank) return slice(this.outputOf(bank.ports[port], bank.storage.width, bank.storage.signed), width);
    if (register) {
      this.gates.owner = register;
      return slice(
        this.outputOf(register, register.width, register.signed, () => this.gates.flop()),
        width,
      );
    }
    if (!unit) return logicOf(this.gates, operation, operands, this.sums.get(operation));
    if (opcode === "mul") return this.productBits(operation, unit);
    const form = opcode.startsWith("f") ? operation : divisionOf(operation);
    return slice(this.outputOf(unit, form.width, form.signed), width);
  }

  private productBits(operation: Operation, unit: Unit): Bit[] {
    const product = productOf(operation);
    const stages = stagesAfter(product, unit.core.latency, this.design.target.device);
    this.gates.owner = unit;
    const output = this.outputOf(unit, product.width, product.signed, (at) => {
      let bit = this.gates.opaque();
      for (let stage = 0; stage < stages[at]; stage++) bit = this.gates.delayed(bit, ONE);
      return bit;
    });
    return slice(output, operation.width, -product.zeros);
  }

  private anyOf(bits: readonly Bit[]): Bit {
    return bits.reduce((any, bit) => this.gates.logic("or", any, bit), ZERO);
  }

  /** A chain of choices, in which uses that give the same bits share a link. */
  private steer(uses: readonly Use[], pick: (use: Use) => Bit[]): Bit[] {
    const links = new Map<string, { bits: Bit[]; whens: Bit[] }>();
    for (const use of uses) {
      const bits = pick(use);
      if (!links.get(`${bits}`)?.whens.push(use.when)) links.set(`${bits}`, { bits, whens: [use.when] });
    }
    const [last, ...others] = [...links.values()].reverse();
    return others.reduce((rest, { bits, whens }) => {
      const when = this.anyOf(whens);
      return bits.map((bit, at) => this.gates.mux(when, bit, rest[at]));
    }, last?.bits ?? []);
  }

  private addRegister(register: Register, uses: readonly Use[]): void {
    const enable = this.anyOf(uses.map((use) => use.enable));
    const values = uses.map(({ operands }) => slice(operands[0], register.width));
    for (const [at, flop] of this.outputs.get(register)?.bits.entries() ?? []) {
      const data = uses.reduce(
        (earlier, use, turn) => this.gates.mux(use.enable, values[turn][at], earlier),
        values[0][at],
      );
      this.gates.drive(flop, data, enable);
    }
  }

  private addUnit({ core }: Unit, uses: readonly Use[]): void {
    const { opcode, operands } = uses[0].operation;
    for (const [side, { width }] of operands.entries()) {
      const bits = this.steer(uses, (use) => {
        const factor =
          opcode === "mul" ? productOf(use.operation).factors[side] : { position: side, width, zeros: 0 };
        return slice(use.operands[factor.position], factor.width, factor.zeros);
      });
      const taken =
        opcode === "mul" && core.latency > 1 ? bits.map((bit) => this.gates.delayed(bit, ONE)) : bits;
      // A DSP48E1 has two registers before each factor.
      this.gates.keepInDsp(taken, opcode === "mul" && this.design.target.device.family === "xc7" ? 2 : 0);
    }
  }

  private addPorts(bank: Bank, uses: readonly Use[]): void {
    for (const port of bank.ports.keys()) {
      const own = uses.filter(({ operation }) => operation.port === port);
      const [loads, stores] = ["load", "store"].map((opcode) =>
        own.filter(({ operation }) => operation.opcode === opcode),
      );
      this.gates.keep(this.steer(own, ({ operands }) => slice(operands[0], addressBits(bank))));
      this.gates.keep(this.steer(stores, ({ operands }) => slice(operands[1], bank.storage.width)));
      this.gates.keep([loads, stores].map((side) => this.anyOf(side.map(({ enable }) => enable))));
    }
  }
}

/** All but memories, dividers, and the slices and adders of multipliers. */
export function* countCells(design: Design): Task<Map<Owner, Count>> {
  const netlist = new Netlist(design);
  yield* netlist.build();
  return netlist.gates.count();
}
