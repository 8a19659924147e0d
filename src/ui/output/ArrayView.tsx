import { Fragment, type ReactNode, useMemo, useState } from "react";
import type { ArrayDisplay } from "#engine/display-array.ts";
import { ColourBar } from "./ColourBar.tsx";
import { rasterUrl } from "./colours.ts";

const VIEWS = ["Table", "Heat map", "Text"] as const;
const MAP_HEIGHT = 280;
const MAX_SQUARE = 28;

interface Props {
  readonly array: ArrayDisplay;
}

export default function ArrayView({ array }: Props): ReactNode {
  const { shape, dtype, text, columns } = array;
  const [chosen, choose] = useState<(typeof VIEWS)[number]>();
  const view = chosen ?? (shape.length === 2 && shape[1] > columns.length ? "Heat map" : "Table");
  return (
    <div className="array">
      <div className="array-title">
        <code>
          {dtype}[{shape.join(", ")}]
        </code>
        {VIEWS.map((each) => (
          <button
            key={each}
            type="button"
            className="button small"
            aria-pressed={each === view}
            onClick={() => choose(each)}
          >
            {each}
          </button>
        ))}
      </div>
      {view === "Table" && <Table array={array} />}
      {view === "Heat map" && <HeatMap array={array} />}
      {view === "Text" && <pre>{text}</pre>}
    </div>
  );
}

/** Each index drawn, with a gap wherever some are left out. */
function withGaps(
  indices: readonly number[],
  gap: ReactNode,
  draw: (index: number, position: number) => ReactNode,
): ReactNode {
  return indices.map((index, position) => (
    <Fragment key={index}>
      {index > indices[position - 1] + 1 && gap}
      {draw(index, position)}
    </Fragment>
  ));
}

function Table({ array: { shape, rows, columns, table } }: Props): ReactNode {
  const isMatrix = shape.length === 2;
  const missingRows = (
    <tr>
      <td className="gap">⋮</td>
    </tr>
  );
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll a wide table.
    <div className="array-table" tabIndex={0}>
      <table>
        <thead>
          <tr>
            {isMatrix && <td />}
            {withGaps(columns, <td />, (column) => (
              <th scope="col">{column}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {withGaps(rows, missingRows, (row, down) => (
            <tr>
              {isMatrix && <th scope="row">{row}</th>}
              {withGaps(columns, <td className="gap">…</td>, (_, across) => (
                <td>{table[down][across]}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function HeatMap({ array: { shape, heatMap } }: Props): ReactNode {
  const url = useMemo(() => rasterUrl(heatMap), [heatMap]);
  const { rows, columns, scale } = heatMap;
  const square = Math.min(MAX_SQUARE, MAP_HEIGHT / rows);
  const isSampled = rows * columns < shape.reduce((product, length) => product * length);
  return (
    <>
      <img
        className="heat-map"
        src={url}
        alt="Heat map of the array"
        width={Math.max(columns * square, 12 * Math.min(columns, 10))}
        height={rows * square}
      />
      {scale && (
        <ColourBar scale={scale} label={isSampled ? `A sample of ${rows} × ${columns}` : undefined} />
      )}
    </>
  );
}
