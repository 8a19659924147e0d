import { distance } from "fastest-levenshtein";
import type { Diagnostic, Span } from "#ir/diagnostic.ts";
import { builtinType, type Namespace, objectType, PyObject, PyType, type Value } from "./values.ts";

/** Each built-in exception with its base, bases first. */
const HIERARCHY = {
  BaseException: "",
  GeneratorExit: "BaseException",
  KeyboardInterrupt: "BaseException",
  SystemExit: "BaseException",
  Exception: "BaseException",
  ArithmeticError: "Exception",
  FloatingPointError: "ArithmeticError",
  OverflowError: "ArithmeticError",
  ZeroDivisionError: "ArithmeticError",
  AssertionError: "Exception",
  AttributeError: "Exception",
  BufferError: "Exception",
  EOFError: "Exception",
  ImportError: "Exception",
  ModuleNotFoundError: "ImportError",
  LookupError: "Exception",
  IndexError: "LookupError",
  KeyError: "LookupError",
  MemoryError: "Exception",
  NameError: "Exception",
  UnboundLocalError: "NameError",
  OSError: "Exception",
  ConnectionError: "OSError",
  BrokenPipeError: "ConnectionError",
  ConnectionRefusedError: "ConnectionError",
  ConnectionResetError: "ConnectionError",
  FileExistsError: "OSError",
  FileNotFoundError: "OSError",
  IsADirectoryError: "OSError",
  NotADirectoryError: "OSError",
  PermissionError: "OSError",
  TimeoutError: "OSError",
  RuntimeError: "Exception",
  NotImplementedError: "RuntimeError",
  RecursionError: "RuntimeError",
  StopIteration: "Exception",
  SyntaxError: "Exception",
  SystemError: "Exception",
  TypeError: "Exception",
  ValueError: "Exception",
  UnicodeError: "ValueError",
  UnicodeDecodeError: "UnicodeError",
  UnicodeEncodeError: "UnicodeError",
  Warning: "Exception",
  DeprecationWarning: "Warning",
  FutureWarning: "Warning",
  ImportWarning: "Warning",
  PendingDeprecationWarning: "Warning",
  ResourceWarning: "Warning",
  RuntimeWarning: "Warning",
  SyntaxWarning: "Warning",
  UserWarning: "Warning",
} as const;

export type ExceptionName = keyof typeof HIERARCHY;

export const exceptionTypes = {} as Record<ExceptionName, PyType>;
for (const [name, base] of Object.entries(HIERARCHY)) {
  exceptionTypes[name as ExceptionName] = defineException(name, base ? exceptionTypes[base] : objectType);
}

/** A library's own exception class, such as `defineException("numpy.linalg.LinAlgError", ValueError)`. */
export function defineException(fullName: string, ...bases: PyType[]): PyType {
  const dot = fullName.lastIndexOf(".");
  const type = new PyType(fullName.slice(dot + 1), bases, dot < 0 ? undefined : fullName.slice(0, dot));
  type.isSubclassable = true;
  if (bases[0] !== objectType) type.layout = bases[0].layout;
  return type;
}

/** What an exception adds to its diagnostic if nothing catches it. `message` replaces `Type: text`. */
export interface ErrorDetails extends Partial<Omit<Diagnostic, "severity">> {
  /** Gives a "did you mean" hint, with a fix if `name` can be found in the failing expression. */
  readonly misspelt?: { readonly name: string; readonly candidates: () => Iterable<string> };
}

export const tracebackType = builtinType("traceback");

/** The user's frames that an exception has passed through, outermost first. */
export class Traceback extends PyObject {
  type = tracebackType;
  constructor(
    readonly at: Span,
    readonly functionName: string,
    readonly inner: Traceback | null,
  ) {
    super();
  }
}

/** Natives `throw` these as they are. Not being an `Error`, one costs no JavaScript stack trace. */
export class PyException extends PyObject {
  override readonly attributes: Namespace = new Map();
  traceback: Traceback | null = null;
  cause: PyException | null = null;
  context: PyException | null = null;
  suppressContext = false;

  constructor(
    public type: PyType,
    public args: readonly Value[],
    readonly details: ErrorDetails = {},
  ) {
    super();
  }
}

export function pyError(type: ExceptionName | PyType, message: Value, details?: ErrorDetails): PyException {
  return new PyException(typeof type === "string" ? exceptionTypes[type] : type, [message], details);
}

export function typeError(message: string, details?: ErrorDetails): PyException {
  return pyError("TypeError", message, details);
}

export function valueError(message: string, details?: ErrorDetails): PyException {
  return pyError("ValueError", message, details);
}

/** Refuses, by name, something that the real Python or library has. */
export function unsupported(what: string, type: ExceptionName = "NotImplementedError"): PyException {
  const message = `${what} is not supported in Placemat`;
  return pyError(type, message, { code: "unsupported", message: `${message}.` });
}

export function isRaised(error: unknown, type: ExceptionName): error is PyException {
  return error instanceof PyException && error.type.extends(exceptionTypes[type]);
}

/** The candidate that `name` is most likely a slip for, if any is near enough. */
export function closestName(name: string, candidates: Iterable<string>): string | undefined {
  const letters = (word: string): string => [...word].sort().join("");
  const typed = name.toLowerCase();
  let best: string | undefined;
  let least = Math.max(1, Math.floor(name.length / 3)) + 0.5;
  for (const candidate of candidates) {
    if (candidate === name || (candidate.startsWith("_") && !name.startsWith("_"))) continue;
    const known = candidate.toLowerCase();
    let edits = distance(typed, known);
    // Two swapped letters are one slip.
    if (edits === 2 && letters(typed) === letters(known)) edits = 0.9;
    if (edits < least && edits < name.length) [best, least] = [candidate, edits];
  }
  return best;
}
