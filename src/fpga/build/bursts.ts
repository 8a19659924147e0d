// Finds the accesses over an m_axi bus that walk through memory in order, and so need only one request.
import type { Bank, Block, Operation } from "../design.ts";
import type { Access } from "./accesses.ts";
import type { Induction } from "./counters.ts";

export interface Burst {
  readonly bank: Bank;
  readonly isWrite: boolean;
}

/** Each bundle has one channel for reading and one for writing. */
export function channelOf({ bank, opcode }: Operation): string | undefined {
  return bank?.storage.bundle === undefined ? undefined : `${opcode} ${bank.storage.bundle}`;
}

function isInOrder(accesses: readonly Access[], block: Block, inductions: readonly Induction[]): boolean {
  const [{ position, signature }] = accesses;
  const isRun = accesses.every(
    (access, at) =>
      access.signature === signature &&
      access.position.offset === position.offset + at &&
      access.sides.length === 0,
  );
  const counted = inductions.slice(0, inductions.length - accesses[0].outside);
  let stride = accesses.length;
  for (const { atom, direction, trips } of counted.toReversed()) {
    const factor = position.terms.find((term) => term.atom === atom)?.factor ?? 0;
    if (factor * direction !== stride) return false;
    stride *= trips;
  }
  const varying = position.terms.filter(({ atom }) => atom.block === block);
  return isRun && counted.length > 0 && varying.length === counted.length;
}

/** Marks them, in a loop whose body is this one block. */
export function findBursts(
  block: Block,
  inductions: readonly Induction[],
  records: ReadonlyMap<Operation, Access>,
): Burst[] {
  const channels = new Map<string, Operation[]>();
  for (const operation of block.operations) {
    const channel = operation.opcode === "burst" ? undefined : channelOf(operation);
    if (channel) channels.set(channel, [...(channels.get(channel) ?? []), operation]);
  }
  return [...channels.values()].flatMap((operations) => {
    const [{ bank, opcode }] = operations;
    const accesses = operations.map((operation) => records.get(operation) as Access);
    if (operations.some((other) => other.bank !== bank) || !isInOrder(accesses, block, inductions)) return [];
    for (const operation of operations) {
      operation.detail = "burst";
      operation.operands = operation.operands.slice(1);
    }
    return [{ bank: bank as Bank, isWrite: opcode === "store" }];
  });
}
