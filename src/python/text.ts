/** From Python values to text. */
import type { Task } from "#ir/task.ts";
import { invokeSpecial } from "./calls.ts";
import { stringOf } from "./convert.ts";
import { typeError } from "./errors.ts";
import { checkCharacters } from "./limits.ts";
import { andThen, isTask, type Outcome, settle } from "./outcome.ts";
import { currentRun, nested, perRun } from "./run.ts";
import { typeName, type Value } from "./values.ts";

export function* repr(value: Value): Task<string> {
  return yield* settle(textOf("__repr__", value));
}

export function* str(value: Value): Task<string> {
  return yield* settle(textOf("__str__", value));
}

/** `repr` or `str` with a fast path. */
export function textOf(method: "__repr__" | "__str__", value: Value): Outcome<string> {
  if (typeof value === "number") return String(value);
  if (typeof value === "string" && method === "__str__") return value;
  return specialText(method, [value]);
}

/** Python's `format`, with a fast path. */
export function formatted(value: Value, specification: string): Outcome<string> {
  if (specification === "" && (typeof value === "string" || typeof value === "number")) return String(value);
  return specialText("__format__", [value, specification]);
}

function specialText(method: string, args: Value[]): Outcome<string> {
  return andThen(invokeSpecial(method, args) ?? null, (result) => {
    const text = stringOf(result);
    if (text === undefined) throw typeError(`${method} returned non-string (type ${typeName(result)})`);
    return text;
  });
}

const beingShown = perRun(() => new Set<Value>());

/** The `repr` of each item of a container, or `undefined` if the container is inside itself. */
export function* reprItems(container: Value, items: readonly Value[]): Task<string[] | undefined> {
  const open = beingShown();
  if (open.has(container)) return undefined;
  open.add(container);
  try {
    const { machine } = currentRun();
    const parts: string[] = [];
    let length = 0;
    for (const item of items) {
      const outcome = textOf("__repr__", item);
      const part = isTask(outcome) ? yield* nested(outcome) : outcome;
      length += part.length;
      checkCharacters(length);
      parts.push(part);
      if (machine.tick()) yield;
    }
    return parts;
  } finally {
    open.delete(container);
  }
}

/** `repr` of a float: the shortest digits that read back as the same value. */
export function floatRepr(value: number): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "nan" : value > 0 ? "inf" : "-inf";
  if (value === 0) return Object.is(value, -0) ? "-0.0" : "0.0";
  const size = Math.abs(value);
  if (size < 1e-4 || size >= 1e16) return value.toExponential().replace(/(e[+-])(\d)$/, "$10$2");
  return Number.isInteger(value) ? `${value}.0` : String(value);
}
