import type { Task } from "#ir/task.ts";
import { arrange, lanesFor } from "#layout/arrange.ts";
import type { Camera, Size } from "#layout/camera.ts";
import { drawScene } from "#layout/drawing.ts";
import { type Emphasis, emphasise, type Focus } from "#layout/emphasis.ts";
import type { Reach, Staging } from "#layout/figures.ts";
import type { Folding } from "#layout/folding.ts";
import { formatMeasure, type Heat, type Measure, measureHeat } from "#layout/heat.ts";
import type { Figure, Pick } from "#layout/marks.ts";
import { type Direction, neighbour, pickOf, pointOf, topmost } from "#layout/pick.ts";
import { GAP, type Item, type Lanes, type Scene } from "#layout/scene.ts";
import type { Selection } from "#layout/selection.ts";
import { type Sketch, sketchScene } from "#layout/sketch.ts";
import type { Level } from "#layout/subject.ts";
import type { EvaluationId } from "../results.ts";
import { Memo, type Study } from "./study.ts";

/** A graph as the user has set it up. */
export interface GraphView extends Focus {
  readonly evaluation: EvaluationId;
  readonly level: Level;
  readonly folding: Folding;
  readonly measure: Measure | null;
  readonly viewport: Size;
  /** `null` for the top of the graph, as large as fits across. */
  readonly camera: Camera | null;
}

/** What is in and near the view. */
export interface Picture {
  readonly size: Size;
  readonly lanes: Lanes;
  /** Whether things have moved since the last picture, and how far down those that should seem to stand still. */
  readonly isRearranged: boolean;
  readonly shift: number;
  /** The camera that it was drawn for, which has left that of the request if it went to the selection. */
  readonly camera: Camera;
  readonly hasTravelled: boolean;
  /** The zoom at which the graph opens. */
  readonly readingZoom: number;
  readonly reach: Reach;
  /** Figures from close by, and a sketch from afar. */
  readonly figures: readonly Figure[];
  readonly sketch?: Sketch;
  readonly minimap: Sketch;
  readonly hasGroups: boolean;
  /** The highest value of the measure, in words. */
  readonly hottest?: string;
}

/** Below this, text cannot be read. */
const MIN_FIGURE_ZOOM = 0.45;
const MIN_OPENING_ZOOM = 0.6;
/** How much is drawn above and below the view, as a share of it, so that panning finds it there. */
const OVERSCAN = 0.75;

/** Draws one level of whichever evaluation is on screen, and remembers as much as makes the next picture quick. */
export class Painter {
  private readonly scenes = new Memo<Scene>();
  private readonly emphases = new Memo<Emphasis>();
  private readonly heats = new Memo<Heat>();
  private readonly minimaps = new Memo<Sketch>();
  private shown?: Scene;

  /** `seeksSelection` brings the selection into view if it is out of it. */
  *picture(study: Study, view: GraphView, seeksSelection: boolean): Task<Picture> {
    const staging = yield* this.stage(study, view);
    const { scene, emphasis, heat } = staging;
    const { viewport } = view;
    const before = this.shown;
    this.shown = scene;

    const opening = view.camera ?? openingCamera(scene, viewport);
    const isRefolded = before !== scene && before?.chart === scene.chart;
    const shift = isRefolded
      ? yield* shiftBetween(before, staging, view.selection, reachOf(opening, viewport))
      : 0;
    // An edit or a folding may have left nothing where the camera is.
    const lowest = Math.max(0, scene.height - viewport.height / opening.zoom / 4);
    const held = {
      ...opening,
      y: Math.min(opening.y + shift, lowest),
    };
    const sought = seeksSelection ? seek(scene, emphasis.selected, held, viewport) : undefined;
    const camera = sought ?? held;

    const reach = reachOf(camera, viewport, OVERSCAN);
    const isNear = camera.zoom >= MIN_FIGURE_ZOOM;
    const whole = { top: 0, bottom: scene.height };
    return {
      size: { width: scene.width, height: scene.height },
      lanes: scene.lanes,
      isRearranged: before !== scene,
      shift: held.y - opening.y,
      camera,
      hasTravelled: sought !== undefined,
      readingZoom: openingCamera(scene, viewport).zoom,
      reach,
      figures: isNear ? yield* drawScene(staging, reach) : [],
      sketch: isNear ? undefined : yield* sketchScene(staging, reach, 1 / camera.zoom),
      minimap: yield* this.minimaps.get([scene, emphasis, heat, viewport.height], () =>
        sketchScene(staging, whole, scene.height / viewport.height),
      ),
      hasGroups: scene.frames.length > 0 || scene.boxes.some(({ part }) => typeof part !== "number"),
      hottest: heat?.highest ? formatMeasure(heat.measure, heat.highest) : undefined,
    };
  }

  /** What an arrow key selects: the selection's neighbour or, with no selection, the first thing in view. */
  *step(study: Study, view: GraphView, direction: Direction): Task<Selection | undefined> {
    const { scene, emphasis } = yield* this.stage(study, view);
    const current = topmost(emphasis.selected);
    const next = current
      ? neighbour(scene, pointOf(current), direction)
      : neighbour(scene, { x: 0, y: view.camera?.y ?? 0 }, "down");
    return next && pickOf(scene, next).selection;
  }

  /** The group that the selection is, or is hidden in. */
  *fold(study: Study, view: GraphView): Task<Pick["fold"]> {
    const { scene, emphasis } = yield* this.stage(study, view);
    const current = topmost(emphasis.selected);
    return current && pickOf(scene, current).fold;
  }

  *stage(study: Study, view: GraphView): Task<Staging> {
    const { level, folding, selection, isTracing, viewer, measure } = view;
    const outline = yield* study.outline(level);
    const lanes = lanesFor(outline.chart.subject.hosts.length, view.viewport.width);
    const scene = yield* this.scenes.get([outline, JSON.stringify([folding, lanes])], () =>
      arrange(outline, folding, lanes),
    );
    const emphasis = yield* this.emphases.get([scene, JSON.stringify(selection), isTracing, viewer], () =>
      emphasise(scene, view),
    );
    if (!measure) return { scene, emphasis };
    const { errors } = study;
    const heat = yield* this.heats.get([scene, measure, errors], () => measureHeat(scene, measure, errors));
    return { scene, emphasis, heat };
  }
}

function openingCamera(scene: Scene, { width }: Size): Camera {
  const zoom = Math.max(MIN_OPENING_ZOOM, Math.min(1, width / scene.width));
  return { x: Math.min(0, (width / zoom - scene.width) / 2), y: 0, zoom };
}

function reachOf({ y, zoom }: Camera, viewport: Size, overscan = 0): Reach {
  const height = viewport.height / zoom;
  return { top: Math.floor(y - overscan * height), bottom: Math.ceil(y + (1 + overscan) * height) };
}

function isWithin(item: Item, { top, bottom }: Reach): boolean {
  const { y } = pointOf(item);
  return y >= top && y <= bottom;
}

function* locate(scene: Scene, selection: Selection): Task<Item | undefined> {
  return topmost((yield* emphasise(scene, { selection, isTracing: false, viewer: null })).selected);
}

/** How far a change of folding has moved the selection or, if that is out of view, the first thing in view. */
function* shiftBetween(
  before: Scene,
  after: Staging,
  selection: Selection | null,
  view: Reach,
): Task<number> {
  const selected = selection ? yield* locate(before, selection) : undefined;
  const isHeld = selection && selected && isWithin(selected, view);
  const from = isHeld ? selected : view.top > 0 && neighbour(before, { x: 0, y: view.top }, "down");
  if (!from) return 0;
  const to = isHeld
    ? topmost(after.emphasis.selected)
    : yield* locate(after.scene, pickOf(before, from).selection);
  return to ? pointOf(to).y - pointOf(from).y : 0;
}

function seek(scene: Scene, selected: ReadonlySet<Item>, camera: Camera, viewport: Size): Camera | undefined {
  const { top, bottom } = reachOf(camera, viewport);
  const isAcross = (item: Item): boolean =>
    "group" in item ||
    Math.abs(pointOf(item).x - scene.width / 2 - camera.x) < viewport.width / camera.zoom / 2;
  const isInView = (item: Item): boolean =>
    isWithin(item, { top: top + GAP / 2, bottom: bottom - GAP }) && isAcross(item);
  const first = topmost(selected);
  const isNear = camera.zoom >= MIN_FIGURE_ZOOM;
  if (!first || (isNear && [...selected].some(isInView))) return undefined;
  const zoom = isNear ? camera.zoom : openingCamera(scene, viewport).zoom;
  const { x, y } = pointOf(first);
  const slack = Math.max(0, (scene.width - viewport.width / zoom) / 2);
  return {
    x: Math.max(-slack, Math.min(slack, x - scene.width / 2)),
    y: Math.max(0, y - viewport.height / zoom / 3),
    zoom,
  };
}
