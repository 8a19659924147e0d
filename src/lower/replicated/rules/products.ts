// Products and quotients that take one round, or none.
import { type FixedDType, float64, ring128, WORD_BITS } from "#ir/dtype.ts";
import { div, mul } from "#ir/ops/arithmetic.ts";
import { cast, decode, encode } from "#ir/ops/conversions.ts";
import { and } from "#ir/ops/logic.ts";
import { dot } from "#ir/ops/matrices.ts";
import { reshape } from "#ir/ops/rearrange.ts";
import { type Axes, mean, sum } from "#ir/ops/reductions.ts";
import { extents } from "#ir/ops/sources.ts";
import { floatTensor } from "#ir/tensor.ts";
import { bitLength, bitsFor, lengthBound, powerOfTwo } from "../../bounds.ts";
import { toWord } from "../../clear/fixed.ts";
import { dividendBits, knownValues, reducedCount } from "../../ranges.ts";
import type { Value } from "../../symbolic/value.ts";
import { Form } from "../form.ts";
import { Masked } from "../masked.ts";
import type { Unopened } from "../secret.ts";
import { Shares } from "../shares.ts";
import { widthAfter } from "../trio.ts";
import { applyLinear, targetOf } from "./linear.ts";
import { type Call, type Rule, type RuleEntry, rule, type Site } from "./rule.ts";

type Product = (x: Value, y: Value) => Value;

const times: Product = (x, y) => x.mul(y);
const matrixTimes: Product = (x, y) =>
  x.isZero || y.isZero ? x.mul(0n).apply(dot, {}, y.mul(0n)) : x.apply(dot, {}, y);

function publicPosition({ plan, inputs }: Site<unknown>): number {
  return inputs.findIndex(({ node }) => plan.visibility[node] === "public");
}

function valuesAt({ plan, inputs }: Site<unknown>, position: number): Float64Array | undefined {
  return knownValues(plan.graph, inputs[position].node);
}

/** The fewest fractional bits that hold all the values exactly, or else `limit`. */
function fractionFor(values: Float64Array, limit: number): number {
  let fraction = 0;
  for (const value of values) while (fraction < limit && !Number.isInteger(value * 2 ** fraction)) fraction++;
  return fraction;
}

/** The fractional bits given to a public factor. A whole one has none, and a small one keeps its precision. */
function factorFraction(site: Site<unknown>, position: number): number {
  const values = valuesAt(site, position);
  if (!values) return site.fraction;
  const largest = values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const leadingZeros = Math.max(0, -Math.ceil(Math.log2(largest)));
  return fractionFor(values, Math.min(site.fraction + leadingZeros, WORD_BITS - site.bound.bits));
}

function encoded(
  { trio, inputs }: Call<unknown>,
  position: number,
  values: Float64Array,
  fractional: number,
): Value {
  const tensor = floatTensor(inputs[position].shape as number[], values);
  return trio.program.constant(tensor).apply(encode, { fractional });
}

/** Applies a public linear map, then drops `drop` bits. The secret is the operand that is not at `position`. */
function scale(
  call: Call<unknown>,
  position: number,
  drop: number,
  linear: (part: Value) => Value,
): Masked | Unopened {
  const secret = call.operands[1 - position];
  if (drop === 0) return applyLinear([secret], targetOf(call), ([part]) => linear(part));
  const width = widthAfter(drop, call.wanted);
  const ring = width + drop;
  return { shares: call.trio.share(secret.atLeast(0, ring).form(ring), ring).map(linear), width, drop };
}

/** Sharing an input in more bits is cheaper than lifting it, and needs no round. */
function askIfInput({ plan, inputs }: Site<unknown>, position: number, ring: number): number {
  return plan.visibility[inputs[position].node] === "private" ? ring : 0;
}

/** `lifts` says whether `multiply` can do with operands narrower than its ring. */
function productRule(
  product: Product,
  lifts: boolean,
  multiply: (x: Masked, y: Masked, ring: number) => Shares,
): Rule {
  const dropOf = (site: Site): number =>
    publicPosition(site) < 0 ? site.fraction : factorFraction(site, publicPosition(site));
  return {
    role: (site) =>
      publicPosition(site) >= 0 && dropOf(site) === 0 && product === times ? "sum" : "product",
    asks: (site, position) => {
      const [drop, isScaling] = [dropOf(site), publicPosition(site) >= 0];
      const ring = widthAfter(drop, site.wanted) + drop;
      return (isScaling ? drop === 0 : !lifts) ? ring : askIfInput(site, position, ring);
    },
    lower: (call) => {
      const [position, drop] = [publicPosition(call), dropOf(call)];
      if (position >= 0) {
        const values = valuesAt(call, position);
        const factor = values
          ? encoded(call, position, values, drop)
          : toWord(call.operands[position].clear as Value);
        return scale(call, position, drop, (part) =>
          position === 0 ? product(factor, part) : product(part, factor),
        );
      }
      const width = widthAfter(drop, call.wanted);
      const [x, y] = call.operands.map((operand) => operand.atLeast(lifts ? 0 : width + drop, width + drop));
      return {
        shares: call.trio.program.step("cross terms", () => multiply(x, y, width + drop)),
        width,
        drop,
      };
    },
  };
}

function elementwiseShares(x: Masked, y: Masked, ring: number): Shares {
  return x.trio.share(x.form(ring).times(y.form(ring)), ring);
}

/** (mx - ax - bx)(my - ay - by), in as few matrix products as the parts that are zero allow. */
function matrixShares(x: Masked, y: Masked): Shares {
  const first = y.a.isZero
    ? matrixTimes(x.m.sub(x.a), y.m)
    : matrixTimes(x.m, y.m.sub(y.a)).sub(matrixTimes(x.a, y.m));
  const second = matrixTimes(x.m, y.b).add(matrixTimes(x.b, y.m)).neg();
  const [maskX, maskY] = [x, y].map(({ a, b, trio }) => a.add(b).keptOn([trio.dealer]));
  return new Shares(first, second, matrixTimes(maskX, maskY));
}

/**
 * x / divisor for a public positive integer, to within one unit: one round. Rounding 1/divisor instead would
 * lose everything once the divisor is large. Adding 2^width to both sides keeps every dividend positive.
 */
function divideByWhole(x: Masked, divisor: Value, width: number): Masked {
  return x.trio.program.step("divide", () => {
    const { centred, mayWrap, topBit } = x.unwrapped;
    const floor = (dividend: Value): Value => dividend.add(powerOfTwo(x.width)).apply(div, {}, divisor);
    const [plain, wrapped] = [floor(x.mask), floor(x.mask.sub(topBit.shiftLeft(x.width)))];
    const quotient = Form.common(floor(centred))
      .minus(Form.dealt(plain))
      .plus(Form.term(mayWrap, plain.sub(wrapped)));
    return x.trio.openForm(quotient, width);
  });
}

function dividendWidth({ dtype, fraction }: Site<unknown>, magnitude: bigint): number {
  return Math.min(bitsFor(magnitude), dividendBits(dtype as FixedDType) + fraction + 2);
}

function sumWidth(site: Site<Axes>): number {
  const [{ shape, bound }] = site.inputs;
  return dividendWidth(site, bound.magnitude * lengthBound(reducedCount(shape, site.attributes)));
}

/** The dividend is secret and the divisor public. */
export function divideByPublic(call: Call<unknown>): Masked | Unopened {
  const [x, y] = call.operands;
  const values = valuesAt(call, 1);
  const isWhole = values?.every((value) => Number.isSafeInteger(value) && value > 0);
  if (values && isWhole && !values.every((value) => Number.isInteger(Math.log2(value)))) {
    const dividend = x.masked().narrowed(dividendWidth(call, x.bound.magnitude));
    return divideByWhole(dividend, encoded(call, 1, values, 0), call.wanted);
  }
  // Enough bits of the reciprocal that its rounding stays under half a unit of the quotient.
  const limit = Math.min(
    bitLength(x.bound.magnitude),
    WORD_BITS - call.bound.bits,
    WORD_BITS - 2 - call.fraction,
  );
  const inverses = values?.map((value) => 1 / value);
  const drop = inverses ? fractionFor(inverses, limit) : limit;
  const factor = inverses
    ? encoded(call, 1, inverses, drop)
    : call.trio.program
        .uniform(1n, [], float64)
        .apply(div, {}, (y.clear as Value).apply(decode, { fractional: call.fraction }))
        .apply(encode, { fractional: drop });
  return scale(call, 1, drop, (part) => part.mul(factor));
}

const elementwise = productRule(times, true, elementwiseShares);

export const PRODUCT_RULES: readonly RuleEntry[] = [
  [mul, elementwise],
  [and, elementwise],
  [dot, productRule(matrixTimes, false, matrixShares)],
  rule(mean, {
    role: () => "reduction",
    asks: sumWidth,
    lower: (call) => {
      const { trio, attributes, operands, inputs } = call;
      const bits = sumWidth(call);
      const summed = applyLinear(operands, { bits, wanted: bits }, ([part]) => part.apply(sum, attributes));
      const total = summed instanceof Masked ? summed : trio.open(summed.shares, summed.width, summed.drop);
      const count = reducedCount(inputs[0].shape, attributes);
      const divisor =
        typeof count === "number"
          ? trio.program.uniform(BigInt(count))
          : trio.program
              .apply(extents, { shape: [count] }, [])
              .apply(reshape, { shape: [] })
              .apply(cast, { dtype: ring128 });
      return divideByWhole(total.narrowed(bits), divisor, call.wanted);
    },
  }),
];
