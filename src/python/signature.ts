import { PyDict } from "./dict.ts";
import { type PyException, typeError } from "./errors.ts";
import { type Namespace, PyTuple, type Value } from "./values.ts";

export type ParameterKind =
  "positional-only" | "positional-or-keyword" | "var-positional" | "keyword-only" | "var-keyword";

/** A default for each parameter that has one. A native's `name=?` is present but `undefined`. */
type Defaults = ReadonlyMap<string, Value | undefined>;

/** A function's parameters in the order written, which is also the order of their slots. */
export class Signature {
  readonly positionalCount: number;
  /** Whether every parameter can be given by position. */
  readonly isPlain: boolean;
  private readonly varKeyword: number;
  private readonly hasVarPositional: boolean;

  constructor(readonly parameters: readonly { readonly name: string; readonly kind: ParameterKind }[]) {
    this.positionalCount = parameters.filter(({ kind }) => kind.startsWith("positional")).length;
    this.isPlain = this.positionalCount === parameters.length;
    this.hasVarPositional = parameters[this.positionalCount]?.kind === "var-positional";
    this.varKeyword = parameters.findIndex(({ kind }) => kind === "var-keyword");
  }

  /** Fills `slots` from a call's arguments, or raises what CPython would for a function called `name`. */
  bind(
    name: string,
    defaults: Defaults,
    args: readonly Value[],
    keywords: Namespace | undefined,
    slots: (Value | undefined)[],
  ): void {
    const { parameters, positionalCount } = this;
    const given = Math.min(args.length, positionalCount);
    for (let index = 0; index < given; index++) slots[index] = args[index];
    if (args.length === parameters.length && this.isPlain && !keywords) return;
    if (this.hasVarPositional) slots[positionalCount] = new PyTuple(args.slice(positionalCount));
    const extra = this.varKeyword < 0 ? undefined : new PyDict();
    if (extra) slots[this.varKeyword] = extra;

    if (keywords) {
      for (const [keyword, value] of keywords) {
        const index = parameters.findIndex((each) => each.name === keyword && takesKeyword(each.kind));
        if (index < 0 && extra) extra.entries.set(keyword, value);
        else if (index < 0) throw this.unexpected(name, keyword);
        else if (index < given) throw typeError(`${name}() got multiple values for argument '${keyword}'`);
        else slots[index] = value;
      }
    }
    if (args.length > positionalCount && !this.hasVarPositional)
      throw this.tooMany(name, defaults, args.length);

    for (let index = given; index < parameters.length; index++) {
      if (slots[index] !== undefined) continue;
      slots[index] = defaults.get(parameters[index].name);
      if (slots[index] === undefined && !defaults.has(parameters[index].name)) {
        throw this.missing(name, defaults, slots, index < positionalCount);
      }
    }
  }

  private unexpected(name: string, keyword: string): PyException {
    if (this.parameters.some((each) => each.name === keyword && each.kind === "positional-only")) {
      return typeError(
        `${name}() got some positional-only arguments passed as keyword arguments: '${keyword}'`,
      );
    }
    const candidates = (): string[] =>
      this.parameters.filter(({ kind }) => takesKeyword(kind)).map((each) => each.name);
    return typeError(`${name}() got an unexpected keyword argument '${keyword}'`, {
      misspelt: { name: keyword, candidates },
    });
  }

  private tooMany(name: string, defaults: Defaults, given: number): PyException {
    const most = this.positionalCount;
    const least = this.parameters.slice(0, most).filter((each) => !defaults.has(each.name)).length;
    const takes = least < most ? `from ${least} to ${most}` : `${most}`;
    const noun = takes === "1" ? "argument" : "arguments";
    return typeError(
      `${name}() takes ${takes} positional ${noun} but ${given} ${given === 1 ? "was" : "were"} given`,
    );
  }

  private missing(
    name: string,
    defaults: Defaults,
    slots: (Value | undefined)[],
    positional: boolean,
  ): PyException {
    const names = this.parameters
      .filter((each, index) => slots[index] === undefined && !defaults.has(each.name))
      .filter(({ kind }) => kind.startsWith("positional") === positional)
      .map((each) => `'${each.name}'`);
    const kind = `${positional ? "positional" : "keyword-only"} argument${names.length === 1 ? "" : "s"}`;
    const listed =
      names.length > 2 ? `${names.slice(0, -1).join(", ")}, and ${names.at(-1)}` : names.join(" and ");
    return typeError(`${name}() missing ${names.length} required ${kind}: ${listed}`);
  }
}

function takesKeyword(kind: ParameterKind): boolean {
  return kind === "positional-or-keyword" || kind === "keyword-only";
}
