import * as d3 from "d3";
import type { ColourMapName, ColourScale, Raster } from "#libraries/matplotlib/figure.ts";

const LEVELS = 256;
/** No figure is drawn with more pixels across than this. */
const MAX_SIDE = 1024;

const INTERPOLATORS: Record<ColourMapName, (fraction: number) => string> = {
  viridis: d3.interpolateViridis,
  plasma: d3.interpolatePlasma,
  inferno: d3.interpolateInferno,
  magma: d3.interpolateMagma,
  cividis: d3.interpolateCividis,
  turbo: d3.interpolateTurbo,
  gray: d3.interpolateRgb("black", "white"),
  binary: d3.interpolateRgb("white", "black"),
  hot: d3.piecewise(d3.interpolateRgb, ["black", "red", "yellow", "white"]),
  coolwarm: d3.piecewise(d3.interpolateLab, ["#3b4cc0", "#dddddd", "#b40426"]),
  Blues: d3.interpolateBlues,
  Greens: d3.interpolateGreens,
  Greys: d3.interpolateGreys,
  Oranges: d3.interpolateOranges,
  Purples: d3.interpolatePurples,
  Reds: d3.interpolateReds,
  RdBu: d3.interpolateRdBu,
  RdYlBu: d3.interpolateRdYlBu,
  RdYlGn: d3.interpolateRdYlGn,
  Spectral: d3.interpolateSpectral,
};

/** A scale's colours, from its lowest value to its highest. */
export function paletteOf({ map, isReversed }: ColourScale, levels = LEVELS): string[] {
  const colours = d3.quantize(INTERPOLATORS[map], levels);
  return isReversed ? colours.reverse() : colours;
}

/** A value's place in the palette. NaN has none. */
export function levelOf({ range: [low, high] }: ColourScale, value: number): number {
  return Math.min(Math.max(Math.floor((LEVELS * (value - low)) / (high - low || 1)), 0), LEVELS - 1);
}

export function rasterUrl({ rows, columns, values, scale }: Raster): string {
  const [width, height] = [Math.min(columns, MAX_SIDE), Math.min(rows, MAX_SIDE)];
  const channels = values.length / (rows * columns);
  const palette = scale && paletteOf(scale).map((colour) => d3.rgb(colour));
  const image = new ImageData(width, height);
  for (let pixel = 0; pixel < width * height; pixel++) {
    const row = Math.floor((Math.floor(pixel / width) * rows) / height);
    const start = channels * (row * columns + Math.floor(((pixel % width) * columns) / width));
    if (scale) {
      const colour = palette?.[levelOf(scale, values[start])];
      if (colour) image.data.set([colour.r, colour.g, colour.b, 255], 4 * pixel);
    } else {
      for (let channel = 0; channel < 4; channel++) {
        image.data[4 * pixel + channel] = channel < channels ? 255 * values[start + channel] : 255;
      }
    }
  }
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d", { willReadFrequently: true })?.putImageData(image, 0, 0);
  return canvas.toDataURL();
}
