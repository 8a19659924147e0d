// Computations that between them use each rewriting of the two exports.
import { createCipheriv } from "node:crypto";

export const KEY = Buffer.alloc(16, 7);
const NONCE = Buffer.alloc(12, 9);
/** Of 2.5 in fixed(24, 40). */
export const CIPHERTEXT = Buffer.concat([
  NONCE,
  createCipheriv("aes-128-gcm", KEY, NONCE).update(
    Buffer.from((5n << 39n).toString(16).padStart(32, "0"), "hex"),
  ),
]);

const DATA = `
Narrow = lambda host: pm.Argument(host, dtype=pm.fixed(14, 23))
x = np.arange(24.0).reshape(2, 3, 4) * 0.37 % 5 - 2.1
y = np.arange(12.0).reshape(3, 4) * 0.53 % 3 + 0.6
`;

/** `x` has shape (2, 3, 4), and `y`, which is positive, (3, 4). */
const EXPRESSIONS = {
  arithmetic: [
    "x * y - 2",
    "-x + y",
    "x @ y.T",
    "x / y",
    "y[0] / x[0, 0]",
    "x / 4",
    "pm.add_n([x, y, x])",
    "abs(x)",
    "pm.relu(x)",
  ],
  comparisons: [
    "x < y",
    "x >= 0.5",
    "x == x[0]",
    "x != x[1]",
    "(x < y) & (y > 2)",
    "(x < 0) | (y > 2)",
    "~(x > y) ^ (y <= 1)",
  ],
  choices: [
    "pm.mux(x > 0, x, y)",
    "pm.maximum([x, y])",
    "pm.minimum([x, y])",
    "pm.max(x, axis=1)",
    "pm.min(x)",
    "pm.argmax(x, axis=-1)",
  ],
  reductions: [
    "pm.sum(x)",
    "pm.sum(x, axis=-1)",
    "pm.sum(x, axis=(0, 2))",
    "pm.mean(x, axis=1)",
    "pm.sum(x > 0, axis=0)",
  ],
  moves: [
    "x.T",
    "pm.reshape(x.T, (6, 4))",
    "pm.transpose(x, (1, 0, 2))",
    "pm.transpose(x, (1, 2, 0))",
    "x[:, 1:, ::2]",
    "x[-1, ::-1]",
    "pm.reshape(x, (2, 12))[:, 3:11]",
    "pm.reshape(pm.concatenate([x, x], axis=1), (-1,))[5:40:3]",
    "pm.squeeze(x[:1, :, None])",
    "(x > 0)[:, 1].T",
  ],
  functions: [
    "pm.sigmoid(x[0, 0])",
    "pm.exp(x[0, 0])",
    "pm.log(y[0])",
    "pm.sqrt(y[0])",
    "pm.softmax(x[0], axis=1)",
  ],
};

function program(expressions: readonly string[], placement: string, argument: string): string {
  return `${DATA}
@pm.computation
def f(x: ${argument}(alice), y: ${argument}(${placement === "rep" ? "dave" : "alice"})):
    with ${placement}:
        results = {${expressions.map((text) => `${JSON.stringify(text)}: ${text}`).join(", ")}}
    with carole if ${placement} is rep else alice:
        return {tag: pm.cast(z, pm.float64) for tag, z in results.items()}
f(x, y)
`;
}

/** With an op that the user defines, on this placement. */
export function withOwnOp(placement: string): string {
  return `
from mlir.dialects.linalg.opdsl.lang import *
@linalg_structured_op
def squares(X=TensorDef(T, S.M, S.K), Z=TensorDef(T, S.M, output=True)):
    Z[D.m] += X[D.m, D.k] * X[D.m, D.k]
${program(["squares(y)"], placement, "Fixed")}`;
}

export const PROGRAMS = [
  { name: "the user's own op, on secrets", source: withOwnOp("rep") },
  ...Object.entries(EXPRESSIONS).flatMap(([name, expressions]) => [
    { name: `secret ${name}`, source: program(expressions, "rep", "Fixed") },
    { name: `${name} of one host's floats`, source: program(expressions, "alice", "Floats") },
    { name: `${name} of one host's fixed point`, source: program(expressions, "alice", "Fixed") },
  ]),
  {
    name: "storage, under awkward names",
    source: `
host = pm.host_placement('a b"\\n-')
other = pm.host_placement("ab")
trio = pm.replicated_placement("t", [host, other, carole])
@pm.computation
def f():
    x = pm.load('../x"\\\\', dtype=fx, placement=host)
    with trio:
        y = x * x
    with other:
        return pm.save("y\\n", pm.cast(y, pm.float64))
pm.LocalMooseRuntime([host, other, carole], {host.name: {'../x"\\\\': np.array([1.5, -2])}}).evaluate_computation(f)
`,
  },
  {
    name: "secret functions at a precision that Moose divides well in",
    source: program([...EXPRESSIONS.functions, "y[0] / x[0, 0]", "x[0, 0] / -5000"], "rep", "Narrow"),
  },
  {
    name: "a secret product of a selection",
    source: `${DATA}
@pm.computation
def f(x: Floats(alice), w: Fixed(bob)):
    with alice:
        kept = pm.cast(pm.select(x, 0, x[:, 0] < 2), fx)
    with rep:
        z = pm.relu(kept * w - 1)
    return pm.cast(z, pm.float64, placement=carole)
f(y, x[0, 0])
`,
  },
];

/** What only the physical export can do. */
export const PHYSICAL_PROGRAMS = [
  {
    name: "AES decryption",
    source: `
@pm.computation
def f(key: pm.Argument(alice, vtype=pm.AesKeyType()), data: pm.Argument(bob, vtype=pm.AesTensorType(fx))):
    return pm.cast(pm.decrypt(key, data, placement=rep), pm.float64, placement=carole)
bits = lambda text: np.array([[digit == "1"] for digit in format(int(text, 16), f"0{4 * len(text)}b")])
f(bits("${KEY.toString("hex")}"), bits("${CIPHERTEXT.toString("hex")}"))
`,
  },
  {
    name: "integers that wrap, and casts of secrets",
    source: `
@pm.computation
def f(a: pm.Argument(alice, dtype=pm.int32), b: pm.Argument(bob, dtype=pm.int32), x: Fixed(bob)):
    with alice:
        own = a * a - 7
    with rep:
        results = [own * b, own < b, pm.cast(x, pm.int64), pm.cast(x, pm.fixed(14, 8))]
    return [pm.identity(z, placement=dave) for z in results]
f(np.array([70000, -3], dtype=np.int32), np.array([-90000, 5], dtype=np.int32), np.array([-2.75, 3.5]))
`,
  },
];
