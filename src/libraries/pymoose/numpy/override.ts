// Sends NumPy's routines here when they are given a traced value, and gives traced values an array's methods.
import { elementCount } from "#ir/shape.ts";
import { overrideRoutines } from "#libraries/numpy/core/overrides.ts";
import { call } from "#python/calls.ts";
import type { PyDict } from "#python/dict.ts";
import { unsupported } from "#python/errors.ts";
import type { NativeResult } from "#python/functions.ts";
import { defineFunctions, implement } from "#python/native.ts";
import type { Namespace, PyTuple, Value } from "#python/values.ts";
import { Expression, expressionType } from "../expression.ts";
import { ELEMENTWISE } from "./elementwise.ts";
import { REDUCTIONS } from "./reductions.ts";
import { SHAPES } from "./shapes.ts";
import { lengthsOf } from "./tracing.ts";

const ROUTINES = new Map(
  defineFunctions({ ...ELEMENTWISE, ...SHAPES, ...REDUCTIONS }).map((routine) => [routine.name, routine]),
);

const METHODS =
  "all any argmax argmin astype clip copy cumprod cumsum diagonal dot flatten max mean min prod ravel reshape squeeze std sum swapaxes trace transpose var";

function callRoutine(
  name: string,
  positional: readonly Value[],
  keywords: Namespace = new Map(),
): NativeResult {
  const routine = ROUTINES.get(name);
  if (!routine) throw unsupported(`On a traced value, NumPy's ${name}()`);
  const own = routine.parameters?.split(/\W+/);
  const stray = [...keywords.keys()].find((keyword) => !own?.includes(keyword));
  if (stray !== undefined) throw unsupported(`On a traced value, the argument '${stray}' of ${name}()`);
  return call(routine, positional, keywords.size > 0 ? keywords : undefined);
}

overrideRoutines({ owns: (value) => value instanceof Expression, call: callRoutine });

implement<Expression>(expressionType, {
  properties: { size: (self) => elementCount(lengthsOf(self)) },
  methods: Object.fromEntries(
    METHODS.split(" ").map((name) => [
      `${name}(*args, **keywords)`,
      (self: Expression, { items }: PyTuple, keywords: PyDict) =>
        callRoutine(name, [self, ...items], keywords.asKeywords()),
    ]),
  ),
});
