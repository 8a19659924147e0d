import { float64 } from "#ir/dtype.ts";
import { Builder } from "#ir/loops/builder.ts";
import * as e from "#ir/loops/expressions.ts";
import type { Expression, MathFunction } from "#ir/loops/kernel.ts";
import { exp, log } from "#ir/loops/library/elementary.ts";
import { type Callee, F64 } from "./instructions.ts";
import type { ModuleWriter } from "./module.ts";
import { Scalars } from "./scalars.ts";
import { plainServices } from "./services.ts";
import { Statements } from "./statements.ts";

function written(module: ModuleWriter, formula: (b: Builder, x: Expression) => Expression): Callee {
  const scalars = new Scalars(module, module.routine([F64], [F64]));
  const x = e.variable("x", float64);
  scalars.locals.set(x, scalars.routine.parameters);
  const { body } = Builder.kernel(formula.name, [x], (b) => b.assign(x, formula(b, x)));
  new Statements(scalars, () => plainServices([]), false).write(body);
  scalars.routine.emit(scalars.word(x));
  return scalars.routine;
}

/** They are JavaScript's, except that a user's kernel has the two commonest in its own module. */
export function mathematicsOf(module: ModuleWriter, name: MathFunction, arity: number): Callee {
  if (module.isUsers && (name === "exp" || name === "log"))
    return module.once(name, () => written(module, name === "exp" ? exp : log));
  return module.import({ name, parameterTypes: new Array(arity).fill(F64), resultTypes: [F64] });
}
