import "./tensor.css";
import { ArrowLeft } from "lucide-react";
import {
  type CSSProperties,
  type KeyboardEvent,
  type MouseEvent,
  type ReactNode,
  useEffect,
  useEffectEvent,
  useId,
  useRef,
} from "react";
import type { Sheet } from "#engine/insight/tensors.ts";
import { useAnswer } from "#ui/inspector/ask.ts";
import type { TabProps } from "#ui/inspector/tabs.ts";
import { insight } from "#ui/worker-client.ts";
import { useViewer } from "../parts.tsx";
import { Axis, useViewport } from "../viewport.ts";
import { HeatCanvas } from "./HeatCanvas.tsx";
import { editScratch, type Opened, useStepper } from "./stepper.ts";

const ROW_HEIGHT = 22;
const DIGIT_WIDTH = 7;
const CELL_PADDING = 14;

interface Props extends TabProps {
  readonly opened: Opened;
}

function focus(element: HTMLElement | null): void {
  element?.focus({ preventScroll: true });
}

/** One tensor as a heat map beside a table. Picking an element in either spells it out in the shares too. */
export function TensorPane({ evaluation, opened }: Props): ReactNode {
  const { id, hosts } = evaluation;
  const sheet = useAnswer(id, () => insight().sheet(id, opened.reference), []);
  const viewer = useViewer(hosts);

  function pickInMap({ currentTarget, nativeEvent }: MouseEvent<HTMLCanvasElement>): void {
    const { width, height, elements } = (sheet as Sheet).heat;
    const column = Math.floor((nativeEvent.offsetX / currentTarget.clientWidth) * width);
    const row = Math.floor((nativeEvent.offsetY / currentTarget.clientHeight) * height);
    useStepper.setState({ element: elements[row * width + column] ?? 0 });
  }

  return (
    <>
      <div className="graph-toolbar tensor-bar">
        <button
          ref={focus}
          type="button"
          className="button small"
          onClick={() => editScratch(id, { opened: undefined })}
        >
          <ArrowLeft aria-hidden />
          Back
        </button>
        <h3 className="clipped">{opened.title}</h3>
        {sheet && <code>{sheet.shape.join(" × ") || "scalar"}</code>}
      </div>
      {viewer !== undefined && !opened.holders.includes(viewer) ? (
        <p className="insight-note">{hosts[viewer]} cannot see this.</p>
      ) : (
        sheet && (
          <div className="tensor">
            <HeatCanvas
              heat={sheet.heat}
              role="img"
              aria-label={`Heat map of ${opened.title}`}
              style={{ maxHeight: sheet.heat.height * 2 * ROW_HEIGHT }}
              onClick={pickInMap}
            />
            <Table evaluation={evaluation} opened={opened} sheet={sheet} />
          </div>
        )
      )}
    </>
  );
}

function Table({ evaluation: { id }, opened, sheet }: Props & { readonly sheet: Sheet }): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const { top, left, width, height } = useViewport(box);
  const count = sheet.shape.reduce((product, length) => product * length, 1);
  const chosen = useStepper(({ element }) => (element < count ? element : 0));
  const columnWidth = sheet.digits * DIGIT_WIDTH + CELL_PADDING;
  const longestHead = Math.max(
    sheet.shape.slice(0, -1).join(", ").length,
    String(count).length,
    "index".length,
  );
  const headWidth = longestHead * DIGIT_WIDTH + CELL_PADDING;
  const down = new Axis(sheet.rows, ROW_HEIGHT, top, height - ROW_HEIGHT);
  const across = new Axis(sheet.columns, columnWidth, left, width - headWidth);
  const [rows, columns] = [down.stretch, across.stretch];
  const part = useAnswer(id, () => insight().sheetPart(id, opened.reference, rows, columns), [
    rows.from,
    rows.to,
    columns.from,
    columns.to,
  ]);
  const prefix = useId();

  const reveal = useEffectEvent((element: number) =>
    box.current?.scrollTo(
      across.reveal(element % sheet.columns),
      down.reveal(Math.floor(element / sheet.columns)),
    ),
  );
  const isInSight = height > 0;
  useEffect(() => {
    if (isInSight) reveal(chosen);
  }, [chosen, isInSight]);

  function onKeyDown(event: KeyboardEvent): void {
    const page = Math.floor(height / ROW_HEIGHT) * sheet.columns;
    const moves = {
      ArrowLeft: -1,
      ArrowRight: 1,
      ArrowUp: -sheet.columns,
      ArrowDown: sheet.columns,
      PageUp: -page,
      PageDown: page,
      Home: -count,
      End: count,
    };
    const move = moves[event.key as keyof typeof moves];
    if (move === undefined) return;
    event.preventDefault();
    useStepper.setState({ element: Math.max(0, Math.min(chosen + move, count - 1)) });
  }

  const placeOf = (column: number): CSSProperties => ({
    left: headWidth + across.place(column),
    width: columnWidth,
  });
  const isShown = part?.rows.some(({ cells }) => cells.some(({ element }) => element === chosen));
  // biome-ignore-start lint/a11y/useSemanticElements: a table element cannot place a few of a million rows.
  // biome-ignore-start lint/a11y/useFocusableInteractive: the grid has the focus.
  // biome-ignore-start lint/a11y/useKeyWithClickEvents: the grid has the keys.
  return (
    <div
      ref={box}
      className="tensor-table"
      role="grid"
      tabIndex={0}
      data-ring={sheet.heat.isRing}
      aria-label={opened.title}
      aria-rowcount={sheet.rows + 1}
      aria-colcount={sheet.columns + 1}
      aria-activedescendant={isShown ? `${prefix}${chosen}` : undefined}
      onKeyDown={onKeyDown}
    >
      <div role="rowgroup" style={{ width: headWidth + across.extent, height: ROW_HEIGHT + down.extent }}>
        <div role="row" className="tensor-heads" aria-rowindex={1}>
          <div role="columnheader" className="tensor-head" style={{ width: headWidth }}>
            index
          </div>
          {part?.heads.map(({ column, text }) => (
            <div key={column} role="columnheader" aria-colindex={column + 2} style={placeOf(column)}>
              {text}
            </div>
          ))}
        </div>
        {part?.rows.map(({ row, head, cells }) => (
          <div key={row} role="row" aria-rowindex={row + 2} style={{ top: ROW_HEIGHT + down.place(row) }}>
            <div role="rowheader" className="tensor-head" style={{ width: headWidth }}>
              {head}
            </div>
            {cells.map(({ element, text, shade }) => (
              <div
                key={element}
                id={`${prefix}${element}`}
                role="gridcell"
                aria-colindex={(element % sheet.columns) + 2}
                aria-selected={element === chosen}
                data-negative={shade < 0}
                style={
                  { ...placeOf(element % sheet.columns), "--shade": Math.abs(shade) || 0 } as CSSProperties
                }
                onClick={() => useStepper.setState({ element })}
              >
                {text}
              </div>
            ))}
          </div>
        ))}
      </div>
    </div>
  );
  // biome-ignore-end lint/a11y/useKeyWithClickEvents: as above.
  // biome-ignore-end lint/a11y/useFocusableInteractive: as above.
  // biome-ignore-end lint/a11y/useSemanticElements: as above.
}
