import type { ReactNode } from "react";
import { tokenizeLine } from "./python-tokens.ts";

export interface Mark {
  readonly start: number;
  readonly end: number;
  readonly className: string;
}

interface Props {
  readonly source: string;
  readonly isPython: boolean;
  readonly marks: readonly Mark[];
}

/** Coloured text with numbered lines, laid out as Monaco lays it out. */
export function Listing({ source, isPython, marks }: Props): ReactNode {
  const lines: ReactNode[] = [];
  let open = "";
  let offset = 0;
  for (const line of source.split("\n")) {
    const result = isPython ? tokenizeLine(line, open) : { tokens: [], open };
    const classes = new Array<string>(line.length).fill("");
    for (const [position, { start, kind }] of result.tokens.entries()) {
      if (kind !== "plain") classes.fill(`token-${kind}`, start, result.tokens[position + 1]?.start);
    }
    for (const { start, end, className } of marks) {
      const last = Math.min(end - offset, line.length);
      for (let column = Math.max(start - offset, 0); column < last; column++)
        classes[column] += ` ${className}`;
    }
    lines.push(<div key={lines.length}>{runsOf(line, classes)}</div>);
    open = result.open;
    offset += line.length + 1;
  }
  return (
    <div className="listing" aria-hidden>
      {lines}
    </div>
  );
}

function runsOf(line: string, classes: readonly string[]): ReactNode[] {
  const runs: ReactNode[] = [];
  let start = 0;
  for (let end = 1; end <= line.length; end++) {
    if (classes[end] === classes[start]) continue;
    const text = line.slice(start, end);
    runs.push(
      classes[start] === "" ? (
        text
      ) : (
        <span key={start} className={classes[start]}>
          {text}
        </span>
      ),
    );
    start = end;
  }
  return runs;
}
