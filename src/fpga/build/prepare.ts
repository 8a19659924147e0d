// Rewrites of the loop IR that no choice of pragmas changes, so that a sweep makes them once.
import { bool } from "#ir/dtype.ts";
import { withoutChecks } from "#ir/loops/checks.ts";
import * as e from "#ir/loops/expressions.ts";
import type { Element, Expression, Memory, Statement, Variable } from "#ir/loops/kernel.ts";
import { mapBlocks, rewrite, rewriteHead } from "#ir/loops/rewrite.ts";
import { contains, type Part, partsOf, walk } from "#ir/loops/walk.ts";
import type { SourceLoop } from "../design.ts";
import { NotHardware } from "../refusal.ts";
import type { Subject } from "../subject.ts";
import type { Target } from "../target.ts";
import { changesOf, isLoop, mentions, numberOf, varyingIn } from "./source.ts";

export interface Prepared {
  readonly subject: Subject;
  readonly target: Target;
  /** With no check, `fail` or `break`. */
  readonly body: readonly Statement[];
  /** For each loop that had a `break`, the variable that is true until it would have. */
  readonly running: ReadonlyMap<SourceLoop, Variable>;
  /** The arrays whose lengths follow from the arguments, with their lengths in the call. */
  readonly allocated: ReadonlyMap<Memory, number>;
}

/** Larger definitions stay behind their names, lest copies multiply. */
const MAX_INLINED_PARTS = 24;

function sizeOf(part: Part): number {
  return partsOf(part).reduce((size, inner) => size + sizeOf(inner), 1);
}

/** The variables that indices and bounds are made of, at first or second hand. */
function indexVariables(body: readonly Statement[]): Set<Part> {
  const wanted = new Set<Part>();
  const want = (x: Expression): void => walk(x, (part) => part.kind === "variable" && wanted.add(part));
  const definitions: (Statement & { kind: "let" | "assign" })[] = [];
  for (const statement of body) {
    walk(statement, (part) => {
      if (part.kind === "load" || part.kind === "store") want(e.position(part));
      if (part.kind === "for") [part.start, part.end].forEach(want);
      if (part.kind === "let") definitions.push(part);
    });
  }
  for (const { variable, value } of definitions.reverse()) if (wanted.has(variable)) want(value);
  return wanted;
}

/** Puts small definitions in place of their names, so that bounds and indices can be read at sight. */
function inlineDefinitions(body: readonly Statement[]): Statement[] {
  const changes: ReadonlySet<Part> = changesOf(body);
  const wanted = indexVariables(body);
  const definitions = new Map<Expression, Expression>();
  const rewriter = { expression: (x: Expression) => definitions.get(x) ?? x };
  const inline = (block: readonly Statement[]): Statement[] =>
    block.flatMap((original) => {
      const s = mapBlocks(rewriteHead(original, rewriter), inline);

      if (s.kind === "fail" || s.kind === "warn") return [];
      if (s.kind !== "let" || changes.has(s.variable) || !wanted.has(s.variable)) return [s];
      const varies = contains(s.value, (part) => part.kind === "load" || changes.has(part));
      if (varies || sizeOf(s.value) > MAX_INLINED_PARTS) return [s];
      definitions.set(s.variable, s.value);
      return [];
    });
  return inline(body);
}

function isSame(x: Part, y: Part): boolean {
  if (x === y) return true;
  if (x.kind === "literal" && y.kind === "literal") return x.value === y.value;
  if (!("operands" in x && "operands" in y) || x.operator !== y.operator || x.type !== y.type) return false;
  return x.operands.every((operand, at) => isSame(operand, y.operands[at]));
}

/** For each memory that a loop reads and writes at one element only, that element. */
function loneElements(loop: SourceLoop): Element[] {
  const varying = varyingIn(loop);
  const accesses = new Map<Memory, (Part & Element)[]>();
  walk(loop, (part) => {
    if ((part.kind !== "load" && part.kind !== "store") || !varying.has(part.view.memory)) return;
    const all = accesses.get(part.view.memory) ?? [];
    all.push(part);
    accesses.set(part.view.memory, all);
  });
  const head: Part[] = loop.kind === "for" ? [loop.start, loop.end] : [loop.condition];
  return [...accesses.values()].flatMap((all) => {
    const [{ view, indices }] = all;
    const position = e.position({ view, indices });
    const isLone = !mentions(position, varying) && all.every((other) => isSame(e.position(other), position));
    const isInHead = head.some((part) => mentions(part, new Set([view.memory])));
    return isLone && !isInHead && all.some(({ kind }) => kind === "load") ? [{ view, indices }] : [];
  });
}

/** Keeps the element in a variable for the length of the loop. */
function promote(loop: SourceLoop, element: Element): [before: Statement, SourceLoop, after: Statement] {
  const { memory } = element.view;
  const variable = e.variable(memory.name, memory.type);
  const assignments = (block: readonly Statement[]): Statement[] =>
    block.map((s) =>
      s.kind === "store" && s.view.memory === memory
        ? { kind: "assign", variable, value: s.value, at: s.at, within: s.within }
        : mapBlocks(s, assignments),
    );
  const expression = (x: Expression): Expression =>
    x.kind === "load" && x.view.memory === memory ? variable : x;
  const origin = { at: loop.at, within: loop.within };
  return [
    { kind: "let", variable, value: e.load(element.view, ...element.indices), ...origin },
    { ...loop, body: assignments(rewrite(loop.body, { expression })) },
    { kind: "store", ...element, value: variable, ...origin },
  ];
}

/** Unless `always`, only where the element has just been stored, so that it needs no load. */
function promoteElements(block: readonly Statement[], always: boolean): Statement[] {
  return block.flatMap((original, place) => {
    let s = original;
    const [before, after]: Statement[][] = [[], []];
    for (const element of isLoop(s) ? loneElements(s) : []) {
      const isStored = block
        .slice(0, place)
        .some(
          (t) =>
            t.kind === "store" &&
            t.view.memory === element.view.memory &&
            isSame(e.position(t), e.position(element)),
        );
      if (!always && !isStored) continue;
      const [load, loop, store] = promote(s as SourceLoop, element);
      s = loop;
      before.push(load);
      after.push(store);
    }
    return [...before, mapBlocks(s, (inner) => promoteElements(inner, always)), ...after];
  });
}

function breaks(s: Statement): boolean {
  return s.kind === "break" || (s.kind === "if" && [...s.body, ...s.otherwise].some(breaks));
}

function removeBreaks(
  block: readonly Statement[],
  running: Map<SourceLoop, Variable>,
  flag?: Variable,
): Statement[] {
  const kept: Statement[] = [];
  for (const [place, s] of block.entries()) {
    if (isLoop(s)) {
      const own = s.body.some(breaks) ? e.variable("running", bool) : undefined;
      const loop = { ...s, body: removeBreaks(s.body, running, own) };
      if (own) {
        running.set(loop, own);
        kept.push({ kind: "let", variable: own, value: e.literal(bool, 1), at: s.at, within: s.within });
      }
      kept.push(loop);
    } else if (flag && s.kind === "break") {
      return [
        ...kept,
        { kind: "assign", variable: flag, value: e.literal(bool, 0), at: s.at, within: s.within },
      ];
    } else kept.push(mapBlocks(s, (inner) => removeBreaks(inner, running, flag)));
    if (flag && breaks(s)) {
      const body = removeBreaks(block.slice(place + 1), running, flag);
      return [...kept, { kind: "if", condition: flag, body, otherwise: [], at: s.at, within: s.within }];
    }
  }
  return kept;
}

/** Gives each array that is sized as the kernel runs the room that it has in the call. */
function removeAllocations(
  block: readonly Statement[],
  known: Map<Variable, number | bigint>,
  changes: ReadonlySet<Part>,
  allocated: Map<Memory, number>,
): Statement[] {
  return block.flatMap((s) => {
    if (s.kind === "point")
      throw new NotHardware(
        "In hardware, a name cannot move from one array to another. Copy with `a[:] = b` instead.",
        s.at,
      );
    if (s.kind === "let" && !changes.has(s.variable)) known.set(s.variable, numberOf(s.value, known));
    if (s.kind !== "allocate")
      return mapBlocks(s, (inner) => removeAllocations(inner, known, changes, allocated));
    const length = numberOf(s.length, known);
    if (Number.isNaN(length))
      throw new NotHardware("In hardware, the size of an array cannot depend on data.", s.at);
    allocated.set(s.memory, Math.max(length, allocated.get(s.memory) ?? 0));
    return [];
  });
}

export function prepare(subject: Subject, target: Target): Prepared {
  const inlined = inlineDefinitions(withoutChecks(subject.kernel).body);
  const allocated = new Map<Memory, number>();
  const plain = removeAllocations(inlined, new Map(subject.scalars), changesOf(inlined), allocated);
  const running = new Map<SourceLoop, Variable>();
  const body = removeBreaks(promoteElements(plain, target.costs.habits.promotesElements), running);
  return { subject, target, body, running, allocated };
}
