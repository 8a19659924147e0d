// The native half of every predictor: a checked model that can be traced, with its weights' owner.
import { FormatError } from "#formats/format-error.ts";
import type { ModelProto } from "#formats/onnx/schema.ts";
import { mayEqual, variable } from "#ir/dim.ts";
import { type FixedDType, fixed } from "#ir/dtype.ts";
import { columnList, takeColumns } from "#ir/ops/columns.ts";
import { input } from "#ir/ops/storage.ts";
import { hostPlacement } from "#ir/placement.ts";
import { formatShape } from "#ir/shape.ts";
import type { Task } from "#ir/task.ts";
import { asMessage } from "#libraries/onnx/modules.ts";
import { asString, itemsOf, stringOf } from "#python/convert.ts";
import { typeError, valueError } from "#python/errors.ts";
import { defineClass, type ModuleDefinition } from "#python/native.ts";
import { PyObject, type PyType, typeName, type Value } from "#python/values.ts";
import { asDType } from "../dtypes.ts";
import { asExpression, castTo, type Expression, record } from "../expression.ts";
import { unknownShape } from "../indexing.ts";
import { asPlacement, host, MoosePlacement, placementFor } from "../placements.ts";
import { dimsOf, type Target } from "./builder.ts";
import { chainOf } from "./chain.ts";
import { type Plan, planOf, type Stage } from "./plan.ts";
import { checkAttributes, checkOperators, translate } from "./translate.ts";
import { absentWeights, ownedWeights, publicWeights, type Weights } from "./weights.ts";

const DEFAULT_DTYPE = fixed(24, 40);

type Row = readonly (number | null)[];

class Model extends PyObject {
  type = modelType;
  /** Thresholds are encoded for a dtype, so each has its own arguments. */
  private readonly owned = new Map<FixedDType, Weights>();
  /** The shapes of one row of its raw scores and of its result. */
  rows: { scores: Row; result: Row } = { scores: [], result: [] };

  constructor(
    readonly plan: Plan,
    readonly owner: MoosePlacement | null,
    private readonly file?: string,
  ) {
    super();
  }

  /** Translates it once on no data, so that whatever is wrong with it is found where it is loaded. */
  *rehearse(): Task<this> {
    const { plan } = this;
    const stages = [plan.scoring, plan.finishing];
    stages.forEach(checkOperators);
    const placement = new MoosePlacement(hostPlacement(""));
    const weights = absentWeights(this.owner !== null, placement, DEFAULT_DTYPE);
    const target = { placement, dtype: DEFAULT_DTYPE, weights };
    const shape = [plan.input.rows ?? variable("n"), ...plan.row];
    const x = record(input, { name: "x", dtype: DEFAULT_DTYPE, shape }, [], placement);
    const scores = yield* translate(plan, plan.scoring, x, target);
    const result = yield* translate(plan, plan.finishing, scores, target);
    stages.forEach(checkAttributes);
    this.rows = { scores: rowOf(scores), result: rowOf(result) };
    return this;
  }

  *trace(stage: Stage, given: Value, wanted: Value, mirrored: Value, row: Row): Task<Expression> {
    const placement = placementFor();
    const x = asExpression(given, placement);
    const dtype = wanted === null ? (x.dtype?.kind === "fixed" ? x.dtype : DEFAULT_DTYPE) : asDType(wanted);
    if (dtype.kind !== "fixed")
      throw typeError(`a predictor computes in fixed point, such as pm.fixed(24, 40), not ${dtype.name}`);
    const target: Target = { placement, dtype, weights: this.weightsFor(dtype, asPlacement(mirrored)) };
    const encoded = castTo(x, dtype, placement);
    return yield* translate(this.plan, stage, withRows(encoded, row, placement), target);
  }

  private weightsFor(dtype: FixedDType, mirrored: MoosePlacement): Weights {
    if (!this.owner) return publicWeights(mirrored, dtype);
    const weights = this.owned.get(dtype) ?? ownedWeights(this.owner, dtype, this.file);
    this.owned.set(dtype, weights);
    return weights;
  }
}

function rowOf(x: Expression): Row {
  return dimsOf(x)
    .slice(1)
    .map((dim) => (typeof dim === "number" ? dim : null));
}

/** Checks the shape of a row. If even the rank is unknown, it records an op that settles both at the call. */
function withRows(x: Expression, row: Row, placement: MoosePlacement): Expression {
  const shape = x.valueType.kind === "tensor" ? x.valueType.shape : null;
  const [width] = row;
  if (shape === null || shape.slice(1).some((dim) => typeof dim !== "number")) {
    if (row.length !== 1 || width === null) throw unknownShape("the shape of the model's input");
    const columns = columnList(Array.from({ length: width }, (_, column) => column));
    return record(takeColumns, { columns, width }, [x], placement);
  }
  if (shape.length === row.length + 1 && row.every((length, axis) => mayEqual(length, shape[axis + 1])))
    return x;
  throw valueError(
    `the model takes shape ${formatShape([variable("n"), ...row])}, but got ${formatShape(shape)}`,
    {
      notes: [{ message: "It is made here.", at: x.at }],
      hint: shape.length === 1 ? "Give one row as a matrix: x.reshape(1, -1)." : undefined,
    },
  );
}

const modelType: PyType = defineClass<Model>("pymoose.predictors.Model", {
  properties: {
    kind: ({ plan }) => plan.kind,
    owner: ({ owner }) => owner,
    features: ({ plan }) => plan.row.at(-1) ?? null,
    columns: ({ rows }) => rows.result.at(-1) ?? null,
  },
  methods: {
    "score(x, dtype, mirrored)": (self, x, dtype, mirrored) =>
      self.trace(self.plan.scoring, x, dtype, mirrored, self.plan.input.row),
    "finish(scores, dtype, mirrored)": (self, scores, dtype, mirrored) =>
      self.plan.finishing.steps.length === 0
        ? scores
        : self.trace(self.plan.finishing, scores, dtype, mirrored, self.rows.scores),
  },
});

function ownerOf(value: Value): MoosePlacement | null {
  if (value === null) return null;
  const name = stringOf(value);
  const owner = name === undefined ? value : host(name);
  if (owner instanceof MoosePlacement && owner.placement.kind === "host") return owner;
  const given = owner instanceof MoosePlacement ? `a ${owner.placement.kind} placement` : typeName(value);
  throw typeError(`owner must be one host, not ${given}`);
}

function prepare(
  proto: unknown,
  choice: Parameters<typeof planOf>[1],
  owner: Value,
  file?: string,
): Task<Model> {
  try {
    return new Model(planOf(proto as ModelProto, choice), ownerOf(owner), file).rehearse();
  } catch (error) {
    throw error instanceof FormatError ? valueError(error.message) : error;
  }
}

export const modelModule: ModuleDefinition = {
  functions: {
    "read(model_proto, owner, output)": (proto, owner, output) => {
      const { message, file } = asMessage(
        proto,
        "ModelProto",
        'Read it first: onnx.load_model("model.onnx").',
      );
      return prepare(
        message,
        { output: output === null ? undefined : asString(output, "output") },
        owner,
        file,
      );
    },
    "chain(links, kind: str, owner)": (links, kind: string, owner) =>
      prepare(chainOf(itemsOf(links) ?? []), { kind }, owner),
  },
};
