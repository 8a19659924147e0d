// A function under `@pylog` or `@jit`, with the versions of it that have been compiled.
import type { Span } from "#ir/diagnostic.ts";
import { type Bindings, substituteDim } from "#ir/dim.ts";
import type { CompiledKernel, KernelRecord, Target } from "#ir/loops/compiled.ts";
import type { Format } from "#ir/loops/formats.ts";
import type { Memory, Variable } from "#ir/loops/kernel.ts";
import { type Task, wait } from "#ir/task.ts";
import type { Tensor } from "#ir/tensor.ts";
import { elementAt } from "#ir/tensor.ts";
import {
  type Argument,
  argumentOf,
  type Input,
  inputsOf,
  keyOf,
  type Recogniser,
} from "#kernels/arguments.ts";
import { compile, type Version } from "#kernels/compile.ts";
import type { Dialect } from "#kernels/dialects.ts";
import { Launch, type Program, programOf, type Tally, warningsOf } from "#kernels/launch.ts";
import { identify } from "#kernels/library/table.ts";
import type { PyDict } from "#python/dict.ts";
import { typeError } from "#python/errors.ts";
import { BoundMethod, PyFunction } from "#python/functions.ts";
import { defineClass } from "#python/native.ts";
import { currentRun, currentSpan } from "#python/run.ts";
import { spanOf } from "#python/syntax/parse.ts";
import {
  type Namespace,
  PyList,
  PyObject,
  PyRange,
  PyTuple,
  PyType,
  typeName,
  type Value,
} from "#python/values.ts";
import { asArray } from "../numpy/core/coerce.ts";
import { DataType, dtypeOf, genericType } from "../numpy/core/dtypes.ts";
import { NDArray, stridesOf } from "../numpy/core/ndarray.ts";
import { firstDataFile, markFrom } from "../numpy/core/provenance.ts";
import { isScalar } from "../numpy/core/scalars.ts";
import { currentRuntime } from "../numpy/loaders.ts";
import { Expression } from "../pymoose/expression.ts";
import { formatOf } from "./dtypes.ts";
import { currentKernelSession, MAX_RECORDED_BYTES } from "./session.ts";
import { denseBytes, overlap, scalarOf, Transfer } from "./transfer.ts";

/** Stands for an argument of which only the type is known. Without a shape it is a scalar. */
export class ArgumentType extends PyObject {
  type = argumentTypeType;
  constructor(
    readonly format: Format,
    readonly shape?: readonly number[],
  ) {
    super();
  }
}

const argumentTypeType = defineClass("ArgumentType", {});

const recognise: Recogniser = (source, isDType) => {
  if (source instanceof KernelFunction && source.function instanceof PyFunction)
    return { kind: "kernel", function: source.function, dialect: source.dialect };
  if (source instanceof ArgumentType) {
    const { format, shape } = source;
    return shape?.length
      ? { kind: "array", format, shape, strides: stridesOf(shape), source }
      : { kind: "number", format, weak: false, source };
  }
  if (source instanceof NDArray || isScalar(source)) {
    const format = formatOf(source.dtype);
    if (!format)
      throw typeError(`a kernel cannot take values of dtype ${source.dtype.name}`, {
        hint: "Convert them first, as with .astype(np.float32).",
      });
    if (!(source instanceof NDArray))
      return { kind: "number", format, weak: false, value: source.value, source };
    if (source.ndim > 0)
      return { kind: "array", format, shape: source.shape, strides: source.strides, source };
    return {
      kind: "number",
      format,
      weak: false,
      value: elementAt({ dtype: format.scalar, shape: [], bytes: denseBytes(source) }, 0),
      source,
    };
  }
  const isType =
    isDType || source instanceof DataType || (source instanceof PyType && source.extends(genericType));
  const dtype = isType ? dtypeOf(source) : undefined;
  const format = dtype && formatOf(dtype);
  return format && { kind: "format", format };
};

function isTraced(value: Value): boolean {
  return (
    value instanceof Expression ||
    ((value instanceof PyTuple || value instanceof PyList) && value.items.some(isTraced))
  );
}

/** A version that has been called. */
interface Ready extends Version {
  readonly program: Program;
  readonly compileMs: number;
  listed?: Listed;
}

/** What versions with the same code share, as the engine lists them once. */
interface Listed {
  readonly record: KernelRecord;
  readonly tallies: Map<number, Tally>;
}

/** Per key of arguments. The oldest are forgotten. */
const MAX_VERSIONS = 16;

function bindingsOf({ ports }: CompiledKernel, inputs: readonly Input[]): Bindings {
  return new Map(
    ports.flatMap((port) =>
      port.symbol ? [[port.symbol, Number(scalarOf(port, ports, inputs))] as const] : [],
    ),
  );
}

function dataFileOf({ baked }: Version, inputs: readonly Input[]): string | undefined {
  return firstDataFile(inputs.map(({ source }) => source)) ?? firstDataFile(baked);
}

function recordOf(ready: Ready, inputs: readonly Input[], bindings: Bindings): KernelRecord {
  const { compiled, compileMs } = ready;
  const [scalars, contents] = [new Map<Variable, number | bigint>(), new Map<Memory, Tensor>()];
  for (const port of compiled.ports) {
    const { parameter, input } = port;
    const array = input === undefined ? undefined : inputs[input].source;
    if (parameter.kind === "variable") scalars.set(parameter, scalarOf(port, compiled.ports, inputs));
    else if (array instanceof NDArray && array.size * array.dtype.itemsize <= MAX_RECORDED_BYTES)
      contents.set(parameter, { dtype: parameter.type, shape: array.shape, bytes: denseBytes(array) });
  }
  const dataFile = dataFileOf(ready, inputs);
  return {
    compiled,
    calledAt: currentSpan(),
    bindings,
    scalars,
    contents,
    dataFile,
    followsData: currentRun().files.hasOpenedData,
    calls: 0,
    ms: { compile: compileMs, run: 0 },
  };
}

export class KernelFunction extends PyObject {
  type = kernelType;
  override readonly attributes: Namespace = new Map();
  /** A Python function, or else one of the library's, such as an adverb. */
  readonly function: Value;
  private readonly versions = new Map<string, Ready[]>();
  private readonly listed = new Map<string, Listed>();

  constructor(
    callee: Value,
    readonly name: string,
    readonly dialect: Dialect,
    readonly target: Target = {},
  ) {
    super();
    this.function = callee;
  }

  /** Compiles it for these shapes and Python integers, without running it. `sources` are by a port's `input`. */
  specialise(
    values: readonly Value[],
    keywords: readonly string[],
  ): { compiled: CompiledKernel; sources: Value[] } {
    const pinned = (each: Argument): Argument => {
      if ("items" in each) return { ...each, items: each.items.map(pinned) };
      return typeof each.source === "object" ? each : { kind: "constant", source: each.source };
    };
    const args = this.argumentsOf(values).map(pinned);
    const { compiled, globals } = this.version(args, keywords, true, false);
    for (const diagnostic of compiled.diagnostics) currentRun().warn(diagnostic);
    return { compiled, sources: [...inputsOf(args), ...globals].map(({ source }) => source) };
  }

  *call(positional: readonly Value[], keywords: Namespace = new Map()): Task<Value> {
    // Parakeet's choice of back end.
    keywords.delete("_backend");
    let [values, names] = [[...positional, ...keywords.values()], [...keywords.keys()]];
    if (this.function instanceof PyFunction) {
      [values, names] = [[], []];
      this.function.code.signature.bind(
        this.name,
        this.function.defaults,
        positional,
        keywords.size > 0 ? keywords : undefined,
        values,
      );
    }
    if (values.some(isTraced))
      return yield* (yield* wait(import("./placed/calls.ts"))).callPlaced(this, values, names);
    const value = this.run(this.argumentsOf(values), names);
    yield;
    return value;
  }

  private argumentsOf(values: readonly Value[]): Argument[] {
    return values.map((value) =>
      argumentOf(
        value instanceof PyList || value instanceof PyRange ? asArray(value) : value,
        this.dialect,
        recognise,
      ),
    );
  }

  private version(
    args: readonly Argument[],
    keywords: readonly string[],
    staticSizes: boolean,
    overlapping: boolean,
  ): Version {
    const { name, dialect, target, function: callee } = this;
    const at: Span = callee instanceof PyFunction ? spanOf(callee.code.node) : currentSpan();
    return compile({
      name,
      callee,
      arguments: args,
      keywords,
      at,
      dialect,
      target,
      recognise,
      staticSizes,
      overlapping,
    });
  }

  /** A version that is right for these arguments. */
  private ready(
    args: readonly Argument[],
    keywords: readonly string[],
    overlapping: boolean,
  ): { ready: Ready; inputs: Input[]; bindings: Bindings } {
    const { staticSizes } = this.dialect;
    const key = `${keyOf(args, { staticSizes, overlapping })} ${keywords} ${overlapping}`;
    const [versions, given] = [this.versions.get(key) ?? [], inputsOf(args)];
    const prepare = (ready: Ready): { ready: Ready; inputs: Input[]; bindings: Bindings } => ({
      ready,
      inputs: [...given, ...ready.globals],
      bindings: bindingsOf(ready.compiled, given),
    });
    for (const ready of versions) {
      const found = prepare(ready);
      if (
        ready.compiled.conditions.every(
          (condition) => (substituteDim(condition, found.bindings) as number) >= 0,
        ) &&
        ready.isCurrent()
      )
        return found;
    }
    const start = performance.now();
    const version = this.version(args, keywords, staticSizes, overlapping);
    const ready = {
      ...version,
      program: programOf(version.compiled.kernel, currentRuntime().arena),
      compileMs: performance.now() - start,
    };
    this.versions.set(key, [ready, ...versions.slice(0, MAX_VERSIONS - 1)]);
    for (const diagnostic of version.compiled.diagnostics) currentRun().warn(diagnostic);
    return prepare(ready);
  }

  private run(args: readonly Argument[], keywords: readonly string[]): Value {
    const apart = this.ready(args, keywords, false);
    const overlapping = overlap(apart.ready.compiled, apart.inputs);
    const { ready, inputs, bindings } = overlapping ? this.ready(args, keywords, true) : apart;
    const { compiled, program } = ready;
    ready.listed ??= this.listed.get(program.text) ?? {
      record: recordOf(ready, inputs, bindings),
      tallies: new Map(),
    };
    const { record, tallies } = ready.listed;
    const launch = new Launch(currentRuntime().arena, compiled, tallies);
    const start = performance.now();
    try {
      const value = new Transfer(compiled, launch, inputs, bindings, overlapping).run(program);
      const dataFile = dataFileOf(ready, inputs);
      for (const { input, isWritten } of compiled.ports)
        if (isWritten && input !== undefined) markFrom(dataFile, inputs[input].source);
      return markFrom(dataFile, value);
    } finally {
      launch.release();
      record.ms.run += performance.now() - start;
      if (record.calls++ === 0) {
        this.listed.set(program.text, ready.listed);
        currentKernelSession().add(record, () => warningsOf(compiled, tallies));
      }
    }
  }
}

const kernelType: PyType = defineClass<KernelFunction>("kernel", {
  properties: {
    __name__: (kernel) => kernel.name,
    __doc__: (kernel) => (kernel.function instanceof PyFunction ? kernel.function.code.doc : null),
    __wrapped__: (kernel) => kernel.function,
    fn: (kernel) => kernel.function,
  },
  methods: {
    "__call__(*args, **keywords)": (kernel, args: PyTuple, keywords: PyDict) =>
      kernel.call(args.items, keywords.asKeywords()),
    "__get__(instance, owner=None)": (kernel, instance) =>
      instance === null ? kernel : new BoundMethod(kernel, instance),
    __repr__: (kernel) => `<${kernel.dialect.name} kernel ${kernel.name}>`,
  },
});

/** What a decorator makes of its argument. */
export function kernelOf(decorator: string, value: Value, dialect: Dialect, target?: Target): KernelFunction {
  const callee = value instanceof KernelFunction ? value.function : value;
  if (callee instanceof PyFunction) {
    if (callee.code.isGenerator) throw typeError(`@${decorator} cannot compile a generator`);
    return new KernelFunction(callee, callee.name, dialect, target);
  }
  const name = identify(callee);
  if (name === undefined)
    throw typeError(`@${decorator} takes a function, not a '${typeName(value)}' object`);
  return new KernelFunction(callee, name, dialect, target);
}
