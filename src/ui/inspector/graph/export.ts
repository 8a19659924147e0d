import type { GraphView } from "#engine/views/picture.ts";
import { download } from "#ui/document/downloads.ts";
import { attempt } from "#ui/notices.ts";
import { views } from "#ui/worker-client.ts";

/** What every browser's canvas can hold. */
const MAX_SIDE = 16_384;
const SHARPNESS = 2;
/** Below this, no text can be read. */
const LEAST_SCALE = 0.5;

export function exportGraph(name: string, view: GraphView | undefined, format: "SVG" | "PNG"): Promise<void> {
  return attempt(async () => {
    if (!view) return;
    const svg = await views().svg(view);
    download(`${name}-${view.level}.${format.toLowerCase()}`, format === "SVG" ? svg : await rasterise(svg));
  });
}

async function rasterise(svg: string): Promise<Blob> {
  const [width, height] = ["width", "height"].map((side) => Number(svg.match(` ${side}="([\\d.]+)"`)?.[1]));
  const scale = Math.min(SHARPNESS, MAX_SIDE / Math.max(width, height));
  if (scale < LEAST_SCALE)
    throw new Error("This graph is too long for a PNG. Fold some of it, or save it as SVG.");

  const image = new Image();
  image.src = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const canvas = new OffscreenCanvas(width * scale, height * scale);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
