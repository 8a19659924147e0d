// Damaged input of every kind gives a result or a message that names a place, and never a fault in Placemat.
import { expect, test } from "vitest";
import { Engine } from "./engine.ts";
import { flawsOf, MUTANTS, runMutant } from "./testing/mutants.ts";
import { Mutator } from "./testing/mutator.ts";

/** Set `MUTANTS` for a longer search. */
const COUNT = Number(process.env.MUTANTS ?? 60);

const engine = new Engine();

test.each(Object.keys(MUTANTS))("a damaged %s", { timeout: 3000 * COUNT }, async (kind) => {
  let faults = 0;
  for (let seed = 0; seed < COUNT; seed++) {
    const result = await runMutant(engine, () => MUTANTS[kind](new Mutator(seed)));
    if (typeof result === "object") expect(flawsOf(result, engine.sources), `seed ${seed}`).toEqual([]);
    if (result === "refused" || (result !== "stopped" && result.status !== 0)) faults++;
  }
  expect(faults).toBeGreaterThan(0);
});
