// Inputs of any size, in shapes that stress one feature each.

const PRELUDE = `import numpy as np
import pymoose as pm
hosts = alice, bob, carole = [pm.host_placement(name) for name in ("alice", "bob", "carole")]
secret, fixed = pm.replicated_placement("secret", hosts), pm.fixed(14, 23)
pm.LocalMooseRuntime(hosts).set_default()
`;

/** One computation, whose `body` turns the secrets `x` and `y` into a new `x`. */
export function secretProgram(body: string, elements = 4): string {
  return `${PRELUDE}
@pm.computation
def f(x: pm.Argument(alice, dtype=fixed), y: pm.Argument(bob, dtype=fixed)):
    with secret:
${body.replace(/^/gm, "        ")}
    return pm.output("x", x, placement=carole)
f(np.linspace(0, 1, ${elements}), np.full(${elements}, 0.5))
`;
}

export function chain(products: number): string {
  return secretProgram(`for _ in range(${products}):\n    x = x * y + y`);
}

export function wide(products: number): string {
  return secretProgram(`x = pm.add_n([(x + i / ${products}) * y for i in range(${products})])`);
}

/** No loop, so that nothing folds and each line has its own cost. */
export function longCell(lines: number): string {
  return secretProgram(Array.from({ length: lines }, (_, line) => `x = x ${"*+"[line % 2]} y`).join("\n"));
}

export function manyOutputs(outputs: number): string {
  return `${PRELUDE}
@pm.computation
def f(x: pm.Argument(alice, dtype=fixed)):
    with secret:
        return [pm.output(f"y{i}", x + i / ${outputs}, placement=bob) for i in range(${outputs})]
f(np.ones(4))
`;
}

export function manyComputations(count: number): string {
  return `${PRELUDE}
for i in range(${count}):
    @pm.computation
    def f(x: pm.Argument(alice, dtype=fixed)):
        with secret:
            return pm.output("y", x * x + i, placement=bob)
    f(np.ones(4))
`;
}

export function manyHosts(count: number): string {
  return `import numpy as np
import pymoose as pm
hosts = [pm.host_placement(f"host{i}") for i in range(${count})]
secret = pm.replicated_placement("secret", hosts[:3])
@pm.computation
def f():
    votes = [pm.cast(pm.load("vote", dtype=pm.float64, placement=h), dtype=pm.fixed(14, 23), placement=h) for h in hosts]
    return pm.output("total", pm.add_n(votes, placement=secret), placement=hosts[0])
pm.LocalMooseRuntime(hosts, {host.name: {"vote": np.ones(2)} for host in hosts}).evaluate_computation(f, {})
`;
}

export function longKernel(statements: number): string {
  const body = Array.from(
    { length: statements },
    (_, line) => `x = (x ^ ${line}) + (x >> ${1 + (line % 7)})`,
  );
  return `import numpy as np
from pylog import *
@pylog
def mix(values, out):
    for i in range(len(values)).pipeline():
        x = values[i]
${body.join("\n").replace(/^/gm, "        ")}
        out[i] = x
mix(np.arange(16, dtype=np.int32), np.zeros(16, np.int32))
`;
}

export function manyCells(count: number): string {
  return `x = 1000${"\n# %%\nx += 1\nx".repeat(count - 1)}`;
}

export function longPrint(lines: number): string {
  return `for i in range(${lines}):\n    print("line", i, i / 7)`;
}

export function bigPlot(points: number): string {
  return `import matplotlib.pyplot as plt
import numpy as np
x, y = np.random.default_rng(0).normal(size=(2, ${points}))
plt.plot(np.sort(x), y.cumsum() / 100)
plt.scatter(x, y)
plt.show()
`;
}

export function mooseChain(ops: number): string {
  const type = "HostFloat64Tensor";
  const sums = Array.from(
    { length: ops },
    (_, op) =>
      `x${op + 1} = Add: (${type}, ${type}) -> ${type} (x${op}, x0) @Host(${["alice", "bob"][op % 2]})`,
  );
  return `x0 = Constant{value = ${type}([1.0, 2.0])}: () -> ${type} () @Host(alice)
${sums.join("\n")}
y = Output{tag = "y"}: (${type}) -> ${type} (x${ops}) @Host(alice)
`;
}

const CSV_COLUMNS = [..."abcdefghij"];

/** A header, then rows of 100 bytes. */
export function csvText(megabytes: number): string {
  const rows = Array.from({ length: 1000 }, (_, row) =>
    CSV_COLUMNS.map((_, column) => (5 + 4 * Math.sin(10 * row + column)).toFixed(7)).join(","),
  );
  return `${CSV_COLUMNS.join(",")}\n${`${rows.join("\n")}\n`.repeat(10 * megabytes)}`;
}

/** Each prints the mean of a column of data.csv, and runs in CPython too. */
export const CSV_READERS = {
  "np.loadtxt": `import numpy as np
print(np.loadtxt("data.csv", delimiter=",", skiprows=1)[:, 3].mean().round(6))`,
  "np.genfromtxt": `import numpy as np
print(np.genfromtxt("data.csv", delimiter=",", names=True)["d"].mean().round(6))`,
  "csv.reader": `import csv
with open("data.csv", newline="") as file:
    rows = csv.reader(file)
    next(rows)
    column = [float(row[3]) for row in rows]
print(round(sum(column) / len(column), 6))`,
};

export function loadedBy(file: string): string {
  return `${PRELUDE}
@pm.computation
def f():
    with alice:
        return pm.output("mean", pm.mean(pm.load("${file}", dtype=pm.float64)))
print(f())
`;
}

export const PREDICTION = `import numpy as np, onnx, pymoose as pm
model = pm.predictors.from_onnx(onnx.load_model("forest.onnx"))
@pm.computation
def predict(x: pm.Argument(model.alice, dtype=pm.fixed(24, 40))):
    with model.replicated:
        return model.handle_output(model(x), model.alice)
pm.LocalMooseRuntime(model.host_placements).evaluate_computation(predict, {"x": np.ones((1, 20))})
`;
