import FlatQueue from "flatqueue";
import { isPausePoint } from "#ir/graph.ts";
import type { Task } from "#ir/task.ts";

/**
 * Puts each unit before its uses, and otherwise keeps the order given. Folded groups can use each other,
 * as when one makes the keys that the other needs first; then the earliest that is left goes next.
 */
export function* orderByUse(uses: readonly (readonly number[])[]): Task<number[]> {
  const waiting = new Int32Array(uses.length);
  for (const users of uses) for (const user of users) waiting[user]++;
  const ready = new FlatQueue<number>();
  for (const [unit, count] of waiting.entries()) if (count === 0) ready.push(unit, unit);

  const order: number[] = [];
  const isPlaced = new Uint8Array(uses.length);
  let earliest = 0;
  while (order.length < uses.length) {
    if (isPausePoint(order.length)) yield;
    while (isPlaced[earliest]) earliest++;
    const unit = ready.pop() ?? earliest;
    isPlaced[unit] = 1;
    order.push(unit);
    for (const user of uses[unit]) if (--waiting[user] === 0 && !isPlaced[user]) ready.push(user, user);
  }
  return order;
}
