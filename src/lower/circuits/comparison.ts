// Circuits that look for the highest place at which m and its mask differ.
import { memoise } from "../memoise.ts";
import { CircuitBuilder, type Layer } from "./layer.ts";
import { commonBit, FALSE, maskBit, not, type Polynomial, plus, TRUE, times } from "./polynomial.ts";

/** Whether a stretch of bits has nothing to report, then what it reports, which is otherwise zero. */
type Row = readonly Polynomial[];

/** The report of the highest row that has one; if `numbered`, followed by that row's position. */
function highest(rows: readonly Row[], numbered = false): Row {
  const digits = numbered ? Math.ceil(Math.log2(rows.length)) : 0;
  let emptyAbove = TRUE;
  let payload: Polynomial[] = [];
  for (let position = rows.length - 1; position >= 0; position--) {
    const [isEmpty, ...report] = rows[position];
    for (let digit = 0; digit < digits; digit++) report.push((position >> digit) & 1 ? not(isEmpty) : FALSE);
    payload = report.map((bit, index) => plus(payload[index] ?? FALSE, times(emptyAbove, bit)));
    emptyAbove = times(emptyAbove, isEmpty);
  }
  return [emptyAbove, ...payload];
}

/** Sizes of `parts` runs that are as even as can be. */
function evenSizes(total: number, parts: number): number[] {
  const cut = (part: number): number => Math.ceil((total * part) / parts);
  return Array.from({ length: parts }, (_, part) => cut(part + 1) - cut(part));
}

function split<T>(items: readonly T[], parts: number): T[][] {
  const rest = [...items];
  return evenSizes(items.length, parts).map((size) => rest.splice(0, size));
}

/** How many rows are left after each of up to three layers, chosen to send the fewest bits. */
function levels(bits: number): number[] {
  const OPENED = 4;
  const sum = (sizes: number[], cost: (size: number) => number): number =>
    sizes.reduce((total, size) => total + cost(size) + OPENED, 0);
  let best = { cost: Infinity, counts: [1] };
  for (let chunks = Math.ceil(bits / 4); chunks <= Math.ceil(bits / 3); chunks++) {
    for (let groups = Math.ceil(chunks / 7); groups <= Math.min(chunks, 7); groups++) {
      const cost =
        sum(evenSizes(bits, chunks), (size) => 2 ** size - 1) +
        sum(evenSizes(chunks, groups), (size) => 2 ** (size + 1) - 2 * size - 2) +
        (groups === 1 ? 0 : sum([groups], (size) => 3 * 2 ** (size - 1) - 2 * size - 1));
      if (cost < best.cost) best = { cost, counts: [chunks, groups, 1] };
    }
  }
  return [...new Set(best.counts)];
}

/** Reduces each list of rows to its highest report, all in the same layers. */
function reduce(circuit: CircuitBuilder, lists: readonly (readonly Row[])[]): Layer[] {
  let rows = lists;
  for (const count of levels(lists[0].length)) {
    const merged = rows.flatMap((list) => split(list, count).map((run) => highest(run)));
    rows = split(circuit.open(merged), lists.length);
  }
  return circuit.layers;
}

/** The top bits of m - mask for `tests` values of m, whose planes follow one another, and one mask. */
export const signCircuit = memoise((bits: number, tests: number): Layer[] => {
  const lists = Array.from({ length: tests }, (_, test) =>
    Array.from({ length: bits - 1 }, (_, bit): Row => {
      const [m, mask] = [commonBit(test * bits + bit), maskBit(bit)];
      // Nothing lies below the lowest bit, so no equality that covers it is needed.
      const isEqual = bit === 0 ? FALSE : not(plus(m, mask));
      // The highest row's report reaches the result unmultiplied, so the top bits can ride on it.
      const top = bit === bits - 2 ? plus(commonBit(test * bits + bit + 1), maskBit(bit + 1)) : FALSE;
      return [isEqual, plus(times(not(m), mask), top)];
    }),
  );
  return reduce(
    new CircuitBuilder(`${tests > 1 ? `${tests} signs` : "sign"} of ${bits} bits`, bits * tests),
    lists,
  );
});

/** Whether m equals its mask. */
export const equalityCircuit = memoise((bits: number): Layer[] => {
  const rows = Array.from({ length: bits }, (_, bit): Row => [not(plus(commonBit(bit), maskBit(bit)))]);
  return reduce(new CircuitBuilder(`equality of ${bits} bits`, bits), [rows]);
});

/** Whether three bits of m - mask, with no borrow from below, are 7, 0 or 1: all that a small value gives. */
function looksSmall(lowest: number): Polynomial {
  let borrow = FALSE;
  const [d0, d1, d2] = [0, 1, 2].map((offset) => {
    const [m, mask] = [commonBit(lowest + offset), maskBit(lowest + offset)];
    const difference = plus(m, mask, borrow);
    borrow = plus(times(not(m), mask), times(not(plus(m, mask)), borrow));
    return difference;
  });
  return plus(times(d0, d1, d2), times(not(d1), not(d2)));
}

/**
 * The bits of an e with 2^(e - 2) < |x| < 2^e, or 0 if x is, from the bits + 3 planes of 2m and 2·mask.
 * x is below 2^bits in magnitude. Four rounds.
 */
export const exponentCircuit = memoise((bits: number): Layer[] => {
  const circuit = new CircuitBuilder(`exponent of ${bits} bits`, bits + 3);
  const flags = Array.from({ length: bits + 1 }, (_, lowest) => [looksSmall(lowest)]);
  let rows: Row[] = circuit.open([[FALSE], ...flags]);
  for (const fanIn of [4, 4, rows.length]) {
    if (rows.length === 1) break;
    const runs = Array.from({ length: Math.ceil(rows.length / fanIn) }, (_, run) =>
      highest(rows.slice(run * fanIn, (run + 1) * fanIn), true),
    );
    const padded = runs.map((row) => runs[0].map((_, index) => row[index] ?? FALSE));
    rows = circuit.open(padded);
  }
  return circuit.layers;
});
