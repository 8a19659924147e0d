/** `np.set_printoptions` and the functions that turn arrays and numbers into text. */
import { asFloat, asIndex, asInt, asString } from "#python/convert.ts";
import { PyDict } from "#python/dict.ts";
import { typeError, unsupported, valueError } from "#python/errors.ts";
import { formatFloat } from "#python/format-spec.ts";
import { checkCharacters } from "#python/limits.ts";
import { isNegative } from "#python/numbers.ts";
import { truth } from "#python/operators.ts";
import { immediately } from "#python/run.ts";
import { floatRepr } from "#python/text.ts";
import { type Int, PyFloat, type Value } from "#python/values.ts";
import { oneOf } from "../core/coerce.ts";
import type { Routines } from "../core/define.ts";
import { float64 } from "../core/dtypes.ts";
import type { NDArray } from "../core/ndarray.ts";
import { isScalar } from "../core/scalars.ts";
import { Setting } from "../core/setting.ts";
import { arrayRepr, arrayStr, arrayText } from "./arrays.ts";
import { exponentText, uniqueDigits } from "./floats.ts";
import { type PrintOptions, printState } from "./options.ts";

/** Past this, every digit of a double is zero. */
const MAX_PRECISION = 1100;

const CONVERSIONS: { [Name in keyof PrintOptions]: (value: Value) => PrintOptions[Name] } = {
  precision: (value) => Math.max(0, Math.min(asIndex(value), MAX_PRECISION)),
  threshold: asFloat,
  edgeitems: (value) => Math.max(0, asIndex(value)),
  linewidth: asFloat,
  suppress: (value) => immediately(truth(value)),
  nanstr: asString,
  infstr: asString,
  formatter(value) {
    if (value instanceof PyDict) return value;
    throw typeError("formatter must be a dict of functions");
  },
  sign: (value) => oneOf("sign", asString(value), ["-", "+", " "]),
  floatmode: (value) => oneOf("floatmode", asString(value), ["fixed", "unique", "maxprec", "maxprec_equal"]),
};

function changed(given: Readonly<Record<string, Value>>, others = new PyDict()): PrintOptions {
  const options = { ...printState().options };
  for (const [name, value] of [...Object.entries(given), ...others.entries] as [string, Value][]) {
    if (value === null || (name === "legacy" && value === false)) continue;
    if (name === "legacy" || name === "override_repr") throw unsupported(`The print option '${name}'`);
    if (!Object.hasOwn(CONVERSIONS, name)) throw typeError(`got an unexpected keyword argument '${name}'`);
    Object.assign(options, { [name]: CONVERSIONS[name as keyof PrintOptions](value) });
  }
  return options;
}

/** Setting any option drops the formatter, as in NumPy. */
function replaced(
  precision: Value,
  threshold: Value,
  edgeitems: Value,
  linewidth: Value,
  suppress: Value,
  others: PyDict,
): PrintOptions {
  const options = changed({ precision, threshold, edgeitems, linewidth, suppress }, others);
  return others.get("formatter") ? options : { ...options, formatter: null };
}

function trimmed(whole: string, fraction: string, trim: string): string {
  const kept = oneOf("trim", trim, ["k", ".", "0", "-"]) === "k" ? fraction : fraction.replace(/0+$/, "");
  return whole + (kept ? `.${kept}` : trim === "0" ? ".0" : trim === "-" ? "" : ".");
}

function floatFormat(isScientific: boolean) {
  return (x: Value, precision: number | null, unique: boolean, trim: string, sign: boolean): string => {
    const value = asFloat(x);
    if (!Number.isFinite(value)) return floatRepr(value);
    const dtype = isScalar(x) && x.dtype.kind === "f" ? x.dtype : float64;
    const prefix = isNegative(value) ? "-" : sign ? "+" : "";
    if (!unique && precision === null) throw typeError("in non-unique mode `precision` must be supplied");
    const { whole, fraction, exponent } = uniqueDigits(value, dtype, precision ?? Infinity, isScientific);
    const exact = unique
      ? []
      : formatFloat(Math.abs(value), `.${precision}${isScientific ? "e" : "f"}`).split(/[.e]/);
    const digits = trimmed(exact[0] ?? whole, unique ? fraction : precision ? exact[1] : "", trim);
    return prefix + digits + (isScientific ? exponentText(exponent) : "");
  };
}

const OPTIONS = "precision=None, threshold=None, edgeitems=None, linewidth=None, suppress=None, **others";
const LAYOUT = "a: array, max_line_width=None, precision=None, suppress_small=None";
const DIGITS = "x, precision: int=None, unique: bool=True, *, trim: str='k', sign: bool=False";

export const textRoutines: Routines = {
  [`set_printoptions(${OPTIONS})`](...args: Parameters<typeof replaced>) {
    printState().options = replaced(...args);
  },
  [`printoptions(${OPTIONS})`](...args: Parameters<typeof replaced>) {
    return new Setting(() => {
      const previous = printState().options;
      printState().options = replaced(...args);
      return () => {
        printState().options = previous;
      };
    });
  },
  "get_printoptions()": () =>
    PyDict.of(
      [...Object.entries(printState().options), ["legacy", false]].map(([name, value]) => {
        return [
          name,
          typeof value === "number" && !Number.isSafeInteger(value) ? new PyFloat(value) : value,
        ] as [string, Value];
      }),
    ),
  [`array2string(${LAYOUT}, separator: str=' ', prefix: str='', *, suffix: str='', **others)`]: (
    a: NDArray,
    linewidth,
    precision,
    suppress,
    separator: string,
    prefix: string,
    suffix: string,
    others: PyDict,
  ) =>
    arrayText(
      a,
      changed({ linewidth, precision, suppress }, others),
      separator,
      prefix.length,
      suffix.length,
    ),
  [`array_str(${LAYOUT})`]: (a: NDArray, linewidth, precision, suppress) =>
    arrayStr(a, changed({ linewidth, precision, suppress })),
  [`array_repr(${LAYOUT})`]: (a: NDArray, linewidth, precision, suppress) =>
    arrayRepr(a, changed({ linewidth, precision, suppress })),
  [`format_float_positional(${DIGITS}, fractional=!, pad_left=!, pad_right=!, min_digits=!)`]:
    floatFormat(false),
  [`format_float_scientific(${DIGITS}, pad_left=!, exp_digits=!, min_digits=!)`]: floatFormat(true),
  "binary_repr(num: Int, width: int=None)"(num: Int, width: number | null) {
    if (width === null) return num.toString(2);
    checkCharacters(width);
    const needed =
      num < 0 ? (-BigInt(num) - 1n).toString(2).replace(/^0$/, "").length + 1 : num.toString(2).length;
    if (needed > width) throw valueError(`Insufficient bit width=${width} provided for binwidth=${needed}`);
    return BigInt.asUintN(width, BigInt(num)).toString(2).padStart(width, "0");
  },
  "base_repr(number, base: int=2, padding: int=0)"(number, base: number, padding: number) {
    if (base < 2 || base > 36)
      throw valueError(`Bases ${base < 2 ? "less than 2" : "greater than 36"} not handled in base_repr.`);
    checkCharacters(padding);
    return asInt(number)
      .toString(base)
      .toUpperCase()
      .replace(/^-?/, `$&${"0".repeat(Math.max(0, padding))}`);
  },
};
