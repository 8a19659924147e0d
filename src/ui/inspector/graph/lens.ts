import { interpolate, type Selection, select, type Transition, ZoomTransform, zoom, zoomTransform } from "d3";
import type { Camera, Size } from "#layout/camera.ts";
import { transitionMs } from "./figure-layer.ts";
import type { Projection } from "./paint.ts";

const MAX_ZOOM = 3;
/** A long graph is far taller than wide, so past this it shrinks only in height. */
const LEAST_SCALE_ACROSS = 0.45;
/** How much of the view must stay on the graph. */
const LEAST_COVER = 0.25;
const PIXELS_PER_LINE = 16;

/** The camera of a graph, and the gestures that move it. D3's transform has its origin at the middle of the top. */
export class Lens {
  viewport: Size = { width: 0, height: 0 };
  private content: Size = { width: 0, height: 0 };
  private readonly behaviour = zoom<HTMLElement, unknown>();
  private readonly target: Selection<HTMLElement, unknown, null, undefined>;
  private isFollowing = false;

  /** `isByUser` is false for a move that only follows the layout. */
  constructor(element: HTMLElement, moved: (isByUser: boolean) => void) {
    this.target = select(element);
    this.behaviour
      .extent(() => [
        [0, 0],
        [this.viewport.width, this.viewport.height],
      ])
      .interpolate(interpolate)
      .clickDistance(4)
      .filter((event: MouseEvent) =>
        event.type === "wheel" ? event.ctrlKey || event.metaKey : !event.button,
      )
      .wheelDelta((event: WheelEvent) =>
        Math.max(-0.35, Math.min(0.35, -0.015 * wheelPixels(event, event.deltaY))),
      )
      .constrain((transform) => this.transformOf(this.confine(this.cameraOf(transform))))
      .on("zoom", () => moved(!this.isFollowing));
    this.target
      .call(this.behaviour)
      .on("dblclick.zoom", null)
      .on("wheel.pan", (event: WheelEvent) => this.scroll(event), { passive: false });
  }

  get camera(): Camera {
    return this.cameraOf(zoomTransform(this.target.node() as HTMLElement));
  }

  /** From the scene to the viewport. */
  get projection(): Projection {
    const { x, y, zoom } = this.camera;
    const scaleX = Math.max(zoom, this.leastScaleAcross());
    return {
      x: this.viewport.width / 2 - (x + this.content.width / 2) * scaleX,
      y: -y * zoom,
      scaleX,
      scaleY: zoom,
    };
  }

  resize(viewport: Size): void {
    const { camera } = this;
    this.viewport = viewport;
    this.follow(camera);
  }

  setContent(content: Size): void {
    this.content = content;
    this.behaviour.scaleExtent([Math.min(LEAST_SCALE_ACROSS, this.fitting().zoom), MAX_ZOOM]);
  }

  /** Jumps, as the layout has. */
  follow(camera: Camera): void {
    this.isFollowing = true;
    this.behaviour.transform(this.target, this.transformOf(camera));
    this.isFollowing = false;
  }

  travelTo(camera: Camera): void {
    this.behaviour.transform(this.transition(), this.transformOf(camera));
  }

  fit(): void {
    this.travelTo(this.fitting());
  }

  zoomBy(factor: number): void {
    this.behaviour.scaleBy(this.transition(), factor);
  }

  panBy(across: number, down: number): void {
    const { zoom } = this.camera;
    this.behaviour.translateBy(this.target, -across / zoom, -down / zoom);
  }

  /** Puts a height of the scene in the middle of the view, as far as the graph's ends allow. */
  centreOn(y: number): void {
    const { camera } = this;
    const span = this.viewport.height / camera.zoom;
    const top = Math.max(0, Math.min(this.content.height - span, y - span / 2));
    this.panBy(0, (top - camera.y) * camera.zoom);
  }

  dispose(): void {
    this.target.interrupt().on(".zoom", null).on(".pan", null);
  }

  private scroll(event: WheelEvent): void {
    event.preventDefault();
    if (!event.ctrlKey && !event.metaKey)
      this.panBy(wheelPixels(event, event.deltaX), wheelPixels(event, event.deltaY));
  }

  private transition(): Transition<HTMLElement, unknown, null, undefined> {
    return this.target.transition().duration(transitionMs());
  }

  private fitting(): Camera {
    const { viewport, content } = this;
    return {
      x: 0,
      y: 0,
      zoom: Math.min(1, viewport.width / content.width, viewport.height / content.height),
    };
  }

  private leastScaleAcross(): number {
    return Math.min(LEAST_SCALE_ACROSS, this.viewport.width / this.content.width);
  }

  private confine({ x, y, zoom }: Camera): Camera {
    const reach = zoom < this.leastScaleAcross() ? 0 : this.content.width / 2;
    const span = this.viewport.height / zoom;
    return {
      x: Math.max(-reach, Math.min(reach, x)),
      y: Math.max(
        (LEAST_COVER - 1) * span,
        Math.min(Math.max(0, this.content.height - LEAST_COVER * span), y),
      ),
      zoom,
    };
  }

  private cameraOf({ x, y, k }: ZoomTransform): Camera {
    return { x: (this.viewport.width / 2 - x) / k, y: -y / k, zoom: k };
  }

  private transformOf({ x, y, zoom }: Camera): ZoomTransform {
    return new ZoomTransform(zoom, this.viewport.width / 2 - x * zoom, -y * zoom);
  }
}

function wheelPixels({ deltaMode }: WheelEvent, delta: number): number {
  return deltaMode === WheelEvent.DOM_DELTA_PIXEL ? delta : delta * PIXELS_PER_LINE;
}
