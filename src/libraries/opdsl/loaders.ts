import type { ModuleDefinition, ModuleLoaders } from "#python/native.ts";

const nothing = async (): Promise<ModuleDefinition> => ({});
const language = async (): Promise<ModuleDefinition> => (await import("./modules.ts")).language;
const namedOps = async (): Promise<ModuleDefinition> => (await import("./modules.ts")).namedOps;

/** Under the names of MLIR's Python bindings, and as plain `opdsl`. */
export const OPDSL_LOADERS: ModuleLoaders = {
  opdsl: language,
  mlir: nothing,
  "mlir.dialects": nothing,
  "mlir.dialects.linalg": namedOps,
  "mlir.dialects.linalg.opdsl": nothing,
  "mlir.dialects.linalg.opdsl.lang": language,
  "mlir.dialects.linalg.opdsl.ops": nothing,
  "mlir.dialects.linalg.opdsl.ops.core_named_ops": namedOps,
};
