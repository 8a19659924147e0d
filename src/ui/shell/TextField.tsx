import { type ReactNode, useState } from "react";

interface Props {
  readonly label: string;
  readonly value: string;
  /** Text that does not match is never passed on, and gives way to the last that did. */
  readonly pattern?: RegExp;
  readonly className?: string;
  readonly onEdit: (value: string) => void;
}

/** Text that is edited where it stands, and looks like a field only under the pointer or the caret. */
export function TextField({ label, value, pattern = /\S/, className = "", onEdit }: Props): ReactNode {
  const [draft, setDraft] = useState<string>();
  return (
    <input
      className={`field quiet ${className}`}
      aria-label={label}
      size={4}
      spellCheck={false}
      value={draft ?? value}
      onChange={({ target }) => {
        setDraft(target.value);
        if (pattern.test(target.value)) onEdit(target.value.trim());
      }}
      onBlur={() => setDraft(undefined)}
      onKeyDown={({ key, currentTarget }) => key === "Enter" && currentTarget.blur()}
    />
  );
}
