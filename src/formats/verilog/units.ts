// Multipliers and dividers, which take several cycles and which operations share.
import { divisionOf, productOf } from "#fpga/costs/yosys-operators.ts";
import type { Operation, Unit } from "#fpga/design.ts";
import type { Section } from "./listing.ts";
import {
  anyOf,
  bits,
  choice,
  concatenation,
  literal,
  type Signal,
  signOf,
  type Value,
  valueIn,
} from "./signals.ts";

/** An operation's turn at a unit or at a memory's port. */
export interface Use {
  readonly operation: Operation;
  /** Holds in the cycle in which it takes its operands. */
  readonly when: string;
  readonly operands: readonly Value[];
}

export function listUses(section: Section, uses: readonly Use[]): void {
  for (const { operation, when } of uses) {
    const quote = section.scope.quote(operation.at);
    section.add(
      `// In ${when}, ${operation.opcode} ${operation.id}${quote ? ` of ${quote}` : ""}`,
      operation,
    );
  }
}

/** Gives its result, which has the unit's own name. */
export function declareUnit(section: Section, { operations: [first] }: Unit, ordinal: number): Signal {
  if (first.opcode === "mul") return section.register(`multiplier${ordinal}`, "", productOf(first).width);
  const result = section.scope.signal(`divider${ordinal}`, "", divisionOf(first).width);
  section.add(`wire ${result.declaration};`);
  return result;
}

/** How many zeros go below a unit's result to make the operation's. */
export function resultShift(operation: Operation): number {
  return operation.opcode === "mul" ? productOf(operation).zeros : 0;
}

export function isResultSigned(operation: Operation): boolean {
  return (operation.opcode === "mul" ? productOf(operation) : divisionOf(operation)).signed;
}

function steer(
  section: Section,
  name: string,
  suffix: string,
  width: number,
  uses: readonly Use[],
  pick: (use: Use) => string,
): Signal {
  return section.wire(name, suffix, width, choice(uses.map((use) => [use.when, pick(use)])));
}

/** The vendors' own pattern: registers before and after a `*`, for a tool to move into its DSP slices. */
function writeMultiplier(section: Section, { core }: Unit, uses: readonly Use[], result: Signal): void {
  const { name } = result;
  const { factors, width, signed } = productOf(uses[0].operation);
  const statements: string[] = [];
  const delayed = (signal: Signal, suffix: string): Signal => {
    const register = section.register(name, suffix, signal.width);
    statements.push(`${register.name} <= ${signal.read()};`);
    return register;
  };
  const terms = factors.map((factor, side) => {
    const steered = steer(section, name, `_${"ab"[side]}`, factor.width, uses, ({ operation, operands }) => {
      const { position, zeros } = productOf(operation).factors[side];
      return bits(operands[position], factor.width, zeros);
    });
    const term = (core.latency > 1 ? delayed(steered, `_${"ab"[side]}_taken`) : steered).read();
    return signed ? `$signed(${term})` : term;
  });
  let product = section.wire(name, "_product", width, terms.join(" * "));
  for (let stage = 2; stage < core.latency; stage++) product = delayed(product, `_stage${stage}`);
  section.clocked([...statements, `${name} <= ${product.read()};`]);
}

/**
 * Long division of the magnitudes, a bit a cycle. Its work is the remainder so far, then the dividend, whose
 * bits leave at the top as the quotient's enter below. A pipelined divider has a copy of this for each cycle.
 */
function writeDivider(section: Section, { core }: Unit, uses: readonly Use[], result: Signal): void {
  const [{ name }, { opcode }] = [result, uses[0].operation];
  const { dividend, divisor, signed } = divisionOf(uses[0].operation);
  const [a, b] = [dividend, divisor].map((type, side) => {
    const pick = ({ operands }: Use): string => bits(operands[side], type.width);
    return valueIn(steer(section, name, `_${"ab"[side]}`, type.width, uses, pick), type.signed);
  });
  const magnitude = (x: Value): string =>
    x.signed ? `(${signOf(x)} ? -${bits(x, x.width)} : ${bits(x, x.width)})` : bits(x, x.width);
  const negates = opcode === "div" ? `${signOf(a)} ^ ${signOf(b)}` : signOf(a);
  const flags = [`${bits(b, b.width)} == ${literal(0n, b.width)}`, ...(signed ? [negates] : [])];
  const work = a.width + b.width;
  const size = flags.length + b.width + work;
  section.add(
    "// Whether the divisor is zero, any sign of the result, the divisor, the remainder, the dividend.",
  );
  const fields = [...flags, magnitude(b), literal(0n, b.width), magnitude(a)];
  const first = section.wire(name, "_first", size, concatenation(fields)).read();

  const step = section.scope.names.take(name, "_step");
  const lower = a.width > 1 ? [`was[${a.width - 2}:0]`] : [];
  const next = (remainder: string, bit: string): string =>
    concatenation([`was[${size - 1}:${work}]`, remainder, ...lower, bit]);
  section.add(`function [${size - 1}:0] ${step}(input [${size - 1}:0] was);
  reg [${b.width}:0] less;
  begin
    less = was[${work - 1}:${a.width - 1}] - {1'b0, was[${work + b.width - 1}:${work}]};
    ${step} = ${next(`less[${b.width}] ? was[${work - 2}:${a.width - 1}] : less[${b.width - 1}:0]`, `~less[${b.width}]`)};
  end
endfunction`);

  const isPipelined = core.interval === 1;
  const stages = Array.from({ length: isPipelined ? core.latency : 1 }, (_, stage) =>
    section.register(name, isPipelined ? `_stage${stage}` : "_work", size),
  );
  const last = stages[stages.length - 1];
  const takes = anyOf(uses.map(({ when }) => when));
  const start = isPipelined ? first : `${takes} ? ${first} : ${step}(${last.read()})`;
  section.clocked(
    stages.map((stage, at) => `${stage.name} <= ${at === 0 ? start : `${step}(${stages[at - 1].read()})`};`),
  );

  const [from, count] = opcode === "div" ? [0, a.width] : [a.width, b.width];
  const found = bits({ source: last, width: from + count, signed: false }, result.width, from);
  const answer = signed ? `${last.read(size - 2, 1)} ? -${found} : ${found}` : found;
  section.add(
    `assign ${result.name} = ${last.read(size - 1, 1)} ? ${literal(0n, result.width)} : ${answer};`,
  );
}

export function writeUnit(section: Section, unit: Unit, uses: readonly Use[], result: Signal): void {
  const { name, latency, interval } = unit.core;
  section.heading(
    `Unit ${result.name}: ${name.replace("×", "x").replace("→", "->")}. Latency ${latency}, interval ${interval}.`,
  );
  listUses(section, uses);
  (uses[0].operation.opcode === "mul" ? writeMultiplier : writeDivider)(section, unit, uses, result);
}
