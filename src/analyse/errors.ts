// How far the secret computation strays from the clear one.
import type { Finding, Graph, NodeId } from "#ir/graph.ts";
import type { Holding } from "#ir/holdings.ts";
import { random } from "#ir/ops/random.ts";
import type { Task } from "#ir/task.ts";
import type { Tensor } from "#ir/tensor.ts";
import type { TensorType } from "#ir/type.ts";
import type { Runtime } from "#runtime/runtime.ts";
import { assemble } from "#simulate/holdings.ts";
import { type Setting, Simulation } from "#simulate/simulation.ts";
import { largestGap, largestMagnitude } from "./gap.ts";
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
    if (gap === 0 || (isFloat && gap <= Math.max(noise, RELATIVE_ERROR * largestMagnitude(expected))))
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

/** The error of each fixed-point op's value, by origin; NaN for the other ops. It runs both computations again. */
export function* errorsByOp(
  shadow: Shadow,
  physical: Graph,
  runtime: Runtime,
  setting: Setting,
  origins: number,
): Task<Float64Array> {
  const { logical } = shadow;
  const expected = new Map<NodeId, Tensor>();
  yield* runInClear(shadow, runtime, setting, (node, value) => {
    expected.set(node, { ...value, bytes: value.bytes.slice() });
  });

  // Each value is measured as soon as the last of its parts exists.
  const measures = [...expected.keys()].flatMap((node) => {
    const holding = physical.holdings.get(logical.origin(node));
    const parts = holding?.parts.filter(({ isZero }) => !isZero).map(({ nodes }) => nodes[0]) ?? [];
    const isWhole = parts.length > 0 && parts.every((part) => part !== undefined);
    return isWhole ? [{ node, holding: holding as Holding, parts, ready: Math.max(...parts) + 1 }] : [];
  });
  measures.sort((a, b) => a.ready - b.ready);
  const lastReader = new Map(
    measures.flatMap((measure) => measure.parts.map((part) => [part, measure] as const)),
  );

  const errors = new Float64Array(origins).fill(Number.NaN);
  const kept = new Map<NodeId, Tensor>();
  const simulation = yield* Simulation.start(runtime, physical, setting);
  try {
    for (const measure of measures) {
      const { node, holding, parts, ready } = measure;
      yield* simulation.run(ready, (made) => lastReader.has(made) && kept.set(made, simulation.read(made)));
      const tensors = parts.map((part) => kept.get(part) as Tensor);
      const value = yield* assemble(runtime, holding, tensors, (logical.type(node) as TensorType).dtype);
      errors[logical.origin(node)] = largestGap(value, expected.get(node) as Tensor);
      for (const part of parts) if (lastReader.get(part) === measure) kept.delete(part);
      yield;
    }
  } finally {
    simulation.dispose();
  }
  return errors;
}
