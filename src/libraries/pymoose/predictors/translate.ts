// Turns the steps of a model into ops, and what goes wrong into errors that name the node.
import { FormatError } from "#formats/format-error.ts";
import { quoted } from "#formats/onnx/model.ts";
import { type OnnxNode, Unsupported } from "#formats/onnx/node.ts";
import type { TensorProto } from "#formats/onnx/schema.ts";
import { readTensor } from "#formats/onnx/tensors.ts";
import { TypeFault } from "#ir/op.ts";
import type { Task } from "#ir/task.ts";
import { PyException, pyError, valueError } from "#python/errors.ts";
import { Expression } from "../expression.ts";
import { Builder, type Operand, type Target } from "./builder.ts";
import { type Name, OPERATORS, type Plan, type Stage, type Step } from "./plan.ts";

function refusal(message: string): PyException {
  return pyError("NotImplementedError", `${message} is not supported`, {
    code: "unsupported-onnx",
    hint: "docs/onnx.md lists the operators that a predictor can translate.",
  });
}

function atNode(node: OnnxNode, error: unknown): unknown {
  if (error instanceof Unsupported) return refusal(`in ${node.description}, ${error.message}`);
  if (error instanceof FormatError) return valueError(`in ${node.description}: ${error.message}`);
  if (error instanceof TypeFault) return valueError(`${node.description} ${error.message}`);
  return error instanceof PyException ? valueError(`in ${node.description}: ${error.args[0]}`) : error;
}

function untranslatable({ node, output }: Step): PyException {
  const { domain, op_type: name } = node.proto;
  const operators = OPERATORS.get(domain);
  if (operators?.has(name))
    return refusal(`using the output ${quoted(String(output))} of ${node.description}`);
  return refusal(operators ? node.description : `${node.description}, of the domain ${quoted(domain)},`);
}

/** Says what is missing before any work is done, so that it is not hidden behind a later fault. */
export function checkOperators({ steps }: Stage): void {
  const missing = steps.find(({ operator }) => !operator);
  if (missing) throw untranslatable(missing);
}

/** Once a stage has been translated, any attribute that no operator read is one that we do not know. */
export function checkAttributes({ steps }: Stage): void {
  for (const { node } of steps) {
    const [name] = node.unread;
    if (name !== undefined) throw refusal(`the attribute ${quoted(name)} of ${node.description}`);
  }
}

export function* translate(plan: Plan, stage: Stage, x: Expression, target: Target): Task<Expression> {
  const values = new Map<Name, Operand>([[stage.from, x]]);
  const operandFor = (name: Name): Operand | undefined => {
    if (name === "") return undefined;
    if (!values.has(name)) values.set(name, readTensor(plan.initializers.get(name) as TensorProto));
    return values.get(name);
  };
  for (const { position, node, operator, inputs, output, type } of stage.steps) {
    yield;
    try {
      const made = (operator as NonNullable<Step["operator"]>)(
        new Builder(target, node, position, type),
        inputs.map(operandFor),
      );
      values.set(output, "next" in made ? yield* made : made);
    } catch (error) {
      throw atNode(node, error);
    }
  }
  const result = values.get(stage.to);
  if (result instanceof Expression) return result;
  throw valueError("the model's output does not depend on the values of its input");
}
