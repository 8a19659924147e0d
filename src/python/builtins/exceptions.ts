import type { Task } from "#ir/task.ts";
import type { PyDict } from "../dict.ts";
import { exceptionTypes, PyException, Traceback, tracebackType, typeError } from "../errors.ts";
import { mapItems, toArray } from "../iteration.ts";
import { type ClassDefinition, implement } from "../native.ts";
import { currentRun } from "../run.ts";
import { repr, str } from "../text.ts";
import { PyList, PyTuple, type Value } from "../values.ts";

type Properties = NonNullable<ClassDefinition<PyException>["properties"]>;

/** Attributes that come from the arguments unless the program sets them. */
function fields(initial: Record<string, (args: readonly Value[]) => Value | undefined>): Properties {
  const field = (name: string): Properties[string] => ({
    get: ({ attributes, args }) => attributes.get(name) ?? initial[name](args) ?? null,
    set: ({ attributes }, value) => void attributes.set(name, value),
  });
  return Object.fromEntries(Object.keys(initial).map((name) => [name, field(name)]));
}

function linked(value: Value): PyException | null {
  if (value === null || value instanceof PyException) return value;
  throw typeError("exception cause must be None or derive from BaseException");
}

function* message({ args }: PyException): Task<string> {
  return args.length === 0 ? "" : yield* str(args.length === 1 ? args[0] : new PyTuple(args));
}

function setTraceback(self: PyException, traceback: Value): void {
  self.traceback = traceback instanceof Traceback ? traceback : null;
}

implement<PyException>(exceptionTypes.BaseException, {
  new: ["*args, **keywords", (args: PyTuple) => new PyException(exceptionTypes.BaseException, args.items)],
  methods: {
    "__init__(*args, **keywords)"(self, args: PyTuple, keywords: PyDict) {
      if (keywords.size > 0) throw typeError(`${self.type.name}() takes no keyword arguments`);
      self.args = args.items;
    },
    __str__: message,
    *__repr__(self) {
      return `${self.type.name}(${(yield* mapItems(new PyTuple(self.args), repr)).join(", ")})`;
    },
    with_traceback(self, traceback) {
      setTraceback(self, traceback);
      return self;
    },
    "add_note(note: str)"({ attributes }, note) {
      const notes = attributes.get("__notes__");
      attributes.set("__notes__", new PyList([...(notes instanceof PyList ? notes.items : []), note]));
    },
  },
  properties: {
    args: {
      get: (self) => new PyTuple(self.args),
      *set(self, args) {
        self.args = yield* toArray(args);
      },
    },
    __traceback__: { get: (self) => self.traceback, set: setTraceback },
    __cause__: {
      get: (self) => self.cause,
      set: (self, cause) => void Object.assign(self, { cause: linked(cause), suppressContext: true }),
    },
    __context__: {
      get: (self) => self.context,
      set: (self, context) => void Object.assign(self, { context: linked(context) }),
    },
    __suppress_context__: (self) => self.suppressContext,
  },
});

implement<PyException>(exceptionTypes.KeyError, {
  methods: { __str__: (self) => (self.args.length === 1 ? repr(self.args[0]) : message(self)) },
});
implement(exceptionTypes.StopIteration, { properties: fields({ value: ([value]) => value }) });
implement(exceptionTypes.SystemExit, { properties: fields({ code: ([code]) => code }) });
implement(exceptionTypes.ImportError, { properties: fields({ name: () => null, msg: ([text]) => text }) });
implement<PyException>(exceptionTypes.OSError, {
  properties: fields({
    errno: (args) => (args.length > 1 ? args[0] : null),
    strerror: (args) => args[1],
    filename: (args) => args[2],
  }),
  methods: {
    *__str__(self) {
      if (self.args.length < 2) return yield* message(self);
      const [number, text, file = self.attributes.get("filename")] = self.args;
      return `[Errno ${yield* str(number)}] ${yield* str(text)}${file ? `: ${yield* repr(file)}` : ""}`;
    },
  },
});

implement<Traceback>(tracebackType, {
  properties: {
    tb_next: (self) => self.inner,
    tb_lineno: ({ at }) => (currentRun().sources.get(at.source) ?? "").slice(0, at.start).split("\n").length,
  },
});
