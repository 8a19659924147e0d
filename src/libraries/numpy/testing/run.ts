import type { InterpreterOptions } from "#python/interpreter.ts";
import { runPython, type Transcript } from "#python/testing/run.ts";
import { Runtime } from "#runtime/runtime.ts";
import { numpyLoaders } from "../loaders.ts";

export const modules = numpyLoaders(new Runtime());

/** Runs a program after `import numpy as np`. */
export function runNumPy(text: string, options: InterpreterOptions = {}): Promise<Transcript> {
  return runPython(`import numpy as np\n${text}`, {
    ...options,
    modules: { ...modules, ...options.modules },
  });
}
