// Ops to try a host's engines on: made-up operands, and the result that the simulator gets from them.
import { elementBytes } from "#ir/dtype.ts";
import { ownOperandCount } from "#ir/op.ts";
import type { Task } from "#ir/task.ts";
import type { Type } from "#ir/type.ts";
import { paddedBytes, storageBytes } from "#runtime/arena.ts";
import type { Call, Runtime } from "#runtime/runtime.ts";
import { modeKey } from "./kinds.ts";
import type { HostPlan, Work } from "./plan.ts";

/** The most that a trial's operands and result take together. */
const MAX_TRIAL_BYTES = 1 << 20;

export interface Trial {
  readonly work: Work;
  /** Each is padded as the simulator pads it. */
  readonly operands: readonly Uint8Array[];
  readonly serial: number;
  readonly expected: Uint8Array;
}

/** A 32-bit xorshift: test inputs need only be varied and repeatable. */
export function noise(seed = 1): () => number {
  let state = seed;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return state >>> 0;
  };
}

function madeUp(type: Type, next: () => number): Uint8Array {
  const bytes = Uint8Array.from({ length: paddedBytes(storageBytes(type)) }, () => next() >>> 24);
  if (type.kind !== "tensor") return bytes;
  if (type.dtype.kind === "bool") return bytes.map((byte) => byte & 1);
  if (type.dtype.kind === "float") {
    const floats = new (elementBytes(type.dtype) === 4 ? Float32Array : Float64Array)(bytes.buffer);
    for (let index = 0; index < floats.length; index++) floats[index] = 0.25 + next() / 2 ** 30;
  }
  return bytes;
}

function ownTypes({ op, operandTypes }: Call): readonly Type[] {
  return operandTypes.slice(0, ownOperandCount(op, operandTypes));
}

function bytesOf(call: Call): number {
  return [...ownTypes(call), call.type].reduce((sum, type) => sum + storageBytes(type), 0);
}

function* trialOf(work: Work, runtime: Runtime, next: () => number): Task<Trial> {
  const { arena } = runtime;
  const launch = runtime.prepare(work.call);
  const operands = ownTypes(work.call).map((type) => madeUp(type, next));
  const [length, serial] = [storageBytes(work.call.type), next() >>> 16];
  const [result, ...addresses] = [new Uint8Array(length), ...operands].map((bytes) => arena.write(bytes));
  try {
    const task = launch(addresses, result, serial);
    if (task) yield* task;
    return { work, operands, serial, expected: arena.view(result, length).slice() };
  } finally {
    arena.free(result, length);
    for (const [position, address] of addresses.entries()) arena.free(address, operands[position].length);
  }
}

/**
 * For each mode of each engine, the smallest of the host's ops that has more than a point for it, or else any. Ops
 * whose sizes depend on their operands' values cannot take made-up ones.
 */
export function* trialsOf({ work }: HostPlan, runtime: Runtime): Task<Trial[]> {
  const candidates = [...work.values()]
    .filter(
      ({ call }) =>
        bytesOf(call) <= MAX_TRIAL_BYTES && call.operandTypes.every(({ kind }) => kind !== "size"),
    )
    .sort((one, other) => bytesOf(one.call) - bytesOf(other.call));
  const chosen = new Map<string, Work>();
  for (const isRowWanted of [true, false]) {
    for (const each of candidates) {
      for (const { nest } of each.jobs) {
        const isRow = nest.extents[nest.extents.length - 1] > 1;
        if (isRow === isRowWanted && !chosen.has(modeKey(nest))) chosen.set(modeKey(nest), each);
      }
    }
  }
  const next = noise();
  const trials: Trial[] = [];
  for (const each of new Set(chosen.values())) {
    trials.push(yield* trialOf(each, runtime, next));
    yield;
  }
  return trials;
}
