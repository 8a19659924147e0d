/** The part of `csv` that looks at every character. */
import type { ModuleDefinition } from "../native.ts";
import { PyList, pair, type Value } from "../values.ts";

function endBefore(text: string, character: string): number {
  const at = text.indexOf(character);
  return at < 0 ? text.length : at;
}

/**
 * The fields of a record, and a list of which were quoted; or `None` if the text stops inside quotes and is not
 * the last. `quote` and `escaper` are empty when not in use.
 */
function splitRecord(
  text: string,
  delimiter: string,
  quote: string,
  escaper: string,
  skipsSpaces: boolean,
  isLast: boolean,
): Value {
  if (!skipsSpaces && !(quote && text.includes(quote)) && !(escaper && text.includes(escaper))) {
    const end = Math.min(endBefore(text, "\n"), endBefore(text, "\r"));
    const cells = end === 0 ? [] : text.slice(0, end).split(delimiter);
    return pair(new PyList(cells), new PyList(new Array(cells.length).fill(false)));
  }
  const fields: string[] = [];
  const wereQuoted: boolean[] = [];
  let [field, isOpen, wasQuoted] = ["", false, false];
  for (let index = 0; index < text.length; index++) {
    const character = text[index];
    if (character === escaper) field += text[++index] ?? "";
    else if (isOpen && character === quote && text[index + 1] === quote) field += text[++index];
    else if (character === quote && (isOpen || (field === "" && !wasQuoted)))
      [isOpen, wasQuoted] = [!isOpen, true];
    else if (isOpen) field += character;
    else if (character === " " && skipsSpaces && field === "" && !wasQuoted) continue;
    else if (character === delimiter) {
      fields.push(field);
      wereQuoted.push(wasQuoted);
      [field, wasQuoted] = ["", false];
    } else if (character === "\n" || character === "\r") break;
    else field += character;
  }
  if (isOpen && !isLast) return null;
  if (fields.length > 0 || field !== "" || wasQuoted) fields.push(field);
  return pair(new PyList(fields), new PyList([...wereQuoted, wasQuoted]));
}

export const csv: ModuleDefinition = {
  functions: {
    "split_record(text: str, delimiter: str, quote: str, escape: str, skip: bool, last: bool)": splitRecord,
  },
};
