/**
 * How to write modules, functions and classes in TypeScript.
 *
 * A function is keyed by its Python signature: `"clip(x, /, low=0, *rest, mode: str='wrap', **options)"`.
 * - The body gets one argument for each parameter, in order: `*rest` as a `PyTuple`, `**options` as a `PyDict`.
 * - A default is `None`, `True`, `False`, `()`, a number, a 'string', or `?` for `undefined`.
 * - An annotation checks and converts: `int` and `float` give a `number`, `Int` an integer of any size, `str` a
 *   `string` and `bool` a `boolean`. `None` passes through where it is the default.
 * - A bare name, such as `__add__`, takes by position as many arguments as the body declares.
 * - The body returns a value or nothing. To call Python code or to pause, make it a generator.
 */
import type { Task } from "#ir/task.ts";
import type { PyDict } from "./dict.ts";
import { typeError, unsupported } from "./errors.ts";
import {
  classMethodType,
  MethodWrapper,
  type NativeBody,
  NativeFunction,
  type NativeResult,
  PyProperty,
  staticMethodType,
} from "./functions.ts";
import { andThen } from "./outcome.ts";
import { intern } from "./strings.ts";
import {
  Boxed,
  type Int,
  objectType,
  type PyModule,
  PyObject,
  type PyTuple,
  PyType,
  type Shortcuts,
  typeName,
  unbox,
  type Value,
} from "./values.ts";

/** A body, alone or after its doc string. */
type Documented<Body> = Body | readonly [doc: string, body: Body];
type MethodBody<Self> = { body(self: Self, ...args: Value[]): NativeResult }["body"];
type Getter<Self> = (self: Self) => NativeResult;

export type Functions = Readonly<Record<string, Documented<NativeBody>>>;
export type Methods<Self> = Readonly<Record<string, Documented<MethodBody<Self>>>>;

export interface ModuleDefinition {
  readonly doc?: string;
  readonly functions?: Functions;
  /** Shared by every run, so nothing here may be mutable. Make lists and the like in `setUp`. */
  readonly values?: Readonly<Record<string, Value>>;
  /** Python that runs in the module, after the above are in it. Its errors are reported at the user's line. */
  readonly source?: string;
  /** Runs last, once in each run that imports the module. */
  readonly setUp?: (module: PyModule) => Task<void> | void;
  /** Space-separated names that the real module has. Any that this one lacks is refused as unsupported. */
  readonly upstreamNames?: string;
}

/** By dotted name. A package's submodules load when imported, or when first read as its attributes. */
export type ModuleLoaders = Readonly<Record<string, () => Promise<ModuleDefinition>>>;

export interface ClassDefinition<Self> {
  readonly doc?: string;
  readonly bases?: readonly PyType[];
  /** The constructor's parameters and body. Without it, Python code cannot make instances. */
  readonly new?: readonly [parameters: string, body: NativeBody];
  /** Whether Python classes may inherit from it. `new` must then return a fresh object each time. */
  readonly subclassable?: boolean;
  /**
   * Special methods go here too, under their Python names. An operator returns `NotImplemented` to let the
   * other operand try; `__iter__` returns `iteratorOver(...)`; `__eq__` without `__hash__` is unhashable.
   */
  readonly methods?: Methods<Self>;
  readonly properties?: Readonly<
    Record<string, Getter<Self> | { get: Getter<Self>; set: (self: Self, value: Value) => NativeResult }>
  >;
  /** Their signatures begin with `cls`. */
  readonly classMethods?: Functions;
  readonly staticMethods?: Functions;
  readonly shortcuts?: Shortcuts;
  readonly values?: Readonly<Record<string, Value>>;
  /** Space-separated names that the real class has. Any that this one lacks is refused as unsupported. */
  readonly upstreamNames?: string;
}

export function defineFunction(
  signature: string,
  definition: Documented<NativeBody>,
  owner?: PyType,
): NativeFunction {
  const [doc, body] = typeof definition === "function" ? [undefined, definition] : definition;
  const open = signature.indexOf("(");
  if (open < 0) return new NativeFunction(signature, undefined, body, doc, owner);
  return new NativeFunction(
    intern(signature.slice(0, open)),
    signature.slice(open + 1, -1),
    body,
    doc,
    owner,
  );
}

export function defineFunctions(functions: Functions = {}, owner?: PyType): NativeFunction[] {
  return Object.entries(functions).map(([signature, definition]) =>
    defineFunction(signature, definition, owner),
  );
}

/** Makes the Python type for a subclass of `PyObject`, whose `type` field should be set to it. */
export function defineClass<Self extends Value>(fullName: string, definition: ClassDefinition<Self>): PyType {
  const dot = fullName.lastIndexOf(".");
  const module = dot < 0 ? undefined : fullName.slice(0, dot);
  return implement(new PyType(fullName.slice(dot + 1), definition.bases ?? [objectType], module), definition);
}

/** Gives members to a native type. Call it while loading, before any program uses the type. */
export function implement<Self extends Value>(type: PyType, definition: ClassDefinition<Self>): PyType {
  const method = (name: string, body: unknown): NativeFunction =>
    defineFunction(name, body as NativeBody, type);
  for (const each of defineFunctions(definition.methods as Functions, type)) type.define(each.name, each);
  for (const each of defineFunctions(definition.classMethods)) {
    type.define(each.name, new MethodWrapper(classMethodType, each));
  }
  for (const each of defineFunctions(definition.staticMethods)) {
    type.define(each.name, new MethodWrapper(staticMethodType, each));
  }
  for (const [name, property] of Object.entries(definition.properties ?? {})) {
    const { get, set } = typeof property === "function" ? { get: property, set: undefined } : property;
    type.define(name, new PyProperty(method(`${name}()`, get), set ? method(`${name}(value)`, set) : null));
  }
  for (const [name, value] of Object.entries(definition.values ?? {})) type.define(name, value);
  if (type.members.has("__eq__") && !type.members.has("__hash__")) type.define("__hash__", null);
  if (definition.doc) type.define("__doc__", definition.doc);
  if (definition.new) {
    type.construct = new NativeFunction(type.name, ...definition.new);
    type.define("__new__", allocator(type, type.construct));
  }
  type.shortcuts ??= definition.shortcuts;
  type.isSubclassable ||= definition.subclassable ?? false;
  type.upstreamNames ??= definition.upstreamNames;
  return type;
}

/** `__new__`, which builds a subclass's instance by relabelling one of the native type. */
function allocator(type: PyType, construct: NativeFunction): NativeFunction {
  return defineFunction("__new__(cls, /, *args, **keywords)", (cls, args: PyTuple, keywords: PyDict) => {
    if (!(cls instanceof PyType && cls.layout === type)) {
      const name = cls instanceof PyType ? cls.name : typeName(cls);
      throw typeError(`${type.name}.__new__(${name}): ${name} is not a subtype of ${type.name}`);
    }
    return andThen(construct.apply([...args.items], keywords.asKeywords()), (made) => {
      if (cls === type) return made;
      if (made === undefined || made === null) throw unsupported(`Subclassing ${type.name}`);
      const plain = unbox(made);
      const instance = plain instanceof PyObject ? plain : new Boxed(cls, plain as Int | string);
      instance.type = cls;
      if (cls.isMutable) instance.attributes ??= new Map();
      return instance;
    });
  });
}
