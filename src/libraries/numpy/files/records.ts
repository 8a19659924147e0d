import { asPosition, stringOf } from "#python/convert.ts";
import { unsupported, valueError } from "#python/errors.ts";
import { iteratorOver } from "#python/iteration.ts";
import { defineClass } from "#python/native.ts";
import { quote } from "#python/strings.ts";
import { repr } from "#python/text.ts";
import { Ellipsis, PyList, PyObject, PyTuple, type PyType, type Value } from "#python/values.ts";
import { implementClass } from "../core/define.ts";
import { numpyType } from "../core/dtypes.ts";
import { setItem, subarray } from "../core/indexing.ts";
import type { NDArray } from "../core/ndarray.ts";
import { dataFileOf, markFrom } from "../core/provenance.ts";
import { toPython, unwrap } from "../core/scalars.ts";
import { arrayText, fieldsRepr } from "../text/arrays.ts";
import { printState } from "../text/options.ts";
import { upstreamNames } from "../upstream.ts";

/** Columns of one shape: a table, or with no axes one of its rows. */
export class Records extends PyObject {
  type = recordsType;
  readonly columns: readonly NDArray[];

  constructor(readonly fields: ReadonlyMap<string, NDArray>) {
    super();
    this.columns = [...fields.values()];
  }

  get isRow(): boolean {
    return this.columns[0].ndim === 0;
  }

  column(name: string): NDArray {
    const column = this.fields.get(name);
    if (!column)
      throw valueError(`no field of name ${name}`, {
        hint: `The fields are ${[...this.fields.keys()].map(quote).join(", ")}.`,
      });
    return column;
  }

  pick(key: Value): Value {
    const name = stringOf(key);
    if (name !== undefined) return markFrom(dataFileOf(this.column(name)), unwrap(this.column(name)));
    if (this.isRow) return this.pick([...this.fields.keys()][asPosition(key, this.columns.length, "index")]);
    const names = key instanceof PyList ? key.items.map(stringOf) : [];
    if (names[0] !== undefined)
      return new Records(new Map(names.map((each) => [each as string, this.column(each as string)])));
    return new Records(
      new Map(
        [...this.fields].map(([field, column]) => [
          field,
          markFrom(dataFileOf(column), subarray(column, key)),
        ]),
      ),
    );
  }

  get length(): number {
    return this.isRow ? this.columns.length : this.columns[0].shape[0];
  }

  toList(): Value {
    if (this.isRow)
      return new PyTuple(
        this.columns.map((column) => toPython(column.dtype, column.first, dataFileOf(column))),
      );
    return new PyList(Array.from({ length: this.length }, (_, row) => (this.pick(row) as Records).toList()));
  }

  get description(): string {
    return `[${[...this.fields].map(([name, { dtype }]) => `(${quote(name)}, '${dtype.kind === "b" ? "?" : dtype.descriptor.replace("|", "")}')`).join(", ")}]`;
  }
}

class RecordType extends PyObject {
  type = recordTypeType;
  constructor(readonly records: Records) {
    super();
  }
}

const recordTypeType: PyType = defineClass<RecordType>("numpy.dtype", {
  upstreamNames: upstreamNames("numpy.dtype"),
  properties: { names: ({ records }) => new PyTuple([...records.fields.keys()]) },
  methods: {
    __str__: ({ records }) => records.description,
    __repr__: ({ records }) => `dtype(${records.description})`,
    "__getitem__(name: str)": ({ records }, name: string) => records.column(name).dtype,
  },
});

const recordsType: PyType = implementClass<Records>(numpyType("ndarray"), {
  upstreamNames: upstreamNames("numpy.ndarray"),
  properties: {
    dtype: (records) => new RecordType(records),
    shape: ({ columns }) => new PyTuple(columns[0].shape),
    size: ({ columns }) => columns[0].size,
    ndim: ({ columns }) => columns[0].ndim,
  },
  methods: {
    __getitem__: (records, key) => records.pick(key),
    "__setitem__(name: str, value)": (records, name: string, value) =>
      setItem(records.column(name), Ellipsis, value),
    __len__: (records) => records.length,
    __iter__: (records) =>
      iteratorOver(Array.from({ length: records.length }, (_, index) => records.pick(index))),
    "__array__()"() {
      throw unsupported("Computing with a whole structured array, rather than one of its fields,");
    },
    __str__: (records) =>
      records.isRow ? repr(records.toList()) : arrayText(records.columns, printState().options),
    *__repr__(records) {
      if (records.isRow) return `np.void(${yield* repr(records.toList())}, dtype=${records.description})`;
      return yield* fieldsRepr(records.columns, records.description, printState().options);
    },
    "tolist()": (records) => records.toList(),
  },
});
