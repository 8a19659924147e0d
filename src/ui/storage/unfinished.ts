// Marks a notebook while it runs. A mark that is still there when it next opens means that it hung or crashed the tab.
import { readLocal, writeLocal } from "./local.ts";

/** A run younger than this when the page closes was merely cut off, as by a reload in mid-edit. */
const INNOCENT_MS = 3000;

let marked: { readonly key: string; since: number } | undefined;
let clearing: number | undefined;

/** By address, since a link or example is not saved until it is edited. The end of a link is its checksum. */
function keyOfAddress(): string {
  return `unfinished:${location.hash.slice(-40)}`;
}

function clear(): void {
  if (marked) writeLocal(marked.key, undefined);
  marked = undefined;
}

export function wasLeftUnfinished(): boolean {
  const key = keyOfAddress();
  return key !== marked?.key && readLocal(key) !== undefined;
}

export function markUnfinished(): void {
  clearTimeout(clearing);
  const key = keyOfAddress();
  if (key !== marked?.key) {
    clear();
    writeLocal(key, "yes");
  }
  marked = { key, since: performance.now() };
}

/** Waits for the results to be drawn, which can hang a tab too. */
export function markFinished(): void {
  if (marked) marked.since = performance.now();
  clearTimeout(clearing);
  clearing = window.setTimeout(clear, 100);
}

addEventListener("pagehide", () => {
  if (marked && performance.now() - marked.since < INNOCENT_MS) clear();
});
