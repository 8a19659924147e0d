// The clear computation that shadows each secret one, so that no number is silently wrong.
import { type Finding, type Graph, GraphError, type NodeId } from "#ir/graph.ts";
import { cast } from "#ir/ops/conversions.ts";
import { constant } from "#ir/ops/sources.ts";
import type { Task } from "#ir/task.ts";
import { floatsOf, type Tensor } from "#ir/tensor.ts";
import { lower } from "#lower/lower.ts";
import { inClear } from "#lower/passes/in-clear.ts";
import type { Width } from "#lower/ranges.ts";
import type { Runtime } from "#runtime/runtime.ts";
import { type Results, type Setting, Simulation } from "#simulate/simulation.ts";
import { describeFault, type Fault, findFault, isOutOfRange } from "./faults.ts";
import { largestGap } from "./gap.ts";

/** A logical graph with the host graph that computes it in the clear. */
export interface Shadow {
  readonly logical: Graph;
  readonly clear: Graph;
  /** By node of `clear`, the fixed-point logical nodes whose value it is. */
  readonly watched: readonly (readonly NodeId[] | undefined)[];
}

export interface Assessment extends Results {
  /** The width at which the secret computation gives these results. */
  readonly width: Width;
  readonly warnings: readonly Finding[];
}

/** Stand-ins for a wrong value. If none of them changes a result, the value is selected away. */
const PROBES = [1e30, -1e30, 1];
/** Faults beyond this many are probed together. */
const PROBED_ALONE = 8;

function clearNode({ logical, clear }: Pick<Shadow, "logical" | "clear">, node: NodeId): NodeId {
  return clear.holdings.firstNode(logical.origin(node)) as NodeId;
}

export function* buildShadow(logical: Graph): Task<Shadow> {
  const clear = yield* lower(yield* inClear(logical), "declared");
  const watched = new Array<NodeId[] | undefined>(clear.size).fill(undefined);
  for (let node = 0; node < logical.size; node++) {
    const type = logical.type(node);
    if (type.kind !== "tensor" || type.dtype.kind !== "fixed" || !clear.holdings.has(logical.origin(node)))
      continue;
    const image = clearNode({ logical, clear }, node);
    if (!watched[image]?.push(node)) watched[image] = [node];
  }
  return { logical, clear, watched };
}

/** `visit` sees the value of each fixed-point node as it is made, and may change it. */
export function* runInClear(
  shadow: Shadow,
  runtime: Runtime,
  setting: Setting,
  visit: (node: NodeId, value: Tensor, simulation: Simulation) => void,
): Task<Results> {
  const simulation = yield* Simulation.start(runtime, shadow.clear, setting);
  try {
    yield* simulation.run(undefined, (image) => {
      for (const node of shadow.watched[image] ?? []) visit(node, simulation.view(image), simulation);
    });
    return { results: simulation.results, sizes: simulation.sizes };
  } finally {
    simulation.dispose();
  }
}

function overwrite(value: Tensor, elements: readonly number[], replacement: number): void {
  const floats = floatsOf(value);
  for (const index of elements) floats[index] = replacement;
}

function stillFaulty(before: Fault, now: Fault | undefined): number[] {
  const faulty = new Set(now?.elements);
  return before.elements.filter((index) => faulty.has(index));
}

/** Throws the first fault that spoils a result. */
export function* assess(shadow: Shadow, runtime: Runtime, setting: Setting): Task<Assessment> {
  const { logical } = shadow;

  function inspect(node: NodeId, width: Width, value: Tensor, simulation: Simulation): Fault | undefined {
    const operandAt = (position: number): Tensor =>
      simulation.view(clearNode(shadow, logical.operand(node, position)));
    return findFault(logical, node, width, value, operandAt, simulation.sizes);
  }

  /** Each faulty element is set to zero, so that only the first cause is reported. */
  function* survey(width: Width): Task<Results & { width: Width; faults: Fault[] }> {
    const faults: Fault[] = [];
    const run = yield* runInClear(shadow, runtime, setting, (node, value, simulation) => {
      const fault = inspect(node, width, value, simulation);
      if (!fault) return;
      const isInput = logical.op(node) === cast || logical.op(node) === constant;
      if (isInput && fault.kind === "not-finite")
        throw new GraphError(describeFault(logical, fault, "spoils"));
      faults.push(fault);
      overwrite(value, fault.elements, 0);
    });
    return { ...run, width, faults };
  }

  const declared = yield* survey("declared");
  const full = declared.faults.some(isOutOfRange) ? yield* survey("full") : declared;
  const remaining = new Map(full.faults.map((fault) => [fault.node, fault]));
  const cured = declared.faults.find((fault) => isOutOfRange(fault) && !remaining.has(fault.node));
  const { results, sizes, width, faults } = full;

  function* spoilsResults(suspects: readonly Fault[]): Task<boolean> {
    const probed = new Set(suspects);
    for (const probe of PROBES) {
      const run = yield* runInClear(shadow, runtime, setting, (node, value, simulation) => {
        const fault = remaining.get(node);
        if (!fault) return;
        // A later fault that the probe cures was only an effect of the probed one, and must not hide it.
        const elements = probed.has(fault)
          ? fault.elements
          : stillFaulty(fault, inspect(node, width, value, simulation));
        overwrite(value, elements, probed.has(fault) ? probe : 0);
      });
      for (const [origin, result] of results)
        if (largestGap(result, run.results.get(origin) as Tensor) > 0) return true;
    }
    return false;
  }

  const groups = [...faults.slice(0, PROBED_ALONE).map((fault) => [fault]), faults.slice(PROBED_ALONE)];
  for (const group of groups.filter(({ length }) => length > 0)) {
    if (yield* spoilsResults(group)) throw new GraphError(describeFault(logical, group[0], "spoils"));
  }
  const warnings = faults.slice(0, PROBED_ALONE).map((fault) => describeFault(logical, fault, "harmless"));
  return {
    results,
    sizes,
    width,
    warnings: cured ? [describeFault(logical, cured, "cured"), ...warnings] : warnings,
  };
}
