/** The page's light theme, for drawings that leave it. */
export const LIGHT_THEME: Readonly<Record<string, string>> = {
  "font-text": "Inter, system-ui, sans-serif",
  "font-code": "'JetBrains Mono', ui-monospace, Menlo, Consolas, monospace",
  surface: "#ffffff",
  "surface-raised": "#ffffff",
  border: "#e5e5e1",
  "border-strong": "#cdcdc8",
  text: "#1c2028",
  "text-muted": "#555b66",
  "text-faint": "#686e79",
  accent: "#4548c9",
  secret: "#7a3fc9",
  heat: "#f0600f",
  "host-0": "#2a5fd0",
  "host-1": "#a45e00",
  "host-2": "#1f7a5b",
  "host-3": "#c23590",
  "host-4": "#33277a",
  "host-5": "#404108",
  "host-6": "#b72e2f",
  "host-7": "#40566a",
};

export function resolveTokens(value: string): string {
  return value.replace(/var\(--([\w-]+)\)/g, (_, name: string) => LIGHT_THEME[name]);
}
