import { position } from "./expressions.ts";
import type { Element, Expression, Kernel, LoopHints, Memory, Statement, Variable } from "./kernel.ts";

const INFIX: Readonly<Record<string, string>> = {
  add: "+",
  sub: "-",
  mul: "*",
  div: "/",
  and: "&",
  or: "|",
  xor: "^",
  shl: "<<",
  shr: ">>",
  eq: "==",
  ne: "!=",
  lt: "<",
  le: "<=",
  gt: ">",
  ge: ">=",
};

/** The kernel as indented text, in which views are multiplied out and no two variables share a name. */
export function printKernel(kernel: Kernel): string {
  const names = new Map<Variable | Memory, string>();
  const uses = new Map<string, number>();

  function name(named: Variable | Memory): string {
    let text = names.get(named);
    if (text === undefined) {
      const earlier = uses.get(named.name) ?? 0;
      uses.set(named.name, earlier + 1);
      text = earlier ? `${named.name}.${earlier}` : named.name;
      names.set(named, text);
    }
    return text;
  }

  function declaration(named: Variable | Memory, length: number | "" = ""): string {
    return `${name(named)}: ${named.type.name}${named.kind === "memory" ? `[${length}]` : ""}`;
  }

  function element(at: Element): string {
    return `${name(at.view.memory)}[${expression(position(at))}]`;
  }

  function expression(x: Expression, isNested = false): string {
    if (x.kind === "literal") return Object.is(x.value, -0) ? "-0" : String(x.value);
    if (x.kind === "variable") return name(x);
    if (x.kind === "load") return element(x);
    const symbol = INFIX[x.operator];
    const operands = x.operands.map((operand) => expression(operand, symbol !== undefined));
    if (symbol) return isNested ? `(${operands.join(` ${symbol} `)})` : operands.join(` ${symbol} `);
    return `${x.operator}${x.kind === "convert" ? `<${x.type.name}>` : ""}(${operands.join(", ")})`;
  }

  function hints(all: LoopHints): string {
    const given = Object.entries(all).filter(([, value]) => value);
    return given.map(([hint, value]) => (value === true ? ` @${hint}` : ` @${hint}(${value})`)).join("");
  }

  function block(head: string, body: readonly Statement[]): string[] {
    return [`${head}:`, ...body.flatMap(statement).map((line) => `  ${line}`)];
  }

  function statement(s: Statement): string[] {
    switch (s.kind) {
      case "let":
        return [`${declaration(s.variable)} = ${expression(s.value)}`];
      case "assign":
        return [`${name(s.variable)} = ${expression(s.value)}`];
      case "store":
        return [`${element(s)} = ${expression(s.value)}`];
      case "for": {
        const range = `${expression(s.start, true)}..${expression(s.end, true)}`;
        const step = s.step === 1 ? "" : ` by ${s.step}`;
        return block(`for ${name(s.variable)} in ${range}${step}${hints(s.hints)}`, s.body);
      }
      case "while":
        return block(`while ${expression(s.condition)}${hints(s.hints)}`, s.body);
      case "if":
        return [
          ...block(`if ${expression(s.condition)}`, s.body),
          ...(s.otherwise.length ? block("else", s.otherwise) : []),
        ];
      case "break":
        return ["break"];
      case "fail":
      case "warn": {
        const values = s.values?.map((value) => expression(value)) ?? [];
        return [`${s.kind} ${s.code} ${[JSON.stringify(kernel.faults[s.code]), ...values].join(", ")}`];
      }
      case "allocate": {
        const keeps = s.keeps.length ? ` keeping ${s.keeps.map(name).join(", ")}` : "";
        return [`${declaration(s.memory)} = allocate(${expression(s.length)})${keeps}`];
      }
      case "point":
        return [`${declaration(s.memory)} = ${name(s.target)}`];
    }
  }

  const parameters = kernel.parameters.map((parameter) => declaration(parameter)).join(", ");
  const arrays = kernel.arrays.map(({ memory, length, contents }) => {
    const values = contents ? ` = [${contents.map((value) => expression(value)).join(", ")}]` : "";
    return `  ${declaration(memory, length)}${values}`;
  });
  const [head, ...body] = block(`kernel ${kernel.name}(${parameters})`, kernel.body);
  return [head, ...arrays, ...body].join("\n");
}
