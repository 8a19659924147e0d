import type { Diagnostic } from "#ir/diagnostic.ts";
import { drive } from "#ir/task.ts";
import type { FileSystem } from "../files.ts";
import { Interpreter, type InterpreterOptions } from "../interpreter.ts";

export interface Transcript {
  readonly stdout: string;
  readonly stderr: string;
  readonly warnings: readonly Diagnostic[];
  readonly diagnostic: Diagnostic | undefined;
  /** The source text that the diagnostic points at. */
  readonly underlined: string | undefined;
  readonly status: number;
}

/** Runs a program, whose source id is `main.py`. */
export async function runPython(text: string, options: InterpreterOptions = {}): Promise<Transcript> {
  const printed = { stdout: "", stderr: "" };
  const warnings: Diagnostic[] = [];
  const python = new Interpreter({
    stdout: (chunk) => {
      printed.stdout += chunk;
    },
    stderr: (chunk) => {
      printed.stderr += chunk;
    },
    warn: (warning) => warnings.push(warning),
    ...options,
  });
  const completion = await drive(python.run({ id: "main.py", text }));
  const diagnostic = completion.kind === "error" ? completion.diagnostic : undefined;
  const underlined =
    diagnostic && python.sources.get(diagnostic.at.source)?.slice(diagnostic.at.start, diagnostic.at.end);
  const status = completion.kind === "exit" ? completion.status : Number(completion.kind === "error");
  return { ...printed, warnings, diagnostic, underlined, status };
}

/** A file system that holds the given files, by path. */
export function filesOf(contents: Record<string, string | Uint8Array>): FileSystem {
  const files = new Map(Object.entries(contents));
  return {
    read(path) {
      const content = files.get(path);
      return typeof content === "string" ? new TextEncoder().encode(content) : content;
    },
    list(path) {
      const prefix = path === "" ? "" : `${path}/`;
      const inside = [...files.keys()].filter((file) => file.startsWith(prefix));
      return inside.length > 0
        ? [...new Set(inside.map((file) => file.slice(prefix.length).split("/")[0]))]
        : undefined;
    },
  };
}
