// Hovers, completion and signature help.
import { least } from "d3";
import type { ExpressionNote } from "#engine/insight/annotations.ts";
import type { HelpEntry } from "#engine/insight/help.ts";
import { currentCells } from "#ui/document/document-store.ts";
import type { EditorFeature } from "#ui/editor/feature.ts";
import { rangeOf } from "#ui/editor/models.ts";
import { monaco } from "#ui/editor/monaco.ts";
import { insight } from "#ui/worker-client.ts";
import { expressionsIn } from "./annotate.ts";
import { activeParameter, codeOf, openCall, resolveName, trailingName } from "./names.ts";

type Model = monaco.editor.ITextModel;

const { Module, Function: Callable, Class, Constant, Property } = monaco.languages.CompletionItemKind;
const KINDS = { module: Module, function: Callable, class: Class, value: Constant };
const MAX_PLACEMENTS = 4;

function codeBefore(model: Model, position: monaco.IPosition): string {
  return codeOf(model.getValue().slice(0, model.getOffsetAt(position)));
}

function fullName(dotted: string): string | undefined {
  const cells = currentCells().filter(({ kind }) => kind === "code");
  return resolveName(cells.map(({ source }) => codeOf(source)).join("\n"), dotted);
}

async function lookUp(dotted: string | undefined): Promise<HelpEntry | undefined> {
  const [, owner, name] = /^(.+)\.([^.]+)$/.exec((dotted && fullName(dotted)) ?? "") ?? [];
  return owner ? (await insight().members(owner)).find((entry) => entry.name === name) : undefined;
}

function signatureOf({ name, parameters }: HelpEntry): string {
  return parameters ? `${name}(${parameters.join(", ")})` : name;
}

/** Names come from the user's program, and must not turn into markup or links. */
function asText(text: string): string {
  return text.replace(/\s/g, " ").replace(/[!-/:-@[-`{-~]/g, "\\$&");
}

function describe({ op, types, whereabouts, cost }: ExpressionNote): monaco.IMarkdownString {
  const lines = [
    `**${asText(types.join(" | "))}** from ${asText(op)}`,
    asText(whereabouts),
    ...(cost ? [asText(cost)] : []),
  ];
  return { value: lines.join("  \n") };
}

monaco.languages.registerHoverProvider("python", {
  provideHover(model, position) {
    const offset = model.getOffsetAt(position);
    for (const expressions of expressionsIn(model)) {
      const around = expressions.filter(({ at }) => at.start <= offset && offset < at.end);
      const innermost = least(around, ({ at }) => at.end - at.start)?.at;
      if (!innermost) continue;
      const alike = around.filter(({ at }) => at.start === innermost.start && at.end === innermost.end);
      const last = alike.findLast(({ op }) => op !== "output") ?? alike[0];
      const notes = alike.filter(({ op }) => op === last.op).slice(0, MAX_PLACEMENTS);
      return { range: rangeOf(model, innermost), contents: notes.map(describe) };
    }
    return undefined;
  },
});

monaco.languages.registerHoverProvider("python", {
  async provideHover(model, position) {
    const column = model.getWordAtPosition(position)?.endColumn;
    const entry = column
      ? await lookUp(trailingName(codeBefore(model, { lineNumber: position.lineNumber, column })))
      : undefined;
    if (!entry?.parameters) return undefined;
    return { contents: [{ value: `\`\`\`python\n${signatureOf(entry)}\n\`\`\`\n${entry.doc ?? ""}` }] };
  },
});

monaco.languages.registerCompletionItemProvider("python", {
  triggerCharacters: ["."],
  async provideCompletionItems(model, position) {
    const code = codeBefore(model, position);
    const { startColumn } = model.getWordUntilPosition(position);
    const range = new monaco.Range(position.lineNumber, startColumn, position.lineNumber, position.column);
    const owner = /^(.+)\./.exec(trailingName(code) ?? "")?.[1];
    if (owner === undefined) {
      const parameters = (await lookUp(openCall(code)?.callee))?.parameters ?? [];
      const keywords = parameters
        .slice(parameters.indexOf("/") + 1)
        .filter((parameter) => !parameter.startsWith("*"));
      const labels = code.endsWith(".") ? [] : keywords.map((parameter) => `${parameter.split(/[:=]/)[0]}=`);
      return { suggestions: labels.map((label) => ({ label, insertText: label, kind: Property, range })) };
    }
    const path = fullName(owner);
    const suggestions = (path ? await insight().members(path) : []).map((entry) => ({
      label: { label: entry.name, description: entry.doc },
      insertText: entry.name,
      kind: KINDS[entry.kind],
      detail: signatureOf(entry),
      documentation: entry.doc,
      range,
    }));
    return { suggestions };
  },
});

monaco.languages.registerSignatureHelpProvider("python", {
  signatureHelpTriggerCharacters: ["(", ","],
  signatureHelpRetriggerCharacters: ["=", ")"],
  async provideSignatureHelp(model, position) {
    const call = openCall(codeBefore(model, position));
    const entry = await lookUp(call?.callee);
    if (!call || !entry?.parameters) return undefined;
    let end = entry.name.length - 1;
    const parameters = entry.parameters.map((parameter): monaco.languages.ParameterInformation => {
      const start = end + ", ".length;
      end = start + parameter.length;
      return { label: [start, end] };
    });
    const signatures = [{ label: signatureOf(entry), documentation: entry.doc, parameters }];
    return {
      value: { signatures, activeSignature: 0, activeParameter: activeParameter(entry.parameters, call) },
      dispose() {},
    };
  },
});

/** Suggestions come after a dot or on Ctrl+Space, so that Enter after an ordinary word always starts a line. */
export const assist: EditorFeature = ({ editor }) => {
  editor.updateOptions({
    quickSuggestions: false,
    acceptSuggestionOnEnter: "smart",
    suggest: { showWords: false },
  });
  return () => {};
};
