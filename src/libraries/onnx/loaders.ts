import type { ModuleLoaders } from "#python/native.ts";

export const ONNX_LOADERS: ModuleLoaders = {
  onnx: async () => (await import("./modules.ts")).onnx,
  "onnx.numpy_helper": async () => (await import("./modules.ts")).numpyHelper,
};
