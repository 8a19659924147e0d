import type { ModuleLoaders } from "#python/native.ts";

const PACKAGE = "pymoose.predictors";

const SOURCES = import.meta.glob<string>("./python/*.py", { query: "?raw", import: "default" });

/** What Moose's modules have and ours do not. */
const UPSTREAM_NAMES: Readonly<Record<string, string>> = { tree_ensemble: "DecisionTreeRegressor" };

export const PREDICTOR_LOADERS: ModuleLoaders = {
  ...Object.fromEntries(
    Object.entries(SOURCES).map(([path, load]) => {
      const name = path.slice("./python/".length, -".py".length);
      const loader = async () => ({ source: await load(), upstreamNames: UPSTREAM_NAMES[name] });
      return [name === "__init__" ? PACKAGE : `${PACKAGE}.${name}`, loader];
    }),
  ),
  [`${PACKAGE}._model`]: async () => (await import("./model.ts")).modelModule,
};
