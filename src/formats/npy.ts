/** NumPy's `.npy` files, and `.npz` archives of them. */
import { gzipSync, unzipSync, zipSync } from "fflate";
import { LimitError } from "#ir/diagnostic.ts";
import { bool, type DType, float32, float64, int, uint } from "#ir/dtype.ts";
import { elementCount, formatShape } from "#ir/shape.ts";
import type { Tensor } from "#ir/tensor.ts";
import { FormatError } from "./format-error.ts";

/** Elements in row-major order, little-endian. */
interface NpyArray {
  /** NumPy's letter for the kind and its size, without a byte order: `f8`, `b1`, `U5`. */
  readonly code: string;
  readonly shape: readonly number[];
  /** It may be a view of the file, at any alignment. */
  readonly bytes: Uint8Array;
}

const MAGIC = [0x93, ...new TextEncoder().encode("NUMPY")];
const ALIGNMENT = 64;
const MAX_RANK = 64;
const [DIRECTORY_ENTRY, END_OF_DIRECTORY] = [0x02014b50, 0x06054b50];
const MAX_UNPACKED_BYTES = 2 ** 31;

export function isNpz(file: Uint8Array): boolean {
  return file[0] === 0x50 && file[1] === 0x4b;
}

function readHeader(file: Uint8Array): { header: string; start: number } {
  if (file.length < 12 || MAGIC.some((byte, at) => file[at] !== byte)) {
    const cause =
      file.length === 0
        ? "it is empty"
        : isNpz(file)
          ? "it is an .npz archive"
          : "it does not begin as one does";
    throw new FormatError(`this is not a .npy file: ${cause}`);
  }
  const view = new DataView(file.buffer, file.byteOffset);
  const [from, length] = file[6] === 1 ? [10, view.getUint16(8, true)] : [12, view.getUint32(8, true)];
  if (from + length > file.length) throw new FormatError("the file is cut short inside its header");
  return { header: new TextDecoder().decode(file.subarray(from, from + length)), start: from + length };
}

function describeUnreadable(header: string): string {
  const descriptor = /'descr':\s*(?:'([^']*)'|(\[))/.exec(header);
  if (!descriptor) return "its header is damaged";
  if (descriptor[2]) return "it holds a structured array, which is not supported";
  if (descriptor[1] === "|O")
    return "it holds pickled Python objects, which are never loaded; save an array of numbers instead";
  return `its dtype '${descriptor[1]}' is not supported`;
}

function toRowMajor(bytes: Uint8Array, shape: readonly number[], itemsize: number): Uint8Array {
  const result = new Uint8Array(bytes.length);
  const strides = shape.map((_, axis) => elementCount(shape.slice(0, axis)) * itemsize);
  const index = shape.map(() => 0);
  for (let [to, from] = [0, 0]; to < result.length; ) {
    for (let byte = 0; byte < itemsize; byte++) result[to++] = bytes[from + byte];
    for (let axis = shape.length - 1; axis >= 0; axis--) {
      from += strides[axis];
      if (++index[axis] < shape[axis]) break;
      from -= strides[axis] * shape[axis];
      index[axis] = 0;
    }
  }
  return result;
}

export function readNpy(file: Uint8Array): NpyArray {
  const { header, start } = readHeader(file);
  const [, order, code] = /'descr':\s*'([<>|=])(b1|[iu][1248]|f[248]|U[1-9]\d*)'/.exec(header) ?? [];
  if (!code) throw new FormatError(describeUnreadable(header));
  const lengths = /'shape':\s*\(([\d\s,L]*)\)/.exec(header);
  if (!lengths) throw new FormatError("its header is damaged");
  const shape = lengths[1].match(/\d+/g)?.map(Number) ?? [];
  if (shape.length > MAX_RANK || !shape.every(Number.isSafeInteger))
    throw new FormatError("its header is damaged: no array has such a shape");
  const unit = code.startsWith("U") ? 4 : Number(code[1]);
  const itemsize = code.startsWith("U") ? 4 * Number(code.slice(1)) : unit;
  const [needed, present] = [elementCount(shape) * itemsize, file.length - start];
  if (!(needed <= present)) {
    throw new FormatError(
      `the file is cut short: shape ${formatShape(shape)} needs ${needed} bytes of data, but it has ${present}`,
    );
  }
  const stored = file.subarray(start, start + needed);
  const bytes = /'fortran_order':\s*True/.test(header) ? toRowMajor(stored, shape, itemsize) : stored;
  if (order === ">") {
    // A unit's size is a power of two, so a byte's mirror image is found by flipping the low bits of its place.
    return { code, shape, bytes: bytes.map((_, at) => bytes[at ^ (unit - 1)]) };
  }
  return { code, shape, bytes: code === "b1" ? bytes.map((byte) => Number(byte !== 0)) : bytes };
}

export function writeNpy({ code, shape, bytes }: NpyArray): Uint8Array {
  const order = /^[biu]1$/.test(code) ? "|" : "<";
  const fields = `{'descr': '${order}${code}', 'fortran_order': False, 'shape': ${formatShape(shape)}, }`;
  // NumPy leaves room for the first length to grow to 21 digits.
  const room = shape.length > 0 ? 21 - String(shape[0]).length : 0;
  const start = (Math.floor((fields.length + room + 11) / ALIGNMENT) + 1) * ALIGNMENT;
  const file = new Uint8Array(start + bytes.length);
  file.set([...MAGIC, 1, 0, (start - 10) & 255, (start - 10) >> 8]);
  file.set(new TextEncoder().encode(`${fields.padEnd(start - 11)}\n`), 10);
  file.set(bytes, start);
  return file;
}

function tensorType(code: string): DType {
  const bits = 8 * Number(code.slice(1));
  if (/^[iu]/.test(code)) return (code.startsWith("i") ? int : uint)(bits);
  const dtype = { b1: bool, f4: float32, f8: float64 }[code];
  if (!dtype)
    throw new FormatError(`it holds ${code === "f2" ? "float16" : "text"}, which a computation cannot take`);
  return dtype;
}

export function readNpyTensor(file: Uint8Array): Tensor {
  const { code, shape, bytes } = readNpy(file);
  return { dtype: tensorType(code), shape, bytes: new Uint8Array(bytes) };
}

/** The CRC-32 that a zip file's directory lists for each member, in order. fflate does not look at them. */
function listedChecksums(archive: Uint8Array): number[] {
  const view = new DataView(archive.buffer, archive.byteOffset, archive.length);
  let end = archive.length - 22;
  while (view.getUint32(end, true) !== END_OF_DIRECTORY) end--;
  const checksums: number[] = [];
  for (let at = view.getUint32(end + 16, true); view.getUint32(at, true) === DIRECTORY_ENTRY; ) {
    checksums.push(view.getUint32(at + 16, true));
    at += 46 + view.getUint16(at + 28, true) + view.getUint16(at + 30, true) + view.getUint16(at + 32, true);
  }
  return checksums;
}

/** A gzip stream ends with the same checksum, and then a length. */
function checksumOf(bytes: Uint8Array): number {
  return new DataView(gzipSync(bytes, { level: 0 }).slice(-8).buffer).getUint32(0, true);
}

/** The `.npy` files in an archive, by the names of their arrays. */
export function readNpz(file: Uint8Array): Map<string, Uint8Array> {
  let total = 0;
  let count = 0;
  const places = new Map<string, number>();
  function filter({ name, originalSize }: { name: string; originalSize: number }): boolean {
    total += originalSize;
    if (total > MAX_UNPACKED_BYTES)
      throw new LimitError("This .npz file unpacks to more than the limit of 2 GiB.");
    places.set(name, count++);
    return name.endsWith(".npy");
  }
  try {
    const members = unzipSync(file, { filter });
    const checksums = listedChecksums(file);
    const arrays = Object.entries(members);
    if (arrays.every(([name, member]) => checksumOf(member) === checksums[places.get(name) as number]))
      return new Map(arrays.map(([name, member]) => [name.slice(0, -".npy".length), member]));
  } catch (error) {
    if (error instanceof LimitError) throw error;
  }
  throw new FormatError("the archive is damaged or cut short");
}

export function writeNpz(members: ReadonlyMap<string, Uint8Array>, isCompressed: boolean): Uint8Array {
  const files = Object.fromEntries([...members].map(([name, file]) => [`${name}.npy`, file]));
  // A fixed date makes the same arrays give the same bytes.
  return zipSync(files, { level: isCompressed ? 6 : 0, mtime: new Date(1980, 0, 2) });
}
