import { Copy, Download, Pencil, Trash2, TriangleAlert } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { useDocument } from "../document/document-store.ts";
import { downloadAll } from "../document/downloads.ts";
import { duplicateNotebook, removeNotebook, renameNotebook } from "../document/manage.ts";
import { openSaved } from "../document/open.ts";
import { plural } from "../inspector/format.ts";
import { attempt } from "../notices.ts";
import { troubleWith } from "../storage/autosave.ts";
import type { SavedNotebook } from "../storage/database.ts";
import { listDocuments, useLibrary } from "../storage/library.ts";
import { Dialog } from "./Dialog.tsx";
import { IconButton } from "./IconButton.tsx";

const DATES = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

interface Deleted {
  readonly saved: SavedNotebook;
  readonly restore: () => void;
}

export function LibraryDialog({ onClose }: { readonly onClose: () => void }): ReactNode {
  const changes = useLibrary((library) => library.changes);
  const trouble = useLibrary(troubleWith);
  const [notebooks, setNotebooks] = useState<readonly SavedNotebook[]>();
  const [deleted, setDeleted] = useState<readonly Deleted[]>([]);
  const [withFiles, setWithFiles] = useState(false);

  // biome-ignore lint/correctness/useExhaustiveDependencies: the list is read again whenever the library changes.
  useEffect(() => void listDocuments().then(setNotebooks), [changes]);

  const remove = (saved: SavedNotebook): Promise<void> =>
    attempt(async () => {
      const restore = await removeNotebook(saved.id);
      setDeleted((others) => [...others, { saved, restore }]);
    });
  const undo = (entry: Deleted): void => {
    entry.restore();
    setDeleted((others) => others.filter((other) => other !== entry));
  };

  return (
    <Dialog title="Your notebooks" onClose={onClose}>
      {trouble && (
        <p className="caution">
          <TriangleAlert /> {trouble}
        </p>
      )}
      <ul className="library">
        {notebooks?.map((saved) => (
          <Row key={saved.id} saved={saved} onOpen={onClose} onDelete={() => remove(saved)} />
        ))}
        {deleted.map((entry) => (
          <li key={`deleted ${entry.saved.id}`} className="deleted">
            <span>Deleted “{entry.saved.name}”.</span>
            <button type="button" className="button small outlined" onClick={() => undo(entry)}>
              Undo
            </button>
          </li>
        ))}
      </ul>
      {notebooks?.length === 0 && deleted.length === 0 && (
        <p className="empty">Nothing yet. Whatever you edit is saved here, in this browser.</p>
      )}
      <div className="dialog-actions">
        {notebooks?.some(({ files }) => files.length > 0) && (
          <label className="tick">
            <input
              type="checkbox"
              checked={withFiles}
              onChange={({ target }) => setWithFiles(target.checked)}
            />
            With their data files
          </label>
        )}
        <button
          type="button"
          className="button outlined"
          disabled={!notebooks?.length}
          onClick={() => downloadAll(withFiles)}
        >
          <Download /> Download all
        </button>
      </div>
    </Dialog>
  );
}

interface RowProps {
  readonly saved: SavedNotebook;
  readonly onOpen: () => void;
  readonly onDelete: () => void;
}

function counted(count: number, noun: string): string {
  return `${count} ${plural(count, noun)}`;
}

function selectAll(input: HTMLInputElement | null): void {
  input?.focus();
  input?.select();
}

function Row({ saved: { id, name, modified, notebook, files }, onOpen, onDelete }: RowProps): ReactNode {
  const isOpen = useDocument((state) => state.document.id === id);
  const [isRenaming, setRenaming] = useState(false);
  const facts = [DATES.format(modified), counted(notebook.cells.length, "cell")];
  if (files.length > 0) facts.push(counted(files.length, "file"));

  const finishRenaming = (text: string): void => {
    setRenaming(false);
    if (text !== "" && text !== name) void attempt(() => renameNotebook(id, text));
  };
  const open = (): void => {
    onOpen();
    if (!isOpen) void openSaved(id);
  };

  return (
    <li aria-current={isOpen}>
      {isRenaming ? (
        <input
          ref={selectAll}
          className="field"
          aria-label="New name"
          defaultValue={name}
          onBlur={({ target }) => finishRenaming(target.value.trim())}
          onKeyDown={(event) => {
            if (event.key === "Escape") event.currentTarget.value = name;
            else if (event.key !== "Enter") return;
            event.preventDefault();
            event.currentTarget.blur();
          }}
        />
      ) : (
        <button type="button" className="library-entry" onClick={open}>
          <strong>{name}</strong>
          <small>{facts.join(" · ")}</small>
        </button>
      )}
      <IconButton icon={Pencil} label={`Rename ${name}`} onClick={() => setRenaming(true)} />
      <IconButton
        icon={Copy}
        label={`Duplicate ${name}`}
        onClick={() => attempt(() => duplicateNotebook(id))}
      />
      <IconButton icon={Trash2} label={`Delete ${name}`} onClick={onDelete} />
    </li>
  );
}
