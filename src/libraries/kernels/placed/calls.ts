// A `@pylog` or `@jit` kernel that is called on traced values.
import type { CompiledKernel, Port, Result } from "#ir/loops/compiled.ts";
import { plainFormat } from "#ir/loops/formats.ts";
import type { Memory } from "#ir/loops/kernel.ts";
import { has } from "#ir/op.ts";
import { concatenate } from "#ir/ops/indexing.ts";
import { identity } from "#ir/ops/rearrange.ts";
import { isConcrete } from "#ir/shape.ts";
import type { Task } from "#ir/task.ts";
import { castTo, Expression, literal } from "#libraries/pymoose/expression.ts";
import { type MoosePlacement, placementFor } from "#libraries/pymoose/placements.ts";
import { typeError, valueError } from "#python/errors.ts";
import { PyFunction } from "#python/functions.ts";
import { currentRun } from "#python/run.ts";
import { PyList, PyTuple, type Value } from "#python/values.ts";
import { ArgumentType, type KernelFunction } from "../kernel-function.ts";
import { opOfKernel } from "./op.ts";
import { knownShape, recordInClear, seenType } from "./operands.ts";
import { recordOnSecrets } from "./vectorise.ts";

/** What the kernel gives a value to: an argument that it writes, or a result. */
interface Output {
  readonly port: Port;
  readonly memory: Memory;
  readonly shape: readonly number[];
}

class TracedType extends ArgumentType {
  constructor(readonly traced: Expression) {
    super(plainFormat(seenType(traced.latest).dtype), knownShape(traced.latest));
  }
}

function typeOf(value: Value): Value {
  if (value instanceof Expression) return new TracedType(value);
  if (value instanceof PyList && value.items.some((item) => item instanceof Expression))
    return new PyTuple(value.items.map(typeOf));
  if (!(value instanceof PyTuple)) return value;
  return Object.assign(new PyTuple(value.items.map(typeOf)), { type: value.type });
}

function leavesOf(result: Result): Result[] {
  return result.kind === "tuple" ? result.items.flatMap(leavesOf) : [result];
}

/** A traced value has no memory, so a store can reach only the one handle that the kernel was given. */
function checkWritable(
  { name }: CompiledKernel,
  { parameter, role }: Port,
  source: Value,
  sources: readonly Value[],
): void {
  const what = `${name} writes to ${parameter.name}`;
  if (role === "global")
    throw typeError(`${what}, but in a computation a kernel keeps no state between calls`, {
      hint: "Pass the state as a traced argument.",
    });
  if (!(source instanceof TracedType)) {
    throw typeError(`${what}, which is a NumPy array and cannot hold traced values`, {
      hint: "Make it in the computation, with pm.zeros(shape, dtype) or np.zeros_like(x).",
    });
  }
  const { op } = source.traced;
  if (has(op, "moves") && op !== identity && op !== concatenate) {
    throw valueError(`${what}, which is a view of another traced value that the stores would not reach`, {
      hint: "Give it a value of its own, as in x[1:].copy(), and use that afterwards.",
    });
  }
  if (
    sources.some((other) => other !== source && other instanceof TracedType && other.traced === source.traced)
  )
    throw valueError(`${what}, which it was also given as another argument`, {
      hint: "Pass x.copy() for one of them.",
    });
}

function outputsOf(compiled: CompiledKernel, sources: readonly Value[]): Output[] {
  const { name, ports, result, at } = compiled;
  const notes = [{ message: `${name} is defined here.`, at }];
  const foreign = ports.find(({ format }) => format !== plainFormat(format.scalar));
  if (foreign) {
    throw typeError(
      `${foreign.parameter.name} is ${foreign.format.name}, which a computation has no dtype for`,
      {
        notes,
        hint: "Let floats or integers in and out, and convert inside the kernel.",
      },
    );
  }
  if (leavesOf(result).some((leaf) => "lengths" in leaf) || !ports.every(({ shape }) => isConcrete(shape))) {
    throw typeError(
      `the shape of what ${name} returns depends on data, but a computation needs it while tracing`,
      {
        notes,
        hint: "Return an array of fixed length, with a mask or a count.",
      },
    );
  }
  const numbers = leavesOf(result).flatMap((leaf) => (leaf.kind === "number" ? leaf.memory : []));
  return ports
    .filter(({ isWritten }) => isWritten)
    .map((port) => {
      const memory = port.parameter as Memory;
      if (port.input !== undefined) checkWritable(compiled, port, sources[port.input], sources);
      return { port, memory, shape: numbers.includes(memory) ? [] : (port.shape as readonly number[]) };
    });
}

/** A node has one value, so each output is a node of its own. Those that nothing uses are dropped. */
function inClear(
  kernel: KernelFunction,
  compiled: CompiledKernel,
  operands: ReadonlyMap<unknown, Expression>,
  outputs: readonly Output[],
  placement: MoosePlacement,
): Expression[] {
  const written = kernel.function instanceof PyFunction ? kernel.function.code.doc : null;
  const doc = written?.trim().replace(/\s+/g, " ") || "A kernel that this program defines.";
  // A host's errors are placed at the call, so they quote the part of the kernel that is at fault.
  const faults = compiled.sites.map(({ at }, code) => {
    const text = currentRun().sources.get(at.source)?.slice(at.start, at.end).replace(/\s+/g, " ");
    return `In ${compiled.name}, at ${text}: ${compiled.kernel.faults[code]}`;
  });
  const quoting = { ...compiled, kernel: { ...compiled.kernel, faults } };
  return outputs.map(({ port, shape }) => {
    const value = recordInClear(opOfKernel(quoting, doc, port, shape), [...operands.values()], placement);
    return castTo(
      value,
      operands.get(port.parameter)?.dtype ?? value.dtype ?? port.parameter.type,
      placement,
    );
  });
}

export function* callPlaced(
  kernel: KernelFunction,
  args: readonly Value[],
  keywords: readonly string[],
): Task<Value> {
  const placement = placementFor();
  const { compiled, sources } = kernel.specialise(args.map(typeOf), keywords);
  const outputs = outputsOf(compiled, sources);
  const operands = new Map<Port["parameter"], Expression>();
  for (const { parameter, input } of compiled.ports) {
    if (input === undefined) continue;
    const source = sources[input];
    operands.set(
      parameter,
      source instanceof TracedType ? source.traced.latest : literal(source, placement, parameter.type),
    );
  }
  const values =
    placement.placement.kind === "replicated"
      ? yield* recordOnSecrets({ ...compiled, operands, results: outputs }, placement)
      : inClear(kernel, compiled, operands, outputs, placement);

  const handle = (input: number): Value =>
    sources[input] instanceof TracedType ? sources[input].traced : sources[input];
  for (const [at, { port }] of outputs.entries())
    if (port.input !== undefined) (handle(port.input) as Expression).successor = values[at];
  const toValue = (result: Result): Value => {
    if (result.kind === "none") return null;
    if (result.kind === "tuple") return new PyTuple(result.items.map(toValue));
    return result.kind === "input"
      ? handle(result.input)
      : values[outputs.findIndex(({ memory }) => memory === result.memory)];
  };
  return toValue(compiled.result);
}
