import { valueBits } from "#ir/dtype.ts";
import type { Holding } from "#ir/holdings.ts";
import type { Held } from "../held.ts";
import { Value } from "../symbolic/value.ts";

/** A value in the clear. It is sent to another host once, however often that host uses it. */
export class Clear implements Held {
  private spread: Value;

  constructor(readonly value: Value) {
    this.spread = value;
  }

  clearOn(hosts: readonly string[]): Value {
    const { value } = this;
    const lacking = hosts.filter((host) => !this.spread.isOn(host));
    if (lacking.length > 0) {
      const { program } = value;
      const sent = program.step("move", () =>
        program.send(value, value.hosts()[0], lacking, valueBits(value.dtype), "clear"),
      );
      this.spread = Value.held(program, [...(this.spread.copies ?? []), ...(sent.on(lacking).copies ?? [])]);
    }
    return this.spread.keptOn(hosts);
  }

  holding(): Holding | undefined {
    const nodes = this.value.copies?.map(({ node }) => node);
    return nodes && { parts: [{ name: "value", nodes, isZero: false }] };
  }
}
