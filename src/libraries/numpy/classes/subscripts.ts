/** The objects that build arrays from subscripts: `np.r_`, `np.c_`, `np.mgrid`, `np.ogrid` and `np.s_`. */
import type { Task } from "#ir/task.ts";
import { unsupported } from "#python/errors.ts";
import type { NativeBody } from "#python/functions.ts";
import { Instance, PyComplex, PySlice, PyTuple, type Value } from "#python/values.ts";
import { asArray, asOperand, commonType } from "../core/coerce.ts";
import { implementClass } from "../core/define.ts";
import { numpyType } from "../core/dtypes.ts";
import type { NDArray } from "../core/ndarray.ts";
import { withRank } from "../core/views.ts";
import { arange, closedGrid, linspace, openGrid } from "../routines/creation.ts";
import { asColumns, concatenate } from "../routines/joining.ts";

function subscriptable(name: string, build: (key: Value) => ReturnType<NativeBody>): Instance {
  return new Instance(implementClass(numpyType(name), { methods: { __getitem__: (_, key) => build(key) } }));
}

/** Slices become ranges; an imaginary step is a number of points that includes the stop. */
function* operandsOf(key: Value): Task<Value[]> {
  const operands: Value[] = [];
  for (const item of key instanceof PyTuple ? key.items : [key]) {
    if (typeof item === "string") throw unsupported("A string directive in numpy.r_ or numpy.c_");
    if (!(item instanceof PySlice)) operands.push(asOperand(item));
    else if (item.step instanceof PyComplex)
      operands.push((yield* linspace(item.start ?? 0, item.stop, Math.floor(Math.abs(item.step.imag))))[0]);
    else operands.push(arange(item.start ?? 0, item.stop, item.step ?? 1, null));
  }
  return operands;
}

function* join(key: Value, lift: (array: NDArray) => NDArray, axis: number): Task<NDArray> {
  const operands = yield* operandsOf(key);
  return yield* concatenate(
    operands.map((operand) => lift(asArray(operand))),
    axis,
    commonType(operands),
  );
}

function* grid(key: Value, isOpen: boolean): Task<Value> {
  const operands = yield* operandsOf(key);
  const dtype = commonType(operands);
  const vectors = operands.map((operand) => asArray(operand, dtype));
  if (!(key instanceof PyTuple)) return vectors[0];
  return isOpen ? new PyTuple(openGrid(vectors)) : closedGrid(vectors, dtype);
}

export const subscriptables = {
  r_: subscriptable("RClass", (key) => join(key, (array) => withRank(array, 1), 0)),
  c_: subscriptable("CClass", (key) => join(key, asColumns, -1)),
  mgrid: subscriptable("MGridClass", (key) => grid(key, false)),
  ogrid: subscriptable("OGridClass", (key) => grid(key, true)),
  s_: subscriptable("IndexExpression", (key) => key),
};
