import { defineClass } from "#python/native.ts";
import { reprItems } from "#python/text.ts";
import { PyTuple, tupleType } from "#python/values.ts";
import type { NDArray } from "./ndarray.ts";
import { unwrap } from "./scalars.ts";

/** The constructor of a named tuple of arrays, such as `SVDResult`. */
export function namedResult(
  name: string,
  fields: readonly string[],
): (arrays: readonly NDArray[]) => PyTuple {
  const type = defineClass<PyTuple>(`numpy.${name}`, {
    bases: [tupleType],
    properties: Object.fromEntries(
      fields.map((field, index) => [field, ({ items }: PyTuple) => items[index]]),
    ),
    methods: {
      *__repr__(result) {
        const texts = yield* reprItems(result, result.items);
        return `${name}(${texts?.map((text, index) => `${fields[index]}=${text}`).join(", ")})`;
      },
    },
  });
  return (arrays) => Object.assign(new PyTuple(arrays.map(unwrap)), { type });
}
