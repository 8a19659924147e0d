/** The two older ways to fill in a string: `%` and `str.format`. */
import type { Task } from "#ir/task.ts";
import { getAttribute } from "../attributes.ts";
import { call } from "../calls.ts";
import { asFloat, asIndex, asInt, isIndex, stringOf } from "../convert.ts";
import { pyError, typeError, valueError } from "../errors.ts";
import { characterOf, formatFloat, formatInt, formatString } from "../format-spec.ts";
import { checkCharacters } from "../limits.ts";
import { formatField } from "../machine/helpers.ts";
import { getItem } from "../operators.ts";
import { settle } from "../outcome.ts";
import { intType, PyTuple, typeName, typeOf, type Value } from "../values.ts";

const DIRECTIVE = /%(?:\(([^)]*)\))?([-+ #0]*)(\*|\d*)(?:\.(\*|\d*))?[hlL]?(.?)/gsu;

export function* percentFormat(template: string, operand: Value): Task<string> {
  const args = operand instanceof PyTuple ? operand.items : [operand];
  const isMapping =
    !(operand instanceof PyTuple) && stringOf(operand) === undefined && typeOf(operand).lookup("__getitem__");
  let used = 0;
  const take = (): Value => {
    if (used === args.length) throw typeError("not enough arguments for format string");
    return args[used++];
  };
  let text = "";
  let end = 0;
  for (const match of template.matchAll(DIRECTIVE)) {
    const [whole, key, flags, writtenWidth, writtenPrecision, code] = match;
    text += template.slice(end, match.index);
    end = match.index + whole.length;
    if (whole === "%%") {
      text += "%";
      continue;
    }
    if (code === "") throw valueError("incomplete format");
    if (key !== undefined && !isMapping) throw typeError("format requires a mapping");
    const width = writtenWidth === "*" ? asIndex(take()) : Number(writtenWidth);
    const precision =
      writtenPrecision === "*"
        ? asIndex(take())
        : writtenPrecision === undefined
          ? undefined
          : Number(writtenPrecision);
    const value = key === undefined ? take() : yield* settle(getItem(operand, key));
    if (!"sracdiuoxXeEfFgG".includes(code)) {
      throw valueError(
        `unsupported format character '${code}' (0x${code.charCodeAt(0).toString(16)}) at index ${end - 1}`,
      );
    }
    text += yield* convert(value, code, width < 0 ? `${flags}-` : flags, Math.abs(width), precision);
    checkCharacters(text.length);
  }
  if (used < args.length && !isMapping)
    throw typeError("not all arguments converted during string formatting");
  return text + template.slice(end);
}

/** Does the work of one `%` directive with the equivalent format specification. */
function* convert(
  value: Value,
  code: string,
  flags: string,
  width: number,
  precision: number | undefined,
): Task<string> {
  const align = flags.includes("-") ? "<" : ">";
  const field = width || "";
  const places = precision === undefined ? "" : `.${precision}`;
  if (code === "c") return formatString(stringOf(value) ?? characterOf(asInt(value)), `${align}${field}`);
  if ("sra".includes(code))
    return yield* settle(formatField(value, code.charCodeAt(0), `${align}${field}${places}`));

  const options =
    (flags.includes("+") ? "+" : flags.includes(" ") ? " " : "") + (flags.includes("#") ? "#" : "");
  const layout = `${align === ">" && flags.includes("0") ? "0=" : align}${options}${field}`;
  if ("eEfFgG".includes(code)) return formatFloat(asFloat(value), `${layout}${places}${code}`);
  const isDecimal = "diu".includes(code);
  if (!(isDecimal ? typeOf(value).lookup("__int__") : isIndex(value))) {
    throw typeError(
      `%${code} format: ${isDecimal ? "a real number" : "an integer"} is required, not ${typeName(value)}`,
    );
  }
  const whole = asInt(yield* call(intType, [value]));
  const radix = isDecimal ? "d" : code;
  if (precision === undefined) return formatInt(whole, layout + radix);
  const digits = formatInt(whole, options + radix).replace(/(?<=^\W?(?:0[ox])?)[\da-f]+$/i, (run) =>
    run.padStart(precision, "0"),
  );
  return formatString(digits, `${align}${field}`);
}

const FIELD = /\{\{|\}\}|\{((?:[^{}]|\{[^{}]*\})*)\}|[{}]/g;

/** `str.format`, with the named fields looked up in `mapping`. */
export function* braceFormat(template: string, args: readonly Value[], mapping: Value): Task<string> {
  let automatic = 0;
  let isManual = false;

  function* resolve(path: string): Task<Value> {
    const [first, ...steps] = path.match(/^[^.[]*|\.[^.[]*|\[[^\]]*\]/g) as string[];
    let value: Value;
    if (/^\d*$/.test(first)) {
      if (first === "" && isManual)
        throw valueError("cannot switch from manual field specification to automatic field numbering");
      if (first !== "" && automatic > 0)
        throw valueError("cannot switch from automatic field numbering to manual field specification");
      isManual = first !== "";
      const index = isManual ? Number(first) : automatic++;
      if (index >= args.length)
        throw pyError("IndexError", `Replacement index ${index} out of range for positional args tuple`);
      value = args[index];
    } else value = yield* settle(getItem(mapping, first));
    for (const step of steps) {
      const key = step.slice(1, -1);
      if (step.startsWith(".")) value = yield* getAttribute(value, step.slice(1));
      else value = yield* settle(getItem(value, /^\d{1,15}$/.test(key) ? Number(key) : key));
    }
    return value;
  }

  function* fill(part: string): Task<string> {
    let text = "";
    let end = 0;
    for (const { 0: whole, 1: field, index } of part.matchAll(FIELD)) {
      text += part.slice(end, index);
      end = index + whole.length;
      if (whole.length === 1) throw valueError(`Single '${whole}' encountered in format string`);
      if (field === undefined) {
        text += whole[0];
        continue;
      }
      const [, path, conversion, specification = ""] =
        /^((?:[^!:[]|\[[^\]]*\]?)*)(?:!([^:]*))?(?::(.*))?$/s.exec(field) as string[];
      if (conversion !== undefined && !/^[rsa]$/.test(conversion))
        throw valueError(`Unknown conversion specifier ${conversion}`);
      const value = yield* resolve(path);
      text += yield* settle(formatField(value, conversion?.charCodeAt(0) ?? -1, yield* fill(specification)));
      checkCharacters(text.length);
    }
    return text + part.slice(end);
  }

  return yield* fill(template);
}
