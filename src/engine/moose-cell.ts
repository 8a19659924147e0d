// Runs a cell or a file of Moose's text: inputs come from files, and results are printed.
import { importMoose, type Supplier } from "#formats/moose/import/import.ts";
import type { Wanted } from "#formats/moose/import/site.ts";
import { type Diagnostic, DiagnosticError, LimitError, type Span } from "#ir/diagnostic.ts";
import { type DType, float32 } from "#ir/dtype.ts";
import { output } from "#ir/ops/storage.ts";
import { elementCount } from "#ir/shape.ts";
import type { Task } from "#ir/task.ts";
import { elementAt, type Tensor } from "#ir/tensor.ts";
import { currentSession } from "#libraries/pymoose/session.ts";
import { conform, storedValue } from "#libraries/pymoose/supply.ts";
import type { Evaluation } from "#pipeline/evaluation.ts";
import { PyException } from "#python/errors.ts";
import { currentRun } from "#python/run.ts";
import { floatRepr, str } from "#python/text.ts";

export interface MooseOptions {
  /** Each `NAME=VALUE` gives an input its file or, for a string, its text. */
  readonly argv?: readonly string[];
  /** Whether an input that is missing is an error. Otherwise the graph is shown, and not run. */
  readonly skipsUncalled?: boolean;
}

const CHARACTERS_PER_PAUSE = 20_000;

function candidates({ host, name, dtype }: Wanted): string[] {
  const files = dtype ? [name, `${name}.npy`, `${name}.csv`] : [`${name}.txt`];
  return [...files.map((file) => `${host}/${file}`), ...files];
}

function* readTensor(wanted: Wanted, dtype: DType, path: string, at: Span): Task<Tensor | undefined> {
  try {
    const tensor = yield* storedValue(wanted.host, path, wanted.query ?? "");
    return tensor && (yield* conform(tensor, dtype, path, { at }));
  } catch (error) {
    if (!(error instanceof PyException)) throw error;
    throw new DiagnosticError({ severity: "error", code: "bad-input", message: `${yield* str(error)}.`, at });
  }
}

function fileSupplier(argv: readonly string[], missing: Omit<Diagnostic, "severity">[]): Supplier {
  return function* (wanted, at) {
    const { name, host, dtype } = wanted;
    const given = argv.findLast((argument) => argument.startsWith(`${name}=`))?.slice(name.length + 1);
    if (!dtype && given !== undefined) return given;
    for (const path of given === undefined ? candidates(wanted) : [given]) {
      const bytes = currentRun().files.read(path);
      if (bytes)
        return dtype ? yield* readTensor(wanted, dtype, path, at) : new TextDecoder().decode(bytes).trim();
    }
    const file = !dtype ? `${name}.txt` : /\.(?:npy|csv)$/.test(name) ? name : `${name}.npy or ${name}.csv`;
    const message = `${host} needs "${name}", but there is no file ${given ?? file}.`;
    missing.push({
      code: "missing-input",
      message,
      at,
      hint: "Put the file beside this one, or add it in the page.",
    });
    return undefined;
  };
}

function formatElement(tensor: Tensor, index: number): string {
  const element = elementAt(tensor, index);
  if (tensor.dtype.kind === "bool") return element ? "True" : "False";
  if (typeof element === "bigint") return `${element}`;
  if (tensor.dtype !== float32) return floatRepr(element);
  const shortest = [7, 8, 9].map((digits) => Number(element.toPrecision(digits)));
  return floatRepr(shortest.find((value) => Math.fround(value) === element) ?? element);
}

/** As Python prints `tolist()`. It comes in pieces, since the whole may be past the limit on output. */
function* formatNested(tensor: Tensor, axis = 0, first = 0): Generator<string> {
  const { shape } = tensor;
  if (shape.length === 0) return yield formatElement(tensor, first);
  const stride = elementCount(shape.slice(axis + 1));
  yield "[";
  for (let index = 0; index < shape[axis]; index++) {
    if (index > 0) yield ", ";
    if (axis === shape.length - 1) yield formatElement(tensor, first + index);
    else yield* formatNested(tensor, axis + 1, first + index * stride);
  }
  yield "]";
}

function* printResults({ traced: { graph }, outcome }: Evaluation): Task<void> {
  for (const [node, tensor] of [...(outcome?.results ?? [])].sort(([a], [b]) => a - b)) {
    const [value, key] = graph.signature(node).operandTypes;
    const label =
      graph.match(node, output)?.tag ?? `${graph.placement(node).name}/${key.kind === "string" && key.text}`;
    let text = `${label.replace(/\p{Cc}/gu, "\ufffd")} = `;
    for (const piece of value.kind === "string" ? [JSON.stringify(value.text)] : formatNested(tensor)) {
      text += piece;
      if (text.length < CHARACTERS_PER_PAUSE) continue;
      currentRun().write("stdout", text);
      text = "";
      yield;
    }
    currentRun().write("stdout", `${text}\n`);
    yield;
  }
}

export function* runMooseCell(source: string, text: string, options: MooseOptions): Task<null> {
  const start = performance.now();
  const at = { source, start: 0, end: 0 };
  const missing: Omit<Diagnostic, "severity">[] = [];
  try {
    const { inputs, ...imported } = yield* importMoose(
      source,
      text,
      fileSupplier(options.argv ?? [], missing),
    );
    if (options.skipsUncalled && missing.length > 0)
      throw new DiagnosticError({ ...missing[0], severity: "error" });
    for (const diagnostic of missing) currentRun().warn({ ...diagnostic, severity: "warning" });
    const name =
      /^(.+)\.moose$/i.exec(source)?.[1] ?? (imported.lowered ? "imported lowering" : "imported graph");
    const call = missing.length === 0 ? { inputs, storage: new Map() } : undefined;
    const request = {
      traced: { name, ...imported },
      at,
      traceMs: performance.now() - start,
      func: text,
      call,
    };
    yield* printResults(yield* currentSession().evaluate(request));
    return null;
  } catch (error) {
    if (!(error instanceof LimitError)) throw error;
    throw new DiagnosticError({ severity: "error", code: "limit", message: error.message, at });
  }
}
