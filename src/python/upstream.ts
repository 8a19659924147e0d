import recorded from "./upstream-names.json";

/** The public names of CPython's modules and types, by dotted name. The entry "" lists the standard modules. */
const CPYTHON_NAMES = new Map<string, string>(Object.entries(recorded));

/** Whether the real module or type has this name, which tells a gap of ours from a mistake of the user's. */
export function hasUpstream(owner: string, name: string, names = CPYTHON_NAMES.get(owner)): boolean {
  return names?.split(/\s+/).includes(name) ?? false;
}
