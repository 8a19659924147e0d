import { type Selection as Elements, select } from "d3";
import type { Picture } from "#engine/views/picture.ts";
import type { Figure } from "#layout/marks.ts";
import type { Projection } from "./paint.ts";

export const SELECTED_ID = "graph-selection";

/** Browsers place SVG in single precision, so figures are measured from a height that stays near them. */
const MAX_DRIFT = 50_000;

export function transitionMs(): number {
  return matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : 220;
}

export function figureAt(target: EventTarget | null): Figure | undefined {
  const element = (target as Element).closest(".figure");
  return element ? select<Element, Figure>(element).datum() : undefined;
}

/** The SVG elements of a picture. They outlive it, and glide to where the next picture has them. */
export class FigureLayer {
  private readonly root: Elements<SVGGElement, unknown, null, undefined>;
  private readonly drawn = new WeakMap<Element, { readonly marks: string; readonly place: string }>();
  private origin = 0;

  constructor(svg: SVGSVGElement) {
    this.root = select(svg).append("g");
  }

  dispose(): void {
    this.root.remove();
  }

  project({ x, y, scaleX, scaleY }: Projection): void {
    this.root.attr("transform", `translate(${x} ${y + this.origin * scaleY}) scale(${scaleX} ${scaleY})`);
  }

  show({ figures, shift, reach, isRearranged }: Picture): void {
    this.origin += shift;
    const hasDrifted = Math.abs(reach.top - this.origin) > MAX_DRIFT;
    if (hasDrifted) this.origin = reach.top;
    const duration = isRearranged && !hasDrifted && this.root.node()?.hasChildNodes() ? transitionMs() : 0;
    const first = figures.find(({ pick }) => pick?.label && pick.isSelected);

    this.root
      .selectChildren<SVGGElement, Figure>()
      .data(figures, ({ key }) => key)
      .join("g")
      .attr("class", ({ pick, isDimmed }) => `figure${pick ? " pickable" : ""}${isDimmed ? " dimmed" : ""}`)
      .attr("id", (figure) => (figure === first ? SELECTED_ID : null))
      .attr("role", ({ pick }) => (pick?.label ? "treeitem" : null))
      .attr("aria-hidden", ({ pick }) => (pick?.label ? null : true))
      .attr("aria-label", ({ pick }) => pick?.label ?? null)
      .attr("aria-selected", ({ pick }) => (pick?.label ? pick.isSelected : null))
      .attr("aria-expanded", ({ pick }) => (pick?.label && pick.fold ? pick.fold.isOpen : null))
      .each((figure, index, elements) => this.update(elements[index], figure, duration));
  }

  private update(element: SVGGElement, figure: Figure, duration: number): void {
    const group = select(element);
    const before = this.drawn.get(element);
    const now = {
      marks: JSON.stringify(figure.marks),
      place: `translate(${figure.x} ${figure.y - this.origin})`,
    };
    this.drawn.set(element, now);
    if (now.marks !== before?.marks) drawMarks(element, figure);

    // Wires cannot glide with their ends, so they give way and come back.
    const isWires = figure.key === "wires";
    if (duration > 0 && (!before || (isWires && now.marks !== before.marks))) {
      group.attr("opacity", 0.2).transition("appear").duration(duration).attr("opacity", 1);
    }
    if (now.place === before?.place) return;
    if (duration > 0 && before && !isWires)
      group.transition().duration(duration).attr("transform", now.place);
    else group.interrupt().attr("transform", now.place);
  }
}

/** Keeps the elements that it can, or the second click of a double click would miss the first one's. */
function drawMarks(element: SVGGElement, { marks }: Figure): void {
  select(element)
    .selectChildren<SVGElement, Figure["marks"][number]>()
    .data(
      marks,
      ({ tag, attributes }, index) => attributes.class ?? `${index} ${tag} ${Object.keys(attributes)}`,
    )
    .join((enter) => enter.append(({ tag }) => document.createElementNS("http://www.w3.org/2000/svg", tag)))
    .text(({ text }) => text ?? null)
    .each(({ attributes }, index, elements) => {
      const mark = select(elements[index]);
      for (const name in attributes) mark.attr(name, attributes[name] ?? null);
    });
}
