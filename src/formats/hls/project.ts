// What the exports of a kernel and of a host have in common: the source and the Tcl script.
import type { Target } from "#fpga/target.ts";
import type { CppFunction } from "./function.ts";
import { type Helper, helperLines } from "./helpers.ts";
import { fileOf, indented, type Line, oneLine, tclWord } from "./text.ts";

/** By name. The first is the source. */
export type Files = Map<string, string>;

export function isVivado({ costs }: Target): boolean {
  return costs.predicts.startsWith("vivado");
}

export function comment(...sentences: readonly string[]): string[] {
  return sentences.map((sentence) => `// ${oneLine(sentence)}`);
}

function includes(functions: readonly CppFunction[]): string[] {
  const text = fileOf(functions.flatMap(({ lines }) => lines));
  const headers = [
    ...(/\bap_u?fixed</.test(text) ? ["ap_fixed.h"] : []),
    ...(/\bap_u?int</.test(text) ? ["ap_int.h"] : []),
    ...["cassert", "cmath", "cstdint"],
  ];
  return headers.map((header) => `#include <${header}>`);
}

export function sourceOf(
  about: readonly string[],
  helpers: ReadonlySet<Helper>,
  functions: readonly CppFunction[],
): Line[] {
  return [
    ...comment(...about, "Signed integers wrap, so compile it with -fwrapv."),
    ...includes(functions),
    "",
    ...helperLines(helpers),
    ...functions.flatMap(({ lines }) => [...lines, ""]),
  ];
}

export function prototypesOf(functions: readonly CppFunction[]): string[] {
  return functions.map(({ signature }) => `${signature};`);
}

/** One project for each function, as the tool takes one top function at a time. */
export function scriptOf(stem: string, functions: readonly CppFunction[], target: Target): string {
  const flags = `-cflags "-std=c++${isVivado(target) ? "0x" : "14"} -fwrapv"`;
  const steps = [
    "open_project -reset project_$top",
    "set_top $top",
    `add_files ${stem}.cpp ${flags}`,
    `add_files -tb ${stem}_tb.cpp ${flags}`,
    "open_solution -reset solution",
    `set_part ${tclWord(target.device.part)}`,
    `create_clock -period ${Number((1000 / target.freq).toFixed(3))}`,
    "csim_design",
    "csynth_design",
    "export_design -format ip_catalog",
    "close_project",
  ];
  return fileOf([
    `# For ${oneLine(target.board ?? target.device.part)} at ${target.freq} MHz. Run: ${isVivado(target) ? "vivado" : "vitis"}_hls -f run.tcl`,
    `foreach top {${functions.map(({ name }) => name).join(" ")}} {`,
    ...indented(steps),
    "}",
    "exit",
  ]);
}
