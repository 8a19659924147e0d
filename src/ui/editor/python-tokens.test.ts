import { expect, it } from "vitest";
import { tokenizeLine } from "./python-tokens.ts";

function coloured(source: string) {
  let open = "";
  return source.split("\n").flatMap((line) => {
    const result = tokenizeLine(line, open);
    open = result.open;
    return result.tokens
      .map(({ start, kind }, index) => `${kind} ${line.slice(start, result.tokens[index + 1]?.start)}`)
      .filter((token) => !token.startsWith("plain"));
  });
}

it.each([
  [
    "@pm.computation\ndef f(x1=1e-3): # a",
    ["name @pm.computation", "keyword def", "name f", "number 1e-3", "comment # a"],
  ],
  ['a @b + f"#\\"" if', ['string f"#\\""', "keyword if"]],
  ["x = '''a\n\nif'''; 2", ["string '''a", "string ", "string if'''", "number 2"]],
  ["'open\nif", ["string 'open", "keyword if"]],
  ["match x:\nmatch = format", ["keyword match"]],
])("colours %j", (source, tokens) => {
  expect(coloured(source)).toEqual(tokens);
});
