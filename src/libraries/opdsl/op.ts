// One output of a definition, as an op like any built-in one.
import { float64, int64 } from "#ir/dtype.ts";
import { Builder } from "#ir/loops/builder.ts";
import * as e from "#ir/loops/expressions.ts";
import type { Expression, Scalar } from "#ir/loops/kernel.ts";
import { denseLayout } from "#ir/loops/layout.ts";
import { type Access, access, type Nest, type Stored } from "#ir/loops/nest.ts";
import { copy } from "#ir/loops/structured.ts";
import { defineOp, TypeFault } from "#ir/op.ts";
import { tensorAt } from "#ir/ops/typing.ts";
import { digest } from "#ir/tensor.ts";
import { tensorType } from "#ir/type.ts";
import type { UserOp } from "#libraries/kernels/placed/operands.ts";
import { Binding } from "./binding.ts";
import {
  type Assignment,
  type Definition,
  nameOf,
  type Settings,
  type Step,
  type Use,
} from "./definition.ts";
import { applyCast, applyFunction } from "./functions.ts";
import { codeOf, isLinear, valueAt } from "./subscripts.ts";

interface Point {
  element(use: Use): Expression;
  counter(dimension: string): Expression;
}

type Constant = Extract<Step, { kind: "constant" }>;

function literalOf({ value }: Constant, beside?: Scalar): Expression {
  const own = typeof value === "number" ? float64 : int64;
  return e.literal(beside && (beside.kind === "float" || own === int64) ? beside : own, value);
}

class Output {
  constructor(
    private readonly assignment: Assignment,
    private readonly settings: Settings,
    private readonly binding: Binding,
  ) {}

  /** The output's new element, from its old one. */
  value(b: Builder, point: Point, old: Expression): Expression {
    const { steps, reduction, target } = this.assignment;
    const values: Expression[] = [];
    const operandsAt = (positions: readonly number[], otherwise?: Scalar): Expression[] => {
      const isWeak = (at: number): boolean => steps[at].kind === "constant" && steps[at].isWeak;
      const beside = values[positions.slice(-2).find((at) => !isWeak(at)) ?? -1]?.type ?? otherwise;
      return positions.map((at) => (isWeak(at) ? literalOf(steps[at] as Constant, beside) : values[at]));
    };
    for (const step of steps) {
      if (step.kind === "constant") values.push(literalOf(step));
      else if (step.kind === "element") values.push(point.element(step));
      else if (step.kind === "index") values.push(e.cast(int64, point.counter(step.dimension)));
      else values.push(this.call(b, step, operandsAt(step.operands)));
    }
    const [value] = operandsAt([steps.length - 1], old.type);
    if (value.type !== old.type) {
      const hint = "Convert it to the output's type, as in TypeFn.cast_signed(U, x).";
      const blamed = [this.binding.positionOf(target)];
      throw new TypeFault(
        `computes ${value.type.name} for ${target.operand}, which is ${old.type.name}`,
        blamed,
        hint,
      );
    }
    return reduction ? applyFunction(nameOf(reduction.callee, this.settings), [old, value], b) : value;
  }

  nests(name: string, operands: readonly Stored[], result: Stored): Nest[] {
    const { assignment, binding } = this;
    const { target, steps, reduction } = assignment;
    const loops = binding.loopsOf(assignment);
    const extents = loops.map((dimension) => binding.findExtent(dimension) as number);
    const uses = steps.filter((step) => step.kind === "element");
    const isDirect = (use: Use): boolean => binding.subscriptsOf(use).every(isLinear);
    const tensorOf = (use: Use): Stored => operands[binding.positionOf(use)];
    const accesses = [
      ...uses.map((use) =>
        isDirect(use)
          ? this.access(use, tensorOf(use), loops)
          : access(
              tensorOf(use),
              loops.map(() => 0),
            ),
      ),
      this.access(target, result, loops),
    ];
    const isStructured = uses.every(isDirect);
    const counted = isStructured
      ? steps.flatMap((step) => (step.kind === "index" ? step.dimension : []))
      : loops;
    const counters = counted.map((dimension) => ({
      offset: 0,
      strides: loops.map((each) => Number(each === dimension)),
    }));
    const layout = denseLayout(result.shape);
    const start = copy(tensorOf(target), layout, result, layout);
    const space = { extents, accesses, counters, cost: steps.length };
    const typed = `${name} ${operands.map(({ dtype }) => dtype.name)}`;

    if (isStructured) {
      const formula = (values: readonly Expression[], b: Builder): Expression => {
        const counter = (dimension: string): Expression =>
          values[values.length - counted.length + counted.indexOf(dimension)];
        const old = reduction ? values[uses.length] : e.literal(result.dtype, 0);
        return this.value(b, { element: (use) => values[uses.indexOf(use)], counter }, old);
      };
      const coversAll = !reduction && loops.length === result.shape.length;
      return [
        ...(coversAll ? [] : [start]),
        { ...space, name: typed, accumulates: reduction !== undefined, formula },
      ];
    }
    const body: Extract<Nest, { body: unknown }>["body"] = (b, views, values) => {
      const counter = (dimension: string): Expression => values[loops.indexOf(dimension)];
      const element = (use: Use): Expression => {
        const view = views[uses.indexOf(use)];
        if (isDirect(use)) return b.let("item", e.load(view, 0));
        const indices = binding
          .subscriptsOf(use)
          .map((subscript) => codeOf(subscript, binding.symbols, counter));
        return b.let(
          "item",
          e.load(e.strided(view, ...denseLayout(tensorOf(use).shape).strides), ...indices),
        );
      };
      b.store(
        views[uses.length],
        [0],
        this.value(b, { element, counter }, b.let("old", e.load(views[uses.length], 0))),
      );
    };
    return [
      start,
      { ...space, name: `${typed} ${JSON.stringify(operands.map(({ shape }) => shape))}`, body },
    ];
  }

  private call(
    b: Builder,
    { callee, type }: Extract<Step, { kind: "call" }>,
    operands: readonly Expression[],
  ): Expression {
    const name = nameOf(callee, this.settings);
    if (type === undefined) return b.let(name, applyFunction(name, operands, b));
    const dtype = this.binding.findType(type);
    if (!dtype) throw new TypeFault(`casts to ${type}, which is the type of none of its operands`);
    const converted = applyCast(name, dtype, operands[0]);
    return converted === operands[0] ? converted : b.let("cast", converted);
  }

  private access(use: Use, tensor: Stored, loops: readonly string[]): Access {
    const { strides } = denseLayout(tensor.shape);
    const position = (raised?: string): number =>
      this.binding
        .subscriptsOf(use)
        .reduce((sum, x, axis) => sum + valueAt(x, this.binding.symbols, raised) * strides[axis], 0);
    return access(
      tensor,
      loops.map((dimension) => position(dimension) - position()),
      position(),
    );
  }
}

/** JSON has no bigints, and would confuse the floats that are not finite, and the two zeros. */
function spelt(_: string, value: unknown): unknown {
  if (typeof value === "number") return Object.is(value, -0) ? "-0" : String(value);
  return typeof value === "bigint" ? `${value}n` : value;
}

/** It takes all the operands, with the outputs' first values. */
export function opOf(definition: Definition, settings: Settings, output: number): UserOp {
  const assignment = definition.assignments[output];
  const chosen = [...settings.symbols, ...settings.functions];
  const text = `#${digest(JSON.stringify([definition, chosen, output], spelt))}`;
  const op = defineOp<UserOp["attributes"]>({
    name: definition.name,
    doc: definition.doc,
    inputs: definition.operands.map(({ name }) => name),
    infer(operands) {
      const types = operands.map((_, position) => tensorAt(operands, position, ["bool", "int", "float"]));
      const binding = new Binding(definition, settings, types);
      binding.checkLoops(assignment);
      const standIn = (use: Use): Expression => e.variable(use.operand, types[binding.positionOf(use)].dtype);
      const point = { element: standIn, counter: () => e.index(0) };
      new Output(assignment, settings, binding).value(new Builder(), point, standIn(assignment.target));
      return types[binding.positionOf(assignment.target)];
    },
    loops(operands, result) {
      const binding = new Binding(
        definition,
        settings,
        operands.map(({ dtype, shape }) => tensorType(dtype, shape)),
      );
      return new Output(assignment, settings, binding).nests(text, operands, result);
    },
  });
  return { op, attributes: { body: { text } } };
}
