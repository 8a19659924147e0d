/** Sifts as CPython does, so that a heap's list holds its items in the same places. */
import type { Task } from "#ir/task.ts";
import { pyError, typeError } from "../errors.ts";
import { checkItems } from "../limits.ts";
import type { ModuleDefinition } from "../native.ts";
import { holds } from "../operators.ts";
import { isTask, settle } from "../outcome.ts";
import { currentRun } from "../run.ts";
import { PyList, typeName, type Value } from "../values.ts";

function itemsOfHeap(heap: Value): Value[] {
  if (heap instanceof PyList) return heap.items;
  throw typeError(`heap argument must be list, not ${typeName(heap)}`);
}

function swap(items: Value[], first: number, second: number): void {
  if (Math.max(first, second) >= items.length)
    throw pyError("RuntimeError", "list changed size during iteration");
  const held = items[first];
  items[first] = items[second];
  items[second] = held;
}

function* rise(items: Value[], start: number, root: number): Task<void> {
  for (let index = start; index > root; index = (index - 1) >> 1) {
    const isLess = holds("<", items[index], items[(index - 1) >> 1]);
    if (!(isTask(isLess) ? yield* isLess : isLess)) return;
    swap(items, index, (index - 1) >> 1);
  }
}

/** Moves an item all the way down along the smaller children, then back up to where it belongs. */
function* sink(items: Value[], root: number): Task<void> {
  let index = root;
  for (let child = 2 * index + 1; child < items.length; child = 2 * index + 1) {
    const isLeftLess = child + 1 === items.length || holds("<", items[child], items[child + 1]);
    if (!(isTask(isLeftLess) ? yield* isLeftLess : isLeftLess)) child++;
    swap(items, index, child);
    index = child;
  }
  yield* rise(items, index, root);
}

function* replace(items: Value[], item: Value | undefined): Task<Value> {
  if (items.length === 0 || item === undefined) throw pyError("IndexError", "index out of range");
  const [least] = items;
  items[0] = item;
  yield* sink(items, 0);
  return least;
}

export const heapq: ModuleDefinition = {
  functions: {
    heappush(heap, item) {
      const items = itemsOfHeap(heap);
      checkItems(items.push(item));
      return rise(items, items.length - 1, 0);
    },
    heappop(heap) {
      const items = itemsOfHeap(heap);
      return items.length === 1 ? items.pop() : replace(items, items.pop());
    },
    heapreplace: (heap, item) => replace(itemsOfHeap(heap), item),
    *heappushpop(heap, item) {
      const items = itemsOfHeap(heap);
      return items.length > 0 && (yield* settle(holds("<", items[0], item)))
        ? yield* replace(items, item)
        : item;
    },
    *heapify(heap) {
      const items = itemsOfHeap(heap);
      for (let index = (items.length >> 1) - 1; index >= 0; index--) {
        yield* sink(items, index);
        if (currentRun().machine.tick()) yield;
      }
    },
  },
};
