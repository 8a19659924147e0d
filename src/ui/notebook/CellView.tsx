import { ArrowDown, ArrowUp, Check, Code, Pencil, Plus, Trash2, Type } from "lucide-react";
import { type KeyboardEvent, lazy, memo, type ReactNode, Suspense, useLayoutEffect, useRef } from "react";
import type { Cell } from "#formats/notebook.ts";
import {
  focusCell,
  insertCell,
  moveCell,
  noteFocus,
  setKind,
  useDocument,
} from "../document/document-store.ts";
import { Editor } from "../editor/Editor.tsx";
import { CellOutput } from "../output/CellOutput.tsx";
import { Boundary } from "../shell/Boundary.tsx";
import { IconButton } from "../shell/IconButton.tsx";
import { ANYWHERE, deleteWithNotice, ON_A_CELL, performKey } from "./keys.ts";

const Markdown = lazy(() => import("./Markdown.tsx"));

const KIND_NAMES = { code: "Code", markdown: "Text", raw: "Raw" };
const EVERY_SHORTCUT = [...ANYWHERE, ...ON_A_CELL];

interface Props {
  readonly cell: Cell;
  readonly position: number;
  readonly isLast: boolean;
}

export const CellView = memo(function CellView({ cell, position, isLast }: Props): ReactNode {
  const box = useRef<HTMLElement>(null);
  const focus = useDocument((state) => (state.focus?.cell === cell.id ? state.focus : undefined));
  const isRendered = cell.kind === "markdown" && focus?.mode !== "edit";
  const label = `${KIND_NAMES[cell.kind]} cell ${position + 1}`;

  useLayoutEffect(() => {
    if (focus?.mode !== "command" || !focus.take) return;
    box.current?.focus({ preventScroll: true });
    box.current?.scrollIntoView({ block: "nearest" });
  }, [focus]);

  // Before the editor sees it, as Monaco has its own meanings for these keys.
  const onKeyDownCapture = (event: KeyboardEvent): void => {
    const target = event.target as Element;
    if (target === box.current) performKey(event, EVERY_SHORTCUT, cell.id);
    else if (target.closest(".editor") && !target.closest(".find-widget"))
      performKey(event, ANYWHERE, cell.id);
  };

  return (
    <article
      ref={box}
      className={`cell ${cell.kind}`}
      aria-label={label}
      data-mode={focus?.mode}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: a cell as a whole takes Jupyter's command keys.
      tabIndex={0}
      onFocus={(event) => event.target === box.current && noteFocus(cell.id, "command")}
      onKeyDownCapture={onKeyDownCapture}
      onKeyDown={({ key }) => key === "Escape" && focusCell(cell.id, "command")}
      onDoubleClick={() => isRendered && focusCell(cell.id, "edit")}
    >
      {focus && <CellTools cell={cell} position={position} isLast={isLast} isRendered={isRendered} />}
      {isRendered ? (
        <Boundary name="This text" subject={cell}>
          <Suspense fallback={<div className="prose loading">{cell.source}</div>}>
            <Markdown source={cell.source} attachments={cell.attachments} />
          </Suspense>
        </Boundary>
      ) : (
        <Editor cell={cell} label={label} isFocused={focus !== undefined} />
      )}
      {cell.kind === "code" && <CellOutput cell={cell.id} />}
    </article>
  );
});

function CellTools({
  cell: { id, kind },
  position,
  isLast,
  isRendered,
}: Props & { isRendered: boolean }): ReactNode {
  return (
    <div className="cell-tools" role="toolbar" aria-label="Cell">
      {isRendered && <IconButton small icon={Pencil} label="Edit" onClick={() => focusCell(id, "edit")} />}
      {kind === "markdown" && !isRendered && (
        <IconButton small icon={Check} label="Done" onClick={() => focusCell(id, "command")} />
      )}
      {kind === "code" ? (
        <IconButton small icon={Type} label="Make it text" onClick={() => setKind(id, "markdown")} />
      ) : (
        <IconButton small icon={Code} label="Make it code" onClick={() => setKind(id, "code")} />
      )}
      <IconButton
        small
        icon={ArrowUp}
        label="Move up"
        disabled={position === 0}
        onClick={() => moveCell(id, -1)}
      />
      <IconButton
        small
        icon={ArrowDown}
        label="Move down"
        disabled={isLast}
        onClick={() => moveCell(id, 1)}
      />
      <IconButton
        small
        icon={Plus}
        label="Add a cell below"
        onClick={() => insertCell(position + 1, "code", "edit")}
      />
      <IconButton small icon={Trash2} label="Delete cell" onClick={() => deleteWithNotice(id)} />
    </div>
  );
}
