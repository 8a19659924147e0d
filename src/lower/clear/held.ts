import { valueBits } from "#ir/dtype.ts";
import type { Holding } from "#ir/holdings.ts";
import type { Held } from "../held.ts";
import type { Value } from "../symbolic/value.ts";

/** A value in the clear. It is sent to another host once, however often that host uses it. */
export class Clear implements Held {
  private spread: Value;

  constructor(readonly value: Value) {
    this.spread = value;
  }

  clearOn(hosts: readonly string[]): Value {
    const { value } = this;
    const lacking = hosts.filter((host) => !this.spread.isOn(host));
    if (value.hosts && lacking.length > 0) {
      const {
        program,
        hosts: [owner],
      } = value;
      const sent = program.step("move", () =>
        program.send(value, owner, lacking, valueBits(value.dtype), "clear"),
      );
      this.spread = this.spread.joined(sent.on(lacking));
    }
    return this.spread.keptOn(hosts);
  }

  holding(): Holding | undefined {
    const { nodes, isPublic } = this.value;
    return isPublic ? undefined : { parts: [{ name: "value", nodes, isZero: false }] };
  }
}
