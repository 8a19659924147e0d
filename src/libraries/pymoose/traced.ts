// Computations that have been traced, and Moose's compiler interface to them.
import { toDot } from "#formats/dot.ts";
import type { Graph, NodeId } from "#ir/graph.ts";
import { input } from "#ir/ops/storage.ts";
import { formatGraph } from "#ir/print.ts";
import type { Task } from "#ir/task.ts";
import { asBytes, asPath, asString } from "#python/convert.ts";
import { PyDict } from "#python/dict.ts";
import { typeError, valueError } from "#python/errors.ts";
import { mapItems } from "#python/iteration.ts";
import { defineClass, type Functions } from "#python/native.ts";
import { currentRun, currentSpan, perRun } from "#python/run.ts";
import { objectType, PyBytes, PyObject, PyType, typeName, type Value } from "#python/values.ts";
import { AbstractComputation, type Trace, trace } from "./computation.ts";
import { submit } from "./fixes.ts";
import { MoosePlacement } from "./placements.ts";
import { currentSession } from "./session.ts";
import { vtypeOf } from "./vtypes.ts";

/** Moose's passes. Ours always all run, so of these only the two that print have an effect. */
const PASSES = [
  "typing",
  "deprecatedShape",
  "lowering",
  "prune",
  "networking",
  "toposort",
  "wellformed",
  "print",
  "dump",
];

/** Both `Computation` and `MooseComputation`: a call specialises either before it is lowered. */
export class TracedComputation extends PyObject {
  constructor(
    public type: PyType,
    readonly trace: Trace,
  ) {
    super();
  }
}

/** An object that only has attributes. */
class Description extends PyObject {
  override readonly attributes: Map<string, Value>;

  constructor(
    public type: PyType,
    attributes: Record<string, Value>,
  ) {
    super();
    this.attributes = new Map(Object.entries(attributes));
  }
}

export const operationType = new PyType("Operation", [objectType], "pymoose.computation.operations");
export const signatureType = new PyType("OpSignature", [objectType], "pymoose.computation.operations");

function operationsOf(graph: Graph): PyDict {
  const counters = new Map<string, number>();
  const names = Array.from({ length: graph.size }, (_, node) => {
    const { name } = graph.op(node);
    const number = counters.get(name) ?? 0;
    counters.set(name, number + 1);
    return graph.match(node, input)?.name ?? `${name}_${number}`;
  });
  const describe = (node: NodeId): Description => {
    const { op, type } = graph.signature(node);
    const byInput = (value: (operand: NodeId) => Value): PyDict =>
      PyDict.of(
        graph
          .operands(node)
          .map((operand, i) => [
            op.inputs[0].startsWith("...") ? `array${i}` : (op.inputs[i] ?? "size"),
            value(operand),
          ]),
      );
    const signature = new Description(signatureType, {
      input_types: byInput((operand) => vtypeOf(graph.type(operand))),
      return_type: vtypeOf(type),
    });
    return new Description(operationType, {
      name: names[node],
      inputs: byInput((operand) => names[operand]),
      placement_name: graph.placement(node).name,
      signature,
      return_type: vtypeOf(type),
    });
  };
  return PyDict.of(names.map((name, node) => [name, describe(node)]));
}

export const computationType: PyType = defineClass<TracedComputation>(
  "pymoose.computation.computation.Computation",
  {
    properties: {
      operations: ({ trace }) => operationsOf(trace.traced.graph),
      placements: ({ trace }) =>
        PyDict.of(
          trace.traced.graph.placements().map((placement) => [placement.name, new MoosePlacement(placement)]),
        ),
    },
  },
);

/** Bytes name a computation of this run; they are not Moose's own encoding. */
const serialised = perRun(() => new Map<string, Trace>());

function serialise({ trace }: TracedComputation): Uint8Array {
  const name = `placemat computation ${trace.traced.graph.fingerprint()}`;
  serialised().set(name, trace);
  return new TextEncoder().encode(name);
}

function deserialise(type: PyType, bytes: Uint8Array): TracedComputation {
  const found = serialised().get(new TextDecoder().decode(bytes));
  if (found) return new TracedComputation(type, found);
  throw valueError(
    "these bytes were not serialised by this run of the program, and Moose's binary formats cannot be read",
  );
}

export const mooseComputationType: PyType = defineClass<TracedComputation>("pymoose.MooseComputation", {
  methods: {
    to_bytes: (self) => new PyBytes(serialise(self)),
    "to_disk(path)": (self, path) => currentRun().files.write(asPath(path), serialise(self)),
  },
  classMethods: {
    "from_bytes(cls, bytes)": (_, bytes) => deserialise(mooseComputationType, asBytes(bytes)),
    "from_disk(cls, path)": (_, path) =>
      deserialise(mooseComputationType, currentRun().files.require(asPath(path))),
  },
  upstreamNames: "to_textual from_textual",
});

export function* checkedPasses(passes: Value): Task<string[]> {
  const names = passes === null ? [] : yield* mapItems(passes, (pass) => asString(pass, "a pass"));
  const unknown = names.find((name) => !PASSES.includes(name));
  if (unknown === undefined) return names;
  throw valueError(`there is no pass "${unknown}": the passes are ${PASSES.join(", ")}`, {
    misspelt: { name: unknown, candidates: () => PASSES },
  });
}

/** Traces it, if that has not been done. If it is never run, this trace is the one that is shown. */
function* asTraced(computation: Value): Task<TracedComputation> {
  if (computation instanceof TracedComputation) return computation;
  if (!(computation instanceof AbstractComputation))
    throw typeError(`expected a computation, not ${typeName(computation)}`);
  const made = yield* trace(computation);
  const session = currentSession();
  if (session.unevaluated.has(made.func))
    session.unevaluated.set(made.func, () => submit({ ...made, at: computation.at }));
  return new TracedComputation(computationType, made);
}

function* compile({ trace }: TracedComputation, passes: Value): Task<TracedComputation> {
  const names = yield* checkedPasses(passes);
  const { compiled } = yield* submit({ ...trace, at: currentSpan(), isQuiet: true });
  const { traced } = trace;
  for (const [position, name] of names.entries()) {
    const priced = names.slice(0, position).includes("lowering") ? compiled : undefined;
    if (name === "dump") currentRun().write("stdout", formatGraph(priced?.physical ?? traced.graph));
    if (name === "print")
      currentRun().write("stdout", yield* toDot({ ...traced, priced }, priced ? "physical" : "logical"));
  }
  return new TracedComputation(mooseComputationType, trace);
}

export const TRACER_FUNCTIONS: Functions = {
  "trace(abstract_computation)": ["Runs a computation's body, and returns its logical graph.", asTraced],
  *"trace_and_compile(abstract_computation, compiler_passes=None)"(computation, passes) {
    return yield* compile(yield* asTraced(computation), passes);
  },
};

export const SERIALISER_FUNCTIONS: Functions = {
  *"serialize_computation(computation)"(computation) {
    return new PyBytes(serialise(yield* asTraced(computation)));
  },
  "deserialize_computation(bytes_stream)": (bytes) => deserialise(computationType, asBytes(bytes)),
};

export const COMPILER_FUNCTIONS: Functions = {
  "compile_computation(computation, passes=None)": (bytes, passes) =>
    compile(deserialise(computationType, asBytes(bytes)), passes),
};
