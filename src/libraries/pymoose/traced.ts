// Computations that have been traced, and Moose's compiler interface to them.
import { FormatError } from "#formats/format-error.ts";
import { isMooseText } from "#formats/moose/detect.ts";
import { DiagnosticError } from "#ir/diagnostic.ts";
import type { Graph, NodeId } from "#ir/graph.ts";
import { input } from "#ir/ops/storage.ts";
import { formatGraph } from "#ir/print.ts";
import { type Task, wait } from "#ir/task.ts";
import { asBytes, asPath, asString } from "#python/convert.ts";
import { PyDict } from "#python/dict.ts";
import { pyError, typeError, valueError } from "#python/errors.ts";
import { mapItems } from "#python/iteration.ts";
import { defineClass, type Functions } from "#python/native.ts";
import { currentRun, currentSpan, perRun } from "#python/run.ts";
import { objectType, PyBytes, PyObject, PyType, typeName, type Value } from "#python/values.ts";
import { AbstractComputation, type Trace, trace } from "./computation.ts";
import { submit } from "./fixes.ts";
import { MoosePlacement } from "./placements.ts";
import { currentSession } from "./session.ts";
import { vtypeOf } from "./vtypes.ts";

/** Moose's passes. Ours always all run, so these only choose what is printed, and the form of the text. */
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
    /** The Moose text that it was read from. */
    readonly text?: string,
    /** Whether its passes included lowering, so that its text is host ops. */
    readonly isLowered = false,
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

/** What this run has serialised keeps its spans when it is read back. */
const serialised = perRun(() => new Map<string, Trace>());

function* toBytes({ trace, text }: TracedComputation): Task<Uint8Array> {
  const written = text ?? (yield* wait(import("#formats/moose/serialise.ts"))).serialise(trace.traced);
  serialised().set(written, trace);
  return new TextEncoder().encode(written);
}

/** Its ops all point at the call that read it. */
function* fromText(type: PyType, text: string): Task<TracedComputation> {
  const { importMoose } = yield* wait(import("#formats/moose/import/import.ts"));
  const at = currentSpan();
  try {
    const { graph, hosts, lowered } = yield* importMoose("", text);
    const traced = { name: "imported", graph, hosts, lowered, spans: Array(graph.size).fill(at) };
    return new TracedComputation(type, { traced, traceMs: 0, func: text }, text);
  } catch (error) {
    if (!(error instanceof DiagnosticError)) throw error;
    const { at: place, message } = error.diagnostic;
    throw pyError(
      "RuntimeError",
      `line ${text.slice(0, place.start).split("\n").length} of the text: ${message}`,
    );
  }
}

function* fromBytes(type: PyType, bytes: Uint8Array): Task<TracedComputation> {
  const text = new TextDecoder().decode(bytes);
  if (isMooseText(text)) return yield* fromText(type, text);
  const known = serialised().get(text);
  if (known) return new TracedComputation(type, known);
  const { deserialise, isSerialised } = yield* wait(import("#formats/moose/serialise.ts"));
  if (!isSerialised(text)) {
    throw valueError("these bytes are not a computation that Placemat serialised, nor Moose's text", {
      hint: 'Convert Moose\'s binary formats with: elk compile FILE --input-format msgpack --passes ""',
    });
  }
  try {
    const read = deserialise(text);
    const traced = { ...read, spans: Array(read.graph.size).fill(currentSpan()) };
    return new TracedComputation(type, { traced, traceMs: 0, func: text });
  } catch (error) {
    throw error instanceof FormatError ? valueError(error.message) : error;
  }
}

function* toText({ trace, text, isLowered }: TracedComputation): Task<string> {
  if (text !== undefined && (trace.traced.lowered || !isLowered)) return text;
  const { exportMoose } = yield* wait(import("#pipeline/moose-export.ts"));
  const request = { form: isLowered ? "moose-physical" : "moose", withData: true } as const;
  return (yield* exportMoose(trace, currentSession().runtime, request, "arguments")).text;
}

export const mooseComputationType: PyType = defineClass<TracedComputation>("pymoose.MooseComputation", {
  methods: {
    to_textual: toText,
    *to_bytes(self) {
      return new PyBytes(yield* toBytes(self));
    },
    *"to_disk(path)"(self, path) {
      currentRun().files.write(asPath(path), yield* toBytes(self));
    },
  },
  classMethods: {
    "from_textual(cls, text: str)": (_, text: string) => fromText(mooseComputationType, text),
    "from_bytes(cls, bytes)": (_, bytes) => fromBytes(mooseComputationType, asBytes(bytes)),
    "from_disk(cls, path)": (_, path) =>
      fromBytes(mooseComputationType, currentRun().files.require(asPath(path))),
  },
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

function* compile({ trace, text }: TracedComputation, passes: Value): Task<TracedComputation> {
  const names = yield* checkedPasses(passes);
  const { compiled } = yield* submit({ ...trace, at: currentSpan(), isQuiet: true });
  const { traced } = trace;
  for (const [position, name] of names.entries()) {
    const priced = names.slice(0, position).includes("lowering") ? compiled : undefined;
    if (name === "dump") currentRun().write("stdout", formatGraph(priced?.physical ?? traced.graph));
    if (name === "print") {
      const { toDot } = yield* wait(import("#formats/dot.ts"));
      currentRun().write("stdout", yield* toDot({ ...traced, priced }, priced ? "physical" : "logical"));
    }
  }
  return new TracedComputation(
    mooseComputationType,
    trace,
    text,
    passes === null || names.includes("lowering"),
  );
}

export const TRACER_FUNCTIONS: Functions = {
  "trace(abstract_computation)": ["Runs a computation's body, and returns its logical graph.", asTraced],
  *"trace_and_compile(abstract_computation, compiler_passes=None)"(computation, passes) {
    return yield* compile(yield* asTraced(computation), passes);
  },
};

export const SERIALISER_FUNCTIONS: Functions = {
  *"serialize_computation(computation)"(computation) {
    return new PyBytes(yield* toBytes(yield* asTraced(computation)));
  },
  "deserialize_computation(bytes_stream)": (bytes) => fromBytes(computationType, asBytes(bytes)),
};

export const COMPILER_FUNCTIONS: Functions = {
  *"compile_computation(computation, passes=None)"(bytes, passes) {
    return yield* compile(yield* fromBytes(computationType, asBytes(bytes)), passes);
  },
};
