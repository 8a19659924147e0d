// DATAFLOW: each loop at the top of the function becomes a process, and the arrays between them double buffers.
import type { Operation, Process, Region, Register, Storage } from "../design.ts";
import { operationsOf } from "../regions.ts";

function split(body: readonly Region[]): Region[][] {
  const groups: Region[][] = [[]];
  for (const [place, region] of body.entries()) {
    const isNext =
      region.kind === "block" && place > 0 && body.slice(place).some(({ kind }) => kind !== "block");
    if (isNext && body[place - 1].kind !== "block") groups.push([]);
    groups.at(-1)?.push(region);
  }
  return groups;
}

const writes = ({ opcode }: Operation): boolean => opcode === "store" || opcode === "write";

/** The processes or, completing "It has no effect, as", why there can be none. */
export function findProcesses(body: readonly Region[]): Process[] | string {
  const groups = split(body);
  if (groups.length < 2) return "there are not two loops to overlap";
  const writers = new Map<Storage | Register, Process>();
  const readers = new Map<Storage, Process>();
  const processes: Process[] = [];
  for (const regions of groups) {
    const after = new Set<Process>();
    const process = { regions, after: [] as Process[] };
    for (const operation of operationsOf(regions)) {
      const storage = operation.opcode === "burst" ? undefined : operation.bank?.storage;
      const holder = storage ?? operation.register;
      if (!holder || storage?.role === "table") continue;
      const writer = writers.get(holder) ?? process;
      if (writer !== process) after.add(writer);
      const reader = (storage && readers.get(storage)) ?? process;
      if (storage && (reader !== process || (writes(operation) && writer !== process)))
        return `\`${storage.memory.name}\` is not written by one loop and then read by one other`;
      if (writes(operation)) writers.set(holder, process);
      else if (storage && writers.get(holder) !== process) readers.set(storage, process);
    }
    process.after.push(...after);
    processes.push(process);
  }
  for (const storage of readers.keys()) storage.isDoubled = storage.role === "local" && writers.has(storage);
  return processes;
}
