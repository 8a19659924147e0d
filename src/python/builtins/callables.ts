/** Functions, methods, descriptors and generators. */
import type { Task } from "#ir/task.ts";
import { bindMember, findAttribute, getAttribute, writeProperty } from "../attributes.ts";
import { call, invoke } from "../calls.ts";
import { asString } from "../convert.ts";
import { PyDict } from "../dict.ts";
import { exceptionTypes, PyException, pyError } from "../errors.ts";
import {
  BoundMethod,
  type Cell,
  cellType,
  classMethodType,
  functionType,
  MethodWrapper,
  methodType,
  type NativeFunction,
  nativeFunctionType,
  type PyFunction,
  PyProperty,
  propertyType,
  staticMethodType,
} from "../functions.ts";
import { iteratorType, type PyIterator, type Step } from "../iteration.ts";
import { generatorType, PyGenerator } from "../machine/generator.ts";
import { asException } from "../machine/helpers.ts";
import { defineClass, implement, type Methods } from "../native.ts";
import { andThen, type Outcome, settle } from "../outcome.ts";
import { identityOf } from "../run.ts";
import { repr, str } from "../text.ts";
import { Instance, PyTuple, PyType, typeName, typeOf, type Value } from "../values.ts";
import { addressOf } from "./object.ts";

const CALLABLE: Methods<Value> = {
  "__call__(*args, **keywords)": (self, args: PyTuple, keywords: PyDict) =>
    invoke(self, [...args.items], keywords.asKeywords()),
};

function descriptorGet(self: Value, instance: Value, owner: Value): Outcome {
  return bindMember(self, instance ?? undefined, owner instanceof PyType ? owner : typeOf(instance));
}

/** An attribute that is computed until the program assigns to it. */
function overridable(name: string, initial: (self: PyFunction) => Value) {
  return {
    get: (self: PyFunction): Value =>
      self.overrides?.has(name) ? (self.overrides.get(name) as Value) : initial(self),
    set(self: PyFunction, value: Value): void {
      self.overrides ??= new Map();
      self.overrides.set(name, value);
    },
  };
}

const codeType = defineClass("code", {});

function describeCode({ code }: PyFunction): Value {
  const count = (kind: string): number =>
    code.signature.parameters.filter((each) => each.kind === kind).length;
  const view = new Instance(codeType);
  view.attributes = new Map(
    Object.entries({
      co_name: code.name,
      co_argcount: code.signature.positionalCount,
      co_posonlyargcount: count("positional-only"),
      co_kwonlyargcount: count("keyword-only"),
      co_varnames: new PyTuple([...code.variables.keys()].filter((name) => !code.freeNames.includes(name))),
      co_freevars: new PyTuple(code.freeNames),
    }),
  );
  return view;
}

function defaultsOf({ code, defaults }: PyFunction, keywordOnly: boolean): [string, Value][] {
  const { parameters } = code.signature;
  return [...defaults].filter(([name]) =>
    parameters.some((each) => each.name === name && (each.kind === "keyword-only") === keywordOnly),
  );
}

function annotationsOf({ code, annotations }: PyFunction): PyDict {
  const written = (thunk: Value): string => {
    const { start, end } = (thunk as PyFunction).code.instructions.at(-1)?.at ?? {};
    return code.source.text.slice(start, end);
  };
  return PyDict.of(
    [...(annotations ?? [])].map(([name, value]) => [
      name,
      code.postponesAnnotations ? written(value) : value,
    ]),
  );
}

implement<PyFunction>(functionType, {
  methods: {
    ...CALLABLE,
    "__get__(instance, owner=None)": descriptorGet,
    __repr__: (self) => `<function ${self.qualifiedName} at ${addressOf(self)}>`,
  },
  properties: {
    __name__: {
      get: (self) => self.name,
      set(self, name) {
        self.name = asString(name, "__name__");
      },
    },
    __qualname__: {
      get: (self) => self.qualifiedName,
      set(self, name) {
        self.qualifiedName = asString(name, "__qualname__");
      },
    },
    __doc__: overridable("__doc__", (self) => self.code.doc),
    __module__: overridable("__module__", (self) => self.globals.get("__name__") ?? null),
    __annotations__: overridable("__annotations__", annotationsOf),
    __defaults__(self) {
      const values = defaultsOf(self, false).map(([, value]) => value);
      return values.length > 0 ? new PyTuple(values) : null;
    },
    __kwdefaults__: (self) => (defaultsOf(self, true).length > 0 ? PyDict.of(defaultsOf(self, true)) : null),
    __globals__: (self) => new PyDict(self.globals),
    __closure__: (self) => (self.closure.length > 0 ? new PyTuple(self.closure) : null),
    __code__: describeCode,
  },
});

implement<Cell>(cellType, { properties: { cell_contents: (self) => self.value } });

implement<NativeFunction>(nativeFunctionType, {
  methods: {
    ...CALLABLE,
    __repr__: ({ name, owner }) =>
      owner ? `<method '${name}' of '${owner.name}' objects>` : `<built-in function ${name}>`,
  },
  properties: {
    __name__: (self) => self.name,
    __qualname__: ({ name, owner }) => (owner ? `${owner.name}.${name}` : name),
    __doc__: (self) => self.doc ?? null,
  },
});

implement<BoundMethod>(methodType, {
  new: ["function, instance, /", (callable, receiver) => new BoundMethod(callable, receiver)],
  methods: {
    ...CALLABLE,
    "__getattr__(name: str)": (self, name: string) => getAttribute(self.callable, name),
    __eq__: (self, other) =>
      other instanceof BoundMethod && self.callable === other.callable && self.receiver === other.receiver,
    __hash__: (self) => identityOf(self.callable) + identityOf(self.receiver),
    *__repr__({ callable, receiver }) {
      if (typeOf(callable) === nativeFunctionType) {
        return `<built-in method ${(callable as NativeFunction).name} of ${typeName(receiver)} object at ${addressOf(receiver)}>`;
      }
      return `<bound method ${yield* str((yield* findAttribute(callable, "__qualname__")) ?? "?")} of ${yield* repr(receiver)}>`;
    },
  },
  properties: {
    __self__: (self) => self.receiver,
    __func__: (self) => self.callable,
    __doc__: (self) => getAttribute(self.callable, "__doc__"),
  },
});

for (const type of [classMethodType, staticMethodType]) {
  implement<MethodWrapper>(type, {
    subclassable: true,
    new: ["function, /", (callable) => new MethodWrapper(type, callable)],
    methods: {
      "__get__(instance, owner=None)": descriptorGet,
      "__getattr__(name: str)": (self, name: string) => getAttribute(self.callable, name),
    },
    properties: { __func__: (self) => self.callable },
  });
}
implement<MethodWrapper>(staticMethodType, {
  methods: {
    "__call__(*args, **keywords)": (self, args: PyTuple, keywords: PyDict) =>
      call(self.callable, args.items, keywords.asKeywords()),
  },
});

function* fromGetter(self: PyProperty, name: string): Task<Value> {
  return (yield* findAttribute(self.getter, name)) ?? null;
}

implement<PyProperty>(propertyType, {
  subclassable: true,
  new: ["*args, **keywords", () => new PyProperty(null)],
  methods: {
    "__init__(fget=None, fset=None, fdel=None, doc=None)"(self, getter, setter, deleter, doc) {
      // The properties of native types are shared between runs.
      if (self.getter === null) Object.assign(self, { getter, setter, deleter, doc });
    },
    "__get__(instance, owner=None)"(self, instance) {
      if (instance === null) return self;
      if (self.getter === null)
        throw pyError("AttributeError", `property of '${typeName(instance)}' object has no getter`);
      return invoke(self.getter, [instance]);
    },
    __set__: (self, instance, value) => writeProperty(self, instance, "", value),
    __delete__: (self, instance) => writeProperty(self, instance, "", undefined),
    getter: (self, getter) => call(self.type, [getter, self.setter, self.deleter]),
    setter: (self, setter) => call(self.type, [self.getter, setter, self.deleter]),
    deleter: (self, deleter) => call(self.type, [self.getter, self.setter, deleter]),
  },
  properties: {
    fget: (self) => self.getter,
    fset: (self) => self.setter,
    fdel: (self) => self.deleter,
    __doc__: (self) => self.doc ?? fromGetter(self, "__doc__"),
    __isabstractmethod__: (self) => fromGetter(self, "__isabstractmethod__"),
  },
});

/** An iterator's item, or the `StopIteration` that Python code expects at its end. */
export function itemOrStop(iterator: PyIterator, step: Step): Outcome {
  return andThen<Value | undefined, Value>(step, (item) => {
    if (item !== undefined) return item;
    const result = iterator instanceof PyGenerator ? iterator.result : null;
    throw new PyException(exceptionTypes.StopIteration, result === null ? [] : [result]);
  });
}

/** The methods of any type whose instances are `PyIterator`s. */
export const ITERATOR: Methods<PyIterator> = {
  __iter__: (self) => self,
  __next__: (self) => itemOrStop(self, self.next()),
};

implement(iteratorType, { methods: ITERATOR });

implement<PyGenerator>(generatorType, {
  methods: {
    ...ITERATOR,
    send: (self, value) => itemOrStop(self, self.send(value)),
    *"throw(type, value=None, traceback=None, /)"(self, type, value) {
      const raised =
        value instanceof PyException || value === null ? (value ?? type) : yield* call(type, [value]);
      return yield* settle(itemOrStop(self, self.throw(yield* asException(raised))));
    },
    close: (self) => self.close(),
    __repr__: (self) => `<generator object ${self.frame.code.qualifiedName} at ${addressOf(self)}>`,
  },
  properties: { __name__: (self) => self.frame.code.name },
});
