import "./tree.css";
import {
  Cable,
  ChevronRight,
  Cpu,
  type LucideIcon,
  MemoryStick,
  Repeat,
  Rows3,
  SquareFunction,
  Workflow,
} from "lucide-react";
import { type CSSProperties, type KeyboardEvent, type ReactNode, useState } from "react";
import type { DesignSheet } from "#engine/hardware/hardware.ts";
import type { KernelSummary } from "#engine/results.ts";
import type { Part } from "#fpga/estimate-types.ts";
import { formatArea, formatWhole, RESOURCES } from "./figures.ts";
import { Guess } from "./parts.tsx";
import { lineNumberOf, pick, useIsSelected } from "./source.ts";

const ICONS: Readonly<Record<Part["kind"], LucideIcon>> = {
  function: SquareFunction,
  loop: Repeat,
  operator: Cpu,
  memory: MemoryStick,
  interface: Cable,
  registers: Rows3,
  control: Workflow,
};

interface Row {
  readonly part: Part;
  /** Its position among its siblings at each level. */
  readonly path: string;
  readonly level: number;
}

function rowsOf(part: Part, closed: ReadonlySet<string>, path = "0", level = 0): Row[] {
  const children = closed.has(path) ? [] : part.children;
  return [
    { part, path, level },
    ...children.flatMap((child, position) => rowsOf(child, closed, `${path}.${position}`, level + 1)),
  ];
}

/** Where the area goes, by function, loop, operator and memory. */
export function AreaTree({
  kernel,
  sheet: { tree },
}: {
  readonly kernel?: KernelSummary;
  readonly sheet: DesignSheet;
}): ReactNode {
  const [closed, setClosed] = useState<ReadonlySet<string>>(new Set());
  const [cursor, setCursor] = useState("0");
  const isSelected = useIsSelected(kernel);
  const rows = rowsOf(tree, closed);
  const at = Math.max(
    0,
    rows.findIndex(({ path }) => path === cursor),
  );
  const resources = RESOURCES.filter(([key]) => key !== "uram" || tree.area.uram > 0);

  const setOpen = (path: string, isOpen: boolean): void =>
    setClosed(new Set(isOpen ? [...closed].filter((other) => other !== path) : [...closed, path]));
  const go = ({ part, path }: Row): void => {
    setCursor(path);
    pick(part.at);
  };
  function onKeyDown(event: KeyboardEvent<HTMLElement>): void {
    const { part, path, level } = rows[at];
    const canFold = part.children.length > 0;
    const parent = rows.slice(0, at).findLastIndex((row) => row.level < level);
    const next = {
      ArrowDown: at + 1,
      ArrowUp: at - 1,
      ArrowRight: canFold ? at + 1 : at,
      ArrowLeft: parent,
      Home: 0,
      End: rows.length - 1,
      Enter: at,
    }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    if (canFold && event.key === (closed.has(path) ? "ArrowRight" : "ArrowLeft"))
      setOpen(path, closed.has(path));
    else if (rows[next]) {
      go(rows[next]);
      (event.currentTarget.children[next] as HTMLElement).focus();
    }
  }

  return (
    <div className="fpga-body fpga-tree">
      <div className="fpga-tree-head" aria-hidden>
        <span>Part</span>
        {resources.map(([key, name]) => (
          <span key={key} data-resource={key}>
            {name}
          </span>
        ))}
      </div>
      <div role="tree" aria-label="Area" onKeyDown={onKeyDown}>
        {rows.map((row, position) => {
          const { part, path, level } = row;
          const [Icon, canFold] = [ICONS[part.kind], part.children.length > 0];
          return (
            // biome-ignore lint/a11y/useKeyWithClickEvents: the tree handles the keys.
            <div
              key={path}
              role="treeitem"
              tabIndex={position === at ? 0 : -1}
              aria-level={level + 1}
              aria-expanded={canFold ? !closed.has(path) : undefined}
              aria-selected={isSelected(part.at)}
              aria-label={[part.label, part.detail, formatArea(part.area)].filter(Boolean).join(", ")}
              style={{ "--level": level, "--share": part.area.lut / (tree.area.lut || 1) } as CSSProperties}
              onClick={() => go(row)}
            >
              <span className="fpga-label" title={part.detail}>
                <span className="line-number">{lineNumberOf(kernel, part.at)}</span>
                <ChevronRight
                  className="fpga-nested fpga-fold"
                  aria-hidden
                  onClick={() => setOpen(path, closed.has(path))}
                />
                <Icon aria-hidden data-part={part.kind} />
                <span className="fpga-name">{part.label}</span>
                {part.isGuess && <Guess />}
                <small className="clipped">{part.detail}</small>
              </span>
              <i
                className="fpga-share"
                data-kind={["memory", "interface"].includes(part.kind) ? part.kind : "whole"}
              />
              {resources.map(([key]) => (
                <span key={key} data-resource={key}>
                  {part.area[key] ? formatWhole(part.area[key]) : ""}
                </span>
              ))}
            </div>
          );
        })}
      </div>
    </div>
  );
}
