// The address's fragment says what is open: `#notebook=ID`, `#example=NAME`, or a share link.
import { readLocal, writeLocal } from "../storage/local.ts";

export type Address =
  { readonly kind: "notebook" | "example" | "link"; readonly value: string } | { readonly kind: "home" };

export function currentAddress(): Address {
  const fragment = location.hash.slice(1);
  const [, kind, value] = /^(notebook|example)=(.*)/.exec(fragment) ?? [];
  if (kind) return { kind: kind as "notebook" | "example", value };
  return fragment === "" ? { kind: "home" } : { kind: "link", value: fragment };
}

/** The saved notebook that was last open, which a visit with no fragment returns to. */
export function lastNotebook(): string | undefined {
  return readLocal("last");
}

/** An example or a link becomes a saved notebook at its first edit, and a reload must then find that. */
export function pointAddressAt(id: string, how: "replaceState" | "pushState" = "replaceState"): void {
  if (location.hash !== `#notebook=${id}`) history[how](null, "", `#notebook=${id}`);
  if (lastNotebook() !== id) writeLocal("last", id);
}

export function pointAddressAtExample(slug: string): void {
  history.pushState(null, "", `#example=${slug}`);
}

export function clearAddress(): void {
  history.replaceState(null, "", location.pathname + location.search);
}

export function linkTo(fragment: string): string {
  return new URL(`#${fragment}`, location.href).href;
}
