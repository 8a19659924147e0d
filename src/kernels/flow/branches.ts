import { contains } from "#ir/loops/walk.ts";
import { type Compilation, flatten, type Place } from "../compilation.ts";
import { select } from "../numbers/compare.ts";
import { constantOf } from "../numbers/types.ts";
import { NONE, type Numeric, type Staged } from "../staged.ts";
import { exitHere, Join, read, type Slot, UNREAD, write } from "./joins.ts";

/** Gives the variables that nothing will read after an arm, because it has left its function. */
type Unread = (arm: Place) => (slot: Slot) => boolean;

/** The arms in the order of the source. */
function armsOf(c: Compilation, { implies }: Numeric): Place[] {
  return [1, 0].map((outcome) => c.fork({ facts: [...c.here.facts, ...(implies?.[outcome] ?? [])] }));
}

/** An `if`. Only the arm that is taken is compiled when the condition is a constant. */
export function branch(
  c: Compilation,
  condition: Numeric,
  body: () => void,
  otherwise: () => void,
  unread?: Unread,
): void {
  const known = constantOf(condition);
  if (known !== undefined) {
    (known ? body : otherwise)();
    return;
  }
  const [arms, age] = [armsOf(c, condition), c.sizes.age];
  c.visit(arms[0], body);
  c.visit(arms[1], otherwise);
  rejoin(c, condition, arms, age, unread);
}

function rejoin(
  c: Compilation,
  condition: Numeric,
  arms: readonly Place[],
  age: number,
  unread?: Unread,
  isChoice = false,
): void {
  const { here, origin } = c;
  const start = c.mark();
  const [body, otherwise] = arms.map(({ block }) => block);
  here.block.push(() => ({
    kind: "if",
    ...origin,
    condition: condition.code,
    body: flatten(body),
    otherwise: flatten(otherwise),
    isChoice,
  }));
  const live = arms.filter((arm) => !arm.isDead);
  here.isDead = live.length === 0;
  if (live.length === 1) here.facts = live[0].facts;
  const paths = live.map((arm) => ({ arm, exit: c.visit(arm, () => exitHere(c)), isUnread: unread?.(arm) }));
  for (const slot of new Set(live.flatMap((arm) => [...arm.variables.keys()]))) {
    const before = here.variables.get(slot);
    if (live.every((arm) => arm.variables.get(slot) === before)) continue;
    const join = new Join(slot.name, start, age);
    for (const { arm, exit, isUnread } of paths)
      join.inputs.push({ binding: isUnread?.(slot) ? UNREAD : arm.variables.get(slot), exit });
    write(c, slot, join);
  }
}

/** A conditional expression. Where both arms are plain arithmetic, it needs no branch. */
export function choose(
  c: Compilation,
  condition: Numeric,
  first: () => Staged,
  second: () => Staged,
): Staged {
  const known = constantOf(condition);
  if (known !== undefined) return (known ? first : second)();
  const [arms, age] = [armsOf(c, condition), c.sizes.age];
  const [x, y] = [c.visit(arms[0], first), c.visit(arms[1], second)];
  // A load may be in bounds only because of the condition.
  const isHarmless = ({ block, variables }: Place): boolean =>
    flatten(block).every(
      (s) => s.kind === "let" && !(condition.implies && contains(s, ({ kind }) => kind === "load")),
    ) && [...variables].every(([slot, binding]) => c.here.variables.get(slot) === binding);
  if (x.kind === "number" && y.kind === "number" && arms.every(isHarmless)) {
    c.here.block.push(arms[0].block, arms[1].block);
    return select(c, condition, x, y);
  }
  const slot = { name: "choice" };
  arms[0].variables.set(slot, x);
  arms[1].variables.set(slot, y);
  rejoin(c, condition, arms, age, undefined, true);
  const chosen = c.here.isDead ? NONE : read(c, slot);
  c.here.variables.delete(slot);
  return chosen;
}
