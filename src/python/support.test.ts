import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import * as limits from "./limits.ts";
import { STANDARD_MODULES } from "./modules/registry.ts";
import { runPython } from "./testing/run.ts";
import upstream from "./upstream-names.json";

const manual = readFileSync(new URL("../../docs/python.md", import.meta.url), "utf8");
const TYPES = "int float complex str bytes bytearray list tuple dict set frozenset range slice".split(" ");

/** Says which of CPython's names something has, by the shorter of the two lists. */
async function row(name: string, setUp: string) {
  const names = upstream[name].split(" ");
  const { stdout, diagnostic } = await runPython(
    `${setUp}\nprint(*[n for n in ${JSON.stringify(names)} if hasattr(subject, n)])`,
  );
  expect(diagnostic).toBeUndefined();
  const present = stdout.split(/\s/).filter(Boolean);
  const absent = names.filter((each) => !present.includes(each));
  const listed = (some) => some.map((each) => `\`${each}\``).join(", ");
  if (absent.length === 0) return `| \`${name}\` | Everything |`;
  return `| \`${name}\` | ${absent.length <= present.length ? `All but ${listed(absent)}` : `Only ${listed(present)}`} |`;
}

test("the manual's table lists exactly what is supported", async () => {
  const modules = Object.keys(STANDARD_MODULES).filter((name) => !/^(_|absl|pytest)/.test(name));
  const rows = [];
  for (const name of ["builtins", ...modules.sort()]) rows.push(await row(name, `import ${name} as subject`));
  for (const name of TYPES) rows.push(await row(name, `subject = ${name}`));
  const table = /^\| Module or type .*\n.*\n((?:\|.*\n)*)/m.exec(manual)[1];
  expect(table.trimEnd().replace(/ +\|/g, " |").split("\n")).toEqual(rows);
});

test.each(Object.entries(limits).filter(([, limit]) => typeof limit === "number"))(
  "the manual states %s",
  (_, limit) => {
    expect(manual).toContain(` ${limit.toLocaleString("en")} `);
  },
);
