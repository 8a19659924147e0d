import { FORMATS, type HardwareFormat, type Writer } from "#engine/hardware/formats.ts";
import { planOf } from "#engine/hardware/hosts.ts";
import { kernelTarget } from "#engine/hardware/targets.ts";
import { Dossier } from "#engine/insight/dossier.ts";
import type { EvaluationSummary } from "#engine/results.ts";
import { FormatError } from "#formats/format-error.ts";
import { NotHardware } from "#fpga/refusal.ts";
import { resolveTarget, TargetError } from "#fpga/target.ts";
import type { Task } from "#ir/task.ts";
import { drive } from "#ir/task.ts";
import { chooseExport } from "./choose.ts";
import { formatDiagnostic, printable } from "./diagnostics.ts";
import type { Execution } from "./execute.ts";
import { writeInto } from "./folders.ts";
import { checkedSettings, type HardwareOptions } from "./hardware-options.ts";
import { UsageError } from "./usage.ts";

interface EmitOptions extends HardwareOptions {
  readonly to: "hls" | "verilog";
  readonly name?: string;
  readonly host?: string;
  readonly out?: string;
  readonly withData?: boolean;
}

interface Written {
  readonly text: string;
  /** By path. There are none without `--out`. */
  readonly files: readonly (readonly [string, string])[];
}

function* write<What>(writer: Writer<What>, what: What, { out }: EmitOptions, folder = ""): Task<Written> {
  const text = (yield* writer.lines(what)).map((line) => `${line.text}\n`).join("");
  const files = out === undefined ? [] : [...(yield* writer.files(what))];
  return { text, files: files.map(([name, content]) => [`${folder}${name}`, content]) };
}

/** Without `--host`, the first host's engines are printed, and each host's files get a folder. */
function* writeHosts(
  { id, name, hosts, physicalOps }: EvaluationSummary,
  { engine }: Execution,
  options: EmitOptions,
): Task<Written> {
  if (physicalOps === undefined)
    throw new UsageError(printable(`${name} has no physical graph: call it, or give each Argument a shape.`));
  const dossier = new Dossier(engine.evaluation(id));
  const target = resolveTarget(checkedSettings(options));
  const all: Written[] = [];
  for (const host of options.host === undefined ? hosts : [options.host]) {
    const plan = yield* planOf(dossier, host);
    if (plan.engines.length === 0) continue;
    const what = { plan, target, runtime: engine.runtime };
    all.push(
      yield* write(FORMATS[options.to].host, what, options, options.host === undefined ? `${host}/` : ""),
    );
    if (options.out === undefined) break;
  }
  if (all.length === 0)
    throw new FormatError(`${options.host ?? name} computes nothing, so it has no engines.`);
  return { text: all[0].text, files: all.flatMap(({ files }) => files) };
}

/** What cannot be hardware is a fault in the program, and then nothing is written. */
export async function emitHardware(file: string, execution: Execution, options: EmitOptions): Promise<void> {
  const { engine } = execution;
  const chosen = chooseExport(file, execution, options);
  function* exported(): Task<Written> {
    if ("hosts" in chosen) return yield* writeHosts(chosen, execution, options);
    const record = engine.kernel(chosen.id);
    const target = kernelTarget(record, checkedSettings(options));
    const format: HardwareFormat = FORMATS[options.to];
    return yield* write(
      format.kernel,
      { record, target, sources: engine.sources, withData: options.withData ?? false },
      options,
    );
  }
  try {
    const { text, files } = await drive(exported());
    for (const [path, content] of files) writeInto(options.out as string, path, content);
    process.stdout.write(text);
  } catch (error) {
    if (!(error instanceof FormatError || error instanceof NotHardware || error instanceof TargetError))
      throw error;
    const at = (error instanceof NotHardware && error.at) || chosen.at;
    process.stderr.write(
      formatDiagnostic(
        { severity: "error", code: "not-exportable", message: error.message, at },
        execution.name,
      ),
    );
    process.exitCode = 1;
  }
}
