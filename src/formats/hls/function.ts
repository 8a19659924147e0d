// A kernel as one C++ function, with its interface and loop pragmas.
import type { Subject } from "#fpga/subject.ts";
import { withoutChecks } from "#ir/loops/checks.ts";
import * as e from "#ir/loops/expressions.ts";
import type { Format } from "#ir/loops/formats.ts";
import {
  bitsOf,
  type Element,
  type Expression,
  type ForLoop,
  type Memory,
  type Statement,
  type Variable,
  type WhileLoop,
} from "#ir/loops/kernel.ts";
import type { Directive } from "#ir/loops/pragmas.ts";
import { contains, type Part, walk } from "#ir/loops/walk.ts";
import { elementCount, isConcrete } from "#ir/shape.ts";
import { FormatError } from "../format-error.ts";
import { Expressions, type Scope } from "./expressions.ts";
import type { Helper } from "./helpers.ts";
import { pragmaLines } from "./pragmas.ts";
import { subscriptsOf } from "./subscripts.ts";
import { indented, type Line, Names, stringLiteral, wrapped } from "./text.ts";
import { literalText, portTypeName, typeName } from "./types.ts";

type Named = Memory | Variable;

/** PyLog deals its arrays over this many `m_axi` bundles. */
const BUNDLES = 4;
/** A longer local array is static, so that C simulation does not overflow its stack. */
const MAX_STACK_LENGTH = 4096;
const MAX_SIGNATURE_LENGTH = 100;
const ON_ARRAYS = new Set(["array_partition", "array_reshape", "bind_storage"]);

/** Something that a caller passes, or gets back. */
export interface Parameter {
  readonly named: Named;
  readonly name: string;
  readonly type: string;
  /** Empty for a number. */
  readonly shape: readonly number[];
}

export interface CppFunction {
  readonly name: string;
  readonly parameters: readonly Parameter[];
  readonly returned?: Parameter;
  readonly signature: string;
  readonly lines: readonly Line[];
}

export interface Manner {
  readonly name: string;
  readonly isVivado: boolean;
  /** Gains the helpers that the function calls. */
  readonly helpers: Set<Helper>;
}

function formatOf(named: Named): Format | undefined {
  return named.kind === "memory" ? named.array?.format : named.format;
}

export function brackets(shape: readonly (number | string)[]): string {
  return shape.map((length) => `[${length}]`).join("");
}

/** With all its axes if their lengths are fixed, and otherwise flat. C++ has no empty array. */
function shapeOf({ array }: Memory, length: number): readonly number[] {
  const shape = array?.shape ?? null;
  return isConcrete(shape) && shape.length > 1 && length > 0 && elementCount(shape) === length
    ? shape
    : [Math.max(1, length)];
}

class FunctionWriter implements Scope {
  private readonly names = new Names<object>();
  private readonly labels = new Names<Statement>();
  private readonly expressions = new Expressions(this);
  private readonly shapes = new Map<Memory, readonly number[]>();
  /** The ports that are `ap_fixed`, with their types. */
  private readonly fixed = new Map<Named, string>();
  private readonly ranges = new Map<Expression, readonly [number, number]>();
  private readonly written = new Set<Named>();
  private readonly body: readonly Statement[];

  constructor(
    private readonly subject: Subject,
    private readonly manner: Manner,
  ) {
    this.body = withoutChecks(subject.kernel).body;
    for (const statement of this.body) {
      walk(statement, (part) => {
        if (part.kind === "assign") this.written.add(part.variable);
        if (part.kind === "store") this.written.add(part.view.memory);
      });
    }
  }

  write(): CppFunction {
    const { kernel, arrays, pragmas = [], ownPragmas = [] } = this.subject;
    if (kernel.pointers?.length) {
      throw new FormatError(
        `${kernel.name} has an array, ${kernel.pointers[0].name}, whose size or place is only known as it runs. Hardware needs both fixed.`,
      );
    }
    const roleOf = (named: Named): string => (named.kind === "memory" && arrays.get(named)?.role) || "port";
    const results = kernel.parameters.filter((named) => roleOf(named) === "result");
    const returned = results.length === 1 ? this.parameter(results[0], true) : undefined;
    const isInside = (named: Named): boolean => ["table", "state"].includes(roleOf(named));
    const parameters = kernel.parameters
      .filter((named) => !isInside(named) && named !== returned?.named)
      .map((named) => this.parameter(named, false));

    const declarations = [
      ...(returned ? [`${returned.type} ${returned.name} = 0;`] : []),
      ...parameters.flatMap((parameter) => this.rawCopy(parameter)),
      ...[...arrays].flatMap(([memory, { shape, contents }]) =>
        isInside(memory) ? this.array(memory, elementCount(shape), contents ?? []) : [],
      ),
      ...kernel.arrays.flatMap(({ memory, length, contents }) =>
        this.array(
          memory,
          length,
          contents?.map(({ value }) => value),
        ),
      ),
    ];
    const directives = [
      ...pragmas.filter((pragma) => ON_ARRAYS.has(pragma.kind)),
      ...ownPragmas.filter(({ kind }) => !ON_ARRAYS.has(kind) && kind !== "interface"),
    ];
    const signature = this.signature(parameters, returned);
    const inner = [
      ...this.interfaces(parameters),
      ...declarations,
      ...this.pragmas(directives),
      "",
      ...this.block(this.body),
      ...(returned ? [`return ${returned.name};`] : []),
    ];
    const lines = [`${signature} {`, ...indented(inner.slice(Number(inner[0] === ""))), "}"];
    return { name: this.manner.name, parameters, returned, signature, lines };
  }

  variable(variable: Variable): string {
    return this.names.of(variable);
  }

  load(element: Element): string {
    const { memory } = element.view;
    return this.fixed.has(memory) ? rawBits(memory, this.place(element)) : this.place(element);
  }

  use(helper: Helper): string {
    this.manner.helpers.add(helper);
    return helper;
  }

  private parameter(named: Named, isReturned: boolean): Parameter {
    const type = portTypeName(named.type, formatOf(named));
    if (type !== typeName(named.type)) this.fixed.set(named, type);
    const name = this.names.declare(named, named.name);
    if (named.kind === "variable") return { named, name, type, shape: [] };
    const shape = isReturned ? [] : shapeOf(named, elementCount(this.subject.arrays.get(named)?.shape ?? []));
    this.shapes.set(named, shape);
    return { named, name, type, shape };
  }

  private signature(parameters: readonly Parameter[], returned?: Parameter): string {
    const listed = parameters.map(({ named, name, type, shape }) => {
      const isConstant = named.kind === "memory" && !this.written.has(named);
      return `${isConstant ? "const " : ""}${type} ${name}${brackets(shape)}`;
    });
    const head = `${returned?.type ?? "void"} ${this.manner.name}(`;
    const line = `${head}${listed.join(", ")})`;
    return line.length <= MAX_SIGNATURE_LENGTH
      ? line
      : `${head}\n    ${wrapped(listed, ", ").join(",\n    ")})`;
  }

  /** From here on the variable stands for its bits. */
  private rawCopy({ named, name }: Parameter): string[] {
    if (named.kind === "memory" || !this.fixed.has(named)) return [];
    return [
      `${typeName(named.type)} ${this.names.declare(named, `${name}_bits`)} = ${rawBits(named, name)};`,
    ];
  }

  private array(memory: Memory, length: number, contents?: ArrayLike<number | bigint>): string[] {
    const shape = shapeOf(memory, length);
    this.shapes.set(memory, shape);
    const declared = `${typeName(memory.type)} ${this.names.declare(memory, memory.name)}${brackets(shape)}`;
    const note = fractionNote(memory);
    if (!contents) return [`${length > MAX_STACK_LENGTH ? "static " : ""}${declared};${note}`];
    const values = Array.from(contents, (value) => literalText(e.literal(memory.type, value)));
    const rows = wrapped(values, ", ").map((row) => `  ${row},`);
    return [`static ${this.written.has(memory) ? "" : "const "}${declared} = {${note}`, ...rows, "};"];
  }

  private interfaces(parameters: readonly Parameter[]): string[] {
    const { pragmas = [], usesBuses } = this.subject;
    const asked = pragmas.filter((pragma) => pragma.kind === "interface");
    const control = (port: Named | "return"): Directive => ({
      kind: "interface",
      mode: "s_axilite",
      port,
      bundle: "control",
    });
    let buses = 0;
    const directives = [...parameters, { named: "return" as const, shape: [] }].flatMap(
      ({ named: port, shape }): Directive[] => {
        const own = asked.filter((pragma) => pragma.port === port);
        if (own.length > 0) return own;
        if (port === "return" || port.kind === "variable") return usesBuses ? [control(port)] : [];
        if (!usesBuses) return [{ kind: "interface", mode: "ap_memory", port }];
        const bundle = `data${buses++ % BUNDLES}`;
        return [
          { kind: "interface", mode: "m_axi", port, bundle, depth: elementCount(shape) },
          control(port),
        ];
      },
    );
    const nameOf = (named: Named): string =>
      parameters.find((each) => each.named === named)?.name ?? this.names.of(named);
    return directives.flatMap((directive) => pragmaLines(directive, nameOf, this.manner.isVivado));
  }

  private pragmas(directives: readonly Directive[]): string[] {
    const nameOf = (named: Named): string => this.names.of(named);
    // A pragma may name an array that the compiler has since found no use for.
    const live = directives.filter(
      (each) => !("memory" in each && each.memory) || this.shapes.has(each.memory),
    );
    return [...new Set(live.flatMap((directive) => pragmaLines(directive, nameOf, this.manner.isVivado)))];
  }

  private place(element: Element): string {
    const { memory } = element.view;
    const shape = this.shapes.get(memory) as readonly number[];
    const indices = shape.length === 0 ? [] : subscriptsOf(element, shape, this.ranges);
    return `${this.names.of(memory)}${brackets(indices.map((index) => this.expressions.value(index)))}`;
  }

  private block(statements: readonly Statement[]): Line[] {
    let lines: Line[] = [];
    this.names.inBlock(() => {
      lines = statements.flatMap((statement) => {
        const [first, ...rest] = this.statement(statement);
        const { at } = statement;
        return first === undefined
          ? []
          : [at && typeof first === "string" ? { text: first, at } : first, ...rest];
      });
    });
    return lines;
  }

  private statement(s: Statement): Line[] {
    const { expressions, names } = this;
    switch (s.kind) {
      case "let": {
        const value = expressions.assigned(s.value);
        const type = `${this.written.has(s.variable) ? "" : "const "}${typeName(s.variable.type)}`;
        return [
          `${type} ${names.declare(s.variable, s.variable.name)} = ${value};${fractionNote(s.variable)}`,
        ];
      }
      case "assign":
        return [`${names.of(s.variable)} = ${expressions.assigned(s.value)};`];
      case "store": {
        const [type, value] = [this.fixed.get(s.view.memory), expressions.assigned(s.value)];
        return [`${this.place(s)} = ${type ? `${this.use("from_bits")}<${type}>(${value})` : value};`];
      }
      case "for":
        return this.forLoop(s);
      case "while":
        return this.loop(s, "while", `while (${expressions.value(s.condition)})`);
      case "if": {
        const otherwise = s.otherwise.length > 0 ? ["} else {", ...indented(this.block(s.otherwise))] : [];
        return [
          `if (${expressions.value(s.condition)}) {`,
          ...indented(this.block(s.body)),
          ...otherwise,
          "}",
        ];
      }
      case "break":
        return ["break;"];
      case "fail":
        return [`assert(!${stringLiteral(this.subject.kernel.faults[s.code])});`];
      default:
        return [];
    }
  }

  private forLoop(s: ForLoop): Line[] {
    const { expressions, names } = this;
    const { variable, step } = s;
    const changes = (part: Part): boolean =>
      part.kind === "load" || (part.kind === "variable" && this.written.has(part));
    let end: Expression = s.end;
    const lines: Line[] = [];
    if (contains(end, changes)) {
      const bound = e.variable(`${variable.name}_end`, end.type);
      lines.push(...this.statement({ kind: "let", variable: bound, value: end }));
      end = bound;
    }
    if (s.start.kind === "literal" && end.kind === "literal") {
      const from = Number(s.start.value);
      this.ranges.set(variable, [from, from + step * (Math.ceil((Number(end.value) - from) / step) - 1)]);
    }
    const [first, last] = [expressions.assigned(s.start), expressions.operand(end)];
    names.inBlock(() => {
      const name = names.declare(variable, variable.name);
      const advance =
        Math.abs(step) === 1 ? (step > 0 ? "++" : "--") : ` ${step > 0 ? "+" : "-"}= ${Math.abs(step)}`;
      const head = `for (${typeName(variable.type)} ${name} = ${first}; ${name} ${step > 0 ? "<" : ">"} ${last}; ${name}${advance})`;
      lines.push(...this.loop(s, name, head));
    });
    return lines;
  }

  private loop(s: ForLoop | WhileLoop, name: string, head: string): Line[] {
    const own = (s.pragmas ?? []).filter(({ kind }) => !ON_ARRAYS.has(kind) && kind !== "interface");
    const { pipeline, unroll } = s.hints;
    const hinted: Directive[] = [];
    if (pipeline) hinted.push({ kind: "pipeline", ii: pipeline, off: false, rewind: false });
    if (unroll) hinted.push({ kind: "unroll", factor: unroll === "full" ? undefined : unroll, off: false });
    const directives = [...hinted.filter(({ kind }) => !own.some((other) => other.kind === kind)), ...own];
    const label = this.labels.declare(s, `loop_${name}`);
    return [`${label}: ${head} {`, ...indented([...this.pragmas(directives), ...this.block(s.body)]), "}"];
  }
}

function rawBits({ type }: Named, fixed: string): string {
  const [own, bits] = [typeName(type), `ap_uint<${bitsOf(type)}>`];
  return own === bits ? `${bits}(${fixed}.range())` : `${own}(${bits}(${fixed}.range()))`;
}

function fractionNote(named: Named): string {
  const fraction = formatOf(named)?.fraction;
  return fraction ? `  // in units of 2^${-fraction}` : "";
}

export function writeFunction(subject: Subject, manner: Manner): CppFunction {
  return new FunctionWriter(subject, manner).write();
}
