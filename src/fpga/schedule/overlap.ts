// Vitis makes each pipeline a module, and starts together those in a row that have nothing in common.
import type { Block, Operation, Region } from "../design.ts";
import { inputsOf, operationsOf } from "../regions.ts";

/** Whether the later operations need a memory or a bus that the earlier use, or a value that they make. */
function mustWait(later: readonly Operation[], earlier: readonly Operation[]): boolean {
  const placeOf = ({ bank }: Operation): unknown => bank && (bank.storage.bundle ?? bank);
  const places = new Set(earlier.map(placeOf));
  const made = new Set(earlier);
  const used = new Set(earlier.map(({ register }) => register));
  const written = new Set(earlier.flatMap(({ opcode, register }) => (opcode === "write" ? register : [])));
  return later.some(
    (operation) =>
      (operation.bank && places.has(placeOf(operation))) ||
      (operation.register && (operation.opcode === "write" ? used : written).has(operation.register)) ||
      inputsOf(operation).some((input) => made.has(input)),
  );
}

/** Sets `startsWithPrevious` on the loops of these regions, and of all inside them. */
export function overlapPipelines(regions: readonly Region[]): void {
  let running: Operation[] | undefined;
  for (const [place, region] of regions.entries()) {
    if (region.kind === "block") continue;
    if (region.kind === "branch") overlapPipelines(region.otherwise);
    if (region.kind === "branch" || !region.pipeline) {
      overlapPipelines(region.body);
      running = undefined;
      continue;
    }
    const own = operationsOf(region.body);
    const withSetUp = [...(regions[place - 1] as Block).operations, ...own];
    region.startsWithPrevious = running !== undefined && !mustWait(withSetUp, running);
    running = running && region.startsWithPrevious ? [...running, ...withSetUp] : own;
  }
}
