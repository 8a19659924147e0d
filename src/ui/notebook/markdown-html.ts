// Markdown from a stranger's link or file, as elements that can neither run script nor pose as the page.
import DOMPurify from "dompurify";
import { Marked, type TokenizerAndRendererExtension } from "marked";
import type { Cell } from "#formats/notebook.ts";

/** No forms, styles, media, SVG or MathML; and no classes or ids, with which text could borrow the page's look. */
const ALLOWED = {
  ALLOWED_TAGS:
    `a abbr b blockquote br center code dd del details div dl dt em h1 h2 h3 h4 h5 h6 hr i img ins kbd li
    mark ol p pre s small span strong sub summary sup table tbody td tfoot th thead tr u ul`.split(/\s+/),
  ALLOWED_ATTR: "align alt colspan data-maths height href open rowspan src start title width".split(" "),
  ALLOW_ARIA_ATTR: false,
  ALLOW_DATA_ATTR: false,
  RETURN_DOM_FRAGMENT: true as const,
};

/** Not counting embedded images. Parsing can take quadratic time, and it happens on the page's own thread. */
const MAX_CHARACTERS = 50_000;

const DISPLAY_MATHS = /^(?:\$\$(.+?)\$\$|(\\begin\{([a-z]+\*?)\}.+?\\end\{\3\}))/s;
/** Pandoc's rule, under which "$5 and $6" is money. */
const INLINE_MATHS = /^\$(?![\s$])((?:\\.|[^\\$])+)(?<!\s)\$(?!\d)/s;

/** Sets TeX aside as text, to be typeset after sanitising: KaTeX needs the styles that the sanitiser removes. */
function maths(
  name: string,
  level: "block" | "inline",
  opening: RegExp,
  pattern: RegExp,
): TokenizerAndRendererExtension {
  return {
    name,
    level,
    start: (text) => opening.exec(text)?.index,
    tokenizer(text) {
      const match = pattern.exec(text);
      return match ? { type: name, raw: match[0], tex: match[1] ?? match[2] } : undefined;
    },
    renderer: ({ tex }) =>
      `<span data-maths="${pattern === INLINE_MATHS ? "inline" : "display"}">${tex.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}</span>`,
  };
}

const marked = new Marked({
  extensions: [
    maths("blockMaths", "block", /\n(?:\$\$|\\begin\{)/, DISPLAY_MATHS),
    maths("displayMaths", "inline", /\$\$|\\begin\{/, DISPLAY_MATHS),
    maths("inlineMaths", "inline", /\$/, INLINE_MATHS),
  ],
  renderer: { checkbox: ({ checked }) => (checked ? "☑ " : "☐ ") },
});

export function renderMarkdown(source: string, attachments: Cell["attachments"]): DocumentFragment {
  if (source.replace(/data:image\/[^\s)"']+/g, "").length > MAX_CHARACTERS) {
    throw new Error(
      `a text cell may hold ${MAX_CHARACTERS.toLocaleString("en")} characters. Split it in two.`,
    );
  }
  const withImages = source.replace(
    /attachment:([^\s)"']+)/g,
    (text, name) => attachmentUrl(attachments?.[name]) ?? text,
  );
  const fragment = DOMPurify.sanitize(
    marked.parse(withImages, { async: false }),
    ALLOWED,
  ) as DocumentFragment;
  for (const image of fragment.querySelectorAll("img")) {
    const address = image.getAttribute("src") ?? "";
    if (address.startsWith("data:image/")) continue;
    // Fetching it would tell its server who is reading.
    const link = Object.assign(document.createElement("a"), {
      textContent: `Image: ${image.alt || address}`,
    });
    link.setAttribute("href", address);
    image.replaceWith(link);
  }
  for (const link of fragment.querySelectorAll("a")) {
    if (/^(https?|mailto):/i.test(link.getAttribute("href") ?? "")) {
      Object.assign(link, { target: "_blank", rel: "noopener noreferrer" });
    } else {
      link.removeAttribute("href");
    }
  }
  return fragment;
}

function attachmentUrl(bundle: unknown): string | undefined {
  const [type, data] = Object.entries(bundle ?? {}).find(([type]) => type.startsWith("image/")) ?? [];
  return type && `data:${type};base64,${[data].flat().join("").replace(/\s/g, "")}`;
}
