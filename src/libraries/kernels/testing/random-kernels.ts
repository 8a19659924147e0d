// Random kernels, as Python. Values are masked as they are assigned, so that no integer overflows.
import fc from "fast-check";

const NUMBERS = ["a", "b", "c"];
const ARRAYS = ["x", "y", "u", "w"];

const pick = <Item>(...items: Item[]) => fc.constantFrom(...items);
const format = (template: string, ...parts: fc.Arbitrary<string | number>[]) =>
  fc.tuple(...parts).map((values) => template.replace(/\$(\d)/g, (_, index) => String(values[index])));
const indent = (block: string) => block.replace(/^/gm, "    ");

const small = fc.integer({ min: -4, max: 9 });
const array = pick(...ARRAYS);
const name = pick(...NUMBERS);

function index(counters: readonly string[]) {
  const near = format("$0 + $1", pick("0", "k", ...counters, ...counters), fc.integer({ min: -2, max: 1 }));
  return fc.oneof(
    { weight: 3, arbitrary: near },
    format("$0 & 3", name),
    format("len($0) - 1 - $1", array, pick("0", ...counters)),
  );
}

function number(counters: readonly string[], depth: number): fc.Arbitrary<string> {
  const leaf = fc.oneof(
    name,
    pick("k", ...counters),
    small.map(String),
    format("$0[$1]", array, index(counters)),
    format("len($0)", array),
  );
  if (depth === 0) return leaf;
  const inner = number(counters, depth - 1);
  return fc.oneof(
    leaf,
    format("($0 $1 $2)", inner, pick("+", "-", "*", "&", "|", "^"), inner),
    format("($0 $1 $2)", inner, pick("//", ">>", "<<"), pick(1, 2, 3)),
    format("$0($1, $2)", pick("min", "max", "helper"), inner, inner),
    format("($0 if $1 else $2)", inner, condition(counters, depth - 1), inner),
    format("np.sum($0)", vector(counters, depth - 1)),
    format("$0[$1].sum()", array, slice(counters)),
  );
}

function condition(counters: readonly string[], depth: number): fc.Arbitrary<string> {
  const value = number(counters, depth);
  const simple = format("$0 $1 $2", value, pick("<", "<=", "==", "!=", ">", ">="), value);
  return fc.oneof(
    { weight: 2, arbitrary: simple },
    format("($0 $1 $2)", simple, pick("and", "or", "and not"), simple),
  );
}

function slice(counters: readonly string[]) {
  const bound = fc.oneof(pick(""), small.map(String), index(counters));
  return format("$0:$1:$2", bound, bound, pick("", "", 2, -1, -3));
}

/** All have the length of the arguments. */
function vector(counters: readonly string[], depth: number): fc.Arbitrary<string> {
  const leaf = fc.oneof(array, format("$0[::-1]", array));
  if (depth === 0) return leaf;
  const inner = vector(counters, depth - 1);
  return fc.oneof(
    leaf,
    format("($0 $1 $2)", inner, pick("+", "-", "*", "^"), fc.oneof(inner, number(counters, 0))),
    format("np.maximum($0, $1)", inner, inner),
    format("np.array([item + $1 for item in $0], x.dtype)", inner, name),
  );
}

function statement(
  counters: readonly string[],
  depth: number,
  isInLoop: boolean,
  rebinds: boolean,
): fc.Arbitrary<string> {
  const [value, test] = [number(counters, 2), condition(counters, 1)];
  const simple = [
    format("$0 = $1 & 63", name, value),
    format("$0, $1 = $1, ($0 + $2) & 63", name, name, value),
    format("$0[$1] = $2 & 63", array, index(counters), value),
    format("$0[:] = $1 & 63", array, vector(counters, 2)),
    format("$0[$1] ^= $2 & 63", array, slice(counters), value),
    format("$0[1:] = $1[:-1]", array, vector(counters, 0)),
    format("$0 = $1 & 63", pick("u", "w"), vector(counters, 2)),
    format(
      "if $0:\n    $1",
      test,
      pick("return a, b, c, u, w", ...(isInLoop ? ["break", "continue", "continue"] : [])),
    ),
    ...(rebinds ? [format("$0, $1 = $1, $2", array, array, vector(counters, 0))] : []),
  ];
  if (depth === 0) return fc.oneof(...simple);
  const counter = `i${depth}`;
  const inner = block(counters, depth - 1, isInLoop, rebinds).map(indent);
  const body = block([...counters, counter], depth - 1, true, rebinds).map(indent);
  const range = pick(
    "len(x)",
    "1, len(x) - 1",
    "k",
    "len(x) - 1, -1, -1",
    "0, len(x), 2",
    "a & 3",
    "3",
    ...counters,
  );
  return fc.oneof(
    ...simple,
    { weight: 2, arbitrary: format("if $0:\n$1\nelse:\n$2", test, inner, inner) },
    { weight: 4, arbitrary: format(`for ${counter} in range($0):\n$1`, range, body) },
    format(`${counter} = -1\nwhile ${counter} < $0:\n    ${counter} += 1\n$1`, pick("2", "k"), body),
  );
}

function block(counters: readonly string[], depth: number, isInLoop: boolean, rebinds: boolean) {
  return fc
    .array(statement(counters, depth, isInLoop, rebinds), { minLength: 1, maxLength: 4 })
    .map((lines) => lines.join("\n"));
}

/** A function `kernel(x, y, k)`. Only if it `rebinds` may it assign one array's name to another's. */
export function randomKernel(rebinds: boolean): fc.Arbitrary<string> {
  const start = `def helper(p, q):
    if p > q:
        return p - q
    return q + 1

def kernel(x, y, k):
    a, b, c = 1, k, x[0]
    u, w = x + y, np.zeros_like(x)`;
  return block([], 3, false, rebinds).map((body) => `${start}\n${indent(body)}\n    return a, b, c, u, w\n`);
}

/** An expression in the matrix `m`, the vector `v` and the integer `k`, whose shape is of interest. */
export function randomShaping(): fc.Arbitrary<string> {
  const cut = slice([]).filter((text) => !/[abcxyuw]\b/.test(text));
  const { matrix, line } = fc.letrec<{ matrix: string; line: string }>((tie) => ({
    matrix: fc.oneof(
      { maxDepth: 3, depthIdentifier: "shape" },
      pick("m", "np.ones((k, 3))"),
      format("$0[$1, $2]", tie("matrix"), cut, cut),
      format("$0.T", tie("matrix")),
      format("($0[:, None] * $1)", tie("line"), tie("line")),
      format("np.concatenate(($0, $0 + 1), $1)", tie("matrix"), pick(0, 1)),
      format("np.array([$0, -$0])", tie("line")),
    ),
    line: fc.oneof(
      { maxDepth: 3, depthIdentifier: "shape" },
      pick("v", "np.arange(1, k + 3, 2)"),
      format("$0[$1]", tie("line"), cut),
      format("$0.ravel()", tie("matrix")),
      format("$0.sum($1)", tie("matrix"), pick(0, 1)),
      format("np.zeros(2 * len($0) + k)", tie("line")),
    ),
  }));
  return fc.oneof(matrix, line);
}
