import type { EvaluationSummary } from "#engine/results.ts";
import type { GraphView, Picture } from "#engine/views/picture.ts";
import type { Camera } from "#layout/camera.ts";
import type { Direction } from "#layout/pick.ts";
import type { Selection } from "#layout/selection.ts";
import type { Level } from "#layout/subject.ts";
import { useRun } from "#ui/run-store.ts";
import { views } from "#ui/worker-client.ts";
import { reportUnlessReplaced } from "../ask.ts";
import { select, setOpen, useView, type ViewState } from "../view-store.ts";
import { FigureLayer, figureAt } from "./figure-layer.ts";
import { Lens } from "./lens.ts";
import { Minimap } from "./minimap.ts";
import { paintSketch } from "./paint.ts";

/** The camera reaches the store, and so a link, once it has rested this long. */
const SAVE_DELAY_MS = 200;
const EDIT_DELAY_MS = 150;
/** A picture is drawn again when the view comes within this share of its height of the picture's end. */
const REDRAW_MARGIN = 0.25;
const REDRAW_ZOOM_RATIO = 1.15;

/** What each graph last brought into view, so that coming back to its tab does not move it again. */
const sought: Partial<Record<Level, Selection | null>> = {};

/** Keeps a graph's elements in step with the store and the camera, with one question to the worker at a time. */
export class Stage {
  readonly lens: Lens;
  private picture?: Picture;
  private readonly layer: FigureLayer;
  private readonly minimap: Minimap;
  private readonly canvas: HTMLCanvasElement;
  private readonly stop = new AbortController();
  private evaluation?: EvaluationSummary;
  /** The camera as the store has it. While it is `null`, the worker chooses. */
  private saved: Camera | null;
  private isMoved: boolean;
  private saveTimer = 0;
  private editTimer = 0;
  private isAsking = false;
  private isOutdated = false;
  private steps: Promise<void> = Promise.resolve();

  constructor(
    private readonly root: HTMLElement,
    private readonly level: Level,
    private readonly shown: (picture: Picture) => void,
  ) {
    const viewport = root.querySelector(".graph-viewport") as HTMLElement;
    const { signal } = this.stop;
    this.canvas = viewport.querySelector("canvas") as HTMLCanvasElement;
    this.layer = new FigureLayer(viewport.querySelector("svg") as SVGSVGElement);
    this.lens = new Lens(viewport, (isByUser) => {
      if (isByUser) this.keepCamera();
      this.moved();
    });
    this.minimap = new Minimap(root.querySelector(".graph-minimap") as HTMLElement, this.lens);
    this.saved = useView.getState().cameras[level];
    this.isMoved = this.saved !== null;
    if (this.saved) this.lens.follow(this.saved);

    const resize = (): void => {
      if (viewport.clientWidth === 0 || viewport.clientHeight === 0) return;
      this.lens.resize({ width: viewport.clientWidth, height: viewport.clientHeight });
      this.refresh();
    };
    resize();
    const sizes = new ResizeObserver(resize);
    sizes.observe(viewport);
    const themes = new MutationObserver(() => this.repaint());
    themes.observe(document.documentElement, { attributeFilter: ["data-theme"] });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.repaint(), { signal });
    viewport.addEventListener(
      "click",
      (event) => (this.picture?.sketch ? this.closeIn(event) : this.click(event)),
      { signal },
    );
    const unsubscribe = useView.subscribe((view, before) => this.viewChanged(view, before));
    signal.addEventListener("abort", () => {
      sizes.disconnect();
      themes.disconnect();
      unsubscribe();
    });
  }

  dispose(): void {
    this.stop.abort();
    this.lens.dispose();
    this.saveCamera();
    this.layer.dispose();
  }

  show(evaluation: EvaluationSummary): void {
    const old = this.evaluation?.id;
    if (old !== undefined && old !== evaluation.id) {
      views()
        .abandon(old)
        .catch((error: unknown) => reportUnlessReplaced(old, error));
    }
    this.evaluation = evaluation;
    this.refresh();
  }

  /** `undefined` until there is something to draw, and room to draw it in. */
  view(): GraphView | undefined {
    const { evaluation, level, lens } = this;
    if (!evaluation || lens.viewport.width === 0) return undefined;
    const { folding, selection, isTracing, viewer, measure } = useView.getState();
    const camera = this.isMoved ? lens.camera : null;
    const { viewport } = lens;
    return {
      evaluation: evaluation.id,
      level,
      folding: folding[level],
      selection,
      isTracing,
      viewer,
      measure,
      viewport,
      camera,
    };
  }

  /** Each step starts where the last one ended, however fast the keys come. */
  step(direction: Direction): void {
    this.afterSteps(async (view) => {
      const next = await views().step(view, direction);
      if (next) select(next);
    });
  }

  toggleSelection(): void {
    this.afterSteps(async (view) => {
      const fold = await views().fold(view);
      if (fold) setOpen(this.level, [fold.key], !fold.isOpen);
    });
  }

  private afterSteps(act: (view: GraphView) => Promise<void>): void {
    this.steps = this.steps.then(async () => {
      const view = this.view();
      if (view) await act(view).catch((error: unknown) => reportUnlessReplaced(view.evaluation, error));
    });
  }

  private click(event: MouseEvent): void {
    const pick = figureAt(event.target)?.pick;
    const isOnChevron = (event.target as Element).matches(".fold");
    // The first click of a double click on a chevron has done the work.
    if (event.detail > 1 && (isOnChevron || !pick)) return;
    select(pick?.selection ?? null);
    if (pick?.fold && (isOnChevron || event.detail === 2))
      setOpen(this.level, [pick.fold.key], !pick.fold.isOpen);
  }

  /** From afar there is nothing to pick, so a click goes there instead. */
  private closeIn({ clientY }: MouseEvent): void {
    const { camera, viewport } = this.lens;
    const y = camera.y + (clientY - this.canvas.getBoundingClientRect().top) / camera.zoom;
    const zoom = (this.picture as Picture).readingZoom;
    this.lens.travelTo({ x: 0, y: y - viewport.height / zoom / 2, zoom });
  }

  private viewChanged(view: ViewState, before: ViewState): void {
    const camera = view.cameras[this.level];
    const isElsewhere = camera !== this.saved || (view.cameras !== before.cameras && camera === null);
    if (isElsewhere) {
      clearTimeout(this.saveTimer);
      this.saved = camera;
      this.isMoved = camera !== null;
      if (camera) this.lens.follow(camera);
    }
    const keys = ["selection", "folding", "isTracing", "viewer", "measure"] as const;
    const changes = keys.filter((key) => view[key] !== before[key]);
    // An edit drops the selection. Its new graph will usually come before the old one needs drawing without it.
    const isEdit = changes.join() === "selection" && !view.selection && useRun.getState().running;
    if (isElsewhere || (changes.length > 0 && !isEdit)) this.refresh();
    else if (isEdit) this.editTimer = window.setTimeout(() => this.refresh(), EDIT_DELAY_MS);
  }

  private keepCamera(): void {
    this.isMoved = true;
    clearTimeout(this.saveTimer);
    this.saveTimer = window.setTimeout(() => this.saveCamera(), SAVE_DELAY_MS);
  }

  private saveCamera(): void {
    clearTimeout(this.saveTimer);
    if (!this.isMoved) return;
    this.saved = this.lens.camera;
    useView.setState(({ cameras }) => ({ cameras: { ...cameras, [this.level]: this.saved } }));
  }

  private moved(): void {
    const { picture, lens } = this;
    if (!picture) return;
    const { camera, viewport, projection } = lens;
    this.layer.project(projection);
    this.minimap.moveThumb();
    paintSketch(this.canvas, picture.sketch, {
      ...projection,
      y: (picture.reach.top - camera.y) * camera.zoom,
    });
    this.root.style.setProperty(
      "--lanes-left",
      `${projection.x + picture.lanes.gutter * projection.scaleX}px`,
    );
    this.root.style.setProperty("--lane-width", `${picture.lanes.width * projection.scaleX}px`);

    const span = viewport.height / camera.zoom;
    const isNearEnd =
      camera.y - REDRAW_MARGIN * span < picture.reach.top ||
      camera.y + (1 + REDRAW_MARGIN) * span > picture.reach.bottom;
    const isRescaled = Math.abs(Math.log(camera.zoom / picture.camera.zoom)) > Math.log(REDRAW_ZOOM_RATIO);
    if (this.isMoved && (isNearEnd || isRescaled)) this.refresh();
  }

  private repaint(): void {
    if (this.picture) this.minimap.paint(this.picture);
    this.moved();
  }

  refresh(): void {
    clearTimeout(this.editTimer);
    this.isOutdated = true;
    if (this.isAsking) return;
    this.isAsking = true;
    // Changes that come together, such as a selection and its unfolding, make one question.
    queueMicrotask(() => void this.ask());
  }

  private async ask(): Promise<void> {
    for (let view = this.view(); view && this.isOutdated && !this.stop.signal.aborted; view = this.view()) {
      this.isOutdated = false;
      const seeksSelection = view.selection !== sought[this.level];
      sought[this.level] = view.selection;
      this.root.ariaBusy = "true";
      try {
        this.receive(await views().picture(view, seeksSelection));
      } catch (error) {
        reportUnlessReplaced(view.evaluation, error);
      }
    }
    this.root.ariaBusy = "false";
    this.isAsking = false;
  }

  private receive(picture: Picture): void {
    if (this.stop.signal.aborted) return;
    const { lens } = this;
    const { shift, camera, hasTravelled } = picture;
    const isFirst = !this.picture;
    this.picture = picture;
    lens.setContent(picture.size);
    this.layer.show(picture);
    if (hasTravelled && !isFirst) lens.travelTo(camera);
    else if (hasTravelled || !this.isMoved) lens.follow(camera);
    else if (shift !== 0) lens.follow({ ...lens.camera, y: lens.camera.y + shift });
    if (hasTravelled || shift !== 0) this.keepCamera();
    this.repaint();
    this.shown(picture);
  }
}
