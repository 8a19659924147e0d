// A kernel on a replicated placement: its loops are run while tracing, and come out as ops on whole tensors.
import { fixed } from "#ir/dtype.ts";
import type { Memory, Variable } from "#ir/loops/kernel.ts";
import { constant, fill } from "#ir/ops/sources.ts";
import { elementCount } from "#ir/shape.ts";
import type { Task } from "#ir/task.ts";
import { type Constant, elementAt } from "#ir/tensor.ts";
import { formatType } from "#ir/type.ts";
import { castTo, type Expression } from "#libraries/pymoose/expression.ts";
import type { MoosePlacement } from "#libraries/pymoose/placements.ts";
import { constantFiles } from "#libraries/pymoose/session.ts";
import { typeError } from "#python/errors.ts";
import { currentSpan } from "#python/run.ts";
import { findBatches } from "./batches.ts";
import { known } from "./numbers.ts";
import { fixedAmong, knownShape } from "./operands.ts";
import { Rows } from "./rows.ts";
import { Secret, Secrets } from "./secrets.ts";
import { type Term, Terms } from "./terms.ts";
import { type Callee, Cells, Unrolling } from "./unroll.ts";

/** A kernel with constant sizes, and what each of its parameters is given. The others start as zeros. */
export interface BoundKernel extends Callee {
  readonly operands: ReadonlyMap<Memory | Variable, Expression>;
  readonly results: readonly { readonly memory: Memory; readonly shape: readonly number[] }[];
}

/** For the floats of a kernel whose operands are all integers or bools. */
const DEFAULT_REAL = fixed(24, 40);

/** The elements of an operand, if the program spells them out. A host's constant stands for its private data. */
function publicCells(
  { op, settings, placement }: Expression,
  { type }: Memory | Variable,
): Cells | undefined {
  if (op === fill) return new Cells(() => known(type, settings.value as bigint));
  if (op !== constant || placement.placement.kind === "host") return undefined;
  return new Cells((at) => known(type, elementAt(settings.value as Constant, at)));
}

function checkShareable(name: string, { dtype, valueType, placement, at }: Expression): void {
  if (dtype?.kind !== "float" || placement.placement.kind !== "host") return;
  throw typeError(
    `${name} got ${formatType(valueType)}, but a float cannot be secret-shared. It must be fixed point.`,
    {
      code: "float-without-cast",
      notes: [{ message: `This is ${formatType(valueType)} on "${placement.placement.name}".`, at }],
      hint: "Cast it first, on the host that owns it: pm.cast(x, dtype=pm.fixed(24, 40)).",
    },
  );
}

export function* recordOnSecrets(bound: BoundKernel, placement: MoosePlacement): Task<Expression[]> {
  const { kernel, operands, results } = bound;
  const terms = new Terms(currentSpan());
  const secrets = new Secrets(terms, fixedAmong([...operands.values()]) ?? DEFAULT_REAL);
  const unrolling = new Unrolling(bound, terms, secrets, placement.placement.name);
  const inputs = new Map<Expression, [first: Term, count: number, tensor: Expression]>();

  function secretCells(operand: Expression, { type }: Memory | Variable): Cells {
    checkShareable(kernel.name, operand);
    const [dtype, count] = [secrets.dtypeOf(type), elementCount(knownShape(operand))];
    const input = inputs.get(operand) ?? [
      terms.inputs(dtype, count),
      count,
      castTo(operand, dtype, placement),
    ];
    inputs.set(operand, input);
    return new Cells((at) => new Secret(input[0] + at));
  }

  for (const parameter of kernel.parameters) {
    const operand = operands.get(parameter);
    const cells = operand
      ? (publicCells(operand, parameter) ?? secretCells(operand, parameter))
      : Cells.zeros(parameter as Memory);
    if (parameter.kind === "memory") unrolling.memories.set(parameter, cells);
    else unrolling.variables.set(parameter, cells.get(0));
  }
  yield* unrolling.run();

  const elements = results.map(({ memory, shape }) => {
    const cells = unrolling.memories.get(memory) as Cells;
    return Array.from({ length: elementCount(shape) }, (_, at) => secrets.termOf(cells.get(at), memory.type));
  });
  const batches = yield* findBatches(terms, elements);
  const files = [...operands.values()].map(({ settings }) => constantFiles.get(settings.value as Constant));
  const rows = new Rows(
    terms,
    placement,
    files.find((file) => file !== undefined),
  );
  for (const input of inputs.values()) rows.addInput(...input);
  for (const batch of batches) {
    rows.addBatch(batch);
    yield;
  }
  return results.map(({ memory, shape }, at) =>
    rows.result(elements[at], secrets.dtypeOf(memory.type), shape),
  );
}
