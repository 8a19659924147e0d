// Boards, parts and their families. docs/fpga.md gives the sources.

export interface Area {
  readonly lut: number;
  readonly ff: number;
  readonly dsp: number;
  readonly bram18k: number;
  readonly uram: number;
}

export const RESOURCES = ["lut", "ff", "dsp", "bram18k", "uram"] as const;

export const RESOURCE_NAMES = {
  lut: "LUTs",
  ff: "flip-flops",
  dsp: "DSPs",
  bram18k: "BRAM18s",
  uram: "URAMs",
};

export function area(lut = 0, ff = 0, dsp = 0, bram18k = 0, uram = 0): Area {
  return { lut, ff, dsp, bram18k, uram };
}

export const NO_AREA = area();

export function plus(x: Area, y: Area, times = 1): Area {
  return area(
    x.lut + y.lut * times,
    x.ff + y.ff * times,
    x.dsp + y.dsp * times,
    x.bram18k + y.bram18k * times,
    x.uram + y.uram * times,
  );
}

/** The largest share that is used of any resource. */
export function shareOf(used: Area, capacity: Area): number {
  return Math.max(...RESOURCES.map((resource) => used[resource] && used[resource] / capacity[resource]));
}

/** Parts with one fabric have the same delays at one speed grade. `virtex+` is the cards' and the later Virtex parts'. */
export type Fabric = "artix7" | "kintex7" | "ultrascale" | "ultrascale+" | "virtex+";

export interface Device {
  readonly part: string;
  readonly fabric: Fabric;
  /** As Yosys's `synth_xilinx -family` spells it. */
  readonly family: "xc7" | "xcu" | "xcup";
  /** From 1, the slowest, to 3. */
  readonly grade: number;
  /** The signed operands of one DSP slice. */
  readonly dspBits: readonly [number, number];
  readonly capacity?: Area;
}

export interface Board {
  readonly title: string;
  readonly part: string;
  /** PyLog's default, in MHz. */
  readonly freq: number;
  /** A card in a server, whose memory is further away. */
  readonly isCard?: boolean;
}

/** By PyLog's names, with the parts that its scripts set. */
export const BOARDS: ReadonlyMap<string, Board> = new Map([
  ["pynq-z2", { title: "PYNQ-Z2", part: "xc7z020clg400-1", freq: 100 }],
  ["pynq-z1", { title: "PYNQ-Z1", part: "xc7z020clg400-1", freq: 100 }],
  ["zedboard", { title: "ZedBoard", part: "xc7z020clg484-1", freq: 100 }],
  ["ultra96", { title: "Ultra96", part: "xczu3eg-sbva484-1-e", freq: 100 }],
  ["alveo_u200", { title: "Alveo U200", part: "xcu200-fsgd2104-2-e", freq: 200, isCard: true }],
  ["alveo_u250", { title: "Alveo U250", part: "xcu250-figd2104-2L-e", freq: 200, isCard: true }],
  ["alveo_u280", { title: "Alveo U280", part: "xcu280-fsvh2892-2L-e", freq: 200, isCard: true }],
  ["aws_f1", { title: "AWS F1", part: "xcvu9p-flgb2104-2-i", freq: 200, isCard: true }],
]);

/** Whole chips, from the "Available" rows of HLS reports; the U280 from AutoBridge's device table. */
const CAPACITIES: ReadonlyMap<string, Area> = new Map([
  ["7z020", area(53_200, 106_400, 220, 280)],
  ["7z010", area(17_600, 35_200, 80, 120)],
  ["7z030", area(78_600, 157_200, 400, 530)],
  ["7s6", area(3_750, 7_500, 10, 10)],
  ["7a12t", area(8_000, 16_000, 40, 40)],
  ["7a35t", area(20_800, 41_600, 90, 100)],
  ["7a100t", area(63_400, 126_800, 240, 270)],
  ["7a200t", area(134_600, 269_200, 740, 730)],
  ["7k160t", area(101_400, 202_800, 600, 650)],
  ["7v585t", area(364_200, 728_400, 1_260, 1_590)],
  ["zu5eg", area(117_120, 234_240, 1_248, 288, 64)],
  ["zu7ev", area(230_400, 460_800, 1_728, 624, 96)],
  ["zu9eg", area(274_080, 548_160, 2_520, 1_824)],
  ["zu3eg", area(70_560, 141_120, 360, 432)],
  ["u200", area(1_182_240, 2_364_480, 6_840, 4_320, 960)],
  ["u250", area(1_728_000, 3_456_000, 12_288, 5_376, 1_280)],
  ["u280", area(1_303_680, 2_607_360, 9_024, 4_032, 960)],
  ["vu9p", area(1_182_240, 2_364_480, 6_840, 4_320, 960)],
]);

/** The first group is the chip. Zynqs up to the 7020 have Artix fabric, and larger ones Kintex. */
const FAMILIES: readonly (readonly [RegExp, Fabric])[] = [
  [/^x[caq](7a\d+t|7s\d+|7z0(?:0\d|1\d|20)s?)/, "artix7"],
  [/^x[caq](7k\d+t|7v[xh]?\d+t|7z\d{3})/, "kintex7"],
  [/^x[caq](zu\d+(?:[ce]g|ev|dr)|[ka]u\d+p|vu(?:\d|1[13])p|k2[46])/, "ultrascale+"],
  [/^x[caq](vu\d+p|u\d+[cn]?)/, "virtex+"],
  [/^x[caq]([kv]u\d{3})/, "ultrascale"],
];

/** Nothing, unless the part is of a known family. */
export function deviceOf(part: string): Device | undefined {
  const name = part.trim().toLowerCase();
  for (const [pattern, fabric] of FAMILIES) {
    const chip = pattern.exec(name)?.[1];
    if (!chip) continue;
    const isSeven = fabric.endsWith("7");
    return {
      part: part.trim(),
      fabric,
      family: isSeven ? "xc7" : fabric === "ultrascale" ? "xcu" : "xcup",
      grade: Number(/-l?([123])[a-z]{0,2}(?:-|$)/.exec(name)?.[1] ?? 1),
      dspBits: [isSeven ? 25 : 27, 18],
      capacity: CAPACITIES.get(chip),
    };
  }
  return undefined;
}
