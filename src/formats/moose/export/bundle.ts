// What a run on real workers needs beside the computation: a job file, the roles, and a page of instructions.
import type { Privacy } from "#analyse/privacy.ts";
import { headroom } from "#ir/dtype.ts";
import type { Graph, NodeId } from "#ir/graph.ts";
import { cast } from "#ir/ops/conversions.ts";
import { formatShape } from "#ir/shape.ts";
import type { Tensor } from "#ir/tensor.ts";
import { assumption } from "#lower/ranges.ts";
import { writeNpy } from "../../npy.ts";
import { type Exported, exactFloats, type Port } from "./ports.ts";
import { quoted, renamer } from "./script.ts";

export type Form = "moose" | "moose-physical";

export interface Bundle {
  readonly name: string;
  readonly form: Form;
  /** The traced graph, with the line of each node. */
  readonly graph: Graph;
  lineOf(origin: NodeId): number;
  readonly privacy?: Privacy;
  readonly direct: Exported;
  readonly cluster: Exported;
  /** A call's values, if they were asked for. */
  readonly data?: ReadonlyMap<NodeId, Tensor>;
}

const FIRST_PORT = 50_000;

const HOW = { reveal: "revealed to it", clear: "sent in the clear", size: "a length that depends on data" };

/** A name that is safe in a path and in a shell command. */
export function fileStem(name: string): string {
  return renamer(/\W/g, "_", "computation")(name);
}

/** A user's text as Markdown code, which neither formats nor ends a table's cell. */
function code(text: string): string {
  return `\`${quoted(text)
    .slice(1, -1)
    .replace(/[`|]/g, (mark) => `\\u{${mark.charCodeAt(0).toString(16)}}`)}\``;
}

function table(titles: readonly string[], rows: readonly (readonly string[])[]): string {
  if (rows.length === 0) return "None.";
  const lines = [titles, titles.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`);
  return [...new Set(lines)].join("\n");
}

function portTable(ports: readonly Port[]): string {
  return table(
    ["Name", "File", "Dtype", "Shape"],
    ports.map(({ name, role, file, dtype, shape }) => [
      code(name),
      code(`${role}/${file}`),
      dtype.name,
      code(formatShape(shape)),
    ]),
  );
}

/** Moose's protocols are sized by the declared integral bits, and ours by all that the ring has room for. */
function rangeRows({ graph, form, lineOf }: Bundle): string[][] {
  const rows: string[][] = [];
  for (let node = 0; node < graph.size; node++) {
    const { op, type } = graph.signature(node);
    if (type.kind !== "tensor" || type.dtype.kind !== "fixed") continue;
    const { dtype } = type;
    const { resultBits, operand } = assumption(graph, node, dtype, form === "moose" ? "declared" : "full");
    const row = (what: string, bits: number): number =>
      rows.push([`${lineOf(node)}`, what, dtype.name, `2^${bits}`]);
    if (op === cast || resultBits < headroom(dtype.fractional)) row(`the result of ${op.name}`, resultBits);
    if (operand) row(`the ${op.inputs[operand.position]} of ${op.name}`, operand.bits);
  }
  return rows;
}

function learnRows({ graph, privacy, cluster, lineOf }: Bundle): string[][] {
  return [...cluster.roles].flatMap(([host, role]) => {
    const learnt = (privacy?.disclosures.get(host) ?? []).map(({ how, value }) => [
      role,
      `the result of ${graph.op(value).name} on line ${lineOf(value)}: ${HOW[how]}`,
    ]);
    return learnt.length > 0 ? learnt : [[role, "nothing beyond its own inputs"]];
  });
}

function instructions(bundle: Bundle, stem: string, ports: ReadonlyMap<string, number>): string {
  const { form, cluster, privacy, data, lineOf } = bundle;
  const isLogical = form === "moose";
  const names = ["choreographer", ...[...ports.values()].map((port) => `localhost:${port}`)];
  const workers = [...ports].map(
    ([role, port]) =>
      `mkdir -p ${role}; (cd ${role} && exec comet --identity localhost:${port} --port ${port} --certs ../certs --choreographer choreographer) &`,
  );
  return `# Running ${code(bundle.name)} on Moose

For tf-encrypted/moose at commit dd8bcca9; release 0.2.2 cannot read these files.
${isLogical ? "Moose compiles this graph with its own protocols." : "This is Placemat's own lowering, in Moose's host ops."}

| File | What it is |
| --- | --- |
| \`${stem}.moose\` | ${data ? "The computation with the data of its call written in, for `dasher`. Whoever reads it has that data" : "The computation with Input and Output ops, for a caller such as PyMoose"} |
| \`${stem}.cluster.moose\` | The same for workers: each host loads its inputs from its own folder, and saves its results there |
| \`${stem}.session\` | The job for \`cometctl\`, with the address of each role |
| \`roles.json\` | The role of each host |

## Commands

Keys travel as messages, so the links must be private: use TLS. These commands run every worker on this machine.
On several machines, put their names in place of \`localhost\`, here and in the job file, and give each only its own
folder, its own key and \`ca.crt\`. \`comet\` listens on every interface.

\`\`\`sh
mkdir -p certs
openssl req -x509 -newkey rsa:2048 -nodes -days 30 -subj /CN=ca -keyout certs/ca.key -out certs/ca.crt
for name in ${names.join(" ")}; do
  file=certs/$(echo "$name" | tr : _)
  openssl req -x509 -newkey rsa:2048 -nodes -days 30 -subj "/CN=$name" -CA certs/ca.crt -CAkey certs/ca.key \\
    -addext "subjectAltName=DNS:\${name%:*}" -addext basicConstraints=CA:FALSE -keyout "$file.key" -out "$file.crt"
done
${isLogical ? `elk compile ${stem}.cluster.moose --output-format msgpack --output ${stem}.bin\n` : ""}${workers.join("\n")}
sleep 2
cometctl --identity choreographer --certs certs run --session-id "$(date +%s)" ${stem}.session
\`\`\`

## Inputs

${portTable(cluster.inputs)}

Each must have this shape. Whole numbers and bools are given as floats, and must be below 2^53.

## Results

${portTable(cluster.results)}

## Ranges

Nothing checks these on Moose, and a value beyond them gives a wrong result with no error.

${table(["Line", "Value", "Dtype", "Magnitude below"], rangeRows(bundle))}

Any other fixed-point value with f fractional bits must stay below 2^(126 - 2f). Divisors must not be zero, and the
operands of logarithms and roots must be positive.${isLogical ? " Integers do not wrap as they do in Placemat: they must stay within their dtype." : ""}
${(cluster.warnings ?? []).map(({ at, message }) => `\nLine ${lineOf(at)}: ${message}\n`).join("")}
## Threat model

Hosts follow the protocol, and no two of them collude. Nothing protects against a host that cheats. Every host reads the
whole computation, and so its shapes and constants. Whoever holds the choreographer's key can run any computation on the
workers' files. Keys are drawn afresh on every run.

## What each host learns

${privacy ? table(["Role", "Learns"], learnRows(bundle)) : "This is listed once the shapes of the inputs are known."}
`;
}

function dataFile({ dtype }: Port, tensor: Tensor): Uint8Array {
  const { buffer } = (dtype.name === "float32" ? Float32Array : Float64Array).from(exactFloats(tensor));
  return writeNpy({
    code: dtype.name === "float32" ? "f4" : "f8",
    shape: tensor.shape,
    bytes: new Uint8Array(buffer),
  });
}

/** By path. */
export function bundleFiles(bundle: Bundle): Map<string, string | Uint8Array> {
  const { direct, cluster, data, form } = bundle;
  const stem = fileStem(bundle.name);
  const ports = new Map([...cluster.roles.values()].map((role, index) => [role, FIRST_PORT + index]));
  // Moose cannot read all the text that it writes, so what it compiles stays binary.
  const [suffix, format] = form === "moose" ? ["bin", "binary"] : ["cluster.moose", "textual"];
  const job = [
    `[computation]\npath = "${stem}.${suffix}"\nformat = "${format}"\n`,
    ...[...ports].map(([role, port]) => `[[roles]]\nname = "${role}"\nendpoint = "localhost:${port}"\n`),
  ];
  const files = new Map<string, string | Uint8Array>([
    [`${stem}.moose`, direct.text],
    [`${stem}.cluster.moose`, cluster.text],
    [`${stem}.session`, job.join("\n")],
    ["roles.json", `${JSON.stringify(Object.fromEntries(cluster.roles), null, 2)}\n`],
    ["README.md", instructions(bundle, stem, ports)],
  ]);
  for (const port of cluster.inputs) {
    const tensor = data?.get(port.origin);
    // A CSV file is the user's own, with its headings.
    if (tensor && port.file.endsWith(".npy")) files.set(`${port.role}/${port.file}`, dataFile(port, tensor));
  }
  return files;
}
