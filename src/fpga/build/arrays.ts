// Decides how each array is kept and reached: partitions, memory types, interfaces and their adapters.
import type { Memory, Variable } from "#ir/loops/kernel.ts";
import type { Adapter, Cut, Storage } from "../design.ts";
import { NotHardware } from "../refusal.ts";
import { runOf } from "../storage.ts";
import type { ArrayParameter } from "../subject.ts";
import type { Directives, Of } from "./directives.ts";
import type { Plan } from "./plan.ts";
import type { Prepared } from "./prepare.ts";
import { least, most, type Width, widthOf } from "./ranges.ts";
import { axesToSplit, type Split } from "./splits.ts";
import { kindOf } from "./values.ts";

/** PyLog deals its arrays over this many bundles. */
const DEFAULT_BUNDLES = 4;
/** The longest axis that a vendor splits unasked. */
const MAX_SPLIT_AXIS = 64;
const MAX_PARTS = 4096;
const STREAM_MODES = ["ap_fifo", "axis"];
const PLAIN_MODES = [
  "ap_memory",
  "bram",
  "ap_none",
  "ap_vld",
  "ap_ovld",
  "ap_stable",
  "ap_ctrl_hs",
  "ap_ctrl_none",
];

type Declared = Omit<ArrayParameter, "role"> & { readonly role?: Storage["role"] | "result" };

function declaredArrays({ subject: { kernel, arrays }, allocated }: Prepared): Map<Memory, Declared> {
  const declared = new Map<Memory, Declared>(arrays);
  for (const { memory, length, contents } of kernel.arrays) {
    const lengths = memory.array?.shape.map(Number) ?? [];
    const shape = lengths.reduce((product, each) => product * each, 1) === length ? lengths : [length];
    declared.set(memory, {
      shape,
      role: contents ? "table" : "local",
      contents: contents?.map(({ value }) => value),
    });
  }
  for (const [memory, length] of allocated) declared.set(memory, { shape: [length], role: "local" });
  return declared;
}

function cutsOf(
  shape: readonly number[],
  partitions: readonly Of<"array_partition" | "array_reshape">[],
): Cut[] {
  return (shape.length > 0 ? shape : [1]).map((given, axis) => {
    const length = Math.max(1, given);
    const last = partitions.findLast(({ dim }) => dim === 0 || dim === axis + 1);
    const parts = last ? Math.min(length, last.type === "complete" ? length : (last.factor ?? 1)) : 1;
    const isCyclic = last?.type !== "block";
    return { length, isCyclic, parts: isCyclic ? parts : Math.ceil(length / Math.ceil(length / parts)) };
  });
}

function neededWidth(contents: ArrayLike<bigint | number>): Width {
  let [low, high] = [0n, 0n];
  for (let index = 0; index < contents.length; index++) {
    const value = BigInt(contents[index]);
    low = least(low, value);
    high = most(high, value);
  }
  return widthOf({ low, high });
}

export class Arrays {
  readonly storages = new Map<Memory, Storage>();
  private readonly interfaces: Of<"interface">[];
  private readonly axes: readonly Split[];
  private dealt = 0;

  constructor(
    private readonly prepared: Prepared,
    private readonly directives: Directives,
    plan: Plan,
  ) {
    this.interfaces = directives.anywhere("interface");
    const { habits, predicts } = prepared.target.costs;
    this.axes = axesToSplit(prepared.body, plan, habits);
    for (const pragma of this.interfaces) {
      const isBus =
        pragma.mode === "m_axi" || pragma.mode === "s_axilite" || STREAM_MODES.includes(pragma.mode);
      if (isBus && !habits.hasBuses)
        directives.ignore(pragma, `for ${predicts} every array is a plain memory port`);
      else if (!isBus && !PLAIN_MODES.includes(pragma.mode))
        directives.ignore(pragma, `it has no model of ${pragma.mode}`);
    }
    for (const [memory, declared] of declaredArrays(prepared))
      this.storages.set(memory, this.keep(memory, declared));
  }

  adapters(): Adapter[] {
    const { subject, target } = this.prepared;
    const { buses, habits } = target.costs;
    if (!buses || !habits.hasBuses) return [];
    const masters = new Map<string, number>();
    const [held, returned]: number[][] = [[], []];
    for (const parameter of subject.kernel.parameters) {
      const storage = parameter.kind === "memory" ? this.storages.get(parameter) : undefined;
      const { width } = kindOf(parameter.type);
      if (storage?.bundle) masters.set(storage.bundle, Math.max(width, masters.get(storage.bundle) ?? 0));
      const isResult = storage && subject.arrays.get(storage.memory)?.role === "result";
      const isScalar = !storage || (storage.role === "port" && storage.banks.length === 0);
      if (this.isOnSlave(parameter) && (storage?.bundle || isScalar))
        (isResult ? returned : held).push(isScalar ? width : buses.addressBits);
    }
    const isRead = ({ banks }: Storage): boolean =>
      banks.some(({ ports }) => ports.some(({ reads }) => reads));
    const read = new Set([...this.storages.values()].filter(isRead).map(({ bundle }) => bundle));
    const adapters = Array.from(
      masters,
      ([name, width]): Adapter => ({ kind: "m_axi", name, ...buses.master(width, read.has(name)) }),
    );
    if (held.length > 0 || this.modesOf("return").some(({ mode }) => mode === "s_axilite"))
      adapters.push({ kind: "s_axilite", name: "control", ...buses.slave([...held, ...returned]) });
    return adapters;
  }

  private modesOf(port: Memory | Variable | "return"): Of<"interface">[] {
    return this.interfaces.filter((pragma) => pragma.port === port);
  }

  private isOnSlave(port: Memory | Variable): boolean {
    const modes = this.modesOf(port).map(({ mode }) => mode);
    const isDefault = this.prepared.subject.usesBuses === true && modes.every((mode) => mode === "m_axi");
    return isDefault || modes.includes("s_axilite");
  }

  /** How an argument is reached. One on `s_axilite` alone is a memory of one port inside that adapter. */
  private reach(memory: Memory): Pick<Storage, "bundle" | "type"> & { isInside?: boolean } {
    const { subject, target } = this.prepared;
    if (!target.costs.habits.hasBuses) return {};
    const modes = this.modesOf(memory);
    const master = modes.find(({ mode }) => mode === "m_axi");
    if (master) return { bundle: master.bundle ?? "gmem" };
    if (modes.some(({ mode }) => STREAM_MODES.includes(mode))) return { type: "fifo" };
    if (modes.some(({ mode }) => mode === "s_axilite")) return { type: "ram_1p", isInside: true };
    return modes.length === 0 && subject.usesBuses ? { bundle: `data${this.dealt++ % DEFAULT_BUNDLES}` } : {};
  }

  private keep(memory: Memory, { shape, role: given = "port", contents }: Declared): Storage {
    const { habits } = this.prepared.target.costs;
    const { bundle, type, isInside } =
      given === "port" ? this.reach(memory) : ({} as ReturnType<Arrays["reach"]>);
    const role = isInside ? "state" : given === "result" ? "port" : given;
    const partitions = this.directives
      .anywhere("array_partition")
      .filter((pragma) => pragma.memory === memory);
    if (bundle)
      for (const pragma of partitions.splice(0))
        this.directives.ignore(
          pragma,
          `\`${memory.name}\` is behind an m_axi bus: copy it into a local array first`,
        );

    const binding = this.directives.anywhere("bind_storage").findLast((pragma) => pragma.memory === memory);
    const isFree = role !== "port" && !isInside && partitions.length === 0;
    for (const { memory: owner, axis, factor } of isFree ? this.axes : []) {
      const type = factor ? "cyclic" : "complete";
      if (owner === memory && (factor || !binding) && (factor ?? shape[axis]) <= MAX_SPLIT_AXIS)
        partitions.push({ kind: "array_partition", memory, type, factor, dim: axis + 1 });
    }
    const cuts = cutsOf(shape, partitions);
    const fits =
      role === "table" && contents && memory.type.kind !== "float" ? neededWidth(contents) : undefined;
    const { width, signed } = fits && habits.narrowsTables ? fits : kindOf(memory.type);
    const storage: Storage = {
      ...{ memory, role, width, signed, cuts, contents, fits, bundle, banks: [], registers: new Map() },
      ...{ type: type ?? binding?.type, impl: isInside ? "bram" : binding?.impl, isOnSlave: isInside },
    };

    const count = cuts.reduce((product, { parts }) => product * parts, 1);
    if (count > MAX_PARTS)
      throw new NotHardware(`\`${memory.name}\` would be in ${count} parts, and the most is ${MAX_PARTS}.`);
    const depth = cuts.reduce((product, cut) => product * runOf(cut), 1);
    const isSmall = role !== "port" && !binding && !isInside && depth <= habits.splitsUpTo;
    const isSplit = isSmall || (depth === 1 && !bundle && (role !== "port" || habits.hasScalarPorts));
    for (let index = 0; index < count && !isSplit; index++)
      storage.banks.push({
        name: count > 1 ? `${memory.name}_${index}` : memory.name,
        storage,
        index,
        depth,
        ports: [],
      });
    return storage;
  }
}
