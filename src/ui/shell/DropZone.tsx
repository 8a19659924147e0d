import { type ReactNode, useEffect, useState } from "react";
import { openFiles } from "../document/open.ts";

/** Takes files dropped anywhere on the page, before an editor or the browser can. */
export function DropZone(): ReactNode {
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const controller = new AbortController();
    const listen = (type: "dragover" | "dragleave" | "drop", handle: (event: DragEvent) => void): void => {
      const listener = (event: DragEvent): void => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        event.stopPropagation();
        handle(event);
      };
      addEventListener(type, listener, { capture: true, signal: controller.signal });
    };
    listen("dragover", () => setOver(true));
    listen("dragleave", ({ relatedTarget }) => setOver(relatedTarget !== null));
    listen("drop", ({ dataTransfer }) => {
      setOver(false);
      void openFiles([...(dataTransfer?.files ?? [])]);
    });
    return () => controller.abort();
  }, []);
  if (!isOver) return null;
  return (
    <div className="drop-zone">
      <b>Drop a notebook or a model to open it, or data to add it</b>
      Files stay in this browser.
    </div>
  );
}
