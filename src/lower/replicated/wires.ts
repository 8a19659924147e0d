// Boolean circuits on masked bit planes. Here addition is XOR, and each layer of ANDs takes one round.
import { planes } from "#ir/dtype.ts";
import { xor } from "#ir/ops/logic.ts";
import { pack } from "#ir/ops/planes.ts";
import { applyGates, type Layer } from "../circuits/layer.ts";
import type { Value } from "../symbolic/value.ts";
import { Masked } from "./masked.ts";
import type { Trio } from "./trio.ts";

/** The bits m xor a xor b, held as the parts of a `Masked` are. */
export interface Wires {
  readonly m: Value;
  readonly a: Value;
  readonly b: Value;
}

function evaluate(trio: Trio, layer: Layer, first: Value[], second: Value[], masks: Value[]): Wires {
  const { program, keys } = trio;
  const draw = (key: Value, like: Value): Value => program.draw(key, like.shape, 1, planes);
  const send = (value: Value, pad: Value, from: string, to: string): Value =>
    program.send(value.apply(xor, {}, pad), from, [to], 1, from === trio.dealer ? "dealt" : "masked");

  const dealt = program.step("deal", () => {
    if (layer.dealer.outputs.length === 0) return [[], []];
    const products = applyGates(layer.dealer, masks);
    const pad = draw(keys[0], products);
    return [[pad], [send(products, pad, trio.dealer, trio.second)]];
  });
  const mine = applyGates(layer.first, [...first, ...dealt[0]]);
  const yours = applyGates(layer.second, [...second, ...dealt[1]]);
  return program.step("open", () => {
    const [a, b] = keys.map((key) => draw(key, mine));
    const m = send(mine, a, trio.first, trio.second).apply(xor, {}, send(yours, b, trio.second, trio.first));
    return { m, a, b };
  });
}

/** Runs a layer on masked bits, whose masks are shared already. */
export function runLayer(trio: Trio, layer: Layer, inputs: readonly Wires[]): Wires {
  return trio.program.step("layer", () => {
    const [m, a, b] = (["m", "a", "b"] as const).map((part) => inputs.map((wires) => wires[part]));
    const masks = inputs.map((wires) => wires.a.apply(xor, {}, wires.b));
    return evaluate(trio, layer, [...m, ...a], [...m, ...b], masks);
  });
}

/** Runs a circuit whose first layer reads the planes of masked words, and of the dealer's mask. */
export function runCircuit(trio: Trio, [entry, ...rest]: readonly Layer[], m: Value[], mask: Value): Wires {
  const entered = trio.program.step("layer", () => evaluate(trio, entry, m, m, [mask]));
  return rest.reduce((wires, layer) => runLayer(trio, layer, [wires]), entered);
}

/** Each plane as a secret bit. */
export function bitsOf(trio: Trio, wires: Wires): Masked[] {
  const count = wires.m.shape[0] as number;
  const [m, a, b] = [wires.m, wires.a, wires.b].map((part) => part.apply(pack, {}));
  const packed = new Masked(trio, [m, a, b], 1);
  return Array.from({ length: count }, (_, bit) =>
    bit === 0 ? packed : packed.map((part) => part.field(bit, 1)),
  );
}
