import type { Block, Design, Loop, Operation, Region } from "./design.ts";

/** Every region, each before those inside it. */
function everyRegion(regions: readonly Region[]): Region[] {
  return regions.flatMap((region) => {
    if (region.kind === "block") return [region];
    const inner = region.kind === "loop" ? region.body : [...region.body, ...region.otherwise];
    return [region, ...everyRegion(inner)];
  });
}

export function blocksOf(regions: readonly Region[]): Block[] {
  return everyRegion(regions).filter((region) => region.kind === "block");
}

export function loopsOf(regions: readonly Region[]): Loop[] {
  return everyRegion(regions).filter((region) => region.kind === "loop");
}

export function operationsOf(regions: readonly Region[]): Operation[] {
  return blocksOf(regions).flatMap((block) => block.operations);
}

/** The operations that steer loops and branches. */
export function decisionsOf(regions: readonly Region[]): Operation[] {
  return everyRegion(regions).flatMap((region) =>
    region.kind === "block" ? [] : region.kind === "loop" ? region.test : region.condition,
  );
}

/** The operands and the guard. */
export function inputsOf({ operands, guard }: Operation): readonly Operation[] {
  return guard ? [...operands, guard] : operands;
}

/** The cycle in which its result appears. */
export function readyAt(operation: Operation): number {
  return operation.cycle + operation.core.latency;
}

/** The same whenever one kernel is scheduled for one tool, so that its chart and its Verilog can be linked. */
export function operationKey({ name, target }: Design, { id }: Operation): string {
  return `${target.costs.predicts} ${name} ${id}`;
}
