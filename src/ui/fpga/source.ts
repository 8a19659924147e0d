// How the tab's rows and bars share the one selection, and edit the source.
import type { KernelSummary } from "#engine/results.ts";
import type { Fix, Span } from "#ir/diagnostic.ts";
import { findCell, setSource, useDocument } from "../document/document-store.ts";
import { select, useView } from "../inspector/view-store.ts";
import { sourcesOf } from "../run-state.ts";
import { useFpga } from "./fpga-store.ts";

type Edit = Omit<Fix, "title">;

export function pick(at: Span | undefined, operation?: string): void {
  if (at) select({ kind: "source", at, isPicked: true });
  useFpga.setState({ operation: at ? undefined : operation });
}

/** Tells whether a place in the source is selected. A loop is selected by its first line, not by its body. */
export function useIsSelected(
  kernel: KernelSummary | undefined,
): (at: Span | undefined, operation?: string) => boolean {
  const selection = useView((view) => view.selection);
  const picked = useFpga((fpga) => fpga.operation);
  return (at, operation) => {
    if (picked && operation === picked) return true;
    if (!kernel || !at || selection?.kind !== "source" || selection.at.source !== at.source) return false;
    const text = sourcesOf.get(kernel)?.get(at.source) ?? "";
    const lineStart = (offset: number): number => text.lastIndexOf("\n", offset - 1) + 1;
    return (
      at.start >= lineStart(selection.at.start) &&
      lineStart(at.start) < Math.max(selection.at.end, selection.at.start + 1)
    );
  };
}

export function lineNumberOf(kernel: KernelSummary | undefined, at: Span | undefined): number | undefined {
  return at && kernel && sourcesOf.get(kernel)?.get(at.source)?.slice(0, at.start).split("\n").length;
}

/** Whether the edits are to cells that are still as the kernel was compiled from them. */
export function useCanEdit(kernel: KernelSummary | undefined): (edits: readonly Edit[]) => boolean {
  useDocument((state) => state.document);
  return (edits) =>
    edits.every(
      ({ at }) =>
        kernel &&
        findCell(at.source) &&
        findCell(at.source)?.source === sourcesOf.get(kernel)?.get(at.source),
    );
}

export function applyEdits(edits: readonly Edit[]): void {
  const texts = new Map<string, string>();
  for (const { at, replacement } of edits.toSorted((one, other) => one.at.start - other.at.start).reverse()) {
    const text = texts.get(at.source) ?? findCell(at.source)?.source ?? "";
    texts.set(at.source, text.slice(0, at.start) + replacement + text.slice(at.end));
  }
  for (const [cell, text] of texts) setSource(cell, text);
}
