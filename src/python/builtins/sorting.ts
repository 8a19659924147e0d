import type { Task } from "#ir/task.ts";
import { invoke } from "../calls.ts";
import { mapItems } from "../iteration.ts";
import { holds } from "../operators.ts";
import { currentRun } from "../run.ts";
import { PyTuple, type Value } from "../values.ts";

/** A stable merge sort that uses only `<`, and can pause or call Python at any comparison. */
export function* sortItems(items: readonly Value[], key: Value = null, reverse = false): Task<Value[]> {
  const { machine } = currentRun();
  const keys = key === null ? items : yield* mapItems(new PyTuple(items), (item) => invoke(key, [item]));
  const { length } = items;
  // Reversing before and after keeps equal items in their order.
  let order = new Int32Array(length).map((_, index) => (reverse ? length - 1 - index : index));
  let merged = new Int32Array(length);
  for (let width = 1; width < length; width *= 2) {
    for (let start = 0; start < length; start += 2 * width) {
      const middle = Math.min(start + width, length);
      const end = Math.min(middle + width, length);
      let left = start;
      let right = middle;
      for (let next = start; next < end; next++) {
        let takesRight = left === middle;
        if (left < middle && right < end) {
          const a = keys[order[right]];
          const b = keys[order[left]];
          const isLess = typeof a === "number" && typeof b === "number" ? a < b : holds("<", a, b);
          takesRight = typeof isLess === "boolean" ? isLess : yield* isLess;
        }
        merged[next] = order[takesRight ? right++ : left++];
        if (next % 16 === 0 && machine.tick()) yield;
      }
    }
    [order, merged] = [merged, order];
  }
  return Array.from(reverse ? order.reverse() : order, (index) => items[index]);
}
