// Monaco with only the features that the page uses, in the page's colours.
import * as monaco from "monaco-editor/editor";
import "monaco-editor/editor/contrib/suggest/browser/suggestController";
import "monaco-editor/features/bracketMatching/register";
import "monaco-editor/features/clipboard/register";
import "monaco-editor/features/codeAction/register";
import "monaco-editor/features/codicon/register";
import "monaco-editor/features/comment/register";
import "monaco-editor/features/find/register";
import "monaco-editor/features/hover/register";
import "monaco-editor/features/linesOperations/register";
import "monaco-editor/features/multicursor/register";
import "monaco-editor/features/parameterHints/register";
import "monaco-editor/features/wordOperations/register";
import "monaco-editor/languages/definitions/markdown/register";
import { rgb } from "d3";
import EditorWorker from "monaco-editor/editor/editor.worker?worker";
import { useTheme } from "../theme-store.ts";
import { MOOSE_TOKENS } from "./moose-language.ts";
import { TOKEN_KINDS, tokenizeLine } from "./python-tokens.ts";

export { monaco };

self.MonacoEnvironment = { getWorker: () => new EditorWorker() };

class OpenString implements monaco.languages.IState {
  constructor(readonly quote: string) {}

  clone(): OpenString {
    return this;
  }

  equals(other: OpenString): boolean {
    return other.quote === this.quote;
  }
}

const BRACKETS: [string, string][] = [
  ["(", ")"],
  ["[", "]"],
  ["{", "}"],
];
const { Indent, Outdent } = monaco.languages.IndentAction;

monaco.languages.register({ id: "moose" });
monaco.languages.setLanguageConfiguration("moose", { comments: { lineComment: "//" }, brackets: BRACKETS });
monaco.languages.setMonarchTokensProvider("moose", MOOSE_TOKENS);

monaco.languages.register({ id: "python" });
monaco.languages.setLanguageConfiguration("python", {
  comments: { lineComment: "#" },
  brackets: BRACKETS,
  folding: { offSide: true },
  autoClosingPairs: [...BRACKETS, ['"', '"'], ["'", "'"]].map(([open, close]) => ({
    open,
    close,
    notIn: ["string", "comment"],
  })),
  onEnterRules: [
    { beforeText: /^[^#]*:\s*$/, action: { indentAction: Indent } },
    {
      beforeText: /^\s+(?:pass|break|continue|(?:return|raise)\b.*(?<![,([{\\]))$/,
      action: { indentAction: Outdent },
    },
  ],
});
monaco.languages.setTokensProvider("python", {
  getInitialState: () => new OpenString(""),
  tokenize(line, state: OpenString) {
    const { tokens, open } = tokenizeLine(line, state.quote);
    return {
      tokens: tokens.map(({ start, kind }) => ({ startIndex: start, scopes: kind })),
      endState: new OpenString(open),
    };
  },
});

/** Monaco takes only hexadecimal colours, so the browser is asked what each token comes to. */
function colourOf(token: string, opacity = 1): string {
  const probe = document.body.appendChild(document.createElement("span"));
  probe.style.color = `var(--${token})`;
  const colour = rgb(getComputedStyle(probe).color);
  probe.remove();
  return opacity < 1 ? colour.copy({ opacity }).formatHex8() : colour.formatHex();
}

function applyTheme(): void {
  monaco.editor.defineTheme("placemat", {
    base: useTheme.getState().theme === "dark" ? "vs-dark" : "vs",
    inherit: false,
    rules: [
      { token: "", foreground: colourOf("text") },
      { token: "strong", fontStyle: "bold" },
      ...TOKEN_KINDS.map((kind) => ({ token: kind, foreground: colourOf(`token-${kind}`) })),
    ],
    colors: {
      focusBorder: colourOf("accent"),
      "editor.background": colourOf("surface-sunken"),
      "editor.foreground": colourOf("text"),
      "editor.lineHighlightBackground": colourOf("text", 0.04),
      "editor.selectionBackground": colourOf("accent", 0.24),
      "editor.inactiveSelectionBackground": colourOf("accent", 0.1),
      "editorBracketMatch.background": colourOf("accent", 0.16),
      "editorBracketMatch.border": colourOf("accent", 0),
      "editorCursor.foreground": colourOf("accent"),
      "editorError.foreground": colourOf("danger"),
      "editorWarning.foreground": colourOf("warning"),
      "editorIndentGuide.background1": colourOf("border"),
      "editorIndentGuide.activeBackground1": colourOf("border-strong"),
      "editorLineNumber.foreground": colourOf("text-faint"),
      "editorLineNumber.activeForeground": colourOf("text"),
      "editorWidget.background": colourOf("surface-raised"),
      "editorWidget.border": colourOf("border-strong"),
      "textLink.foreground": colourOf("accent"),
    },
  });
  monaco.editor.setTheme("placemat");
}

applyTheme();
useTheme.subscribe(applyTheme);
// Monaco keeps the widths of whichever font it first measured.
document.fonts.addEventListener("loadingdone", () => monaco.editor.remeasureFonts());
