// Which ops can run where. It needs no shapes, so a computation that is never called is checked too.
import { type Dim, variablesOf } from "#ir/dim.ts";
import { type Finding, type Graph, GraphError, isPausePoint, type NodeId } from "#ir/graph.ts";
import type { Op } from "#ir/op.ts";
import { cast } from "#ir/ops/conversions.ts";
import { exp, log, log2, sigmoid, softmax, sqrt } from "#ir/ops/functions.ts";
import { count } from "#ir/ops/indexing.ts";
import { inverse } from "#ir/ops/matrices.ts";
import { random } from "#ir/ops/random.ts";
import { type Axes, argmax, max, min } from "#ir/ops/reductions.ts";
import { input, load, output, save } from "#ir/ops/storage.ts";
import type { Task } from "#ir/task.ts";
import { formatType } from "#ir/type.ts";
import { findVisibility, type Visibility } from "./plan.ts";
import { MAX_FUNCTION_FRACTION, reducedCount } from "./ranges.ts";
import { SECRET_RULES } from "./replicated/rules/table.ts";

type Objection = Pick<Finding, "code" | "message" | "hint" | "notes">;

const HOST_ONLY = new Set<Op>([input, load, save, random]);
const APPROXIMATED = new Set<Op>([sqrt, exp, log, log2, sigmoid, softmax]);
const CONTESTS = new Set<Op>([max, min, argmax, softmax]);

/** How many elements an op's tournament has; 1 if it holds none. */
function contestLength(graph: Graph, node: NodeId): Dim {
  const {
    op,
    attributes,
    operandTypes: [first],
  } = graph.signature(node);
  if (!CONTESTS.has(op) || first.kind !== "tensor") return 1;
  return (
    first.shape &&
    reducedCount(first.shape, ("axis" in attributes ? { axes: [attributes.axis] } : attributes) as Axes)
  );
}

function floatObjection(
  graph: Graph,
  node: NodeId,
  visibility: readonly Visibility[],
): Objection | undefined {
  const { op, type } = graph.signature(node);
  const { name } = graph.placement(node);
  if (op === cast && type.kind === "tensor" && type.dtype.kind === "float") {
    return {
      code: "secret-float",
      message: `A secret on "${name}" cannot become ${type.dtype.name}: only fixed point, integers and bools can be shared.`,
      hint: "Cast it on the host that should learn it. That reveals it to that host alone.",
    };
  }
  const floats = graph.operands(node).filter((operand) => {
    const given = graph.type(operand);
    return given.kind === "tensor" && given.dtype.kind === "float";
  });
  if (op === cast || floats.length === 0) return undefined;
  const hidden = floats.filter((operand) => visibility[operand] !== "public");
  return {
    code: "float-without-cast",
    message: `${op.name} on "${name}" got ${formatType(graph.type(floats[0]))}, but a float cannot be secret-shared. It must be fixed point.`,
    notes: (hidden.length > 0 ? hidden : floats).map((operand) => ({
      message: `This is ${formatType(graph.type(operand))} on "${graph.placement(operand).name}".`,
      at: graph.origin(operand),
    })),
    hint: "Cast it first, on the host that owns it: pm.cast(x, dtype=pm.fixed(24, 40)).",
  };
}

function secretObjection(
  graph: Graph,
  node: NodeId,
  visibility: readonly Visibility[],
  counted: ReadonlySet<string>,
): Objection | undefined {
  const { op, operandTypes, type } = graph.signature(node);
  const { name } = graph.placement(node);
  if (op === output) {
    return {
      code: "secret-output",
      message: `This result is still secret-shared on "${name}", so no host can return it.`,
      hint: "Reveal it to the host that should learn it: under `with host:`, return pm.cast(x, dtype=pm.float64) or pm.identity(x).",
    };
  }
  if (op === count) {
    return {
      code: "secret-mask",
      message: `select on "${name}" needs a public mask: every host would see which elements it keeps.`,
      hint: "Select on one host before sharing, move the mask to a mirrored placement, or keep the shape with pm.mux(mask, x, 0).",
    };
  }
  if (!SECRET_RULES.has(op)) {
    const hint =
      op === inverse ? "Invert on a host that knows the matrix, or iterate with secret products." : undefined;
    return {
      code: "no-protocol",
      message: `There is no protocol for ${op.name} of a secret on "${name}".`,
      hint,
    };
  }
  if (
    APPROXIMATED.has(op) &&
    type.kind === "tensor" &&
    type.dtype.kind === "fixed" &&
    type.dtype.fractional > MAX_FUNCTION_FRACTION
  ) {
    return {
      code: "too-precise",
      message: `Secret ${op.name} takes at most ${MAX_FUNCTION_FRACTION} fractional bits, and ${type.dtype.name} has more.`,
      hint: `Cast the operand to pm.fixed(${type.dtype.integral}, ${MAX_FUNCTION_FRACTION}).`,
    };
  }
  const length = contestLength(graph, node);
  if (length === 0 || variablesOf(length).some((variable) => counted.has(variable))) {
    return {
      code: "unknown-length",
      message: `Secret ${op.name} pairs off neighbours, so it needs a fixed length of at least 1, but its operand is ${formatType(operandTypes[0])}.`,
      hint:
        length === 0
          ? undefined
          : "Keep the shape: replace the elements to leave out by a very low value, with pm.mux.",
    };
  }
  return floatObjection(graph, node, visibility);
}

/** Throws the first objection. Otherwise returns whether enough is known of the shapes to lower the graph. */
export function* checkPlacements(graph: Graph): Task<boolean> {
  const visibility = yield* findVisibility(graph);
  /** The variables that depend on data, which no call can settle. */
  const counted = new Set<string>();
  let canLower = true;
  for (let node = 0; node < graph.size; node++) {
    if (isPausePoint(node)) yield;
    const [op, { kind, name }] = [graph.op(node), graph.placement(node)];
    const objection: Objection | undefined =
      kind !== "host" && HOST_ONLY.has(op)
        ? { code: "needs-host", message: `${op.name} belongs on one host, but "${name}" is ${kind}.` }
        : visibility[node] === "secret"
          ? secretObjection(graph, node, visibility, counted)
          : undefined;
    if (objection) throw new GraphError({ severity: "error", at: graph.origin(node), ...objection });
    const type = graph.type(node);
    if (type.kind === "size") counted.add(type.variable);
    if (type.kind === "tensor" && type.shape === null) canLower = false;
    if (visibility[node] === "secret" && typeof contestLength(graph, node) !== "number") canLower = false;
  }
  return canLower;
}
