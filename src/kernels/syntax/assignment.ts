import type { ExprNode } from "py-ast";
import { sameShape } from "#ir/shape.ts";
import { typeError, unsupported } from "#python/errors.ts";
import { assignArray, type Operand } from "../arrays/elementwise.ts";
import { asList, asOperand, isList, unpack } from "../arrays/sequences.ts";
import { CHEAP, christen, isWholeMemory, stored } from "../arrays/storage.ts";
import { partsOf, type Selection, selectionOf } from "../arrays/subscripts.ts";
import type { Compilation } from "../compilation.ts";
import { candidatesOf, read, type Slot, write } from "../flow/joins.ts";
import { joinedType } from "../numbers/compare.ts";
import { convert, convertTo } from "../numbers/convert.ts";
import { bitRangeOf, readBits, writeBits } from "../numbers/growing.ts";
import { shared } from "../numbers/ranges.ts";
import { BOOL, grows, INT64, isWhole, literal, settled, widthOf } from "../numbers/types.ts";
import {
  type ArrayValue,
  asNumber,
  isArray,
  type Numeric,
  phrase,
  type Slice,
  type Staged,
} from "../staged.ts";
import { evaluate, located } from "./expressions.ts";
import { type Frame, usageOf } from "./frame.ts";
import type { Node } from "./nodes.ts";
import { operate } from "./operators.ts";

function isArrayLike(value: Staged): boolean {
  return value.kind === "tuple" ? value.items.every(isArrayLike) : value.kind === "number" || isArray(value);
}

/** The value as a variable holds it, which is computed once however often it is used. */
export function held(c: Compilation, value: Staged, name: string): Staged {
  if (value.kind === "number") return shared(c, value, name);
  if (value.kind === "tuple") {
    if (value.isList && value.items.length > 0 && isArrayLike(value))
      return held(c, asList(asOperand(c, value)), name);
    return { ...value, items: value.items.map((item) => held(c, item, name)) };
  }
  if (!isArray(value)) return value;
  christen(value, name);
  const { node } = c.here.frame as Frame;
  const uses = (usageOf(node).mentions.get(name) ?? 0) - Number(usageOf(node).assigned.has(name));
  if (value.kind === "deferred" && value.cost > CHEAP && uses !== 1) stored(c, value);
  return value;
}

/** A number in the type that the variable has already. A literal settles only whether that is integer or float. */
function inFirstType(c: Compilation, slot: Slot, value: Numeric): Numeric {
  const earlier = candidatesOf(c.here.variables.get(slot)).filter((each) => each.kind === "number");
  if (earlier.length === 0) return value;
  const first = earlier.reduce((x, y) => ({ ...y, ...joinedType(c, x, y) }));
  const hasFraction = value.format.family === "float" || value.format.fraction > 0;
  if (first.weak && isWhole(first.format) && hasFraction) {
    c.warn(
      "keeps-first-type",
      `${slot.name} began as an integer and keeps that type, so this drops a fraction.`,
      "Start it as a float, such as 0.0.",
    );
  }
  if (!first.weak || first.format === BOOL) return convertTo(c, value, first);
  const { family } = value.format;
  if (family === first.format.family && widthOf(value.format) >= 32) return value;
  const isWide = family === "exact" && isWhole(first.format) && widthOf(value.format) > 33;
  return convert(c, value, isWide ? INT64 : settled(c, first), true);
}

/** What tells one array's elements from another's. */
function homeOf(value: Staged): unknown {
  if (value.kind === "deferred") return value.filled?.memory ?? value;
  return value.kind === "array" ? value.memory : undefined;
}

/** Whether the array is all of one of the kernel's own, which no variable but this one can see. */
function isPrivate(c: Compilation, slot: Slot, array: ArrayValue): boolean {
  if (array.kind === "array" && !(c.memories.allocated.has(array.memory) && isWholeMemory(array)))
    return false;
  const sees = (value: Staged): boolean =>
    value.kind === "tuple" ? value.items.some(sees) : homeOf(value) === homeOf(array);
  const isPointedTo = array.kind === "array" && c.memories.pointersTo(array.memory).length > 0;
  return (
    !isPointedTo &&
    ![...c.here.variables].some(([other, binding]) => other !== slot && candidatesOf(binding).some(sees))
  );
}

/** Stores an array into the one that the variable holds, if the dialect asks for that. */
function storesInPlace(c: Compilation, frame: Frame, slot: Slot, value: ArrayValue): boolean {
  const candidates = candidatesOf(c.here.variables.get(slot));
  const [current] = candidates;
  const isAlike = (each: Staged): boolean =>
    isArray(each) && homeOf(each) === homeOf(current) && sameShape(each.shape, value.shape);
  if (!current || !isArray(current) || !candidates.every(isAlike)) return false;
  if (!frame.references.has(slot.name)) {
    const losesFractions = isWhole(current.format) && !isWhole(value.format);
    if (value.kind !== "deferred" || losesFractions || !isPrivate(c, slot, current)) return false;
  }
  assignArray(c, stored(c, read(c, slot) as ArrayValue), value);
  return true;
}

function assignName(c: Compilation, name: string, value: Staged, isPlain: boolean): void {
  const frame = c.here.frame as Frame;
  const slot = frame.find(name);
  if (!slot) throw unsupported(`In a kernel, assigning to the outer variable '${name}'`);
  let bound = value;
  if (c.dialect.keepsTypes && !frame.isLibrary) {
    if (isPlain && isArray(value) && storesInPlace(c, frame, slot, value)) return;
    if (value.kind === "format" && value.format.family === "fixed")
      bound = literal({ format: value.format, weak: false }, 0);
    else if (value.kind === "number") bound = inFirstType(c, slot, value);
  }
  if (isArray(value)) frame.references.delete(name);
  write(c, slot, held(c, bound, name));
}

/** As a `for` does: the variable takes the value, whatever it held before. */
export function bind(c: Compilation, target: ExprNode, value: Staged): void {
  if (target.nodeType === "Name") write(c, c.here.frame?.find(target.id) as Slot, held(c, value, target.id));
  else if (target.nodeType !== "Tuple" && target.nodeType !== "List") assign(c, target, value);
  else
    for (const [index, item] of unpack(c, value, target.elts.length).entries())
      bind(c, target.elts[index], item);
}

export function assign(c: Compilation, target: ExprNode, value: Staged, isPlain = true): void {
  located(c, target, () => {
    if (target.nodeType === "Name") assignName(c, target.id, value, isPlain);
    else if (target.nodeType === "Tuple" || target.nodeType === "List") {
      for (const [index, item] of unpack(c, value, target.elts.length).entries())
        assign(c, target.elts[index], item, false);
    } else selection(c, target).write(asOperand(c, value));
  });
}

function selection(c: Compilation, target: ExprNode): Selection {
  if (target.nodeType !== "Subscript")
    throw unsupported(
      `In a kernel, assigning to ${target.nodeType === "Starred" ? "a starred name" : "an attribute"}`,
    );
  const { value: outer, slice } = target;
  const inner =
    outer.nodeType === "Subscript" && isArrayPart(c, outer)
      ? located(c, outer, () => selection(c, outer))
      : undefined;
  const container = inner ? inner.read() : evaluate(c, outer);
  const subscript = evaluate(c, slice);
  if (isArray(container)) return selectionOf(c, container, partsOf(subscript));
  if (!hasBits(c, container, subscript))
    throw typeError(`${phrase(container)} does not support item assignment in a kernel`, {
      hint:
        container.kind === "tuple" && container.isList
          ? "A list from outside the kernel is a constant. Make it a NumPy array."
          : undefined,
    });
  const range = bitRangeOf(c, container.format, subscript as Slice | Numeric);
  return {
    read: () => readBits(c, container, range),
    write(bits: Operand) {
      const whole = writeBits(c, container, range, asNumber(bits, "what is stored in a bit range"));
      if (inner) inner.write(whole);
      else assign(c, outer, whole);
    },
  };
}

/** Whether a chain of subscripts starts at a variable that holds an array. */
function isArrayPart(c: Compilation, node: ExprNode): boolean {
  return node.nodeType === "Subscript"
    ? isArrayPart(c, node.value)
    : node.nodeType === "Name" && isArray(evaluate(c, node));
}

export function hasBits(c: Compilation, container: Staged, subscript: Staged): container is Numeric {
  if (!c.dialect.isHardware || container.kind !== "number" || container.format.family === "float")
    return false;
  // On one of NumPy's integers, a lone index is likelier to be an index too many than a bit.
  return subscript.kind === "slice" || (subscript.kind === "number" && grows(container.format));
}

export function assignAugmented(c: Compilation, { target, op, value }: Node<"AugAssign">): void {
  const part = target.nodeType === "Name" ? undefined : located(c, target, () => selection(c, target));
  const current = part ? part.read() : evaluate(c, target);
  const result = operate(c, op.nodeType, current, evaluate(c, value));
  if (
    isArray(current) &&
    isArray(result) &&
    !c.dialect.keepsTypes &&
    isWhole(current.format) &&
    !isWhole(result.format)
  ) {
    throw typeError(
      `Cannot cast ufunc output from dtype('${result.format.name}') to dtype('${current.format.name}') with casting rule 'same_kind'`,
    );
  }
  if (part) located(c, target, () => part.write(result as Operand));
  else if (isArray(current) && !isList(result)) assignArray(c, stored(c, current), result as Operand);
  else assign(c, target, result);
}
