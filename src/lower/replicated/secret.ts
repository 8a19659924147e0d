import { type DType, valueBits } from "#ir/dtype.ts";
import type { HeldPart, Holding } from "#ir/holdings.ts";
import { cast } from "#ir/ops/conversions.ts";
import { type Bound, bitsFor } from "../bounds.ts";
import type { Held } from "../held.ts";
import type { Scope } from "../symbolic/program.ts";
import { Value } from "../symbolic/value.ts";
import { unwrapInteger } from "./integers.ts";
import { Masked } from "./masked.ts";
import { reveal } from "./moves.ts";
import type { Shares } from "./shares.ts";
import type { Trio } from "./trio.ts";

/** Products, perhaps summed, that have not been rounded yet. Opening them once serves the whole sum. */
export interface Unopened {
  readonly shares: Shares;
  readonly width: number;
  readonly drop: number;
}

/** A logical value on a replicated placement. It remembers each form that it has been brought into. */
export class Secret implements Held {
  unopened?: Unopened;
  /** From the first and narrowest to the widest. */
  private readonly forms: Masked[];
  /** Where it was made, so that opening it later is still charged to its own op. */
  private readonly scope: Scope;
  private revealed?: Map<string, Value>;

  constructor(
    readonly trio: Trio,
    state: Masked | Unopened,
    readonly dtype: DType,
    readonly bound: Bound,
    /** Set if it is no secret at all, but a public operand of a secret op. */
    readonly clear?: Value,
  ) {
    this.forms = state instanceof Masked ? [state] : [];
    if (!(state instanceof Masked)) this.unopened = state;
    this.scope = trio.program.scope;
  }

  /** At the width at which it was made, which is at least `bound.bits`. */
  masked(): Masked {
    const { unopened, trio } = this;
    if (unopened) {
      const { shares, width, drop } = unopened;
      this.forms.push(trio.program.within(this.scope, () => trio.open(shares, width, drop)));
      this.unopened = undefined;
    }
    return this.forms[0];
  }

  /** In at least `bits` bits, and in `wanted` if that takes no more rounds. */
  atLeast(bits: number, wanted = bits): Masked {
    const made = this.masked();
    const wideEnough = (least: number): Masked | undefined => this.forms.find(({ width }) => width >= least);
    const found = wideEnough(Math.max(bits, wanted)) ?? wideEnough(bits);
    if (found) return found;
    const exactBits = bitsFor(this.bound.magnitude);
    const width = Math.max(bits, wanted, exactBits);
    const widest = this.forms[this.forms.length - 1];
    const wider = widest.width >= exactBits ? widest.widened(width) : unwrapInteger(made, this.dtype, width);
    this.forms.push(wider);
    return wider;
  }

  /** As the integer that it stands for, and not only modulo its dtype's size. */
  exact(bits = 0, wanted = bits): Masked {
    return this.atLeast(Math.max(bits, bitsFor(this.bound.magnitude)), wanted);
  }

  clearOn(hosts: readonly string[]): Value {
    const nodes = hosts.map((host) => {
      this.revealed ??= new Map();
      const value = this.revealed.get(host) ?? this.reveal(host);
      this.revealed.set(host, value);
      return value.nodeOn(host);
    });
    return Value.held(this.trio.program, hosts, nodes);
  }

  holding(): Holding | undefined {
    const [made] = this.forms;
    if (!made) return undefined;
    const part = (name: string, { nodes, isZero }: Value): HeldPart => ({ name, nodes, isZero });
    return { width: this.bound.bits, parts: [part("m", made.m), part("a", made.a), part("b", made.b)] };
  }

  private reveal(host: string): Value {
    const { dtype } = this;
    const word = reveal(this.masked().narrowed(Math.min(this.bound.bits, valueBits(dtype))), host);
    return dtype.kind === "fixed" ? word : word.apply(cast, { dtype });
  }
}
