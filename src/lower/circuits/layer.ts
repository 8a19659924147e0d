import { type Gates, gates } from "#ir/ops/planes.ts";
import type { Value } from "../symbolic/value.ts";
import { factorsOf, isConstant, type Polynomial, wire } from "./polynomial.ts";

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

/** A product of mask bits, and the places that use it. */
interface Column {
  readonly masks: number[];
  readonly uses: { readonly output: number; readonly common: number[] }[];
  /** `uses` as a bit set. */
  vector: bigint;
}

/**
 * Deals as few bits as linear algebra allows. A column whose uses are the XOR of other columns' uses needs
 * no bit of its own: the dealer adds its product into theirs.
 */
function independentColumns(columns: Iterable<Column>): { column: Column; products: number[][] }[] {
  const basis: { column: Column; products: number[][] }[] = [];
  const pivots = new Map<number, { vector: bigint; members: bigint }>();
  for (const column of columns) {
    let { vector } = column;
    let members = 0n;
    while (vector !== 0n) {
      const lead = vector.toString(2).length;
      const pivot = pivots.get(lead);
      if (!pivot) {
        pivots.set(lead, { vector, members: members | (1n << BigInt(basis.length)) });
        members = 1n << BigInt(basis.push({ column, products: [] }) - 1);
        break;
      }
      vector ^= pivot.vector;
      members ^= pivot.members;
    }
    const digits = [...members.toString(2)].reverse();
    for (const [member, digit] of digits.entries())
      if (digit === "1") basis[member].products.push(column.masks);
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
  const columns = new Map<string, Column>();
  const rows = new Map<string, bigint>();
  for (const [output, polynomial] of outputs.entries()) {
    for (const { common, masks } of [...polynomial].map(factorsOf)) {
      if (masks.length === 0) unmasked[output].push(common);
      else if (masks.length === 1 && masksShared) shared[output].push([...common, planes + masks[0]]);
      else {
        const column = columns.get(`${masks}`) ?? { masks, uses: [], vector: 0n };
        const row = rows.get(`${output} ${common}`) ?? 1n << BigInt(rows.size);
        columns.set(`${masks}`, column);
        rows.set(`${output} ${common}`, row);
        column.uses.push({ output, common });
        column.vector |= row;
      }
    }
  }
  const dealt = independentColumns(columns.values());
  const firstDealt = masksShared ? 2 * planes : planes;
  for (const [position, { column }] of dealt.entries()) {
    for (const { output, common } of column.uses) shared[output].push([...common, firstDealt + position]);
  }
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
