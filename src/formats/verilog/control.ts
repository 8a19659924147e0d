// The state machine. A block has one bit for each of its cycles, and a token moves along them. A pipeline is
// a block with a token for each iteration under way.
import type { Block, Branch, Loop, Operation, Region } from "#fpga/design.ts";
import { readyAt } from "#fpga/regions.ts";
import type { Section } from "./listing.ts";
import { anyOf, literal, type Signal } from "./signals.ts";

interface States {
  readonly tokens: Signal;
  /** If the block opens a loop: its test's cycle, and the token there unless the test fails. */
  gate?: { readonly cycle: number; readonly passes: Signal };
  /** What sends a token to its first cycle. */
  readonly entries: string[];
}

/** A one-bit operation's value in a cycle of a block. */
type Condition = (operation: Operation, block: Block, cycle: number) => string;

export class Controller {
  private readonly states = new Map<Block, States>();
  private readonly drains: { readonly register: Signal; readonly next: string }[] = [];

  /** `loop` is the one that the block opens. */
  declare(section: Section, block: Block, loop?: Loop): void {
    const count = Math.max(block.length, loop?.pipeline?.ii ?? 0);
    if (count === 0) return;
    const tokens = section.scope.signal(`${loop?.pipeline ? "pipe" : "state"}${this.states.size}`, "", count);
    // A stray token before the first reset could spoil a memory's first contents.
    section.add(`reg ${tokens.declaration} = ${literal(0n, count)};`);
    this.states.set(block, { tokens, entries: [] });
  }

  /** Whether a block is in this cycle. */
  isAt(block: Block, cycle: number): string {
    return this.statesOf(block).tokens.read(cycle, 1);
  }

  /** The same, unless its loop's test is failing, which drops that cycle's effects. */
  isActive(block: Block, cycle: number): string {
    const { gate } = this.statesOf(block);
    return gate?.cycle === cycle ? gate.passes.read() : this.isAt(block, cycle);
  }

  /** Whether an operation has its effect. */
  enables({ block, cycle, guard }: Operation, condition: Condition): string {
    const active = this.isActive(block as Block, cycle);
    return guard ? `${active} & ${condition(guard, block as Block, cycle)}` : active;
  }

  write(section: Section, body: readonly Region[], condition: Condition): void {
    section.heading("Control");
    const finishes = this.connect(section, body, "start & idle", condition);
    section.add("always @(posedge clk)\n  if (rst) begin\n    idle <= 1'b1;\n    done <= 1'b0;");
    const registers = [...this.states.values()].map(({ tokens }) => tokens);
    for (const { name, width } of [...registers, ...this.drains.map(({ register }) => register)])
      section.add(`    ${name} <= ${literal(0n, width)};`);
    section.add(`  end else begin\n    idle <= idle & ~start | ${finishes};\n    done <= ${finishes};`);
    for (const { tokens, gate, entries } of this.states.values()) {
      const shift = (from: number, to: number): void => {
        if (to > from)
          section.add(`    ${tokens.part(from + 1, to - from)} <= ${tokens.read(from, to - from)};`);
      };
      const last = tokens.width - 1;
      section.add(`    ${tokens.part(0)} <= ${anyOf(entries)};`);
      shift(0, gate?.cycle ?? last);
      if (!gate || gate.cycle === last) continue;
      section.add(`    ${tokens.part(gate.cycle + 1)} <= ${gate.passes.read()};`);
      shift(gate.cycle + 1, last);
    }
    for (const { register, next } of this.drains) section.add(`    ${register.name} <= ${next};`);
    section.add("  end");
  }

  private statesOf(block: Block): States {
    return this.states.get(block) as States;
  }

  /** `enters` holds in the cycle before the regions' first, and the result holds in their last. */
  private connect(
    section: Section,
    regions: readonly Region[],
    enters: string,
    condition: Condition,
  ): string {
    return regions.reduce((previous, region, position) => {
      if (region.kind === "loop") return this.connectLoop(section, region, previous, condition);
      if (region.kind === "branch")
        return this.connectBranch(section, region, regions[position - 1] as Block, previous, condition);
      if (region.length === 0) return previous;
      this.statesOf(region).entries.push(previous);
      return this.isActive(region, region.length - 1);
    }, enters);
  }

  private connectBranch(
    section: Section,
    branch: Branch,
    before: Block,
    enters: string,
    condition: Condition,
  ): string {
    section.cite(branch.condition.at);
    const holds = condition(branch.condition, before, before.length - 1);
    const exits = [branch.body, branch.otherwise].map((regions, side) => {
      const [name, sign] = side === 0 ? ["then", ""] : ["else", "~"];
      const taken = section.wire(name, "_starts", 1, `${enters} & ${sign}${holds}`, branch.condition);
      return this.connect(section, regions, taken.read(), condition);
    });
    return section.wire("if", "_ends", 1, anyOf(exits), branch.condition).read();
  }

  private connectLoop(section: Section, loop: Loop, enters: string, condition: Condition): string {
    const head = loop.body[0] as Block;
    const states = this.statesOf(head);
    const [{ name }, cycle] = [states.tokens, readyAt(loop.test)];
    const [tested, holds] = [this.isAt(head, cycle), condition(loop.test, head, cycle)];
    section.cite(loop.sources[0].at);
    states.gate = { cycle, passes: section.wire(name, "_passes", 1, `${tested} & ${holds}`, loop.test) };
    const fails = section.wire(name, "_fails", 1, `${tested} & ~${holds}`, loop.test).read();
    if (!loop.pipeline) {
      const repeats = this.connect(section, loop.body, enters, condition);
      states.entries.push(repeats);
      return fails;
    }

    const { ii } = loop.pipeline;
    states.entries.push(enters, this.isActive(head, ii - 1));
    // The cycles in which an earlier iteration, found there as the test fails, still has more to do.
    const unfinished = head.length - 1 - (cycle + ii);
    if (unfinished <= 0) return fails;
    const register = section.register(name, "_draining", 1);
    const stopping = section.wire(name, "_stopping", 1, `${fails} | ${register.read()}`).read();
    const busy = section.wire(name, "_busy", 1, `|${states.tokens.read(cycle + ii, unfinished)}`).read();
    this.drains.push({ register, next: `${stopping} & ${busy}` });
    return section.wire(name, "_ends", 1, `${stopping} & ~${busy}`).read();
  }
}
