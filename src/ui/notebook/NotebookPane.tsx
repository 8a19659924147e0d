import "./notebook.css";
import { Paperclip, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { currentCells, insertCell, useDocument } from "../document/document-store.ts";
import { attachFiles, chooseFiles } from "../document/open.ts";
import { CellView } from "./CellView.tsx";
import { Files } from "./Files.tsx";
import { RunBar } from "./RunBar.tsx";

export function NotebookPane(): ReactNode {
  const opening = useDocument((state) => state.opening);
  return (
    <section className="notebook" aria-label="Notebook">
      {opening > 0 && (
        <>
          <RunBar />
          <Cells key={opening} />
          <Footer />
        </>
      )}
    </section>
  );
}

function Cells(): ReactNode {
  const cells = useDocument((state) => state.document.notebook.cells);
  const isPlayground = cells.length === 1 && cells[0].kind === "code";
  return (
    <div className={isPlayground ? "cells playground" : "cells"}>
      {cells.map((cell, position) => (
        <CellView key={cell.id} cell={cell} position={position} isLast={position === cells.length - 1} />
      ))}
    </div>
  );
}

/** Below the cell that the user is in, or else at the end. */
function addCell(kind: "code" | "markdown"): void {
  const cells = currentCells();
  const position = cells.findIndex(({ id }) => id === useDocument.getState().focus?.cell);
  insertCell(position < 0 ? cells.length : position + 1, kind, "edit");
}

function Footer(): ReactNode {
  return (
    <div className="notebook-footer">
      <button type="button" className="button small" aria-label="Add code" onClick={() => addCell("code")}>
        <Plus /> Code
      </button>
      <button
        type="button"
        className="button small"
        aria-label="Add text"
        onClick={() => addCell("markdown")}
      >
        <Plus /> Text
      </button>
      <Files />
      <button
        type="button"
        className="button small"
        title="CSV, .npy, .npz or a module to import. Files stay in this browser."
        onClick={() => chooseFiles(attachFiles)}
      >
        <Paperclip /> Add files
      </button>
    </div>
  );
}
