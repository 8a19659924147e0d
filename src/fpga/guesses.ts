// Says which figures of an estimate rest on no measurement.
import { labelOf } from "./build/source.ts";
import type { Cost } from "./costs/table.ts";
import type { Design, Loop } from "./design.ts";
import { loopsOf, operationsOf } from "./regions.ts";

function doubtsOf({ tripsFrom, sources, pipeline }: Loop): string[] {
  const label = `\`${labelOf(sources[0])}\``;
  const limit = pipeline?.limit;
  return [
    tripsFrom === "most" && `${label} is counted as if it never stopped early.`,
    tripsFrom === "longest" && `${label} is counted at its longest on every pass, as a report counts it.`,
    tripsFrom === "guess" &&
      `The trips of ${label} depend on data, and are counted as one. LOOP_TRIPCOUNT can give them.`,
    limit?.kind === "recurrence" &&
      limit.isAssumed &&
      `No report backs the II of ${label}, whose accesses may or may not meet.`,
  ].filter((doubt) => typeof doubt === "string");
}

export function unmeasured(pieces: readonly Pick<Cost, "guess">[]): string[] {
  return pieces.flatMap(({ guess }) => (guess ? `No measurement backs ${guess}.` : []));
}

/** Every priced piece is asked, as one that takes no area may still take time. */
export function guessesOf({ body, target: { costs }, storages, adapters }: Design): string[] {
  const banks = storages.flatMap(({ role, banks }) => (role === "port" ? [] : banks));
  const pieces: Cost[] = [
    ...operationsOf(body).map(({ core }) => core),
    ...banks.filter(({ ports }) => ports.length > 0).map((bank) => costs.memory(bank)),
    ...adapters,
  ];
  return [...new Set([...loopsOf(body).flatMap(doubtsOf), ...unmeasured(pieces), ...costs.caveats])];
}
