// A host's engines as HLS C++, with a test bench that plays the sequencer for some of its ops.
import { bytesToHex } from "@noble/hashes/utils.js";
import type { Argument, Engine } from "#fpga/hosts/engine.ts";
import type { HostPlan, Job } from "#fpga/hosts/plan.ts";
import type { Trial } from "#fpga/hosts/trials.ts";
import type { Target } from "#fpga/target.ts";
import { elementBytes } from "#ir/dtype.ts";
import type { Affine } from "#ir/loops/layout.ts";
import type { Place } from "#ir/loops/nest.ts";
import { elementCount } from "#ir/shape.ts";
import { wordsPerPlane } from "#ir/tensor.ts";
import { formatType } from "#ir/type.ts";
import { paddedBytes } from "#runtime/arena.ts";
import { FormatError } from "../format-error.ts";
import { type CppFunction, writeFunction } from "./function.ts";
import type { Helper } from "./helpers.ts";
import SUPPORT from "./host-bench.h?raw";
import { comment, type Files, isVivado, prototypesOf, scriptOf, sourceOf } from "./project.ts";
import { fileOf, identifier, indented, type Line, listingOf, stringLiteral } from "./text.ts";
import { literalText, typeName } from "./types.ts";

const HEX_PER_LINE = 96;

function writeEngines(
  { host, engines }: HostPlan,
  target: Target,
): { source: Line[]; functions: Map<Engine, CppFunction> } {
  if (engines.length === 0) throw new FormatError(`${host} computes nothing, so it has no engines.`);
  const helpers = new Set<Helper>();
  const functions = new Map<Engine, CppFunction>();
  for (const engine of engines) {
    const { about, modes, name, subject } = engine;
    const written = writeFunction(subject, { name: identifier(name), isVivado: isVivado(target), helpers });
    const listed =
      modes.length > 1
        ? modes.map(
            (nest, mode) =>
              `mode ${mode}: ${nest.name} (${nest.accesses.map(({ type }) => type.name).join(", ")})`,
          )
        : [];
    functions.set(engine, { ...written, lines: [...comment(about.title, ...listed), ...written.lines] });
  }
  const about = [
    `The engines of host ${host}, written by Placemat.`,
    "A call runs one row of an op: `length` points, at which each port and counter moves on by its step.",
  ];
  return { source: sourceOf(about, helpers, [...functions.values()]), functions };
}

export function hostLines(plan: HostPlan, target: Target): ReturnType<typeof listingOf> {
  return listingOf(writeEngines(plan, target).source);
}

function bytesText(bytes: Uint8Array, size?: number): string {
  const lines = bytesToHex(bytes).match(new RegExp(`.{1,${HEX_PER_LINE}}`, "g")) ?? [""];
  const literal = lines.map((line) => `${lines.length > 1 ? "\n      " : ""}"${line}"`).join("");
  return `bench::bytes(${literal}${size ? `, ${size}` : ""})`;
}

/** Where a map stands at the start of a row. */
function rowStart({ offset, strides }: Affine): string {
  const terms = strides.slice(0, -1).flatMap((stride, axis) => (stride === 0 ? [] : `${stride} * i${axis}`));
  return [...(offset !== 0 || terms.length === 0 ? [offset] : []), ...terms].join(" + ");
}

function jobLines(
  { engine, nest }: Job,
  { name, parameters }: CppFunction,
  bufferOf: (place: Place) => string,
): Line[] {
  const given = engine.argumentsFor(nest);
  const views = new Map<string, string>();
  const passed = parameters.map(({ named, type }) => {
    const argument: Argument | undefined = given.get(named);
    if (!argument) return named.kind === "memory" ? `bench::unused<${type}>()` : "0";
    if (argument.kind === "literal") return literalText(argument);
    if (argument.kind === "counter") return rowStart(argument.map);
    const buffer = bufferOf(argument.access.place);
    const view = `${buffer}_${named.type.name}`;
    views.set(view, `bench::View<${type}> ${view}(${buffer}, ${elementBytes(named.type)});`);
    return `${view}.at(${rowStart(argument.access)})`;
  });
  const rows = nest.extents
    .slice(0, -1)
    .reduceRight<Line[]>(
      (inner, extent, axis) => [
        `for (int i${axis} = 0; i${axis} < ${extent}; i${axis}++)`,
        ...indented(inner),
      ],
      [`${name}(${passed.join(", ")});`],
    );
  return ["{", ...indented([...views.values(), ...rows]), "}"];
}

function checkText({ work: { call } }: Trial): string {
  const { op, type } = call;
  const compared = `${stringLiteral(`${op.name}: ${formatType(type)}`)}, result, expected`;
  if (type.kind === "tensor" && type.dtype.kind === "float")
    return `bench::check_floats<${typeName(type.dtype)}>(${compared})`;
  if (type.kind !== "tensor" || type.dtype.kind !== "planes") return `bench::check_bits(${compared}, 1, 1)`;
  const length = elementCount((type.shape as readonly number[]).slice(1));
  return `bench::check_bits(${compared}, ${length}, ${64 * wordsPerPlane(length)})`;
}

function trialLines(trial: Trial, functions: ReadonlyMap<Engine, CppFunction>): Line[] {
  const { work, operands, serial, expected } = trial;
  const buffers = new Map<Place, { name: string; value: string }>();
  const contentsOf = (place: Place): [name: string, bytes: Uint8Array, size?: number] => {
    if (typeof place === "number") return [`operand${place}`, operands[place]];
    if (place === "serial") return [place, new Uint8Array(Uint32Array.of(serial).buffer)];
    if (place === "result") return [place, new Uint8Array(), paddedBytes(expected.length)];
    return [`scratch${buffers.size}`, place.contents ?? new Uint8Array(), paddedBytes(place.bytes)];
  };
  const bufferOf = (place: Place): string => {
    const [name, bytes, size] = contentsOf(place);
    const buffer = buffers.get(place) ?? { name, value: bytesText(bytes, size) };
    buffers.set(place, buffer);
    return buffer.name;
  };
  const jobs = work.jobs.flatMap((job) => jobLines(job, functions.get(job.engine) as CppFunction, bufferOf));
  return [
    ...[...buffers.values()].map(({ name, value }) => `bench::Bytes ${name} = ${value};`),
    `const bench::Bytes expected = ${bytesText(expected)};`,
    ...jobs,
    `return ${checkText(trial)};`,
  ];
}

export function hostFiles(plan: HostPlan, trials: readonly Trial[], target: Target): Files {
  const { source, functions } = writeEngines(plan, target);
  const stem = identifier(`${plan.host}_engines`);
  const names = trials.map(({ work }, position) => identifier(`try_${work.call.op.name}_${position}`));
  const bench = fileOf([
    ...comment(
      `Runs ${trials.length} of the ops of ${plan.host} on its engines, and compares with Placemat's simulator.`,
      "The operands are made up: none is the program's data.",
    ),
    SUPPORT,
    ...prototypesOf([...functions.values()]),
    ...trials.flatMap((trial, position) => [
      "",
      `static int ${names[position]}() {`,
      ...indented(trialLines(trial, functions)),
      "}",
    ]),
    "",
    "int main() {",
    ...indented(["int wrong = 0;", ...names.map((name) => `wrong += ${name}();`)]),
    '  std::puts(wrong ? "FAILED" : "PASSED");',
    "  return wrong != 0;",
    "}",
  ]);
  return new Map([
    [`${stem}.cpp`, fileOf(source)],
    [`${stem}_tb.cpp`, bench],
    ["run.tcl", scriptOf(stem, [...functions.values()], target)],
  ]);
}
