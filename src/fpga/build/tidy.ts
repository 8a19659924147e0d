// Passes over the built operations: drop the unused, keep only the bits in use, and shape sums.
import type { Habits } from "../costs/table.ts";
import type { Bank, Block, Operation, Region, Register, Storage } from "../design.ts";
import type { Device } from "../devices.ts";
import { blocksOf, decisionsOf, inputsOf, operationsOf } from "../regions.ts";
import { type Circuit, constantOf } from "./circuit.ts";
import { exactRange, fits, rangeOf, widthOf } from "./ranges.ts";

/** A write matters once its register is read, and a store to a local array once that is loaded from. */
export function prune(regions: readonly Region[], overwritten: ReadonlySet<Operation>, count: number): void {
  const isLive = new Uint8Array(count);
  const waiting = new Map<Register | Bank, Operation[]>();
  const pending = decisionsOf(regions);
  for (const operation of operationsOf(regions)) {
    const { opcode, register, bank } = operation;
    if (!["write", "store", "burst"].includes(opcode) || overwritten.has(operation)) continue;
    const holder = (register ?? bank) as Register | Bank;
    const role: Storage["role"] = holder.storage?.role ?? "local";
    if (role !== "local") pending.push(operation);
    else if (waiting.has(holder)) waiting.get(holder)?.push(operation);
    else waiting.set(holder, [operation]);
  }
  for (let operation = pending.pop(); operation; operation = pending.pop()) {
    if (isLive[operation.id]) continue;
    isLive[operation.id] = 1;
    for (const input of inputsOf(operation)) pending.push(input);
    const holder = operation.register ?? operation.bank;
    if (!holder) continue;
    for (const effect of waiting.get(holder) ?? []) pending.push(effect);
    waiting.delete(holder);
  }
  for (const block of blocksOf(regions)) block.operations = block.operations.filter(({ id }) => isLive[id]);
}

const MODULAR = new Set([
  "resize",
  "join",
  "add",
  "sub",
  "mul",
  "and",
  "or",
  "xor",
  "shl",
  "shr",
  "select",
  "mux",
]);

/** How many low bits of one of its operands an operation looks at. */
export function bitsRead({ opcode, operands, width, isFloat }: Operation, at: number): number {
  if (isFloat) return Number.POSITIVE_INFINITY;
  if (opcode === "shl" || opcode === "shr") {
    const amount = Number(constantOf(operands[1]) ?? (opcode === "shl" ? 0 : Number.POSITIVE_INFINITY));
    return at === 1
      ? Number.POSITIVE_INFINITY
      : Math.max(1, opcode === "shl" ? width - amount : width + amount);
  }
  if (opcode === "write" || (opcode === "store" && at === operands.length - 1)) return width;
  const isSteering = (opcode === "select" || opcode === "mux") && at === 0;
  return MODULAR.has(opcode) && !isSteering ? width : Number.POSITIVE_INFINITY;
}

export function narrow(regions: readonly Region[], circuit: Circuit): void {
  const needed = new Float64Array(circuit.count);
  for (const { id } of decisionsOf(regions)) needed[id] = Number.POSITIVE_INFINITY;
  for (const operation of operationsOf(regions).reverse()) {
    const { id, opcode, isFloat, operands, guard } = operation;
    if (MODULAR.has(opcode) && !isFloat && needed[id] < operation.width) {
      operation.width = needed[id];
      circuit.wrapping.add(operation);
    }
    if (guard) needed[guard.id] = Number.POSITIVE_INFINITY;
    for (const [at, operand] of operands.entries())
      needed[operand.id] = Math.max(needed[operand.id], bitsRead(operation, at));
  }
}

/** The bits of an operand that reach a product, with a sign. */
export function factorBits(factor: Operation, product: Operation): number {
  return Math.min(factor.width + Number(!factor.signed), product.width);
}

/** Below this many bits in all, a product is not worth a DSP even with its sum. */
const FUSED_BITS = 10;
const ACCUMULATOR_BITS = 48;

class Sums {
  private readonly uses: Uint32Array;

  constructor(
    regions: readonly Region[],
    private readonly circuit: Circuit,
  ) {
    this.uses = new Uint32Array(circuit.count);
    for (const { id } of [...operationsOf(regions).flatMap(inputsOf), ...decisionsOf(regions)])
      this.uses[id]++;
  }

  /** Rebuilds each chain of additions as a tree. What a loop carries is added last, to keep its cycle short. */
  balance(block: Block): void {
    const rebuilt = new Map<Operation, Operation[]>();
    for (const root of block.operations.toReversed()) {
      if (root.opcode !== "add" || rebuilt.has(root)) continue;
      const [leaves, inner] = this.gather(root);
      if (inner.length === 0) continue;
      for (const old of inner) rebuilt.set(old, []);
      const carried = leaves.findLastIndex(({ opcode, register }) => opcode === "read" && !register?.storage);
      const last = carried < 0 ? [] : leaves.splice(carried, 1);
      const added = inner.map((old, at) => {
        const sum = this.sum(old, leaves.slice(2 * at, 2 * at + 2), root);
        leaves.push(sum);
        return sum;
      });
      root.operands = [...leaves.slice(2 * inner.length), ...last];
      rebuilt.set(root, [...added, root]);
    }
    block.operations = block.operations.flatMap((operation) => rebuilt.get(operation) ?? operation);
  }

  /** Marks the pairs that a vendor builds as one: a product and a sum in a DSP, or two sums in one adder. */
  pair(block: Block, { fusesMultiplyAdd }: Habits, { dspBits: [wide, narrower] }: Device): void {
    for (const sum of block.operations) {
      if (sum.opcode !== "add" && sum.opcode !== "sub") continue;
      const own = sum.operands.filter((x) => x.block === block && this.uses[x.id] === 1 && !x.detail);
      const product = own.find((x) => {
        if (x.opcode !== "mul" || !fusesMultiplyAdd || sum.width > ACCUMULATOR_BITS) return false;
        const [a, b] = x.operands.map((factor) => factorBits(factor, x));
        return Math.max(a, b) <= wide && Math.min(a, b) <= narrower && a + b >= FUSED_BITS;
      });
      const other = own.find(({ opcode }) => opcode === "add" || opcode === "sub");
      if (product) product.detail = sum.detail = "fused";
      else if (other) other.detail = sum.detail = "ternary";
    }
  }

  private gather(root: Operation): [leaves: Operation[], inner: Operation[]] {
    const [leaves, inner]: Operation[][] = [[], []];
    const pending = [...root.operands];
    for (let x = pending.pop(); x; x = pending.pop()) {
      const isOwn = x.opcode === "add" && x.block === root.block && this.uses[x.id] === 1;
      if (isOwn && (x.width >= root.width || !this.circuit.wrapping.has(x))) {
        inner.push(x);
        pending.push(...x.operands);
      } else leaves.push(x);
    }
    return [leaves.sort((x, y) => x.id - y.id), inner];
  }

  private sum(old: Operation, operands: Operation[], root: Operation): Operation {
    const exact = exactRange("add", operands.map(rangeOf));
    const { width, signed } = fits(widthOf(exact), root) ? widthOf(exact) : root;
    return { ...old, operands, width, signed, ...rangeOf({ width, signed }), zeros: 0, name: undefined };
  }
}

export function shapeSums(
  regions: readonly Region[],
  circuit: Circuit,
  habits: Habits,
  device: Device,
): void {
  const sums = new Sums(regions, circuit);
  for (const block of blocksOf(regions)) {
    if (habits.balancesSums) sums.balance(block);
    sums.pair(block, habits, device);
  }
}
