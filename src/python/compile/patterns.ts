import type { ASTNodeUnion } from "py-ast";
import { matchClass, matchMapping, matchSequence } from "../machine/matching.ts";
import { spanOf } from "../syntax/parse.ts";
import type { NodeOf } from "../syntax/scopes.ts";
import { type Label, Op, type Register } from "./bytecode.ts";
import type { Emitter } from "./emitter.ts";
import { expression, expressions, jumpIf } from "./expressions.ts";
import { statements } from "./statements.ts";

type Pattern = NodeOf<"MatchCase">["pattern"];

/** The names that a pattern binds. They are stored only once the whole pattern has matched. */
type Captures = Map<string, Register>;

export function matchStatement(out: Emitter, node: NodeOf<"Match">): void {
  const at = spanOf(node.subject);
  const subject = expression(out, node.subject, out.temporary());
  const end = out.label();
  const { depth } = out;
  for (const { pattern, guard, body } of node.cases) {
    const next = out.label();
    const captures: Captures = new Map();
    out.branch(() => {
      match(out, pattern, subject, captures, next);
      for (const [name, value] of captures) out.store(name, at, value);
      if (guard) jumpIf(out, guard, false, next);
      statements(out, body);
    });
    out.jump(at, end);
    out.place(next);
    out.depth = depth;
  }
  out.place(end);
}

function match(out: Emitter, pattern: Pattern, subject: Register, captures: Captures, fail: Label): void {
  const at = spanOf(pattern as ASTNodeUnion);
  const capture = (name: string | undefined, value: Register): void => {
    if (name && name !== "_") captures.set(name, out.move(at, value, captures.get(name) ?? out.temporary()));
  };
  const test = (op: number, name: string, c: Register): void => {
    const a = out.temporary();
    out.emit(op, at, { a, b: subject, c, name });
    out.emit(Op.JumpIfFalse, at, { b: a, target: fail });
  };
  /** `parts` holds a tuple of the subject's pieces, or is unbound if the subject has the wrong form. */
  const destructure = (parts: Register, patterns: readonly Pattern[], extra = 0): Register[] => {
    const operands = Array.from({ length: patterns.length + extra }, () => out.temporary());
    out.emit(Op.JumpIfUnbound, at, { b: parts, target: fail });
    out.emit(Op.Unpack, at, { b: parts, operands });
    for (const [index, inner] of patterns.entries()) match(out, inner, operands[index], captures, fail);
    return operands.slice(patterns.length);
  };

  switch (pattern.nodeType) {
    case "MatchValue":
      test(Op.Equal, "==", expression(out, pattern.value));
      break;
    case "MatchSingleton":
      test(Op.Is, "is", out.constant(pattern.value));
      break;
    case "MatchAs":
    case "MatchStar":
      if (pattern.nodeType === "MatchAs" && pattern.pattern)
        match(out, pattern.pattern, subject, captures, fail);
      capture(pattern.name, subject);
      break;
    case "MatchOr": {
      const matched = out.label();
      for (const alternative of pattern.patterns) {
        const next = out.label();
        match(out, alternative, subject, captures, next);
        out.jump(at, matched);
        out.place(next);
      }
      out.jump(at, fail);
      out.place(matched);
      break;
    }
    case "MatchSequence": {
      const { patterns } = pattern;
      const star = patterns.findIndex(({ nodeType }) => nodeType === "MatchStar");
      destructure(
        out.compute(at, (value) => matchSequence(value, star, patterns.length), [subject]),
        patterns,
      );
      break;
    }
    case "MatchMapping": {
      const parts = out.compute(at, matchMapping, [
        subject,
        out.constant(Boolean(pattern.rest)),
        ...expressions(out, pattern.keys),
      ]);
      capture(pattern.rest, destructure(parts, pattern.patterns, 1)[0]);
      break;
    }
    case "MatchClass": {
      const { patterns, kwd_attrs: names } = pattern;
      const operands = [subject, expression(out, pattern.cls)];
      const parts = out.compute(
        at,
        (value, type) => matchClass(value, type, patterns.length, names),
        operands,
      );
      destructure(parts, [...patterns, ...pattern.kwd_patterns]);
      break;
    }
  }
}
