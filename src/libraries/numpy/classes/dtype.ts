/** The members of `np.dtype`. */
import { hashString, hashToInt } from "#python/hash.ts";
import { implement } from "#python/native.ts";
import { asDataType, type DataType, dataTypeType, dtypeOf } from "../core/dtypes.ts";
import { upstreamNames } from "../upstream.ts";

implement<DataType>(dataTypeType, {
  new: ["dtype, /", asDataType],
  upstreamNames: upstreamNames("numpy.dtype"),
  properties: {
    name: (dtype) => (dtype.kind === "U" ? `str${8 * dtype.itemsize || ""}` : dtype.native.name),
    kind: (dtype) => dtype.kind,
    char: (dtype) => dtype.char,
    itemsize: (dtype) => dtype.itemsize,
    type: (dtype) => dtype.scalarType,
    str: (dtype) => dtype.descriptor,
    byteorder: (dtype) => dtype.descriptor[0].replace("<", "="),
    isnative: (dtype) => dtype.native === dtype,
    names: () => null,
    fields: () => null,
  },
  methods: {
    __eq__: (dtype, other) => dtype === dtypeOf(other),
    __ne__: (dtype, other) => dtype !== dtypeOf(other),
    __hash__: (dtype) => hashToInt(hashString(dtype.name)),
    __str__: (dtype) => dtype.name,
    __repr__: (dtype) => `dtype('${dtype.kind === "O" ? "O" : dtype.name}')`,
    "__deepcopy__(memo)": (dtype) => dtype,
  },
});
