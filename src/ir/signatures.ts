import { type Attribute, type Attributes, inferType, type Op } from "./op.ts";
import { Trie } from "./trie.ts";
import { formatType, type Type } from "./type.ts";

/** What alike nodes share: an op, applied with these attributes to operands of these types. */
export interface Signature {
  /** Dense, and the same in all graphs derived from one another, so it can index a cache. */
  readonly id: number;
  readonly op: Op;
  readonly attributes: Attributes;
  readonly operandTypes: readonly Type[];
  readonly type: Type;
}

const LIST_START = Symbol("[");
const LIST_END = Symbol("]");

function follow(from: Trie<Signature>, value: Attribute): Trie<Signature> {
  if (typeof value !== "object" || value === null) return from.at(value);
  if ("text" in value) return from.at(value.text);
  if ("name" in value) return from.at(value.name);
  return value.reduce(follow, from.at(LIST_START)).at(LIST_END);
}

/** Interns signatures and their types, so that `===` compares them and each type is inferred only once. */
export class Signatures {
  readonly byId: Signature[] = [];
  private readonly known = new Trie<Signature>();
  private readonly types = new Map<string, Type>();

  /** The operands' types must come from here. Throws a `TypeFault` if the op cannot take them. */
  of(op: Op, attributes: Attributes, operandTypes: readonly Type[]): Signature {
    let entry = this.known.at(op.name);
    for (let position = 0; position < operandTypes.length; position++)
      entry = entry.at(operandTypes[position]);
    for (const name in attributes) {
      const value = attributes[name];
      if (value !== undefined) entry = follow(entry.at(name), value);
    }
    entry.value ??= this.add(op, attributes, operandTypes);
    return entry.value;
  }

  private add(op: Op, attributes: Attributes, operandTypes: readonly Type[]): Signature {
    const inferred = inferType(op, operandTypes, attributes);
    const text = formatType(inferred);
    const type = this.types.get(text) ?? inferred;
    const signature = { id: this.byId.length, op, attributes, operandTypes, type };
    this.types.set(text, type);
    this.byId.push(signature);
    return signature;
  }
}
