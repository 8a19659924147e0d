import { strToU8, type Zippable, zipSync } from "fflate";
import type { DataFile, Notebook } from "./notebook.ts";
import { writeIpynb } from "./notebook-ipynb.ts";

export interface Archived {
  readonly name: string;
  readonly notebook: Notebook;
  readonly files: readonly DataFile[];
}

/** A zip file with a folder for each notebook, which holds it as `.ipynb` beside its files. */
export function archiveNotebooks(notebooks: readonly Archived[]): Uint8Array<ArrayBuffer> {
  const entries: Zippable = {};
  const folders = new Set<string>();
  for (const { name, notebook, files } of notebooks) {
    const folder = claim(name, folders);
    const inside = new Set<string>();
    entries[`${folder}/${claim(`${folder}.ipynb`, inside)}`] = strToU8(writeIpynb(notebook));
    for (const file of files) entries[`${folder}/${claim(file.name, inside)}`] = file.bytes;
  }
  return zipSync(entries, { level: 1 }) as Uint8Array<ArrayBuffer>;
}

/** A name that is one path component on every system, and differs from those taken by more than case. */
function claim(wanted: string, taken: Set<string>): string {
  const safe = wanted.replace(/[\p{Cc}<>:"/\\|?*]|^\.|[. ]$/gu, "_").slice(0, 120) || "_";
  let name = safe;
  for (let copy = 2; taken.has(name.toLowerCase()); copy++) name = `${safe} (${copy})`;
  taken.add(name.toLowerCase());
  return name;
}
