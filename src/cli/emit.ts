import { subjectOf } from "#engine/views/study.ts";
import { toDot } from "#formats/dot.ts";
import { toSvg } from "#formats/svg.ts";
import { drive } from "#ir/task.ts";
import { printable } from "./diagnostics.ts";
import { execute, type ProgramOptions } from "./execute.ts";
import { writeInto } from "./folders.ts";
import { UsageError } from "./usage.ts";

const WRITERS = { dot: toDot, svg: toSvg };

interface EmitOptions extends ProgramOptions {
  readonly to: keyof typeof WRITERS | "moose" | "moose-physical" | "mlir" | "hls" | "verilog";
  readonly withData?: boolean;
  readonly level: "logical" | "physical";
  readonly name?: string;
  readonly out?: string;
}

export async function emit(file: string, args: string[], options: EmitOptions): Promise<void> {
  const execution = await execute(file, args, options, {});
  const { status, evaluations, engine } = execution;
  if (status !== 0) return;
  const { to } = options;
  if (to === "mlir") return (await import("./emit-mlir.ts")).emitMlir(file, execution, options);
  if (to === "hls" || to === "verilog")
    return (await import("./emit-hardware.ts")).emitHardware(file, execution, { ...options, to });
  const chosen = evaluations.findLast(({ name }) => name === (options.name ?? name));
  if (!chosen) {
    const names = [...new Set(evaluations.map(({ name }) => name))].join(", ");
    throw new UsageError(
      printable(
        names
          ? `${file} has no computation "${options.name}". It has ${names}.`
          : `${file} has no computation.`,
      ),
    );
  }
  if (to === "moose" || to === "moose-physical") {
    const { emitMoose } = await import("./emit-moose.ts");
    return emitMoose(engine.evaluation(chosen.id), execution, { ...options, to });
  }
  const subject = subjectOf(engine.evaluation(chosen.id));
  if (options.level === "physical" && !subject.priced) {
    throw new UsageError(
      printable(`${chosen.name} has no physical graph: call it, or give each Argument a shape.`),
    );
  }
  const write = (level: EmitOptions["level"]): Promise<string> => drive(WRITERS[to](subject, level));
  process.stdout.write(await write(options.level));
  if (options.out === undefined) return;
  for (const level of subject.priced ? (["logical", "physical"] as const) : (["logical"] as const)) {
    writeInto(options.out, `${chosen.name}.${level}.${options.to}`, await write(level));
  }
}
