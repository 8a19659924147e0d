import type { Span } from "#ir/diagnostic.ts";
import type { Task } from "#ir/task.ts";
import type { Traced } from "#pipeline/evaluation.ts";
import { findAttribute } from "#python/attributes.ts";
import { call, callMethod } from "#python/calls.ts";
import { stringOf } from "#python/convert.ts";
import { PyDict } from "#python/dict.ts";
import { pyError, typeError, valueError } from "#python/errors.ts";
import { BoundMethod, type Parameter, PyFunction } from "#python/functions.ts";
import { defineClass, defineFunction, type Functions } from "#python/native.ts";
import { currentSpan, perRun } from "#python/run.ts";
import { PyObject, type PyTuple, type PyType, typeName, type Value } from "#python/values.ts";
import { Argument, parameterExpression } from "./arguments.ts";
import { submit } from "./fixes.ts";
import { buildGraph } from "./graph.ts";
import { MoosePlacement, placementState } from "./placements.ts";
import { currentSession } from "./session.ts";
import { type Supply, tracing } from "./supply.ts";

export const defaults = perRun(() => ({ runtime: null as Value }));

/** A decorated function. Its body runs afresh at every trace. */
export class AbstractComputation extends PyObject {
  type = abstractComputationType;

  constructor(
    readonly func: Value,
    readonly roleMap: Value,
    readonly at: Span,
  ) {
    super();
  }
}

export interface Trace {
  readonly traced: Traced;
  readonly traceMs: number;
  /** What defined it, so that running it counts as having shown that. */
  readonly func: Value;
}

/** The name and parameters that a caller sees, through bound methods and `functools.wraps`. */
function* describe(func: Value): Task<{ name: string; parameters: Parameter[] }> {
  if (func instanceof BoundMethod) {
    const { name, parameters } = yield* describe(func.callable);
    return { name, parameters: parameters.slice(1) };
  }
  const wrapped = yield* findAttribute(func, "__wrapped__");
  if (wrapped !== undefined) return yield* describe(wrapped);
  if (func instanceof PyFunction) return { name: func.name, parameters: yield* func.parameters() };
  throw typeError(`a computation must be a Python function, not ${typeName(func)}`);
}

function namesOf(roleMap: Value): Map<string, string> {
  if (roleMap !== null && !(roleMap instanceof PyDict))
    throw typeError(`role_map must be a dict, not ${typeName(roleMap)}`);
  const nameOf = (role: Value): string => {
    const name = role instanceof MoosePlacement ? role.placement.name : stringOf(role);
    if (name === undefined) throw typeError(`role_map maps names to names, not ${typeName(role)}`);
    return name;
  };
  return new Map([...(roleMap?.entries ?? [])].map(([from, to]) => [nameOf(from), nameOf(to)]));
}

/** With a supply, the graph is specialised to that call's shapes. */
export function* trace({ func, roleMap, at }: AbstractComputation, supply?: Supply): Task<Trace> {
  const start = performance.now();
  const { name, parameters } = yield* describe(func);
  const [state, placements] = [tracing(), placementState()];
  const outer = { supply: state.supply, depth: placements.stack.length };
  state.supply = supply;
  try {
    const lengths = new Map<string, number>();
    const positional: Value[] = [];
    const keywords = new Map<string, Value>();
    for (const parameter of parameters) {
      if (!(parameter.annotation instanceof Argument)) {
        throw typeError(`parameter '${parameter.name}' does not say which host supplies it`, {
          at: parameter.at,
          hint: `Annotate it, as in ${parameter.name}: pm.Argument(alice, dtype=pm.float64).`,
        });
      }
      const expression = parameterExpression(parameter.name, parameter.annotation, parameter.at, lengths);
      if (parameter.kind === "keyword-only") keywords.set(parameter.name, expression);
      else positional.push(expression);
    }
    const returned = yield* call(func, positional, keywords.size > 0 ? keywords : undefined);
    const traced = yield* buildGraph(name, returned, namesOf(roleMap), at);
    return { traced, func, traceMs: performance.now() - start };
  } finally {
    state.supply = outer.supply;
    placements.stack.length = outer.depth;
  }
}

function* bindArguments(
  computation: AbstractComputation,
  positional: readonly Value[],
  keywords: PyDict,
): Task<PyDict> {
  const { name, parameters } = yield* describe(computation.func);
  const names = parameters.map((parameter) => parameter.name);
  if (positional.length > names.length)
    throw valueError(`${name}() takes ${names.length} arguments, but ${positional.length} were given`);
  const bound = PyDict.of(positional.map((value, position) => [names[position], value]));
  for (const [key, value] of keywords.asKeywords() ?? []) {
    if (!names.includes(key))
      throw valueError(`${name}() has no parameter '${key}'`, {
        misspelt: { name: key, candidates: () => names },
      });
    if (bound.get(key) !== undefined) throw valueError(`${name}() got argument '${key}' twice`);
    bound.set(key, value);
  }
  const missing = names.find((key) => bound.get(key) === undefined);
  if (missing !== undefined) throw valueError(`${name}() is missing argument '${missing}'`);
  return bound;
}

function declare(func: Value, roleMap: Value): AbstractComputation {
  const computation = new AbstractComputation(func, roleMap, currentSpan());
  currentSession().unevaluated.set(func, function* () {
    yield* submit({ ...(yield* trace(computation)), at: computation.at });
  });
  return computation;
}

export const abstractComputationType: PyType = defineClass<AbstractComputation>(
  "pymoose.edsl.base.AbstractComputation",
  {
    new: ["func, role_map=None", declare],
    properties: { func: (self) => self.func, role_map: (self) => self.roleMap },
    methods: {
      "with_role_map(role_map)": (self, roleMap) => new AbstractComputation(self.func, roleMap, self.at),
      *"__call__(*args, **keywords)"(self, args: PyTuple, keywords: PyDict) {
        const bound = yield* bindArguments(self, args.items, keywords);
        const { runtime } = defaults();
        if (runtime === null) {
          const hint = 'Make one first: pm.LocalMooseRuntime(["alice", "bob", "carole"]).set_default()';
          throw pyError("RuntimeError", "there is no default runtime to run this computation on", { hint });
        }
        return yield* callMethod(runtime, "evaluate_computation", [self, bound]);
      },
    },
  },
);

export const COMPUTATION_FUNCTIONS: Functions = {
  "computation(func=None, role_map=None)": [
    "Makes a function into a computation, which is traced when it is called or evaluated.",
    (func, roleMap) =>
      func === null
        ? defineFunction("computation(func)", (given) => declare(given, roleMap))
        : declare(func, roleMap),
  ],
  "set_current_runtime(runtime)": [
    "Sets the runtime on which calls to computations run.",
    (runtime) => {
      defaults().runtime = runtime;
    },
  ],
  "get_current_runtime()": ["The runtime on which calls to computations run.", () => defaults().runtime],
};
