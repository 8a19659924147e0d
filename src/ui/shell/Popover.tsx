import { type ReactNode, useId, useState } from "react";

interface Props {
  readonly button: ReactNode;
  readonly buttonClass: string;
  readonly className: string;
  readonly role: "menu" | "dialog";
  readonly label: string;
  /** Mounted only while it is open. */
  readonly children: ReactNode;
}

/** A button and the panel that it opens. The browser places the panel, and closes it on Escape or a click outside. */
export function Popover({ button, buttonClass, className, role, label, children }: Props): ReactNode {
  const id = useId();
  const [isOpen, setOpen] = useState(false);
  const panel = { id, role, "aria-label": label, className: `popover ${className}` };
  return (
    <>
      <button
        type="button"
        className={buttonClass}
        popoverTarget={id}
        aria-haspopup={role}
        aria-label={label}
      >
        {button}
      </button>
      <div {...panel} popover="auto" onBeforeToggle={({ newState }) => setOpen(newState === "open")}>
        {isOpen && children}
      </div>
    </>
  );
}
