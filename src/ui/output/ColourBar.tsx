import { format } from "d3";
import type { ReactNode } from "react";
import type { ColourScale } from "#libraries/matplotlib/figure.ts";
import { paletteOf } from "./colours.ts";

const brief = format(".3~g");

export function ColourBar({
  scale,
  label,
}: {
  readonly scale: ColourScale;
  readonly label?: string;
}): ReactNode {
  return (
    <span className="colour-bar">
      {label && <span>{label}</span>}
      {brief(scale.range[0])}
      <i style={{ background: `linear-gradient(90deg, ${paletteOf(scale, 16).join()})` }} />
      {brief(scale.range[1])}
    </span>
  );
}
