import "katex/dist/katex.min.css";
import katex from "katex";

/** Replaces the TeX in an element with mathematics. A formula with a mistake stays as text, in red. */
export function typeset(element: HTMLElement): void {
  katex.render(element.textContent, element, {
    displayMode: element.dataset.maths === "display",
    throwOnError: false,
    errorColor: "var(--danger)",
    strict: false,
    maxSize: 20,
  });
}
