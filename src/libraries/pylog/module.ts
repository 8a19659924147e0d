/** The `pylog` module. Its operators only have a meaning inside a kernel, where the compiler knows them. */
import { float32, float64, int, uint } from "#ir/dtype.ts";
import { exactFormat, OVERFLOWS, plainFormat, ROUNDINGS } from "#ir/loops/formats.ts";
import { PYLOG } from "#kernels/dialects.ts";
import { declaredFixed } from "#kernels/numbers/declarations.ts";
import { MAX_DECLARED_BITS } from "#kernels/numbers/types.ts";
import { PyDict } from "#python/dict.ts";
import { closestName, typeError, valueError } from "#python/errors.ts";
import { importModule } from "#python/machine/imports.ts";
import { defineFunction, type Functions, type ModuleDefinition } from "#python/native.ts";
import { perRun } from "#python/run.ts";
import { floatType, intType, type PyModule, type Value } from "#python/values.ts";
import { dataTypeOf } from "../kernels/dtypes.ts";
import { kernelOf } from "../kernels/kernel-function.ts";

const BOARDS = [
  "pynq-z1",
  "pynq-z2",
  "zedboard",
  "ultra96",
  "aws_f1",
  "alveo_u200",
  "alveo_u250",
  "alveo_u280",
];
/** PyLog looks for these anywhere in `mode`. Here a call runs the kernel in all of them. */
const MODES = [
  "cgen",
  "codegen",
  "hls",
  "syn",
  "hwgen",
  "deploy",
  "run",
  "acc",
  "timing",
  "debug",
  "viz",
  "pysim",
];

const kernels = perRun(() => new PyDict());

function refuse(option: string, given: string, known: readonly string[]): never {
  const closest = closestName(given, known);
  throw valueError(`there is no ${option} '${given}'`, {
    hint: closest ? `Did you mean '${closest}'?` : `Choose from ${known.join(", ")}.`,
  });
}

function decorate(
  func: Value | undefined,
  mode: string,
  board: string,
  freq: number,
  backend: string,
  _path: Value,
  part: string,
  tool: string,
): Value {
  if (!MODES.some((known) => mode.includes(known))) refuse("mode", mode, MODES);
  if (board !== undefined && !BOARDS.includes(board)) refuse("board", board, BOARDS);
  if (backend !== "vhls" && backend !== "merlin") refuse("backend", backend, ["vhls", "merlin"]);
  if (freq !== null && !(freq > 0 && freq < Infinity))
    throw valueError(`freq is in MHz and must be above 0, not ${freq}`);
  const wrap = (value: Value): Value => {
    const kernel = kernelOf("pylog", value, PYLOG, { board, part, freq: freq ?? undefined, tool });
    kernels().set(kernel.name, kernel.function);
    return kernel;
  };
  return func === undefined ? defineFunction("pylog(func)", wrap) : wrap(func);
}

function onlyInKernels(signature: string, doc: string): Functions {
  const name = signature.slice(0, signature.indexOf("("));
  const refusal = (): never => {
    throw typeError(`${name}() can be used only inside a kernel`, {
      hint: "Put @pylog on the function that calls it.",
    });
  };
  return { [signature]: [doc, refusal] };
}

function fixedType(name: string, signed: boolean): Functions {
  const doc = `${signed ? "A signed" : "An unsigned"} fixed-point type of \`bits\` bits, \`integer_bits\` of them before the point.`;
  const make = (bits: number, integral: number, rounding: string, overflow: string): Value =>
    dataTypeOf(declaredFixed(signed, bits, integral, rounding, overflow));
  return {
    [`${name}(bits: int, integer_bits: int, rounding: str='AP_TRN', overflow: str='AP_WRAP')`]: [doc, make],
  };
}

/** At 32 bits they are C's own integers, as they are in PyLog. */
function integerTypes(): [string, Value][] {
  return Array.from({ length: MAX_DECLARED_BITS }, (_, index) => index + 1).flatMap((bits) =>
    [int(bits), uint(bits)].map((scalar): [string, Value] => [
      `pl_${scalar.name}`,
      bits === 32 ? dataTypeOf(plainFormat(scalar)).scalarType : dataTypeOf(exactFormat(bits, scalar.signed)),
    ]),
  );
}

export const pylog: ModuleDefinition = {
  doc: "Kernels for FPGAs, written in Python.",
  functions: {
    "pylog(func=?, *, mode: str='cgen', board: str=?, freq: float=None, backend: str='vhls', path=None, part: str=?, tool: str=?)":
      [
        "Makes a function a kernel. Calling it compiles it for its arguments' types and shapes, and runs it.",
        decorate,
      ],
    ...fixedType("pl_fixed", true),
    ...fixedType("pl_ufixed", false),
    ...onlyInKernels(
      "plmap(function, *arrays, schedule=None)",
      "Applies a function at each element. A subscript on its argument is an offset from there.",
    ),
    ...onlyInKernels("dot(a, b)", "The sum of the products of all elements, at any rank."),
    "pragma(text: str)": [
      "A directive to the HLS tool, such as 'HLS pipeline II=1'. It never changes a value.",
      () => null,
    ],
  },
  values: Object.fromEntries([
    ...integerTypes(),
    ...[float32, float64].map((scalar) => [`pl_${scalar.name}`, dataTypeOf(plainFormat(scalar)).scalarType]),
    ...[...ROUNDINGS, ...OVERFLOWS].map((mode) => [`AP_${mode}`, `AP_${mode}`]),
  ]),
  *setUp({ attributes }) {
    const numpy = (yield* importModule("numpy")) as PyModule;
    // PyLog's programs take `np` from it, and date from when NumPy had these two names.
    numpy.attributes.set("int", intType).set("float", floatType);
    attributes.set("np", numpy).set("PYLOG_KERNELS", kernels());
  },
};
