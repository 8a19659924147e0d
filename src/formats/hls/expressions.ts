// Expressions in C++. Its small integers are promoted and `ap_int` widens, where the loop IR wraps: so a cast
// goes wherever the difference could show, and nowhere else.
import { int64, uint64 } from "#ir/dtype.ts";
import {
  bitsOf,
  type Element,
  type Expression,
  isSigned,
  type Scalar,
  type Variable,
} from "#ir/loops/kernel.ts";
import type { Helper } from "./helpers.ts";
import { isArbitrary, literalText, typeName } from "./types.ts";

/** How loosely an expression binds. Operators that people misread are all `MIXED`, and so get brackets. */
const [ATOM, PREFIX, PRODUCT, SUM, MIXED, CHOICE] = [0, 1, 2, 3, 4, 5];

interface Code {
  readonly text: string;
  readonly binding: number;
  /** It has the right type, or only the right value, or only the right low bits. */
  readonly form: "typed" | "exact" | "congruent";
  readonly symbol?: string;
}

const SYMBOLS: Readonly<Record<string, readonly [string, number]>> = {
  mul: ["*", PRODUCT],
  div: ["/", PRODUCT],
  rem: ["%", PRODUCT],
  add: ["+", SUM],
  sub: ["-", SUM],
  shl: ["<<", MIXED],
  shr: [">>", MIXED],
  and: ["&", MIXED],
  or: ["|", MIXED],
  xor: ["^", MIXED],
  eq: ["==", MIXED],
  ne: ["!=", MIXED],
  lt: ["<", MIXED],
  le: ["<=", MIXED],
  gt: [">", MIXED],
  ge: [">=", MIXED],
};
const LOGICAL: Readonly<Record<string, string>> = { and: "&&", or: "||", xor: "!=" };
const DIVISIONS: Readonly<Record<string, Helper>> = {
  div: "quotient",
  rem: "remainder_of",
  floorDiv: "floor_quotient",
  mod: "modulo",
};

/** What expressions need of the function that they stand in. */
export interface Scope {
  variable(variable: Variable): string;
  /** It has the memory's type. */
  load(element: Element): string;
  /** Returns its name. */
  use(helper: Helper): string;
}

function atom(text: string): Code {
  return { text, binding: ATOM, form: "typed" };
}

function within(code: Code, binding: number): string {
  return code.binding > binding ? `(${code.text})` : code.text;
}

function infix(x: Code, [symbol, binding]: readonly [string, number], y: Code, form: Code["form"]): Code {
  const isChain = x.symbol === symbol && /^(?:&+|\|+|\^)$/.test(symbol);
  const isComparison = /^[<>=!]=$|^[<>]$/.test(symbol);
  const tightest = binding < MIXED ? binding : isComparison ? SUM : PREFIX;
  const [left, right] = [isChain ? x.text : within(x, tightest), within(y, Math.min(tightest, binding - 1))];
  return { text: `${left} ${symbol} ${right}`, binding, form, symbol };
}

/** Whether C++ itself computes in this type. */
function isNatural(type: Scalar): boolean {
  return type.kind === "float" || (bitsOf(type) >= 32 && !isArbitrary(type));
}

function converted(type: Scalar, code: Code): Code {
  return atom(type.kind === "bool" ? `bool(${within(code, PREFIX)} & 1)` : `${typeName(type)}(${code.text})`);
}

export class Expressions {
  constructor(private readonly scope: Scope) {}

  /** For the right of an assignment, which wraps. */
  assigned(x: Expression): string {
    return (x.type.kind === "bool" ? this.exact(x) : this.code(x)).text;
  }

  value(x: Expression): string {
    return this.exact(x).text;
  }

  /** For one side of a comparison. */
  operand(x: Expression): string {
    return within(this.exact(x), SUM);
  }

  private exact(x: Expression): Code {
    const code = this.code(x);
    return code.form === "congruent" ? converted(x.type, code) : code;
  }

  private typed(x: Expression): Code {
    const code = this.code(x);
    return code.form === "typed" ? code : converted(x.type, code);
  }

  private code(x: Expression): Code {
    switch (x.kind) {
      case "literal": {
        const text = literalText(x);
        const isTyped = x.type.kind !== "int" || typeName(x.type) === "int" || text.startsWith("ap_");
        return { text, binding: text.startsWith("-") ? PREFIX : ATOM, form: isTyped ? "typed" : "exact" };
      }
      case "variable":
        return atom(this.scope.variable(x));
      case "load":
        return atom(this.scope.load(x));
      case "unary":
        return this.unary(x.operator, x.operands[0]);
      case "binary":
        return this.binary(x.operator, x.operands);
      case "shift": {
        const form = isNatural(x.type) ? "typed" : x.operator === "shr" ? "exact" : "congruent";
        return infix(this.typed(x.operands[0]), SYMBOLS[x.operator], this.exact(x.operands[1]), form);
      }
      case "compare":
        return infix(this.exact(x.operands[0]), SYMBOLS[x.operator], this.exact(x.operands[1]), "typed");
      case "select":
        return this.select(x.operands);
      case "convert":
        return x.operator === "cast"
          ? this.cast(x.type, x.operands[0])
          : atom(`${this.scope.use("bit_cast")}<${typeName(x.type)}>(${this.typed(x.operands[0]).text})`);
      case "call":
        return atom(`std::${x.operator}(${x.operands.map((operand) => this.value(operand)).join(", ")})`);
    }
  }

  private unary(operator: string, x: Expression): Code {
    if (operator !== "neg" && operator !== "not")
      return atom(`std::${operator === "abs" ? "fabs" : operator}(${this.value(x)})`);
    const isLogical = operator === "not" && x.type.kind === "bool";
    const text = `${isLogical ? "!" : operator === "not" ? "~" : "-"}${within(this.typed(x), ATOM)}`;
    return { text, binding: PREFIX, form: isLogical || isNatural(x.type) ? "typed" : "congruent" };
  }

  private binary(operator: string, [x, y]: readonly Expression[]): Code {
    const { type } = x;
    if (type.kind === "bool" && operator in LOGICAL)
      return infix(this.exact(x), [LOGICAL[operator], MIXED], this.exact(y), "typed");
    if (type.kind !== "float" && operator in DIVISIONS) {
      const plain = isSigned(type) ? operator : ({ floorDiv: "div", mod: "rem" }[operator] ?? operator);
      const isWideRemainder = plain === "rem" && bitsOf(type) > 64;
      if (y.kind === "literal" && y.value > 0 && plain in SYMBOLS && !isWideRemainder)
        return infix(this.typed(x), SYMBOLS[plain], this.exact(y), isNatural(type) ? "typed" : "exact");
      return atom(
        `${this.scope.use(DIVISIONS[operator])}<${typeName(type)}>(${this.value(x)}, ${this.value(y)})`,
      );
    }
    // Factors are cut to size first, or a multiplier would be as wide as they had grown.
    let [left, right] = [x, y].map((operand) =>
      operator === "mul" ? this.exact(operand) : this.code(operand),
    );
    if (left.form === "exact" && right.form === "exact") left = converted(type, left);
    return infix(left, SYMBOLS[operator], right, isNatural(type) ? "typed" : "congruent");
  }

  private select([condition, ...choices]: readonly Expression[]): Code {
    const { type } = choices[0];
    const codes = choices.map((choice) => (isArbitrary(type) ? this.typed(choice) : this.exact(choice)));
    const [test, yes, no] = [this.exact(condition), ...codes].map((code) => within(code, MIXED));
    const isTyped = codes.every(({ form }) => form === "typed");
    return { text: `${test} ? ${yes} : ${no}`, binding: CHOICE, form: isTyped ? "typed" : "exact" };
  }

  private cast(type: Scalar, x: Expression): Code {
    if (type.kind === "bool") return infix(this.exact(x), SYMBOLS.ne, atom("0"), "typed");
    const [isFromFloat, isToFloat] = [x.type.kind === "float", type.kind === "float"];
    if (!isFromFloat && !isToFloat)
      return converted(
        type,
        bitsOf(type) <= bitsOf(x.type) && x.type.kind !== "bool" ? this.code(x) : this.exact(x),
      );
    const whole = isFromFloat ? type : x.type;
    const code = this.typed(x);
    if (!isArbitrary(whole)) return converted(type, code);
    if (bitsOf(whole) < 64) return converted(type, converted(isSigned(whole) ? int64 : uint64, code));
    return isToFloat
      ? atom(`${this.scope.use("to_float")}<${typeName(type)}>(${code.text})`)
      : converted(type, atom(`double(${code.text})`));
  }
}
