// A design as one Verilog-2005 module, which takes exactly the cycles that its schedule says.

import { yosysCosts } from "#fpga/costs/yosys.ts";
import { inPriority } from "#fpga/costs/yosys-netlist.ts";
import type { Block, Design, Loop, Operation, Region, Register } from "#fpga/design.ts";
import { NotHardware } from "#fpga/refusal.ts";
import { blocksOf, loopsOf, operationsOf } from "#fpga/regions.ts";
import type { Subject } from "#fpga/subject.ts";
import { synthesise } from "#fpga/synthesise.ts";
import type { Target } from "#fpga/target.ts";
import type { Variable } from "#ir/loops/kernel.ts";
import type { Task } from "#ir/task.ts";
import { Controller } from "./control.ts";
import { Datapath } from "./datapath.ts";
import { type Line, Scope, Section, type Sources } from "./listing.ts";
import { describeBank, drivePort, type MemoryPort, portsOf, requestsOf, writeMemory } from "./memories.ts";
import { plain } from "./names.ts";
import { bits, literal, type Signal } from "./signals.ts";
import { declareUnit, type Use, writeUnit } from "./units.ts";

const HANDSHAKE = [
  "input wire clk",
  "input wire rst",
  "input wire start",
  "output reg idle",
  "output reg done",
];

export interface VerilogModule {
  /** An identifier, and safe as a file's name. */
  readonly name: string;
  readonly design: Design;
  readonly lines: readonly Line[];
  /** An array that it never touches has no ports. */
  readonly inputs: ReadonlyMap<Variable, Signal>;
  readonly ports: readonly MemoryPort[];
}

function refuseFloats({ body }: Design, subject: Subject): void {
  const floats = operationsOf(body).filter(({ isFloat, opcode }) => isFloat || opcode.startsWith("f"));
  if (floats.length === 0) return;
  const found = floats.find(({ opcode }) => opcode.startsWith("f")) ?? floats[0];
  throw new NotHardware(
    `${subject.kernel.name} computes with floats, and Verilog covers integers, fixed point and bits. Export it as HLS C++ (--to hls), or give it a pl_fixed type.`,
    found.at ?? subject.at,
  );
}

function describeBlock({ length }: Block, loop: Loop | undefined): string {
  const cycles = `${length} ${length === 1 ? "cycle" : "cycles"}`;
  if (loop?.pipeline) return `a pipelined loop of ${cycles}, with II ${loop.pipeline.ii}`;
  return loop ? `${cycles} at the top of a loop` : cycles;
}

function* writeBlocks(
  section: Section,
  body: readonly Region[],
  controller: Controller,
  datapath: Datapath,
): Task<void> {
  const loops = new Map(loopsOf(body).map((loop) => [loop.body[0], loop]));
  for (const block of blocksOf(body)) {
    const loop = loops.get(block);
    if (block.length === 0 && block.operations.length === 0) continue;
    section.heading(
      block.length > 0 ? `Block: ${describeBlock(block, loop)}.` : "Wiring.",
      loop?.sources[0].at,
    );
    for (const { at } of loop?.sources ?? []) section.cite(at);
    controller.declare(section, block, loop);
    yield* datapath.writeBlock(section, block, loop);
  }
}

function declareRegister(section: Section, { name, width, storage, index = 0 }: Register): Signal {
  const signal = section.scope.signal(name, "_reg", width);
  const start = storage?.contents && ` = ${literal(BigInt(storage.contents[index]), width)}`;
  section.add(`reg ${signal.declaration}${start ?? ""};`);
  return signal;
}

function writeRegister(
  section: Section,
  { name, width }: Signal,
  uses: readonly Use[],
  enables: (use: Use) => string,
): void {
  if (uses.length === 0) return;
  section.add("always @(posedge clk) begin");
  for (const use of inPriority(uses)) {
    section.cite(use.operation.at, "  ");
    section.add(`  if (${enables(use)}) ${name} <= ${bits(use.operands[0], width)};`, use.operation);
  }
  section.add("end");
}

function headerOf({ name, design, inputs, ports }: Omit<VerilogModule, "lines">): string[] {
  const { device, freq } = design.target;
  const declarations = [
    ...HANDSHAKE,
    ...[...inputs.values()].map(({ declaration }) => `input wire ${declaration}`),
    ...ports.flatMap((port) => [
      ...requestsOf(port).map(({ declaration }) => `output wire ${declaration}`),
      ...(port.read ? [`input wire ${port.read.data.declaration}`] : []),
    ]),
  ];
  return [
    `// Placemat's schedule of ${plain(design.name)} for the ${plain(device.part)} at ${freq} MHz, with tool="yosys".`,
    "// After rst, raise start while idle, and keep the inputs steady until done, which lasts one cycle.",
    "// An array answers on q in the cycle after re, with what it held before any write in the cycle of re.",
    "`default_nettype none",
    "",
    `module ${name} (`,
    ...declarations.map((text, position) => `  ${text}${position < declarations.length - 1 ? "," : ""}`),
    ");",
  ];
}

function* writeModule(design: Design, sources: Sources): Task<VerilogModule> {
  const scope = new Scope(design, sources);
  const section = new Section(scope);
  for (const declaration of HANDSHAKE) scope.names.take(declaration.split(" ")[2]);
  const name = scope.names.take(design.name);
  const inputs = new Map(
    design.inputs.map((input) => [
      input,
      scope.signal((input.variable as Variable).name, "_in", input.width),
    ]),
  );
  const banks = design.storages.flatMap((storage) => storage.banks).filter((bank) => bank.ports.length > 0);
  const ports = new Map(banks.map((bank) => [bank, portsOf(section, bank)]));
  const portsWhere = (isOutside: boolean): MemoryPort[] =>
    [...ports.values()].flat().filter(({ bank }) => (bank.storage.role === "port") === isOutside);

  section.heading("Variables, and what memories and units give");
  const registers = new Map(
    design.registers.map((register) => [register, declareRegister(section, register)]),
  );
  for (const { read } of portsWhere(false)) if (read) section.add(`reg ${read.data.declaration};`);
  const units = new Map(design.units.map((unit, at) => [unit, declareUnit(section, unit, at + 1)]));

  const controller = new Controller();
  const datapath = new Datapath({ inputs, registers, ports, units }, controller);
  const condition = (operation: Operation, block: Block, cycle: number): string =>
    bits(datapath.valueAt(operation, block, cycle), 1);
  const enables = ({ operation }: Use): string => controller.enables(operation, condition);
  yield* writeBlocks(section, design.body, controller, datapath);
  controller.write(section, design.body, condition);

  if (registers.size > 0) section.heading("Assignments");
  for (const [register, signal] of registers)
    writeRegister(section, signal, datapath.usesOf(register), enables);
  for (const [unit, result] of units) writeUnit(section, unit, datapath.usesOf(unit), result);
  for (const [bank, own] of ports) {
    yield;
    section.heading(describeBank(bank));
    for (const port of own) drivePort(section, port, datapath.usesOf(port), enables);
    if (bank.storage.role !== "port") writeMemory(section, bank, own);
  }

  for (const output of portsWhere(true).flatMap(requestsOf)) output.read();
  const unread = scope.signals.flatMap((signal) => signal.unread());
  if (unread.length > 0) {
    section.heading("Bits that nothing needs, named here so that linters know it is meant");
    section.wire("unused", "", 1, `&{${["1'b0", ...unread].join(",\n  ")}}`);
  }
  const module = {
    name,
    design,
    inputs: new Map([...inputs].map(([{ variable }, signal]) => [variable as Variable, signal])),
    ports: portsWhere(true),
  };
  const [header, footer] = [headerOf(module), ["endmodule", "", "`default_nettype wire"]].map((texts) =>
    texts.map((text) => ({ text })),
  );
  return { ...module, lines: [...header, ...section.lines, ...footer] };
}

/** Whatever tool the target names, the schedule is that of `yosys`. Throws `NotHardware`. */
export function* toVerilog(
  subject: Subject,
  target: Target,
  sources: Sources = new Map(),
): Task<VerilogModule> {
  const { design } = yield* synthesise(subject, {
    ...target,
    costs: yosysCosts(target.device, 1000 / target.freq),
  });
  refuseFloats(design, subject);
  return yield* writeModule(design, sources);
}
