import type { MathFunction } from "#ir/loops/kernel.ts";
import { type Expansion, expansionOf } from "#ir/loops/library/elementary.ts";
import { type Callee, F64 } from "./instructions.ts";
import type { ModuleWriter } from "./module.ts";
import { Scalars } from "./scalars.ts";
import { plainServices } from "./services.ts";
import { Statements } from "./statements.ts";

function written(module: ModuleWriter, { x, body }: Expansion): Callee {
  const scalars = new Scalars(module, module.routine([F64], [F64]));
  scalars.locals.set(x, scalars.routine.parameters);
  new Statements(scalars, () => plainServices([]), false).write(body);
  scalars.routine.emit(scalars.word(x));
  return scalars.routine;
}

/** Functions are JavaScript's, except that a user's kernel has the two commonest in its own module. */
export function ownVersionOf(module: ModuleWriter, name: MathFunction): Expansion | undefined {
  return module.isUsers ? expansionOf(name) : undefined;
}

export function mathematicsOf(module: ModuleWriter, name: MathFunction, arity: number): Callee {
  const own = ownVersionOf(module, name);
  if (own) return module.once(name, () => written(module, own));
  return module.import({ name, parameterTypes: new Array(arity).fill(F64), resultTypes: [F64] });
}
