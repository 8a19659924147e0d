import type { monaco } from "./monaco.ts";

/** Highlighting for Moose's text format, in the token kinds that the themes colour for Python. */
export const MOOSE_TOKENS: monaco.languages.IMonarchLanguage = {
  tokenPostfix: "",
  tokenizer: {
    root: [
      [/\/\/.*/, "comment"],
      [/"(?:\\.|[^"\\])*"?/, "string"],
      [/^(\s*\w+\s*=\s*)(\w+)/, ["", "keyword"]],
      [/@\w+/, "keyword"],
      [/[A-Z]\w*/, "name"],
      [/(?:[\da-f]{32}|\d[\d.]*(?:e[+-]?\d+)?)\b/, "number"],
      [/\w+/, ""],
    ],
  },
};
