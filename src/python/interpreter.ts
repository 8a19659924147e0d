import { type Diagnostic, DiagnosticError } from "#ir/diagnostic.ts";
import type { Task } from "#ir/task.ts";
import { BUILTINS } from "./builtins/namespace.ts";
import { compileSource } from "./compile/definitions.ts";
import { intOf } from "./convert.ts";
import { isRaised, PyException } from "./errors.ts";
import { type FileSystem, Files } from "./files.ts";
import { DEFAULT_MAX_OBJECT_BYTES, DEFAULT_MAX_OUTPUT, DEFAULT_MAX_STEPS, limitExceeded } from "./limits.ts";
import { runSource } from "./machine/imports.ts";
import { Machine } from "./machine/machine.ts";
import { diagnose } from "./machine/report.ts";
import { MemoryMeter } from "./memory.ts";
import type { ModuleLoaders } from "./native.ts";
import { activate, type Run } from "./run.ts";
import type { Source } from "./syntax/parse.ts";
import { str } from "./text.ts";
import { type Namespace, PyModule, type Value } from "./values.ts";

/** Everything that a program can reach. */
export interface InterpreterOptions {
  readonly stdout?: (text: string) => void;
  readonly stderr?: (text: string) => void;
  readonly warn?: (diagnostic: Diagnostic) => void;
  /** `sys.argv`, beginning with the script's name. */
  readonly argv?: readonly string[];
  /** Seeds `random` and `secrets` when the program does not. */
  readonly seed?: number;
  readonly files?: FileSystem;
  /** Libraries beyond the standard one. */
  readonly modules?: ModuleLoaders;
  /** The absolute path of the program's folder, which is also its working directory. */
  readonly directory?: string;
  /** `__file__`. */
  readonly scriptPath?: string;
  readonly maxSteps?: number;
  readonly maxObjectBytes?: number;
  /** The most characters that the program may print. */
  readonly maxOutput?: number;
}

export type Completion<Result = Value> =
  | { readonly kind: "done"; readonly value: Result }
  | { readonly kind: "exit"; readonly status: number }
  | { readonly kind: "error"; readonly diagnostic: Diagnostic };

/** One run of a program. It is cheap to make, and shares nothing mutable with any other. */
export class Interpreter implements Run {
  readonly machine: Machine;
  readonly main = new PyModule("__main__");
  readonly builtins: Namespace;
  readonly modules: Namespace;
  readonly loaders: ModuleLoaders;
  readonly files: Files;
  readonly sources = new Map<string, string>();
  readonly argv: readonly string[];
  readonly seed: number;
  private printed = 0;
  private postponesAnnotations = false;

  constructor(private readonly options: InterpreterOptions = {}) {
    const { directory = "/notebook", scriptPath = `${directory}/main.py` } = options;
    this.machine = new Machine(
      options.maxSteps ?? DEFAULT_MAX_STEPS,
      new MemoryMeter(options.maxObjectBytes ?? DEFAULT_MAX_OBJECT_BYTES),
      () => [this.modules, this.files.written],
    );
    this.files = new Files(options.files, directory);
    this.loaders = options.modules ?? {};
    this.argv = options.argv ?? [scriptPath];
    this.seed = options.seed ?? 0;
    const builtins = new PyModule("builtins");
    for (const [name, value] of BUILTINS) builtins.attributes.set(name, value);
    this.builtins = builtins.attributes;
    this.modules = new Map([builtins, this.main].map((module) => [module.name, module]));
    this.main.attributes.set("__package__", null).set("__file__", scriptPath);
  }

  /** Runs a cell or script in `__main__`. Its value is that of its last statement, if that is an expression. */
  run(source: Source): Task<Completion> {
    this.machine.fallbackSpan = { source: source.id, start: 0, end: 0 };
    return this.perform(this.runCell(source));
  }

  /** Runs a native task, such as `repr(value)` or `call(f)`, as a part of this program. Let each end before the next. */
  *perform<Result>(task: Task<Result>): Task<Completion<Result>> {
    try {
      return yield* this.whileActive(this.machine.drive(this.catchExceptions(task)));
    } catch (error) {
      if (error instanceof DiagnosticError) return { kind: "error", diagnostic: error.diagnostic };
      throw error;
    }
  }

  write(stream: "stdout" | "stderr", text: string): void {
    const { maxOutput = DEFAULT_MAX_OUTPUT } = this.options;
    this.printed += text.length;
    if (this.printed > maxOutput) throw limitExceeded("The program's output passed", maxOutput, "characters");
    this.options[stream]?.(text);
  }

  warn(diagnostic: Diagnostic): void {
    this.options.warn?.(diagnostic);
  }

  private *runCell(source: Source): Task<Value> {
    const options = { postponesAnnotations: this.postponesAnnotations };
    this.sources.set(source.id, source.text);
    this.postponesAnnotations = compileSource(source, options).postponesAnnotations;
    return yield* runSource(source, this.main, options);
  }

  private *catchExceptions<Result>(task: Task<Result>): Task<Completion<Result>> {
    try {
      return { kind: "done", value: yield* task };
    } catch (error) {
      if (!(error instanceof PyException)) throw error;
      const isExit: boolean = isRaised(error, "SystemExit");
      if (!isExit) return { kind: "error", diagnostic: yield* diagnose(error) };
      const code = error.args[0] ?? 0;
      const status = intOf(code);
      if (status === undefined) this.write("stderr", `${yield* str(code)}\n`);
      return { kind: "exit", status: Number(BigInt.asUintN(8, BigInt(status ?? 1))) };
    }
  }

  /** Makes this the current run during each stretch of a task, since another may run while it pauses. */
  private *whileActive<Result>(task: Task<Result>): Task<Result> {
    const advance = (resume: () => ReturnType<typeof task.next>): ReturnType<typeof task.next> => {
      const previous = activate(this);
      try {
        return resume();
      } finally {
        activate(previous);
      }
    };
    try {
      let step = advance(() => task.next());
      while (!step.done) {
        let resume: () => typeof step;
        try {
          const sent = yield step.value;
          resume = () => task.next(sent);
        } catch (error) {
          resume = () => task.throw(error);
        }
        step = advance(resume);
      }
      return step.value;
    } finally {
      advance(() => task.return(undefined as never));
    }
  }
}
