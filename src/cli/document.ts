import { readFileSync } from "node:fs";
import { NotebookError } from "#formats/notebook.ts";
import { attempt, UsageError } from "./usage.ts";

/** Reads the file that the command was given. What cannot be opened at all is a wrong call. */
export function openDocument<Content>(file: string, parse: (bytes: Uint8Array) => Content): Content {
  try {
    return parse(attempt(`read ${file}`, () => readFileSync(file)));
  } catch (error) {
    if (!(error instanceof NotebookError)) throw error;
    throw new UsageError(
      error.message.includes(file) ? error.message : `Cannot open ${file}. ${error.message}`,
    );
  }
}
