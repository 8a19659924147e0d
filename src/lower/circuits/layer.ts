import { type Gates, gates } from "#ir/ops/planes.ts";
import type { Value } from "../symbolic/value.ts";
import { isConstant, type Polynomial, planesOf, separate, toggle, wire } from "./polynomial.ts";

/**
 * One round of a secret circuit. The dealer's gates read the masks and give the bits to deal. Each
 * evaluator's gates give its XOR share of the outputs, from the planes of m, then its shares of their masks
 * (if those are shared), then its shares of the dealt bits.
 */
export interface Layer {
  readonly dealer: Gates;
  readonly first: Gates;
  readonly second: Gates;
}

export function applyGates(layer: Gates, [first, ...others]: readonly Value[]): Value {
  return first.apply(gates, { layer }, ...others);
}

/** A place where an output multiplies some of the evaluators' planes by a product of mask bits. */
interface Use {
  readonly number: number;
  readonly output: number;
  readonly common: number[];
}

/** A bit that the dealer deals: the XOR of these products of mask bits. */
interface DealtBit {
  readonly uses: readonly Use[];
  readonly products: number[][];
}

/**
 * Deals as few bits as linear algebra allows. A product whose uses are the XOR of other products' uses needs
 * no bit of its own: the dealer adds it into theirs.
 */
function fewestBits(usesByProduct: ReadonlyMap<string, readonly Use[]>): DealtBit[] {
  const basis: DealtBit[] = [];
  /** By its highest use, a vector of uses and the dealt bits that it is the XOR of. */
  const pivots = new Map<number, { vector: Set<number>; members: Set<DealtBit> }>();
  for (const [product, uses] of usesByProduct) {
    const vector = new Set(uses.map(({ number }) => number));
    let members = new Set<DealtBit>();
    while (vector.size > 0) {
      const lead = Math.max(...vector);
      const pivot = pivots.get(lead);
      if (!pivot) {
        const own = { uses, products: [] };
        basis.push(own);
        pivots.set(lead, { vector, members: members.add(own) });
        members = new Set([own]);
        break;
      }
      for (const use of pivot.vector) toggle(vector, use);
      for (const member of pivot.members) toggle(members, member);
    }
    for (const { products } of members) products.push(planesOf(product));
  }
  return basis;
}

/** `planes` counts the planes of m. With `masksShared`, each has a mask that the evaluators share already. */
export function compileLayer(
  text: string,
  outputs: readonly Polynomial[],
  planes: number,
  masksShared: boolean,
): Layer {
  const unmasked = outputs.map((): number[][] => []);
  const shared = outputs.map((): number[][] => []);
  const usesByProduct = new Map<string, Use[]>();
  let useCount = 0;
  outputs.forEach((polynomial, output) => {
    const uses = new Map<string, Use>();
    for (const monomial of polynomial) {
      const { common, masks } = separate(monomial);
      if (masks.length === 0) unmasked[output].push(planesOf(common));
      else if (masks.length === 1 && masksShared)
        shared[output].push([...planesOf(common), planes + planesOf(masks)[0]]);
      else {
        const use = uses.get(common) ?? { number: useCount++, output, common: planesOf(common) };
        uses.set(common, use);
        if (!usesByProduct.get(masks)?.push(use)) usesByProduct.set(masks, [use]);
      }
    }
  });
  const dealt = fewestBits(usesByProduct);
  const firstDealt = masksShared ? 2 * planes : planes;
  dealt.forEach(({ uses }, position) => {
    for (const { output, common } of uses) shared[output].push([...common, firstDealt + position]);
  });
  return {
    dealer: { text: `${text}, dealer`, outputs: dealt.map(({ products }) => products) },
    first: { text: `${text}, first`, outputs: shared.map((ands, output) => [...unmasked[output], ...ands]) },
    second: { text: `${text}, second`, outputs: shared },
  };
}

/** Builds a circuit layer by layer. The first reads plain planes; each later one, the layer before it. */
export class CircuitBuilder {
  readonly layers: Layer[] = [];

  constructor(
    private readonly name: string,
    private planes: number,
  ) {}

  /** Adds a layer that opens every polynomial that is not a constant, and gives back their wires. */
  open(rows: readonly (readonly Polynomial[])[]): Polynomial[][] {
    const outputs = rows.flat().filter((polynomial) => !isConstant(polynomial));
    const depth = this.layers.length;
    this.layers.push(compileLayer(`${this.name}, layer ${depth + 1}`, outputs, this.planes, depth > 0));
    this.planes = 0;
    return rows.map((row) =>
      row.map((polynomial) => (isConstant(polynomial) ? polynomial : wire(this.planes++))),
    );
  }
}
