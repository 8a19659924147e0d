/**
 * The loop IR can only `break`. So `return` and `continue` set a flag, and the statements after them are put
 * under an `if`. Where the flag is a constant on each path, which is usual, nothing is left of it.
 */
import type { ExprNode, StmtNode } from "py-ast";
import type { Expression } from "#ir/loops/kernel.ts";
import { type ExceptionName, exceptionTypes, pyError, unsupported } from "#python/errors.ts";
import { spanOf } from "#python/syntax/parse.ts";
import { fillIn } from "#runtime/wasm/services.ts";
import { sequenceOf } from "../arrays/sequences.ts";
import type { Compilation, Place } from "../compilation.ts";
import { branch } from "../flow/branches.ts";
import { candidatesOf, read, type Slot, UNREAD, write } from "../flow/joins.ts";
import { type Loop, loop, upTo } from "../flow/loops.ts";
import { not } from "../numbers/compare.ts";
import { convert } from "../numbers/convert.ts";
import { constant, constantOf, FLOAT64, integer } from "../numbers/types.ts";
import { addPragma } from "../pragmas.ts";
import type { Size } from "../sizes.ts";
import { NONE, type Numeric, type Staged } from "../staged.ts";
import { assign, assignAugmented, bind } from "./assignment.ts";
import { closureOf } from "./calls.ts";
import { evaluate, evaluateCall, located, test } from "./expressions.ts";
import { type Enclosing, type Frame, usageOf } from "./frame.ts";
import type { Node } from "./nodes.ts";

const nothing = (): void => {};
const frameOf = (c: Compilation): Frame => c.here.frame as Frame;

const REFUSED: Readonly<Record<string, string>> = { ClassDef: "class", ImportFrom: "import", Delete: "del" };

/** A flag's value, if all paths agree on it. */
function known(place: Place, flag: Slot): boolean | undefined {
  const values = new Set(
    candidatesOf(place.variables.get(flag)).map((value) => constantOf(value as Numeric)),
  );
  return values.size === 1 && !values.has(undefined) ? values.has(1n) : undefined;
}

function flagOf(c: Compilation, flag: Slot): Numeric {
  const value = known(c.here, flag);
  return value === undefined ? (read(c, flag) as Numeric) : constant(c, value);
}

function fork(c: Compilation, condition: Numeric, body: () => void, otherwise: () => void): void {
  const { returned, slots, isCaptured } = frameOf(c);
  const isUnread =
    (arm: Place) =>
    (slot: Slot): boolean =>
      !isCaptured && slots.get(slot.name) === slot && known(arm, returned) === true;
  branch(c, condition, body, otherwise, isUnread);
}

/** Goes on only where the flag is not set. */
function unless(c: Compilation, flag: Slot, onSet: () => void, goOn: () => void): void {
  const arm = (value: boolean, run: () => void) => (): void => {
    write(c, flag, constant(c, value));
    run();
  };
  fork(c, not(flagOf(c, flag)), arm(false, goOn), arm(true, onSet));
}

function leaves(block: readonly StmtNode[]): boolean {
  const last = block.at(-1);
  if (last?.nodeType === "If") return leaves(last.body) && leaves(last.orelse);
  return last?.nodeType === "Return" || last?.nodeType === "Continue";
}

/** Whether an `if`, or the last of its `elif`s, is the only way on to the statements after it. */
function guards({ body, orelse }: Node<"If">): boolean {
  const [next] = orelse;
  return leaves(body) && (!next || (orelse.length === 1 && next.nodeType === "If" && guards(next)));
}

export function execute(c: Compilation, block: readonly StmtNode[]): void {
  const frame = frameOf(c);
  const flag = frame.loop?.skipped ?? frame.returned;
  for (const [index, node] of block.entries()) {
    if (c.here.isDead) return;
    if (known(c.here, flag) !== false) {
      unless(c, flag, nothing, () => execute(c, block.slice(index)));
      return;
    }
    const isGuard = node.nodeType === "If" && guards(node);
    const at = frame.isLibrary ? undefined : spanOf(node);
    c.with(at ? { at, statement: at } : {}, () =>
      executeOne(c, isGuard ? { ...node, orelse: [...node.orelse, ...block.slice(index + 1)] } : node),
    );
    if (isGuard) return;
  }
}

function executeOne(c: Compilation, node: StmtNode): void {
  const frame = frameOf(c);
  switch (node.nodeType) {
    case "Expr": {
      const { value } = node;
      if (value.nodeType === "Call") located(c, value, () => evaluateCall(c, value, true));
      else evaluate(c, value);
      break;
    }
    case "Assign": {
      const value = evaluate(c, node.value);
      for (const target of node.targets) assign(c, target, value);
      break;
    }
    case "AnnAssign":
      if (node.value) assign(c, node.target, evaluate(c, node.value));
      break;
    case "AugAssign":
      assignAugmented(c, node);
      break;
    case "If":
      fork(
        c,
        test(c, node.test),
        () => execute(c, node.body),
        () => execute(c, node.orelse),
      );
      break;
    case "For":
      executeFor(c, node);
      break;
    case "While":
      executeLoop(c, node, undefined, (_, leave) => branch(c, not(test(c, node.test)), leave, nothing));
      break;
    case "Break":
      write(c, (frame.loop as Enclosing).broke, constant(c, true));
      (frame.loop as Enclosing).leave();
      break;
    case "Continue":
      write(c, (frame.loop as Enclosing).skipped, constant(c, true));
      break;
    case "Return":
      write(c, frame.result, node.value ? evaluate(c, node.value) : NONE);
      write(c, frame.returned, constant(c, true));
      frame.loop?.leave();
      break;
    case "FunctionDef":
      for (const decorator of node.decorator_list) checkDecorator(c, decorator);
      write(c, frame.find(node.name) as Slot, closureOf(c, node));
      break;
    case "Assert":
      c.when(not(test(c, node.test)).code, () => fail(c, "AssertionError", node.msg), true);
      break;
    case "Raise":
      raise(c, node.exc);
      break;
    case "Global":
      if (!node.names.some((name) => frame.slots.has(name))) break;
      throw pyError("NotImplementedError", "a kernel cannot assign to a global variable", {
        hint: "Keep state in a module-level array, and store into its elements.",
      });
    case "Pass":
    case "Nonlocal":
    case "Comment":
      break;
    default:
      throw unsupported(`In a kernel, '${REFUSED[node.nodeType] ?? node.nodeType.toLowerCase()}'`);
  }
}

/** Inside a kernel every function is compiled already. */
function checkDecorator(c: Compilation, node: ExprNode): void {
  const decorator = evaluate(c, node);
  if (decorator.kind !== "builtin" || decorator.name !== "parakeet.jit")
    throw unsupported("In a kernel, a decorator");
}

function fail(c: Compilation, exception: ExceptionName, text: ExprNode | undefined): void {
  const values: Expression[] = [];
  const numbers: number[] = [];
  const shown = (value: Staged): string => {
    if (value.kind === "number") {
      const real = convert(c, value, FLOAT64);
      numbers.push(Number(constantOf(real) ?? (value.size && c.sizes.peek(value.size))));
      return `{${values.push(real.code) - 1}}`;
    }
    if (value.kind === "tuple")
      return `(${value.items.map(shown).join(", ")}${value.items.length === 1 ? "," : ""})`;
    return value.kind === "format"
      ? value.format.name
      : value.kind === "constant" && typeof value.value === "string"
        ? value.value
        : "...";
  };
  const parts = text?.nodeType === "JoinedStr" ? text.values : text ? [text] : [];
  const message = parts
    .map((part) => shown(evaluate(c, part.nodeType === "FormattedValue" ? part.value : part)))
    .join("");
  c.report("fail", exception, { message, values });
  c.raised = pyError(exception, fillIn(message, numbers), { at: c.here.at });
}

function raise(c: Compilation, node: ExprNode | undefined): void {
  const [type, text] = node?.nodeType === "Call" ? [node.func, node.args[0]] : [node];
  if (type?.nodeType !== "Name" || !Object.hasOwn(exceptionTypes, type.id))
    throw unsupported("In a kernel, raising anything but a built-in exception");
  fail(c, type.id as ExceptionName, text);
  c.here.isDead = true;
}

function executeFor(c: Compilation, node: Node<"For">): void {
  const iterable = evaluate(c, node.iter);
  const sequence = located(c, node.iter, () => sequenceOf(c, iterable));
  const name = node.target.nodeType === "Name" && sequence.range ? node.target.id : "i";
  const range = sequence.range ? { ...sequence.range, name } : upTo(sequence.length());
  executeLoop(c, node, range, (index) => {
    for (const { text, at } of sequence.directives ?? []) c.with({ at }, () => addPragma(c, text));
    bind(c, node.target, sequence.range ? integer(c, index) : sequence.item(index));
  });
}

function executeLoop(
  c: Compilation,
  node: Node<"For"> | Node<"While">,
  range: Loop["range"],
  begin: (index: Size, leave: () => void) => void,
): void {
  const frame = frameOf(c);
  const { assigned, subscripted, kinds } = usageOf(node);
  const [skipped, broke, outer] = [{ name: "skipped" }, { name: "broke" }, frame.loop];
  const holdsNumber = (slot: Slot): boolean => candidatesOf(c.here.variables.get(slot))[0]?.kind === "number";
  const slotsOf = (names: Iterable<string>): Slot[] => [...names].flatMap((name) => frame.find(name) ?? []);
  const returns = kinds.has("Return") ? [frame.returned, frame.result] : [];
  const carried = [
    ...slotsOf(assigned),
    ...slotsOf(subscripted).filter(holdsNumber),
    ...frame.sharedSlots(),
    ...returns,
    broke,
  ];
  write(c, broke, constant(c, false));
  let endsItself = range !== undefined;
  loop(c, { range, carried }, (index, leave) => {
    frame.loop = { leave, skipped, broke };
    // No turn begins after any of these has been set.
    for (const flag of [skipped, broke, frame.returned]) write(c, flag, constant(c, false));
    write(c, frame.result, UNREAD);
    begin(index, () => {
      endsItself = true;
      leave();
    });
    execute(c, node.body);
  });
  frame.loop = outer;
  if (!endsItself && !kinds.has("Break")) write(c, frame.returned, constant(c, true));
  if (!c.here.isDead) {
    const orElse = (): void => unless(c, broke, nothing, () => execute(c, node.orelse));
    if (node.orelse.length > 0 || (outer && returns.length > 0))
      unless(c, frame.returned, outer?.leave ?? nothing, node.orelse.length > 0 ? orElse : nothing);
  }
  c.here.variables.delete(broke);
}
