/** What the real NumPy has, as recorded by scripts/record-numpy.py, so that what ours lacks is refused by name. */
import { keywords, names } from "./upstream-names.json";

/** The public names of a module or class, with spaces between them. */
export function upstreamNames(owner: keyof typeof names): string {
  return names[owner];
}

const KEYWORDS = new Map(Object.entries(keywords));

/** The optional keywords of the functions and methods of this name. */
export function upstreamKeywords(name: string): string[] {
  return KEYWORDS.get(name)?.split(" ") ?? [];
}
