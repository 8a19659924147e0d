import { expect, test } from "vitest";
import { int } from "#ir/dtype.ts";
import { readNpy, readNpyTensor, readNpz, writeNpy, writeNpz } from "./npy.ts";

/** A file put together by hand, as the format's specification lays it out. */
function npy(descriptor: string, isFortran: boolean, shape: string, data: number[], version = 1) {
  const header = [
    ...new TextEncoder().encode(
      `{'descr': ${descriptor}, 'fortran_order': ${isFortran ? "True" : "False"}, 'shape': ${shape}, }\n`,
    ),
  ];
  const length = version === 1 ? [header.length, 0] : [header.length, 0, 0, 0];
  return Uint8Array.from([0x93, 78, 85, 77, 80, 89, version, 0, ...length, ...header, ...data]);
}

const ROW_MAJOR = [1, 0, 2, 0, 3, 0, 4, 0, 5, 0, 6, 1];

test.each([
  ["row-major", npy("'<i2'", false, "(2, 3)", ROW_MAJOR)],
  ["version 2, with Python 2's long integers", npy("'<i2'", false, "(2L, 3L)", ROW_MAJOR, 2)],
  ["big-endian", npy("'>i2'", false, "(2, 3)", [0, 1, 0, 2, 0, 3, 0, 4, 0, 5, 1, 6])],
  ["column-major", npy("'<i2'", true, "(2, 3)", [1, 0, 4, 0, 2, 0, 5, 0, 3, 0, 6, 1])],
  ["both", npy("'>i2'", true, "(2, 3)", [0, 1, 0, 4, 0, 2, 0, 5, 0, 3, 1, 6])],
])("reads %s", (_, file) => {
  expect(readNpyTensor(file)).toEqual({ dtype: int(16), shape: [2, 3], bytes: Uint8Array.from(ROW_MAJOR) });
});

test.each([
  [new Uint8Array(), "it is empty"],
  [new TextEncoder().encode("a,b\n1,2\n3,4\n5,6\n"), "not a .npy file"],
  [writeNpz(new Map(), false), "an .npz archive"],
  [npy("'<i2'", false, "(2,)", []).subarray(0, 20), "cut short inside its header"],
  [npy("'<f8'", false, "(1000000000000,)", [0]), "needs 8000000000000 bytes of data, but it has 1"],
  [npy("'<f8'", false, "(-1,)", []), "damaged"],
  [npy("'|O'", false, "(1,)", []), "pickled"],
  [npy("[('x', '<i4')]", false, "(0,)", []), "structured"],
  [npy("'<c16'", false, "(0,)", []), "'<c16' is not supported"],
  [npy("'<U1'", false, "(0,)", []), "holds text"],
])("refuses a bad file with its cause (%#)", (file, cause) => {
  expect(() => readNpyTensor(file)).toThrow(cause);
});

test.each([false, true])("an archive keeps its arrays and their order (compressed: %s)", (isCompressed) => {
  const array = { code: "u1", shape: [], bytes: Uint8Array.of(7) };
  const archive = writeNpz(
    new Map(["z", "1", "__proto__"].map((name) => [name, writeNpy(array)])),
    isCompressed,
  );
  expect([...readNpz(archive)].map(([name, file]) => [name, readNpy(file)])).toEqual(
    ["z", "1", "__proto__"].map((name) => [name, array]),
  );
  expect(() => readNpz(archive.subarray(0, 100))).toThrow("damaged or cut short");
});

test("an archive that claims to unpack past the limit is refused before it is unpacked", () => {
  const archive = writeNpz(new Map([["x", new Uint8Array(100)]]), false);
  const directory = archive.findLastIndex(
    (_, at) => String.fromCharCode(...archive.subarray(at, at + 4)) === "PK\x01\x02",
  );
  new DataView(archive.buffer).setUint32(directory + 24, 3e9, true);
  expect(() => readNpz(archive)).toThrow("limit of 2 GiB");
});

test("an archive with a changed number is refused, since its checksum no longer fits", () => {
  const array = writeNpy({ code: "u1", shape: [3], bytes: Uint8Array.of(201, 202, 203) });
  const archive = writeNpz(new Map([["a", array]]), false);
  expect(readNpz(archive).get("a")).toEqual(array);
  archive[Buffer.from(archive).indexOf(Uint8Array.of(201, 202, 203))] = 0;
  expect(() => readNpz(archive)).toThrow("the archive is damaged");
});
