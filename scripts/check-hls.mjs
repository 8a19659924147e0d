// Compares the built command's estimates with HLS reports, prints the errors, and fails if they are too large.
// Usage: node scripts/check-hls.mjs FOLDER, where FOLDER has reports.json.
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const command = process.env.PLACEMAT ?? "dist/cli/placemat.js";
const here = fileURLToPath(new URL("check-hls/", import.meta.url));

/** `within` bounds the median error, and `exact` the share of designs that must be right. */
const FIGURES = [
  { title: "II", exact: 7 / 8, of: (reported) => reported.ii, ours: mainInterval },
  { title: "Cycles", within: 0.05, of: (reported) => reported.latencyMax, ours: (fpga) => fpga.cycles },
  { title: "LUT", within: 0.2, of: (reported) => reported.lut, ours: (fpga) => fpga.lut },
  { title: "FF", within: 0.25, of: (reported) => reported.ff, ours: (fpga) => fpga.ff },
  { title: "DSP", exact: 3 / 4, of: (reported) => reported.dsp, ours: (fpga) => fpga.dsp },
  { title: "BRAM", exact: 3 / 4, of: (reported) => reported.bram18k, ours: (fpga) => fpga.bram18k },
];

/** Of the pipeline that the report names, found by its place among the report's, or else of the slowest. */
function mainInterval(fpga, { iiOf, loops }) {
  if (!iiOf) return Math.max(...fpga.loops.map(({ ii }) => ii ?? 0));
  if (iiOf === "function") return fpga.interval;
  // A report that makes each pipeline a module lists them by name, and the names end in their lines.
  const named = loops.filter(({ pipelined }) => pipelined);
  if (named.every(({ name }) => name.startsWith("VITIS_LOOP")))
    named.sort((x, y) => x.name.localeCompare(y.name, "en", { numeric: true }));
  return fpga.loops.filter(({ form }) => form === "pipelined")[named.findIndex(({ name }) => name === iiOf)]
    ?.ii;
}

function median(values) {
  const sorted = values.toSorted((x, y) => x - y);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

const row = (cells) => console.log(`| ${cells.join(" | ")} |`);

async function estimated({ folder, file }) {
  const args = [command, "report", join(here, "main.py"), "--json", "--path", folder, "--", file];
  const { stdout } = await promisify(execFile)(process.execPath, args, { maxBuffer: 2 ** 26 });
  return JSON.parse(stdout).kernels;
}

function compare({ folder, file, isFitted }, kernels) {
  const { points } = JSON.parse(readFileSync(join(folder, file), "utf8"));
  const pairs = points.map(({ reported }, at) =>
    FIGURES.map(({ of, ours }) =>
      of(reported) === null ? null : [ours(kernels[at].fpga, reported), of(reported)],
    ),
  );
  row([`${file} (estimate / report)`, ...FIGURES.map(({ title }) => title)]);
  row(["---", ...FIGURES.map(() => "--:")]);
  for (const [at, { id }] of points.entries()) row([id, ...pairs[at].map((pair) => pair?.join(" / ") ?? "")]);

  const verdicts = FIGURES.map(({ title, within, exact }, column) => {
    const errors = pairs.flatMap(({ [column]: pair }) =>
      pair ? [Math.abs(pair[0] - pair[1]) / Math.max(1, pair[1])] : [],
    );
    if (errors.length === 0) return "";
    const right = errors.filter((error) => error === 0).length;
    if (isFitted && !(exact ? right >= exact * errors.length : median(errors) <= within)) {
      console.error(`${title} misses its threshold on ${file}.`);
      process.exitCode = 1;
    }
    return exact ? `${right} of ${errors.length}` : `${(100 * median(errors)).toFixed(1)}%`;
  });
  row(["**Exact, or median error**", ...verdicts.map((verdict) => verdict && `**${verdict}**`)]);
  console.log();
}

// The held-out set cannot fail the check, or changes to the model would be fitted to it.
const SETS = [
  { folder: process.argv[2], file: "reports.json", isFitted: true },
  { folder: here, file: "fitted.json", isFitted: true },
  { folder: here, file: "held-out.json", isFitted: false },
];
for (const [at, kernels] of (await Promise.all(SETS.map(estimated))).entries()) compare(SETS[at], kernels);
