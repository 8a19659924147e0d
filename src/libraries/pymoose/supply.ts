// Where a computation's inputs come from: the arguments of a call, the hosts' storage, and the document's files.

import { FormatError } from "#formats/format-error.ts";
import { type DType, float64, int64, uint64 } from "#ir/dtype.ts";
import { cast } from "#ir/ops/conversions.ts";
import { type Task, wait } from "#ir/task.ts";
import type { Tensor } from "#ir/tensor.ts";
import { dataFileOf, isNumPyValue, NDArray, toTensor } from "#libraries/numpy/interop.ts";
import { stringOf } from "#python/convert.ts";
import { type ErrorDetails, pyError, typeError, valueError } from "#python/errors.ts";
import { currentRun, perRun } from "#python/run.ts";
import { typeName, type Value } from "#python/values.ts";
import { isLiteral } from "./expression.ts";
import { currentSession } from "./session.ts";

/** What a call offers to its computation. */
export interface Supply {
  readonly arguments: ReadonlyMap<string, Value>;
  readonly storage: ReadonlyMap<string, ReadonlyMap<string, Tensor>>;
}

/** The supply of the call whose computation is being traced. */
export const tracing = perRun(() => ({ supply: undefined as Supply | undefined }));

/** Arguments that a library gives to every call, such as the weights of a model that has an owner. */
export const presets = perRun(() => new Map<string, Value>());

/** The data file that each tensor derives from. */
export const dataFiles = new WeakMap<Tensor, string>();

export function snapshot(value: Value, what: string, dtype?: DType): Tensor {
  if (!isLiteral(value)) throw typeError(`${what} must be an array or a number, not ${typeName(value)}`);
  // Plain Python integers have no dtype of their own, and take the one that is asked for.
  const natural = toTensor(value);
  const adapts =
    dtype &&
    !isNumPyValue(value) &&
    (dtype.kind === "float" || (natural.dtype.kind === "int" && dtype.kind === "int"));
  const tensor = adapts ? toTensor(value, dtype) : natural;
  const file = dataFileOf(value);
  if (file !== undefined) dataFiles.set(tensor, file);
  return tensor;
}

export function shapeOfValue(value: Value, what: string): readonly number[] {
  return (value instanceof NDArray ? value : snapshot(value, what)).shape;
}

/** Moose converts nothing. We convert only to float64, and from 64-bit integers to the ring. */
export function* conform(tensor: Tensor, dtype: DType, what: string, details: ErrorDetails): Task<Tensor> {
  if (tensor.dtype === dtype) return tensor;
  if (dtype === float64 || (dtype.kind === "ring" && (tensor.dtype === uint64 || tensor.dtype === int64))) {
    return yield* currentSession().runtime.evaluate(cast, { dtype }, [tensor]);
  }
  const hint = `Convert it with .astype(np.${dtype.kind === "ring" ? "uint64" : dtype.name}), or declare the dtype that it has.`;
  throw pyError(
    "RuntimeError",
    `${what} is ${tensor.dtype.name}, but the computation expects ${dtype.name}`,
    { ...details, hint },
  );
}

export function textArgument(value: Value, name: string): string {
  const text = stringOf(value);
  if (text !== undefined) return text;
  throw typeError(`argument '${name}' must be a string, not ${typeName(value)}`);
}

function selectedColumns(query: string): string[] | undefined {
  if (query === "") return undefined;
  try {
    const columns: unknown = JSON.parse(query).select_columns;
    if (Array.isArray(columns) && columns.every((column) => typeof column === "string")) return columns;
  } catch {
    // Reported below, like any other query that is not of the one form.
  }
  throw valueError('a query must look like {"select_columns": ["age", "income"]}');
}

/** By a file's bytes, which the page keeps between runs, and then by query. */
const parsed = new WeakMap<Uint8Array, Map<string, Tensor>>();

function* readFile(key: string, query: string): Task<Tensor | undefined> {
  const bytes = currentRun().files.read(key);
  if (!bytes) return undefined;
  const known = parsed.get(bytes) ?? new Map<string, Tensor>();
  parsed.set(bytes, known);
  try {
    const tensor =
      known.get(query) ??
      (/\.npy$/i.test(key)
        ? (yield* wait(import("#formats/npy.ts"))).readNpyTensor(bytes)
        : yield* (yield* wait(import("#formats/csv.ts"))).readCsvTensor(bytes, selectedColumns(query)));
    known.set(query, tensor);
    dataFiles.set(tensor, key);
    return tensor;
  } catch (error) {
    throw error instanceof FormatError ? valueError(`${key}: ${error.message}`) : error;
  }
}

/** A host's stored value, or else the document's file of that name. */
export function* storedValue(
  host: string,
  key: string,
  query: string,
  supply = tracing().supply,
): Task<Tensor | undefined> {
  const stored = supply?.storage.get(host)?.get(key);
  if (stored && query !== "")
    throw valueError(`a query works on CSV files, but "${key}" is an array in ${host}'s storage`);
  return stored ?? (yield* readFile(key, query));
}
