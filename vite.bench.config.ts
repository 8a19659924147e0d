import { defineConfig } from "vite";

/** The benchmark is bundled as the command is, so that it times the code that users run. */
export default defineConfig({
  publicDir: false,
  ssr: { noExternal: true, external: ["@playwright/test"] },
  build: { ssr: "bench/main.ts", target: "node20", outDir: "node_modules/.cache/bench", emptyOutDir: true },
});
