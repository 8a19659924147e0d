// An engine: one kernel, made of the bodies of the nests that share it, which runs a row of any of them.
import { Builder } from "#ir/loops/builder.ts";
import * as e from "#ir/loops/expressions.ts";
import {
  type Expression,
  indexType,
  type Kernel,
  type Literal,
  type Memory,
  type Scalar,
  type Statement,
  type Variable,
} from "#ir/loops/kernel.ts";
import type { Affine } from "#ir/loops/layout.ts";
import type { Access, ExplicitNest, Nest, StructuredNest } from "#ir/loops/nest.ts";
import type { Pragma } from "#ir/loops/pragmas.ts";
import { mapBlocks } from "#ir/loops/rewrite.ts";
import { contains } from "#ir/loops/walk.ts";
import type { Subject } from "../subject.ts";
import { type EngineClass, modeKey, wordOf } from "./kinds.ts";

/** How far a port reaches from where its row starts, which sets the width of its addresses. */
const PORT_WORDS = 1 << 16;
/** Local arrays up to this length, such as a ChaCha block, are registers. */
const MAX_REGISTER_FILE = 16;
const NOWHERE = { source: "", start: 0, end: 0 };

/** What a parameter is given for each row. A port and a counter start where their map stands at that row. */
export type Argument =
  | { readonly kind: "port"; readonly access: Access }
  | { readonly kind: "counter"; readonly map: Affine }
  | Literal;

/** The elements of a row are `step` apart, from the start of a memory or from a counter's first value. */
interface Stream<Start> {
  readonly start: Start;
  readonly step: Variable;
}

/** The parameters that one mode reads. For a formula, the last port is the output. */
interface Wiring {
  readonly ports: readonly Stream<Memory>[];
  readonly counters: readonly Stream<Variable>[];
  readonly values: readonly Variable[];
}

/** Hands out parameters by type, so that modes use the same ones wherever they can. */
class Slots<Slot> {
  readonly all: Slot[] = [];
  private readonly byType = new Map<Scalar, Slot[]>();

  constructor(private readonly make: (type: Scalar, position: number) => Slot) {}

  take(types: readonly Scalar[]): Slot[] {
    return types.map((type, position) => {
      const slots = this.byType.get(type) ?? [];
      this.byType.set(type, slots);
      const ordinal = types.slice(0, position).filter((other) => other === type).length;
      if (ordinal === slots.length) {
        slots.push(this.make(type, this.all.length));
        this.all.push(slots[ordinal]);
      }
      return slots[ordinal];
    });
  }
}

function stream<Start extends Memory | Variable>(start: Start): Stream<Start> {
  return { start, step: e.variable(`${start.name}_step`, indexType) };
}

export function accumulates(nest: Nest): boolean {
  return "formula" in nest && nest.accumulates === true;
}

/** An output that accumulates is read through a port of its own, and written through the last. */
function accessesOf(nest: Nest): readonly Access[] {
  const { accesses } = nest;
  return accumulates(nest) ? [...accesses, accesses[accesses.length - 1]] : accesses;
}

function isLoop({ kind }: { readonly kind: string }): boolean {
  return kind === "for" || kind === "while";
}

const SERIAL: Pragma = { kind: "pipeline", off: true, rewind: false, at: NOWHERE };

/** Decides how the innermost loops run. Hardware has nobody to report a fault to. */
function asHardware(block: readonly Statement[], isPipelined: boolean): Statement[] {
  return block
    .filter(({ kind }) => kind !== "fail")
    .map((statement) => {
      const s = mapBlocks(statement, (inner) => asHardware(inner, isPipelined));
      if (s.kind !== "for" || s.body.some((inner) => contains(inner, isLoop))) return s;
      return isPipelined ? { ...s, hints: { ...s.hints, pipeline: 1 } } : { ...s, pragmas: [SERIAL] };
    });
}

export class Engine {
  readonly subject: Subject;
  readonly length = e.variable("length", indexType);
  /** Where each port and counter stands. It is counted, as a product would cost a multiplier. */
  private readonly positions = new Map<Stream<unknown>, Variable>();
  private readonly mode = e.variable("mode", indexType);
  private readonly wirings = new Map<string, Wiring>();

  /** `modes` has one nest for each formula or body that it runs. Those that accumulate come first. */
  constructor(
    readonly about: EngineClass,
    readonly modes: readonly Nest[],
    /** For generated code. */
    readonly name: string,
  ) {
    const [first] = modes;
    const inputs = new Slots((type, position) =>
      stream(e.memory(`${"body" in first ? "port" : "in"}${position}`, type)),
    );
    const counters = new Slots((type, position) => stream(e.variable(`counter${position}`, type)));
    const values = new Slots((type, position) => e.variable(`value${position}`, type));
    const outputType = wordOf(first.accesses[first.accesses.length - 1].type);
    const outputs = "body" in first ? [] : [stream(e.memory("out", outputType))];
    for (const nest of modes) {
      const types = accessesOf(nest).map(({ type }) => type);
      this.wirings.set(modeKey(nest), {
        ports: [...inputs.take("body" in nest ? types : types.slice(0, -1).map(wordOf)), ...outputs],
        counters: counters.take(nest.counters?.map(() => indexType) ?? []),
        values: values.take(nest.parameters?.map(({ type }) => type) ?? []),
      });
    }

    const streams = [...inputs.all, ...outputs, ...counters.all];
    const parameters = [
      ...streams.flatMap(({ start, step }) => [start, step]),
      ...values.all,
      ...(modes.length > 1 ? [this.mode] : []),
      this.length,
    ];
    const kernel = Builder.kernel(name, parameters, (b) => {
      for (const each of streams) {
        const { start } = each;
        this.positions.set(each, b.let(`${start.name}_at`, start.kind === "memory" ? e.index(0) : start));
      }
      const carried = modes.some(accumulates);
      const total = carried ? b.let("total", e.literal(outputType, 0)) : undefined;
      b.for("i", this.length, (i) => {
        if ("body" in first) this.writeBody(b, first);
        else this.writeFormulas(b, i, total);
        for (const each of streams) b.assign(this.at(each), e.add(this.at(each), each.step));
      });
    });
    // A pipelined divider of 128 bits would take most of a small board.
    this.subject = subjectOf({ ...kernel, body: asHardware(kernel.body, about.kind !== "divide") });
  }

  /** For a nest of one of its modes. A parameter that is missing may be given anything. */
  argumentsFor(nest: Nest): Map<Memory | Variable, Argument> {
    const { ports, counters, values } = this.wiringOf(nest);
    const last = nest.extents.length - 1;
    const given = new Map<Memory | Variable, Argument>([
      [this.mode, e.index([...this.wirings.keys()].indexOf(modeKey(nest)))],
      [this.length, e.index(nest.extents[last])],
    ]);
    for (const [position, access] of accessesOf(nest).entries()) {
      const { start, step } = ports[position];
      given.set(start, { kind: "port", access }).set(step, e.index(access.strides[last]));
    }
    for (const [position, map] of nest.counters?.entries() ?? []) {
      const { start, step } = counters[position];
      given.set(start, { kind: "counter", map }).set(step, e.index(map.strides[last]));
    }
    for (const [position, value] of nest.parameters?.entries() ?? []) given.set(values[position], value);
    return given;
  }

  /** The values that a body is given at one point of a nest, which its own loops' bounds are made of. */
  valuesAt(nest: Nest, point: readonly number[]): Map<Variable, number> {
    const { counters, values } = this.wiringOf(nest);
    const known = new Map(nest.parameters?.map(({ value }, position) => [values[position], Number(value)]));
    for (const [position, { offset, strides }] of nest.counters?.entries() ?? [])
      known.set(
        this.at(counters[position]),
        point.reduce((sum, index, axis) => sum + index * strides[axis], offset),
      );
    return known;
  }

  private readonly at = (stream: Stream<unknown>): Variable => this.positions.get(stream) as Variable;

  private wiringOf(nest: Nest): Wiring {
    return this.wirings.get(modeKey(nest)) as Wiring;
  }

  private writeBody(b: Builder, nest: ExplicitNest): void {
    const { ports, counters, values } = this.wiringOf(nest);
    const views = ports.map((port) => e.view(port.start, this.at(port)));
    nest.body(b, views, [...counters.map(this.at), ...values]);
  }

  private writeFormulas(b: Builder, i: Variable, total?: Variable): void {
    const wirings = [...this.wirings.values()];
    const output = wirings[0].ports[wirings[0].ports.length - 1];
    const elements = new Map<Stream<Memory>, Expression>();
    for (const port of new Set(wirings.flatMap(({ ports }) => ports.slice(0, -1))))
      elements.set(port, b.let(`x${elements.size}`, e.load(e.view(port.start), this.at(port))));
    const result = b.let("result", e.literal(output.start.type, 0));

    for (const [mode, nest] of (this.modes as readonly StructuredNest[]).entries()) {
      const { ports, counters, values } = wirings[mode];
      const compute = (): void => {
        const operands = ports.slice(0, -1).map((port) => elements.get(port) as Expression);
        if (total && nest.accumulates) {
          const isFresh = e.or(e.compare(i, "eq", 0), e.compare(output.step, "ne", 0));
          operands.push(b.let("before", e.select(isFresh, operands.pop() as Expression, total)));
        }
        const typed = operands.map((operand, position) => e.cast(nest.accesses[position].type, operand));
        b.assign(
          result,
          e.cast(result.type, nest.formula([...typed, ...counters.map(this.at), ...values], b)),
        );
      };
      if (mode > 0) b.if(e.compare(this.mode, "eq", mode), compute);
      else compute();
      // The total leaves before the other modes' multiplexers, which would lengthen its recurrence.
      if (total && mode === this.modes.findLastIndex(accumulates)) b.assign(total, result);
    }
    b.store(e.view(output.start), [this.at(output)], result);
  }
}

function subjectOf(kernel: Kernel): Subject {
  const pragmas = kernel.arrays
    .filter(({ length }) => length <= MAX_REGISTER_FILE)
    .map(
      ({ memory }): Pragma => ({ kind: "array_partition", memory, type: "complete", dim: 1, at: NOWHERE }),
    );
  const ports = kernel.parameters.filter((parameter) => parameter.kind === "memory");
  const arrays = new Map(ports.map((memory) => [memory, { shape: [PORT_WORDS] }]));
  return { kernel, arrays, pragmas, ownPragmas: pragmas };
}
