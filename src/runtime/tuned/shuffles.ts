import { type Code, V128, v128 } from "../wasm/instructions.ts";
import type { Routine } from "../wasm/routine.ts";

/** Transposes a square matrix whose rows are vectors, by interleaving its halves once for each bit of an index. */
export function transposed(routine: Routine, rows: readonly Code[]): readonly Code[] {
  const size = rows.length;
  const half = size / 2;
  let matrix = rows.map((row) => routine.share(V128, row));
  for (let done = 1; done < size; done *= 2) {
    matrix = matrix.map((_, row, old) => {
      const lanes = old.map((_, lane) => (row % 2) * half + (lane >> 1) + (lane % 2) * size);
      return routine.let(V128, v128.shuffle(old[row >> 1], old[(row >> 1) + half], lanes));
    });
  }
  return matrix;
}
