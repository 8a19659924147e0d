import { xor } from "#ir/ops/logic.ts";
import { type Gates, pack } from "#ir/ops/planes.ts";
import { expandDims } from "#ir/ops/rearrange.ts";
import { sum } from "#ir/ops/reductions.ts";
import type { Shape } from "#ir/shape.ts";
import { powerOfTwo } from "../bounds.ts";
import { type BitMachine, decryptPlanes } from "../circuits/aes.ts";
import { applyGates, compileLayer, type Layer } from "../circuits/layer.ts";
import { plus, times, wire } from "../circuits/polynomial.ts";
import type { Value } from "../symbolic/value.ts";
import { Form } from "./form.ts";
import type { Masked } from "./masked.ts";
import type { Trio } from "./trio.ts";
import { runLayer, type Wires } from "./wires.ts";

const layers = new WeakMap<Gates, Layer>();

function secretLayer(plain: Gates, planes: number): Layer {
  const polynomial = (ands: Gates["outputs"][number]) => plus(...ands.map((and) => times(...and.map(wire))));
  const layer = layers.get(plain) ?? compileLayer(plain.text, plain.outputs.map(polynomial), planes, true);
  layers.set(plain, layer);
  return layer;
}

function maskedMachine(trio: Trio): BitMachine<Wires> {
  return {
    map: ({ m, a, b }, linear) => ({ m: linear(m), a: linear(a), b: linear(b) }),
    affine: (layer, inputs) => {
      // The constants go into m alone.
      const outputs = layer.outputs.map((ands) => ands.filter((and) => and.length > 0));
      const linear = { text: `${layer.text}, on masks`, outputs };
      const part = (name: keyof Wires, hosts: readonly string[]): Value =>
        applyGates(
          name === "m" ? layer : linear,
          inputs.map((wires) => wires[name]),
        ).on(hosts);
      return {
        m: part("m", trio.evaluators),
        a: part("a", [trio.dealer, trio.first]),
        b: part("b", [trio.dealer, trio.second]),
      };
    },
    nonlinear: (layer, inputs) => {
      const planes = inputs.reduce((total, { m }) => total + (m.shape[0] as number), 0);
      return runLayer(trio, secretLayer(layer, planes), inputs);
    },
  };
}

/** The number that the `width` lowest planes spell: one round. */
function compose(trio: Trio, wires: Wires, width: number): Masked {
  const positions = Array.from({ length: width }, (_, bit) => bit);
  const lanes = (planes: Value): Value => {
    const word = planes.apply(pack, {}).apply(expandDims, { axes: [0] });
    return word.mul(word.byLane(positions.map((bit) => powerOfTwo(width - 1 - bit)))).field(width - 1, 1);
  };
  const [m, mask] = [lanes(wires.m), lanes(wires.a.apply(xor, {}, wires.b))];
  // Each bit's weight shifts the top of its dealt mask out of the ring.
  const widths = positions.map((bit) => width - bit);
  trio.recordDealt(mask, ...trio.dealAfresh(mask, widths), width);
  const bits = trio.share(Form.common(m).plus(Form.term(m.mul(-2n).add(1n), mask)), width);
  const weighted = (addend: Value): Value => addend.mul(m.byLane(positions.map(powerOfTwo)));
  return trio.open(
    bits.map((addend) => weighted(addend).apply(sum, { axes: [0] })),
    width,
  );
}

/** Decrypts under a secret key, into a secret of `width` bits: 31 rounds. */
export function decryptSecret(key: Masked, ciphertext: Masked, shape: Shape, width: number): Masked {
  const { trio } = key;
  const plaintext = trio.program.step("cipher", () =>
    decryptPlanes(maskedMachine(trio), key, ciphertext, shape),
  );
  return trio.program.step("compose", () => compose(trio, plaintext, width));
}
