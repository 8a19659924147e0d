import { expect, it } from "vitest";
import { commentOutMagics, programOf } from "./notebook-program.ts";

function convert(source: string) {
  const { cells, notices } = programOf({ cells: [{ id: "c1", kind: "code", source }] });
  expect(cells[0].source).toHaveLength(source.length);
  return {
    python: cells[0].source.replace(/ +$/gm, ""),
    notices: notices.map(({ at, message }) => [source.slice(at.start, at.end), message]),
  };
}

it.each([
  ["%matplotlib inline\nx = 1", "\nx = 1", "%matplotlib inline", "Skipped %matplotlib: magics need IPython."],
  ["!pip install \\\n  a\nx", "\n\nx", "!pip install \\", "Skipped this line: Placemat has no shell."],
  ["names = !ls", "", "names = !ls", "Skipped this line: Placemat has no shell."],
  ["if x:\n  !echo 'it\ny", "if x:\n  0\ny", "!echo 'it", "Skipped this line: Placemat has no shell."],
  ["np.dot?", "", "np.dot?", "Skipped this line: asking for help with ? needs IPython."],
  ["%%bash\nls\n", "\n\n", "%%bash", "Skipped this cell: %%bash needs IPython."],
  ["%%time\nx = 1", "\nx = 1", "%%time", "Skipped %%time: magics need IPython."],
  ["%time x = f()", "if 1: x = f()", "%time", "Skipped %time: magics need IPython."],
])("skips the magic in %j", (source, python, underlined, message) => {
  expect(convert(source)).toEqual({ python, notices: [[underlined, message]] });
});

it.each([
  "x = (a\n  %b\n  !=c)",
  'x = """\n%d\n!"""',
  "x = a \\\n %b",
  "x = a %b # why?",
  "x != y",
  "s = '('\n# (\nx",
])("leaves the Python in %j alone", (source) =>
  expect(convert(source)).toEqual({ python: source, notices: [] }),
);

it("comments magics out for a script, and leaves no block empty", () => {
  expect(commentOutMagics("%load_ext a\nif x:\n    !ls\n%time f()")).toBe(
    "# %load_ext a\nif x:\n    pass  # !ls\nf()",
  );
});
