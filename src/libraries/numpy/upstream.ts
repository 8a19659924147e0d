import recorded from "./upstream-names.json";

/** The public names that a module or class has in NumPy, so that one which ours lacks is refused by name. */
export function upstreamNames(owner: keyof typeof recorded): string {
  return recorded[owner];
}
