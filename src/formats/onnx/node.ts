import { FormatError } from "../format-error.ts";
import { quoted } from "./model.ts";
import { ATTRIBUTE_TYPES, type AttributeProto, type NodeProto } from "./schema.ts";
import { type Known, readTensor } from "./tensors.ts";

/** Something that ONNX allows and we do not. Its message is a noun phrase. */
export class Unsupported extends Error {}

const decoder = new TextDecoder();

/** A node, with its attributes by type. It notes which are read, so that none can be overlooked. */
export class OnnxNode {
  private readonly attributes: ReadonlyMap<string, AttributeProto>;
  readonly unread: Set<string>;

  constructor(
    readonly proto: NodeProto,
    /** The version of the default operator set. */
    readonly opset: number,
  ) {
    this.attributes = new Map(proto.attribute.map((attribute) => [attribute.name, attribute]));
    this.unread = new Set(this.attributes.keys());
  }

  /** As in `the Gemm node "fc1"`. */
  get description(): string {
    const { op_type: operator, name, output } = this.proto;
    const kind = /^\w{1,80}$/.test(operator) ? operator : quoted(operator);
    return `the ${kind} node ${name ? quoted(name) : `that makes ${quoted(output[0] ?? "")}`}`;
  }

  has(name: string): boolean {
    return this.attributes.has(name);
  }

  /** For attributes that cannot change a prediction. */
  ignore(...names: string[]): void {
    for (const name of names) this.unread.delete(name);
  }

  int(name: string, absent?: number): number {
    return this.required(name, this.find(name, "INT")?.i ?? absent);
  }

  float(name: string, absent?: number): number {
    return this.required(name, this.find(name, "FLOAT")?.f ?? absent);
  }

  ints(name: string, absent?: readonly number[]): readonly number[] {
    return this.required(name, this.find(name, "INTS")?.ints ?? absent);
  }

  /** A list of floats, or the tensor that stands for it in a model of doubles. */
  floats(name: string, absent?: readonly number[]): Float64Array {
    if (this.has(`${name}_as_tensor`)) return this.tensor(`${name}_as_tensor`).values;
    return Float64Array.from(this.required(name, this.find(name, "FLOATS")?.floats ?? absent));
  }

  strings(name: string, absent?: readonly Uint8Array[]): string[] {
    return this.required(name, this.find(name, "STRINGS")?.strings ?? absent).map((text) =>
      decoder.decode(text),
    );
  }

  tensor(name: string): Known {
    return readTensor(this.required(name, this.find(name, "TENSOR")?.t));
  }

  /** The first choice is the default. */
  choice<const Choice extends string>(name: string, choices: readonly Choice[]): Choice {
    const bytes = this.find(name, "STRING")?.s;
    const text = bytes ? decoder.decode(bytes) : choices[0];
    const choice = choices.find((each) => each === text);
    if (choice === undefined) throw new Unsupported(`${name} = ${quoted(text)}`);
    return choice;
  }

  /** Refuses any value but the default. */
  insist(name: string, value: number): void {
    if (this.int(name, value) !== value) throw new Unsupported(`${name} = ${this.int(name)}`);
  }

  private find(name: string, type: string): AttributeProto | undefined {
    const attribute = this.attributes.get(name);
    this.unread.delete(name);
    if (attribute && ATTRIBUTE_TYPES[attribute.type] !== type)
      throw new FormatError(`its attribute ${name} must be of type ${type}`);
    return attribute;
  }

  private required<Value>(name: string, value: Value | undefined): Value {
    if (value === undefined) throw new FormatError(`it lacks the attribute ${name}`);
    return value;
  }
}
