// Runs a compiled kernel as WebAssembly.
import { LRUCache } from "lru-cache";
import { type Diagnostic, DiagnosticError } from "#ir/diagnostic.ts";
import type { CompiledKernel } from "#ir/loops/compiled.ts";
import * as e from "#ir/loops/expressions.ts";
import type { Format } from "#ir/loops/formats.ts";
import { isSigned, type Kernel, type Statement } from "#ir/loops/kernel.ts";
import { printKernel } from "#ir/loops/print.ts";
import { type ExceptionName, pyError } from "#python/errors.ts";
import { type Address, type Arena, FRAME_BYTES } from "#runtime/arena.ts";
import { compileKernel, type Executable, FIRST_ARGUMENT_WORD, wordsOf } from "#runtime/executable.ts";
import { Heap, MAX_SECONDS } from "#runtime/heap.ts";
import { fillIn, type Services } from "#runtime/wasm/services.ts";
import { detailsAt } from "./compile.ts";
import { WRAPS } from "./numbers/convert.ts";
import { eachStatement } from "./tidy.ts";

/** By the kernel's text, which has no spans. So code that an edit leaves alone stays compiled, and optimised. */
const executables = new LRUCache<string, Executable>({ max: 256 });
/** A kernel runs to its end without a pause, so there is only ever one. */
let running: Launch;

export interface Program {
  readonly text: string;
  readonly executable: Executable;
}

export function programOf(kernel: Kernel, arena: Arena): Program {
  const text = printKernel(kernel);
  const executable = executables.get(text) ?? compileKernel(kernel, () => running);
  executables.set(text, executable);
  executable.binary.moduleFor(arena.memory);
  return { text, executable };
}

/** How often a warning's site was reached, and the range of its first value. */
export interface Tally {
  count: number;
  low: number;
  high: number;
}

/** One run, with the memory that it takes from the arena until it is released. */
export class Launch extends Heap implements Services {
  /** What each `allocate` gave, latest last, for the few that a result can be. */
  readonly latest: Address[] = [];
  private deadline = 0;

  constructor(
    arena: Arena,
    private readonly compiled: CompiledKernel,
    /** By site. They may hold the counts of earlier runs. */
    private readonly tallies: Map<number, Tally>,
  ) {
    super(arena);
  }

  /** One value for each port: an address for a memory, and raw bits for fixed point. */
  run({ executable }: Program, values: readonly (number | bigint)[]): void {
    const words = this.compiled.ports.flatMap(({ parameter }, index) =>
      parameter.kind === "memory"
        ? [Number(values[index])]
        : wordsOf(e.literal(parameter.type, values[index])),
    );
    if (4 * (FIRST_ARGUMENT_WORD + words.length) > FRAME_BYTES)
      throw pyError("OverflowError", "this kernel has too many arguments");
    this.arena.frame.set(words, FIRST_ARGUMENT_WORD);
    this.deadline = performance.now() + 1000 * MAX_SECONDS;
    running = this;
    executable.run(this.arena, true);
  }

  fail(code: number, values: readonly number[]): never {
    const site = this.compiled.sites[code];
    throw pyError(site.code as ExceptionName, fillIn(this.compiled.kernel.faults[code], values), {
      ...detailsAt(site),
      hint: site.hint,
    });
  }

  warn(code: number, [value]: readonly number[]): void {
    const tally = this.tallies.get(code) ?? { count: 0, low: value, high: value };
    this.tallies.set(code, {
      count: tally.count + 1,
      low: Math.min(tally.low, value),
      high: Math.max(tally.high, value),
    });
  }

  override allocate(site: number, bytes: number, keeps: readonly number[]): Address {
    const address = super.allocate(site, bytes, keeps);
    if (this.latest.push(address) > 2 * this.compiled.ports.length)
      this.latest.splice(0, this.compiled.ports.length);
    return address;
  }

  poll(loop: number): void {
    if (performance.now() < this.deadline) return;
    const loops: Statement[] = [];
    eachStatement(this.compiled.kernel.body, (s) => s.kind === "while" && loops.push(s));
    throw new DiagnosticError({
      severity: "error",
      code: "limit",
      message: `${this.compiled.name}() is still in this loop after the limit of ${MAX_SECONDS} seconds.`,
      at: loops[loop].at ?? this.compiled.at,
      hint: "Check that the loop can end.",
    });
  }
}

function describeWraps(format: Format, { low, high }: Tally): Pick<Diagnostic, "message" | "hint"> {
  if (!Number.isFinite(low + high)) return { message: "Some of the values were not finite." };
  const [least, most] = [low, high].map((raw) => Number((raw / 2 ** format.fraction).toPrecision(6)));
  const isNowSigned = isSigned(format.scalar) || low < 0;
  const bits =
    Math.max(...[low, high].map((raw) => BigInt(raw < 0 ? -raw - 1 : raw).toString(2).length)) +
    Number(isNowSigned);
  const integral = bits - format.fraction;
  const values = least === most ? `The value ${most} needs` : `Values from ${least} to ${most} need`;
  return {
    message: `${values} ${integral} integer bits${isNowSigned ? ", sign included" : ""}.`,
    hint: `Use pl_${isNowSigned ? "" : "u"}fixed(${bits}, ${integral}), or saturate with overflow='AP_SAT'.`,
  };
}

/** One for each line that has been reached, however often that line was inlined. */
export function warningsOf(
  { sites, kernel }: CompiledKernel,
  tallies: ReadonlyMap<number, Tally>,
): Diagnostic[] {
  const merged = new Map<string, [code: number, Tally]>();
  for (const [code, { count, low, high }] of tallies) {
    const key = `${sites[code].at.source} ${sites[code].at.start} ${kernel.faults[code]}`;
    const [, earlier] = merged.get(key) ?? [code, { count: 0, low, high }];
    merged.set(key, [
      code,
      { count: earlier.count + count, low: Math.min(earlier.low, low), high: Math.max(earlier.high, high) },
    ]);
  }
  return [...merged.values()].map(([code, tally]) => {
    const site = sites[code];
    const counted = `${kernel.faults[code]} ${tally.count === 1 ? "once" : `${tally.count.toLocaleString("en")} times`}.`;
    const { message, hint } =
      site.code === WRAPS ? describeWraps(site.format as Format, tally) : { message: "", hint: site.hint };
    return {
      severity: "warning",
      code: site.code,
      message: `${counted} ${message}`.trim(),
      at: site.at,
      hint,
    };
  });
}
