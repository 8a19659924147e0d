/** Patterns and matches, on JavaScript's engine. */
import type { Task } from "#ir/task.ts";
import { GENERIC } from "../builtins/generics.ts";
import { call, isCallable } from "../calls.ts";
import { asString, intOf, stringOf } from "../convert.ts";
import { PyDict } from "../dict.ts";
import { pyError, typeError, unsupported } from "../errors.ts";
import { iteratorOver, mapItems } from "../iteration.ts";
import { checkCharacters, checkItems } from "../limits.ts";
import { defineClass, type Methods, type ModuleDefinition } from "../native.ts";
import { andThen, type Outcome } from "../outcome.ts";
import { currentRun } from "../run.ts";
import { codePoints, quote, stringLength, substring } from "../strings.ts";
import { PyBytes, PyList, PyObject, PyTuple, type PyType, pair, typeName, type Value } from "../values.ts";
import { FLAGS, PatternError, type Translation, translatePattern } from "./regex-syntax.ts";

type Anchoring = "search" | "match" | "fullmatch";

class Pattern extends PyObject {
  type = patternType;
  private readonly engines: Record<Anchoring, RegExp>;

  constructor(
    readonly text: string,
    readonly translation: Translation,
  ) {
    super();
    const { source, flags } = translation;
    const modes = flags & FLAGS.i ? "dui" : "du";
    try {
      this.engines = {
        search: new RegExp(source, `${modes}g`),
        match: new RegExp(source, `${modes}y`),
        fullmatch: new RegExp(`(?:${source})$`, `${modes}y`),
      };
    } catch (error) {
      throw pyError(PatternError, String(error).split(": ").at(-1)?.toLowerCase() ?? null);
    }
  }

  /** `offset` is in UTF-16 units. */
  find(anchoring: Anchoring, subject: string, offset: number): Match | null {
    const engine = this.engines[anchoring];
    engine.lastIndex = offset;
    const found = engine.exec(subject);
    return found && new Match(this, found);
  }

  *findAll(subject: string, start = 0, most = Infinity): Generator<Match> {
    let offset = start;
    for (let count = 0; count < most && offset <= subject.length; count++) {
      const match = this.find("search", subject, offset);
      if (!match) return;
      yield match;
      offset =
        match.end + (match.found[0] !== "" ? 0 : (subject.codePointAt(match.end) ?? 0) > 0xffff ? 2 : 1);
    }
  }
}

class Match extends PyObject {
  type = matchType;
  constructor(
    readonly pattern: Pattern,
    readonly found: RegExpExecArray,
  ) {
    super();
  }

  get end(): number {
    return this.found.index + this.found[0].length;
  }

  number(group: Value): number {
    const number =
      typeof group === "string" ? this.pattern.translation.groupNumbers.get(group) : intOf(group);
    if (number === undefined || number < 0 || number >= this.found.length)
      throw pyError("IndexError", "no such group");
    return Number(number);
  }

  group(group: Value, fallback: Value = null): Value {
    return this.found[this.number(group)] ?? fallback;
  }

  groups(fallback: Value): Value[] {
    return this.found.slice(1).map((text) => text ?? fallback);
  }

  span(group: Value): number[] {
    const { input, indices } = this.found;
    const range = indices?.[this.number(group)];
    if (!range || typeof codePoints(input) === "string") return range ?? [-1, -1];
    return range.map((offset) => stringLength(input.slice(0, offset)));
  }

  /** The group that closed last: of those that end latest, the outermost. */
  lastGroup(): number | null {
    const ends = (this.found.indices ?? []).slice(1).map((range) => range?.[1] ?? -1);
    const latest = Math.max(-1, ...ends);
    return latest < 0 ? null : ends.indexOf(latest) + 1;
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
        [...self.pattern.translation.groupNumbers.keys()].map((name) => [name, self.group(name, fallback)]),
      ),
    "start(group=0, /)": (self, group) => self.span(group)[0],
    "end(group=0, /)": (self, group) => self.span(group)[1],
    "span(group=0, /)": (self, group) => new PyTuple(self.span(group)),
    "expand(template: str)": (self, template: string) => self.expand(template),
    __repr__: (self) =>
      `<re.Match object; span=(${self.span(0).join(", ")}), match=${quote(self.found[0]).slice(0, 50)}>`,
  },
  properties: {
    string: (self) => self.found.input,
    re: (self) => self.pattern,
    lastindex: (self) => self.lastGroup(),
    lastgroup: (self) =>
      [...self.pattern.translation.groupNumbers].find(([, number]) => number === self.lastGroup())?.[0],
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
  for (const match of self.findAll(subject, 0, most || Infinity)) {
    const inserted = isCallable(replacement)
      ? asString((yield* call(replacement, [match])) ?? "", "replacement")
      : match.expand(asSubject(replacement));
    text += subject.slice(end, match.found.index) + inserted;
    checkCharacters(text.length);
    end = match.end;
    count++;
    if (currentRun().machine.tick()) yield;
  }
  return pair(text + subject.slice(end), count);
}

function summary(match: Value): Value {
  const groups = (match as Match).groups("");
  return groups.length > 1 ? new PyTuple(groups) : (groups[0] ?? (match as Match).found[0]);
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
    ...scanner("finditer", (self, subject, offset) => iteratorOver(self.findAll(subject, offset))),
    ...scanner("findall", (self, subject, offset) =>
      andThen(mapItems(iteratorOver(self.findAll(subject, offset)), summary), (items) => new PyList(items)),
    ),
    "sub(repl, string, count: int=0)": (self, replacement, subject, most: number) =>
      andThen(substitute(self, replacement, subject, most), ({ items }) => items[0]),
    "subn(repl, string, count: int=0)": substitute,
    "split(string, maxsplit: int=0)"(self, value, most: number) {
      const subject = asSubject(value);
      const parts: Value[] = [];
      let end = 0;
      for (const match of self.findAll(subject, 0, most || Infinity)) {
        checkItems(parts.push(subject.slice(end, match.found.index), ...match.groups(null)));
        end = match.end;
      }
      return new PyList([...parts, subject.slice(end)]);
    },
    __repr__({ text, translation }) {
      const names = Object.entries(FLAG_NAMES).flatMap(([name, flag]) =>
        translation.flags & flag ? [`re.${name}`] : [],
      );
      return `re.compile(${quote(text)}${names.length > 0 ? `, ${names.join("|")}` : ""})`;
    },
  },
  properties: {
    pattern: (self) => self.text,
    flags: ({ translation: { flags } }) => (flags & FLAGS.a ? flags : flags | FLAGS.u),
    groups: (self) => self.translation.groupCount,
    groupindex: (self) => PyDict.of(self.translation.groupNumbers),
  },
});

export const re: ModuleDefinition = {
  values: { Pattern: patternType, Match: matchType, error: PatternError, UNICODE: FLAGS.u, ...FLAG_NAMES },
  functions: {
    "compile(pattern, flags: int)": (pattern, flags: number) =>
      new Pattern(asSubject(pattern), translatePattern(asSubject(pattern), flags)),
    "escape(pattern: str)": (text: string) => text.replace(/[()[\]{}?*+\-|^$\\.&~# \t-\r]/g, "\\$&"),
  },
};
