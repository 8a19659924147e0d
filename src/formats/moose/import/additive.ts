// Two-party additive sharing, written out as ops on its two hosts.
import { bool } from "#ir/dtype.ts";
import type { NodeId } from "#ir/graph.ts";
import type { Attributes, Op } from "#ir/op.ts";
import { add, mul, neg, sub } from "#ir/ops/arithmetic.ts";
import { and, xor } from "#ir/ops/logic.ts";
import { random } from "#ir/ops/random.ts";
import { identity } from "#ir/ops/rearrange.ts";
import { fill, shapeOf } from "#ir/ops/sources.ts";
import { shiftLeft } from "#ir/ops/words.ts";
import type { Placement } from "#ir/placement.ts";
import { IO_RULES } from "./io-rules.ts";
import type { Site } from "./site.ts";

/** A value that is the sum of two nodes, each on its own host. */
export type Pair = readonly [NodeId, NodeId];
export type Imported = NodeId | Pair;

export function isPair(value: Imported): value is Pair {
  return typeof value !== "number";
}

export const ADDITIVE_OPERATORS = new Set(["Add", "Sub", "Mul", "Shl", "Shape", "Fill", "RepToAdt"]);

/** The sum of the shares, on the statement's placement: in the clear on a host, and otherwise secret. */
export function joined(site: Site, shares: Pair): NodeId {
  return site.add(site.dtypeOf(shares[0]) === bool ? xor : add, {}, shares);
}

/** The site's placement is the first of the two hosts. */
export function onAdditive(
  site: Site,
  operator: string,
  operands: readonly Imported[],
  hosts: readonly Placement[],
): Imported {
  const { graph } = site;
  const [x, y] = operands;
  const first = isPair(x) ? x[0] : x;
  const isBits = operator !== "Fill" && site.dtypeOf(first) === bool;
  const on = <A extends Attributes>(side: number, op: Op<A>, attributes: A, ...values: Imported[]): NodeId =>
    site.add(
      op,
      attributes,
      values.map((value) => (isPair(value) ? value[side] : value)),
      hosts[side],
    );
  const both = (make: (side: number) => NodeId): Pair => [make(0), make(1)];

  if (operator === "Shape") return on(0, shapeOf, {}, x);
  if (operator === "Fill")
    return [IO_RULES.Fill[1](site), on(1, fill, { value: 0n, dtype: site.dtype() }, x)];
  if (operator === "RepToAdt") {
    // The first host draws its share, and the second learns the rest, which that draw hides.
    const mask = on(0, random, { dtype: site.dtypeOf(first) }, on(0, shapeOf, {}, x));
    const rest = site.add(isBits ? xor : sub, {}, [first, mask], graph.placement(first));
    return [mask, on(1, identity, {}, rest)];
  }
  if (!operands.some(isPair)) site.fail(`${operator} on an additive placement needs an additive operand.`);
  if (operator === "Shl") {
    const amount = site.attributes.whole("amount");
    return both((side) => on(side, shiftLeft, { amount }, x));
  }
  if (operator === "Mul") {
    if (operands.every(isPair)) site.fail("Two additive values cannot be multiplied.");
    return both((side) => on(side, isBits ? and : mul, {}, x, y));
  }
  const op = isBits ? xor : operator === "Add" ? add : sub;
  if (operands.every(isPair)) return both((side) => on(side, op, {}, x, y));
  // A host's value joins the first share alone.
  const other = isPair(x) ? x[1] : op === sub ? on(1, neg, {}, y) : (y as Pair)[1];
  return [on(0, op, {}, x, y), other];
}
