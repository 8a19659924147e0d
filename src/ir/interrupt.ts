/** A way out of work that cannot pause to hear that it is no longer wanted, such as a kernel's `while` loop. */

/** Named as an abandoned task's reason is, since callers treat the two alike. */
export class Interruption extends Error {
  override name = "AbortError";
}

let isWanted = (): boolean => false;

/** The thread is busy whenever this is asked, so the answer has to come from shared memory. */
export function interruptWhen(condition: () => boolean): void {
  isWanted = condition;
}

export function checkInterrupt(): void {
  if (isWanted()) throw new Interruption("The run was stopped here.");
}
