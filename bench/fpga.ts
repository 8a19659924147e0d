// How long the FPGA estimator takes over one kernel, fixes included, and over a sweep.
import { Engine } from "#engine/engine.ts";
import { estimate } from "#fpga/estimate.ts";
import { explore } from "#fpga/explore.ts";
import { subjectOf } from "#fpga/subject.ts";
import { resolveTarget } from "#fpga/target.ts";
import { drive, finish } from "#ir/task.ts";
import source from "./fpga.py?raw";
import type { Row } from "./row.ts";

function leastMs(rounds: number, work: () => void): number {
  const times = Array.from({ length: rounds }, () => {
    const start = performance.now();
    work();
    return performance.now() - start;
  });
  return Math.min(...times);
}

export async function fpgaRows(): Promise<Row[]> {
  const engine = new Engine();
  const { kernels } = await drive(
    engine.run({ cells: [{ id: "bench", source }], seed: 0, simulate: false }, () => {}),
  );
  return kernels.flatMap(({ id, name }) => {
    const record = engine.kernel(id);
    const [subject, target] = [subjectOf(record), resolveTarget(record.compiled.target)];
    const estimateMs = leastMs(9, () => finish(estimate(subject, target, engine.sources)));
    let points = 0;
    const sweepMs = leastMs(3, () => {
      points = finish(explore(subject, target, engine.sources)).length;
    });
    return [
      { name: `Estimate ${name}`, ms: estimateMs, goal: { ms: 20 } },
      { name: `Sweep ${name}, ${points} points`, ms: sweepMs, goal: { ms: 2000 } },
    ];
  });
}
