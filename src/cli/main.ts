import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { description, version } from "../../package.json";
import { UsageError } from "./usage.ts";

const WRONG_CALL = 2;

function numberWhere(accepts: (value: number) => boolean, expected: string): (text: string) => number {
  return (text) => {
    if (text.trim() === "" || !accepts(Number(text)))
      throw new InvalidArgumentError(`It must be ${expected}.`);
    return Number(text);
  };
}

const seed = numberWhere((value) => Number.isSafeInteger(value) && value >= 0, "a whole number, 0 or more");
const port = numberWhere(
  (value) => Number.isInteger(value) && value >= 0 && value < 2 ** 16,
  "a port from 0 to 65535",
);
const latency = numberWhere((value) => Number.isFinite(value) && value >= 0, "a number, 0 or more");
const bandwidth = numberWhere((value) => value > 0, "a number above 0");
const parallelism = numberWhere(
  (value) => Number.isInteger(Math.log2(value)) && value >= 1 && value <= 256,
  "a power of two from 1 to 256",
);

const program = new Command("placemat").description(description).version(version).exitOverride();

/** A command that runs a program. Each loads its own code, so that none pays for the others at start-up. */
function running(name: string, summary: string): Command {
  return program
    .command(name)
    .description(summary)
    .argument("<file>", "a .py, .ipynb or .moose file")
    .argument("[args...]", "the program's own arguments, after --")
    .option("--path <dir>", "another folder to import and read files from", (dir, all: string[] = []) => [
      ...all,
      dir,
    ])
    .option("--seed <n>", "the seed of every random choice", seed);
}

program
  .command("serve", { isDefault: true })
  .description("serve the page on localhost")
  .option("--port <n>", "the port to listen on; 0 takes any free one", port)
  .option("--open", "open the page in the default browser")
  .allowExcessArguments()
  .action(async (options, { args: [word] }: Command) => {
    if (word !== undefined) throw new UsageError(`There is no command "${word}". Try placemat --help.`);
    await (await import("./serve.ts")).serve(options);
  });

running("run", "run a program and print what Python would")
  .option("--out <dir>", "where to put the files that the program writes")
  .action(async (file, args, options) => (await import("./run.ts")).run(file, args, options));

running("report", "run a program quietly and print what its computations cost")
  .option("--json", "print JSON")
  .option("--no-run", "cost each computation from shapes alone")
  .option("--latency <ms>", "the time that a message takes to cross a link", latency)
  .option("--bandwidth <mbit>", "the megabits that a link carries in a second", bandwidth)
  .option(
    "--fpga-tool <tool>",
    'what FPGA estimates predict: "vitis-hls 2024.2", "vivado-hls 2019.1" or "yosys"',
  )
  .option("--board <name>", "the board for FPGA estimates, such as ultra96")
  .option("--parallelism <lanes>", "the lanes of each host's busiest engine", parallelism)
  .action(async (file, args, options) => (await import("./report.ts")).report(file, args, options));

running("emit", "print the last computation or kernel in another format")
  .addOption(
    new Option("--to <format>", "the format")
      .choices(["moose", "moose-physical", "mlir", "hls", "verilog", "dot", "svg"])
      .makeOptionMandatory(),
  )
  .addOption(new Option("--level <level>", "which graph").choices(["logical", "physical"]).default("logical"))
  .option("--name <name>", "the computation or kernel, if not the last")
  .option("--host <name>", "only this host's part of a computation")
  .option("--board <name>", "the board that HLS C++ or Verilog is for, such as ultra96")
  .option("--out <dir>", "also write its companions into this folder")
  .option("--with-data", "write the arguments and stored values of its call into the export")
  .action(async (file, args, options) => (await import("./emit.ts")).emit(file, args, options));

program
  .command("link")
  .description("print a link that opens a program in the page")
  .argument("<file>", "a .py, .ipynb or .moose file")
  .option("--base <url>", "where the page is served")
  .action(async (file, options) => (await import("./link.ts")).link(file, options));

// A reader that has seen enough, as `head` does, is no fault.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit();
});

program.parseAsync().catch((error: unknown) => {
  if (error instanceof UsageError) process.stderr.write(`error: ${error.message}\n`);
  else if (!(error instanceof CommanderError)) throw error;
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : WRONG_CALL;
});
