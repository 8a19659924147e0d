import { ONNX_LOADERS } from "#libraries/onnx/loaders.ts";
import type { ModuleLoaders } from "#python/native.ts";
import { PREDICTOR_LOADERS } from "./predictors/loaders.ts";

const NAMES = [
  "pymoose",
  "pymoose.edsl",
  "pymoose.edsl.base",
  "pymoose.edsl.tracer",
  "pymoose.elk_compiler",
  "pymoose.logger",
  "pymoose.runtime",
  "pymoose.computation",
  "pymoose.computation.computation",
  "pymoose.computation.dtypes",
  "pymoose.computation.operations",
  "pymoose.computation.placements",
  "pymoose.computation.types",
  "pymoose.computation.utils",
  "pymoose.computation.values",
] as const;

export type ModuleName = (typeof NAMES)[number];

export const PYMOOSE_LOADERS: ModuleLoaders = {
  ...Object.fromEntries(
    NAMES.map((name) => [name, async () => (await import("./modules.ts")).MODULES[name]]),
  ),
  ...PREDICTOR_LOADERS,
  ...ONNX_LOADERS,
};
