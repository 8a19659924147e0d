import { Check, Copy, Download, TriangleAlert } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { linkTo } from "../document/address.ts";
import { useDocument } from "../document/document-store.ts";
import { documents } from "../document/documents-worker.ts";
import { downloadNotebook } from "../document/downloads.ts";
import { viewSnapshot } from "../inspector/view-store.ts";
import { messageOf } from "../notices.ts";
import { formatSize } from "./format.ts";

/** Some chat and mail programs cut a link at about this length. */
const SAFE_LENGTH = 2000;
const IS_LOCAL = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);

type Outcome = { readonly link: string; readonly isCopied: boolean } | { readonly error: string };

/** Safari lets a page copy only during a click, so the clipboard is handed the link before it is made. */
async function copy(link: Promise<string>): Promise<void> {
  const text = link.then((value) => new Blob([value], { type: "text/plain" }));
  await Promise.all([text, navigator.clipboard.write([new ClipboardItem({ "text/plain": text })])]);
}

async function share(ticked: readonly string[]): Promise<Outcome> {
  const { name, notebook, files } = useDocument.getState().document;
  const chosen = files.filter(({ id }) => ticked.includes(id));
  const link = documents.encodeLink({ name, notebook, files: chosen, view: viewSnapshot() }).then(linkTo);
  const [made, copied] = await Promise.allSettled([link, copy(link)]);
  if (made.status === "rejected") return { error: messageOf(made.reason) };
  return { link: made.value, isCopied: copied.status === "fulfilled" };
}

function cautionAbout(outcome: Outcome): string | undefined {
  if ("error" in outcome) return outcome.error;
  if (outcome.link.length > SAFE_LENGTH)
    return "Some chat and mail programs cut links past 2,000 characters.";
  return IS_LOCAL ? `Its reader needs Placemat running at ${location.host} too.` : undefined;
}

export function SharePanel(): ReactNode {
  const files = useDocument((state) => state.document.files);
  const [ticked, setTicked] = useState<readonly string[]>([]);
  const [outcome, setOutcome] = useState<Outcome>();

  useEffect(() => {
    let isCurrent = true;
    void share(ticked).then((next) => isCurrent && setOutcome(next));
    return () => {
      isCurrent = false;
    };
  }, [ticked]);

  const made = outcome && "link" in outcome ? outcome : undefined;
  const caution = outcome && cautionAbout(outcome);

  return (
    <>
      <div className="share-title">
        <h2 aria-live="polite">
          {made?.isCopied && <Check />}
          {made?.isCopied ? "Link copied" : "Share a link"}
        </h2>
        {made && <small>{made.link.length.toLocaleString("en")} characters</small>}
      </div>
      <div className="share-link">
        <input
          className="field"
          aria-label="Link"
          readOnly
          value={made?.link ?? ""}
          onFocus={({ target }) => target.select()}
        />
        <button
          type="button"
          className="button outlined"
          disabled={!made}
          onClick={() => setTicked([...ticked])}
        >
          <Copy /> Copy
        </button>
      </div>
      <p>The link itself holds the cells, the seed and your view. Nothing is sent to a server.</p>
      {files.length > 0 && (
        <fieldset>
          <legend>Files may be private, so only those that you tick go in.</legend>
          {files.map(({ id, name, bytes }) => (
            <label key={id} className="tick">
              <input
                type="checkbox"
                checked={ticked.includes(id)}
                onChange={({ target }) =>
                  setTicked(target.checked ? [...ticked, id] : ticked.filter((other) => other !== id))
                }
              />
              <code>{name}</code>
              <small>{formatSize(bytes.length)}</small>
            </label>
          ))}
        </fieldset>
      )}
      {caution && (
        <div className="caution">
          <TriangleAlert />
          <span>{caution}</span>
          <button type="button" className="button small outlined" onClick={() => downloadNotebook("ipynb")}>
            <Download /> Download as a file
          </button>
        </div>
      )}
    </>
  );
}
