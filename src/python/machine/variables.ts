/** The slower ways to reach a variable, and the errors for a missing one. */
import { type PyException, pyError, unsupported } from "../errors.ts";
import { Cell } from "../functions.ts";
import { currentRun } from "../run.ts";
import { hasUpstream } from "../upstream.ts";
import type { Namespace, Value } from "../values.ts";
import type { Frame } from "./frame.ts";

/** The frame whose instruction called the current helper. */
export function runningFrame(): Frame {
  return currentRun().machine.top as Frame;
}

/** A snapshot of a function's variables, or the live namespace of a class body or module. */
export function localsOf({ code, registers, namespace, globals }: Frame): Namespace {
  if (namespace || code.node.nodeType === "Module") return namespace ?? globals;
  const locals: Namespace = new Map();
  for (const [name, register] of code.variables) {
    const held = registers[register];
    const value = held instanceof Cell ? held.value : held;
    if (value !== undefined && !name.startsWith(".")) locals.set(name, value);
  }
  return locals;
}

/** What people mean by names that they forgot to import. */
const CUSTOMARY_IMPORTS = new Map([
  ["np", "numpy as np"],
  ["pm", "pymoose as pm"],
  ["plt", "matplotlib.pyplot as plt"],
]);

export function loadBuiltin(name: string): Value {
  const { builtins, machine } = currentRun();
  const value = builtins.get(name);
  if (value !== undefined) return value;
  if (hasUpstream("builtins", name)) throw unsupported(`The built-in ${name}`, "NameError");

  const frames = [...machine.userFrames()].slice(0, 3);
  const visible = frames.slice(0, frames.findIndex(({ code }) => !code.isInline) + 1);
  const candidates = (): string[] => [
    ...visible.flatMap((frame) => [...localsOf(frame).keys(), ...frame.globals.keys()]),
    ...builtins.keys(),
  ];
  const module = CUSTOMARY_IMPORTS.get(name) ?? (hasUpstream("", name) && name.length > 1 ? name : undefined);
  const details = module
    ? { hint: `Did you forget to import ${module}?` }
    : { misspelt: { name, candidates } };
  const error = pyError("NameError", `name '${name}' is not defined`, details);
  error.attributes.set("name", name);
  throw error;
}

export function unboundVariable(frame: Frame, name: string): PyException {
  if (frame.code.freeNames.includes(name)) {
    const message = `cannot access free variable '${name}' where it is not associated with a value in enclosing scope`;
    return pyError("NameError", message);
  }
  const message = `cannot access local variable '${name}' where it is not associated with a value`;
  const hint = `The function assigns to ${name}, which makes it local. To use the module's, declare "global ${name}".`;
  return pyError("UnboundLocalError", message, frame.globals.has(name) ? { hint } : {});
}

export function loadClassName(name: string): Value {
  const { namespace, globals } = runningFrame();
  const holder = namespace?.has(name) ? namespace : globals;
  return holder.has(name) ? (holder.get(name) as Value) : loadBuiltin(name);
}

export function storeClassName(name: string, value: Value): undefined {
  runningFrame().namespace?.set(name, value);
}

export function deleteName(home: "register" | "cell" | "namespace" | "global", name: string): undefined {
  const { code, registers, namespace, globals } = runningFrame();
  const register = code.variables.get(name) as number;
  if (home === "register") registers[register] = undefined;
  else if (home === "cell") (registers[register] as Cell).value = undefined;
  else if (!(home === "global" ? globals : namespace)?.delete(name)) {
    throw pyError("NameError", `name '${name}' is not defined`);
  }
}
