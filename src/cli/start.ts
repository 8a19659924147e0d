#!/usr/bin/env node
// Starts main.ts, which the build bundles as `command.js`, from the bytecode that the build saved of it.
// V8 turns down bytecode from another version of Node, and compiles the source instead.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";

const filename = join(__dirname, "command.js");

/** The build takes the bytecode from it, once a typical program has run. */
export const script = new Script(`(function (require, __filename) {${readFileSync(filename, "utf8")}\n})`, {
  filename,
  cachedData: readFileSync(join(__dirname, "command.cache")),
});

script.runInThisContext()(require, filename);
