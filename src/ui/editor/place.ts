import type { Span } from "#ir/diagnostic.ts";
import { positionOf, useDocument } from "../document/document-store.ts";
import { lineNumberAt } from "./text.ts";

/** Names a span as seen from a cell: "Line 3", "Cell 2, line 3" or "helpers.py, line 3". */
export function placeOf(at: Span, from: string, sources: ReadonlyMap<string, string>): string {
  const source = sources.get(at.source);
  if (source !== undefined) {
    const line = lineNumberAt(source, at.start);
    return at.source === from ? `Line ${line}` : `Cell ${positionOf(at.source) + 1}, line ${line}`;
  }
  const file = useDocument.getState().document.files.find(({ name }) => name === at.source);
  return file
    ? `${file.name}, line ${lineNumberAt(new TextDecoder().decode(file.bytes), at.start)}`
    : at.source;
}
