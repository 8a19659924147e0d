import type { Task } from "#ir/task.ts";
import { arrange, lanesFor } from "#layout/arrange.ts";
import { Chart } from "#layout/chart.ts";
import { drawScene } from "#layout/drawing.ts";
import type { Staging } from "#layout/figures.ts";
import { code, type Figure, hostColour, type Mark, rect } from "#layout/marks.ts";
import { Outline } from "#layout/outline.ts";
import { resolveTokens } from "#layout/palette.ts";
import { centreOf, extentOf, HEADER_HEIGHT } from "#layout/scene.ts";
import type { Level, Subject } from "#layout/subject.ts";
import { charactersIn, TITLE_SIZE } from "#layout/text.ts";
import { shorten } from "#layout/words.ts";

const WIDTH = 800;
const MARGIN = 8;
const DIMMED_OPACITY = 0.25;

/** The graph as the page first shows it. */
export function* toSvg(subject: Subject, level: Level): Task<string> {
  const outline = yield* Outline.of(yield* Chart.of(subject, level));
  const scene = yield* arrange(
    outline,
    { depth: "ops", overrides: {} },
    lanesFor(subject.hosts.length, WIDTH),
  );
  return yield* stagingToSvg({ scene, emphasis: { selected: new Set() } });
}

/** A whole scene in the light theme, as a file that needs nothing beside it. */
export function* stagingToSvg(staging: Staging): Task<string> {
  const { scene } = staging;
  const { lanes, width, chart } = scene;
  const top = -HEADER_HEIGHT - MARGIN;
  const height = scene.height - top;
  const laneMarks = chart.subject.hosts.flatMap((host, lane) => {
    const extent = extentOf(lanes, lane);
    const fill = hostColour(lane);
    const name = shorten(host, charactersIn(lanes.width - 2 * MARGIN, TITLE_SIZE));
    return [
      rect(extent.left + 2, top + MARGIN, lanes.width - 4, height - 2 * MARGIN, {
        rx: 8,
        fill,
        "fill-opacity": 0.06,
      }),
      code(name, centreOf(extent), -HEADER_HEIGHT / 2, TITLE_SIZE, fill, {
        "text-anchor": "middle",
        "font-weight": 700,
      }),
    ];
  });
  const lines = [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 ${top} ${width} ${height}" role="img">`,
    `<title>${escapeXml(`${chart.subject.name}: ${chart.level} graph`)}</title>`,
    `<rect y="${top}" width="${width}" height="${height}" fill="${resolveTokens("var(--surface)")}"/>`,
    ...laneMarks.map(markToSvg),
  ];
  for (const figure of yield* drawScene(staging, { top: 0, bottom: scene.height })) {
    if (lines.push(figureToSvg(figure)) % 100 === 0) yield;
  }
  return `${lines.join("\n")}\n</svg>\n`;
}

function figureToSvg({ x, y, marks, isDimmed, pick }: Figure): string {
  const title = pick?.label ? `<title>${escapeXml(pick.label)}</title>` : "";
  const opacity = isDimmed ? ` opacity="${DIMMED_OPACITY}"` : "";
  // A mark with a class is there to be clicked, not seen.
  const seen = marks.filter(({ attributes }) => !attributes.class);
  return `<g transform="translate(${x} ${y})"${opacity}>${title}${seen.map(markToSvg).join("")}</g>`;
}

function markToSvg({ tag, attributes, text }: Mark): string {
  let start: string = tag;
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) start += ` ${name}="${resolveTokens(String(value))}"`;
  }
  return text === undefined ? `<${start}/>` : `<${start}>${escapeXml(text)}</${tag}>`;
}

/** XML has no way to write most control characters or half a surrogate pair, so those are replaced. */
function escapeXml(text: string): string {
  return text
    .replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`)
    .replace(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, "\uFFFD");
}
