import { finish } from "#ir/task.ts";
import { runKernels } from "#libraries/kernels/testing/run.ts";
import type { Edit } from "../edits.ts";
import { estimateWithDesign } from "../estimate.ts";
import { subjectOf } from "../subject.ts";
import { resolveTarget } from "../target.ts";

/** Runs a program, and estimates its last kernel. */
export async function estimated(source: string) {
  const { records, diagnostics } = await runKernels(source);
  const record = records.at(-1);
  if (!record || diagnostics.length > 0) throw new Error(diagnostics[0]?.message ?? "No kernel ran.");
  const [subject, target] = [subjectOf(record), resolveTarget(record.compiled.target)];
  const sources = new Map([
    ["helpers", "from pylog import *"],
    ["main", source],
  ]);
  const { estimate, design } = finish(estimateWithDesign(subject, target, sources));
  return { ...estimate, design, subject, target, sources };
}

/** A kernel over `a` and `b`, two arrays of 256 on memory ports, and a scalar `n` of 100. */
export function kernel(body: string, { tool = "vivado-hls 2019.1", dtype = "np.int32" } = {}) {
  return `@pylog(tool="${tool}")
def work(a, b, n):
    pragma("HLS interface ap_memory port=a")
    pragma("HLS interface ap_memory port=b")
    pragma("HLS interface ap_none port=n")${body.replaceAll("\n", "\n    ")}
work(np.ones(256, ${dtype}), np.ones(256, ${dtype}), np.int32(100))
`;
}

export function edited(source: string, edits: readonly Edit[]) {
  return edits
    .toSorted((x, y) => y.at.start - x.at.start)
    .reduce(
      (text, { at, replacement }) => text.slice(0, at.start) + replacement + text.slice(at.end),
      source,
    );
}
