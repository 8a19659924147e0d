/** `open`, `StringIO` and `BytesIO`. Each holds all its content as a string; bytes are held as Latin-1. */
import { appendBytes } from "../builtins/bytes.ts";
import { decode, encode, fromLatin1, latin1 } from "../builtins/encodings.ts";
import { asBytes, asPath, asString } from "../convert.ts";
import { defineException, exceptionTypes, PyException, pyError, valueError } from "../errors.ts";
import { fileError } from "../files.ts";
import { forEach, NativeIterator, toArray } from "../iteration.ts";
import { checkCharacters } from "../limits.ts";
import { type ClassDefinition, defineClass, type ModuleDefinition } from "../native.ts";
import { andThen } from "../outcome.ts";
import { currentRun } from "../run.ts";
import { stringLength } from "../strings.ts";
import { PyBytes, PyList, PyObject, type PyType, type Value } from "../values.ts";

const UnsupportedOperation = defineException(
  "io.UnsupportedOperation",
  exceptionTypes.OSError,
  exceptionTypes.ValueError,
);

interface OpenFile {
  readonly path: string;
  readonly mode: string;
  readonly encoding: string;
  readonly errors: string;
}

class Stream extends PyObject {
  position = 0;
  isClosed = false;

  constructor(
    public type: PyType,
    readonly isBinary: boolean,
    public content: string,
    /** `open`'s argument of that name. */
    readonly newline: string | null,
    readonly file?: OpenFile,
  ) {
    super();
  }

  allows(access: "read" | "write"): boolean {
    return (access === "read" ? /[r+]/ : /[wax+]/).test(this.file?.mode ?? "+");
  }

  check(access?: "read" | "write"): this {
    if (this.isClosed)
      throw valueError(`I/O operation on closed file${this.type.extends(stringType) ? "" : "."}`);
    if (access && !this.allows(access))
      throw pyError(UnsupportedOperation, access === "read" ? "not readable" : "not writable");
    return this;
  }

  wrap(text: string): Value {
    return this.isBinary ? new PyBytes(fromLatin1(text)) : text;
  }

  read(count: number | null): Value {
    const { content, position } = this.check("read");
    let end = count === null || count < 0 ? content.length : position;
    for (let left = count ?? 0; left > 0 && end < content.length; left--)
      end += (content.codePointAt(end) as number) > 0xffff ? 2 : 1;
    this.position = Math.max(position, end);
    return this.wrap(content.slice(position, end));
  }

  readLine(): Value | undefined {
    const { content, position } = this.check("read");
    if (position >= content.length) return undefined;
    const ending = this.newline === "" ? /\r\n?|\n/g : /\n/g;
    ending.lastIndex = position;
    this.position = ending.test(content) ? ending.lastIndex : content.length;
    return this.wrap(content.slice(position, this.position));
  }

  write(value: Value): number {
    const { file, content, newline } = this.check("write");
    const given = this.isBinary ? latin1(asBytes(value)) : asString(value, "write() argument");
    const text = newline?.includes("\r") ? given.replaceAll("\n", newline) : given;
    const start = file?.mode.includes("a") ? content.length : this.position;
    checkCharacters(start + text.length);
    this.position = start + text.length;
    if (start === content.length) {
      this.content += text;
      this.save(text);
    } else {
      this.content = content.slice(0, start).padEnd(start, "\0") + text + content.slice(this.position);
      this.save();
    }
    return stringLength(given);
  }

  /** Writes through at once, as nothing would flush a file that is never closed. */
  save(appended?: string): void {
    if (!this.file) return;
    const { files } = currentRun();
    const { path, encoding, errors } = this.file;
    const existing = appended === undefined ? undefined : files.written.get(files.key(path));
    // Only the start of a file has a byte-order mark.
    const unmarked = encoding.replace(/[-_]sig$/i, "").replace(/16$/, "16le");
    if (existing?.length) files.write(path, appendBytes(existing, encode(appended ?? "", unmarked, errors)));
    else files.write(path, encode(this.content, encoding, errors));
  }
}

const lines = (self: Stream): NativeIterator => new NativeIterator(() => self.readLine());

function close(self: Stream): void {
  self.isClosed = true;
}

const STREAM: ClassDefinition<Stream> = {
  properties: { closed: (self) => self.isClosed },
  methods: {
    "read(size: int=None, /)": (self, count: number | null) => self.read(count),
    readline: (self) => self.readLine() ?? self.wrap(""),
    readlines: (self) => andThen(toArray(lines(self)), (items) => new PyList(items)),
    write: (self, text) => self.write(text),
    writelines: (self, items) =>
      andThen(
        forEach(items, (line) => self.write(line)),
        () => null,
      ),
    "seek(offset: int, whence: int=0, /)"(self, offset: number, whence: number) {
      const position = offset + [0, self.position, self.content.length][whence];
      if (!(position >= 0)) throw valueError(`negative seek position ${offset}`);
      self.check().position = position;
      return position;
    },
    tell: (self) => self.check().position,
    "truncate(size: int=None, /)"(self, size: number | null) {
      self.content = self.check("write").content.slice(0, size ?? self.position);
      self.save();
      return self.content.length;
    },
    flush: (self) => void self.check(),
    close,
    readable: (self) => self.allows("read"),
    writable: (self) => self.allows("write"),
    "seekable()": () => true,
    "isatty()": () => false,
    __enter__: (self) => self.check(),
    "__exit__(*exception)": close,
    __iter__: lines,
    __next__(self) {
      const line = self.readLine();
      if (line === undefined) throw new PyException(exceptionTypes.StopIteration, []);
      return line;
    },
  },
};

const baseType = defineClass("io.IOBase", STREAM);
const IN_MEMORY: ClassDefinition<Stream> = {
  bases: [baseType],
  subclassable: true,
  methods: { getvalue: (self) => self.wrap(self.check().content) },
};
const ON_FILE: ClassDefinition<Stream> = {
  bases: [baseType],
  properties: {
    name: ({ file }) => file?.path,
    mode: ({ file }) => file?.mode,
    encoding: ({ file }) => file?.encoding,
  },
};

function translated(text: string, newline: string | null): string {
  return newline === null ? text.replace(/\r\n?/g, "\n") : text;
}

const stringType: PyType = defineClass("io.StringIO", {
  ...IN_MEMORY,
  new: [
    "initial_value: str=None, newline='\n'",
    (text: string | null, newline: string | null) =>
      new Stream(stringType, false, translated(text ?? "", newline), newline),
  ],
});
const bytesStreamType: PyType = defineClass("io.BytesIO", {
  ...IN_MEMORY,
  new: [
    "initial_bytes=None",
    (data) => new Stream(bytesStreamType, true, data === null ? "" : latin1(asBytes(data)), "\n"),
  ],
});
const textFileType = defineClass("io.TextIOWrapper", ON_FILE);
const binaryFileType = defineClass("io.BufferedIOBase", ON_FILE);

function open(
  target: Value,
  mode: string,
  _buffering: Value,
  encoding: string | null,
  errors: string | null,
  newline: string | null,
): Stream {
  const { files } = currentRun();
  const path = asPath(target);
  if (!/^[rwax]\+?$/.test(mode.replace(/[bt]/, ""))) throw valueError(`invalid mode: '${mode}'`);
  const isBinary = mode.includes("b");
  const file = {
    path,
    mode,
    encoding: isBinary ? "latin-1" : (encoding ?? "utf-8"),
    errors: errors ?? "strict",
  };
  const exists = files.read(path) !== undefined;
  if (mode.includes("x") && exists) throw fileError("FileExistsError", path);
  if (mode.includes("w") || (!mode.includes("r") && !exists)) {
    if (files.list(path)) throw fileError("IsADirectoryError", path);
    if (!files.list(`${path}/..`)) throw fileError("FileNotFoundError", path);
    files.write(path, new Uint8Array());
  }
  const text = decode(files.require(path), file.encoding, file.errors);
  const ending = isBinary ? "\n" : newline;
  const stream = new Stream(
    isBinary ? binaryFileType : textFileType,
    isBinary,
    translated(text, ending),
    ending,
    file,
  );
  if (mode.includes("a")) {
    files.write(path, new Uint8Array(files.require(path)));
    stream.position = stream.content.length;
  }
  return stream;
}

export const io: ModuleDefinition = {
  values: {
    ...Object.fromEntries(
      [baseType, stringType, bytesStreamType, textFileType, binaryFileType, UnsupportedOperation].map(
        (type) => [type.name, type],
      ),
    ),
    SEEK_SET: 0,
    SEEK_CUR: 1,
    SEEK_END: 2,
  },
  functions: {
    "open(file, mode: str='r', buffering=-1, encoding: str=None, errors: str=None, newline: str=None)": open,
  },
};
