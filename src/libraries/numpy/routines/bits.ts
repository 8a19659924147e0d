import { typeError } from "#python/errors.ts";
import { cast } from "../core/casts.ts";
import { alongAxis, oneOf } from "../core/coerce.ts";
import type { Routines } from "../core/define.ts";
import { bool, uint8 } from "../core/dtypes.ts";
import type { NDArray } from "../core/ndarray.ts";
import type { Elements } from "../core/storage.ts";
import { mapLanes } from "../ufuncs/lanes.ts";

/** The place in its byte of the bit at each position. */
function placeOf(order: string): (position: number) => number {
  const flip = oneOf("bitorder", order, ["big", "little"]) === "big" ? 7 : 0;
  return (position) => (position & 7) ^ flip;
}

export const bitRoutines: Routines = {
  "packbits(a: array, /, axis: int=None, bitorder: str='big')"(
    a: NDArray,
    along: number | null,
    order: string,
  ) {
    if (a.dtype !== bool && !a.dtype.isInteger)
      throw typeError("Expected an input array of integer or boolean data type");
    const [array, axis] = alongAxis(cast(a, bool), along);
    const [length, place] = [Math.ceil(array.shape[axis] / 8), placeOf(order)];
    const pack = (bits: Elements<number>): Uint8Array => {
      const bytes = new Uint8Array(length);
      for (let at = 0; at < bits.length; at++) bytes[at >>> 3] |= bits[at] << place(at);
      return bytes;
    };
    return mapLanes(array, axis, uint8, pack, length);
  },
  "unpackbits(a: array, /, axis: int=None, count: int=None, bitorder: str='big')"(
    a: NDArray,
    along: number | null,
    count: number | null,
    order: string,
  ) {
    if (a.dtype !== uint8) throw typeError("Expected an input array of unsigned byte data type");
    const [array, axis] = alongAxis(a, along);
    const length = count !== null && count >= 0 ? count : 8 * array.shape[axis] + (count ?? 0);
    const place = placeOf(order);
    const unpack = (bytes: Elements<number>): Uint8Array =>
      new Uint8Array(length).map((_, at) => (bytes[at >>> 3] >> place(at)) & 1);
    return mapLanes(array, axis, uint8, unpack, length);
  },
};
