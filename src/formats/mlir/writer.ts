// A module and its functions, line by line.
import type { Scalar } from "#ir/loops/kernel.ts";
import { comment, numberText, quoted, type Shaped, scalarType, shapedType } from "./syntax.ts";

/** What lowering to LLVM calls by name, and so no function of ours may be called. */
const RESERVED =
  /^(main|print[A-Z]\w*|malloc|free|abort|puts|mem(cpy|set|move|refCopy)|(a?(sin|cos|tan)h?|exp(2|m1)?|log(2|10|1p)?|sqrt|cbrt|atan2|hypot|pow|fmod|fabs|floor|ceil|trunc|roundeven)f?)$/;

class Names {
  private readonly taken = new Set<string>();
  private readonly tries = new Map<string, number>();

  unique(wanted: string, isReserved = false): string {
    let name = wanted;
    let tries = this.tries.get(wanted) ?? 0;
    while (this.taken.has(name) || (isReserved && name === wanted)) name = `${wanted}_${++tries}`;
    this.tries.set(wanted, tries);
    this.taken.add(name);
    return name;
  }
}

export class ModuleWriter {
  private readonly symbols = new Names();
  private readonly declarations = new Set<string>();
  private readonly functions: string[] = [];

  constructor(private readonly heading: readonly string[]) {}

  symbol(wanted: string): string {
    const name = this.symbols.unique(wanted, RESERVED.test(wanted));
    return `@${/^[A-Za-z_][\w.]*$/.test(name) ? name : quoted(name)}`;
  }

  /** A function of the C library or of the runner's. `signature` is as in `(f64) -> f64`. */
  external(name: string, signature: string): string {
    this.declarations.add(`func.func private @${name}${signature}`);
    return `@${name}`;
  }

  global(name: string, shaped: Shaped, contents: string, isConstant: boolean): string {
    const symbol = this.symbol(name);
    const head = `memref.global "private"${isConstant ? " constant" : ""} ${symbol}`;
    this.declarations.add(`${head} : ${shapedType(shaped)} = ${contents} {alignment = 16}`);
    return `memref.get_global ${symbol} : ${shapedType(shaped)}`;
  }

  add(text: string): void {
    this.functions.push(text);
  }

  text(): string {
    const parts = [
      this.heading.map(comment).join("\n"),
      [...this.declarations].join("\n"),
      ...this.functions,
    ];
    return `${parts.filter(Boolean).join("\n\n")}\n`;
  }
}

export interface Typed {
  readonly value: string;
  readonly type: string;
}

/** As in `%a, %b : f64, i32`. */
export function operandList(operands: readonly Typed[]): string {
  if (operands.length === 0) return "";
  return `${operands.map(({ value }) => value).join(", ")} : ${typeList(operands)}`;
}

export function typeList(operands: readonly Pick<Typed, "type">[]): string {
  return operands.map(({ type }) => type).join(", ");
}

export class FunctionWriter {
  private readonly names = new Names();
  private readonly parameters: string[] = [];
  private readonly constants = new Map<string, string>();
  private readonly lines: string[] = [];
  /** For each open region, the pure operations that it has done. */
  private readonly scopes = [new Map<string, string>()];
  private unnamed = 0;

  constructor(readonly module: ModuleWriter) {}

  /** Only letters, digits and underscores of the hint are kept. */
  fresh(hint?: string): string {
    if (hint === undefined) return `%${this.unnamed++}`;
    return `%${this.names.unique(hint.replace(/\W/g, "_").replace(/^(?=\d|$)/, "_"))}`;
  }

  parameter(hint: string, type: string): string {
    const value = this.fresh(hint);
    this.parameters.push(`${value}: ${type}`);
    return value;
  }

  line(text: string): void {
    this.lines.push(`${"  ".repeat(this.scopes.length)}${text.trimEnd()}`);
  }

  value(operation: string, hint?: string): string {
    const value = this.fresh(hint);
    this.line(`${value} = ${operation}`);
    return value;
  }

  /** An operation without effects, which is not repeated while its value is in scope. */
  pure(operation: string, hint?: string): string {
    const known = this.scopes.findLast((scope) => scope.has(operation))?.get(operation);
    const value = known ?? this.value(operation, hint);
    this.scopes[this.scopes.length - 1].set(operation, value);
    return value;
  }

  /** Constants stand at the top of the function. */
  constant(attribute: string, hint: string): string {
    const value = this.constants.get(attribute) ?? this.fresh(hint);
    this.constants.set(attribute, value);
    return value;
  }

  number(scalar: Scalar, value: number | bigint): string {
    const [text, type] = [
      numberText(scalar, scalar.kind === "float" ? value : BigInt(value)),
      scalarType(scalar),
    ];
    if (scalar.kind === "bool") return this.constant(text, text);
    return this.constant(`${text} : ${type}`, /^\d{1,6}$/.test(text) ? `c${text}_${type}` : "cst");
  }

  index(value: number | bigint): string {
    return this.constant(`${value} : index`, `c${value}`);
  }

  /** The lines between a pair of braces, which the caller writes. */
  region(write: () => void): void {
    this.scopes.push(new Map());
    write();
    this.scopes.pop();
  }

  call(symbol: string, operands: readonly Typed[], results: readonly Typed[] = []): void {
    const bound = results.length > 0 ? `${results.map(({ value }) => value).join(", ")} = ` : "";
    const values = operands.map(({ value }) => value).join(", ");
    this.line(`${bound}func.call ${symbol}(${values}) : (${typeList(operands)}) -> (${typeList(results)})`);
  }

  /** Adds the function to its module. `head` is its symbol, after `private` if it is. */
  finish(head: string, results: readonly Typed[] = [], notes: readonly string[] = []): void {
    this.line(`return ${operandList(results)}`);
    const gives = results.length > 0 ? ` -> (${typeList(results)})` : "";
    const constants = [...this.constants].map(([text, value]) => `  ${value} = arith.constant ${text}`);
    const opening = `func.func ${head}(${this.parameters.join(", ")})${gives} {`;
    this.module.add([...notes.map(comment), opening, ...constants, ...this.lines, "}"].join("\n"));
  }
}
