import { X } from "lucide-react";
import type { ReactNode } from "react";
import { dismiss, useNotices } from "../notices.ts";
import { IconButton } from "./IconButton.tsx";

export function Notices(): ReactNode {
  const { notices } = useNotices();
  return (
    <section className="notices" aria-label="Notices" aria-live="polite">
      {notices.map(({ topic, tone, message, action }) => (
        <div key={topic} className={`notice ${tone}`}>
          <p>{message}</p>
          {action && (
            <button
              type="button"
              className="button small outlined"
              onClick={() => {
                dismiss(topic);
                action.perform();
              }}
            >
              {action.label}
            </button>
          )}
          <IconButton small icon={X} label="Dismiss" onClick={() => dismiss(topic)} />
        </div>
      ))}
    </section>
  );
}
