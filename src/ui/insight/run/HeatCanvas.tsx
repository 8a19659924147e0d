import { rgb } from "d3";
import { type ComponentProps, type ReactNode, useLayoutEffect, useRef } from "react";
import type { HeatMap } from "#engine/insight/tensors.ts";
import { useTheme } from "#ui/theme-store.ts";

/** Even the least shade shows, so that a map's outline does. */
const LEAST_OPACITY = 0.1;

/** One pixel for each shade. The style sheet stretches it, and gives it the two colours of its signs. */
export function HeatCanvas({
  heat,
  ...rest
}: { readonly heat: HeatMap } & ComponentProps<"canvas">): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const theme = useTheme((state) => state.theme);
  const { width, height, shades, isRing } = heat;
  // biome-ignore lint/correctness/useExhaustiveDependencies: the colours that it reads follow the theme.
  useLayoutEffect(() => {
    const element = canvas.current as HTMLCanvasElement;
    if (shades.length === 0) return;
    const { color, caretColor } = getComputedStyle(element);
    const [positive, negative] = [rgb(color), rgb(caretColor)];
    const image = new ImageData(width, height);
    for (const [at, shade] of shades.entries()) {
      const { r, g, b } = shade < 0 ? negative : positive;
      image.data.set([r, g, b, 255 * (LEAST_OPACITY + (1 - LEAST_OPACITY) * Math.abs(shade))], 4 * at);
    }
    element.getContext("2d")?.putImageData(image, 0, 0);
  }, [width, height, shades, theme]);
  return <canvas ref={canvas} className="heat" data-ring={isRing} width={width} height={height} {...rest} />;
}
