import type { Cost, Priced } from "#analyse/cost.ts";
import { NETWORKS, type Network, predictTime, type Timing } from "#analyse/timing.ts";
import type { Task } from "#ir/task.ts";
import { dependence, formatDuration } from "./phrases.ts";

/** A predicted time, in numbers and in words. */
export interface Prediction extends Network, Pick<Timing, "ms" | "latencyMs" | "transferMs"> {
  /** The preset that the network is, if it is one. */
  readonly preset?: string;
  /** As in `2.01 ms`, or `at least 2 ms`. */
  readonly time: string;
  /** What the time is spent on. */
  readonly breakdown: string;
}

export function describeTiming(timing: Timing, network: Network, { bytes, dependsOn }: Cost): Prediction {
  const { ms, latencyMs, transferMs } = timing;
  const { latency, bandwidth } = network;
  const isBound = Number.isNaN(bytes);
  const transfer = isBound
    ? `transfer ${dependence(dependsOn)}`
    : `${formatDuration(transferMs)} of transfer`;
  return {
    latency,
    bandwidth,
    ms,
    latencyMs,
    transferMs,
    preset: Object.entries(NETWORKS).find(
      ([, each]) => each.latency === latency && each.bandwidth === bandwidth,
    )?.[0],
    time: `${isBound ? "at least " : ""}${formatDuration(ms)}`,
    breakdown: `${formatDuration(latencyMs)} of latency, ${transfer}`,
  };
}

export function* predict(priced: Priced, cost: Cost, network: Network): Task<Prediction> {
  return describeTiming(yield* predictTime(priced, network), network, cost);
}
