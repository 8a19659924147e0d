import { wrap } from "comlink";
import type { DocumentsWorker } from "../../../workers/documents.ts";

export const documents = wrap<DocumentsWorker>(
  new Worker(new URL("../../../workers/documents.ts", import.meta.url), { type: "module" }),
);
