// Moose's two runtimes. Both simulate their hosts here, and neither opens a socket.
import { uint64 } from "#ir/dtype.ts";
import { output, save } from "#ir/ops/storage.ts";
import type { Task } from "#ir/task.ts";
import type { Tensor } from "#ir/tensor.ts";
import { fromTensor } from "#libraries/numpy/interop.ts";
import type { Evaluation } from "#pipeline/evaluation.ts";
import { asString } from "#python/convert.ts";
import { PyDict } from "#python/dict.ts";
import { pyError, typeError, valueError } from "#python/errors.ts";
import { mapItems } from "#python/iteration.ts";
import { defineClass, type Methods } from "#python/native.ts";
import { currentSpan } from "#python/run.ts";
import { PyObject, type PyType, pair, typeName, type Value } from "#python/values.ts";
import { bind } from "./bind.ts";
import { AbstractComputation, defaults, trace } from "./computation.ts";
import { speltOutputs } from "./constants.ts";
import { submit } from "./fixes.ts";
import { MoosePlacement } from "./placements.ts";
import { dataFiles, snapshot } from "./supply.ts";
import { checkedPasses, TracedComputation } from "./traced.ts";

class MooseRuntime extends PyObject {
  /** By host. A host's map is replaced and never changed, so that an evaluation can keep the one it saw. */
  readonly storage: Map<string, ReadonlyMap<string, Tensor>>;

  constructor(
    public type: PyType,
    identities: readonly string[],
  ) {
    super();
    this.storage = new Map(identities.map((name) => [name, new Map()]));
  }

  storageOf(identity: Value): ReadonlyMap<string, Tensor> {
    const name = identityOf(identity);
    const stored = this.storage.get(name);
    if (stored) return stored;
    throw valueError(
      `this runtime has no host "${name}": its hosts are ${[...this.storage.keys()].join(", ")}`,
    );
  }

  store(identity: Value, values: Iterable<readonly [string, Tensor]>): void {
    this.storage.set(identityOf(identity), new Map([...this.storageOf(identity), ...values]));
  }
}

function identityOf(value: Value): string {
  return value instanceof MoosePlacement ? value.placement.name : asString(value, "an identity");
}

function entriesOf(mapping: Value, what: string): [Value, Value][] {
  if (mapping === null || mapping instanceof PyDict) return [...(mapping?.entries ?? [])];
  throw typeError(`${what} must be a dict, not ${typeName(mapping)}`);
}

function toArray(tensor: Tensor): Value {
  return fromTensor(
    tensor.dtype.kind === "ring" ? { ...tensor, dtype: uint64 } : tensor,
    dataFiles.get(tensor),
  );
}

/** Stores what the computation saved, and returns its outputs by tag. */
function collect(
  runtime: MooseRuntime,
  { traced: { graph }, outcome }: Evaluation,
  dataFile?: string,
): PyDict {
  const outputs = new PyDict();
  for (const [node, tensor] of [...(outcome?.results ?? [])].sort(([a], [b]) => a - b)) {
    if (dataFile !== undefined) dataFiles.set(tensor, dataFile);
    const key = graph.match(node, save) && graph.signature(node).operandTypes[1];
    if (key?.kind === "string") runtime.store(graph.placement(node).name, [[key.text as string, tensor]]);
    else outputs.set(graph.match(node, output)?.tag ?? null, toArray(tensor));
  }
  for (const [node, value] of speltOutputs(graph)) outputs.set(graph.match(node, output)?.tag ?? null, value);
  return outputs;
}

function* evaluate(
  runtime: MooseRuntime,
  computation: Value,
  given: Value,
): Task<{ outputs: PyDict; evaluation: Evaluation }> {
  if (!(computation instanceof AbstractComputation || computation instanceof TracedComputation)) {
    throw typeError(`expected a computation, not ${typeName(computation)}`, {
      hint: "Decorate the function with @pm.computation.",
    });
  }
  const at = currentSpan();
  const named = entriesOf(given, "arguments").map(
    ([name, value]) => [asString(name, "an argument's name"), value] as const,
  );
  const supply = { arguments: new Map(named), storage: new Map(runtime.storage) };
  const made =
    computation instanceof TracedComputation ? computation.trace : yield* trace(computation, supply);
  const stranger = made.traced.hosts.find((host) => !runtime.storage.has(host));
  if (stranger !== undefined) {
    throw pyError(
      "RuntimeError",
      `the computation uses the host "${stranger}", but this runtime has only ${[...runtime.storage.keys()].join(", ")}`,
    );
  }
  const { traced, inputs, dataFile } = yield* bind(made.traced, supply);
  const evaluation = yield* submit({
    ...made,
    traced,
    at,
    call: { inputs, storage: supply.storage },
  });
  return { outputs: collect(runtime, evaluation, dataFile), evaluation };
}

const COMMON: Methods<MooseRuntime> = {
  set_default: (self) => {
    defaults().runtime = self;
  },
  "read_value_from_storage(identity, key: str)": (self, identity, key: string) => {
    const stored = self.storageOf(identity);
    const tensor = stored.get(key);
    if (tensor) return toArray(tensor);
    throw pyError("KeyError", key, {
      message: `${identityOf(identity)} has stored nothing under "${key}".`,
      hint: "A pm.save happens only if the computation returns it.",
    });
  },
  "write_value_to_storage(identity, key: str, value)": (self, identity, key: string, value) =>
    self.store(identity, [[key, snapshot(value, "a stored value")]]),
};

export const localRuntimeType: PyType = defineClass<MooseRuntime>("pymoose.runtime.LocalMooseRuntime", {
  doc: "Simulated hosts, each with a storage of its own that outlives runs.",
  subclassable: true,
  new: [
    "identities, storage_mapping=None",
    function* (identities, storageMapping) {
      const runtime = new MooseRuntime(localRuntimeType, yield* mapItems(identities, identityOf));
      for (const [identity, values] of entriesOf(storageMapping, "storage_mapping")) {
        const entries = entriesOf(values, "a host's storage");
        runtime.store(
          identity,
          entries.map(([key, value]) => [asString(key, "a storage key"), snapshot(value, "a stored value")]),
        );
      }
      return runtime;
    },
  ],
  methods: {
    ...COMMON,
    *"evaluate_computation(computation, arguments=None, compiler_passes=None)"(
      self,
      computation,
      given,
      passes,
    ) {
      yield* checkedPasses(passes);
      return (yield* evaluate(self, computation, given)).outputs;
    },
    *"evaluate_compiled(comp_bin, arguments=None)"(self, computation, given) {
      return (yield* evaluate(self, computation, given)).outputs;
    },
  },
});

export const grpcRuntimeType: PyType = defineClass<MooseRuntime>("pymoose.runtime.GrpcMooseRuntime", {
  doc: "Simulated like the local runtime; the addresses are not used. It returns outputs and timings.",
  new: [
    "identities",
    function* (identities) {
      return new MooseRuntime(grpcRuntimeType, yield* mapItems(identities, identityOf));
    },
  ],
  methods: {
    ...COMMON,
    *"evaluate_computation(computation, arguments=None)"(self, computation, given) {
      const { outputs, evaluation } = yield* evaluate(self, computation, given);
      const microseconds = Math.ceil(1000 * (evaluation.ms.run - evaluation.ms.shadow));
      return pair(outputs, PyDict.of([...self.storage.keys()].map((host) => [host, microseconds])));
    },
  },
});
