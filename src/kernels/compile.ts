import { DiagnosticError, LimitError, type Span } from "#ir/diagnostic.ts";
import type { CompiledKernel, Port, Site, Target } from "#ir/loops/compiled.ts";
import type { Inlined, Kernel, LocalArray, Memory, Statement } from "#ir/loops/kernel.ts";
import type { Pragma } from "#ir/loops/pragmas.ts";
import { mapBlocks } from "#ir/loops/rewrite.ts";
import { type Part, walk } from "#ir/loops/walk.ts";
import { type ErrorDetails, PyException, pyError } from "#python/errors.ts";
import { PyFunction } from "#python/functions.ts";
import { parametersOf } from "#python/syntax/scopes.ts";
import type { Value } from "#python/values.ts";
import { abstractText, shapeText } from "./abstract.ts";
import { type Argument, type Input, inputsOf, type Recogniser, type Specialisation } from "./arguments.ts";
import { buffered } from "./buffers.ts";
import { Compilation, flatten } from "./compilation.ts";
import type { Dialect } from "./dialects.ts";
import { FLOAT32, FLOAT64 } from "./numbers/types.ts";
import { Outside } from "./outside.ts";
import { deliver, returnable } from "./results.ts";
import { NONE, type Staged } from "./staged.ts";
import { call, enter } from "./syntax/calls.ts";
import { eachStatement, tidy } from "./tidy.ts";

export interface Request extends Specialisation {
  readonly name: string;
  /** A Python function, given one argument for each parameter, or else a function of the library. */
  readonly callee: Value;
  readonly arguments: readonly Argument[];
  /** For a function of the library: the names of its last arguments. */
  readonly keywords: readonly string[];
  readonly at: Span;
  readonly dialect: Dialect;
  readonly target: Target;
  readonly recognise: Recogniser;
}

export interface Version {
  readonly compiled: CompiledKernel;
  /** The inputs that follow those of the arguments. */
  readonly globals: readonly Input[];
  /** The program's numbers that are constants of the code. */
  readonly baked: readonly Value[];
  /** Whether all that it took from the program is as it was. */
  readonly isCurrent: () => boolean;
}

/** Where an error inside a kernel is reported. */
export function detailsAt({ at, calls }: Pick<Site, "at" | "calls">): ErrorDetails {
  return { at, notes: calls.map((each) => ({ message: `${each.name}() was called here.`, at: each.at })) };
}

/** Python's floats are single only in hardware whose floats are all single. */
function realOf({ dialect, arguments: args }: Request): typeof FLOAT64 {
  const formats = inputsOf(args).flatMap((input) =>
    input.kind === "number" && input.weak ? [] : [input.format],
  );
  return dialect.isHardware && formats.includes(FLOAT32) && !formats.includes(FLOAT64) ? FLOAT32 : FLOAT64;
}

function compileCall(
  c: Compilation,
  { callee, arguments: given, keywords, dialect }: Request,
): { args: Staged[]; value: Staged } {
  if (!(callee instanceof PyFunction)) {
    const count = given.length - keywords.length;
    const args = given.map((argument, index) =>
      c.outside.argument(c, keywords[index - count] ?? `argument${index}`, argument),
    );
    const named = new Map(keywords.map((keyword, index) => [keyword, args[count + index]]));
    return {
      args,
      value: returnable(c, call(c, c.outside.constant(c, callee), args.slice(0, count), named)),
    };
  }
  const closure = c.outside.closure(c, callee, dialect);
  const parameters = parametersOf(closure.node.args).map(({ node }) => node);
  const args = parameters.map(({ arg }, index) => c.outside.argument(c, arg, given[index]));
  const buffers = args.map((value, index) =>
    dialect.isHardware ? buffered(c, parameters[index], value) : { value },
  );
  const value = returnable(
    c,
    enter(
      c,
      closure,
      buffers.map((buffer) => buffer.value),
    ),
  );
  for (const buffer of buffers) buffer.close?.();
  return { args, value: c.here.isDead ? NONE : value };
}

/** Decides where each of the kernel's own arrays lives. It is static if its length is, and one copy is enough. */
function assemble(c: Compilation, name: string): Kernel {
  const { memories } = c;
  const tables = [...memories.tables].filter(([memory]) => !memories.is("written", memory));
  for (const [, { filling }] of tables) filling.length = 0;
  const contents = new Map(tables.map(([memory, table]) => [memory, table.contents]));
  const draft = tidy(flatten(c.here.block), memories);
  const pointers = new Set<Memory>();
  eachStatement(draft, (s) => s.kind === "point" && pointers.add(s.memory));
  const arrays: LocalArray[] = [];
  const place = (block: readonly Statement[]): Statement[] =>
    block.flatMap((s): Statement[] => {
      if (s.kind !== "allocate") return [mapBlocks(s, place)];
      const { memory, length } = s;
      const allocation = memories.allocated.get(memory);
      if (!allocation) return [];
      const keeps = allocation.isRepeated
        ? memories.pointersTo(memory).filter((pointer) => pointers.has(pointer))
        : [];
      if (length.kind !== "literal" || (keeps.length > 0 && !contents.has(memory))) {
        pointers.add(memory);
        return [{ ...s, keeps }];
      }
      arrays.push({ memory, length: Number(length.value), contents: contents.get(memory) });
      return [];
    });
  const body = place(draft);
  return {
    name,
    parameters: c.outside.ports.map(({ parameter }) => parameter),
    arrays,
    pointers: [...pointers],
    faults: c.faults,
    body,
  };
}

function portsOf({ outside, memories }: Compilation, { body }: Kernel): Port[] {
  const used = new Set<Part>();
  for (const s of body)
    walk(s, (part) =>
      used.add(part.kind === "load" ? part.view.memory : part.kind === "variable" ? part : s),
    );
  return outside.ports.map((port) => {
    const { parameter } = port;
    if (parameter.kind === "variable") return { ...port, isRead: used.has(parameter), isWritten: false };
    const isRead = [parameter, ...memories.pointersTo(parameter)].some((memory) => used.has(memory));
    return { ...port, isRead, isWritten: memories.is("written", parameter) };
  });
}

function pragmasOf({ body }: Kernel, own: readonly Pragma[]): Pragma[] {
  const all = new Set(own);
  eachStatement(body, (s) => {
    for (let within: Inlined | undefined = s.within; within; within = within.caller)
      for (const pragma of within.pragmas) all.add(pragma);
    if (s.kind === "for" || s.kind === "while") for (const pragma of s.pragmas ?? []) all.add(pragma);
  });
  return [...all];
}

function build(c: Compilation, request: Request): Version {
  const { args, value } = compileCall(c, request);
  const result = deliver(c, value);
  const kernel = assemble(c, request.name);
  const given = args.map((each) => abstractText(c.sizes, each)).join(", ");
  const compiled: CompiledKernel = {
    name: request.name,
    dialect: request.dialect.name,
    at: request.at,
    kernel,
    ports: portsOf(c, kernel),
    overlapping: request.overlapping,
    result,
    conditions: c.sizes.conditions,
    signature: `${given || "nothing"} → ${abstractText(c.sizes, value)}`,
    resultShape: shapeText(c.sizes, value),
    target: request.target,
    pragmas: pragmasOf(kernel, c.here.pragmas),
    ownPragmas: c.here.pragmas,
    sites: c.sites,
    diagnostics: [...c.diagnostics.values()],
  };
  const { inputs, baked, dependencies } = c.outside;
  return {
    compiled,
    globals: inputs.slice(inputsOf(request.arguments).length),
    baked,
    isCurrent: () => dependencies.every((holds) => holds()),
  };
}

/** Throws a Python exception, placed at the line of the kernel that is at fault. */
export function compile(request: Request): Version {
  const c = new Compilation(new Outside(request.recognise, request), request.dialect, request.at);
  c.real = realOf(request);
  try {
    return build(c, request);
  } catch (error) {
    const details = detailsAt({ at: c.here.at, calls: c.calls() });
    if (error instanceof PyException)
      throw new PyException(error.type, error.args, { ...details, ...error.details });
    if (error instanceof LimitError)
      throw new DiagnosticError({
        severity: "error",
        code: "limit",
        message: error.message,
        at: c.here.at,
        notes: details.notes,
      });
    if (error instanceof RangeError && /call stack/.test(error.message))
      throw pyError("RecursionError", "this kernel is nested too deeply to compile", details);
    throw error;
  }
}
