import { defineConfig } from "vite";

/** The command is one bundle with its dependencies inside, so that installing it fetches nothing else. */
export default defineConfig({
  publicDir: false,
  ssr: { noExternal: true },
  build: {
    ssr: true,
    target: "node20",
    outDir: "dist/cli",
    rolldownOptions: {
      input: { placemat: "src/cli/main.ts", "kernel-thread": "src/cli/kernel-thread.ts" },
      // Beside the entry, so that every chunk finds the page at the same relative path.
      output: { chunkFileNames: "[name]-[hash].js" },
    },
  },
});
