import type { Kernel, Statement } from "./kernel.ts";
import { mapBlocks } from "./rewrite.ts";

function unchecked(block: readonly Statement[]): Statement[] {
  return block.filter((s) => !(s.kind === "if" && s.isCheck)).map((s) => mapBlocks(s, unchecked));
}

/** The kernel as hardware would have it: the same wherever it runs without an error or a warning. */
export function withoutChecks(kernel: Kernel): Kernel {
  return { ...kernel, body: unchecked(kernel.body) };
}
