// Measures Moose's own protocols for docs/costs.md: elk lowers each op, and its messages are counted.
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { messageBytes } from "#analyse/cost.ts";
import { importMoose } from "#formats/moose/import/import.ts";
import { engine } from "#formats/moose/testing/runs.ts";
import { moose } from "#formats/moose/testing/samples.ts";
import { receive } from "#ir/ops/messages.ts";
import { key } from "#ir/ops/random.ts";
import { drive } from "#ir/task.ts";
import { compileLowered } from "#pipeline/lowered.ts";
import { BUDGETS, ROWS } from "#pipeline/testing/budgets.ts";
import { elk, missing } from "./moose-tools.ts";

const SHAPES = {
  x: [ROWS],
  y: [ROWS],
  wide: [ROWS, 100],
  long: [100],
  ten: [ROWS, 10],
  k: [128, ROWS],
  c: [224, ROWS],
};

/** An outsider, d, supplies the operands and gets the result, so all messages among a, b and c are the op's own. */
const OPERANDS = `${["x", "y", "wide", "long", "ten"]
  .map(
    (name) =>
      `${name}0:T = Input{arg_name = "${name}"} @d\n${name}1:W = Cast ${name}0 @d\n${name}:W = Identity ${name}1 @rep`,
  )
  .join("\n")}
  bit:TB = Cast x0 @d`;

const publicValue = (name: string, value: string) =>
  `${name}0:T = Constant{value = HostFloat64Tensor([${value}])} @mir\n${name}:W = Cast ${name}0 @mir`;
const COLUMNS = Array.from({ length: 10 }, (_, index) => `v${index}`);

/** Each in the ops that Moose has for it, and named `z`. */
const OPS = {
  mul: "z:W = Mul x y @rep",
  "mul by a public value": `${publicValue("p", "0.7")}\nz:W = Mul x p @rep`,
  "dot of length 100": "z:W = Dot wide long @rep",
  less: "z:TB = Less x y @rep",
  "bool to fixed": `${publicValue("p", "1.0")}\n${publicValue("q", "0.0")}\nz:W = Mux bit p q @rep`,
  mux: "z:W = Mux bit x y @rep",
  relu: "z:W = Relu x @rep",
  "max of 10": `${COLUMNS.map((v, index) => `${v}:W = IndexAxis{axis = 1, index = ${index}} ten @rep`).join("\n")}
    z:W = Maximum ${COLUMNS.join(" ")} @rep`,
  "argmax of 10": "z:TU = Argmax{axis = 1, upmost_index = 10} ten @rep",
  div: "z:W = Div x y @rep",
  sqrt: "z:W = Sqrt x @rep",
  exp: "z:W = Exp x @rep",
  log: "z:W = Log x @rep",
  sigmoid: "z:W = Sigmoid x @rep",
  "softmax of 10": "z:W = Softmax{axis = 1, upmost_index = 10} ten @rep",
  "AES decrypt": 'k:AK = Input{arg_name = "k"} @d\nc:AT = Input{arg_name = "c"} @d\nz:W = Decrypt k c @rep',
};

async function measure(op: string) {
  const type = /z:(\w+)/.exec(op)[1];
  const logical = moose(
    `${OPERANDS}\n${op}\nknown:${type} = Identity z @d\nfloats:T = Cast known @d\nout:T = Output{tag = "z"} floats @d`,
  );
  const { graph } = await drive(
    // biome-ignore lint/correctness/useYield: a supplier is a task
    importMoose("", await elk(logical), function* ({ name, dtype }) {
      return { dtype, shape: SHAPES[name], bytes: new Uint8Array() };
    }),
  );
  const compiled = await drive(compileLowered(graph, [], { runtime: engine.runtime, width: "full" }));
  const { physical } = compiled;
  const depths = new Int32Array(physical.size);
  let bytes = 0;
  for (let node = 0; node < physical.size; node++) {
    const operands = physical.operands(node);
    depths[node] = Math.max(0, ...operands.map((operand) => depths[operand]));
    if (physical.op(node) !== receive || physical.op(physical.operand(operands[0], 0)) === key) continue;
    if ([node, operands[0]].some((end) => physical.placement(end).name === "d")) continue;
    depths[node] += 1;
    bytes += messageBytes(compiled, operands[0]);
  }
  return { rounds: depths.reduce((a, b) => Math.max(a, b)), bytes: Math.round(bytes / ROWS) };
}

test("the recorded costs of Moose's protocols are those of elk's lowering", { timeout: 1_800_000 }, async ({
  skip,
}) => {
  const reason = missing("elk");
  skip(reason !== undefined, reason);
  const costs = {};
  for (const { name } of BUDGETS) costs[name] = await measure(OPS[name]);
  const path = fileURLToPath(new URL("../src/pipeline/testing/moose-costs.json", import.meta.url));
  await expect(`${JSON.stringify(costs, null, 2)}\n`).toMatchFileSnapshot(path);
});
