// A self-checking test bench. Every array lies in one memory of bytes, as it does in the simulator.
import { elementBytes } from "#ir/dtype.ts";
import type { Memory, Variable } from "#ir/loops/kernel.ts";
import { elementsOf, type MemoryPort, requestsOf } from "./memories.ts";
import type { VerilogModule } from "./module.ts";
import { Names, plain } from "./names.ts";
import { bits, literal, range, valueIn } from "./signals.ts";

const BYTES_A_LINE = 32;
const MAX_CYCLES = 10_000_000;

/** Where element 0 of an array is. If it `descends`, addresses count back from there. */
export interface Placement {
  readonly start: number;
  readonly descends?: boolean;
}

interface BenchCall {
  readonly module: VerilogModule;
  /** What is missing is as in the call before. */
  readonly scalars: ReadonlyMap<Variable, bigint>;
  readonly arrays: ReadonlyMap<Memory, Placement>;
  /** How many it must take, if the data cannot change that. */
  readonly cycles?: number;
}

/** What some elements must be after the last call. */
interface Expectation {
  readonly name: string;
  readonly start: number;
  readonly elementBytes: number;
  readonly bytes: Uint8Array;
}

export class Bench {
  readonly calls: BenchCall[] = [];
  readonly expectations: Expectation[] = [];
  readonly blocks: { readonly start: number; readonly bytes: Uint8Array }[] = [];
  size = 0;

  /** Puts some bytes in the memory, and says where. */
  place(bytes: Uint8Array): number {
    const start = this.size;
    this.blocks.push({ start, bytes });
    this.size += bytes.length;
    return start;
  }
}

function hexOf(blocks: Bench["blocks"]): string {
  const lines: string[] = [];
  for (const { start, bytes } of blocks) {
    if (bytes.length > 0) lines.push(`@${start.toString(16)}\n`);
    for (let at = 0; at < bytes.length; at += BYTES_A_LINE) {
      const row = Array.from(bytes.subarray(at, at + BYTES_A_LINE), (byte) =>
        byte.toString(16).padStart(2, "0"),
      );
      lines.push(`${row.join(" ")}\n`);
    }
  }
  return lines.join("");
}

/** One module under test, in a scope of its own so that its signals keep their names. */
class Harness {
  readonly scope: string;
  private readonly names = new Names();
  private readonly arrays = new Map<Memory, string>();

  constructor(
    private readonly module: VerilogModule,
    ordinal: number,
  ) {
    this.scope = `test${ordinal}_${module.name}`;
    for (const { memory } of module.ports.map(({ bank }) => bank.storage))
      if (!this.arrays.has(memory)) this.arrays.set(memory, this.names.take(memory.name, "_array"));
  }

  /** Each register that a call sets, with its value. */
  settings({ scalars, arrays }: BenchCall): [string, string][] {
    const settings: [string, string][] = [];
    for (const [variable, { name, width }] of this.module.inputs) {
      const value = scalars.get(variable);
      if (value !== undefined) settings.push([name, literal(value, width)]);
    }
    for (const [memory, name] of this.arrays) {
      const { start, descends = false } = arrays.get(memory) ?? {};
      if (start !== undefined)
        settings.push([`${name}_start`, `${start}`], [`${name}_descends`, `${+descends}`]);
    }
    return settings.map(([name, value]) => [`${this.scope}.${name}`, value]);
  }

  text(): string {
    const { name, inputs, ports } = this.module;
    const signals = [
      ...inputs.values(),
      ...ports.flatMap((port) => [...requestsOf(port), port.read?.data ?? []].flat()),
    ];
    const pins = ["clk", "rst", "start", "idle", "done", ...signals.map((signal) => signal.name)];
    const lines = [
      "reg start = 0;",
      "wire idle, done;",
      ...[...inputs.values()].map(({ declaration }) => `reg ${declaration} = 0;`),
      ...[...this.arrays.values()].map((array) => `integer ${array}_start = 0, ${array}_descends = 0;`),
      ...ports.flatMap((port) => this.serve(port)),
      "",
      `${name} under_test (`,
      ...pins.map((pin, position) => `  .${pin}(${pin})${position < pins.length - 1 ? "," : ""}`),
      ");",
      ...`
// It must take \`wanted\` cycles, unless that is 0.
task call(input integer wanted);
  integer cycles;
  begin
    @(negedge clk) start = 1;
    @(negedge clk) start = 0;
    for (cycles = 0; done !== 1'b1; cycles = cycles + 1) begin
      if (cycles > MAX_CYCLES + wanted) $fatal(1, "FAIL: ${name} is not done after %0d cycles", cycles);
      @(negedge clk);
    end
    if (idle !== 1'b1) $fatal(1, "FAIL: ${name} is done but not idle");
    if (wanted != 0 && cycles != wanted) begin
      $display("${name} took %0d cycles, not %0d", cycles, wanted);
      faults = faults + 1;
    end
    total = total + cycles;
  end
endtask`.split("\n"),
    ];
    return `  generate if (1) begin : ${this.scope}\n${lines.map((line) => line && `    ${line}`).join("\n")}\n  end endgenerate\n`;
  }

  private serve(port: MemoryPort): string[] {
    const { bank, address, read, write } = port;
    const { memory, banks, signed } = bank.storage;
    const [array, size] = [this.arrays.get(memory), elementBytes(memory.type)];
    const lines = ["", ...requestsOf(port).map(({ declaration }) => `wire ${declaration};`)];
    let element = `$signed({${array}_descends != 0 && ${address.name} != 0, ${address.name}})`;
    if (banks.length > 1) {
      const table = `${address.name}_element`;
      const entries = [...elementsOf(bank)].map(([at, index]) => `  ${table}[${at}] = ${index};`);
      lines.push(`integer ${table} [0:${bank.depth - 1}];`, "initial begin", ...entries, "end");
      element = `${table}[${address.name}]`;
    }
    lines.push(`wire signed [31:0] ${address.name}_byte = ${array}_start + ${size} * ${element};`);
    const word = `{${Array.from({ length: size }, (_, at) => `memory[${address.name}_byte + ${size - 1 - at}]`).join(", ")}}`;
    if (read) {
      const { name, width } = read.data;
      lines.push(
        `reg ${range(width)}${name};`,
        `always @(posedge clk) ${name} <= ${read.enable.name} ? ${word} : ${width}'bx;`,
      );
    }
    if (write)
      lines.push(
        `always @(posedge clk) if (${write.enable.name}) ${word} <= ${bits(valueIn(write.data, signed), 8 * size)};`,
      );
    return lines;
  }
}

/** By file name. `name` is an identifier, and `about` says where the inputs came from. */
export function benchFiles(name: string, bench: Bench, about: string): [string, string][] {
  const modules = [...new Set(bench.calls.map(({ module }) => module))];
  const harnesses = new Map(modules.map((module, ordinal) => [module, new Harness(module, ordinal)]));
  const settled = new Map<string, string>();
  const calls = bench.calls.flatMap((call) => {
    const harness = harnesses.get(call.module) as Harness;
    const changes = harness
      .settings(call)
      .filter(([register, value]) => (settled.get(register) ?? "0") !== value);
    for (const [register, value] of changes) settled.set(register, value);
    return [
      ...changes.map(([register, value]) => `${register} = ${value};`),
      `${harness.scope}.call(${call.cycles ?? 0});`,
    ];
  });
  const checks = bench.expectations.map(({ name: label, start, elementBytes: size, bytes }) => {
    return `check("${plain(label).replaceAll('"', "'")}", ${start}, ${bytes.length / size}, ${size});`;
  });
  const memory = `[0:${Math.max(1, bench.size) - 1}]`;
  const text = `// Checks ${name} against Placemat's simulator. ${about}
//   iverilog -o bench ${[`${name}_bench`, ...modules.map((module) => module.name)].map((file) => `${file}.v`).join(" ")} && vvp bench
module ${name}_bench;
  parameter MAX_CYCLES = ${MAX_CYCLES};
  reg clk = 0;
  reg rst = 1;
  always #5 clk = ~clk;

  reg [7:0] memory ${memory};
  reg [7:0] expected ${memory};
  integer faults = 0, checked = 0, total = 0;

${[...harnesses.values()].map((harness) => harness.text()).join("\n")}
  task check(input [8*100-1:0] label, input integer start, input integer count, input integer size);
    integer at;
    begin
      for (at = start; at < start + count * size; at = at + 1)
        if (memory[at] !== expected[at]) begin
          if (faults < 20)
            $display("%0s[%0d], byte %0d: %h, not %h", label, (at - start) / size, (at - start) % size, memory[at], expected[at]);
          faults = faults + 1;
        end
      checked = checked + count;
    end
  endtask

  initial begin
    $readmemh("${name}_inputs.hex", memory);
    $readmemh("${name}_expected.hex", expected);
    repeat (2) @(negedge clk);
    rst = 0;
${[...calls, ...checks].map((line) => `    ${line}\n`).join("")}    if (faults != 0) $fatal(1, "FAIL: %0d differences", faults);
    $display("PASS: %0d elements, %0d cycles", checked, total);
    $finish;
  end
endmodule
`;
  return [
    [`${name}_bench.v`, text],
    [`${name}_inputs.hex`, hexOf(bench.blocks)],
    [`${name}_expected.hex`, hexOf(bench.expectations)],
  ];
}
