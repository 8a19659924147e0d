import { type ReactNode, useState } from "react";
import { download } from "../document/downloads.ts";
import { formatSize } from "../shell/format.ts";
import { asOnTerminal, clip } from "./clip.ts";

/** Lines at each end of a long text: at first, and on request. Laying out much more would freeze the page. */
const FOLDED_LINES = 25;
const UNFOLDED_LINES = 1000;

export function PrintedText({
  text,
  className,
}: {
  readonly text: string;
  readonly className: string;
}): ReactNode {
  const [lines, setLines] = useState(FOLDED_LINES);
  const whole = text.endsWith("\n") ? text.slice(0, -1) : text;
  const ends = clip(whole, lines);
  if (!ends) return <pre className={className}>{asOnTerminal(whole)}</pre>;
  return (
    <>
      <pre className={className}>{asOnTerminal(ends.head)}</pre>
      <div className="omitted">
        {formatSize(whole.length - ends.head.length - ends.tail.length)} more
        {lines === FOLDED_LINES && (
          <button type="button" className="button small" onClick={() => setLines(UNFOLDED_LINES)}>
            Show more
          </button>
        )}
        <button type="button" className="button small" onClick={() => download("output.txt", text)}>
          Download
        </button>
      </div>
      <pre className={className}>{asOnTerminal(ends.tail)}</pre>
    </>
  );
}
