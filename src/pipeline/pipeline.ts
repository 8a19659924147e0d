import { totalCost } from "#analyse/cost.ts";
import { compareResults, type Measured, runAndMeasure } from "#analyse/errors.ts";
import { sameBytes } from "#analyse/gap.ts";
import { findFreeOps } from "#analyse/hints.ts";
import { checkPrivacy } from "#analyse/privacy.ts";
import { assess, buildShadow } from "#analyse/shadow.ts";
import type { Diagnostic } from "#ir/diagnostic.ts";
import { type Finding, type Graph, GraphError, type NodeId } from "#ir/graph.ts";
import { constant } from "#ir/ops/sources.ts";
import { scheduleRounds } from "#ir/rounds.ts";
import type { Task } from "#ir/task.ts";
import { constantOf, digest, type Tensor } from "#ir/tensor.ts";
import { lowerForPricing } from "#lower/passes/for-export.ts";
import { LOGICAL_PASSES, type Pass, PHYSICAL_PASSES, runPasses } from "#lower/passes/passes.ts";
import { checkPlacements } from "#lower/placements.ts";
import type { Width } from "#lower/ranges.ts";
import type { Runtime } from "#runtime/runtime.ts";
import { withShortcuts } from "#simulate/shortcuts.ts";
import { type Results, type Setting, Simulation } from "#simulate/simulation.ts";
import type { Compiled, Evaluation, Stage } from "./evaluation.ts";
import { locate, locating } from "./locate.ts";
import { compileLowered, TRANSCRIBING_PASSES } from "./lowered.ts";
import { Memo } from "./memo.ts";

/** What to run a computation on. */
export interface Job {
  readonly inputs: ReadonlyMap<NodeId, Tensor>;
  readonly seed: number;
  /** How often each graph has run in this program, by fingerprint, so that no two runs share a mask. */
  readonly runs: Map<string, number>;
  /** If not, its results come from the clear computation, and its costs from shapes alone. */
  readonly simulates: boolean;
  /** Whether each op's error will be wanted. Measuring it as the hosts run spares running them again. */
  readonly measuresOps?: boolean;
}

export interface Listener {
  diagnose(diagnostic: Diagnostic): void;
  /** Its graphs and costs are ready. */
  compiled(): void;
  progress(fraction: number): void;
}

/** A traced graph after the passes that need no data. */
interface Checked {
  readonly fingerprint: string;
  readonly logical: Graph;
  /** Not if only a call can give the ranks, or the lengths that some protocols need. */
  readonly canLower: boolean;
  readonly hints: readonly Finding[];
}

type Remember = <Result extends Results>(kind: string, start: () => Task<Result>) => Task<Result>;

/** A row, its edges, and its share of holdings and analyses. */
const BYTES_PER_NODE = 80;
/** How much of an input is hashed to find the one that it may equal. */
const SAMPLED_BYTES = 4096;

function tensorBytes(tensors: Iterable<Tensor>): number {
  let total = 0;
  for (const { bytes } of tensors) total += bytes.length;
  return total;
}

function graphBytes(graph: Graph, logical: Graph): number {
  const constants = Array.from(
    { length: logical.size },
    (_, node) => logical.match(node, constant)?.value ?? [],
  );
  return graph.size * BYTES_PER_NODE + tensorBytes(new Set(constants.flat()));
}

function settingOf({ inputs, seed, runs }: Job, fingerprint: string): Setting {
  const run = runs.get(fingerprint) ?? 0;
  runs.set(fingerprint, run + 1);
  return { inputs, seed: `${seed} ${fingerprint} ${run}` };
}

/** A logical graph in: checked, lowered, simulated and analysed. Each step is remembered by content. */
export class Pipeline {
  private readonly memo = new Memo();
  /** By physical graph. */
  private readonly shortcuts = new WeakMap<Graph, Graph>();
  private inputsSeen = 0;
  /** Of the latest run, which may be carrying on a simulation that an earlier one began. */
  private progress?: Listener["progress"];

  /** A caller that runs only once saves the hashing of inputs by not remembering runs. */
  constructor(
    readonly runtime: Runtime,
    private readonly remembersRuns = true,
  ) {}

  /** Fills in the evaluation as far as it can go: without a job, up to its costs. Faults are `DiagnosticError`s. */
  evaluate(evaluation: Evaluation, job: Job | undefined, listener: Listener): Task<void> {
    return locating(evaluation.traced.spans, this.advance(evaluation, job, listener));
  }

  beginRun(): void {
    this.memo.beginRun();
  }

  /** Gives back what only a superseded run could have wanted. */
  settle(): void {
    this.memo.settle();
    this.runtime.trim();
  }

  private *advance(evaluation: Evaluation, job: Job | undefined, listener: Listener): Task<void> {
    const { traced, ms } = evaluation;
    const { runtime } = this;
    const report = (findings: readonly Finding[]): void => {
      for (const finding of findings) listener.diagnose(locate(finding, traced.spans));
    };
    function* timed<Result>(phase: keyof typeof ms, task: Task<Result>): Task<Result> {
      const start = performance.now();
      const result = yield* task;
      ms[phase] += performance.now() - start;
      return result;
    }

    if (traced.lowered) {
      const fingerprint = `${traced.graph.fingerprint()} ${traced.lowered.revealed}`;
      const compiled = yield* timed("lower", this.transcribe(evaluation, fingerprint));
      report(compiled?.privacy.findings ?? []);
      if (!(compiled && job?.simulates)) return;
      listener.compiled();
      this.progress = listener.progress;
      const setting = settingOf(job, fingerprint);
      const run = (yield* this.runMemo(setting))("secret", () => this.simulate(compiled.physical, setting));
      evaluation.outcome = yield* timed("run", run);
      evaluation.replay = () => Simulation.start(runtime, compiled.physical, setting);
      evaluation.cost = yield* totalCost({ ...compiled, sizes: evaluation.outcome.sizes }, traced.hosts);
      return;
    }

    const checked = yield* timed("lower", this.check(traced.graph));
    const { fingerprint, logical } = checked;
    report(checked.hints);
    evaluation.stages = this.stages(traced.graph, LOGICAL_PASSES, "declared");
    if (!checked.canLower) return;

    const setting = job && settingOf(job, fingerprint);
    const remember = yield* this.runMemo(setting);
    const shadow =
      setting &&
      (yield* timed(
        "run",
        this.memo.get(
          `shadow ${fingerprint}`,
          () => buildShadow(logical),
          ({ clear }) => clear.size * BYTES_PER_NODE,
        ),
      ));
    const clear =
      shadow &&
      (yield* timed(
        "run",
        remember("clear", () => assess(shadow, runtime, setting)),
      ));
    ms.shadow = ms.run;
    report(clear?.warnings ?? []);

    const compiled = yield* timed("lower", this.compile(checked, clear?.width ?? "declared"));
    const { physical, privacy, width } = compiled;
    evaluation.stages = this.stages(traced.graph, [...LOGICAL_PASSES, ...PHYSICAL_PASSES], width);
    evaluation.compiled = compiled;
    evaluation.cost = yield* totalCost({ ...compiled, sizes: clear?.sizes }, traced.hosts);
    evaluation.exported = function* () {
      const exported = yield* lowerForPricing(logical);
      return {
        physical: exported,
        rounds: yield* scheduleRounds(exported),
        sizes: evaluation.outcome?.sizes,
      };
    };
    const leak = privacy.findings.find(({ severity }) => severity === "error");
    if (leak) throw new GraphError(leak);
    report(privacy.findings);
    if (!(setting && shadow && clear)) return;
    if (!job.simulates) {
      evaluation.outcome = { results: clear.results, sizes: clear.sizes };
      return;
    }

    listener.compiled();
    this.progress = listener.progress;
    const measure = (): Task<Measured> =>
      runAndMeasure(shadow, physical, runtime, setting, traced.graph.size);
    let measured = job.measuresOps ? yield* timed("run", measure()) : undefined;
    const run =
      measured ??
      (yield* timed(
        "run",
        remember("secret", () => this.simulate(physical, setting)),
      ));
    const { gaps, warnings } = compareResults(logical, run.results, clear.results);
    report(warnings);
    evaluation.replay = () => Simulation.start(runtime, physical, setting);
    evaluation.outcome = {
      results: run.results,
      sizes: run.sizes,
      maxError: [...gaps.values()].reduce((largest, gap) => Math.max(largest, gap), 0),
      *errors() {
        measured ??= yield* measure();
        return measured.errors;
      },
    };
    // Rounding can make a secret comparison, and so a size, differ from the clear one.
    if (run.sizes.size > 0)
      evaluation.cost = yield* totalCost({ ...compiled, sizes: run.sizes }, traced.hosts);
  }

  /** For a file that is host ops already. It has no fixed point, and so needs no clear computation. */
  private *transcribe(evaluation: Evaluation, fingerprint: string): Task<Compiled | undefined> {
    const { graph, hosts, lowered } = evaluation.traced;
    const canLower = yield* checkPlacements(graph);
    evaluation.stages = this.stages(graph, canLower ? TRANSCRIBING_PASSES : [], "declared");
    if (!canLower) return undefined;
    const compiled = yield* this.memo.get(
      `lowered ${fingerprint}`,
      () => compileLowered(graph, lowered?.revealed ?? [], { runtime: this.runtime, width: "declared" }),
      ({ physical }) => graphBytes(physical, graph),
    );
    evaluation.compiled = compiled;
    evaluation.cost = yield* totalCost(compiled, hosts);
    return compiled;
  }

  private check(traced: Graph): Task<Checked> {
    const fingerprint = traced.fingerprint();
    const options = { runtime: this.runtime, width: "declared" } as const;
    function* check(): Task<Checked> {
      const canLower = yield* checkPlacements(traced);
      const logical = yield* runPasses(traced, LOGICAL_PASSES, options);
      return { fingerprint, logical, canLower, hints: yield* findFreeOps(logical) };
    }
    return this.memo.get(`checked ${fingerprint}`, check, ({ logical }) => graphBytes(logical, logical));
  }

  private compile({ fingerprint, logical }: Checked, width: Width): Task<Compiled> {
    const options = { runtime: this.runtime, width };
    function* compile(): Task<Compiled> {
      const physical = yield* runPasses(logical, PHYSICAL_PASSES, options);
      return {
        physical,
        width,
        rounds: yield* scheduleRounds(physical),
        privacy: yield* checkPrivacy(logical, physical),
      };
    }
    return this.memo.get(`${width} ${fingerprint}`, compile, ({ physical }) => graphBytes(physical, logical));
  }

  private *simulate(physical: Graph, setting: Setting): Task<Results> {
    const graph = this.shortcuts.get(physical) ?? (yield* withShortcuts(physical));
    this.shortcuts.set(physical, graph);
    const simulation = yield* Simulation.start(this.runtime, graph, setting);
    try {
      for (const _pause of simulation.run()) {
        this.progress?.(simulation.position / graph.size);
        yield;
      }
      return { results: simulation.results, sizes: simulation.sizes };
    } finally {
      simulation.dispose();
    }
  }

  /** Equal for equal tensors only. An edit mostly leaves the data as it was, and comparing is far quicker than hashing. */
  private *nameOf(tensor: Tensor): Task<string> {
    const { dtype, shape, bytes } = tensor;
    const likeness = `input ${digest(`${dtype.name} ${shape}`, bytes.subarray(0, SAMPLED_BYTES))}`;
    if (bytes.length <= SAMPLED_BYTES) return likeness;
    const name = `input ${this.inputsSeen++}`;
    const first = yield* this.memo.get(
      likeness,
      function* () {
        yield;
        return { name, bytes };
      },
      () => bytes.length,
    );
    return first.bytes === bytes || sameBytes(first.bytes, bytes) ? first.name : constantOf(tensor).text;
  }

  private *runMemo(setting: Setting | undefined): Task<Remember> {
    if (!setting || !this.remembersRuns) return (_, start) => start();
    const names: string[] = [];
    for (const [node, tensor] of setting.inputs) names.push(` ${node} ${yield* this.nameOf(tensor)}`);
    const key = digest(setting.seed, names.join());
    return (kind, start) =>
      this.memo.get(`${kind} ${key}`, start, ({ results }) => tensorBytes(results.values()));
  }

  private stages(traced: Graph, passes: readonly Pass[], width: Width): Stage[] {
    const options = { runtime: this.runtime, width };
    const first = { name: "trace", doc: "The graph as the program made it." };
    return [first, ...passes].map(({ name, doc }, count) => ({
      name,
      doc,
      graph: () => runPasses(traced, passes.slice(0, count), options),
    }));
  }
}
