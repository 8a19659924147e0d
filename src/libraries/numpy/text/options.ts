import type { PyDict } from "#python/dict.ts";
import { perRun } from "#python/run.ts";

const DEFAULT_OPTIONS = {
  edgeitems: 3,
  threshold: 1000,
  floatmode: "maxprec" as "fixed" | "unique" | "maxprec" | "maxprec_equal",
  precision: 8,
  suppress: false,
  linewidth: 75,
  nanstr: "nan",
  infstr: "inf",
  sign: "-" as "-" | "+" | " ",
  formatter: null as PyDict | null,
};

export type PrintOptions = Readonly<typeof DEFAULT_OPTIONS>;

export const printState = perRun((): { options: PrintOptions } => ({ options: DEFAULT_OPTIONS }));
