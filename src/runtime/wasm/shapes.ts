// Which loops and branches are worth writing in some other way than they stand.
import type { ForLoop, Statement } from "#ir/loops/kernel.ts";
import { contains, type Part } from "#ir/loops/walk.ts";

/** The most parts that all the turns of an unrolled loop may have, the body of a tight one, and a cheap branch. */
const [MAX_UNROLLED, MAX_TIGHT, MAX_CHEAP] = [400, 60, 24];

export function isLoop(part: Part): boolean {
  return part.kind === "for" || part.kind === "while";
}

export function hasLoop(block: readonly Statement[]): boolean {
  return block.some((s) => contains(s, isLoop));
}

/** Whether it has at most so many parts, none of which is refused. */
function isSmall(block: readonly Statement[], most: number, isRefused: (part: Part) => boolean): boolean {
  let parts = 0;
  return !block.some((s) => contains(s, (part) => ++parts > most || isRefused(part)));
}

const isJump = (part: Part): boolean => isLoop(part) || part.kind === "break";

/** The values of its counter, if they are constants and the loop is small enough to unroll in full. */
export function shortRangeOf({ start, end, step, body }: ForLoop): number[] | undefined {
  if (start.kind !== "literal" || end.kind !== "literal") return undefined;
  const trips = Math.max(0, Math.ceil((Number(end.value) - Number(start.value)) / step));
  if (trips > MAX_UNROLLED || !isSmall(body, MAX_UNROLLED / trips, isJump)) return undefined;
  return Array.from({ length: trips }, (_, turn) => Number(start.value) + turn * step);
}

/** Whether counting is a large share of its work. */
export function isTight({ step, body }: ForLoop): boolean {
  return step === 1 && isSmall(body, MAX_TIGHT, isJump);
}

function breaks(s: Statement): boolean {
  return s.kind === "break" || (s.kind === "if" && [...s.body, ...s.otherwise].some(breaks));
}

/** Whether it may run long, and has no inner nest to make a function of. */
export function isLongAndShallow(loop: ForLoop): boolean {
  const isNest = (part: Part): boolean => "body" in part && isLoop(part) && hasLoop(part.body);
  const hasNest = loop.body.some((s) => contains(s, isNest));
  return loop.step === 1 && !hasNest && !shortRangeOf(loop) && !loop.body.some(breaks);
}

/** Whether it only sets integers, so quickly that doing both arms beats guessing which is taken. */
export function isCheap(arms: readonly Statement[]): boolean {
  const isCostly = (part: Part): boolean =>
    "type" in part
      ? part.kind === "load" ||
        part.type.kind === "float" ||
        (part.kind === "binary" && /div|rem|mod/i.test(part.operator))
      : part.kind !== "let" && part.kind !== "assign";
  return isSmall(arms, MAX_CHEAP, isCostly);
}
