import { int64, ring128, uint8 } from "#ir/dtype.ts";
import { coalesced, type Nest, type Place, type Stored } from "#ir/loops/nest.ts";
import { kernelKey, kernelOf } from "#ir/loops/nest-kernel.ts";
import { type Attributes, inferType, type Op, ownOperandCount } from "#ir/op.ts";
import type { Task } from "#ir/task.ts";
import type { Tensor } from "#ir/tensor.ts";
import { type Type, tensorType } from "#ir/type.ts";
import { type Address, Arena, checkBlockSize, storageBytes } from "./arena.ts";
import { Executable } from "./executable.ts";
import { compileWithHeap, type Runnable } from "./heap.ts";
import { type Launch, Plan } from "./launch.ts";
import { Pool, type Threads } from "./threads/pool.ts";
import { compileTuned, type TunedNest } from "./tuned/nest.ts";
import { TUNED_VARIANTS } from "./tuned/variants.ts";
import { Binary } from "./wasm/module.ts";

export type { Launch, Threads };

/** An op applied to operands whose types are all concrete. A graph's signature is one. */
export interface Call {
  readonly op: Op;
  readonly attributes: Attributes;
  readonly operandTypes: readonly Type[];
  readonly type: Type;
}

const MAX_CACHED_KERNELS = 4096;

export function stored(place: Place, type: Type): Stored {
  if (type.kind === "tensor") return { place, dtype: type.dtype, shape: type.shape as readonly number[] };
  if (type.kind === "key" || type.kind === "size")
    return { place, dtype: type.kind === "key" ? ring128 : int64, shape: [] };
  return { place, dtype: uint8, shape: [0] };
}

/** Runs host ops as WebAssembly. Any number of tasks may be interleaved on one runtime. */
export class Runtime {
  readonly arena: Arena;
  private readonly pool?: Pool;
  private readonly kernels = new Map<string, Runnable | Binary>();

  constructor(threads?: Threads) {
    this.arena = new Arena(threads !== undefined && threads.cores > 1);
    if (threads && this.arena.isShared) this.pool = new Pool(threads);
  }

  /** Gives back the memory of a large run that has ended. */
  trim(): void {
    if (this.arena.trim()) this.pool?.dismiss();
  }

  /** Compiles whatever the call needs that no earlier call did. The launch can be kept and used again. */
  prepare({ op, attributes, operandTypes, type }: Call): Launch {
    if (!op.loops) throw new Error(`No host runs ${op.name} as a kernel.`);
    for (const each of [...operandTypes, type]) checkBlockSize(storageBytes(each));
    const plan = new Plan(this.arena, this.pool);
    if (storageBytes(type) === 0) return plan.launch;
    const ownTypes = operandTypes.slice(0, ownOperandCount(op, operandTypes));
    const operands = ownTypes.map((each, position) => stored(position, each));
    const result = stored("result", type);
    const nests =
      TUNED_VARIANTS.get(op)?.(operands, result, attributes) ?? op.loops(operands, result, attributes);
    for (const written of nests) {
      if (written.extents.includes(0)) continue;
      const nest = coalesced(written);
      plan.add(nest, this.kernel(nest));
    }
    return plan.launch;
  }

  /** Copies the operands in and the result out. A size comes out as an int64 scalar. */
  *evaluate<A extends Attributes>(op: Op<A>, attributes: A, operands: readonly Tensor[]): Task<Tensor> {
    const { arena } = this;
    const operandTypes = operands.map(({ dtype, shape }) => tensorType(dtype, shape));
    const type = inferType(op, operandTypes, attributes);
    const launch = this.prepare({ op, attributes, operandTypes, type });
    const length = storageBytes(type);
    const addresses: Address[] = [];
    const result = arena.allocate(length);
    try {
      for (const { bytes } of operands) addresses.push(arena.write(bytes));
      const task = launch(addresses, result, 0);
      if (task) yield* task;
      const { dtype, shape } = stored("result", type);
      return { dtype, shape, bytes: arena.view(result, length).slice() };
    } finally {
      for (const [position, address] of addresses.entries())
        arena.free(address, operands[position].bytes.length);
      arena.free(result, length);
    }
  }

  private kernel(nest: Nest | TunedNest): Runnable {
    const key = kernelKey(nest);
    let code = this.kernels.get(key);
    if (!code) {
      if (this.kernels.size === MAX_CACHED_KERNELS) this.kernels.clear();
      code = "write" in nest ? compileTuned(nest) : compileWithHeap(kernelOf(nest));
      this.kernels.set(key, code);
    }
    return code instanceof Binary ? new Executable(code, (nest as TunedNest).workspaceBytes) : code;
  }
}
