// Says in words what became of each loop, and why its II is what it is.
import type { Statement } from "#ir/loops/kernel.ts";
import { labelOf, loopsIn } from "./build/source.ts";
import type { Limit, Loop, Operation, SourceLoop } from "./design.ts";
import type { LoopEstimate } from "./estimate-types.ts";
import { loopsOf } from "./regions.ts";
import type { Synthesis } from "./synthesise.ts";
import { iterationCycles, loopCycles } from "./timing.ts";
import { times } from "./words.ts";

export interface Explained {
  readonly source: SourceLoop;
  /** The first of its copies in the hardware. */
  readonly loop?: Loop;
  readonly estimate: Omit<LoopEstimate, "fixes">;
}

function nameOf({ register, bank }: Operation): string {
  return `\`${register?.name ?? bank?.storage.memory.name}\``;
}

/** The slowest steps of a chain, as in "float multiply and float add". */
function stepsOf(path: readonly Operation[]): string {
  const working = path.filter(({ core, bank }) => !bank && (core.latency > 0 || core.delayIn > 0));
  const slow = working.filter(({ core }) => core.latency > 0);
  const counts = new Map<string, number>();
  for (const { core } of slow.length > 0 ? slow : working)
    counts.set(core.name, (counts.get(core.name) ?? 0) + 1);
  const steps = Array.from(counts, ([name, count]) => (count > 1 ? `${name} × ${count}` : name));
  return new Intl.ListFormat("en-GB").format(steps);
}

function portsReason({ accesses, ports }: Limit & { kind: "ports" }): string {
  const [{ bank, core }] = accesses;
  if (!bank) return `each ${core.name} keeps its unit busy for ${core.interval} cycles`;
  const stores = accesses.filter(({ opcode }) => opcode === "store").length;
  const counts = [times(accesses.length - stores, "read"), times(stores, "write")];
  const what = counts.filter((count) => !count.startsWith("0")).join(" and ");
  const { bundle, banks } = bank.storage;
  if (bundle)
    return `${what} of ${[...new Set(accesses.map(nameOf))].join(", ")} take turns on the bus \`${bundle}\``;
  return `${what} of ${nameOf(accesses[0])} share ${banks.length > 1 ? "one bank's" : "its"} ${times(ports, "port")}`;
}

function limitReason(limit: Limit): string {
  if (limit.kind === "exit") return "the next iteration waits for the test that may end the loop";
  if (limit.kind === "ports") return portsReason(limit);
  const { from, to, distance, isAssumed, path } = limit;
  const steps = stepsOf(path);
  const earlier = distance === 1 ? "the previous" : `an earlier (${distance} iterations back)`;
  if (from.register) return `${nameOf(to)} waits for ${earlier} ${steps || "iteration"}`;
  const [waiting, awaited] = [to, from].map(({ opcode }) => (opcode === "load" ? "read" : "write"));
  const doubt = isAssumed ? ", which may be of the same element" : "";
  return `a ${waiting} of ${nameOf(to)} waits for ${earlier} ${steps && `${steps} and `}${awaited}${doubt}`;
}

function reasonOf({ pipeline }: Loop, depth: number): string {
  if (!pipeline) return `Not pipelined: each iteration takes ${times(depth, "cycle")} before the next starts`;
  const { ii, limit, isAutomatic } = pipeline;
  if (limit) return `${ii}: ${limitReason(limit)}`;
  const pace = ii === 1 ? "an iteration starts every cycle" : "as its pragma asks";
  return `${ii}: ${pace}${isAutomatic ? " (the tool pipelines it unasked)" : ""}`;
}

function describe(
  source: SourceLoop,
  loop: Loop | undefined,
  { design, plan, unrolled }: Synthesis,
): Omit<LoopEstimate, "label" | "at" | "level" | "fixes"> {
  if (!loop) {
    const trips = unrolled.get(source) ?? 0;
    const why = plan.loops.get(source)?.isForced ? ", as what is around it is pipelined" : "";
    const reason = unrolled.has(source) ? `Unrolled in full${why}` : "It never runs";
    return {
      form: "unrolled",
      trips,
      unroll: trips,
      ii: null,
      depth: null,
      cycles: null,
      limitedBy: null,
      reason,
    };
  }
  const { habits } = design.target.costs;
  const { pipeline, sources, unroll } = loop;
  const innermost = sources.at(-1) as SourceLoop;
  const depth = Math.round(iterationCycles(loop, habits));
  return {
    form: source !== innermost ? "flattened" : pipeline ? "pipelined" : "sequential",
    ...{ trips: Math.round(loop.trips), unroll, ii: pipeline?.ii ?? null, depth },
    // As in a vendor's report, less the cycle that it takes to leave.
    cycles: Math.round(loopCycles(loop, habits)) - 1,
    limitedBy: pipeline?.limit?.kind ?? null,
    reason:
      source === innermost
        ? reasonOf(loop, depth)
        : `Flattened into one pipeline with \`${labelOf(innermost)}\``,
  };
}

export function explainLoops(body: readonly Statement[], synthesis: Synthesis): Explained[] {
  const built = new Map<SourceLoop, Loop>();
  for (const loop of loopsOf(synthesis.design.body).reverse())
    for (const source of loop.sources) built.set(source, loop);
  const explain = (block: readonly Statement[], level: number): Explained[] =>
    loopsIn(block).flatMap((source) => {
      const loop = built.get(source);
      const estimate = { label: labelOf(source), at: source.at, level, ...describe(source, loop, synthesis) };
      return [{ source, loop, estimate }, ...explain(source.body, level + 1)];
    });
  return explain(body, 0);
}
