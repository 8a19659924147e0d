"""Shortest paths on a map, and a simulated day of deliveries along them."""
import heapq
import itertools
from collections import defaultdict, deque
from dataclasses import dataclass, field
from typing import Any, Generator

MAP = """\
S..#....
.#.#.##.
.#...#9.
.####..#
..2...#E"""
grid = {complex(x, y): c for y, row in enumerate(MAP.splitlines()) for x, c in enumerate(row) if c != "#"}
start, end = (next(p for p, c in grid.items() if c == mark) for mark in "SE")


@dataclass(order=True)
class Entry:
    cost: float
    item: Any = field(compare=False)


def cheapest(origin):
    best, queue = defaultdict(lambda: float("inf"), {origin: 0}), [Entry(0, origin)]
    while queue:
        here = heapq.heappop(queue)
        for there in filter(grid.__contains__, (here.item + 1j**turn for turn in range(4))):
            cost = here.cost + (int(grid[there]) if grid[there].isdigit() else 1)
            if cost < best[there]:
                best[there] = cost
                heapq.heappush(queue, Entry(cost, there))
    return best


costs = cheapest(start)
print(costs[end], max(costs.items(), key=lambda kv: (kv[1] < float("inf"), kv[1])))
for y in range(5):
    print(*(f"{costs[x + y * 1j]:3.0f}" if x + y * 1j in grid else "  #" for x in range(8)), sep="")


class Clock:
    def __init__(self):
        self.now, self._events, self._order = 0, [], itertools.count()

    def spawn(self, process: Generator[int, int, str], delay=0):
        heapq.heappush(self._events, (self.now + delay, next(self._order), process, delay == 0))

    def __iter__(self):
        while self._events:
            self.now, _, process, fresh = heapq.heappop(self._events)
            try:
                self.spawn(process, process.send(None if fresh else self.now))
            except StopIteration as stop:
                yield self.now, stop.value


def van(name, stops):
    log = deque(maxlen=2)
    for stop in stops:
        log.append((yield costs[stop]))
    return f"{name:<6}last stops at {', '.join(map(str, log))}"


clock = Clock()
for name, stops in dict(red=[2j, 4 + 2j, 1], green=[7, 2 + 4j]).items():
    clock.spawn(van(name, stops))
for minute, report in clock:
    print("%02d:%02d" % divmod(480 + minute, 60), report)
print(sorted({(int(p.real) % 3, int(p.imag) % 2) for p in grid}, key=lambda t: t[::-1]), set(costs.values()))
