// The simulator's trials of a kernel, or of a host's ops, as calls in a test bench.
import type { Design, Region } from "#fpga/design.ts";
import type { Engine } from "#fpga/hosts/engine.ts";
import type { Job } from "#fpga/hosts/plan.ts";
import type { Trial } from "#fpga/hosts/trials.ts";
import { callCycles } from "#fpga/timing.ts";
import { elementBytes } from "#ir/dtype.ts";
import * as e from "#ir/loops/expressions.ts";
import type { Memory, Scalar, Variable } from "#ir/loops/kernel.ts";
import type { Affine } from "#ir/loops/layout.ts";
import type { Nest, Place } from "#ir/loops/nest.ts";
import { elementCount } from "#ir/shape.ts";
import { paddedBytes } from "#runtime/arena.ts";
import { wordsOf } from "#runtime/executable.ts";
import type { KernelTrial, Values } from "../kernel-trial.ts";
import { Bench, type Placement } from "./bench.ts";
import type { VerilogModule } from "./module.ts";

/** Each row is a call, written out in the bench. */
const MAX_ROWS = 4096;

export function bytesOf(type: Scalar, values: Values): Uint8Array {
  const size = elementBytes(type);
  const bytes = new Uint8Array(values.length * size);
  for (const [at, value] of values.entries())
    bytes.set(new Uint8Array(Int32Array.from(wordsOf(e.literal(type, value))).buffer, 0, size), at * size);
  return bytes;
}

function isStatic(regions: readonly Region[]): boolean {
  return regions.every(
    (region) =>
      region.kind === "block" ||
      (region.kind === "loop" && region.tripsFrom === "static" && isStatic(region.body)),
  );
}

/** The estimate, if no input can change it. */
function fixedCycles(design: Design): number | undefined {
  return isStatic(design.body) ? callCycles(design) : undefined;
}

export function kernelBench(
  module: VerilogModule,
  { inputs, outputs }: Omit<KernelTrial, "isMadeUp">,
): Bench {
  const bench = new Bench();
  const arrays = new Map<Memory, Placement>();
  const inside = new Set(
    module.design.storages.filter(({ role }) => role !== "port").map(({ memory }) => memory),
  );
  for (const memory of new Set([...inputs.keys(), ...outputs.keys()])) {
    if (memory.kind !== "memory" || inside.has(memory)) continue;
    const bytes = bytesOf(memory.type, outputs.get(memory) ?? (inputs.get(memory) as Values));
    const given = inputs.get(memory);
    const start = bench.place(given ? bytesOf(memory.type, given) : new Uint8Array(bytes.length));
    arrays.set(memory, { start });
    if (outputs.has(memory))
      bench.expectations.push({ name: memory.name, start, elementBytes: elementBytes(memory.type), bytes });
  }
  const scalars = new Map(
    [...module.inputs.keys()].map((input) => [input, BigInt(inputs.get(input)?.[0] ?? 0)]),
  );
  bench.calls.push({ module, scalars, arrays, cycles: fixedCycles(module.design) });
  return bench;
}

function rowCount({ extents }: Nest): number {
  return elementCount(extents.slice(0, -1));
}

/** Where a map stands at the start of a row. */
function startOf({ offset, strides }: Affine, { extents }: Nest, row: number): number {
  let [start, rest] = [offset, row];
  for (let axis = extents.length - 2; axis >= 0; axis--) {
    start += (rest % extents[axis]) * strides[axis];
    rest = Math.floor(rest / extents[axis]);
  }
  return start;
}

function addRows(
  bench: Bench,
  { engine, nest }: Job,
  module: VerilogModule,
  addressOf: (place: Place) => number,
): void {
  const given = engine.argumentsFor(nest);
  for (let row = 0; row < rowCount(nest); row++) {
    const [scalars, arrays] = [new Map<Variable, bigint>(), new Map<Memory, Placement>()];
    for (const [parameter, argument] of given) {
      if (argument.kind === "port") {
        const { access } = argument;
        const start = addressOf(access.place) + startOf(access, nest, row) * elementBytes(access.type);
        arrays.set(parameter as Memory, { start, descends: access.strides[access.strides.length - 1] < 0 });
      } else {
        const value = argument.kind === "counter" ? startOf(argument.map, nest, row) : argument.value;
        scalars.set(parameter as Variable, BigInt(value));
      }
    }
    bench.calls.push({ module, scalars, arrays });
  }
}

/** Runs each op row by row, as a host's sequencer would. It leaves out those that need an engine with no module. */
export function hostBench(modules: ReadonlyMap<Engine, VerilogModule>, trials: readonly Trial[]): Bench {
  const bench = new Bench();
  for (const { work, operands, serial, expected } of trials) {
    if (!work.jobs.every(({ engine, nest }) => modules.has(engine) && rowCount(nest) <= MAX_ROWS)) continue;
    const starts = new Map<Place, number>();
    const addressOf = (place: Place): number => {
      if (!starts.has(place)) {
        if (typeof place === "number") starts.set(place, bench.place(operands[place]));
        else if (place === "serial")
          starts.set(place, bench.place(new Uint8Array(Uint32Array.of(serial).buffer)));
        else {
          const bytes = new Uint8Array(paddedBytes(place === "result" ? expected.length : place.bytes));
          if (place !== "result" && place.contents) bytes.set(place.contents);
          starts.set(place, bench.place(bytes));
        }
      }
      return starts.get(place) as number;
    };
    for (const job of work.jobs) addRows(bench, job, modules.get(job.engine) as VerilogModule, addressOf);
    bench.expectations.push({
      name: `bytes of ${work.call.op.name}`,
      start: addressOf("result"),
      elementBytes: 1,
      bytes: expected,
    });
  }
  return bench;
}
