import { isPausePoint, type NodeId } from "#ir/graph.ts";
import type { Task } from "#ir/task.ts";

/** `count` alike stretches of `period` nodes, one after the other. */
export interface Repeat {
  readonly first: NodeId;
  readonly period: number;
  readonly count: number;
}

/** Folding fewer ops than this hides more than it helps. */
const MIN_HIDDEN = 12;
const MIN_COUNT = 3;
/** A body may hold its first token several times, as when it calls one function twice. */
const PERIODS_TRIED = 8;

export function endOf({ first, period, count }: Repeat): NodeId {
  return first + period * count;
}

/** A sequence of small whole numbers, in which to look for repeats. */
export class Tokens {
  /** Where each token next occurs. */
  private readonly next: Int32Array;

  constructor(private readonly tokens: Int32Array) {
    this.next = new Int32Array(tokens.length);
    const latest = new Int32Array(tokens.length).fill(tokens.length);
    for (let position = tokens.length - 1; position >= 0; position--) {
      this.next[position] = latest[tokens[position]];
      latest[tokens[position]] = position;
    }
  }

  /** The outermost repeats in a range, in order and apart. Those nested in them are found by asking again. */
  *repeats(first: number, end: number): Task<Repeat[]> {
    const found: Repeat[] = [];
    // How far each period has been followed, so that no stretch is compared twice.
    const followed = new Map<number, number>();
    for (let position = first; position < end; position++) {
      if (isPausePoint(position)) yield;
      let again = this.next[position];
      for (let tried = 0; tried < PERIODS_TRIED && again < end; tried++, again = this.next[again]) {
        const period = again - position;
        if (period * MIN_COUNT > end - first) break;
        if (position < (followed.get(period) ?? 0)) continue;
        const [start, stop] = this.follow(position, period, first, end);
        followed.set(period, stop - period);
        const repeat = claim(found, start, stop, period);
        if (!repeat) continue;
        position = Math.max(position, endOf(repeat) - 1);
        break;
      }
    }
    return found;
  }

  /** The longest stretch around a position that has this period. */
  private follow(position: number, period: number, first: number, end: number): [number, number] {
    const { tokens } = this;
    let start = position;
    let stop = position + period;
    while (start > first && tokens[start - 1] === tokens[start - 1 + period]) start--;
    while (stop < end && tokens[stop] === tokens[stop - period]) stop++;
    return [start, stop];
  }
}

/** Adds a periodic stretch if it is worth folding. It takes over the repeats that lie inside it. */
function claim(found: Repeat[], start: number, stop: number, period: number): Repeat | undefined {
  if (stop - start < period * MIN_COUNT) return undefined;
  const kept = found.findLastIndex((repeat) => repeat.first < start) + 1;
  const first = kept > 0 ? Math.max(start, endOf(found[kept - 1])) : start;
  const count = Math.floor((stop - first) / period);
  if (count < MIN_COUNT || (count - 1) * period < MIN_HIDDEN) return undefined;
  found.splice(kept, found.length, { first, period, count });
  return found[kept];
}
