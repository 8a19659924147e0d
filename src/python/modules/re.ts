/** Patterns and matches. */
import type { Task } from "#ir/task.ts";
import { GENERIC } from "../builtins/generics.ts";
import { call, isCallable } from "../calls.ts";
import { asString, intOf, stringOf } from "../convert.ts";
import { PyDict } from "../dict.ts";
import { pyError, typeError, unsupported } from "../errors.ts";
import { forEach, mapItems, NativeIterator } from "../iteration.ts";
import { checkCharacters, checkItems } from "../limits.ts";
import { defineClass, type Methods, type ModuleDefinition } from "../native.ts";
import { andThen, type Outcome } from "../outcome.ts";
import { codePoints, quote, stringLength, substring } from "../strings.ts";
import { PyBytes, PyList, PyObject, PyTuple, type PyType, pair, typeName, type Value } from "../values.ts";
import { type Anchoring, find } from "./regex-machine.ts";
import { compilePattern, type Program } from "./regex-program.ts";
import { FLAGS, PatternError, parsePattern, type Syntax } from "./regex-syntax.ts";

class Pattern extends PyObject {
  type = patternType;
  readonly program: Program;

  constructor(
    readonly text: string,
    readonly syntax: Syntax,
  ) {
    super();
    this.program = compilePattern(syntax);
  }

  /** `offset` is in UTF-16 units. */
  find(anchoring: Anchoring, subject: string, offset: number): Outcome<Match | null> {
    return andThen(
      find(this.program, subject, offset, anchoring),
      (registers) => registers && new Match(this, subject, registers),
    );
  }

  findAll(subject: string, start = 0, most = Infinity): NativeIterator {
    let last: Match | null | undefined;
    let count = 0;
    return new NativeIterator(() => {
      if (last === null || count++ >= most) return undefined;
      const anchoring = last && last.start === last.end ? "advance" : "search";
      return andThen(this.find(anchoring, subject, last?.end ?? start), (match) => {
        last = match;
        return match ?? undefined;
      });
    });
  }
}

class Match extends PyObject {
  type = matchType;
  constructor(
    readonly pattern: Pattern,
    readonly subject: string,
    private readonly registers: readonly number[],
  ) {
    super();
  }

  get start(): number {
    return this.registers[0];
  }

  get end(): number {
    return this.registers[1];
  }

  number(group: Value): number {
    const { groupNumbers, groupCount } = this.pattern.syntax;
    const number = typeof group === "string" ? groupNumbers.get(group) : intOf(group);
    if (number === undefined || number < 0 || number > groupCount)
      throw pyError("IndexError", "no such group");
    return Number(number);
  }

  group(group: Value, fallback: Value = null): Value {
    const register = 2 * this.number(group);
    const end = this.registers[register + 1];
    return end < 0 ? fallback : this.subject.slice(this.registers[register], end);
  }

  groups(fallback: Value): Value[] {
    const groups: Value[] = [];
    while (groups.length < this.pattern.syntax.groupCount)
      groups.push(this.group(groups.length + 1, fallback));
    return groups;
  }

  span(group: Value): number[] {
    const { subject } = this;
    const register = 2 * this.number(group);
    const range = this.registers.slice(register, register + 2);
    if (range[1] < 0 || typeof codePoints(subject) === "string") return range;
    return range.map((offset) => stringLength(subject.slice(0, offset)));
  }

  lastGroup(): number | null {
    const number = this.registers[this.pattern.program.lastGroupRegister];
    return number < 0 ? null : number;
  }

  expand(template: string): string {
    return template.replace(
      /\\(?:g<(\w+)>|([1-9]\d?)|(.))/gs,
      (whole, name?: string, digits?: string, other = "") => {
        const group = name ?? digits;
        if (group !== undefined) return this.group(/^\d/.test(group) ? Number(group) : group, "") as string;
        const index = "abfnrtv0\\".indexOf(other);
        if (index < 0 && /[a-z]/i.test(other)) throw pyError(PatternError, `bad escape ${whole}`);
        return index < 0 ? whole : "\x07\b\f\n\r\t\v\0\\"[index];
      },
    );
  }
}

const matchType: PyType = defineClass<Match>("re.Match", {
  classMethods: GENERIC,
  methods: {
    "group(*groups)": (self, { items }: PyTuple) =>
      items.length > 1 ? new PyTuple(items.map((group) => self.group(group))) : self.group(items[0] ?? 0),
    __getitem__: (self, group) => self.group(group),
    "groups(default=None)": (self, fallback) => new PyTuple(self.groups(fallback)),
    "groupdict(default=None)": (self, fallback) =>
      PyDict.of(
        [...self.pattern.syntax.groupNumbers.keys()].map((name) => [name, self.group(name, fallback)]),
      ),
    "start(group=0, /)": (self, group) => self.span(group)[0],
    "end(group=0, /)": (self, group) => self.span(group)[1],
    "span(group=0, /)": (self, group) => new PyTuple(self.span(group)),
    "expand(template: str)": (self, template: string) => self.expand(template),
    __repr__: (self) =>
      `<re.Match object; span=(${self.span(0).join(", ")}), match=${quote(self.group(0) as string).slice(0, 50)}>`,
  },
  properties: {
    string: (self) => self.subject,
    re: (self) => self.pattern,
    lastindex: (self) => self.lastGroup(),
    lastgroup: (self) =>
      [...self.pattern.syntax.groupNumbers].find(([, number]) => number === self.lastGroup())?.[0],
  },
});

function asSubject(value: Value): string {
  const text = stringOf(value);
  if (value instanceof PyBytes) throw unsupported("A regular expression on bytes");
  if (text === undefined) throw typeError(`expected string or bytes-like object, got '${typeName(value)}'`);
  return text;
}

/** A method that looks at part of a string. `use` gets the string up to `endpos`, and the offset of `pos`. */
function scanner(
  name: string,
  use: (self: Pattern, subject: string, offset: number) => Outcome,
): Methods<Pattern> {
  return {
    [`${name}(string, pos: int=0, endpos: int=None)`](
      self: Pattern,
      value: Value,
      start: number,
      stop: number | null,
    ) {
      const subject = stop === null ? asSubject(value) : substring(asSubject(value), 0, Math.max(0, stop));
      return use(self, subject, substring(subject, 0, Math.max(0, start)).length);
    },
  };
}

function* substitute(self: Pattern, replacement: Value, value: Value, most: number): Task<PyTuple> {
  const subject = asSubject(value);
  let [text, end, count] = ["", 0, 0];
  yield* forEach(self.findAll(subject, 0, most || Infinity), (item) => {
    const match = item as Match;
    const outcome = isCallable(replacement)
      ? call(replacement, [match])
      : match.expand(asSubject(replacement));
    return andThen(outcome, (inserted) => {
      text += subject.slice(end, match.start) + asString(inserted ?? "", "replacement");
      checkCharacters(text.length);
      end = match.end;
      count++;
    });
  });
  return pair(text + subject.slice(end), count);
}

function summary(match: Value): Value {
  const groups = (match as Match).groups("");
  return groups.length > 1 ? new PyTuple(groups) : (groups[0] ?? (match as Match).group(0));
}

const FLAG_NAMES = {
  IGNORECASE: FLAGS.i,
  MULTILINE: FLAGS.m,
  DOTALL: FLAGS.s,
  VERBOSE: FLAGS.x,
  ASCII: FLAGS.a,
};

const patternType: PyType = defineClass<Pattern>("re.Pattern", {
  classMethods: GENERIC,
  methods: {
    ...scanner("search", (self, subject, offset) => self.find("search", subject, offset)),
    ...scanner("match", (self, subject, offset) => self.find("match", subject, offset)),
    ...scanner("fullmatch", (self, subject, offset) => self.find("fullmatch", subject, offset)),
    ...scanner("finditer", (self, subject, offset) => self.findAll(subject, offset)),
    ...scanner("findall", (self, subject, offset) =>
      andThen(mapItems(self.findAll(subject, offset), summary), (items) => new PyList(items)),
    ),
    "sub(repl, string, count: int=0)": (self, replacement, subject, most: number) =>
      andThen(substitute(self, replacement, subject, most), ({ items }) => items[0]),
    "subn(repl, string, count: int=0)": substitute,
    *"split(string, maxsplit: int=0)"(self, value, most: number) {
      const subject = asSubject(value);
      const parts: Value[] = [];
      let end = 0;
      yield* forEach(self.findAll(subject, 0, most || Infinity), (item) => {
        const match = item as Match;
        checkItems(parts.push(subject.slice(end, match.start), ...match.groups(null)));
        end = match.end;
      });
      return new PyList([...parts, subject.slice(end)]);
    },
    __repr__({ text, syntax }) {
      const names = Object.entries(FLAG_NAMES).flatMap(([name, flag]) =>
        syntax.flags & flag ? [`re.${name}`] : [],
      );
      return `re.compile(${quote(text)}${names.length > 0 ? `, ${names.join("|")}` : ""})`;
    },
  },
  properties: {
    pattern: (self) => self.text,
    flags: ({ syntax: { flags } }) => (flags & FLAGS.a ? flags : flags | FLAGS.u),
    groups: (self) => self.syntax.groupCount,
    groupindex: (self) => PyDict.of(self.syntax.groupNumbers),
  },
});

export const re: ModuleDefinition = {
  values: { Pattern: patternType, Match: matchType, error: PatternError, UNICODE: FLAGS.u, ...FLAG_NAMES },
  functions: {
    "compile(pattern, flags: int)": (pattern, flags: number) =>
      new Pattern(asSubject(pattern), parsePattern(asSubject(pattern), flags)),
    "escape(pattern: str)": (text: string) => text.replace(/[()[\]{}?*+\-|^$\\.&~# \t-\r]/g, "\\$&"),
  },
};
