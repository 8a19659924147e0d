import type { ReactNode } from "react";
import { ANYWHERE, ON_A_CELL, type Shortcut } from "../notebook/keys.ts";
import { Dialog } from "./Dialog.tsx";

type Listed = Pick<Shortcut, "keys" | "label">;

/** The editors and the page handle these themselves. */
const WHILE_TYPING: readonly Listed[] = [
  { keys: ["Esc"], label: "Leave the text, and select the cell" },
  { keys: ["Ctrl+Shift+-"], label: "Split the cell at the caret" },
  { keys: ["Ctrl+/"], label: "Comment lines out, or in" },
  { keys: ["Ctrl+."], label: "Fix the error at the caret" },
  { keys: ["Ctrl+Space"], label: "Complete a name" },
  { keys: ["F9"], label: "Set a breakpoint" },
  { keys: ["Ctrl+F"], label: "Find in the cell" },
];

export function KeysDialog({ onClose }: { readonly onClose: () => void }): ReactNode {
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      <div className="shortcuts">
        <Group title="Anywhere" shortcuts={ANYWHERE} />
        <Group title="While typing" shortcuts={WHILE_TYPING} />
        <Group title="On a selected cell" shortcuts={ON_A_CELL} />
      </div>
    </Dialog>
  );
}

function Group({
  title,
  shortcuts,
}: {
  readonly title: string;
  readonly shortcuts: readonly Listed[];
}): ReactNode {
  return (
    <>
      <h3>{title}</h3>
      <dl>
        {shortcuts.map(({ keys, label }) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>
              <kbd>{keys[0].replace("ArrowUp", "↑").replace("ArrowDown", "↓").replaceAll("+", " ")}</kbd>
            </dd>
          </div>
        ))}
      </dl>
    </>
  );
}
