import { call } from "#python/calls.ts";
import type { PyDict } from "#python/dict.ts";
import { defineClass, defineFunction } from "#python/native.ts";
import { PyObject, type PyTuple, type PyType } from "#python/values.ts";

/** A change that holds inside a `with` block or a decorated function: `np.errstate`, `np.printoptions`. */
export class Setting extends PyObject {
  type = settingType;
  readonly undoers: (() => void)[] = [];

  /** `impose` makes the change, and returns what undoes it. */
  constructor(readonly impose: () => () => void) {
    super();
  }
}

const settingType: PyType = defineClass<Setting>("numpy.errstate", {
  methods: {
    __enter__: (setting) => void setting.undoers.push(setting.impose()),
    "__exit__(*exception)": (setting) => void setting.undoers.pop()?.(),
    __call__: (setting, decorated) =>
      defineFunction("inner(*args, **keywords)", function* (args: PyTuple, keywords: PyDict) {
        const undo = setting.impose();
        try {
          return yield* call(decorated, args.items, keywords.asKeywords());
        } finally {
          undo();
        }
      }),
  },
});
