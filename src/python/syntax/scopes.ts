/** Decides which variable each name means. */
import type { Arg, Arguments, ASTNode, ASTNodeUnion, ExprNode, Module } from "py-ast";
import type { Span } from "#ir/diagnostic.ts";
import type { ParameterKind } from "../signature.ts";
import { childrenOf, placed, spanOf } from "./parse.ts";
import { syntaxError, unsupportedSyntax } from "./syntax-errors.ts";

export type NodeOf<Type extends string> = Extract<ASTNodeUnion, { nodeType: Type }>;
export type ComprehensionNode = NodeOf<"ListComp" | "SetComp" | "DictComp" | "GeneratorExp">;

export class Scope {
  readonly bound = new Set<string>();
  readonly used = new Set<string>();
  readonly declaredGlobal = new Set<string>();
  readonly declaredNonlocal = new Map<string, Span>();
  /** Its own variables that inner functions share. */
  readonly cells = new Set<string>();
  /** Outer functions' variables that it, or something inside it, uses. */
  readonly free = new Set<string>();
  /** Variables that `del` or `:=` may change in ways that the order of statements does not show. */
  readonly volatile = new Set<string>();
  isGenerator = false;

  constructor(
    readonly kind: "module" | "class" | "function" | "comprehension",
    readonly parent: Scope | undefined,
    /** The innermost class's name, for private names. */
    readonly className: string | undefined,
  ) {}

  mangle(name: string): string {
    const isPrivate = this.className && name.startsWith("__") && !name.endsWith("__");
    return isPrivate ? `_${this.className.replace(/^_+/, "")}${name}` : name;
  }

  owns(name: string): boolean {
    return this.bound.has(name) && !this.declaredGlobal.has(name) && !this.declaredNonlocal.has(name);
  }
}

export function parametersOf(
  args: Arguments,
): { node: Arg; kind: ParameterKind; initial?: ExprNode | null }[] {
  const positional = [...args.posonlyargs, ...args.args];
  return [
    ...positional.map((node, index) => ({
      node,
      kind:
        index < args.posonlyargs.length ? ("positional-only" as const) : ("positional-or-keyword" as const),
      initial: args.defaults[index - positional.length + args.defaults.length],
    })),
    ...(args.vararg ? [{ node: args.vararg, kind: "var-positional" as const }] : []),
    ...args.kwonlyargs.map((node, index) => ({
      node,
      kind: "keyword-only" as const,
      initial: args.kw_defaults[index],
    })),
    ...(args.kwarg ? [{ node: args.kwarg, kind: "var-keyword" as const }] : []),
  ];
}

const REFUSED = new Map([
  ["AsyncFunctionDef", "async def"],
  ["AsyncFor", "async for"],
  ["AsyncWith", "async with"],
  ["Await", "await"],
  ["TryStar", "except*"],
  ["TemplateStr", "A template string"],
]);

export class Scopes {
  private readonly byNode = new Map<ASTNode, Scope>();
  private readonly thunks = new Map<ExprNode, NodeOf<"Lambda">>();

  constructor(
    tree: Module,
    readonly postponesAnnotations: boolean,
  ) {
    const scope = new Scope("module", undefined, undefined);
    this.byNode.set(tree, scope);
    this.visitAll(tree.body, scope);
    for (const each of this.byNode.values()) capture(each);
  }

  of(node: ASTNode): Scope {
    return this.byNode.get(node) as Scope;
  }

  /** A lambda that evaluates an expression later: a postponed annotation, or the value of a type alias. */
  thunk(body: ExprNode): NodeOf<"Lambda"> {
    let thunk = this.thunks.get(body);
    if (!thunk) {
      const args: Arguments = {
        nodeType: "Arguments",
        posonlyargs: [],
        args: [],
        kwonlyargs: [],
        kw_defaults: [],
        defaults: [],
      };
      thunk = placed(
        { nodeType: "Lambda", args, body, lineno: body.lineno, col_offset: body.col_offset },
        spanOf(body),
      );
      this.thunks.set(body, thunk);
    }
    return thunk;
  }

  private open(node: ASTNode, kind: Scope["kind"], parent: Scope, className = parent.className): Scope {
    const scope = new Scope(kind, parent, className);
    this.byNode.set(node, scope);
    return scope;
  }

  private visitAll(nodes: readonly (ASTNode | null | undefined)[], scope: Scope): void {
    for (const node of nodes) if (node) this.visit(node as ASTNodeUnion, scope);
  }

  private visit(node: ASTNodeUnion, scope: Scope): void {
    const refused = REFUSED.get(node.nodeType);
    if (refused) throw unsupportedSyntax(refused, { ...spanOf(node), end: spanOf(node).start + 5 });
    switch (node.nodeType) {
      case "Name":
        scope.used.add(scope.mangle(node.id));
        if (node.id === "super") scope.used.add("__class__");
        return;
      case "FunctionDef":
      case "Lambda":
        this.visitFunction(node, scope);
        return;
      case "ClassDef":
        bind(scope, node.name);
        this.visitAll([...node.decorator_list, ...node.type_params, ...node.bases, ...node.keywords], scope);
        this.visitAll(node.body, this.open(node, "class", scope, node.name));
        return;
      case "ListComp":
      case "SetComp":
      case "DictComp":
      case "GeneratorExp":
        this.visitComprehension(node, scope);
        return;
      case "TypeAlias":
        bindTarget(scope, node.name);
        this.visitAll([...node.type_params, this.thunk(node.value)], scope);
        return;
      default:
        declare(node, scope);
        this.visitAll(childrenOf(node), scope);
    }
  }

  private visitFunction(node: NodeOf<"FunctionDef" | "Lambda">, outer: Scope): void {
    const parameters = parametersOf(node.args);
    this.visitAll(
      parameters.map(({ initial }) => initial),
      outer,
    );
    if (node.nodeType === "FunctionDef") {
      bind(outer, node.name);
      const annotations = [...parameters.map((each) => each.node.annotation), node.returns];
      const evaluated = annotations.map((each) =>
        each && this.postponesAnnotations ? this.thunk(each) : each,
      );
      this.visitAll([...node.decorator_list, ...node.type_params, ...evaluated], outer);
    }
    const scope = this.open(node, "function", outer);
    for (const { node: parameter } of parameters) {
      if (scope.bound.has(parameter.arg)) {
        throw syntaxError(`duplicate argument '${parameter.arg}' in function definition`, spanOf(parameter));
      }
      bind(scope, parameter.arg);
    }
    this.visitAll([node.body].flat(), scope);
  }

  private visitComprehension(node: ComprehensionNode, outer: Scope): void {
    const scope = this.open(node, "comprehension", outer);
    scope.isGenerator = node.nodeType === "GeneratorExp";
    for (const [index, { target, iter, ifs, is_async }] of node.generators.entries()) {
      if (is_async) throw unsupportedSyntax("async for", spanOf(node));
      bindTarget(scope, target);
      this.visit(iter, index === 0 ? outer : scope);
      this.visitAll([target, ...ifs], scope);
    }
    this.visitAll(node.nodeType === "DictComp" ? [node.key, node.value] : [node.elt], scope);
  }
}

function bind(scope: Scope, name: string | undefined, isVolatile = false): void {
  if (!name) return;
  scope.bound.add(scope.mangle(name));
  if (isVolatile) scope.volatile.add(scope.mangle(name));
}

function bindTarget(scope: Scope, target: ExprNode | undefined, isVolatile = false): void {
  if (target?.nodeType === "Name") bind(scope, target.id, isVolatile);
  else if (target?.nodeType === "Starred") bindTarget(scope, target.value);
  else if (target?.nodeType === "Tuple" || target?.nodeType === "List") {
    for (const element of target.elts) bindTarget(scope, element, isVolatile);
  }
}

/** Records the names that a node itself binds or declares. */
function declare(node: ASTNodeUnion, scope: Scope): void {
  switch (node.nodeType) {
    case "Assign":
    case "Delete":
      for (const target of node.targets) bindTarget(scope, target, node.nodeType === "Delete");
      break;
    case "AugAssign":
    case "AnnAssign":
    case "For":
      bindTarget(scope, node.target);
      break;
    case "WithItem":
      bindTarget(scope, node.optional_vars);
      break;
    case "NamedExpr": {
      let owner = scope;
      while (owner.kind === "comprehension") owner = owner.parent as Scope;
      bindTarget(owner, node.target, true);
      break;
    }
    case "Import":
    case "ImportFrom":
      for (const { name, asname } of node.names) bind(scope, asname ?? name.split(".")[0]);
      break;
    case "ExceptHandler":
      bind(scope, node.name, true);
      break;
    case "MatchAs":
    case "MatchStar":
    case "TypeVar":
    case "ParamSpec":
    case "TypeVarTuple":
      bind(scope, node.name);
      break;
    case "MatchMapping":
      bind(scope, node.rest);
      break;
    case "Global":
    case "Nonlocal":
      for (const name of node.names) {
        if (scope.kind !== "module" && scope.owns(name)) {
          const message = `name '${name}' is assigned to before ${node.nodeType.toLowerCase()} declaration`;
          throw syntaxError(message, spanOf(node));
        }
        if (node.nodeType === "Global") scope.declaredGlobal.add(name);
        else scope.declaredNonlocal.set(name, spanOf(node));
      }
      break;
    case "Yield":
    case "YieldFrom":
      if (scope.kind !== "function") throw syntaxError("'yield' outside function", spanOf(node));
      scope.isGenerator = true;
      break;
  }
}

/** Links each name that a scope takes from an enclosing function, through every scope between them. */
function capture(scope: Scope): void {
  for (const name of [...scope.used, ...scope.declaredNonlocal.keys()]) {
    if (scope.owns(name) || scope.declaredGlobal.has(name)) continue;
    const between = [scope];
    let owner = scope.parent;
    for (; owner; owner = owner.parent) {
      if (owner.kind === "class" ? name === "__class__" : owner.owns(name) || owner.declaredGlobal.has(name))
        break;
      between.push(owner);
    }
    if (owner && owner.kind !== "module" && !owner.declaredGlobal.has(name)) {
      owner.cells.add(name);
      for (const each of between) each.free.add(name);
    } else if (scope.declaredNonlocal.has(name)) {
      throw syntaxError(`no binding for nonlocal '${name}' found`, scope.declaredNonlocal.get(name) as Span);
    }
  }
}
