import type { Arg } from "py-ast";
import { literalOf, spanOf } from "#python/syntax/parse.ts";
import { assignArray } from "./arrays/elementwise.ts";
import { allocate, fill, load } from "./arrays/storage.ts";
import type { Compilation } from "./compilation.ts";
import type { Staged } from "./staged.ts";

const KINDS = ["buffer", "buffer_in", "buffer_out", "buffer_inout"];

/**
 * Gives a parameter that is annotated as a buffer a local array in its place. `close` is for when the body
 * has been compiled, and it is known which copies are needed.
 */
export function buffered(
  c: Compilation,
  { annotation, arg }: Arg,
  port: Staged,
): { value: Staged; close?: () => void } {
  const kind = annotation?.nodeType === "Constant" ? literalOf(annotation) : undefined;
  if (!annotation || typeof kind !== "string" || !kind.startsWith("buffer")) return { value: port };
  const at = spanOf(annotation);
  const there = (write: () => void): void => c.with({ at, statement: at }, write);
  if (!KINDS.includes(kind) || port.kind !== "array") {
    const cause = port.kind === "array" ? `it is not one of ${KINDS.join(", ")}` : `${arg} is not an array`;
    there(() => c.warn("bad-buffer", `This annotation is ignored: ${cause}.`));
    return { value: port };
  }
  const local = allocate(c, port.format, port.shape, `${arg}_buffer`);
  const entry = c.mark();
  const close = (): void => {
    const [isRead, isWritten] = [c.memories.is("read", local.memory), c.memories.is("written", local.memory)];
    if (isRead || (isWritten && kind !== "buffer_out"))
      c.visit(entry, () => there(() => fill(c, local, (indices) => load(c, port, indices))));
    if (!isWritten) return;
    if (kind !== "buffer_in") there(() => assignArray(c, port, local));
    else
      there(() =>
        c.warn(
          "bad-buffer",
          `The kernel writes to ${arg}, but only to its own copy.`,
          "Use 'buffer_inout' to copy it back.",
        ),
      );
  };
  return { value: local, close };
}
