import type { ASTNodeUnion } from "py-ast";
import type { Span } from "#ir/diagnostic.ts";
import { deleteName, loadClassName, storeClassName } from "../machine/variables.ts";
import { type ParameterKind, Signature } from "../signature.ts";
import { intern } from "../strings.ts";
import { literalOf, type Source, spanOf } from "../syntax/parse.ts";
import type { Scope, Scopes } from "../syntax/scopes.ts";
import type { Value } from "../values.ts";
import {
  type Code,
  type Handler,
  type Helper,
  type Instruction,
  type Label,
  NO_REGISTER,
  Op,
  type Register,
} from "./bytecode.ts";

/** What all the code of one source shares. */
export interface Unit {
  readonly source: Source;
  readonly scopes: Scopes;
  readonly isLibrary: boolean;
  /** Whether the top level keeps its names apart from the globals, as in `eval`. */
  readonly hasNamespace: boolean;
}

/** A statement that `break`, `continue` and `return` must leave in good order. */
export interface Block {
  readonly loop?: { readonly start: Label; readonly end: Label };
  readonly leave?: () => void;
}

interface Context {
  readonly handler: Handler | undefined;
  readonly handling: Register;
  /** The innermost block, with the context around it. */
  readonly block?: Block & { readonly outer: Context };
}

const NOWHERE: Label = { position: -1 };

/** Collects the instructions and registers of one code object. */
export class Emitter {
  readonly scope: Scope;
  context: Context = { handler: undefined, handling: NO_REGISTER };
  private readonly instructions: Instruction[] = [];
  private readonly template: (Value | undefined)[] = [];
  private readonly variables = new Map<string, Register>();
  private readonly constants = new Map<Value, Register>();
  private readonly temporaries: Register[] = [];
  /** How many temporaries are in use. Restoring an earlier count frees the later ones. */
  depth = 0;
  /** Variables that certainly have a value here, and so need no check. */
  private readonly assigned: string[] = [];

  constructor(
    readonly unit: Unit,
    readonly node: ASTNodeUnion,
    readonly qualifiedName: string,
    readonly parameters: readonly { name: string; kind: ParameterKind; at: Span }[] = [],
  ) {
    this.scope = unit.scopes.of(node);
    for (const { name } of parameters) {
      this.variable(name);
      this.assigned.push(name);
    }
  }

  finish(name: string): Code {
    const { scope, node, unit, parameters } = this;
    const freeNames = [...scope.free].sort();
    const [first] = "body" in node && Array.isArray(node.body) ? node.body : [];
    const doc =
      first?.nodeType === "Expr" && first.value.nodeType === "Constant" ? literalOf(first.value) : null;
    return {
      name,
      qualifiedName: this.qualifiedName,
      node,
      source: unit.source,
      isLibrary: unit.isLibrary,
      isGenerator: scope.isGenerator,
      isInline: scope.kind === "comprehension" && !scope.isGenerator,
      postponesAnnotations: unit.scopes.postponesAnnotations,
      doc: typeof doc === "string" ? doc : null,
      signature: new Signature(parameters.map(({ name, kind }) => ({ name: intern(name), kind }))),
      parameterSpans: parameters.map(({ at }) => at),
      instructions: this.instructions,
      template: this.template,
      variables: this.variables,
      cellRegisters: [...scope.cells].map((cell) => this.variable(cell)),
      freeNames,
      freeRegisters: freeNames.map((free) => this.variable(free)),
    };
  }

  emit(op: number, at: Span, fields: Partial<Instruction> = {}): void {
    this.instructions.push({
      op,
      a: fields.a ?? NO_REGISTER,
      b: fields.b ?? NO_REGISTER,
      c: fields.c ?? NO_REGISTER,
      name: fields.name ? intern(fields.name) : "",
      inPlace: fields.inPlace ?? false,
      operands: fields.operands ?? [],
      keywords: fields.keywords?.map(intern),
      target: fields.target ?? NOWHERE,
      helper: fields.helper,
      at,
      handler: this.context.handler,
      handling: this.context.handling,
    });
  }

  /** Calls a helper for its result. */
  compute(at: Span, helper: Helper, operands: readonly Register[], into = this.temporary()): Register {
    this.emit(Op.Helper, at, { a: into, helper, operands });
    return into;
  }

  /** Calls a helper for its effect. */
  perform(at: Span, helper: Helper, operands: readonly Register[] = []): void {
    this.emit(Op.Helper, at, { helper, operands });
  }

  move(at: Span, from: Register, into: Register | undefined): Register {
    if (into !== undefined && into !== from) this.emit(Op.Move, at, { a: into, b: from });
    return into ?? from;
  }

  label(): Label {
    return { position: -1 };
  }

  place(label: Label): void {
    label.position = this.instructions.length;
  }

  jump(at: Span, target: Label): void {
    this.emit(target.position < 0 ? Op.Jump : Op.Loop, at, { target });
  }

  constant(value: Value): Register {
    if (!this.constants.has(value)) this.constants.set(value, this.template.push(value) - 1);
    return this.constants.get(value) as Register;
  }

  temporary(): Register {
    this.temporaries[this.depth] ??= this.template.push(undefined) - 1;
    return this.temporaries[this.depth++];
  }

  variable(name: string): Register {
    if (!this.variables.has(name)) this.variables.set(name, this.template.push(undefined) - 1);
    return this.variables.get(name) as Register;
  }

  /** Emits code that may be skipped or cut short, so that what it assigns is not relied on afterwards. */
  branch(body: () => void): void {
    const { length } = this.assigned;
    body();
    this.assigned.length = length;
  }

  within(
    changes: Partial<Pick<Context, "handler" | "handling">>,
    block: Block | undefined,
    body: () => void,
  ): void {
    const outer = this.context;
    this.context = { ...outer, ...changes, ...(block && { block: { ...block, outer } }) };
    this.branch(body);
    this.context = outer;
  }

  /** Emits the exits of the enclosing blocks, up to the nearest loop if `toLoop`, and returns that loop. */
  leaveBlocks(toLoop: boolean): Block["loop"] {
    const inner = this.context;
    let { block } = inner;
    for (; block && !(toLoop && block.loop); block = block.outer.block) {
      this.context = block.outer;
      if (block.leave) this.branch(block.leave);
    }
    this.context = inner;
    return block?.loop;
  }

  /** Where a variable, already mangled, lives. */
  private home(name: string): "register" | "cell" | "namespace" | "global" {
    const { scope } = this;
    if (scope.declaredGlobal.has(name)) return "global";
    if (scope.kind === "module") return this.unit.hasNamespace ? "namespace" : "global";
    if (scope.kind === "class") return scope.free.has(name) && !scope.owns(name) ? "cell" : "namespace";
    if (scope.cells.has(name) || scope.free.has(name)) return "cell";
    return scope.owns(name) ? "register" : "global";
  }

  load(written: string, at: Span, into?: Register): Register {
    const name = this.scope.mangle(written);
    const home = this.home(name);
    if (home === "namespace") return this.compute(at, loadClassName, [this.constant(name)], into);
    if (home === "register") {
      const b = this.variable(name);
      const isVolatile = this.scope.volatile.has(name);
      if (isVolatile || !this.assigned.includes(name)) this.emit(Op.CheckBound, at, { b, name });
      return this.move(at, b, isVolatile ? (into ?? this.temporary()) : into);
    }
    const a = into ?? this.temporary();
    if (home === "cell") this.emit(Op.LoadCell, at, { a, b: this.variable(name), name });
    else this.emit(Op.LoadGlobal, at, { a, name });
    return a;
  }

  /** The register of a variable that an instruction may write directly. Follow the write with `store`. */
  direct(written: string): Register | undefined {
    const name = this.scope.mangle(written);
    return this.home(name) === "register" ? this.variable(name) : undefined;
  }

  store(written: string, at: Span, value: Register): void {
    const name = this.scope.mangle(written);
    const home = this.home(name);
    if (home === "namespace") this.perform(at, storeClassName, [this.constant(intern(name)), value]);
    else if (home === "global") this.emit(Op.StoreGlobal, at, { b: value, name });
    else if (home === "cell") this.emit(Op.StoreCell, at, { b: this.variable(name), c: value });
    else {
      this.move(at, value, this.variable(name));
      if (!this.assigned.includes(name)) this.assigned.push(name);
    }
  }

  delete(written: string, at: Span): void {
    const name = this.scope.mangle(written);
    const home = this.home(name);
    this.load(written, at);
    this.perform(at, () => deleteName(home, name));
  }

  /** The qualified name of a function or class defined here. */
  qualify(name: string): string {
    if (this.scope.kind === "module") return name;
    return `${this.qualifiedName}${this.scope.kind === "function" ? ".<locals>" : ""}.${name}`;
  }

  textOf(node: ASTNodeUnion): string {
    return this.unit.source.text.slice(spanOf(node).start, spanOf(node).end);
  }
}
