import { KernelFault } from "../fault.ts";

/** What running code asks of its caller. Any of these may throw, which ends the run. */
export interface Services {
  fail(code: number, values: readonly number[]): never;
  warn(code: number, values: readonly number[]): void;
  /** Each `allocate` statement has a `site` of its own. The other numbers are bytes and addresses. */
  allocate(site: number, bytes: number, keeps: readonly number[]): number;
  /** Called now and then by each `while` loop. They are numbered in the order of the text. */
  poll(loop: number): void;
}

/** A fault's text, with its values in their places. */
export function fillIn(fault: string, values: readonly number[]): string {
  return fault.replace(/\{(\d+)\}/g, (whole, position) => String(values[position] ?? whole));
}

/** For the kernel of an op, which has no room to allocate from and nobody to warn. */
export function plainServices(faults: readonly string[]): Services {
  return {
    fail(code, values) {
      throw new KernelFault(fillIn(faults[code], values));
    },
    warn() {},
    allocate() {
      throw new Error("This kernel allocates, so it must be run with services of its own.");
    },
    poll() {},
  };
}
