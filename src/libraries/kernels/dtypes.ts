// PyLog's numbers as dtypes of NumPy. An array of them holds their bits, and computes in a plain dtype.
import { elementBytes } from "#ir/dtype.ts";
import { type Format, plainFormat } from "#ir/loops/formats.ts";
import { isSigned } from "#ir/loops/kernel.ts";
import { elementAt } from "#ir/tensor.ts";
import { confine, exactly, rescale } from "#kernels/numbers/quantise.ts";
import { holds, widthOf } from "#kernels/numbers/types.ts";
import { asFloat, asInt, isIndex } from "#python/convert.ts";
import { defineClass } from "#python/native.ts";
import { normaliseInt } from "#python/numbers.ts";
import type { Int, PyType } from "#python/values.ts";
import { warn } from "#python/warnings.ts";
import "../numpy/interop.ts";
import { copy } from "../numpy/core/casts.ts";
import { asArray } from "../numpy/core/coerce.ts";
import { DataType, dataTypeType, float64, int64, object, uint64 } from "../numpy/core/dtypes.ts";
import { ARRAY_DTYPES, TENSOR_DTYPES } from "../numpy/core/host.ts";
import { unwrap } from "../numpy/core/scalars.ts";
import { type Element, type Elements, Storage } from "../numpy/core/storage.ts";

/** The most bits that a float64 holds exactly. */
const EXACT_BITS = 53;

/** Whether its elements are integers. A word that is too wide for a float is, so that none of its bits are lost. */
function holdsIntegers(format: Format): boolean {
  return format.family === "exact" || (format.fraction === 0 && widthOf(format) > EXACT_BITS);
}

class QuantisedStorage extends Storage {
  private readonly size: number;

  constructor(
    private readonly format: Format,
    private readonly memory: Uint8Array,
  ) {
    super();
    this.size = elementBytes(format.scalar);
  }

  get(index: number): Int {
    const { format, memory: bytes } = this;
    const raw = elementAt({ dtype: format.scalar, shape: [], bytes }, index) as bigint;
    return holdsIntegers(format) ? normaliseInt(raw) : Number(raw) / 2 ** format.fraction;
  }

  /** Integers of more than 64 bits count as objects, so they arrive as any value: `None`, from `np.empty`. */
  set(index: number, given: Element): void {
    const { format, size } = this;
    const element = typeof given === "number" ? given : isIndex(given) ? asInt(given) : asFloat(given ?? 0);
    const value = format.family === "exact" && typeof element === "number" ? Math.trunc(element) : element;
    let raw = Number.isFinite(Number(value))
      ? rescale(...exactly(value), format)
      : BigInt(Math.sign(Number(value) || 0)) << 1024n;
    if (format.family === "fixed" && format.overflow === "WRAP" && !holds(format, raw))
      warn("RuntimeWarning", `a value is out of range for ${format.name}, and wraps`);
    raw = confine(raw, format);
    for (let byte = 0; byte < size; byte++, raw >>= 8n) this.memory[index * size + byte] = Number(raw & 255n);
  }

  read(start: number, end: number): Elements {
    const elements = Array.from({ length: end - start }, (_, offset): Element => this.get(start + offset));
    return holdsIntegers(this.format) ? elements : Float64Array.from(elements as number[]);
  }

  bytes(): Uint8Array {
    return this.memory;
  }
}

class HardwareType extends DataType {
  override type = hardwareTypeType;

  constructor(readonly format: Format) {
    const size = elementBytes(format.scalar);
    const signed = isSigned(format.scalar);
    const whole = size > 8 ? object : signed || widthOf(format) < 64 ? int64 : uint64;
    const native = holdsIntegers(format) ? whole : float64;
    const storage: DataType["storage"] = (source) =>
      new QuantisedStorage(
        format,
        typeof source === "number" ? new Uint8Array(source * size) : new Uint8Array(source),
      );
    super(
      format.name,
      native === float64 || native === object ? native.kind : signed ? "i" : "u",
      size,
      native.char,
      native.scalarType,
      storage,
      native,
    );
  }
}

const hardwareTypeType: PyType = defineClass<HardwareType>("pylog.dtype", {
  bases: [dataTypeType],
  properties: { name: (dtype) => dtype.name },
  methods: {
    "__call__(value=0)": (dtype, value) => unwrap(copy(asArray(value), dtype)),
    __repr__: (dtype) => dtype.name,
  },
});

const hardwareTypes = new Map<Format, HardwareType>();

export function dataTypeOf(format: Format): DataType {
  if (format === plainFormat(format.scalar)) return ARRAY_DTYPES.get(format.scalar) as DataType;
  if (!hardwareTypes.has(format)) hardwareTypes.set(format, new HardwareType(format));
  return hardwareTypes.get(format) as HardwareType;
}

/** Nothing, for a dtype that kernels do not have. */
export function formatOf(dtype: DataType): Format | undefined {
  if (dtype instanceof HardwareType) return dtype.format;
  const scalar = TENSOR_DTYPES.get(dtype);
  return scalar && plainFormat(scalar);
}
