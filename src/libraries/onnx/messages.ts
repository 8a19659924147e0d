// ONNX's messages as read-only Python objects.
import { isScalar, type Message } from "#formats/onnx/protobuf.ts";
import {
  ATTRIBUTE_TYPES,
  ELEMENT_TYPES,
  type Field,
  type MessageName,
  SCHEMA,
} from "#formats/onnx/schema.ts";
import { valueError } from "#python/errors.ts";
import { defineClass } from "#python/native.ts";
import { normaliseInt } from "#python/numbers.ts";
import { repr } from "#python/text.ts";
import { PyBytes, PyFloat, PyObject, PyTuple, type PyType, type Value } from "#python/values.ts";

export class OnnxMessage extends PyObject {
  type: PyType;
  private readonly converted = new Map<string, Value>();

  constructor(
    readonly kind: MessageName,
    readonly message: Message,
    /** The file that it was read from. */
    readonly file?: string,
  ) {
    super();
    this.type = MESSAGE_TYPES[kind];
  }

  field(key: string): Value {
    if (!this.converted.has(key)) {
      const [, type, repeats] = SCHEMA[this.kind][key];
      const given = this.message[key];
      const convert = (value: unknown): Value => toPython(type, value, this.file);
      this.converted.set(key, repeats ? new PyTuple((given as unknown[]).map(convert)) : convert(given));
    }
    return this.converted.get(key) as Value;
  }
}

function toPython(type: Field[1], value: unknown, file: string | undefined): Value {
  if (!isScalar(type)) return new OnnxMessage(type, value as Message, file);
  if (type === "int") return normaliseInt(BigInt(value as number));
  if (type === "string") return value as string;
  return type === "bytes" ? new PyBytes(value as Uint8Array) : new PyFloat(value as number);
}

const ENUMERATIONS: Partial<Record<MessageName, readonly string[]>> = {
  TensorProto: ELEMENT_TYPES,
  AttributeProto: ATTRIBUTE_TYPES,
};

function messageType(kind: MessageName): PyType {
  const keys = Object.keys(SCHEMA[kind]);
  return defineClass<OnnxMessage>(`onnx.${kind}`, {
    properties: Object.fromEntries(keys.map((key) => [key, (self: OnnxMessage) => self.field(key)])),
    values: Object.fromEntries(ENUMERATIONS[kind]?.map((name, code) => [name, code]) ?? []),
    methods: {
      "HasField(field_name: str)": (self, key: string) => {
        if (!keys.includes(key)) throw valueError(`Protocol message ${kind} has no field "${key}".`);
        return Object.hasOwn(self.message, key);
      },
      // Lists and bytes are left out, so that showing a model does not show its weights.
      *__repr__(self) {
        const shown: string[] = [];
        for (const [key, [, type, repeats]] of Object.entries(SCHEMA[kind])) {
          if (Object.hasOwn(self.message, key) && !repeats && (type === "int" || type === "string"))
            shown.push(`${key}=${yield* repr(self.field(key))}`);
        }
        return `${kind}(${shown.join(", ")})`;
      },
    },
    upstreamNames:
      "SerializeToString ParseFromString CopyFrom MergeFrom ClearField ListFields WhichOneof ByteSize",
  });
}

export const MESSAGE_TYPES = Object.fromEntries(
  Object.keys(SCHEMA).map((kind) => [kind, messageType(kind as MessageName)]),
) as Record<MessageName, PyType>;
