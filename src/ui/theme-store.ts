import { create } from "zustand";
import { readLocal, writeLocal } from "./storage/local.ts";

type Theme = "light" | "dark";

const prefersDark = matchMedia("(prefers-color-scheme: dark)");

function systemTheme(): Theme {
  return prefersDark.matches ? "dark" : "light";
}

export const useTheme = create<{ readonly theme: Theme }>(() => ({ theme: systemTheme() }));

function show(theme: Theme): void {
  document.documentElement.dataset.theme = theme;
  useTheme.setState({ theme });
}

/** Switching back to the system's theme follows the system again. */
export function toggleTheme(): void {
  const theme = useTheme.getState().theme === "dark" ? "light" : "dark";
  writeLocal("theme", theme === systemTheme() ? undefined : theme);
  show(theme);
}

export function startTheme(): void {
  prefersDark.onchange = () => show((readLocal("theme") as Theme | undefined) ?? systemTheme());
  show((readLocal("theme") as Theme | undefined) ?? systemTheme());
}
