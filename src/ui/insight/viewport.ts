// Scrolling over more rows than a browser can lay out.
import { type RefObject, useLayoutEffect, useState } from "react";
import type { Stretch } from "#engine/insight/timeline.ts";

/** Browsers cap an element's size at 17 million pixels or more. Past this, a pixel of scrolling passes several. */
const MAX_EXTENT = 8_000_000;
/** Rows are fetched in whole blocks, one beyond each edge, so that most scrolling fetches nothing. */
const BLOCK = 8;

interface Box {
  readonly top: number;
  readonly left: number;
  readonly width: number;
  readonly height: number;
}

/** Items of one size along one direction of a scrolling element. */
export class Axis {
  readonly extent: number;
  private readonly ratio: number;

  constructor(
    private readonly count: number,
    private readonly size: number,
    private readonly scroll: number,
    private readonly length: number,
  ) {
    this.extent = Math.min(count * size, MAX_EXTENT);
    this.ratio = this.extent < MAX_EXTENT ? 1 : (count * size - length) / (this.extent - length);
  }

  get stretch(): Stretch {
    const first = (this.scroll * this.ratio) / this.size;
    const end = first + this.length / this.size;
    return {
      from: Math.max(Math.floor(first / BLOCK - 1) * BLOCK, 0),
      to: Math.min(Math.ceil(end / BLOCK + 1) * BLOCK, this.count),
    };
  }

  /** Where an item stands in the scrolled content. */
  place(index: number): number {
    return index * this.size - this.scroll * (this.ratio - 1);
  }

  /** The scroll offset that shows an item: the least change if it is near, and otherwise with it in the middle. */
  reveal(index: number): number {
    const { size, length, ratio } = this;
    const [start, shown] = [index * size, this.scroll * ratio];
    const margin = Math.min(size, (length - size) / 2);
    const nearest = Math.min(Math.max(shown, start + size + margin - length), start - margin);
    return (Math.abs(nearest - shown) > length / 2 ? start - (length - size) / 2 : nearest) / ratio;
  }
}

function boxOf({ scrollTop, scrollLeft, clientWidth, clientHeight }: HTMLElement): Box {
  return { top: scrollTop, left: scrollLeft, width: clientWidth, height: clientHeight };
}

/** What an element shows of its content. It must stay mounted. */
export function useViewport(ref: RefObject<HTMLElement | null>): Box {
  const [box, setBox] = useState<Box>({ top: 0, left: 0, width: 0, height: 0 });
  useLayoutEffect(() => {
    const element = ref.current as HTMLElement;
    const measure = (): void => setBox(boxOf(element));
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    element.addEventListener("scroll", measure, { passive: true });
    measure();
    return () => {
      observer.disconnect();
      element.removeEventListener("scroll", measure);
    };
  }, [ref]);
  return box;
}
