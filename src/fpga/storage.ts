// Where the elements of a partitioned array are, and the ports that reach them.
import type { Bank, Cut, Storage } from "./design.ts";

export function lengthOf({ cuts }: Pick<Storage, "cuts">): number {
  return cuts.reduce((product, { length }) => product * length, 1);
}

/** How many indices of the axis each part has room for. */
export function runOf({ length, parts }: Cut): number {
  return Math.ceil(length / parts);
}

/** For the element at this row-major position. */
export function locate({ cuts }: Storage, position: number): { bank: number; address: number } {
  let [bank, address, stride] = [0, 0, lengthOf({ cuts })];
  for (const cut of cuts) {
    stride /= cut.length;
    const index = Math.floor(position / stride) % cut.length;
    const run = runOf(cut);
    bank = bank * cut.parts + (cut.isCyclic ? index % cut.parts : Math.floor(index / run));
    address = address * run + (cut.isCyclic ? Math.floor(index / cut.parts) : index % run);
  }
  return { bank, address };
}

export function addressBits({ depth }: Pick<Bank, "depth">): number {
  return Math.max(1, Math.ceil(Math.log2(depth)));
}

export function isStream({ type }: Storage): boolean {
  return type === "fifo";
}

/** Of each of its banks. */
export function portLimit(storage: Storage): number {
  return isStream(storage) || storage.type?.endsWith("_1p") ? 1 : 2;
}
