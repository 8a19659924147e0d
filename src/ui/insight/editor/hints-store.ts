import { create } from "zustand";
import { readLocal, writeLocal } from "#ui/storage/local.ts";

/** Inline hints are offered once an editor that can show them has loaded. */
export const useHints = create(() => ({ isOn: readLocal("hints") !== undefined, isOffered: false }));

export function setHints(isOn: boolean): void {
  writeLocal("hints", isOn ? "on" : undefined);
  useHints.setState({ isOn });
}
