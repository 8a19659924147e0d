import { type ReactNode, useLayoutEffect, useRef } from "react";
import type { Cell } from "#formats/notebook.ts";
import { renderMarkdown } from "./markdown-html.ts";

export default function Markdown({ source, attachments }: Pick<Cell, "source" | "attachments">): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = box.current as HTMLDivElement;
    element.replaceChildren(renderMarkdown(source, attachments));
    const formulas = element.querySelectorAll<HTMLElement>("[data-maths]");
    if (formulas.length > 0) void import("./typeset.ts").then(({ typeset }) => formulas.forEach(typeset));
  }, [source, attachments]);
  return <div ref={box} className="prose" />;
}
