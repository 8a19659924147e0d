/** Routines of `numpy` itself whose code is fetched at their first call. */
import { wait } from "#ir/task.ts";
import { call } from "#python/calls.ts";
import type { PyDict } from "#python/dict.ts";
import type { NativeFunction } from "#python/functions.ts";
import { defineFunctions, type Functions } from "#python/native.ts";
import type { PyTuple } from "#python/values.ts";
import { defineRoutines, type Routines } from "./core/define.ts";

function deferred(names: string, load: () => Promise<{ routines: Routines }>): Functions {
  let loaded: NativeFunction[] | undefined;
  return Object.fromEntries(
    names.split(" ").map((name) => [
      `${name}(*args, **keywords)`,
      function* ({ items }: PyTuple, keywords: PyDict) {
        loaded ??= defineFunctions(defineRoutines((yield* wait(load())).routines));
        return yield* call(
          loaded.find((each) => each.name === name) as NativeFunction,
          items,
          keywords.asKeywords(),
        );
      },
    ]),
  );
}

export const deferredFunctions: Functions = {
  ...deferred("load save savez savez_compressed", () => import("./files/binary.ts")),
  ...deferred("genfromtxt loadtxt savetxt", () => import("./files/text.ts")),
  ...deferred(
    "poly poly1d polyadd polyder polydiv polyfit polyint polymul polysub polyval roots",
    () => import("./linalg/polynomials.ts"),
  ),
};
