// Quick fixes that wrap an op's operands in casts, where they are written.
import type { ExprNode } from "py-ast";
import { DiagnosticError, type Fix, type Span } from "#ir/diagnostic.ts";
import { type DType, fixed, float64 } from "#ir/dtype.ts";
import { output } from "#ir/ops/storage.ts";
import type { Task } from "#ir/task.ts";
import type { Type } from "#ir/type.ts";
import type { Evaluation } from "#pipeline/evaluation.ts";
import { currentRun } from "#python/run.ts";
import { parseSource, spanOf } from "#python/syntax/parse.ts";
import { currentSession, type Request } from "./session.ts";

const USUAL_FIXED = fixed(24, 40);

function writtenOperands(node: ExprNode): readonly ExprNode[] {
  if (node.nodeType === "BinOp") return [node.left, node.right];
  if (node.nodeType === "Compare") return [node.left, ...node.comparators];
  if (node.nodeType === "UnaryOp") return [node.operand];
  if (node.nodeType !== "Call") return [];
  const [first] = node.args;
  return first?.nodeType === "List" || first?.nodeType === "Tuple" ? first.elts : node.args;
}

/** The name under which this source imports the library. */
function prefixIn(text: string): string {
  const imported = /^\s*import\s+pymoose\b(?:\s+as\s+(\w+))?/m.exec(text);
  return imported ? (imported[1] ?? "pymoose") : "pm";
}

function castFix(at: Span, operands: readonly (DType | undefined)[], target: DType): Fix | undefined {
  const whole = currentRun().sources.get(at.source) ?? "";
  // Brackets let the expression run over several lines. An augmented assignment is no expression.
  let text = `(${whole.slice(at.start, at.end)})`;
  let written: readonly ExprNode[];
  try {
    const [statement] = parseSource({ id: at.source, text }).body;
    written = statement.nodeType === "Expr" ? writtenOperands(statement.value) : [];
  } catch (error) {
    if (error instanceof DiagnosticError) return undefined;
    throw error;
  }
  if (written.length < operands.length || written.some(({ nodeType }) => nodeType === "Starred"))
    return undefined;

  const pm = prefixIn(whole);
  for (const [position, dtype] of [...operands.entries()].reverse()) {
    // A number takes the dtype of the other operands.
    if (!dtype || dtype === target || written[position].nodeType === "Constant") continue;
    const { start, end } = spanOf(written[position]);
    text = `${text.slice(0, start)}${pm}.cast(${text.slice(start, end)}, dtype=${pm}.${target.name})${text.slice(end)}`;
  }
  return { title: `Cast to ${target.name}`, at, replacement: text.slice(1, -1) };
}

/** Bools select, and stay as they are. */
function numericDTypes(types: readonly Type[]): (DType | undefined)[] {
  const dtypes = types.flatMap((type) => (type.kind === "tensor" ? [type.dtype] : []));
  return dtypes.map((dtype) => (dtype.kind === "bool" ? undefined : dtype));
}

/** For operands of different dtypes: casts them all to the fixed-point one, or else to float64. */
export function mismatchFix(at: Span, types: readonly Type[]): Fix | undefined {
  const dtypes = numericDTypes(types);
  if (new Set(dtypes.filter((dtype) => dtype)).size < 2) return undefined;
  return castFix(at, dtypes, dtypes.find((dtype) => dtype?.kind === "fixed") ?? float64);
}

/** Hands a computation to the session. If floats were to be made secret, the error offers their casts. */
export function* submit(request: Request): Task<Evaluation> {
  try {
    return yield* currentSession().evaluate(request);
  } catch (error) {
    if (!(error instanceof DiagnosticError && error.diagnostic.code === "float-without-cast")) throw error;
    const { graph, spans } = request.traced;
    const { at } = error.diagnostic;
    const dtypes = numericDTypes(
      graph.signature(spans.findLastIndex((span, node) => span === at && graph.op(node) !== output))
        .operandTypes,
    );
    throw new DiagnosticError({ ...error.diagnostic, fix: castFix(at, dtypes, USUAL_FIXED) });
  }
}
