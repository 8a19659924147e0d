import {
  Check,
  FileCode,
  FilePlus,
  FileUp,
  Keyboard,
  Library,
  Link,
  Moon,
  NotebookText,
  Paperclip,
  Sun,
  TriangleAlert,
} from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { HardwareItems } from "#ui/fpga/HardwareItems.tsx";
import type { Example } from "../../../workers/documents.ts";
import { useDocument } from "../document/document-store.ts";
import { documents } from "../document/documents-worker.ts";
import { downloadNotebook } from "../document/downloads.ts";
import { attachFiles, chooseFiles, openExample, openFiles, openNew } from "../document/open.ts";
import { attempt } from "../notices.ts";
import { isInLibrary, useLibrary } from "../storage/library.ts";
import { toggleTheme, useTheme } from "../theme-store.ts";
import { ComputationItems } from "./ComputationItems.tsx";
import { IconButton } from "./IconButton.tsx";
import { KeysDialog } from "./KeysDialog.tsx";
import { LibraryDialog } from "./LibraryDialog.tsx";
import { Menu, MenuItem } from "./Menu.tsx";
import { Popover } from "./Popover.tsx";
import { SharePanel } from "./SharePanel.tsx";

export function TopBar(): ReactNode {
  const [dialog, setDialog] = useState<"library" | "keys">();
  const isDark = useTheme(({ theme }) => theme === "dark");
  const close = (): void => setDialog(undefined);
  const share = (
    <>
      <Link /> <span className="wide">Share</span>
    </>
  );
  return (
    <header className="top-bar">
      <h1>
        <img src="icon.svg" alt="" width={20} height={20} />
        <span className="wide">Placemat</span>
      </h1>
      <Menu label="Examples">
        <Gallery />
      </Menu>
      <Menu label="Open">
        <MenuItem icon={FilePlus} label="New notebook" onChoose={openNew} />
        <MenuItem
          icon={Library}
          label="Your notebooks…"
          detail="Saved in this browser"
          onChoose={() => setDialog("library")}
        />
        <MenuItem
          icon={FileUp}
          label="Open a file…"
          detail=".py, .ipynb, .moose or .onnx"
          onChoose={() => chooseFiles(openFiles)}
        />
        <MenuItem
          icon={Paperclip}
          label="Add files…"
          detail="CSV, .npy, .npz, or a module to import"
          onChoose={() => chooseFiles(attachFiles)}
        />
      </Menu>
      <Menu label="Export">
        <MenuItem
          icon={FileCode}
          label="Python script"
          detail=".py, with # %% cells"
          onChoose={() => downloadNotebook("py")}
        />
        <MenuItem
          icon={NotebookText}
          label="Jupyter notebook"
          detail=".ipynb, without outputs"
          onChoose={() => downloadNotebook("ipynb")}
        />
        <ComputationItems />
        <HardwareItems />
      </Menu>
      <p className="disclaimer">A simulation: every host runs in this tab.</p>
      <SaveState onClick={() => setDialog("library")} />
      <IconButton
        className="wide"
        icon={Keyboard}
        label="Keyboard shortcuts"
        onClick={() => setDialog("keys")}
      />
      <IconButton
        icon={isDark ? Sun : Moon}
        label={isDark ? "Light theme" : "Dark theme"}
        onClick={toggleTheme}
      />
      <Popover button={share} buttonClass="button primary" className="share" role="dialog" label="Share">
        <SharePanel />
      </Popover>
      {dialog === "library" && <LibraryDialog onClose={close} />}
      {dialog === "keys" && <KeysDialog onClose={close} />}
    </header>
  );
}

function Gallery(): ReactNode {
  const [examples, setExamples] = useState<readonly Example[]>([]);
  useEffect(() => void attempt(() => documents.gallery().then(setExamples)), []);
  return examples.map(({ slug, title, summary }) => (
    <MenuItem key={slug} label={title} detail={summary} onChoose={() => openExample(slug)} />
  ));
}

function SaveState({ onClick }: { readonly onClick: () => void }): ReactNode {
  const id = useDocument((state) => state.document.id);
  const state = useLibrary(({ failure }) => (failure ? "failed" : isInLibrary(id) && "saved"));
  if (!state) return null;
  return (
    <button
      type="button"
      className={`button small save-state ${state}`}
      title="Your notebooks"
      onClick={onClick}
    >
      {state === "failed" ? <TriangleAlert /> : <Check />}
      <span className="wide">{state === "failed" ? "Not saved" : "Saved"}</span>
    </button>
  );
}
