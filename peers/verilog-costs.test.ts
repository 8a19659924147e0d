// The `yosys` cost table against Yosys. It prints the tables of docs/verilog.md.
import { describe, expect, test } from "vitest";
import { filesOf } from "#formats/verilog/bundle.ts";
import { examples, hostsOf } from "#formats/verilog/testing/designs.ts";
import { SECRET_PROGRAM } from "#formats/verilog/testing/programs.ts";
import { areaTree } from "#fpga/area.ts";
import { finish } from "#ir/task.ts";
import { missing } from "./moose-tools.ts";
import { synthesise } from "./verilog-tools.ts";

/** The most for the median. Twice that is the most for a design with at least `SOME_SIZE` of the resource. */
const BOUNDS = { ff: 0.05, lut: 0.15 };
const SOME_SIZE = 200;

function errorOf({ estimated, measured }, resource) {
  return (estimated[resource] - measured[resource]) / measured[resource];
}

function percent(share) {
  return `${(100 * share).toFixed(1)}%`;
}

function summarise(rows, resource) {
  const sizes = (some) => some.map((row) => Math.abs(errorOf(row, resource))).sort((x, y) => x - y);
  const all = sizes(rows);
  const median = (all[(all.length - 1) >> 1] + all[all.length >> 1]) / 2;
  return { median, worst: sizes(rows.filter(({ measured }) => measured[resource] >= SOME_SIZE)).at(-1) };
}

function print(...cells) {
  process.stdout.write(`| ${cells.join(" | ")} |\n`);
}

const [host] = await hostsOf(SECRET_PROGRAM);
const designs = [
  ...(await examples()).map((design) => ({ ...design, group: design.isLeftOut ? "left out" : "fitted" })),
  ...[...new Set(host.bench.calls.map(({ module }) => module))].map((module) => ({
    title: module.name,
    group: "of one host",
    build: () => ({ module, bench: host.bench }),
  })),
];
const reason = missing("yosys");

describe.skipIf(reason)(reason ?? "against Yosys", () => {
  const rows = [];

  test.for(designs)("DSPs and BRAMs are equal: $title", async ({ title, group, build }) => {
    const { module, bench } = build();
    const measured = await synthesise(filesOf(module.name, [module], bench));
    const estimated = finish(areaTree(module.design)).area;
    const row = { group, measured, estimated };
    const pair = (resource) => `${estimated[resource]} / ${measured[resource]}`;
    const logic = ["lut", "ff"].flatMap((resource) => [pair(resource), percent(errorOf(row, resource))]);
    print(title, group, ...logic, pair("dsp"), pair("bram18k"));
    rows.push(row);
    expect([estimated.dsp, estimated.bram18k]).toEqual([measured.dsp, measured.bram18k]);
  });

  describe.for(["fitted", "left out", "of one host"])("the designs %s", (group) => {
    const chosen = () => rows.filter((row) => row.group === group);

    test.for(Object.entries(BOUNDS))("the error in %s is within bounds", ([resource, bound]) => {
      const { median, worst } = summarise(chosen(), resource);
      print(group, chosen().length, resource, percent(median), percent(worst));
      expect(median).toBeLessThanOrEqual(bound);
      expect(worst).toBeLessThanOrEqual(2 * bound);
    });
  });
});
