import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vite";
import { CONTENT_SECURITY_POLICY, ISOLATION_HEADERS, PAGE_HEADERS } from "./src/cli/policy.ts";

/** Only the built page carries the policy: the development server injects inline scripts. */
const policy: Plugin = {
  name: "content-security-policy",
  apply: "build",
  transformIndexHtml: (html) =>
    html.replace(
      /<meta charset.*/,
      `$&\n    <meta http-equiv="Content-Security-Policy" content="${CONTENT_SECURITY_POLICY}" />`,
    ),
};

/** KaTeX lists each font in three formats. Every browser that runs the page reads the first. */
const woff2Only: Plugin = {
  name: "woff2-only",
  enforce: "pre",
  transform: {
    filter: { id: /katex.*\.css$/ },
    handler: (css) => css.replace(/,\s*url\([^)]+\.(woff|ttf)\) format\("\w+"\)/g, ""),
  },
};

export default defineConfig({
  base: "./",
  plugins: [react(), policy, woff2Only],
  worker: {
    format: "es",
    // Lazy chunks must not import the entry: WebKit would evaluate it again, with a second copy of every class.
    rolldownOptions: {
      output: { codeSplitting: { groups: [{ name: "core", test: /[\\/]src[\\/]/, tags: ["$initial"] }] } },
    },
  },
  // Otherwise the development server meets the workers' dependencies late, and reloads the page for them.
  optimizeDeps: { entries: ["index.html", "workers/*.ts"] },
  server: { headers: ISOLATION_HEADERS },
  preview: { headers: PAGE_HEADERS },
  build: {
    outDir: "dist/page",
    // The policy allows no font in a data URL.
    assetsInlineLimit: 0,
    // Monaco is one chunk of this size, and loads after the first graph.
    chunkSizeWarningLimit: 4000,
    reportCompressedSize: false,
  },
});
