import { strFromU8, unzipSync } from "fflate";
import { describe, expect, it } from "vitest";
import { introduce, type Notebook } from "./notebook.ts";
import { archiveNotebooks } from "./notebook-archive.ts";
import { readNotebook, writeNotebook } from "./notebook-file.ts";

const read = (name: string, content: string | Uint8Array) => readNotebook(name, Buffer.from(content));
const outline = ({ cells }: Notebook) => cells.map(({ kind, source }) => [kind, source]);

const SCRIPT = `# %% [markdown]
# # Café
#
# Adds *two* numbers. Then stops.

# %% The sum
text = """
# %% not a cell
"""
print(1 + 1)

# placemat: seed=5
`;

describe("a script", () => {
  it("is cut into cells at its markers, but not inside a string", () => {
    expect(read("a.py", SCRIPT)).toEqual({
      seed: 5,
      cells: [
        { id: "c1", kind: "markdown", source: "# Café\n\nAdds *two* numbers. Then stops." },
        {
          id: "c2",
          kind: "code",
          title: "The sum",
          source: 'text = """\n# %% not a cell\n"""\nprint(1 + 1)',
        },
      ],
    });
  });

  it.each([SCRIPT, "print(1)\n"])("is written back as it was", (script) => {
    expect(writeNotebook(read("a.py", script), "py")).toBe(script);
  });

  it.each([
    ["a byte order mark", `\ufeff${SCRIPT}`],
    ["CRLF", SCRIPT.replaceAll("\n", "\r\n")],
    ["CR", SCRIPT.replaceAll("\n", "\r")],
    ["UTF-16", Buffer.from(`\ufeff${SCRIPT}`, "utf16le")],
    ["big-endian UTF-16", Buffer.from(`\ufeff${SCRIPT}`, "utf16le").swap16()],
    ["Spyder's markers", SCRIPT.replace(/^# %%(?= [[T])/gm, "#%%")],
  ])("reads the same with %s", (_, content) => {
    expect(read("a.py", content)).toEqual(read("a.py", SCRIPT));
  });

  it("follows a coding comment, and names the line that is not UTF-8 without one", () => {
    expect(read("a.py", Buffer.from("# -*- coding: latin-1 -*-\n'é'", "latin1")).cells[0].source).toContain(
      "'é'",
    );
    expect(() => read("a.py", Buffer.from("1\n'é'", "latin1"))).toThrow(
      "Cannot open a.py. Line 2 is not valid UTF-8.",
    );
  });

  it("keeps code that comes before the first marker or straight after text", () => {
    expect(
      outline(read("a.py", 'a = 1\n# %% [md]\n# text\nb = 2\n# %% [markdown]\n"""\nquoted\n"""')),
    ).toEqual([
      ["code", "a = 1"],
      ["markdown", "text"],
      ["code", "b = 2"],
      ["markdown", "quoted"],
    ]);
  });

  it("does not take a commented magic, or text that begins with %%, for a marker", () => {
    const cells = [
      { id: "a", kind: "markdown", source: "%% text" },
      { id: "b", kind: "code", source: "%%time\nx = 1" },
    ] as const;
    expect(outline(read("a.py", writeNotebook({ cells, seed: 0 }, "py")))).toEqual([
      ["markdown", "\\%% text"],
      ["code", "# %%time\nx = 1"],
    ]);
  });

  it("has one cell when it is empty", () => {
    expect(outline(read("a.py", ""))).toEqual([["code", ""]]);
  });

  it("introduces itself by its first heading or its docstring", () => {
    expect(introduce(read("a.py", SCRIPT))).toEqual({ title: "Café", summary: "Adds two numbers." });
    expect(introduce(read("a.py", '# note\n"""A sum.\n\nIt adds\n1.5 and 2. More."""'))).toEqual({
      title: "A sum",
      summary: "It adds 1.5 and 2.",
    });
  });
});

const JUPYTER = {
  nbformat: 4,
  nbformat_minor: 2,
  metadata: { kernelspec: { name: "mine", display_name: "Mine" }, colab: { provenance: [1] } },
  cells: [
    {
      cell_type: "markdown",
      metadata: {},
      source: "![](attachment:a.png)",
      attachments: { "a.png": { "image/png": "AA==" } },
    },
    {
      cell_type: "code",
      metadata: { tags: ["slow"] },
      source: ["x = 1\r\n", "x"],
      execution_count: 3,
      outputs: [{ output_type: "stream", name: "stdout", text: "private" }],
    },
    { cell_type: "raw", metadata: {}, source: [] },
  ],
};

describe("a Jupyter notebook", () => {
  it("is written back with its metadata and without its outputs", () => {
    const notebook = { ...read("a.IPYNB", JSON.stringify(JUPYTER)), seed: 9 };
    const written = writeNotebook(notebook, "ipynb");
    expect(JSON.parse(written)).toEqual({
      nbformat: 4,
      nbformat_minor: 5,
      metadata: { ...JUPYTER.metadata, language_info: { name: "python" }, placemat: { seed: 9 } },
      cells: [
        { ...JUPYTER.cells[0], id: "c1", source: ["![](attachment:a.png)"] },
        { ...JUPYTER.cells[1], id: "c2", source: ["x = 1\n", "x"], execution_count: null, outputs: [] },
        { ...JUPYTER.cells[2], id: "c3" },
      ],
    });
    expect(read("a.ipynb", written)).toMatchObject({ cells: notebook.cells, seed: 9 });
  });

  it.each([
    ['{"cells": [', "not valid JSON"],
    ["<!doctype html>", "a web page, not a notebook"],
    ['{\n<<<<<<< HEAD\n"cells"', "merge conflict"],
    ["[]", "not a Jupyter notebook"],
    ['{"nbformat": 3}', "version 3"],
    ['{"nbformat": 4, "cells": [{"cell_type": "code"}]}', "damaged at cells.0.source"],
    ['{"nbformat": 4, "cells": [], "metadata": {"language_info": {"name": "julia"}}}', "written in julia"],
    ["PK\x03\x04\0\0", "not a text file"],
  ])("refuses %j", (content, message) => {
    expect(() => read("a.ipynb", content)).toThrow(message);
  });
});

it("archives notebooks under names that neither collide nor leave their folder", () => {
  const notebook = read("a.py", SCRIPT);
  const files = [{ name: "../data.csv", bytes: Uint8Array.of(49) }];
  const zip = unzipSync(archiveNotebooks(["Sum", "sum", "../x"].map((name) => ({ name, notebook, files }))));
  expect(Object.keys(zip)).toEqual([
    ...["Sum/Sum.ipynb", "Sum/_._data.csv", "sum (2)/sum (2).ipynb", "sum (2)/_._data.csv"],
    ...["_._x/_._x.ipynb", "_._x/_._data.csv"],
  ]);
  expect(outline(read("a.ipynb", strFromU8(zip["Sum/Sum.ipynb"])))).toEqual(outline(notebook));
});

it("a notebook opens though Python has left NaN in its outputs", () => {
  const cell = '{"cell_type": "code", "source": "x = NaN,\\n", "outputs": [[\n NaN,\n -Infinity\n]]}';
  expect(outline(read("a.ipynb", `{"nbformat": 4, "cells": [${cell}]}`))).toEqual([["code", "x = NaN,\n"]]);
});
