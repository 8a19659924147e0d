// Proposes pragmas for a loop, and keeps those that turn out to help.
import type { Fix } from "#ir/diagnostic.ts";
import type { Task } from "#ir/task.ts";
import type { Change } from "./build/directives.ts";
import type { Prepared } from "./build/prepare.ts";
import { labelOf } from "./build/source.ts";
import type { Limit, Loop, SourceLoop, Storage } from "./design.ts";
import { type PragmaWriter, sourceName } from "./edits.ts";
import { NotHardware } from "./refusal.ts";
import { loopsOf } from "./regions.ts";
import { type Synthesis, synthesiseWith } from "./synthesise.ts";
import { callCycles } from "./timing.ts";

interface Proposal {
  readonly title: string;
  readonly change: Change;
}

/** Arrays of up to this many elements are offered as registers. */
const MAX_REGISTERS = 128;

export const PIPELINE = { kind: "pipeline", off: false, rewind: false } as const;

/** Nothing if the pragmas make more hardware than can be estimated. */
export function* attempt(prepared: Prepared, changes: readonly Change[]): Task<Synthesis | undefined> {
  try {
    return yield* synthesiseWith(prepared, changes);
  } catch (error) {
    if (error instanceof NotHardware) return undefined;
    throw error;
  }
}

/** One for each axis: enough banks for the accesses, if they fall on different indices of that axis. */
function partitions({ memory, cuts, bundle }: Storage, accesses: number): Proposal[] {
  if (bundle) return [];
  const name = sourceName(memory);
  return cuts.flatMap(({ length, parts }, axis) => {
    const factor = parts * 2 ** Math.ceil(Math.log2(accesses / 2));
    if (parts === length || (factor >= length && length > MAX_REGISTERS)) return [];
    const split = factor >= length ? ({ type: "complete" } as const) : ({ type: "cyclic", factor } as const);
    const along = cuts.length > 1 ? ` along axis ${axis}` : "";
    const title = `Split \`${name}\`${along} into ${Math.min(factor, length)} banks`;
    return [{ title, change: { directive: { kind: "array_partition", memory, dim: axis + 1, ...split } } }];
  });
}

function cures(limit: Limit, source: SourceLoop): Proposal[] {
  if (limit.kind === "ports") {
    const { bank } = limit.accesses[0];
    return bank ? partitions(bank.storage, limit.accesses.length) : [];
  }
  if (limit.kind === "exit" || !limit.from.bank) return [];
  const { memory, cuts } = limit.from.bank.storage;
  const name = sourceName(memory);
  const proposals: Proposal[] = [];
  if (
    cuts.reduce((length, cut) => length * cut.length, 1) <= MAX_REGISTERS &&
    !limit.from.bank.storage.bundle
  ) {
    const directive = { kind: "array_partition", memory, type: "complete", dim: 0 } as const;
    proposals.push({ title: `Keep \`${name}\` in registers`, change: { directive } });
  }
  if (limit.isAssumed) {
    const directive = { kind: "dependence", memory, type: "inter", dependent: false } as const;
    const title = `Promise that nearby iterations never touch the same element of \`${name}\` (if they do, the hardware will be wrong)`;
    proposals.push({ title, change: { directive, loop: source } });
  }
  return proposals;
}

function proposalsFor({ pipeline, body, sources }: Loop): Proposal[] {
  const source = sources.at(-1) as SourceLoop;
  if (pipeline) return pipeline.limit ? cures(pipeline.limit, source) : [];
  if (loopsOf(body).length > 0) return [];
  return [{ title: `Pipeline \`${labelOf(source)}\``, change: { directive: PIPELINE, loop: source } }];
}

/** Fastest first. */
export function* fixesFor(loop: Loop, cycles: number, prepared: Prepared, writer: PragmaWriter): Task<Fix[]> {
  const found: [cycles: number, Fix][] = [];
  for (const { title, change } of proposalsFor(loop)) {
    const edits = writer.edits([change]);
    const trial = edits?.length === 1 ? yield* attempt(prepared, [change]) : undefined;
    const after = trial ? callCycles(trial.design) : cycles;
    if (edits && after < cycles)
      found.push([after, { title: `${title}: ${after.toLocaleString("en")} cycles`, ...edits[0] }]);
  }
  return found.sort(([x], [y]) => x - y).map(([, fix]) => fix);
}
