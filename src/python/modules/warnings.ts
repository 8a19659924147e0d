import { exceptionTypes, PyException, typeError, valueError } from "../errors.ts";
import { defineClass, type ModuleDefinition } from "../native.ts";
import { immediately } from "../run.ts";
import { str } from "../text.ts";
import { Instance, PyList, PyObject, PyType, type Value } from "../values.ts";
import { warn, warningState } from "../warnings.ts";
import { find } from "./regex-machine.ts";
import { compilePattern } from "./regex-program.ts";
import { FLAGS, parsePattern } from "./regex-syntax.ts";

function asCategory(category: Value, fallback: PyType): PyType {
  const type = category ?? fallback;
  if (type instanceof PyType && type.extends(exceptionTypes.Warning)) return type;
  throw typeError("category must be a Warning subclass");
}

function addFilter(action: string, pattern: string, category: Value, append: Value): void {
  if (!["error", "ignore", "always", "default", "module", "once"].includes(action))
    throw valueError(`invalid action: '${action}'`);
  const program = compilePattern(parsePattern(pattern, FLAGS.i));
  const matches = (message: string): boolean => immediately(find(program, message, 0, "match")) !== null;
  const filter = { action, matches, category: asCategory(category, exceptionTypes.Warning) };
  const state = warningState();
  state.filters = append ? [...state.filters, filter] : [filter, ...state.filters];
}

const messageType = defineClass("warnings.WarningMessage", {});

class Catcher extends PyObject {
  type = catcherType;
  saved = { ...warningState() };
  constructor(
    readonly records: boolean,
    readonly action: string | null,
    readonly category: Value,
  ) {
    super();
  }
}

const catcherType: PyType = defineClass<Catcher>("warnings.catch_warnings", {
  new: [
    "*, record: bool=False, action: str=None, category=None",
    (records: boolean, action: string | null, category) => new Catcher(records, action, category),
  ],
  methods: {
    __enter__(self) {
      const state = warningState();
      self.saved = { ...state };
      if (self.action) addFilter(self.action, "", self.category, false);
      if (!self.records) return null;
      const log = new PyList([]);
      state.shown = new Set();
      state.record = (warning) => {
        const attributes = new Map<string, Value>().set("message", warning).set("category", warning.type);
        log.items.push(Object.assign(new Instance(messageType), { attributes }));
      };
      return log;
    },
    "__exit__(*exception)": (self) => void Object.assign(warningState(), self.saved),
  },
});

export const warnings: ModuleDefinition = {
  values: { catch_warnings: catcherType },
  functions: {
    *"warn(message, category=None, stacklevel=1, source=None)"(message, category) {
      warn(
        asCategory(message instanceof PyException ? message.type : category, exceptionTypes.UserWarning),
        yield* str(message),
      );
    },
    "filterwarnings(action: str, message: str='', category=None, module='', lineno=0, append: bool=False)": (
      action: string,
      pattern: string,
      category,
      _module,
      _line,
      append,
    ) => addFilter(action, pattern, category, append),
    "simplefilter(action: str, category=None, lineno=0, append: bool=False)": (
      action: string,
      category,
      _line,
      append,
    ) => addFilter(action, "", category, append),
    resetwarnings() {
      warningState().filters = [];
    },
  },
};
