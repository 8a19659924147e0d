import { X } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "./IconButton.tsx";

interface Props {
  readonly title: string;
  readonly onClose: () => void;
  readonly children: ReactNode;
}

function open(dialog: HTMLDialogElement | null): void {
  dialog?.showModal();
}

/** Open for as long as it is mounted. */
export function Dialog({ title, onClose, children }: Props): ReactNode {
  return (
    <dialog ref={open} className="dialog" aria-label={title} closedby="any" onClose={onClose}>
      <div className="dialog-title">
        <h2>{title}</h2>
        <IconButton
          icon={X}
          label="Close"
          onClick={({ currentTarget }) => currentTarget.closest("dialog")?.close()}
        />
      </div>
      {children}
    </dialog>
  );
}
