/** Floating-point faults, and what `np.errstate` makes of them. */
import { pyError } from "#python/errors.ts";
import { currentRun, perRun } from "#python/run.ts";
import { warn } from "#python/warnings.ts";

export const Fault = { divide: 1, over: 2, invalid: 4 } as const;

const DESCRIPTIONS = { divide: "divide by zero", over: "overflow", invalid: "invalid value" };

export const errorModes = perRun(
  () => new Map(Object.entries({ divide: "warn", over: "warn", under: "ignore", invalid: "warn" })),
);

let raised = 0;

/** Sets a flag, as a processor would, and gives the result of the operation that failed. */
export function flag(fault: number, result: number): number {
  raised |= fault;
  return result;
}

/** The flags set since the last call. Take them before yielding, as another run may go next. */
export function takeFaults(): number {
  const faults = raised;
  raised = 0;
  return faults;
}

export function runtimeWarning(message: string): void {
  warn("RuntimeWarning", message);
}

export function reportFaults(faults: number, operation: string): void {
  if (faults === 0) return;
  for (const kind of ["divide", "over", "invalid"] as const) {
    if (!(faults & Fault[kind])) continue;
    const message = `${DESCRIPTIONS[kind]} encountered in ${operation}`;
    const mode = errorModes().get(kind);
    if (mode === "raise") throw pyError("FloatingPointError", message);
    if (mode === "warn") runtimeWarning(message);
    if (mode === "print") currentRun().write("stderr", `Warning: ${message}\n`);
  }
}
