// How each thing in a scene looks.
import { send } from "#ir/ops/messages.ts";
import type { Chart } from "./chart.ts";
import type { Emphasis } from "./emphasis.ts";
import { stepCaption } from "./glossary.ts";
import { formatMeasure, type Heat, intensityOf } from "./heat.ts";
import {
  chevron,
  circle,
  code,
  type Figure,
  hostColour,
  line,
  type Mark,
  prose,
  rect,
  token,
} from "./marks.ts";
import { describeItem, pickOf } from "./pick.ts";
import {
  type Arrow,
  type Band,
  type Box,
  centreOf,
  extentOf,
  type Frame,
  HEADER_HEIGHT,
  type Item,
  type Scene,
  type Wire,
} from "./scene.ts";
import { SECRET } from "./secrecy.ts";
import { CHEVRON_WIDTH, charactersIn, DETAIL_SIZE, NODE_PADDING, TITLE_SIZE, textWidth } from "./text.ts";
import { counted, formatBytes, formatRange, groupLabel, partLabel, shorten } from "./words.ts";

/** A scene with all that changes how it is drawn. */
export interface Staging {
  readonly scene: Scene;
  readonly emphasis: Emphasis;
  readonly heat?: Heat;
}

/** The heights between which a scene is drawn. */
export interface Reach {
  readonly top: number;
  readonly bottom: number;
}

const RADIUS = 8;
const MAX_HEAT_OPACITY = 0.42;
const CAPTION_SIZE = 11;
/** Wider than the average glyph of the text font. */
const CAPTION_ADVANCE = 5.7;
const NARROW_GUTTER = 60;
const ROOMY_HEADER = 560;
const [TEXT, MUTED, CARD, ACCENT] = ["text", "text-muted", "surface-raised", "accent"].map(token);

function isSecret({ secrecy }: Chart, { part }: Box): boolean {
  return secrecy[typeof part === "number" ? part : (part.nodes.at(-1) as number)] === SECRET;
}

/** A host's colour, or that of a placement on several. */
export function colourOf(chart: Chart, box: Box): string {
  if (box.firstLane === box.lastLane) return hostColour(box.firstLane);
  return token(isSecret(chart, box) ? "secret" : "text-faint");
}

function figure(
  { scene, emphasis }: Staging,
  item: Item,
  key: string,
  x: number,
  y: number,
  marks: Mark[],
): Figure {
  const pick = { ...pickOf(scene, item), isSelected: emphasis.selected.has(item) };
  return { key, x, y, marks, pick, isDimmed: emphasis.lit && !emphasis.lit.has(item) };
}

/** The figure that speaks for its item. */
function labelled(staging: Staging, item: Item, key: string, x: number, y: number, marks: Mark[]): Figure {
  const plain = figure(staging, item, key, x, y, marks);
  return { ...plain, pick: plain.pick && { ...plain.pick, label: describeItem(staging.scene, item) } };
}

function heatMarks(
  { heat }: Staging,
  item: Item,
  x: number,
  y: number,
  width: number,
  height: number,
): Mark[] {
  const opacity = MAX_HEAT_OPACITY * intensityOf(heat, item);
  if (opacity === 0) return [];
  return [rect(x, y, width, height, { rx: RADIUS, fill: token("heat"), "fill-opacity": opacity.toFixed(2) })];
}

function heatText({ heat }: Staging, item: Item): string | undefined {
  const value = heat?.values.get(item);
  return heat && value ? formatMeasure(heat.measure, value) : undefined;
}

function ring(x: number, y: number, width: number, height: number, radius: number): Mark {
  const look = { rx: radius + 3, fill: ACCENT, "fill-opacity": 0.22, stroke: ACCENT, "stroke-width": 1.5 };
  return rect(x - 3, y - 3, width + 6, height + 6, look);
}

export function boxFigure(staging: Staging, box: Box): Figure {
  const { scene, emphasis, heat } = staging;
  const { shape, part, x, top, width, height } = box;
  const colour = colourOf(scene.chart, box);
  const key = typeof part === "number" ? `node ${part}` : `${shape} ${box.firstLane} ${part.key}`;
  const isSelected = emphasis.selected.has(box);
  if (shape === "port")
    return figure(staging, box, key, x, top, [circle(0, height / 2, 4.5, { fill: colour })]);
  if (shape === "bar") {
    const bar = rect(-4, 0, 8, height, { rx: 4, fill: colour });
    return figure(staging, box, key, x, top, isSelected ? [ring(-4, 0, 8, height, 4), bar] : [bar]);
  }

  const left = -width / 2;
  const isFolded = typeof part !== "number";
  const outline = { rx: RADIUS, fill: CARD, stroke: colour, "stroke-width": 1.25 };
  const { title, detail } = partLabel(scene.chart, part);
  const second = heatText(staging, box) ?? detail;
  const room = width - 2 * NODE_PADDING;
  const indent = isFolded ? CHEVRON_WIDTH : 0;
  const titleY = second ? 13 : height / 2;
  const middle = { "text-anchor": "middle" };
  const shownTitle = shorten(title, charactersIn(room - indent, TITLE_SIZE));
  const marks = [
    ...(isSelected ? [ring(left, 0, width, height, RADIUS)] : []),
    ...(isFolded && part.iterations
      ? [rect(left + 4, 4, width, height, { ...outline, "stroke-opacity": 0.5 })]
      : []),
    rect(left, 0, width, height, outline),
    ...(heat ? [] : [rect(left, 0, width, height, { rx: RADIUS, fill: colour, "fill-opacity": 0.09 })]),
    ...heatMarks(staging, box, left, 0, width, height),
    code(shownTitle, indent / 2, titleY, TITLE_SIZE, TEXT, { ...middle, "font-weight": 600 }),
    code(shorten(second, charactersIn(room, DETAIL_SIZE)), 0, 27, DETAIL_SIZE, heat ? TEXT : MUTED, middle),
    ...(isFolded ? chevron(-textWidth(shownTitle, TITLE_SIZE) / 2 - 2, titleY, false) : []),
    ...crossingMarks(scene.chart, box),
  ];
  return labelled(staging, box, key, x, top, marks);
}

/** Says where a value that one host holds becomes a secret, and where a secret stops being one. */
function crossingMarks(chart: Chart, { firstLane, lastLane, inputs, outputs, x, height }: Box): Mark[] {
  if (firstLane !== lastLane) return [];
  const isAcross = ({ source, target }: Wire): boolean =>
    source.lastLane - source.firstLane !== target.lastLane - target.firstLane;
  const revealed = inputs.find((wire) => wire.secrecy === SECRET && isAcross(wire));
  const shared = outputs.find((wire) => isSecret(chart, wire.target) && isAcross(wire));
  // Each word goes on the side that its wire bends away from.
  const word = (text: string, at: number, y: number, away: number): Mark =>
    prose(text, at + (away > at ? -7 : 7), y, 10.5, token("secret"), {
      "text-anchor": away > at ? "end" : "start",
    });
  return [
    ...(revealed ? [word("revealed", revealed.arrival - x, -9, revealed.track - x)] : []),
    ...(shared ? [word("shared", 0, height + 9, shared.arrival - x)] : []),
  ];
}

/** A tall backdrop is cut short beyond what is drawn, where a browser would lose precision. */
function cut(item: Reach, reach: Reach): [top: number, height: number] {
  const top = Math.max(item.top, reach.top - HEADER_HEIGHT);
  return [top, Math.min(item.bottom, reach.bottom + HEADER_HEIGHT) - top];
}

export function frameBackdrop(staging: Staging, frame: Frame, reach: Reach): Figure {
  const [top, height] = cut(frame, reach);
  const width = frame.right - frame.left;
  const isSelected = staging.emphasis.selected.has(frame);
  const marks = [
    rect(0, 0, width, height, {
      rx: RADIUS + 2,
      fill: frame.isOpen ? "none" : CARD,
      "fill-opacity": 0.8,
      stroke: isSelected ? ACCENT : token("border-strong"),
      "stroke-width": isSelected ? 2 : 1,
      "stroke-dasharray": frame.isOpen && frame.group.iterations ? "5 4" : undefined,
    }),
  ];
  return figure(staging, frame, `backdrop ${frame.group.key}`, frame.left, top, marks);
}

export function frameHeader(staging: Staging, frame: Frame): Figure {
  const { chart } = staging.scene;
  const { group, summary } = frame;
  const { title, detail } = groupLabel(chart, group);
  const width = frame.right - frame.left;
  const y = HEADER_HEIGHT / 2 + 1;

  const traffic = summary.sends.length > 0 ? formatBytes(summary.bytes) : "no messages";
  const ops = counted(group.nodes.length, "op");
  const brief = summary.sends.length > 0 ? traffic : ops;
  const cost =
    heatText(staging, frame) ?? (chart.priced && width > ROOMY_HEADER ? `${ops} · ${traffic}` : brief);
  const end = width - 22 - textWidth(cost, DETAIL_SIZE);
  const shownTitle = shorten(title, charactersIn(end - 26, TITLE_SIZE));
  const start = 26 + textWidth(shownTitle, TITLE_SIZE) + 9;
  const caption = group.step?.parent ? stepCaption(group.step.name) : "";
  const marks = [
    // Wires pass under it, and leave its text alone.
    rect(1.5, 1.5, width - 3, HEADER_HEIGHT - 2, { rx: RADIUS, fill: CARD, "fill-opacity": 0.88 }),
    ...heatMarks(staging, frame, 1.5, 1.5, width - 3, HEADER_HEIGHT - 2),
    code(shownTitle, 26, y, TITLE_SIZE, TEXT, { "font-weight": 700 }),
    caption
      ? prose(shorten(caption, Math.floor((end - start) / CAPTION_ADVANCE)), start, y, CAPTION_SIZE, MUTED)
      : code(shorten(detail, charactersIn(end - start, DETAIL_SIZE)), start, y, DETAIL_SIZE, MUTED),
    code(cost, width - 12, y, DETAIL_SIZE, MUTED, { "text-anchor": "end" }),
    ...chevron(14, y, frame.isOpen),
  ];
  return labelled(staging, frame, `header ${group.key}`, frame.left, frame.top, marks);
}

function bandColour({ placement }: Band): string {
  return token(placement.kind === "replicated" ? "secret" : "text-faint");
}

export function bandBackdrop({ scene }: Staging, band: Band, key: number, reach: Reach): Figure {
  const [top, height] = cut(band, reach);
  const [left, width] = [band.left + 2, band.right - band.left - 4];
  const colour = bandColour(band);
  const marks = [
    rect(0, 0, width, height, { rx: 12, fill: CARD, "fill-opacity": 0.6 }),
    rect(0, 0, width, height, {
      rx: 12,
      fill: colour,
      "fill-opacity": 0.06,
      stroke: colour,
      "stroke-opacity": 0.45,
    }),
  ];
  // A strip in each host's lane says who takes part, as the band may cross lanes that do not.
  for (const lane of top === band.top ? scene.chart.lanesOf(band.placement) : []) {
    const start = extentOf(scene.lanes, lane).left - left + 14;
    marks.push(line(`M${start} 0h${scene.lanes.width - 28}`, hostColour(lane), 3));
  }
  return { key: `band ${key}`, x: left, y: top, marks };
}

export function bandHeader(band: Band, key: number): Figure {
  const { name, kind } = band.placement;
  const room = band.right - band.left - 28;
  const shownName = shorten(name, charactersIn(room / 2, CAPTION_SIZE));
  const start = textWidth(shownName, CAPTION_SIZE) + 8;
  const caption = kind === "replicated" ? "secret-shared" : "clear copies";
  const shownCaption = shorten(caption, Math.floor((room - start) / CAPTION_ADVANCE));
  const width = start + shownCaption.length * CAPTION_ADVANCE + 16;
  const marks = [
    rect(-7, -9, width, 18, { rx: 9, fill: CARD, "fill-opacity": 0.9 }),
    code(shownName, 0, 0, CAPTION_SIZE, bandColour(band), { "font-weight": 700 }),
    prose(shownCaption, start, 0, CAPTION_SIZE, MUTED),
  ];
  return { key: `band header ${key}`, x: band.left + 16, y: band.top + 17, marks };
}

/** The step that the message belongs to, if that is not plain from its frame, and otherwise its purpose. */
function arrowWord({ graph }: Chart, { sends, from }: Arrow, room: number): string {
  const count = counted(sends.length, "message");
  if (sends.length > 1) return count.length > room ? count.replace(/ .*/, "×") : count;
  const shownSteps = from.frame?.group.selection.steps?.length ?? 0;
  return graph.step(sends[0]).chain()[shownSteps]?.name ?? graph.match(sends[0], send)?.purpose ?? "";
}

export function arrowFigure(staging: Staging, arrow: Arrow): Figure {
  const { chart, lanes } = staging.scene;
  const { from, to, sends } = arrow;
  const isSelected = staging.emphasis.selected.has(arrow);
  const colour = hostColour(from.firstLane);
  const direction = Math.sign(to.x - from.x);
  const [start, tip] = [from.x + 5 * direction, to.x - 6 * direction];
  const isSetup = sends.every((node) => chart.priced?.rounds.isSetup[node]);

  const size = formatBytes(arrow.bytes);
  const room = charactersIn(lanes.width - 46, DETAIL_SIZE) - size.length - 1;
  const shownWord = shorten(arrowWord(chart, arrow, room), room);
  const width = textWidth(`${shownWord} ${size}`, DETAIL_SIZE) + 14;
  const beside = centreOf(extentOf(lanes, from.firstLane)) + (direction * lanes.width) / 2;
  const isNeighbour = Math.abs(from.firstLane - to.firstLane) === 1;
  const left = (isNeighbour ? (start + tip) / 2 : beside) - width / 2;

  const marks = [
    rect(Math.min(start, tip), -10, Math.abs(tip - start), 20, { fill: "none", class: "handle" }),
    ...(isSelected ? [line(`M${start} 0H${tip}`, ACCENT, 7, { "stroke-opacity": 0.25 })] : []),
    line(`M${start} 0H${tip - 6 * direction}`, colour, sends.length > 1 ? 2.5 : 1.5, {
      "stroke-dasharray": isSetup ? "4 5" : undefined,
    }),
    { tag: "path" as const, attributes: { d: `M${tip} 0l${-9 * direction} -4.5v9Z`, fill: colour } },
    ...(isSelected ? [ring(left, -8, width, 16, RADIUS)] : []),
    rect(left, -8, width, 16, { rx: RADIUS, fill: CARD, stroke: colour, "stroke-opacity": 0.55 }),
    ...heatMarks(staging, arrow, left, -8, width, 16),
    code(shownWord, left + 7, 0, DETAIL_SIZE, MUTED),
    code(size, left + width - 7, 0, DETAIL_SIZE, TEXT, { "text-anchor": "end", "font-weight": 600 }),
  ];
  return labelled(staging, arrow, `arrow ${sends[0]}`, 0, arrow.y, marks);
}

/** In the gutter, beside the first message of a round. */
export function roundFigure({ scene }: Staging, arrow: Arrow): Figure {
  const range = formatRange(arrow.firstRound, arrow.lastRound);
  const word = arrow.firstRound === arrow.lastRound ? "round" : "rounds";
  const text = scene.lanes.gutter < NARROW_GUTTER ? `r${range}` : `${word} ${range}`;
  const left = (arrow.from.frame?.left ?? 0) + 10;
  const rule = `M0 -11H${(arrow.from.frame?.right ?? scene.width) - left - 10}`;
  const marks = [line(rule, token("border"), 1), prose(text, 0, 0, 10.5, MUTED, { "font-weight": 500 })];
  return { key: `round ${arrow.sends[0]}`, x: left, y: arrow.y, marks };
}
