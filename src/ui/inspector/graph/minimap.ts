import { type D3DragEvent, drag, scaleLinear, select } from "d3";
import type { Picture } from "#engine/views/picture.ts";
import type { Lens } from "./lens.ts";
import { paintSketch } from "./paint.ts";

/** A short graph is stretched by no more than this, to keep something of its shape. */
const MAX_STRETCH = 2.5;
const MIN_THUMB = 6;

/** The whole graph in a strip, with a thumb over the part in view. */
export class Minimap {
  private readonly canvas: HTMLCanvasElement;
  private readonly thumb: HTMLElement;
  private readonly heights = scaleLinear().clamp(true);

  constructor(
    element: HTMLElement,
    private readonly lens: Lens,
  ) {
    this.canvas = element.querySelector("canvas") as HTMLCanvasElement;
    this.thumb = element.querySelector("div") as HTMLElement;
    const seek = ({ y }: D3DragEvent<HTMLElement, unknown, unknown>): void =>
      lens.centreOn(this.heights.invert(y));
    select(element).call(drag<HTMLElement, unknown>().container(element).on("start drag", seek));
  }

  paint({ size, minimap }: Picture): void {
    const scaleX = this.canvas.clientWidth / size.width;
    const scaleY = Math.min(MAX_STRETCH * scaleX, this.canvas.clientHeight / size.height);
    this.heights.domain([0, size.height]).range([0, size.height * scaleY]);
    paintSketch(this.canvas, minimap, { x: 0, y: 0, scaleX, scaleY });
  }

  moveThumb(): void {
    const { camera, viewport } = this.lens;
    const height = this.heights(camera.y + viewport.height / camera.zoom) - this.heights(camera.y);
    this.thumb.style.translate = `0 ${this.heights(camera.y)}px`;
    this.thumb.style.height = `${Math.max(MIN_THUMB, height)}px`;
  }
}
