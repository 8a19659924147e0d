/** `object`, `type`, `super`, modules and the singletons. */
import {
  attributeNames,
  bindMember,
  missingAttribute,
  ordinaryAttribute,
  ownAttributes,
  writeOrdinary,
} from "../attributes.ts";
import { allocate, instantiate, invoke, invokeSpecial } from "../calls.ts";
import { asString } from "../convert.ts";
import { PyDict } from "../dict.ts";
import { pyError, typeError } from "../errors.ts";
import { createClass, inheritedMember } from "../machine/classes.ts";
import { Frame } from "../machine/frame.ts";
import { negate } from "../machine/helpers.ts";
import { importModule, isNativeModule } from "../machine/imports.ts";
import { defineClass, implement } from "../native.ts";
import { andThen, type Outcome } from "../outcome.ts";
import { currentRun, identityOf } from "../run.ts";
import { textOf } from "../text.ts";
import {
  Ellipsis,
  moduleType,
  type Namespace,
  NotImplemented,
  noneType,
  objectType,
  PyList,
  PyModule,
  PyObject,
  PyTuple,
  PyType,
  typeName,
  typeOf,
  typeType,
  type Value,
} from "../values.ts";
import { UNION_METHODS } from "./generics.ts";

export function addressOf(value: Value): string {
  return `0x${identityOf(value).toString(16)}`;
}

function readOrdinary(self: Value, name: string): Outcome {
  const found = ordinaryAttribute(self, name);
  if (found === undefined) throw missingAttribute(self, name);
  return found;
}

function asType(value: Value, what: string): PyType {
  if (value instanceof PyType) return value;
  throw typeError(`${what} must be a class`);
}

function mutable(type: PyType, attribute: string): PyType {
  if (!type.isMutable)
    throw typeError(`cannot set '${attribute}' attribute of immutable type '${type.fullName}'`);
  return type;
}

implement<Value>(objectType, {
  subclassable: true,
  staticMethods: {
    "__new__(cls, /, *args, **keywords)": (cls) => allocate(asType(cls, "object.__new__(X): X")),
  },
  classMethods: {
    "__init_subclass__(cls, /, **keywords)"(cls: PyType, keywords: PyDict) {
      if (keywords.size > 0) throw typeError(`${cls.name}.__init_subclass__() takes no keyword arguments`);
    },
  },
  methods: {
    "__init__(*args, **keywords)"(self, args: PyTuple, keywords: PyDict) {
      if (args.items.length + keywords.size > 0 && typeOf(self).layout === objectType) {
        throw typeError("object.__init__() takes exactly one argument (the instance to initialize)");
      }
    },
    __repr__: (self) => `<${typeOf(self).fullName} object at ${addressOf(self)}>`,
    __str__: (self) => textOf("__repr__", self),
    "__format__(specification: str)"(self, specification) {
      if (specification !== "")
        throw typeError(`unsupported format string passed to ${typeName(self)}.__format__`);
      return textOf("__str__", self);
    },
    __hash__: (self) => identityOf(self) / 16,
    __eq__: (self, other) => self === other || NotImplemented,
    __ne__: (self, other) =>
      andThen<Value, Value>(invokeSpecial("__eq__", [self, other]) ?? false, (equal) =>
        equal === NotImplemented ? equal : negate(equal),
      ),
    ...Object.fromEntries(
      ["lt", "le", "gt", "ge"].map((stem) => [`__${stem}__(other)`, () => NotImplemented]),
    ),
    "__getattribute__(name: str)": readOrdinary,
    "__setattr__(name: str, value)": writeOrdinary,
    "__delattr__(name: str)": (self, name: string) => writeOrdinary(self, name, undefined),
    __dir__: (self) => new PyList([...attributeNames(self)]),
  },
  values: { __doc__: null },
  properties: {
    __class__: {
      get: typeOf,
      set(self, type) {
        const isCompatible = type instanceof PyType && type.isMutable && type.layout === typeOf(self).layout;
        if (!(isCompatible && self instanceof PyObject && self.type.isMutable && !(self instanceof PyType))) {
          throw typeError("__class__ assignment only supported for mutable types with the same layout");
        }
        self.type = type;
      },
    },
    __dict__: {
      get(self) {
        const attributes = ownAttributes(self);
        if (attributes && !typeOf(self).slots) return new PyDict(attributes);
        throw missingAttribute(self, "__dict__");
      },
      set(self, dict) {
        if (!(self instanceof PyObject && self.attributes && self.type.isMutable))
          throw missingAttribute(self, "__dict__");
        if (!(dict instanceof PyDict))
          throw typeError(`__dict__ must be set to a dictionary, not a '${typeName(dict)}'`);
        self.attributes = dict.entries as Namespace;
      },
    },
  },
});

implement<PyType>(typeType, {
  subclassable: true,
  staticMethods: {
    "__new__(cls, name: str, bases, namespace, /, **keywords)"(
      cls,
      name: string,
      bases,
      namespace,
      keywords: PyDict,
    ) {
      if (
        !(
          cls instanceof PyType &&
          cls.extends(typeType) &&
          bases instanceof PyTuple &&
          namespace instanceof PyDict
        )
      ) {
        throw typeError("type() takes a name, a tuple of bases and a dict");
      }
      return createClass(cls, name, bases.items, namespace, keywords.asKeywords());
    },
  },
  methods: {
    ...UNION_METHODS,
    "__init__(*args, **keywords)": () => null,
    "__call__(*args, **keywords)"(self, args: PyTuple, keywords: PyDict) {
      const started = instantiate(self, [...args.items], keywords.asKeywords());
      return started instanceof Frame ? currentRun().machine.enter(started) : started;
    },
    __repr__: (self) => `<class '${self.fullName}'>`,
    __instancecheck__: (self, instance) => typeOf(instance).extends(self),
    __subclasscheck__: (self, subclass) => asType(subclass, "issubclass() arg 1").extends(self),
    __subclasses__: (self) => new PyList([...self.subclasses]),
    mro: (self) => new PyList([...self.mro]),
  },
  properties: {
    __name__: {
      get: (self) => self.name,
      set(self, name) {
        mutable(self, "__name__").name = asString(name);
      },
    },
    __qualname__: {
      get: (self) => self.qualifiedName,
      set(self, name) {
        mutable(self, "__qualname__").qualifiedName = asString(name);
      },
    },
    __module__: {
      get: (self) => self.module,
      set(self, name) {
        mutable(self, "__module__").module = asString(name);
        self.define("__module__", name);
      },
    },
    __mro__: (self) => new PyTuple(self.mro),
    __bases__: (self) => new PyTuple(self.bases),
    __base__: (self) => self.bases[0] ?? null,
    __dict__: (self) => PyDict.of(self.members),
    __annotations__: {
      get: (self) => self.members.get("__annotations__") ?? new PyDict(),
      set: (self, annotations) => mutable(self, "__annotations__").define("__annotations__", annotations),
    },
  },
});

class Super extends PyObject {
  type = superType;
  constructor(
    readonly after: PyType,
    readonly receiver: Value,
    /** The class whose MRO is searched: the receiver's, or in a class method the receiver itself. */
    readonly searched: PyType,
  ) {
    super();
  }
}

export const superType: PyType = defineClass<Super>("super", {
  new: [
    "type=?, object=?, /",
    (after?: Value, receiver?: Value) => {
      if (after === undefined || receiver === undefined)
        throw pyError("RuntimeError", "super(): no arguments");
      const type = asType(after, "super() argument 1");
      const searched = receiver instanceof PyType && receiver.extends(type) ? receiver : typeOf(receiver);
      if (!searched.extends(type))
        throw typeError("super(type, obj): obj must be an instance or subtype of type");
      return new Super(type, receiver, searched);
    },
  ],
  methods: {
    "__getattribute__(name: str)"(self, name: string) {
      const { after, receiver, searched } = self;
      const member = name === "__class__" ? undefined : inheritedMember(searched, after, name);
      if (member === undefined) return readOrdinary(self, name);
      return bindMember(member, receiver === searched ? undefined : receiver, searched);
    },
  },
});
superType.interceptsReads = true;

implement<PyModule>(moduleType, {
  new: ["name: str, doc=None", (name: string) => new PyModule(name)],
  methods: {
    __repr__: (self) => `<module '${self.name}'>`,
    "__getattr__(name: str)"(self, name: string) {
      const hook = self.attributes.get("__getattr__");
      if (isNativeModule(`${self.name}.${name}`)) return importModule(`${self.name}.${name}`);
      if (hook === undefined) throw missingAttribute(self, name);
      return invoke(hook, [name]);
    },
  },
});

implement<null>(noneType, {
  new: ["", () => null],
  methods: { "__repr__()": () => "None", "__bool__()": () => false, "__hash__()": () => 0xfca86420 },
});
implement(NotImplemented.type, { methods: { "__repr__()": () => "NotImplemented" } });
implement(Ellipsis.type, { methods: { "__repr__()": () => "Ellipsis" } });
