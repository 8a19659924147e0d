import type { Cost, Priced } from "#analyse/cost.ts";
import { NETWORKS, type Network, predictTime, type Timing } from "#analyse/timing.ts";
import type { Task } from "#ir/task.ts";
import type { HardwareSettings } from "../hardware/settings.ts";
import { dependence, formatDuration } from "./phrases.ts";

/** What a time is predicted for. A network that is left out is a LAN, and without `hardware` computing is free. */
export interface Conditions extends Partial<Network> {
  readonly hardware?: HardwareSettings;
}

export function networkOf(conditions: Conditions | null): Network {
  const { latency = NETWORKS.LAN.latency, bandwidth = NETWORKS.LAN.bandwidth } = conditions ?? {};
  return { latency, bandwidth };
}

export function presetOf({ latency, bandwidth }: Network): string | undefined {
  return Object.entries(NETWORKS).find(
    ([, each]) => each.latency === latency && each.bandwidth === bandwidth,
  )?.[0];
}

/** A predicted time, in numbers and in words. */
export interface Prediction extends Network, Pick<Timing, "ms" | "latencyMs" | "transferMs" | "computeMs"> {
  /** The preset that the network is, if it is one. */
  readonly preset?: string;
  /** As in `2.01 ms`, or `at least 2 ms`. */
  readonly time: string;
  /** What the time is spent on. */
  readonly breakdown: string;
}

export function describeTiming(timing: Timing, network: Network, { bytes, dependsOn }: Cost): Prediction {
  const { ms, latencyMs, transferMs, computeMs } = timing;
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
    computeMs,
    preset: presetOf(network),
    time: `${isBound ? "at least " : ""}${formatDuration(ms)}`,
    breakdown: `${formatDuration(latencyMs)} of latency, ${transfer}${computeMs > 0 ? `, ${formatDuration(computeMs)} of computing` : ""}`,
  };
}

export function* predict(priced: Priced, cost: Cost, network: Network): Task<Prediction> {
  return describeTiming(yield* predictTime(priced, network), network, cost);
}
