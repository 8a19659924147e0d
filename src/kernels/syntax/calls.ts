// Every call is inlined, and so specialised to its arguments.

import type { Pragma } from "#ir/loops/pragmas.ts";
import { pyError, typeError, unsupported } from "#python/errors.ts";
import { Signature } from "#python/signature.ts";
import { parametersOf } from "#python/syntax/scopes.ts";
import { PyTuple, type Value } from "#python/values.ts";
import { elementwise } from "../arrays/elementwise.ts";
import type { Compilation } from "../compilation.ts";
import { candidatesOf, read, type Slot, UNREAD, write } from "../flow/joins.ts";
import { callLibrary } from "../library/table.ts";
import { not } from "../numbers/compare.ts";
import { convert } from "../numbers/convert.ts";
import { constant, constantOf, literal } from "../numbers/types.ts";
import { type Closure, isNone, NONE, type Numeric, phrase, type Staged, tuple } from "../staged.ts";
import { held } from "./assignment.ts";
import { evaluate } from "./expressions.ts";
import { Frame, usageOf } from "./frame.ts";
import type { FunctionNode, Node } from "./nodes.ts";
import { execute } from "./statements.ts";

export type Keywords = ReadonlyMap<string, Staged>;

/** A function such as `map` may well be inside itself, but not this often. */
const MAX_REENTRIES = 4;

export function closureOf(c: Compilation, node: FunctionNode): Closure {
  const outer = c.here.frame;
  if (outer) outer.isCaptured = true;
  const defaults = parametersOf(node.args).flatMap(({ node: { arg }, initial }) =>
    initial ? [[arg, evaluate(c, initial)] as const] : [],
  );
  return {
    kind: "closure",
    name: "name" in node ? node.name : "<lambda>",
    node,
    outer,
    defaults: new Map(defaults),
    dialect: c.dialect,
  };
}

/** One value for each parameter, by Python's rules. Its binder is given numbers that stand for the values. */
export function bindArguments(
  name: string,
  signature: Signature,
  defaults: ReadonlyMap<string, Staged | undefined>,
  args: readonly Staged[],
  keywords: Keywords,
): Staged[] {
  if (signature.parameters.some(({ kind }) => kind === "var-keyword"))
    throw unsupported(`In a kernel, the ** parameter of ${name}()`);
  const pool: (Staged | undefined)[] = [];
  const token = (value: Staged | undefined): number => pool.push(value) - 1;
  const tokens = (named: typeof defaults): Map<string, Value> =>
    new Map([...named].map(([key, value]) => [key, token(value)]));
  const slots: Value[] = [];
  signature.bind(
    name,
    tokens(defaults),
    args.map(token),
    keywords.size > 0 ? tokens(keywords) : undefined,
    slots,
  );
  const valueAt = (slot: Value): Staged =>
    slot instanceof PyTuple ? tuple(slot.items.map(valueAt)) : (pool[slot as number] as Staged);
  return slots.map(valueAt);
}

/** Only a call that is a whole statement may be one that never returns. */
export function call(
  c: Compilation,
  callee: Staged,
  args: readonly Staged[],
  keywords: Keywords = new Map(),
  isStatement = false,
): Staged {
  if (callee.kind === "builtin")
    return (
      callee.body?.(...args) ??
      callLibrary(c, callee.name, callee.receiver ? [callee.receiver, ...args] : args, keywords)
    );
  if (callee.kind === "format" || (callee.kind === "number" && callee.format.family === "fixed")) {
    const { format, weak = false } = callee;
    if (args.length > 1 || keywords.size > 0)
      throw typeError(`${format.name}() takes one argument, by position`);
    return args.length > 0
      ? elementwise(c, args, (x) => convert(c, x, format, weak))
      : literal({ format, weak }, 0);
  }
  if (callee.kind !== "closure") throw typeError(`${phrase(callee)} cannot be called in a kernel`);
  const { name, node, defaults } = callee;
  const signature = new Signature(
    parametersOf(node.args).map(({ node: { arg }, kind }) => ({ name: arg, kind })),
  );
  const values = bindArguments(name, signature, defaults, args, keywords);
  const isLibrary = callee.outer instanceof Frame ? callee.outer.isLibrary : !callee.outer;
  const within = { name, at: c.here.at, caller: c.here.within, pragmas: [] as Pragma[] };
  const emitted = c.here.block.length;
  const isOwn = !isLibrary && node.nodeType === "FunctionDef";
  const result = c.with(isOwn ? { within, pragmas: within.pragmas } : {}, () => enter(c, callee, values));
  // Statements carry their function's pragmas. With none, what it says of arrays and ports passes to the caller.
  if (c.here.block.length === emitted)
    c.here.pragmas.push(...within.pragmas.filter((pragma) => "memory" in pragma || "port" in pragma));
  if (c.here.isDead && !isStatement) throw c.raised ?? typeError(`${name}() never returns`);
  return result;
}

/** Compiles a function's body, given a value for each parameter. */
export function enter(
  c: Compilation,
  { name, node, outer, dialect }: Closure,
  values: readonly Staged[],
): Staged {
  let reentries = 0;
  for (let active = c.here.frame; active; active = active.caller) reentries += Number(active.node === node);
  if (reentries === MAX_REENTRIES)
    throw pyError("RecursionError", `a kernel cannot be recursive, but ${name}() calls itself`, {
      hint: "Write it as a loop.",
    });
  const { assigned, nonlocal } = usageOf(node);
  const parameters = parametersOf(node.args).map(({ node: { arg } }) => arg);
  const frame = new Frame(node, outer, c.here.frame, [
    ...parameters,
    ...[...assigned].filter((each) => !nonlocal.has(each)),
  ]);
  // A helper from outside may be ordinary Python, in which assigning to a parameter leaves the caller's array.
  if (dialect) for (const parameter of parameters) frame.references.add(parameter);
  const result = c.with({ frame, dialect: dialect ?? c.dialect }, () => {
    for (const [index, parameter] of parameters.entries())
      write(c, frame.find(parameter) as Slot, held(c, values[index], parameter));
    return node.nodeType === "Lambda" ? evaluate(c, node.body) : runBody(c, frame, node);
  });
  for (const slot of [frame.returned, frame.result, ...(frame.isCaptured ? [] : frame.slots.values())])
    c.here.variables.delete(slot);
  return result;
}

function runBody(c: Compilation, frame: Frame, { name, body }: Node<"FunctionDef">): Staged {
  write(c, frame.returned, constant(c, false));
  write(c, frame.result, UNREAD);
  execute(c, body);
  if (c.here.isDead || candidatesOf(c.here.variables.get(frame.result)).every(isNone)) return NONE;
  const returned = read(c, frame.returned) as Numeric;
  if (constantOf(returned) !== 1n)
    c.failIf(not(returned).code, "TypeError", {
      message: `${name}() reached its end without returning a value`,
      hint: "In a kernel, a function that returns a value on one path must do so on all.",
    });
  return read(c, frame.result);
}
