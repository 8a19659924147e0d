// Shows a kernel's inferred shapes when its name is hovered over.
import type { KernelSummary } from "#engine/results.ts";
import { cellOf } from "#ui/editor/models.ts";
import { monaco } from "#ui/editor/monaco.ts";
import { useRun } from "#ui/run-store.ts";

const MAX_VERSIONS = 4;

function hoverText({ name, signature, types }: KernelSummary): string {
  return `\`\`\`python\n${name}: ${signature}\n${types.length > 0 ? `# ${types.join(", ")}\n` : ""}\`\`\``;
}

monaco.languages.registerHoverProvider("python", {
  provideHover(model, position) {
    const { kernels, sources } = useRun.getState().latest;
    if (sources.get(cellOf(model)) !== model.getValue()) return undefined;
    const word = model.getWordAtPosition(position)?.word;
    const texts = new Set(kernels.filter(({ name }) => name === word).map(hoverText));
    return { contents: [...texts].slice(0, MAX_VERSIONS).map((value) => ({ value })) };
  },
});
