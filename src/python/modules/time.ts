import { unsupported, valueError } from "../errors.ts";
import type { ModuleDefinition } from "../native.ts";
import { floatToInt } from "../numbers.ts";
import { perRun } from "../run.ts";
import { PyFloat } from "../values.ts";

/** `sleep` moves the clocks on instead of waiting, since the program reruns at every edit. */
const slept = perRun(() => ({ seconds: 0 }));

const elapsed = (): number => performance.now() / 1000 + slept().seconds;
const now = (): number => performance.timeOrigin / 1000 + elapsed();
const CLOCKS = {
  time: now,
  perf_counter: elapsed,
  monotonic: elapsed,
  process_time: () => performance.now() / 1000,
};

/** Where each `strftime` field is in an ISO date. */
const FIELDS = new Map(
  Object.entries({
    Y: [0, 4],
    y: [2, 4],
    m: [5, 7],
    d: [8, 10],
    H: [11, 13],
    M: [14, 16],
    S: [17, 19],
    F: [0, 10],
    T: [11, 19],
  }),
);

export const time: ModuleDefinition = {
  functions: {
    ...Object.fromEntries(
      Object.entries(CLOCKS).flatMap(([name, read]) => [
        [name, () => new PyFloat(read())],
        [`${name}_ns`, () => floatToInt(read() * 1e9)],
      ]),
    ),
    "sleep(seconds: float, /)"(seconds: number) {
      if (!(seconds >= 0)) throw valueError("sleep length must be non-negative");
      slept().seconds += seconds;
    },
    "strftime(format: str, /)"(template: string) {
      const date = new Date(now() * 1000).toISOString();
      return template.replace(/%(.)/g, (directive, letter: string) => {
        const range = FIELDS.get(letter);
        if (!range && letter !== "%") throw unsupported(`${directive} in time.strftime`);
        return range ? date.slice(...range) : letter;
      });
    },
  },
};
