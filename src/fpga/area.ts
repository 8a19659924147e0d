// Adds up a design's area, as a tree by function, loop, operator and memory.
import type { Span } from "#ir/diagnostic.ts";
import type { Inlined } from "#ir/loops/kernel.ts";
import type { Task } from "#ir/task.ts";
import { moduleOf } from "./build/modules.ts";
import { labelOf } from "./build/source.ts";
import { bitsRead } from "./build/tidy.ts";
import type { Cost, CostTable } from "./costs/table.ts";
import type { Bank, Block, Design, Loop, Operation, Region, Register, Storage, Unit } from "./design.ts";
import { area, NO_AREA, plus } from "./devices.ts";
import type { Part } from "./estimate-types.ts";
import { loopsOf, operationsOf } from "./regions.ts";
import { lengthOf } from "./storage.ts";
import { statesOf } from "./timing.ts";
import { times } from "./words.ts";

type Heading = Pick<Part, "kind" | "label" | "detail" | "at">;

class Branch {
  private own = NO_AREA;
  private count = 0;
  private isGuess = false;
  private readonly children = new Map<unknown, Branch>();

  constructor(
    private readonly heading: Heading,
    /** The call that it is, or is inside. */
    readonly within?: Inlined,
  ) {}

  child(key: unknown, heading: Heading, within = this.within): Branch {
    if (!this.children.has(key)) this.children.set(key, new Branch(heading, within));
    return this.children.get(key) as Branch;
  }

  /** The branch below this one for a call made inside it. */
  call(within: Inlined | undefined): Branch {
    if (!within || within === this.within) return this;
    return this.call(within.caller).child(
      within,
      { kind: "function", label: within.name, at: within.at },
      within,
    );
  }

  add({ area, guess }: Cost): void {
    this.own = plus(this.own, area);
    this.isGuess ||= guess !== undefined;
    this.count++;
  }

  toPart(): Part {
    const children = [...this.children.values()].map((child) => child.toPart());
    const isCounted = this.heading.kind === "operator" && this.count > 1;
    return {
      ...this.heading,
      ...(isCounted && { label: `${this.heading.label} × ${this.count}` }),
      area: children.reduce((sum, child) => plus(sum, child.area), this.own),
      isGuess: this.isGuess || children.some(({ isGuess }) => isGuess),
      children,
    };
  }
}

const REGISTERS: Heading = { kind: "registers", label: "registers" };
const MULTIPLEXERS: Heading = { kind: "control", label: "multiplexers" };
const FORWARDING: Heading = { kind: "control", label: "forwarding of stores" };
const STATES: Heading = { kind: "control", label: "state machine" };

/** Those with no key are left out. */
function groupBy<Key>(
  operations: readonly Operation[],
  keyOf: (operation: Operation) => Key | undefined,
): Map<Key, Operation[]> {
  const groups = new Map<Key, Operation[]>();
  for (const operation of operations) {
    const key = keyOf(operation);
    if (key !== undefined && !groups.get(key)?.push(operation)) groups.set(key, [operation]);
  }
  return groups;
}

class Tally {
  readonly root: Branch;
  private readonly costs: CostTable;
  private readonly homes = new Map<Block, Branch>();
  /** For each function that is not inlined, the one call whose hardware the others use. */
  private readonly instances = new Map<string, Inlined>();

  /** The bodies of the pipelines that are modules. */
  private readonly called: ReadonlySet<Region>;

  constructor(
    private readonly design: Design,
    at?: Span,
  ) {
    this.costs = design.target.costs;
    const modules =
      this.costs.habits.pipelineCall > 0 ? loopsOf(design.body).filter((loop) => loop.pipeline) : [];
    this.called = new Set(modules.map((loop) => loop.body[0]));
    this.root = new Branch({ kind: "function", label: design.name, at });
  }

  all(): void {
    const { body, pipeline, units, storages, adapters } = this.design;
    this.regions(body, this.root, pipeline !== undefined);
    this.control();
    for (const { core, operations } of units) {
      const home = this.homeOf(operations);
      const at = operations[0].at;
      const detail = operations.length > 1 ? "shared" : undefined;
      home
        .child(`${core.name} ${detail ?? at?.start}`, { kind: "operator", label: core.name, detail, at })
        .add(core);
      this.steer(operations, "unit", home);
    }
    this.variables();
    this.inputs();
    for (const storage of storages)
      if (storage.role !== "port" && storage.banks.length > 0) this.memory(storage);
    for (const adapter of adapters)
      this.root.child(adapter, { kind: "interface", label: `${adapter.kind} ${adapter.name}` }).add(adapter);
  }

  cells(owner: Operation | Block | Register | Unit | Bank, lut: number, ff: number): void {
    const add = (home: Branch, luts: number, flops = 0): void => {
      if (luts + flops > 0) home.add({ area: area(luts, flops) });
    };
    if ("kind" in owner) add((this.homes.get(owner) as Branch).child(STATES, STATES), lut, ff);
    else if ("opcode" in owner) {
      const { core, unit, bank, at, within } = owner;
      const home = this.homeOf([owner]).call(within);
      const logic = unit || bank || core.name === "wire" ? 0 : lut;
      if (logic > 0)
        add(home.child(`${core.name} ${at?.start}`, { kind: "operator", label: core.name, at }), logic);
      if (lut + ff > logic) add(home.child(REGISTERS, REGISTERS), lut - logic, ff);
    } else {
      if (lut > 0) add(this.root.child(MULTIPLEXERS, MULTIPLEXERS), lut);
      const storage = "storage" in owner && owner.storage;
      if (ff > 0)
        add(storage ? this.array(storage, "in registers") : this.root.child(REGISTERS, REGISTERS), 0, ff);
    }
  }

  private regions(regions: readonly Region[], home: Branch, isPipelined: boolean): void {
    for (const region of regions) {
      if (region.kind === "block") this.block(region, home, isPipelined);
      else if (region.kind === "branch") this.regions([...region.body, ...region.otherwise], home, false);
      else {
        const [{ at, within }] = region.sources;
        const heading: Heading = { kind: "loop", label: region.sources.map(labelOf).join(", "), at };
        this.regions(region.body, home.call(within).child(region, heading), region.pipeline !== undefined);
      }
    }
  }

  private block(block: Block, home: Branch, isPipelined: boolean): void {
    const { modules } = this.design;
    this.homes.set(block, home);
    for (const operation of block.operations) {
      const { core, unit, holds, width, zeros, at, within } = operation;
      if (operation.detail === "forwarded" && this.costs.forwarding)
        home.child(FORWARDING, FORWARDING).add({ area: this.costs.forwarding(width) });
      const isFree = core.area.lut + core.area.ff + core.area.dsp === 0 || unit !== undefined;
      if (
        (isFree && holds === 0) ||
        this.isRepeat(within, isPipelined && moduleOf(within, modules) !== moduleOf(home.within, modules))
      )
        continue;
      const own = home.call(within);
      if (!isFree)
        own.child(`${core.name} ${at?.start}`, { kind: "operator", label: core.name, at }).add(core);
      if (holds > 0 && !operation.borrowsHold)
        own
          .child(REGISTERS, REGISTERS)
          .add({ area: this.costs.registers(Math.max(1, width - zeros), holds) });
    }
  }

  /** Whether an earlier call's module serves. Calls inside a pipeline overlap, and so cannot share. */
  private isRepeat(within: Inlined | undefined, overlaps: boolean): boolean {
    const call =
      this.costs.habits.overlapsCalls && !overlaps ? moduleOf(within, this.design.modules) : undefined;
    if (call && !this.instances.has(call.name)) this.instances.set(call.name, call);
    return call !== undefined && this.instances.get(call.name) !== call;
  }

  /** The one loop that they are all in, or else the function. */
  private homeOf(operations: readonly Operation[]): Branch {
    const homes = new Set(operations.map(({ block }) => this.homes.get(block as Block) as Branch));
    return homes.size === 1 ? [...homes][0] : this.root;
  }

  /** The multiplexers that bring these operations' operands to the one place that they share. */
  private steer(operations: readonly Operation[], before: "register" | "unit" | "port", home: Branch): void {
    if (operations.length < 2) return;
    const choose = (inputs: number, width: number): void => {
      if (inputs > 1)
        home.child(MULTIPLEXERS, MULTIPLEXERS).add({ area: this.costs.multiplexer(inputs, width, before) });
    };
    // A pipeline that is a module chooses among its own, and then its caller among the modules.
    const modules = groupBy(
      operations,
      ({ block }) => before !== "register" && this.called.has(block as Block) && block,
    );
    for (const at of [0, 1]) {
      const groups = Array.from(
        modules.values(),
        (own) => new Set(own.flatMap(({ operands }) => operands[at] ?? [])),
      );
      const width = operations.reduce(
        (widest, { operands }) => Math.max(widest, operands[at]?.width ?? 0),
        0,
      );
      for (const sources of groups) choose(sources.size, width);
      choose(groups.filter(({ size }) => size > 0).length, width);
    }
    choose(modules.size, 1);
  }

  private inputs(): void {
    const { body, inputs, adapters } = this.design;
    const isHeld = this.costs.habits.holdsInputs || adapters.some(({ kind }) => kind === "s_axilite");
    const later = isHeld ? operationsOf(body.slice(1)) : [];
    for (const input of inputs) {
      const users = later.filter(({ operands }) => operands.includes(input));
      const bits = users.reduce(
        (most, user) => Math.max(most, bitsRead(user, user.operands.indexOf(input))),
        0,
      );
      if (bits > 0)
        this.root
          .child(REGISTERS, REGISTERS)
          .add({ area: this.costs.registers(Math.min(bits, input.width), 1) });
    }
  }

  private variables(): void {
    const operations = operationsOf(this.design.body);
    for (const [register, uses] of groupBy(operations, ({ register }) => register)) {
      const { storage, width } = register;
      if (storage?.role === "port") continue;
      const home = storage
        ? this.array(storage, "in registers")
        : this.homeOf(uses.slice(-1)).child(REGISTERS, REGISTERS);
      home.add({ area: this.costs.registers(width, 1) });
      this.steer(
        uses.filter(({ opcode }) => opcode === "write"),
        "register",
        this.homeOf(uses.slice(-1)),
      );
    }
    const portOf = ({ bank, port }: Operation): object | undefined =>
      port === undefined ? undefined : bank?.ports[port];
    for (const accesses of groupBy(operations, portOf).values())
      this.steer(accesses, "port", this.homeOf(accesses));
  }

  private array(storage: Storage, where: string): Branch {
    const detail = `${lengthOf(storage)} × ${storage.width} bits ${where}`;
    return this.root.child(storage, { kind: "memory", label: storage.memory.name, detail });
  }

  private memory(storage: Storage): void {
    const { banks, isDoubled } = storage;
    const costs = banks.filter(({ ports }) => ports.length > 0).map((bank) => this.costs.memory(bank));
    const ports = times(Math.max(...banks.map((bank) => bank.ports.length)), "port");
    const parts = banks.length > 1 ? `${banks.length} banks of ` : "";
    const home = this.array(storage, `in ${costs[0].kind}, ${parts}${ports}${isDoubled ? ", doubled" : ""}`);
    for (const cost of costs) home.add(cost);
  }

  private states(regions: readonly Region[]): number {
    const { habits } = this.costs;
    return regions.reduce((total, region, place) => {
      if (region.kind === "block") return total + statesOf(region, regions[place - 1], habits);
      if (region.kind === "branch") return total + this.states(region.body) + this.states(region.otherwise);
      return (
        total +
        (region.pipeline ? (habits.pipelineCall > 0 ? 1 : region.pipeline.ii) : this.states(region.body))
      );
    }, 0);
  }

  private control(): void {
    const { body, pipeline } = this.design;
    const stagesOf = (block: Region, ii: number): number => Math.ceil((block as Block).length / ii);
    const pipelines = loopsOf(body).filter((loop) => loop.pipeline);
    const add = (home: Branch, states: number, loops: readonly Loop[], isCalled: boolean): void => {
      const stages = loops.map((loop) => stagesOf(loop.body[0], loop.pipeline?.ii as number));
      if (pipeline) stages.push(stagesOf(body[0], pipeline.ii));
      const carried = loops
        .flatMap((loop) => operationsOf(loop.body))
        .filter(({ opcode, register }) => opcode === "write" && !register?.storage);
      home
        .child(STATES, STATES)
        .add({ area: this.costs.control({ states, stages, isCalled, carried: carried.length }) });
    };
    const makesModules = this.costs.habits.pipelineCall > 0;
    add(this.root, pipeline?.ii ?? this.states(body), makesModules ? [] : pipelines, false);
    for (const loop of makesModules ? pipelines : [])
      add(this.homes.get(loop.body[0] as Block) as Branch, loop.pipeline?.ii as number, [loop], true);
  }
}

/** The root's area is the design's. */
export function* areaTree(design: Design, at?: Span): Task<Part> {
  const tally = new Tally(design, at);
  tally.all();
  const { countCells } = design.target.costs;
  for (const [owner, { lut, ff }] of countCells ? yield* countCells(design) : []) tally.cells(owner, lut, ff);
  return tally.root.toPart();
}
