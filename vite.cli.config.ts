import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { defineConfig } from "vite";

const COMMON_JS = { format: "cjs", strict: true, entryFileNames: "[name].js" } as const;

/** Runs the command on a typical program, and saves the bytecode of every function that this called. */
function saveBytecode(folder: string): void {
  const [start, cache] = ["placemat.js", "command.cache"].map((name) => resolve(folder, name));
  const save = `
    const [start, cache] = process.argv.splice(1, 2);
    const { script } = require(start);
    process.on("exit", () => fs.writeFileSync(cache, script.createCachedData()));`;
  writeFileSync(cache, "");
  execFileSync(process.execPath, ["--eval", save, start, cache, "run", "examples/12-logistic-regression.py"]);
}

/**
 * The command has its dependencies inside, so that installing it fetches nothing else. It is one CommonJS
 * script, since Node 20 can start only that from bytecode. Each of its modules still runs when first imported.
 */
export default defineConfig({
  publicDir: false,
  build: { ssr: true, target: "node20", outDir: "dist/cli" },
  environments: {
    entries: {
      resolve: { noExternal: true },
      build: {
        rolldownOptions: {
          input: { placemat: "src/cli/start.ts", "kernel-thread": "src/cli/kernel-thread.ts" },
          output: COMMON_JS,
        },
      },
    },
    command: {
      resolve: { noExternal: true },
      build: {
        emptyOutDir: false,
        rolldownOptions: {
          input: { command: "src/cli/main.ts" },
          output: {
            ...COMMON_JS,
            codeSplitting: false,
            dynamicImportInCjs: false,
            comments: false,
            // A script that is all ASCII takes one byte to a character, and is quicker to read.
            minify: { compress: false, mangle: false, codegen: { removeWhitespace: false, asciiOnly: true } },
          },
        },
      },
    },
  },
  builder: {
    async buildApp({ build, config, environments }) {
      await build(environments.entries);
      await build(environments.command);
      writeFileSync(resolve(config.build.outDir, "package.json"), '{ "type": "commonjs" }\n');
      saveBytecode(config.build.outDir);
    },
  },
});
