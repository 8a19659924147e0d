// Which engine a nest runs on. Formulas that need the same kind of hardware, at one width, share an engine.
import { elementBytes, uint } from "#ir/dtype.ts";
import { Builder } from "#ir/loops/builder.ts";
import * as e from "#ir/loops/expressions.ts";
import { bitsOf, indexType, type Scalar } from "#ir/loops/kernel.ts";
import type { ExplicitNest, Nest, StructuredNest } from "#ir/loops/nest.ts";
import { walk } from "#ir/loops/walk.ts";

export type EngineKind =
  | "multiply"
  | "divide"
  | "elementwise"
  | "reduce"
  | "float"
  | "random"
  | "table"
  | "bits"
  | "message"
  | "other";

export interface EngineClass {
  /** Nests with one key share an engine. */
  readonly key: string;
  readonly kind: EngineKind;
  readonly title: string;
}

/** By the first word of a nest's name. */
const SPECIALISTS: Readonly<Record<string, readonly [EngineKind, string]>> = {
  chacha20: ["random", "ChaCha20 generator"],
  table: ["table", "Table look-up"],
  scan: ["table", "Table scan"],
  gates: ["bits", "Boolean gates"],
  gather_bits: ["bits", "Bit slicer"],
  spread_bits: ["bits", "Bit spreader"],
  pack: ["bits", "Bit packer"],
  send: ["message", "Message packer"],
  receive: ["message", "Message unpacker"],
};

/** Equal for two nests exactly when a point of each runs the same code. */
export function modeKey({ name, accesses, counters = [], parameters = [] }: Nest): string {
  return `${name}/${[...accesses, ...parameters].map(({ type }) => type.name)}/${counters.length}`;
}

/** Integers of one size are the same to a buffer. */
export function wordOf(type: Scalar): Scalar {
  return type.kind === "float" ? type : uint(8 * elementBytes(type));
}

function widthOf(type: Scalar): string {
  return type.kind === "float" ? type.name : `${bitsOf(wordOf(type))}-bit`;
}

function operatorsOf({ formula, accesses, accumulates, counters = [], parameters = [] }: StructuredNest): {
  operators: Set<string>;
  hasFloats: boolean;
} {
  const types = [
    ...(accumulates ? accesses : accesses.slice(0, -1)).map(({ type }) => type),
    ...counters.map(() => indexType),
    ...parameters.map(({ type }) => type),
  ];
  const values = types.map((type) => e.variable("x", type));
  const found = { operators: new Set<string>(), hasFloats: false };
  for (const statement of Builder.kernel("probe", values, (b) => b.let("y", formula(values, b))).body) {
    walk(statement, (part) => {
      if (!("operator" in part)) return;
      found.operators.add(part.operator);
      found.hasFloats ||= [part, ...part.operands].some(({ type }) => type.kind === "float");
    });
  }
  return found;
}

function structuredClass(nest: StructuredNest, op: string): EngineClass {
  const { operators, hasFloats } = operatorsOf(nest);
  const width = widthOf(nest.accesses[nest.accesses.length - 1].type);
  const shared = (kind: EngineKind, title: string): EngineClass => ({ key: title, kind, title });
  // A running float total takes several cycles a point, and would hold back any formula beside it.
  if (hasFloats && nest.accumulates)
    return { key: modeKey(nest), kind: "float", title: `Float ${op}, ${width}` };
  if (hasFloats) return shared("float", `Float unit, ${width} results`);
  if (operators.has("div")) return shared("divide", `Divider, ${width}`);
  if (operators.has("mul")) return shared("multiply", `Multiply-accumulate, ${width}`);
  return nest.accumulates
    ? shared("reduce", `Reduction unit, ${width}`)
    : shared("elementwise", `Elementwise unit, ${width}`);
}

function explicitClass(nest: ExplicitNest, op: string): EngineClass {
  const { name, accesses } = nest;
  const [word] = name.split(" ");
  const [kind, title] = Object.hasOwn(SPECIALISTS, word) ? SPECIALISTS[word] : ["other" as const, op];
  const about = { key: modeKey(nest), kind };
  if (["chacha20", "gates", "gather_bits", "spread_bits"].includes(word)) return { ...about, title };
  if (name.endsWith(" planes")) return { ...about, title: `${title}, planes` };
  const { type } = accesses[kind === "message" ? 0 : accesses.length - 1];
  const isHalf = name.endsWith(" of 1 words") && bitsOf(type) > 64;
  return { ...about, title: `${title}, ${widthOf(type)}${isHalf ? ", low half" : ""}` };
}

/** An engine that only one op can use is named after it. */
export function classOf(nest: Nest, op: string): EngineClass {
  return "body" in nest ? explicitClass(nest, op) : structuredClass(nest, op);
}
