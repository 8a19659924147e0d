// Calling a defined op: at once on arrays, and otherwise as part of a computation.
import type { Span } from "#ir/diagnostic.ts";
import { type DType, float64 } from "#ir/dtype.ts";
import { inferType, TypeFault } from "#ir/op.ts";
import { isConcrete } from "#ir/shape.ts";
import type { Task } from "#ir/task.ts";
import { formatType, type TensorType, tensorType } from "#ir/type.ts";
import { recordInClear, seenType, type UserOp } from "#libraries/kernels/placed/operands.ts";
import { recordOnSecrets } from "#libraries/kernels/placed/vectorise.ts";
import { broadcastTo } from "#libraries/numpy/core/views.ts";
import { dataFileOf, fromTensor, isNumPyValue, type NDArray, toTensor } from "#libraries/numpy/interop.ts";
import { currentRuntime } from "#libraries/numpy/loaders.ts";
import { asExpression, Expression } from "#libraries/pymoose/expression.ts";
import { unknownShape } from "#libraries/pymoose/indexing.ts";
import { placementFor } from "#libraries/pymoose/placements.ts";
import { itemsOf } from "#python/convert.ts";
import { valueError } from "#python/errors.ts";
import { normaliseInt } from "#python/numbers.ts";
import { PyFloat, PyTuple, type Value } from "#python/values.ts";
import type { Call } from "#runtime/runtime.ts";
import { wholeKernel } from "#runtime/whole-kernel.ts";
import { Binding } from "./binding.ts";
import { recordContraction } from "./contraction.ts";
import { type Assignment, type Definition, nameOf, type Settings } from "./definition.ts";
import { identityOf } from "./functions.ts";
import { listCall } from "./listing.ts";
import { opOf } from "./op.ts";
import { namesIn, valueAt } from "./subscripts.ts";

function typeOf(value: Value): TensorType {
  if (value instanceof Expression) return seenType(value);
  const { dtype, shape } = toTensor(value);
  return tensorType(dtype, shape);
}

function isBareNumber(value: Value): boolean {
  return !(value instanceof Expression || isNumPyValue(value) || itemsOf(value));
}

/** An output that the caller leaves out has the extents of its loops, and starts from its reduction's identity. */
function freshOutput(
  definition: Definition,
  settings: Settings,
  binding: Binding,
  { target, reduction }: Assignment,
  like: DType,
): NDArray {
  const { type, sizes, name } = definition.operands[binding.positionOf(target)];
  const shape = binding.subscriptsOf(target).map((subscript, axis) => {
    const extent = binding.findExtent(namesIn(subscript, "dimension")[0]);
    const isSized =
      axis < sizes.length && namesIn(sizes[axis], "symbol").every((symbol) => binding.symbols.has(symbol));
    return extent === undefined && isSized ? valueAt(sizes[axis], binding.symbols) : extent;
  });
  if (shape.some((length) => length === undefined || (typeof length === "number" && length < 0)))
    throw new TypeFault(
      `cannot tell the shape of ${name} from its inputs`,
      [],
      "Pass the output's first value, as in outs=[np.zeros(n)].",
    );
  const lengths = shape as readonly number[];
  if (!isConcrete(lengths)) throw unknownShape(`the shape of ${name}`);
  const dtype = binding.findType(type) ?? like;
  const start = identityOf(reduction ? nameOf(reduction.callee, settings) : "add", dtype);
  return broadcastTo(
    fromTensor(toTensor(typeof start === "number" ? new PyFloat(start) : normaliseInt(start), dtype)),
    lengths,
  );
}

/** Gives Python's own numbers the types that the others settle, and makes the outputs that are missing. */
function completed(definition: Definition, settings: Settings, given: readonly Value[]): Value[] {
  const types = given.map((value) => (isBareNumber(value) ? undefined : typeOf(value)));
  const settled = new Binding(definition, settings, types);
  const operands = given.map((value, position) => {
    const wanted = types[position] ? undefined : settled.findType(definition.operands[position].type);
    const fits = wanted && (wanted.kind === "float" || !(value instanceof PyFloat));
    return fits ? fromTensor(toTensor(value, wanted)) : value;
  });
  if (operands.length === definition.operands.length) return operands;
  if (types.some((type) => type?.shape === null)) throw unknownShape("the shape of an operand");
  const known = operands.map(typeOf);
  const binding = new Binding(definition, settings, known);
  const like = known[0]?.dtype ?? float64;
  return [
    ...operands,
    ...definition.assignments.map((each) => freshOutput(definition, settings, binding, each, like)),
  ];
}

function callOf({ op, attributes }: UserOp, operandTypes: readonly TensorType[]): Call {
  return { op, attributes, operandTypes, type: inferType(op, operandTypes, attributes) };
}

function* eagerly(call: Call, operands: readonly Value[], at: Span): Task<Value> {
  const [tensors, dataFile] = [
    operands.map((operand) => toTensor(operand)),
    dataFileOf(new PyTuple(operands)),
  ];
  const start = performance.now();
  const result = yield* currentRuntime().evaluate(call.op, call.attributes, tensors);
  listCall(call, at, tensors, dataFile, performance.now() - start);
  return fromTensor(result, dataFile);
}

function* traced(
  call: Call,
  given: readonly Value[],
  shortcut: (operands: readonly Expression[]) => Expression | undefined,
): Task<Value> {
  const placement = placementFor();
  const operands = given.map((operand) => asExpression(operand, placement));
  if (placement.placement.kind !== "replicated") return recordInClear(call, operands, placement);
  const { shape } = call.type as TensorType;
  if (!isConcrete(shape) || !operands.every((operand) => isConcrete(seenType(operand).shape)))
    throw unknownShape("the shape of an operand");
  const direct = shortcut(operands);
  if (direct) return direct;
  const { kernel, operands: memories, result } = wholeKernel(call);
  const bound = new Map(memories.map((memory, position) => [memory, operands[position]]));
  return (yield* recordOnSecrets(
    { kernel, operands: bound, results: [{ memory: result, shape }] },
    placement,
  ))[0];
}

/** `given` is the inputs, and then all of the outputs or none. They are left as they are. */
export function* callDefinition(
  definition: Definition,
  settings: Settings,
  given: readonly Value[],
  at: Span,
): Task<Value> {
  let calls: Call[];
  let operands = given;
  try {
    operands = completed(definition, settings, given);
    const types = operands.map(typeOf);
    calls = definition.assignments.map((_, output) => callOf(opOf(definition, settings, output), types));
  } catch (error) {
    if (!(error instanceof TypeFault)) throw error;
    const notes = error.blamed.flatMap((position) => {
      const operand = operands[position];
      const { name } = definition.operands[position];
      return operand instanceof Expression
        ? { message: `Its ${name} is ${formatType(operand.valueType)}, from here.`, at: operand.at }
        : [];
    });
    throw valueError(`${definition.name} ${error.message}`, {
      code: "type-mismatch",
      hint: error.hint,
      notes,
    });
  }
  const isTraced = operands.some((operand) => operand instanceof Expression);
  const results: Value[] = [];
  for (const [output, call] of calls.entries()) {
    const asProduct = (values: readonly Expression[]): Expression | undefined =>
      recordContraction(definition, settings, output, values);
    results.push(yield* isTraced ? traced(call, operands, asProduct) : eagerly(call, operands, at));
  }
  return results.length === 1 ? results[0] : new PyTuple(results);
}
