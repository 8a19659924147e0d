// The ops that have a tuned variant. Each gives exactly what its definition does.
import { productOf } from "#ir/loops/library/matrices.ts";
import type { Stored } from "#ir/loops/nest.ts";
import type { Attributes, Op } from "#ir/op.ts";
import { dot } from "#ir/ops/matrices.ts";
import { receive, send } from "#ir/ops/messages.ts";
import { gates, pack, toPlanes } from "#ir/ops/planes.ts";
import { draw } from "#ir/ops/random.ts";
import { scan } from "#ir/ops/words.ts";
import { drawInLanes } from "./chacha.ts";
import { listedGates } from "./gates.ts";
import type { Tuned } from "./nest.ts";
import { packUnaligned, unpackUnaligned } from "./payloads.ts";
import { fastProduct } from "./products.ts";
import { scanByTables } from "./scan.ts";
import { transposeToPlanes, transposeToWords } from "./transposes.ts";

type Variant<A = Attributes> = (operands: readonly Stored[], result: Stored, attributes: A) => Tuned;

function variant<A extends Attributes>(op: Op<A>, loops: Variant<A>): [Op, Variant] {
  return [op, loops as Variant];
}

export const TUNED_VARIANTS: ReadonlyMap<Op, Variant> = new Map([
  variant(dot, (operands, result) => fastProduct(productOf(operands, result))),
  variant(draw, ([key], result, { bits }) => drawInLanes(key, result, bits)),
  variant(send, ([x], payload, { bits }) => packUnaligned(x, payload, bits)),
  variant(receive, ([payload], result, { bits }) => unpackUnaligned(payload, result, bits)),
  variant(gates, (operands, result, { layer }) => listedGates(operands, result, layer)),
  variant(toPlanes, ([x], result, { offset }) => transposeToPlanes(x, result, offset)),
  variant(pack, ([x], result) => transposeToWords(x, result)),
  variant(scan, (operands, result, { combine }) => scanByTables(operands, result, combine)),
]);
