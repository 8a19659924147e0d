import { ChevronDown, type LucideIcon } from "lucide-react";
import type { KeyboardEvent, ReactNode } from "react";
import { Popover } from "./Popover.tsx";

export function Menu({
  label,
  children,
}: {
  readonly label: string;
  readonly children: ReactNode;
}): ReactNode {
  const button = (
    <>
      {label} <ChevronDown />
    </>
  );
  return (
    <Popover button={button} buttonClass="button menu-button" className="menu" role="menu" label={label}>
      {children}
    </Popover>
  );
}

interface ItemProps {
  readonly icon?: LucideIcon;
  readonly label: string;
  readonly detail?: string;
  readonly onChoose: () => unknown;
}

export function MenuItem({ icon: Icon, label, detail, onChoose }: ItemProps): ReactNode {
  return (
    <button
      ref={focusIfFirst}
      type="button"
      role="menuitem"
      onKeyDown={moveFocus}
      onClick={({ currentTarget }) => {
        currentTarget.closest<HTMLElement>("[popover]")?.hidePopover();
        onChoose();
      }}
    >
      {Icon && <Icon />}
      <span>
        {label}
        {detail && <small>{detail}</small>}
      </span>
    </button>
  );
}

function focusIfFirst(item: HTMLElement | null): void {
  // A panel's contents mount just before it shows, when they cannot yet take the focus.
  if (item && !item.previousElementSibling) requestAnimationFrame(() => item.focus());
}

function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const items = [
    ...(event.currentTarget.parentElement?.querySelectorAll<HTMLElement>("[role=menuitem]") ?? []),
  ];
  const position = items.indexOf(event.currentTarget);
  const next = { ArrowDown: (position + 1) % items.length, ArrowUp: position - 1, Home: 0, End: -1 }[
    event.key
  ];
  if (next === undefined) return;
  event.preventDefault();
  items.at(next)?.focus();
}
