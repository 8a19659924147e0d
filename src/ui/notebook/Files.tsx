import { Download, FileOutput, FileText, X } from "lucide-react";
import type { ReactNode } from "react";
import { useDocument } from "../document/document-store.ts";
import { download } from "../document/downloads.ts";
import { detachFile } from "../document/open.ts";
import { attempt } from "../notices.ts";
import { useRun } from "../run-store.ts";
import { formatSize } from "../shell/format.ts";
import { IconButton } from "../shell/IconButton.tsx";
import { writtenFile } from "../worker-client.ts";

/** A loop can write any number of files. */
const MAX_WRITTEN = 50;

function downloadWritten(name: string): Promise<void> {
  return attempt(async () => download(name, await writtenFile(name)));
}

/** The files that the user gave the notebook, then those that its last run wrote. */
export function Files(): ReactNode {
  const files = useDocument((state) => state.document.files);
  const written = useRun((run) => run.written);
  return (
    <ul className="files" aria-label="Files">
      {files.map(({ id, name, bytes }) => (
        <li key={id}>
          <FileText />
          <code>{name}</code>
          <small>{formatSize(bytes.length)}</small>
          <IconButton small icon={X} label={`Remove ${name}`} onClick={() => detachFile(name)} />
        </li>
      ))}
      {written.slice(0, MAX_WRITTEN).map(({ name, size }) => (
        <li key={`written ${name}`} title="Written by the last run">
          <FileOutput />
          <code>{name}</code>
          <small>{formatSize(size)}</small>
          <IconButton
            small
            icon={Download}
            label={`Download ${name}`}
            onClick={() => downloadWritten(name)}
          />
        </li>
      ))}
    </ul>
  );
}
