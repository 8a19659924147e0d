import { printable } from "./diagnostics.ts";
import { execute, type ProgramOptions } from "./execute.ts";
import { writeInto } from "./folders.ts";

export async function run(
  file: string,
  args: string[],
  options: ProgramOptions & { out?: string },
): Promise<void> {
  const { writtenFiles } = (await execute(file, args, options, { asPython: true })).engine;
  if (options.out !== undefined) {
    for (const [name, bytes] of writtenFiles) writeInto(options.out, name, bytes);
  } else if (writtenFiles.size > 0) {
    const names = printable([...writtenFiles.keys()].join(", "));
    process.stderr.write(
      `${file}:1:1: warning: The program wrote ${names} in memory only.\nhint: Pass --out DIR to keep what it writes.\n`,
    );
  }
}
