import { type Diagnostic, DiagnosticError, type Span } from "#ir/diagnostic.ts";

/** An attribute's value. A bare word, such as a number or a hex key, is kept as its text. */
export type Literal =
  | string
  | { readonly quoted: string }
  | { readonly list: readonly Literal[] }
  | { readonly call: string; readonly values: readonly Literal[] }
  | { readonly fields: ReadonlyMap<string, Literal> };

export type PlacementKind = "Host" | "Replicated" | "Mirrored3" | "Additive";

export const ROLE_COUNTS: Readonly<Record<PlacementKind, number>> = {
  Host: 1,
  Replicated: 3,
  Mirrored3: 3,
  Additive: 2,
};

/** One op of a `.moose` file. */
export interface Statement {
  readonly name: string;
  readonly operator: string;
  readonly attributes: ReadonlyMap<string, Literal>;
  /** A variadic op has one. Moose lets DeriveSeed go without a signature. */
  readonly operandTypes: readonly string[];
  readonly type: string;
  readonly operands: readonly string[];
  readonly placement: { readonly kind: PlacementKind; readonly roles: readonly string[] };
  /** From its operator to its placement. */
  readonly at: Span;
}

export function refuse(
  at: Span,
  code: string,
  message: string,
  more?: Pick<Diagnostic, "hint" | "notes">,
): never {
  throw new DiagnosticError({ severity: "error", code, message, at, ...more });
}

/** A piece of the file, short enough to quote in a message. */
export function excerpt(text: string): string {
  return JSON.stringify(text.length > 40 ? `${text.slice(0, 40)}…` : text);
}

/** In a lowered file, an op whose name begins so declares that its host is meant to learn its value. */
export const REVEALED = "revealed_";
