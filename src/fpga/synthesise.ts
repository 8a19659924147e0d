// From a kernel to a scheduled and bound design.
import type { Diagnostic } from "#ir/diagnostic.ts";
import type { Task } from "#ir/task.ts";
import { Arrays } from "./build/arrays.ts";
import { type Change, Directives } from "./build/directives.ts";
import { type Plan, planLoops } from "./build/plan.ts";
import { type Prepared, prepare } from "./build/prepare.ts";
import { Statements } from "./build/statements.ts";
import { narrow, prune, shapeSums } from "./build/tidy.ts";
import { kindOf, Values } from "./build/values.ts";
import type { Design, Loop, Operation, Process, Region, Register, SourceLoop } from "./design.ts";
import { blocksOf, inputsOf, loopsOf, operationsOf } from "./regions.ts";
import { bindPorts, bindUnits } from "./schedule/bind.ts";
import { findProcesses } from "./schedule/dataflow.ts";
import type { Surroundings } from "./schedule/dependence.ts";
import { countHolds } from "./schedule/lifetimes.ts";
import { overlapPipelines } from "./schedule/overlap.ts";
import { muchWritten } from "./schedule/resources.ts";
import { Scheduler } from "./schedule/schedule.ts";
import type { Subject } from "./subject.ts";
import type { Target } from "./target.ts";

export interface Synthesis {
  readonly design: Design;
  /** For the pragmas that had no effect. */
  readonly warnings: readonly Diagnostic[];
  readonly plan: Plan;
  /** The trips of each loop that was unrolled in full. */
  readonly unrolled: ReadonlyMap<SourceLoop, number>;
}

function processesOf(body: readonly Region[], directives: Directives): Process[] | undefined {
  const pragma = directives.on("dataflow");
  const found = pragma && findProcesses(body);
  if (typeof found !== "string") return found;
  directives.ignore(pragma, found);
  return undefined;
}

/** Rebuilt sums may have left operands with larger numbers than their users. */
function renumber(operations: readonly Operation[], inputs: readonly Operation[]): void {
  const loose = new Set([...inputs, ...operations.flatMap(inputsOf).filter(({ block }) => !block)]);
  for (const [id, operation] of [...loose, ...operations].entries()) operation.id = id;
}

/** With these pragmas added to the source's. */
export function* synthesiseWith(prepared: Prepared, changes: readonly Change[]): Task<Synthesis> {
  const { subject, target } = prepared;
  const { habits, predicts } = target.costs;
  const directives = new Directives(subject, changes);
  const plan = planLoops(prepared, directives);
  const arrays = new Arrays(prepared, directives, plan);
  const storages = [...arrays.storages.values()];
  const values = new Values(arrays.storages, habits);
  const { circuit, slots, accesses } = values;

  circuit.open(false, new Set());
  const inputs = subject.kernel.parameters.flatMap((variable) => {
    if (variable.kind !== "variable") return [];
    const input = circuit.emit("input", [], kindOf(variable.type), { variable }, -1);
    input.name = variable.name;
    slots.declare(variable, kindOf(variable.type), input);
    return [input];
  });
  const statements = new Statements(prepared, plan, directives, values);
  statements.block(prepared.body);
  slots.flush(new Set(storages.filter(({ role }) => role !== "local").map(({ memory }) => memory)));
  const body = circuit.close();
  yield;
  prune(body, accesses.overwritten, circuit.count);
  narrow(body, circuit);
  if (habits.balancesSums || habits.fusesMultiplyAdd) shapeSums(body, circuit, habits, target.device);

  const surroundingsOf = (loop?: Loop): Surroundings => ({
    habits,
    records: accesses.records,
    test: loop?.test,
    inductions: loop && statements.inductions.get(loop),
    pragmas: loop?.pipeline
      ? [...loop.sources, undefined].flatMap((source) => directives.allOn("dependence", source))
      : [],
  });
  const pipelines = [
    plan.pipeline ? body : [],
    ...loopsOf(body).map((loop) => (loop.pipeline ? loop.body : [])),
  ];
  const scheduler = new Scheduler(target, surroundingsOf, muchWritten(blocksOf(pipelines.flat())));
  yield* scheduler.regions(body, true, undefined, plan.pipeline);

  const processes = habits.overlapsCalls ? processesOf(body, directives) : undefined;
  if (habits.pipelineCall > 0 && !processes) overlapPipelines(body);
  const units = bindUnits(processes?.map(({ regions }) => regions) ?? [body], scheduler.seats);
  const intervals = new Map(loopsOf(body).map((loop) => [loop.body[0], loop.pipeline?.ii]));
  bindPorts(
    body,
    scheduler.seats,
    habits,
    ({ block, cycle }) =>
      cycle % (intervals.get(block as Region) ?? plan.pipeline?.ii ?? Number.POSITIVE_INFINITY),
  );
  countHolds(body, circuit.count, habits, plan.pipeline);

  const operations = operationsOf(body);
  const registers = [...new Set(operations.flatMap(({ register }): Register | [] => register ?? []))];
  for (const register of registers) register.storage?.registers.set(register.index as number, register);
  for (const { banks } of storages) if (banks.every(({ ports }) => ports.length === 0)) banks.length = 0;
  renumber(operations, inputs);
  const { pipeline } = plan;
  const design = {
    name: subject.kernel.name,
    target,
    body,
    inputs,
    registers,
    storages,
    units,
    pipeline,
    processes,
  };
  return {
    design: { ...design, adapters: arrays.adapters(), modules: prepared.modules },
    warnings: directives.warnings(predicts),
    plan,
    unrolled: statements.unrolled,
  };
}

export function* synthesise(subject: Subject, target: Target): Task<Synthesis> {
  return yield* synthesiseWith(prepare(subject, target), []);
}
