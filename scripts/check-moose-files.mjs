// Runs the four sample files of Moose's repository through the built command, and checks results and counts.
// Usage: node scripts/check-moose-files.mjs FOLDER
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";

const command = process.env.PLACEMAT ?? "dist/cli/placemat.js";
const DOT = /^output_0 = \[\[32\.0\]\]\n$/;

// Each physical graph has one op more than Moose counts: the key of the host that samples without a seed.
const LOWERED_DOT = { physicalOps: 167 + 1, messages: 25, rounds: 8, bytes: 464 };
const FILES = [
  ["dotprod.moose", DOT, { logicalOps: 7, private: true }],
  ["dotprod-compiled.moose", DOT, { logicalOps: 117, ...LOWERED_DOT }],
  ["dotprod-networked.moose", DOT, LOWERED_DOT],
  [
    "rep_computation.moose",
    /^alice\/y_uri = \[7\.389056\d*\]\n$/,
    { logicalOps: 19_045, physicalOps: 24_031 + 1, messages: 2493, rounds: 151, bytes: 30_307 },
  ],
];

for (const [name, printed, counts] of FILES) {
  const placemat = (...args) =>
    execFileSync(process.execPath, [command, ...args, join(process.argv[2], name)], {
      encoding: "utf8",
      maxBuffer: 2 ** 28,
    });
  assert.match(placemat("run"), printed);
  const [report] = JSON.parse(placemat("report", "--json")).computations;
  for (const [field, count] of Object.entries(counts))
    assert.equal(report[field], count, `${name}: ${field}`);
  process.stdout.write(`ok ${name}\n`);
}
