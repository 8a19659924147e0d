// The pragmas in force: those of the source, under the changes that a fix or a sweep is trying.
import type { Diagnostic } from "#ir/diagnostic.ts";
import type { Directive, Pragma } from "#ir/loops/pragmas.ts";
import type { SourceLoop } from "../design.ts";
import type { Subject } from "../subject.ts";

/** A pragma to try: in a loop, or else at the top of the function. */
export interface Change {
  readonly directive: Directive;
  readonly loop?: SourceLoop;
}

export type Of<Kind extends Directive["kind"]> = Directive & { readonly kind: Kind };

function ofKind<Kind extends Directive["kind"]>(kind: Kind, all: readonly Directive[]): Of<Kind>[] {
  return all.filter((directive): directive is Of<Kind> => directive.kind === kind);
}

function hintsOf({ hints: { pipeline, unroll } }: SourceLoop): Directive[] {
  const hints: Directive[] = [];
  if (pipeline !== undefined) hints.push({ kind: "pipeline", ii: pipeline, off: false, rewind: false });
  if (unroll !== undefined)
    hints.push({ kind: "unroll", factor: unroll === "full" ? undefined : unroll, off: false });
  return hints;
}

function unmodelledOption(pragma: Directive): string | undefined {
  if (pragma.kind === "pipeline" && pragma.rewind) return "rewind";
  return pragma.kind === "interface" && pragma.latency !== undefined ? "latency" : undefined;
}

/** Why a pragma that nothing asked about has no effect. */
function whyUnused(pragma: Pragma, tool: string): string {
  switch (pragma.kind) {
    case "other":
    case "array_reshape":
      return "the estimator has no model of it";
    case "pipeline":
    case "unroll":
    case "loop_flatten":
    case "loop_tripcount":
      return "it is not directly inside a loop that is left in the hardware";
    case "dependence":
      return "it is not inside a pipelined loop";
    case "dataflow":
      return "the estimator models it only at the top of the kernel";
    default:
      return `it means nothing to ${tool} here`;
  }
}

export class Directives {
  private readonly used = new Set<Directive>();
  private readonly refused = new Map<Directive, string>();

  constructor(
    private readonly subject: Subject,
    private readonly changes: readonly Change[],
  ) {}

  /** Those of a loop, or with none of the function. Later ones outrank earlier ones. */
  allOn<Kind extends Directive["kind"]>(kind: Kind, loop?: SourceLoop): Of<Kind>[] {
    const own = loop ? [...hintsOf(loop), ...(loop.pragmas ?? [])] : (this.subject.ownPragmas ?? []);
    const tried = this.changes.filter((change) => change.loop === loop).map(({ directive }) => directive);
    return this.use(ofKind(kind, [...own, ...tried]));
  }

  on<Kind extends Directive["kind"]>(kind: Kind, loop?: SourceLoop): Of<Kind> | undefined {
    return this.allOn(kind, loop).at(-1);
  }

  /** Those that speak of an array or a port, wherever they stand. */
  anywhere<Kind extends Directive["kind"]>(kind: Kind): Of<Kind>[] {
    const tried = this.changes.map(({ directive }) => directive);
    return this.use(ofKind(kind, [...(this.subject.pragmas ?? []), ...tried]));
  }

  /** `reason` completes "It has no effect, as". */
  ignore(directive: Directive | undefined, reason: string): void {
    if (directive) this.refused.set(directive, reason);
  }

  warnings(tool: string): Diagnostic[] {
    return (this.subject.pragmas ?? []).flatMap((pragma) => {
      const reason =
        this.refused.get(pragma) ?? (this.used.has(pragma) ? undefined : whyUnused(pragma, tool));
      const name = (pragma.kind === "other" ? pragma.name : pragma.kind).toUpperCase();
      const option = unmodelledOption(pragma);
      const message = reason
        ? `The estimate ignores this ${name}, as ${reason}.`
        : `The estimate ignores the ${option} option of this ${name}, as it has no model of it.`;
      return reason || option
        ? [{ severity: "warning", code: "pragma-ignored", message, at: pragma.at }]
        : [];
    });
  }

  private use<Found extends Directive>(directives: Found[]): Found[] {
    for (const directive of directives) this.used.add(directive);
    return directives;
  }
}
