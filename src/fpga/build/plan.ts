// Decides which loops are pipelined, unrolled and flattened, from the pragmas and the tool's habits.
import type { Expression, Statement } from "#ir/loops/kernel.ts";
import { contains, type Part } from "#ir/loops/walk.ts";
import type { Habits } from "../costs/table.ts";
import type { Pipeline, SourceLoop } from "../design.ts";
import type { Directives } from "./directives.ts";
import { moduleOf } from "./modules.ts";
import type { Prepared } from "./prepare.ts";
import { changesOf, labelOf, loopsIn, mentions, staticTrips, varyingIn } from "./source.ts";

export interface LoopPlan {
  /** Infinity unrolls it in full. */
  unroll: number;
  /** Whether it is unrolled only because what is around it is pipelined. */
  isForced?: boolean;
  pipeline?: Pick<Pipeline, "target" | "isAutomatic">;
  /** The loop inside that it is flattened with. */
  merges?: SourceLoop;
}

export interface Plan {
  readonly loops: ReadonlyMap<SourceLoop, LoopPlan>;
  /** Of the whole function. */
  readonly pipeline?: Pipeline;
}

/** A loop whose bounds are not constants once the loops around it, up to `counters`, are unrolled. */
function firstUnbounded(block: readonly Statement[], counters: ReadonlySet<Part>): SourceLoop | undefined {
  const isOpen = (part: Part): boolean =>
    part.kind === "load" || (part.kind === "variable" && !counters.has(part));
  for (const loop of loopsIn(block)) {
    if (loop.kind === "while" || contains(loop.start, isOpen) || contains(loop.end, isOpen)) return loop;
    const inner = firstUnbounded(loop.body, new Set([...counters, loop.variable]));
    if (inner) return inner;
  }
  return undefined;
}

/** Whether what a loop does around its inner one can move inside that, to run on its first trip or its last. */
function canEnclose({ body }: SourceLoop, inner: SourceLoop, { flattensPast }: Habits): boolean {
  const place = body.indexOf(inner);
  const [before, after] = [body.slice(0, place), body.slice(place + 1)];
  if ([...changesOf(before)].some(({ kind }) => kind === "memory")) return false;
  if (flattensPast === "anything") return true;
  const written = changesOf(body);
  const isStale = (part: Part): boolean => part.kind === "load" && written.has(part.view.memory);
  const isPlain = (x: Expression): boolean =>
    x.kind === "variable" || (x.kind === "convert" && isPlain(x.operands[0]));
  return (
    !before.some((s) => contains(s, isStale)) &&
    (flattensPast === "work" || after.every((s) => s.kind === "store" && isPlain(s.value)))
  );
}

/** Whether an inner loop loads what changes only with the outer one. The tool lifts that out, between the two. */
function hasSteadyLoad(inner: SourceLoop, outer: SourceLoop): boolean {
  const varying = varyingIn(inner);
  const counter = new Set<Part>(outer.kind === "for" ? [outer.variable] : []);
  return contains(
    inner,
    (part) =>
      part.kind === "load" &&
      !varying.has(part.view.memory) &&
      !mentions(part, varying) &&
      mentions(part, counter),
  );
}

class Planner {
  readonly loops = new Map<SourceLoop, LoopPlan>();

  constructor(
    private readonly prepared: Prepared,
    private readonly directives: Directives,
  ) {}

  /** Unrolls every loop of a block that is to be pipelined. */
  force(block: readonly Statement[]): void {
    for (const loop of loopsIn(block)) {
      this.loops.set(loop, { unroll: Number.POSITIVE_INFINITY, isForced: true });
      const pipeline = this.directives.on("pipeline", loop);
      this.directives.ignore(pipeline, "the pipeline around this loop unrolls it");
      const unroll = this.directives.on("unroll", loop);
      if (unroll?.off || (unroll?.factor ?? Number.NaN) < staticTrips(loop))
        this.directives.ignore(unroll, "the pipeline around this loop unrolls it in full");
      this.force(loop.body);
    }
  }

  /** The pipeline that a loop's pragma, or the function's, asks for and can have. */
  requested(
    body: readonly Statement[],
    loop: SourceLoop | undefined,
    counters: ReadonlySet<Part>,
  ): LoopPlan["pipeline"] {
    const pragma = this.directives.on("pipeline", loop);
    if (!pragma || pragma.off) return undefined;
    const unbounded = firstUnbounded(body, counters);
    if (!unbounded) return { target: pragma.ii ?? 1, isAutomatic: false };
    this.directives.ignore(
      pragma,
      `\`${labelOf(unbounded)}\` inside has no fixed bounds, and so cannot be unrolled`,
    );
    return undefined;
  }

  /** `counters` are those of the loops around it that are unrolled in full. */
  visit(loop: SourceLoop, counters: ReadonlySet<Part>): void {
    const plan: LoopPlan = { unroll: this.unrolling(loop, counters) };
    this.loops.set(loop, plan);
    const isGone = plan.unroll === Number.POSITIVE_INFINITY && loop.kind === "for";
    if (isGone) this.directives.ignore(this.directives.on("pipeline", loop), "this loop is unrolled in full");
    else plan.pipeline = this.requested(loop.body, loop, counters) ?? this.automatic(loop, counters);
    if (plan.pipeline) {
      this.force(loop.body);
      return;
    }
    for (const inner of loopsIn(loop.body))
      this.visit(inner, isGone ? new Set([...counters, loop.variable]) : counters);
    if (plan.unroll === 1) plan.merges = this.flattenable(loop);
  }

  private unrolling(loop: SourceLoop, counters: ReadonlySet<Part>): number {
    const pragma = this.directives.on("unroll", loop);
    if (!pragma || pragma.off) return 1;
    if (pragma.factor !== undefined)
      return pragma.factor >= staticTrips(loop) ? Number.POSITIVE_INFINITY : pragma.factor;
    if (!firstUnbounded([{ ...loop, body: [] }], counters)) return Number.POSITIVE_INFINITY;
    this.directives.ignore(pragma, "this loop has no fixed bounds: give it a factor");
    return 1;
  }

  /** Vitis pipelines innermost loops, unless they are short and their parent does other work: then the parent. */
  private automatic(loop: SourceLoop, counters: ReadonlySet<Part>): LoopPlan["pipeline"] {
    const threshold = this.prepared.target.costs.habits.autoPipeline;
    const isOff = [loop, undefined].some((place) => this.directives.on("pipeline", place)?.off);
    if (threshold === undefined || isOff) return undefined;
    const left = this.remaining(loop.body);
    const isShort = (inner: SourceLoop): boolean => this.nestTrips(inner) <= threshold;
    const absorbs =
      left.length === 0 || ((!this.isPerfect(loop) || hasSteadyLoad(left[0], loop)) && left.every(isShort));
    return absorbs && !firstUnbounded(loop.body, counters) ? { target: 1, isAutomatic: true } : undefined;
  }

  /** The outermost loops of a block that no pragma unrolls away. */
  private remaining(block: readonly Statement[]): SourceLoop[] {
    return loopsIn(block).flatMap((loop) => {
      const pragma = this.directives.on("unroll", loop);
      const isGone =
        pragma && !pragma.off && (pragma.factor ?? Number.POSITIVE_INFINITY) >= staticTrips(loop);
      return isGone ? this.remaining(loop.body) : [loop];
    });
  }

  private isPerfect({ body }: SourceLoop): boolean {
    return body.length === 1 && loopsIn(body)[0] === body[0];
  }

  /** The trips of a nest, innermost bodies all told, or NaN if a pragma speaks for it. */
  private nestTrips(loop: SourceLoop): number {
    const isDirected = this.directives.on("pipeline", loop) ?? this.directives.on("unroll", loop);
    if (isDirected || moduleOf(loop.within, this.prepared.modules)) return Number.NaN;
    const inner = this.remaining(loop.body).reduce((sum, each) => sum + this.nestTrips(each), 0);
    return staticTrips(loop) * Math.max(1, inner);
  }

  /** Its one inner loop, if that is pipelined and has steady bounds, and little stands around it. */
  private flattenable(loop: SourceLoop): SourceLoop | undefined {
    const { running, target, modules } = this.prepared;
    const kept = loopsIn(loop.body).filter((inner) => this.hasLoop(inner));
    const [inner] = kept;
    if (
      kept.length !== 1 ||
      !loop.body.includes(inner) ||
      moduleOf(inner.within, modules) !== moduleOf(loop.within, modules)
    )
      return undefined;
    const requests = [loop, inner].map((each) => this.directives.on("loop_flatten", each));
    const isWanted = requests.every((pragma) => !pragma?.off);
    const nest = [loop];
    for (let next: SourceLoop | undefined = inner; next; next = this.loops.get(next)?.merges) nest.push(next);
    const varying = varyingIn(loop);
    const isSteady = (each: SourceLoop): boolean =>
      each.kind === "for" &&
      !running.has(each) &&
      (staticTrips(each) > 0 ||
        (each.step === 1 &&
          this.loops.get(each)?.unroll === 1 &&
          ((each === loop && each.start.kind === "literal") || this.isPerfect(loop)) &&
          !mentions(each.start, varying) &&
          !mentions(each.end, varying)));
    const isPossible =
      this.loops.get(nest.at(-1) as SourceLoop)?.pipeline !== undefined &&
      nest.every(isSteady) &&
      canEnclose(loop, inner, target.costs.habits);
    if (isWanted && !isPossible)
      for (const pragma of requests)
        this.directives.ignore(pragma, "only a perfect nest around a pipeline is flattened");
    return isWanted && isPossible ? inner : undefined;
  }

  private hasLoop(loop: SourceLoop): boolean {
    return (
      Number.isFinite(this.loops.get(loop)?.unroll) || loopsIn(loop.body).some((inner) => this.hasLoop(inner))
    );
  }
}

export function planLoops(prepared: Prepared, directives: Directives): Plan {
  const { body, target } = prepared;
  const planner = new Planner(prepared, directives);
  const counters = new Set<Part>();
  const pipeline = target.costs.habits.overlapsCalls
    ? planner.requested(body, undefined, counters)
    : undefined;
  if (pipeline) planner.force(body);
  else for (const loop of loopsIn(body)) planner.visit(loop, counters);
  directives.anywhere("inline");
  return { loops: planner.loops, pipeline: pipeline && { ...pipeline, ii: pipeline.target } };
}
