// Sweeps pipelining, unrolling and partitioning, and finds the points that trade latency against area best.
import type { Memory } from "#ir/loops/kernel.ts";
import type { Task } from "#ir/task.ts";
import { areaTree } from "./area.ts";
import type { Change } from "./build/directives.ts";
import { type Prepared, prepare } from "./build/prepare.ts";
import type { Storage } from "./design.ts";
import { type Area, shareOf } from "./devices.ts";
import { PragmaWriter, type Sources, sourceName } from "./edits.ts";
import type { SweepPoint } from "./estimate-types.ts";
import { attempt } from "./fixes.ts";
import { apply, nestsOf, RECIPES } from "./recipes.ts";
import type { Subject } from "./subject.ts";
import { synthesiseWith } from "./synthesise.ts";
import { resolveTarget, type Target } from "./target.ts";
import { callCycles } from "./timing.ts";

const MAX_POINTS = 200;

interface Trial {
  readonly changes: readonly Change[];
  readonly point: SweepPoint;
}

function labelOf({ directive, loop }: Change): string {
  const name = `\`${loop?.kind === "for" ? loop.variable.name : "while"}\``;
  if (directive.kind === "pipeline") return `${directive.off ? "do not pipeline" : "pipeline"} ${name}`;
  if (directive.kind === "unroll") return `unroll ${name} by ${directive.factor}`;
  const { memory, factor, dim } = directive as typeof directive & { kind: "array_partition" };
  const axis = (memory.array?.shape.length ?? 1) > 1 ? ` along axis ${dim - 1}` : "";
  return `split \`${sourceName(memory)}\`${axis} ${factor ? `in ${factor}` : "in full"}`;
}

function isRival({ directive: x, loop }: Change, other: Change): boolean {
  const y = other.directive;
  if (x.kind === "array_partition" && y.kind === "array_partition")
    return x.memory === y.memory && x.dim === y.dim;
  return x.kind === y.kind && loop === other.loop;
}

/** Of changes that set the same thing, the one with the largest factor. */
function merge(changes: readonly Change[]): Change[] {
  const size = ({ directive }: Change): number =>
    ("factor" in directive && directive.factor) || Number.MAX_SAFE_INTEGER;
  const ranked = changes.toSorted((x, y) => size(y) - size(x));
  return [...new Set(changes.map((change) => ranked.find((other) => isRival(change, other)) as Change))];
}

function frontOf(trials: readonly Trial[]): Trial[] {
  let smallest = Number.POSITIVE_INFINITY;
  const byTime = trials.toSorted(({ point: x }, { point: y }) => x.cycles - y.cycles || x.share - y.share);
  return byTime.filter(({ point }) => {
    const isSmaller = point.share < smallest;
    smallest = Math.min(smallest, point.share);
    return isSmaller;
  });
}

class Sweep {
  readonly trials: Trial[] = [];
  private readonly tried = new Set<string>();
  private readonly capacity: Area;

  constructor(
    private readonly prepared: Prepared,
    private readonly writer: PragmaWriter,
    private readonly onPoint?: (point: SweepPoint) => void,
  ) {
    // Where the part's size is not known, the usual board's gives the resources their weights.
    this.capacity = (prepared.target.device.capacity ?? resolveTarget({}).device.capacity) as Area;
  }

  get isFull(): boolean {
    return this.trials.length >= MAX_POINTS;
  }

  *measure(given: readonly Change[]): Task<void> {
    const changes = merge(given);
    const edits = this.isFull ? undefined : this.writer.edits(changes);
    const key = edits
      ?.flatMap(({ at, replacement }) =>
        replacement.split("\n").map((line) => `${at.source} ${at.start} ${line}`),
      )
      .sort()
      .join();
    if (!edits || this.tried.has(key as string)) return;
    this.tried.add(key as string);
    const design = (yield* attempt(this.prepared, changes))?.design;
    if (!design) return;
    const { area } = yield* areaTree(design);
    const label = changes.map(labelOf).join(", ") || "as written";
    const point = {
      label,
      cycles: callCycles(design),
      area,
      share: shareOf(area, this.capacity),
      isOnFront: false,
      edits,
    };
    this.trials.push({ changes, point });
    this.onPoint?.(point);
  }
}

/**
 * Tries each recipe on all nests at once and then on each alone, and spends what is left on joining points of
 * the front. The first point is the kernel as written. `onPoint` sees them before the front is known.
 */
export function* explore(
  subject: Subject,
  target: Target,
  sources: Sources,
  onPoint?: (point: SweepPoint) => void,
): Task<SweepPoint[]> {
  const prepared = prepare(subject, target);
  const { design } = yield* synthesiseWith(prepared, []);
  const storages = new Map<Memory, Storage>(design.storages.map((storage) => [storage.memory, storage]));
  const writer = new PragmaWriter(subject, sources);
  const sweep = new Sweep(prepared, writer, onPoint);
  const options = RECIPES.map((recipe) =>
    nestsOf(prepared.body).map((nest) =>
      (apply(recipe, nest, storages) ?? []).filter((change) => writer.edits([change])),
    ),
  );
  yield* sweep.measure([]);
  for (const perNest of options) yield* sweep.measure(perNest.flat());
  for (const changes of options.flat()) yield* sweep.measure(changes);
  const best = frontOf(sweep.trials);
  for (const [at, { changes }] of best.entries())
    for (const other of best.slice(0, at)) yield* sweep.measure([...changes, ...other.changes]);

  const front = new Set(frontOf(sweep.trials));
  return sweep.trials.map((trial) => ({ ...trial.point, isOnFront: front.has(trial) }));
}
