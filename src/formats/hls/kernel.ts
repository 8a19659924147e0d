// A compiled kernel as HLS C++, with a test bench and a Tcl script.
import type { Subject } from "#fpga/subject.ts";
import type { Target } from "#fpga/target.ts";
import type { Memory } from "#ir/loops/kernel.ts";
import { isConcrete } from "#ir/shape.ts";
import type { KernelTrial, Values } from "../kernel-trial.ts";
import { brackets, type CppFunction, type Parameter, writeFunction } from "./function.ts";
import type { Helper } from "./helpers.ts";
import SUPPORT from "./kernel-bench.h?raw";
import { comment, type Files, isVivado, prototypesOf, scriptOf, sourceOf } from "./project.ts";
import { fileOf, identifier, indented, type Line, listingOf, wrapped } from "./text.ts";
import { floatDigits } from "./types.ts";

/** A function of the C library may have the very same name and parameters. */
const LIBRARY =
  /^(?:(?:a?(?:sin|cos|tan)h?|atan2|exp(?:2|10|m1)?|log(?:2|10|1p|b)?|pow|sqrt|cbrt|hypot|erfc?|[lt]?gamma|ceil|floor|l*round|l*rint|trunc|f(?:mod|abs|min|max|dim|ma)|remainder|copysign|ldexp|[jy][01n])[fl]?|l*(?:abs|div)|s?rand(?:om)?|exit|abort|clock|time|sleep|ffs|to(?:lower|upper)|is[a-z]+|tm|timespec|timeval|uint|ulong|ushort)$/;

function writeKernel(subject: Subject, target: Target): { source: Line[]; top: CppFunction } {
  const plain = identifier(subject.kernel.name);
  const name = LIBRARY.test(plain) ? `${plain}_kernel` : plain;
  const helpers = new Set<Helper>();
  const top = writeFunction(subject, { name, isVivado: isVivado(target), helpers });
  const about = [`${subject.kernel.name}, written by Placemat.`];
  if ([...subject.arrays.keys()].some(({ array }) => array && !isConcrete(array.shape)))
    about.push("Its arrays have room for the sizes of its first call, and no more.");
  return { source: sourceOf(about, helpers, [top]), top };
}

export function kernelLines(subject: Subject, target: Target): ReturnType<typeof listingOf> {
  return listingOf(writeKernel(subject, target).source);
}

/** The last argument of a call, and its end. */
function withValues(call: string, { named }: Parameter, values: Values): string[] {
  const words = values.map((value) =>
    typeof value === "number" ? floatDigits(value, named.type) : `${value}`,
  );
  const lines = wrapped(words, " ");
  if (lines.length <= 1) return [`${call}, "${lines[0] ?? ""}");`];
  return [`${call},`, ...lines.map((line, row) => `    "${line}${row < lines.length - 1 ? ' "' : '");'}`)];
}

function benchOf(top: CppFunction, { inputs, outputs, isMadeUp }: KernelTrial): string {
  // Members of a struct cannot collide with the bench's own names, or hide the kernel.
  const all = [...top.parameters, ...(top.returned ? [top.returned] : [])];
  const first = ({ name, shape }: Parameter): string => `&io.${name}${brackets(shape.map(() => 0))}`;
  const fills = top.parameters.flatMap((parameter) => {
    const values = inputs.get(parameter.named);
    return values ? withValues(`bench::fill(${first(parameter)}`, parameter, values) : [];
  });
  const checks = all.flatMap((parameter) => {
    const values = outputs.get(parameter.named as Memory);
    const call = `wrong += bench::differences("${parameter.name}", ${first(parameter)}`;
    return values ? withValues(call, parameter, values) : [];
  });
  const call = `::${top.name}(${top.parameters.map(({ name }) => `io.${name}`).join(", ")});`;
  return fileOf([
    ...comment(
      `Calls ${top.name} once, and compares what it gives with Placemat's simulator.`,
      isMadeUp
        ? "The arrays hold made-up values: none is the program's data."
        : "The inputs are those of its first call.",
    ),
    SUPPORT,
    ...prototypesOf([top]),
    "",
    "int main() {",
    ...indented([
      "static struct {",
      ...indented(all.map(({ name, type, shape }) => `${type} ${name}${brackets(shape)};`)),
      "} io = {};",
      ...fills,
      "",
      top.returned ? `io.${top.returned.name} = ${call}` : call,
      "",
      "int wrong = 0;",
      ...checks,
      'std::puts(wrong ? "FAILED" : "PASSED");',
      "return wrong != 0;",
    ]),
    "}",
  ]);
}

export function kernelFiles(subject: Subject, trial: KernelTrial, target: Target): Files {
  const { source, top } = writeKernel(subject, target);
  return new Map([
    [`${top.name}.cpp`, fileOf(source)],
    [`${top.name}_tb.cpp`, benchOf(top, trial)],
    ["run.tcl", scriptOf(top.name, [top], target)],
  ]);
}
