import { parse } from "node:path";
import { encodeLink } from "#formats/link.ts";
import { NotebookError } from "#formats/notebook.ts";
import { readNotebook } from "#formats/notebook-file.ts";
import { openDocument } from "./document.ts";
import { DEFAULT_PORT, UsageError } from "./usage.ts";

export async function link(
  file: string,
  { base = `http://localhost:${DEFAULT_PORT}/` }: { base?: string },
): Promise<void> {
  if (!URL.canParse(base) || !/^https?:/i.test(base))
    throw new UsageError(`--base must be an http or https URL, not "${base}".`);
  const notebook = openDocument(file, (bytes) => readNotebook(file, bytes));
  const url = new URL(base);
  url.hash = await encodeLink({ name: parse(file).name, notebook, files: [] }).catch((error: unknown) => {
    throw error instanceof NotebookError ? new UsageError(error.message) : error;
  });
  process.stdout.write(`${url}\n`);
}
