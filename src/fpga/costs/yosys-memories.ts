// The memories of our Verilog: which kind each asks for, and how Yosys builds it.
import type { Bank } from "../design.ts";
import { area } from "../devices.ts";
import type { MemoryCost } from "./table.ts";

/** One LUT holds this many words of one bit. */
const LUT_WORDS = 64;
const FEWEST_BLOCK_BITS = 2048;

/** A block RAM's sizes in 18K halves, each with Yosys's price and the widths that a port can have. */
const BLOCKS = [
  { halves: 1, price: 129, widths: [1, 2, 4, 9, 18], simpleWidth: 36 },
  { halves: 2, price: 257, widths: [1, 2, 4, 9, 18, 36], simpleWidth: 72 },
];

/** The value of its `ram_style` or `rom_style` attribute, which leaves a tool no choice to guess at. */
export function styleOf({ depth, ports, storage }: Bank): "block" | "distributed" | "logic" {
  const { width, impl, role } = storage;
  const isLarge = impl
    ? impl === "bram" || impl === "uram"
    : depth > LUT_WORDS && depth * width >= FEWEST_BLOCK_BITS;
  // LUTs have only one port for writing.
  if (isLarge || ports.filter(({ writes }) => writes).length > 1) return "block";
  return role === "table" ? "logic" : "distributed";
}

/** Yosys takes the cheapest tiling, at half a unit for each bit that must choose between tiles. */
function blockCost({ depth, ports, storage: { width } }: Bank): MemoryCost {
  const [reads, writes] = [
    ports.filter((port) => port.reads).length,
    ports.filter((port) => port.writes).length,
  ];
  const tilings = BLOCKS.flatMap(({ halves, price, widths, simpleWidth }) =>
    [...widths, ...(reads <= 1 && writes <= 1 ? [simpleWidth] : [])].map((portWidth) => {
      const words = (halves * (portWidth < 9 ? 16_384 : 18_432)) / portWidth;
      const layers = Math.ceil(depth / words);
      // Layers may lie side by side in one tile, if each can be written alone: by bytes of nine bits.
      const grain = writes > 0 ? Math.min(9, portWidth) : 1;
      const tiles = Math.ceil((layers * Math.ceil(width / grain) * grain) / portWidth);
      const choices = (layers - 1) * width * reads + (layers > 1 ? layers * writes : 0);
      return { halves: tiles * halves, layers, price: tiles * price + choices / 2 };
    }),
  );
  const { halves, layers } = tilings.reduce((best, tiling) => (tiling.price < best.price ? tiling : best));
  const luts = reads * width * Math.ceil((layers - 1) / 3);
  return { kind: "BRAM", area: area(luts, reads * Math.ceil(Math.log2(layers)), 0, halves) };
}

export function memoryCost(bank: Bank): MemoryCost {
  const style = styleOf(bank);
  if (style === "block") return blockCost(bank);
  const { depth, ports, storage } = bank;
  const { width } = storage;
  const reads = ports.filter((port) => port.reads).length;
  const layers = Math.ceil(depth / LUT_WORDS);
  if (style === "logic") return { kind: "LUTs", area: area(reads * width * layers, reads * width) };
  // Of a slice's four LUTs, all hold data with one port, three with one for each direction, and two otherwise.
  const holding = ports.length === 1 ? 4 : reads === 1 ? 3 : 2;
  const slices = layers * Math.ceil(width / (holding * (depth <= LUT_WORDS / 2 ? 2 : 1)));
  return {
    kind: "LUTs",
    area: area(4 * slices + reads * width * Math.ceil((layers - 1) / 3), reads * width),
  };
}
