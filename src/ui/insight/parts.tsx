// The small pieces that the Run, Cost, Privacy and Text tabs share.
import "../inspector/graph/toolbar.css";
import "../inspector/graph/guide.css";
import "./insight.css";
import type { CSSProperties, ReactNode } from "react";
import type { Line } from "#engine/insight/lines.ts";
import { currentCells, positionOf } from "../document/document-store.ts";
import { hostColour } from "../inspector/hosts.ts";
import { useView } from "../inspector/view-store.ts";

interface SwitchProps<Value> {
  readonly label: string;
  readonly options: readonly (readonly [Value, string])[];
  readonly value: Value | undefined;
  readonly onChange: (value: Value) => void;
}

/** A row of buttons, of which one is pressed. */
export function Switch<Value extends string>({
  label,
  options,
  value,
  onChange,
}: SwitchProps<Value>): ReactNode {
  return (
    <fieldset className="graph-depths" aria-label={label}>
      {options.map(([option, name]) => (
        <button key={option} type="button" aria-pressed={option === value} onClick={() => onChange(option)}>
          {name}
        </button>
      ))}
    </fieldset>
  );
}

/** It shows only if the wait is long. */
export function Waiting({ children = "Working it out…" }: { readonly children?: string }): ReactNode {
  return <p className="insight-note inspector-waiting">{children}</p>;
}

/** Sets `--host` for an element and all inside it. */
export function hostStyle(position: number): CSSProperties {
  return { "--host": hostColour(position) } as CSSProperties;
}

export function HostName({
  hosts,
  name,
}: {
  readonly hosts: readonly string[];
  readonly name: string;
}): ReactNode {
  return (
    <span className="host-name" style={hostStyle(hosts.indexOf(name))}>
      {name}
    </span>
  );
}

/** The position of the host through whose eyes the views are seen, if there is one. */
export function useViewer(hosts: readonly string[]): number | undefined {
  return useView(({ viewer }) =>
    viewer !== null && hosts.includes(viewer) ? hosts.indexOf(viewer) : undefined,
  );
}

/** The cell or file of a line, unless the notebook has no other code. */
function homeOf({ source }: Line): { readonly cell?: number; readonly file?: string } {
  const position = positionOf(source);
  if (position < 0) return { file: source };
  return currentCells().filter(({ kind }) => kind === "code").length > 1 ? { cell: position + 1 } : {};
}

/** As in "line 14" or "cell 3, line 14". */
export function placeName(line: Line): string {
  const { cell, file } = homeOf(line);
  return `${cell ? `cell ${cell}, ` : file ? `${file}, ` : ""}line ${line.number}`;
}

/** For a column: the line's number alone, and the rest under the pointer. */
export function LineNumber({ line }: { readonly line: Line }): ReactNode {
  return (
    <span className="line-number" title={`${placeName(line)}: ${line.text}`}>
      {line.number}
    </span>
  );
}
