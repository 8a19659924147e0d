// `scf` has no way out of a loop but its condition, so each `break` becomes a flag. Warnings are dropped.
import { bool } from "#ir/dtype.ts";
import * as e from "#ir/loops/expressions.ts";
import type { ForLoop, Statement, Variable, WhileLoop } from "#ir/loops/kernel.ts";
import { mapBlocks } from "#ir/loops/rewrite.ts";

function mayBreak(s: Statement): boolean {
  return s.kind === "break" || (s.kind === "if" && (s.body.some(mayBreak) || s.otherwise.some(mayBreak)));
}

function guarded(block: readonly Statement[], goesOn: Variable): Statement[] {
  const at = block.findIndex(mayBreak);
  if (at < 0) return [...block];
  const [before, leaving, after] = [block.slice(0, at), block[at], block.slice(at + 1)];
  if (leaving.kind === "break")
    return [...before, { kind: "assign", variable: goesOn, value: e.literal(bool, 0) }];
  const rest: Statement = { kind: "if", condition: goesOn, body: guarded(after, goesOn), otherwise: [] };
  return [
    ...before,
    mapBlocks(leaving, (inner) => guarded(inner, goesOn)),
    ...(after.length > 0 ? [rest] : []),
  ];
}

function withFlag(loop: ForLoop | WhileLoop): Statement[] {
  const goesOn = e.variable("goes_on", bool);
  const flag: Statement = { kind: "let", variable: goesOn, value: e.TRUE };
  const body = guarded(loop.body, goesOn);
  if (loop.kind === "while") return [flag, { ...loop, condition: e.and(goesOn, loop.condition), body }];
  const { variable, start, step, hints } = loop;
  const end = e.variable("end", variable.type);
  return [
    flag,
    { kind: "let", variable, value: start },
    { kind: "let", variable: end, value: loop.end },
    {
      kind: "while",
      hints,
      condition: e.and(goesOn, e.compare(variable, step > 0 ? "lt" : "gt", end)),
      body: [...body, { kind: "assign", variable, value: e.add(variable, step) }],
    },
  ];
}

export function structured(block: readonly Statement[]): Statement[] {
  return block.flatMap((given) => {
    const s = mapBlocks(given, structured);
    if (s.kind === "warn" || (s.kind === "if" && s.body.length + s.otherwise.length === 0)) return [];
    return (s.kind === "for" || s.kind === "while") && s.body.some(mayBreak) ? withFlag(s) : [s];
  });
}
