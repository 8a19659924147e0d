import type { ModuleLoaders } from "../native.ts";

export const STANDARD_MODULES: ModuleLoaders = {
  math: async () => (await import("./math.ts")).math,
};
