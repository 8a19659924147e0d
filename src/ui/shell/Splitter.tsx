import type { ReactNode } from "react";

const MIN_PERCENT = 20;
const MAX_PERCENT = 80;
const KEY_STEPS: Readonly<Record<string, number>> = { ArrowLeft: -2, ArrowRight: 2 };

interface Props {
  /** The left side's share of the window, in per cent. */
  readonly value: number;
  /** `undefined` asks for the usual share. */
  readonly onMove: (value: number | undefined) => void;
}

export function Splitter({ value, onMove }: Props): ReactNode {
  const move = (percent: number): void => onMove(Math.min(Math.max(percent, MIN_PERCENT), MAX_PERCENT));
  return (
    <hr
      className="splitter"
      aria-label="Width of the notebook"
      aria-orientation="vertical"
      aria-valuemin={MIN_PERCENT}
      aria-valuemax={MAX_PERCENT}
      aria-valuenow={Math.round(value)}
      tabIndex={0}
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onPointerMove={({ currentTarget, pointerId, clientX }) => {
        if (currentTarget.hasPointerCapture(pointerId)) move((100 * clientX) / innerWidth);
      }}
      onDoubleClick={() => onMove(undefined)}
      onKeyDown={({ key }) => key in KEY_STEPS && move(value + KEY_STEPS[key])}
    />
  );
}
