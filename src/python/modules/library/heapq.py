from _heapq import heapify, heappop, heappush, heappushpop, heapreplace


def nsmallest(n, iterable, key=None):
    return sorted(iterable, key=key)[: max(n, 0)]


def nlargest(n, iterable, key=None):
    return sorted(iterable, key=key, reverse=True)[: max(n, 0)]


def merge(*iterables, key=None, reverse=False):
    heads = [[item, source] for source in map(iter, iterables) for _, item in zip("1", source)]
    choose = max if reverse else min
    while heads:
        index = choose(range(len(heads)), key=lambda at: key(heads[at][0]) if key else heads[at][0])
        yield heads[index][0]
        try:
            heads[index][0] = next(heads[index][1])
        except StopIteration:
            del heads[index]
