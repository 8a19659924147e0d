import { readFileSync, statSync } from "node:fs";
import { NotebookError } from "#formats/notebook.ts";
import { attempt, UsageError } from "./usage.ts";

const MAX_NOTEBOOK_BYTES = 100_000_000;

/** Reads the file that the command was given. What cannot be opened at all is a wrong call. */
export function openDocument<Content>(file: string, parse: (bytes: Uint8Array) => Content): Content {
  try {
    if (attempt(`read ${file}`, () => statSync(file)).size > MAX_NOTEBOOK_BYTES)
      throw new NotebookError(`It is over the limit of ${MAX_NOTEBOOK_BYTES / 1e6} MB.`);
    return parse(attempt(`read ${file}`, () => readFileSync(file)));
  } catch (error) {
    if (!(error instanceof NotebookError)) throw error;
    throw new UsageError(
      error.message.startsWith(`Cannot open ${file}`)
        ? error.message
        : `Cannot open ${file}. ${error.message}`,
    );
  }
}
