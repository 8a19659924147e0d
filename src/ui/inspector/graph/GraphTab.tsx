import "./graph.css";
import { Minus, Plus, Scan } from "lucide-react";
import {
  type CSSProperties,
  type KeyboardEvent,
  type ReactNode,
  useLayoutEffect,
  useRef,
  useState,
} from "react";
import type { Picture } from "#engine/views/picture.ts";
import type { Level } from "#layout/subject.ts";
import { IconButton } from "#ui/shell/IconButton.tsx";
import { formatBytes } from "../format.ts";
import { hostColour } from "../hosts.ts";
import type { TabProps } from "../tabs.ts";
import { select, useView } from "../view-store.ts";
import { SELECTED_ID } from "./figure-layer.ts";
import { Stage } from "./stage.ts";
import { Toolbar } from "./Toolbar.tsx";

const ZOOM_STEP = 1.4;
const PAN_STEP = 80;
const KEYS_HINT =
  "Arrow keys select, Enter folds and unfolds, T traces, F fits, plus and minus zoom, slash searches.";

export function LogicalTab({ evaluation }: TabProps): ReactNode {
  return <GraphTab evaluation={evaluation} level="logical" />;
}

export function PhysicalTab({ evaluation }: TabProps): ReactNode {
  return <GraphTab evaluation={evaluation} level="physical" />;
}

function GraphTab({ evaluation, level }: TabProps & { readonly level: Level }): ReactNode {
  const root = useRef<HTMLDivElement>(null);
  const graph = useRef<SVGSVGElement>(null);
  const searchField = useRef<HTMLInputElement>(null);
  const [stage, setStage] = useState<Stage>();
  const [picture, setPicture] = useState<Picture>();

  useLayoutEffect(() => {
    const made = new Stage(root.current as HTMLElement, level, setPicture);
    setStage(made);
    return () => made.dispose();
  }, [level]);
  useLayoutEffect(() => stage?.show(evaluation), [stage, evaluation]);

  function press(event: KeyboardEvent): void {
    if (!stage || event.ctrlKey || event.metaKey || event.altKey) return;
    const action =
      event.key === "/" ? () => searchField.current?.focus() : keyActions(stage, event.shiftKey)[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }

  const hasSelected = picture?.figures.some(({ pick }) => pick?.label && pick.isSelected);
  return (
    <>
      <Toolbar
        evaluation={evaluation}
        level={level}
        stage={stage}
        picture={picture}
        searchField={searchField}
        onFound={() => graph.current?.focus()}
      />
      <div className="graph" ref={root}>
        <Lanes evaluation={evaluation} level={level} />
        <div className="graph-viewport">
          <canvas />
          <svg
            ref={graph}
            // biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: its figures are the items.
            role="tree"
            aria-label={`The ${level} graph`}
            aria-description={KEYS_HINT}
            aria-multiselectable
            aria-activedescendant={hasSelected ? SELECTED_ID : undefined}
            tabIndex={0}
            onKeyDown={press}
          />
        </div>
        <div className="graph-rail">
          <div className="graph-minimap" role="img" aria-label="Minimap">
            <canvas />
            <div />
          </div>
          <IconButton icon={Plus} label="Zoom in" onClick={() => stage?.lens.zoomBy(ZOOM_STEP)} />
          <IconButton icon={Minus} label="Zoom out" onClick={() => stage?.lens.zoomBy(1 / ZOOM_STEP)} />
          <IconButton icon={Scan} label="Fit" onClick={() => stage?.lens.fit()} />
        </div>
      </div>
    </>
  );
}

function keyActions(stage: Stage, isShifted: boolean): Partial<Record<string, () => void>> {
  const { lens } = stage;
  const page = 0.8 * lens.viewport.height;
  return {
    ArrowUp: () => (isShifted ? lens.panBy(0, -PAN_STEP) : stage.step("up")),
    ArrowDown: () => (isShifted ? lens.panBy(0, PAN_STEP) : stage.step("down")),
    ArrowLeft: () => (isShifted ? lens.panBy(-PAN_STEP, 0) : stage.step("left")),
    ArrowRight: () => (isShifted ? lens.panBy(PAN_STEP, 0) : stage.step("right")),
    PageUp: () => lens.panBy(0, -page),
    PageDown: () => lens.panBy(0, page),
    Home: () => lens.centreOn(0),
    End: () => lens.centreOn(Number.POSITIVE_INFINITY),
    Enter: () => stage.toggleSelection(),
    " ": () => stage.toggleSelection(),
    Escape: () => select(null),
    "+": () => lens.zoomBy(ZOOM_STEP),
    "=": () => lens.zoomBy(ZOOM_STEP),
    "-": () => lens.zoomBy(1 / ZOOM_STEP),
    f: () => lens.fit(),
    t: () => useView.setState(({ isTracing }) => ({ isTracing: !isTracing })),
  };
}

/** They stay in view, with their names, however far the graph is scrolled. */
function Lanes({ evaluation: { hosts, cost }, level }: TabProps & { readonly level: Level }): ReactNode {
  return (
    <ul className="graph-lanes" aria-label="Hosts">
      {hosts.map((host, lane) => (
        <li key={host} style={{ "--host": hostColour(lane) } as CSSProperties}>
          <b title={host}>{host}</b>
          {level === "physical" && cost && <small>sends {formatBytes(cost.hosts[lane].sentBytes)}</small>}
        </li>
      ))}
    </ul>
  );
}
