// Rewrites of the loop IR that no choice of pragmas changes, so that a sweep makes them once.
import { bool } from "#ir/dtype.ts";
import { withoutChecks } from "#ir/loops/checks.ts";
import * as e from "#ir/loops/expressions.ts";
import type { Element, Expression, Inlined, Memory, Statement, Variable } from "#ir/loops/kernel.ts";
import { mapBlocks, rewrite, rewriteHead } from "#ir/loops/rewrite.ts";
import { contains, type Part, partsOf, walk } from "#ir/loops/walk.ts";
import type { Habits } from "../costs/table.ts";
import type { SourceLoop } from "../design.ts";
import { NotHardware } from "../refusal.ts";
import type { Subject } from "../subject.ts";
import type { Target } from "../target.ts";
import { modulesIn } from "./modules.ts";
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
  /** Variables that spare a loop the loads of an element, unless it is pipelined. */
  readonly mirrored: ReadonlyMap<Variable, Element>;
  /** The calls that are not inlined. */
  readonly modules: ReadonlySet<Inlined>;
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

/** Keeps the element in the variable for the length of the loop. With `keepsStores`, the memory follows it. */
function promote(
  loop: SourceLoop,
  { memory }: Element["view"],
  variable: Variable,
  keepsStores: boolean,
): SourceLoop {
  const assignments = (block: readonly Statement[]): Statement[] =>
    block.flatMap((s): Statement[] => {
      if (s.kind !== "store" || s.view.memory !== memory) return [mapBlocks(s, assignments)];
      const assignment: Statement = { kind: "assign", variable, value: s.value, at: s.at, within: s.within };
      return keepsStores ? [s, assignment] : [assignment];
    });
  const expression = (x: Expression): Expression =>
    x.kind === "load" && x.view.memory === memory ? variable : x;
  return { ...loop, body: assignments(rewrite(loop.body, { expression })) };
}

function promoteElements(
  block: readonly Statement[],
  promotes: Habits["promotes"],
  mirrored: Map<Variable, Element>,
): Statement[] {
  const kept: Statement[] = [];
  for (let s of block) {
    const after: Statement[] = [];
    for (const element of isLoop(s) ? loneElements(s) : []) {
      const { view, indices } = element;
      const place = kept.findLastIndex((t) =>
        contains(t, (part) => "view" in part && part.view.memory === view.memory),
      );
      const last = kept[place];
      const isStored =
        last?.kind === "store" &&
        isSame(e.position(last), e.position(element)) &&
        last.view.memory === view.memory;
      if (promotes === "loads" && !isStored) continue;
      const variable = e.variable(view.memory.name, view.memory.type);
      const origin = { at: s.at, within: s.within };
      if (promotes === "all" && isStored)
        kept[place] = { kind: "let", variable, value: last.value, ...origin };
      else kept.push({ kind: "let", variable, value: e.load(view, ...indices), ...origin });
      s = promote(s as SourceLoop, view, variable, promotes === "loads");
      if (promotes === "loads") mirrored.set(variable, element);
      else after.push({ kind: "store", ...element, value: variable, ...origin });
    }
    kept.push(
      mapBlocks(s, (inner) => promoteElements(inner, promotes, mirrored)),
      ...after,
    );
  }
  return kept;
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
  const { habits } = target.costs;
  const mirrored = new Map<Variable, Element>();
  const body = removeBreaks(promoteElements(plain, habits.promotes, mirrored), running);
  return { subject, target, body, running, allocated, mirrored, modules: modulesIn(body, habits) };
}
