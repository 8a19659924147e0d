// Both exports on real Moose, and what Moose lowers in our simulator.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, test } from "vitest";
import { elementsOf } from "#formats/moose/export/ports.ts";
import { PHYSICAL_PROGRAMS, PROGRAMS } from "#formats/moose/testing/programs.ts";
import {
  engine,
  evaluationOf,
  evaluationsOf,
  expectClose,
  exported,
  FORMS,
  GALLERY,
  resultsOf,
  runText,
  toleranceOf,
} from "#formats/moose/testing/runs.ts";
import { flattened, SAMPLES } from "#formats/moose/testing/samples.ts";
import { readNpyTensor } from "#formats/npy.ts";
import { drive } from "#ir/task.ts";
import { exportBundle } from "#pipeline/moose-export.ts";
import { dasher, elk, folderWith, missing, run } from "./moose-tools.ts";

/** `dasher` shows nothing of what is saved. */
const PRINTING = PROGRAMS.filter(({ source }) => !source.includes("pm.save"));

/** The export warns where Moose's own division, and so all that uses it, is imprecise. */
async function toleranceOnMoose(evaluation, form) {
  const { warnings = [] } = await exported(evaluation, form);
  const magnitudes = Object.values(resultsOf(evaluation)).flatMap(({ values }) => values.map(Math.abs));
  return warnings.length > 0 ? 0.01 * Math.max(...magnitudes) : toleranceOf(evaluation, form);
}

describe("under dasher", () => {
  beforeEach(({ skip }) => {
    const reason = missing("elk", "dasher");
    skip(reason !== undefined, reason);
  });

  async function expectPhysical(evaluation) {
    const { text } = await exported(evaluation, "moose-physical");
    expectClose(await dasher(text), resultsOf(evaluation), toleranceOf(evaluation, "moose-physical"));
  }

  async function expectLogical(evaluation) {
    const { text } = await exported(evaluation, "moose");
    const [expected, tolerance] = [resultsOf(evaluation), await toleranceOnMoose(evaluation, "moose")];
    expectClose(await dasher(text, { compiles: true }), expected, tolerance);
    const simulated = await runText(await elk(text));
    expect(simulated.error).toBeUndefined();
    expectClose(resultsOf(simulated.evaluation), expected, tolerance);
  }

  describe.each([
    ["the physical export gives our results", expectPhysical, [...PRINTING, ...PHYSICAL_PROGRAMS]],
    [
      "elk's lowering of the logical export gives our results, there and in our simulator",
      expectLogical,
      PRINTING,
    ],
  ])("%s", (_, check, programs) => {
    test.each(GALLERY)("$name", async ({ source }) => {
      for (const evaluation of await evaluationsOf(source)) await check(evaluation);
    });
    test.each(programs)("$name", async ({ source }) => check(await evaluationOf(source)));
  });

  test.each(SAMPLES.filter(({ onMoose = true }) => onMoose))(
    "our tests expect what Moose gives for $name",
    async ({ text, compiles, results }) => {
      expectClose(await dasher(text, { compiles }), flattened(results), 1e-4);
    },
  );
});

/** The commands are those of the export's own page. `comet` listens on every interface, so it gets a network of its own. */
test.for(FORMS)("--to %s runs on three comet workers over TLS", async (form, { skip }) => {
  const reason = missing("elk", "comet", "cometctl", "openssl", "unshare", "ip");
  skip(reason !== undefined, reason);
  const [evaluation] = await evaluationsOf(GALLERY.find(({ name }) => name.includes("correlation")).source);
  const files = await drive(exportBundle(evaluation, engine.runtime, { form, withData: true }));
  const folder = folderWith(files);
  const [, commands] = /```sh\n(.*?)```/s.exec(files.get("README.md"));
  const isolated = ["--net", "--pid", "--fork", "--kill-child", "--map-root-user"];
  const printed = await run(folder, "unshare", ...isolated, "sh", "-ec", `ip link set lo up\n${commands}`);

  const saved = readNpyTensor(new Uint8Array(readFileSync(join(folder, "analyst/result_r.npy"))));
  const r = { shape: saved.shape, values: elementsOf(saved) };
  expectClose({ r }, resultsOf(evaluation), await toleranceOnMoose(evaluation, form));
  expect(printed).toContain("Results:");
  expect(printed).not.toContain("HostFloat64Tensor");
});
