// Constants of the 128-bit ring, as the pass that narrows words sees them.
import { ring64 } from "#ir/dtype.ts";
import { type Constant, constantOf } from "#ir/tensor.ts";

/** A table is used again and again, and outlives the graph. */
function onceEach<Result>(make: (value: Constant) => Result): (value: Constant) => Result {
  const results = new WeakMap<Constant, Result>();
  return (value) => {
    if (!results.has(value)) results.set(value, make(value));
    return results.get(value) as Result;
  };
}

function halvesOf({ bytes }: Constant): BigInt64Array {
  return new BigInt64Array(bytes.buffer, bytes.byteOffset, bytes.length / 8);
}

/** The same constant in the 64-bit ring. */
export const lowHalves = onceEach((value) => {
  const low = halvesOf(value).filter((_, index) => index % 2 === 0);
  return constantOf({ dtype: ring64, shape: value.shape, bytes: new Uint8Array(low.buffer) });
});

/** Whether a sum of any of a table's rows, each taken once, fits 64 bits with its sign. */
export const sumsFitHalf = onceEach((rows) => {
  const halves = halvesOf(rows);
  const reach = Array<bigint>(rows.shape[1]).fill(0n);
  for (let entry = 0; entry < halves.length / 2; entry++) {
    const low = halves[2 * entry];
    if (halves[2 * entry + 1] !== low >> 63n) return false;
    reach[entry % reach.length] += low < 0n ? -low : low;
  }
  return reach.every((sum) => sum < 2n ** 63n);
});
