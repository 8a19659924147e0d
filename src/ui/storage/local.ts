// Small values in `localStorage`, which is synchronous. A browser may refuse it, and the page works without.

const PREFIX = "placemat:";

function quietly<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

export function readLocal(key: string): string | undefined {
  return quietly(() => localStorage.getItem(PREFIX + key)) ?? undefined;
}

export function writeLocal(key: string, value: string | undefined): void {
  quietly(() =>
    value === undefined ? localStorage.removeItem(PREFIX + key) : localStorage.setItem(PREFIX + key, value),
  );
}

export function localKeys(start: string): string[] {
  const keys = quietly(() => Object.keys(localStorage)) ?? [];
  return keys.filter((key) => key.startsWith(PREFIX + start)).map((key) => key.slice(PREFIX.length));
}
