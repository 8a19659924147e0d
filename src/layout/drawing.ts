import { bisector } from "d3-array";
import { isPausePoint } from "#ir/graph.ts";
import type { Task } from "#ir/task.ts";
import {
  arrowFigure,
  bandBackdrop,
  bandHeader,
  boxFigure,
  colourOf,
  frameBackdrop,
  frameHeader,
  type Reach,
  roundFigure,
  type Staging,
} from "./figures.ts";
import { type Figure, line, type Mark, token } from "./marks.ts";
import { wirePath } from "./route.ts";
import { type Box, HEADER_HEIGHT, type Row, type Scene } from "./scene.ts";
import { SECRECIES, type Secrecy } from "./secrecy.ts";

/** The figures between two heights, from back to front. */
export function* drawScene(staging: Staging, reach: Reach): Task<Figure[]> {
  const { scene } = staging;
  const frames = scene.frames.filter((frame) => overlaps(frame, reach));
  const bands = [...scene.bands.entries()].filter(([, band]) => overlaps(band, reach));
  const arrows = scene.arrows.filter(({ y }) => overlaps({ top: y, bottom: y }, reach));
  const hasHeader = ({ top }: Reach): boolean => top + HEADER_HEIGHT >= reach.top;
  const figures = [
    ...frames.filter(({ isOpen }) => isOpen).map((frame) => frameBackdrop(staging, frame, reach)),
    ...bands.map(([key, band]) => bandBackdrop(staging, band, key, reach)),
    yield* wiresFigure(staging, reach),
    // Wires that only pass a folded frame show faintly through it.
    ...frames.filter(({ isOpen }) => !isOpen).map((frame) => frameBackdrop(staging, frame, reach)),
    ...arrows.filter((arrow) => arrow.startsRound).map((arrow) => roundFigure(staging, arrow)),
    ...bands.filter(([, band]) => hasHeader(band)).map(([key, band]) => bandHeader(band, key)),
    ...frames.filter(hasHeader).map((frame) => frameHeader(staging, frame)),
  ];
  for (const box of boxesIn(scene, reach)) {
    if (isPausePoint(figures.push(boxFigure(staging, box)))) yield;
  }
  for (const arrow of arrows) {
    if (isPausePoint(figures.push(arrowFigure(staging, arrow)))) yield;
  }
  return figures;
}

export function overlaps(item: Reach, reach: Reach): boolean {
  return item.bottom >= reach.top && item.top <= reach.bottom;
}

export function boxesIn({ rows }: Scene, { top, bottom }: Reach): Box[] {
  const first = bisector((row: Row) => row.bottom).left(rows, top);
  const end = bisector((row: Row) => row.top).right(rows, bottom);
  return rows.slice(first, end).flatMap((row) => row.boxes);
}

/** Each kind differs in its stroke, and so needs no colour to be told apart. */
function wireMarks(secrecy: Secrecy, d: string, colour: string): Mark[] {
  if (secrecy === "secret") return [line(d, colour, 3.25), line(d, token("surface"), 1.25)];
  if (secrecy === "clear") return [line(d, colour, 1.5)];
  return [line(d, colour, 1.25, { "stroke-dasharray": secrecy === "key" ? "0.5 4" : "4 4" })];
}

/** Wires that look alike make one path, so that thousands cost a few elements. */
function* wiresFigure({ scene, emphasis }: Staging, reach: Reach): Task<Figure> {
  const { lit, selected } = emphasis;
  const [DIMMED, PLAIN, STRESSED] = [0, 1, 2];
  const bundles = new Map<string, { secrecy: number; colour: string; stress: number; paths: Set<string> }>();
  const isSelected = (box: Box): boolean => box.shape === "node" && selected.has(box);
  for (let index = 0; index < scene.wires.length; index++) {
    if (isPausePoint(index)) yield;
    const wire = scene.wires[index];
    if (!overlaps(wire, reach)) continue;
    const { source, target, secrecy } = wire;
    const isDimmed = lit && !(lit.has(source) && lit.has(target));
    const stress = isDimmed ? DIMMED : isSelected(source) || isSelected(target) ? STRESSED : PLAIN;
    const isNeutral = SECRECIES[secrecy] === "key" || SECRECIES[secrecy] === "public";
    const plain = isNeutral ? token("text-faint") : colourOf(scene.chart, source);
    const colour = stress === STRESSED ? token("text") : plain;
    const key = `${secrecy} ${colour} ${stress}`;
    const bundle = bundles.get(key) ?? { secrecy, colour, stress, paths: new Set() };
    bundles.set(key, bundle);
    bundle.paths.add(wirePath(wire, scene.rows, reach.top, reach.bottom));
  }
  const marks = [...bundles.values()]
    .sort((a, b) => a.stress - b.stress || a.secrecy - b.secrecy)
    .flatMap(({ secrecy, colour, stress, paths }) => {
      const opacity = [0.14, 0.75, 1][stress];
      const [stroke, ...core] = wireMarks(SECRECIES[secrecy], [...paths].join(""), colour);
      return [{ ...stroke, attributes: { ...stroke.attributes, opacity } }, ...core];
    });
  return { key: "wires", x: 0, y: reach.top, marks };
}
