import { decimalDigits } from "../builtins/numbers.ts";
import { asString } from "../convert.ts";
import { PyDict } from "../dict.ts";
import { exceptionTypes, PyException, valueError } from "../errors.ts";
import { forEach } from "../iteration.ts";
import { MAX_RECURSION } from "../limits.ts";
import { searchPath } from "../machine/imports.ts";
import { defineClass, type ModuleDefinition } from "../native.ts";
import { andThen } from "../outcome.ts";
import { currentRun } from "../run.ts";
import { stringLength } from "../strings.ts";
import { PyFloat, PyList, PyObject, PyTuple, type PyType, tupleType, type Value } from "../values.ts";

class StandardStream extends PyObject {
  type = standardStreamType;
  constructor(readonly name: "stdout" | "stderr") {
    super();
  }
}

const standardStreamType: PyType = defineClass<StandardStream>("io.StandardStream", {
  methods: {
    "write(text: str, /)"(self, text: string) {
      currentRun().write(self.name, text);
      return stringLength(text);
    },
    writelines: (self, lines) =>
      andThen(
        forEach(lines, (line) => currentRun().write(self.name, asString(line))),
        () => null,
      ),
    "flush()": () => null,
    "reconfigure(**options)": () => null,
    "isatty()": () => false,
  },
  properties: { name: (self) => `<${self.name}>`, encoding: () => "utf-8" },
});

/** A tuple whose items also have names. */
function record(name: string, fields: Record<string, Value>): Value {
  const type = defineClass(name, { bases: [tupleType], values: fields });
  return Object.assign(new PyTuple(Object.values(fields)), { type });
}

const [stdout, stderr] = [new StandardStream("stdout"), new StandardStream("stderr")];

export const sys: ModuleDefinition = {
  values: {
    stdout,
    stderr,
    __stdout__: stdout,
    __stderr__: stderr,
    maxsize: 2n ** 63n - 1n,
    maxunicode: 0x10ffff,
    byteorder: "little",
    platform: "placemat",
    version: "3.12.0 (Placemat)",
    version_info: record("sys.version_info", {
      major: 3,
      minor: 12,
      micro: 0,
      releaselevel: "final",
      serial: 0,
    }),
    float_info: record("sys.float_info", {
      max: new PyFloat(Number.MAX_VALUE),
      max_exp: 1024,
      max_10_exp: 308,
      min: new PyFloat(2 ** -1022),
      min_exp: -1021,
      min_10_exp: -307,
      dig: 15,
      mant_dig: 53,
      epsilon: new PyFloat(Number.EPSILON),
      radix: 2,
      rounds: 1,
    }),
  },
  functions: {
    "exit(status=None, /)"(status) {
      throw new PyException(exceptionTypes.SystemExit, status === null ? [] : [status]);
    },
    exception: () => currentRun().machine.handled(),
    exc_info() {
      const exception = currentRun().machine.handled();
      return new PyTuple([exception?.type ?? null, exception ?? null, exception?.traceback ?? null]);
    },
    getrecursionlimit: () => currentRun().machine.recursionLimit,
    "setrecursionlimit(limit: int, /)"(limit: number) {
      if (limit < 1) throw valueError("recursion limit must be greater or equal than 1");
      currentRun().machine.recursionLimit = Math.min(limit, MAX_RECURSION);
    },
    get_int_max_str_digits: () => decimalDigits().limit,
    "set_int_max_str_digits(maxdigits: int)"(limit: number) {
      decimalDigits().limit = limit;
    },
    "intern(string: str, /)": (text) => text,
  },
  setUp({ attributes }) {
    const { argv, modules } = currentRun();
    attributes
      .set("argv", new PyList([...argv]))
      .set("path", searchPath())
      .set("modules", new PyDict(modules));
  },
};
