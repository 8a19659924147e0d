// How far the secret computation strays from the clear one.
import type { Finding, Graph, NodeId } from "#ir/graph.ts";
import { random } from "#ir/ops/random.ts";
import type { Task } from "#ir/task.ts";
import type { Tensor } from "#ir/tensor.ts";
import type { Runtime } from "#runtime/runtime.ts";
import { withShortcuts } from "#simulate/shortcuts.ts";
import { type Results, type Setting, Simulation } from "#simulate/simulation.ts";
import { largestGap, largestMagnitude } from "./gap.ts";
import { withGauges } from "./gauges.ts";
import { runInClear, type Shadow } from "./shadow.ts";

/** A result is worth a warning once its error passes both of these. */
const RELATIVE_ERROR = 0.02;
const UNITS_IN_LAST_PLACE = 64;

export interface ResultErrors {
  /** By the origin of each output and save. */
  readonly gaps: ReadonlyMap<NodeId, number>;
  readonly warnings: readonly Finding[];
}

function coarsestUnit(logical: Graph): number {
  let unit = 0;
  for (let node = 0; node < logical.size; node++) {
    const type = logical.type(node);
    if (type.kind === "tensor" && type.dtype.kind === "fixed")
      unit = Math.max(unit, 2 ** -type.dtype.fractional);
  }
  return unit;
}

function hasFixedMask(logical: Graph): boolean {
  for (let node = 0; node < logical.size; node++)
    if (logical.match(node, random)?.dtype.kind === "fixed") return true;
  return false;
}

export function compareResults(
  logical: Graph,
  secret: ReadonlyMap<NodeId, Tensor>,
  clear: ReadonlyMap<NodeId, Tensor>,
): ResultErrors {
  const gaps = new Map<NodeId, number>();
  const warnings: Finding[] = [];
  const noise = UNITS_IN_LAST_PLACE * coarsestUnit(logical);
  for (const [origin, expected] of clear) {
    const gap = largestGap(secret.get(origin) as Tensor, expected);
    gaps.set(origin, gap);
    const isFloat = expected.dtype.kind === "float";
    if (gap === 0 || (isFloat && (gap <= noise || gap <= RELATIVE_ERROR * largestMagnitude(expected))))
      continue;
    if (hasFixedMask(logical)) {
      const message =
        "This result depends on a fixed-point mask that does not cancel, so it cannot be checked against float64.";
      warnings.push({ severity: "warning", code: "masked-result", message, at: origin });
      continue;
    }
    const differs =
      isFloat && Number.isFinite(gap) ? `is off by up to ${Number(gap.toPrecision(3))}` : "is different";
    warnings.push({
      severity: "warning",
      code: "imprecise",
      message: `Against the same computation in float64, this result ${differs}: rounding to fixed point changed it.`,
      at: origin,
      hint: "Use more fractional bits, or scale small values up.",
    });
  }
  return { gaps, warnings };
}

export interface Measured extends Results {
  /** The error of each fixed-point op's value, by origin; NaN for the other ops. */
  readonly errors: Float64Array;
}

/** Runs the secret computation with every fixed-point value as one more result, and the clear one against those. */
export function* runAndMeasure(
  shadow: Shadow,
  physical: Graph,
  runtime: Runtime,
  setting: Setting,
  origins: number,
): Task<Measured> {
  const { logical } = shadow;
  const simulation = yield* Simulation.start(
    runtime,
    yield* withShortcuts(yield* withGauges(logical, physical)),
    setting,
  );
  try {
    yield* simulation.run();
  } finally {
    simulation.dispose();
  }
  const errors = new Float64Array(origins).fill(Number.NaN);
  const clear = yield* runInClear(shadow, runtime, setting, (node, expected) => {
    const origin = logical.origin(node);
    const value = simulation.results.get(origin);
    if (value) errors[origin] = largestGap(value, expected);
  });
  const results = new Map([...simulation.results].filter(([origin]) => clear.results.has(origin)));
  return { results, sizes: simulation.sizes, errors };
}
