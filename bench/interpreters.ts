import { spawnSync } from "node:child_process";
import { delimiter } from "node:path";

/** `$PYTHON` may list several, as PATH does, since the peers' packages do not all fit one environment. */
export const INTERPRETERS = (process.env.PYTHON ?? "python3").split(delimiter);

/** The first interpreter that has the package. */
export function pythonWith(name: string): { python: string; version: string } | undefined {
  const ask = `from importlib.metadata import version; print(version("${name}"))`;
  for (const python of INTERPRETERS) {
    const { status, stdout } = spawnSync(python, ["-c", ask], { encoding: "utf8" });
    if (status === 0) return { python, version: stdout.trim() };
  }
  return undefined;
}
