// A netlist of single bits, simplified and packed into LUTs roughly as Yosys does it.
import { SHORTEST_SHIFT_REGISTER } from "./yosys-operators.ts";

const LUT_INPUTS = 6;
const SHIFT_REGISTER_LENGTH = 32;
/** A gate with more users than this gets a LUT of its own, rather than a copy in each of theirs. */
const MOST_COPIES = 1;

/** The index of the node that drives it. */
export type Bit = number;
export const ZERO: Bit = 0;
export const ONE: Bit = 1;

/** An `opaque` node is not looked into: a port, a carry, or the output of a memory or a DSP slice. */
type Kind = "and" | "or" | "xor" | "mux" | "flop" | "opaque";

interface Node<Owner> {
  readonly kind: Kind;
  /** A mux has its condition first, and a flop its data. */
  inputs: readonly Bit[];
  readonly owner: Owner;
  /** Of an opaque node. */
  readonly luts: number;
}

export interface Count {
  lut: number;
  ff: number;
}

/** Whether a flip-flop with these pins, from `pinsFor`, is cleared while its first condition is low. */
function isClearedByLow([, , , constant, dataChoice]: readonly Bit[]): boolean {
  return constant === ZERO && dataChoice === 0;
}

export class Gates<Owner> {
  private readonly nodes: Node<Owner>[] = [];
  private readonly known = new Map<string, Bit>();
  private readonly outputs: Bit[] = [];

  /** Whatever is added is counted against the current `owner`. */
  constructor(public owner: Owner) {
    this.opaque();
    this.opaque();
  }

  opaque(inputs: readonly Bit[] = [], luts = 0): Bit {
    return this.nodes.push({ kind: "opaque", inputs, owner: this.owner, luts }) - 1;
  }

  logic(kind: "and" | "or" | "xor", x: Bit, y: Bit): Bit {
    const [low, high] = x < y ? [x, y] : [y, x];
    if (high <= ONE) return { and: x & y, or: x | y, xor: x ^ y }[kind];
    if (low === ZERO) return kind === "and" ? ZERO : high;
    if (low === ONE) return kind === "xor" ? this.mux(high, ZERO, ONE) : kind === "or" ? ONE : high;
    if (low === high) return kind === "xor" ? ZERO : low;
    return this.shared(kind, [low, high]);
  }

  mux(condition: Bit, whenSet: Bit, whenClear: Bit): Bit {
    if (condition <= ONE || whenSet === whenClear) return condition === ZERO ? whenClear : whenSet;
    return whenSet === ONE && whenClear === ZERO
      ? condition
      : this.shared("mux", [condition, whenSet, whenClear]);
  }

  /** A flip-flop whose data is already there. One that only ever takes a constant is that constant. */
  delayed(data: Bit, enable: Bit): Bit {
    if (data <= ONE) return data;
    // A choice between a value and its hold, by the hold's own enable, is what that hold becomes.
    const { kind, inputs } = this.nodes[data];
    const hold =
      kind === "mux" && enable === ONE ? this.known.get(`flop${[inputs[1], inputs[0]]}`) : undefined;
    return hold !== undefined && hold === inputs[2] ? hold : this.shared("flop", this.pinsFor(data, enable));
  }

  /** A flip-flop in a loop, to `drive` later. */
  flop(): Bit {
    return this.nodes.push({ kind: "flop", inputs: [], owner: this.owner, luts: 0 }) - 1;
  }

  drive(flop: Bit, data: Bit, enable: Bit): void {
    const inputs = this.pinsFor(data, enable, flop);
    const twin = this.known.get(`flop${inputs}`);
    this.known.set(`flop${inputs}`, twin ?? flop);
    if (twin === undefined && data > ONE) this.nodes[flop].inputs = inputs;
    else this.nodes[flop] = { ...this.nodes[flop], kind: "opaque", inputs: [twin ?? data] };
  }

  /** Keeps the input of a DSP slice, which takes in up to `spare` ranks of flip-flops with one reset. */
  keepInDsp(bits: readonly Bit[], spare: number, reset?: string): void {
    const flops = bits.filter((bit) => bit > ONE).map((bit) => this.nodes[bit]);
    const controls = new Set(flops.map(({ kind, inputs }) => kind === "flop" && `${inputs.slice(1)}`));
    const own = `${flops[0]?.inputs.slice(2)}`;
    if (spare === 0 || controls.size !== 1 || controls.has(false) || own !== (reset ?? own)) this.keep(bits);
    else {
      this.keep(flops[0].inputs.slice(1));
      this.keepInDsp(
        flops.map(({ inputs }) => inputs[0] ?? ZERO),
        spare - 1,
        own,
      );
    }
  }

  /** Only what these depend on is counted. */
  keep(bits: readonly Bit[]): void {
    for (const bit of bits) this.outputs.push(bit);
  }

  count(): Map<Owner, Count> {
    const users = this.countUsers();
    const supports = this.pack(users);
    const lengths = this.findChains(users);
    const counts = new Map<Owner, Count>();
    this.visit((bit) => {
      const { kind, owner, luts, inputs } = this.nodes[bit];
      const count = counts.get(owner) ?? { lut: 0, ff: 0 };
      counts.set(owner, count);
      const length = lengths.get(bit) ?? 1;
      // A gate with one input is an inverter, which is not counted as a LUT.
      if (kind !== "flop") count.lut += kind === "opaque" ? luts : Number(supports[bit]?.length !== 1);
      else if (length < SHORTEST_SHIFT_REGISTER) count.ff++;
      else count.lut += Math.ceil(length / SHIFT_REGISTER_LENGTH) / length;
      // Each flip-flop gets its own inverter for such a reset, and each inverter becomes a copy of the gate's LUT.
      if (kind === "flop" && isClearedByLow(inputs) && supports[inputs[2]]) count.lut++;
      return supports[bit] ?? inputs;
    });
    for (const count of counts.values()) count.lut = Math.round(count.lut);
    return counts;
  }

  private shared(kind: Kind, inputs: readonly Bit[]): Bit {
    const key = `${kind}${inputs}`;
    if (!this.known.has(key))
      this.known.set(key, this.nodes.push({ kind, inputs, owner: this.owner, luts: 0 }) - 1);
    return this.known.get(key) as Bit;
  }

  /** A choice of a constant becomes the flip-flop's reset, and one of its own value part of its enable. */
  private pinsFor(data: Bit, enable: Bit, own?: Bit): Bit[] {
    const pins = [data, enable];
    while (this.nodes[pins[0]].kind === "mux") {
      const [condition, ...choices] = this.nodes[pins[0]].inputs;
      const rest = choices.filter((choice) => choice > ONE && choice !== own);
      if (rest.length !== 1) break;
      pins[0] = rest[0];
      pins.push(condition, Math.min(...choices, ONE), choices.indexOf(rest[0]));
    }
    return pins;
  }

  /** Once for each node that the outputs need, as told by what the visits return. */
  private visit(needs: (bit: Bit) => readonly Bit[]): void {
    const isSeen = new Uint8Array(this.nodes.length);
    const pending = [...this.outputs];
    for (let bit = pending.pop(); bit !== undefined; bit = pending.pop()) {
      if (isSeen[bit]) continue;
      isSeen[bit] = 1;
      for (const input of needs(bit)) pending.push(input);
    }
  }

  private countUsers(): Uint32Array {
    const users = new Uint32Array(this.nodes.length);
    for (const bit of this.outputs) users[bit]++;
    this.visit((bit) => {
      for (const input of this.nodes[bit].inputs) users[input]++;
      return this.nodes[bit].inputs;
    });
    return users;
  }

  /** For each gate, the inputs of the LUT that would end in it. It takes in the gates before it while they fit. */
  private pack(users: Uint32Array): (readonly Bit[] | undefined)[] {
    const supports: (readonly Bit[] | undefined)[] = [];
    for (const [bit, { kind, inputs }] of this.nodes.entries()) {
      let support =
        kind === "flop" || kind === "opaque" || !users[bit]
          ? undefined
          : inputs.filter((input) => input > ONE);
      for (const input of support ?? []) {
        const inner = supports[input];
        if (!support || !inner || users[input] > MOST_COPIES) continue;
        const merged = new Set([...support.filter((other) => other !== input), ...inner]);
        if (merged.size <= LUT_INPUTS) support = [...merged];
      }
      supports.push(support);
    }
    return supports;
  }

  /** For each flip-flop, the length of the line without taps or resets that it is in. */
  private findChains(users: Uint32Array): Map<Bit, number> {
    const chains = new Map<Bit, Bit[]>();
    for (const [bit, { kind, inputs }] of this.nodes.entries()) {
      if (kind !== "flop" || inputs.length !== 2 || !users[bit]) continue;
      const [data, enable] = inputs;
      const continues = users[data] === 1 && this.nodes[data].inputs[1] === enable;
      const chain = (continues && chains.get(data)) || [];
      chain.push(bit);
      chains.set(bit, chain);
    }
    return new Map([...chains].map(([bit, { length }]) => [bit, length]));
  }
}
